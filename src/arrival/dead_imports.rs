//! Tells the imports that were meant as files, and load nothing, from mere at-signs.

use std::ops::Range;
use std::path::Path;

use super::imports::{Import, Outcome};
use crate::document::beside;
use crate::project::tree::{Lookup, Tree, join, split};
use crate::rules::agents::Agent;

#[derive(Debug, Clone)]
pub(crate) struct DeadImport {
    pub span: Range<usize>,
    pub cause: String,
    /// The path that was evidently meant.
    pub meant: Option<String>,
}

const DOCUMENTS: &[&str] = &["md", "mdx", "mdc", "markdown", "txt", "rst", "adoc"];
const SETTINGS: &[&str] = &["json", "yaml", "yml", "toml"];
const PLACEHOLDERS: &[&str] =
    &["path", "file", "filename", "foo", "bar", "example", "name", "something"];

pub(super) struct Importer<'a> {
    pub agent: &'a Agent,
    /// Its real path.
    pub file: &'a Path,
    pub text: &'a str,
    pub root: &'a Path,
    pub tree: &'a Tree,
    /// No agent is known to load it, so its paths may be meant from the root.
    pub is_draft: bool,
}

impl Importer<'_> {
    pub fn judge(&self, import: &Import) -> Option<DeadImport> {
        let (path, title) = (&import.token.path, &self.agent.title);
        let (cause, meant) = match import.outcome {
            Outcome::Followed(_) | Outcome::OutOfBounds => return None,
            Outcome::WrongType | Outcome::TooDeep if self.is_draft => return None,
            Outcome::WrongType => (
                format!("{title} does not import .{} files", extension(path).unwrap_or_default()),
                None,
            ),
            Outcome::TooDeep => {
                let hops = self.agent.imports.as_ref()?.hops?;
                (format!("{title} follows imports only {hops} deep"), None)
            }
            Outcome::Missing => self.missing(path, &import.token.span)?,
        };
        Some(DeadImport {
            span: import.token.span.clone(),
            cause: format!("`@{path}` loads nothing: {cause}"),
            meant,
        })
    }

    fn missing(&self, path: &str, span: &Range<usize>) -> Option<(String, Option<String>)> {
        let target = beside(self.file, path);
        if let Some(meant) = self.before_stray_tail(path) {
            let cause = format!("`{}` is taken as part of the name", &path[meant.len()..]);
            return (!self.is_draft).then_some((cause, None));
        }
        // What lies in a home folder or another checkout differs from one machine to the next.
        let from_root = self.root.join(path.trim_start_matches('/'));
        let is_elsewhere =
            path.starts_with('~') || !target.starts_with(self.root) && !from_root.is_file();
        if is_elsewhere
            || target.is_dir()
            || !self.is_meant_as_file(path, span)
            || self.is_optional(&target)
        {
            return None;
        }
        if from_root.is_file() && !path.starts_with("..") {
            let depth =
                self.file.strip_prefix(self.root).ok()?.components().count().saturating_sub(1);
            let meant = format!(
                "{}{}",
                "../".repeat(depth),
                path.trim_start_matches("./").trim_start_matches('/')
            );
            let cause =
                format!("a path starts from the importing file's folder, so write `@{meant}`");
            return (!self.is_draft).then_some((cause, Some(meant)));
        }
        Some(match self.in_other_case(&target) {
            Some(name) => {
                let meant = format!("{}{name}", &path[..path.rfind('/').map_or(0, |at| at + 1)]);
                (format!("wrong letter case; the file is `{meant}`"), Some(meant))
            }
            None => ("there is no such file".into(), None),
        })
    }

    /// The part of `path` that is a file, as in `a.md:10` or `a.md's`.
    fn before_stray_tail<'p>(&self, path: &'p str) -> Option<&'p str> {
        let name = path.split(|c: char| !(c.is_alphanumeric() || "._-/ ".contains(c))).next()?;
        let name = name.trim_end_matches('.');
        (name != path && name.contains('.') && beside(self.file, name).is_file()).then_some(name)
    }

    /// Handles, decorators, packages and path aliases start with `@` too.
    fn is_meant_as_file(&self, path: &str, span: &Range<usize>) -> bool {
        let first = path.split('/').next().unwrap_or(path);
        let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        if path.contains(|c| "<>{}[]*$…".contains(c))
            || path.contains("...")
            || first == "path"
            || PLACEHOLDERS.contains(&&*stem)
            || stem.starts_with("your")
        {
            return false;
        }
        let Some(extension) = extension(path) else { return matches!(first, "." | "..") };
        let is_one_of = |kinds: &[&str]| kinds.contains(&&*extension);
        let before = self.text[..span.start].trim_end_matches([' ', '\t', '-', '*']);
        let after = self.text[span.end..].trim_start_matches([' ', '\t', '*']);
        let stands_alone = (before.is_empty() || before.ends_with('\n'))
            && (after.is_empty() || after.starts_with(['\r', '\n']));
        let is_known_type =
            self.agent.imports.as_ref().is_some_and(|it| it.accepts(Path::new(path)));
        let is_in_folder = path.contains('/')
            && !first.is_empty()
            && (beside(self.file, first).is_dir() || self.root.join(first).is_dir());
        is_one_of(DOCUMENTS)
            || is_one_of(SETTINGS) && first == path
            || is_known_type && (stands_alone || is_in_folder)
    }

    /// A personal or generated file is rightly missing from a checkout.
    fn is_optional(&self, target: &Path) -> bool {
        let inside = target.strip_prefix(self.root).unwrap_or(target);
        inside.to_string_lossy().contains(".local.")
            || crate::project::is_in_dependency(inside)
            || self.name_of(target).is_some_and(|it| self.tree.is_ignored(&it))
    }

    /// The last part of `target` as it is spelled on disk, if only its letter case is wrong.
    fn in_other_case(&self, target: &Path) -> Option<String> {
        let Lookup::OtherCase(real) = self.tree.look(&self.name_of(target)?) else { return None };
        let name = split(&real).1;
        target.with_file_name(name).is_file().then(|| name.into())
    }

    fn name_of(&self, target: &Path) -> Option<String> {
        let inside = target.strip_prefix(self.root).ok()?.to_string_lossy();
        join("", &inside.replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

fn extension(path: &str) -> Option<String> {
    Some(Path::new(path).extension()?.to_string_lossy().to_lowercase())
}
