//! Decides whether some text has the shape of a path, and looks for that path in the project.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::mentions::Form;
use super::{Outcome, Site};
use crate::document::span_of;
use crate::lints::fix::{Fix, Safety};
use crate::project::Removal;
use crate::project::tree::{self, Lookup, join, split, upwards};
use crate::rules::truth::{List, TruthRules};

const LONGEST: usize = 260;

#[derive(Debug)]
pub(super) struct Reference {
    /// Without a line number, an anchor or a symbol.
    pub span: Range<usize>,
    pub written: String,
    /// With `/` between its parts and at neither end.
    pub path: String,
    pub form: Form,
    /// It ends as the name of a file does.
    pub is_file: bool,
}

pub(super) enum Whereabouts {
    At(String),
    /// Under `base`, spelled in another letter case.
    OtherCase {
        base: String,
        real: String,
    },
    OutOfSight,
    Missing(Absence),
}

/// The nearest that a path came to existing.
pub(super) struct Absence {
    pub base: String,
    /// From the root.
    pub path: String,
    /// How many of the parts that were written exist.
    pub known: usize,
}

impl Absence {
    /// When no part of a path is left to show where it was written from, git may show it.
    pub fn or_from_root(self, reference: &Reference, site: &Site) -> Self {
        let is_open = self.known == 0
            && !self.base.is_empty()
            && reference.form == Form::Code
            && reference.written.contains('/')
            && !reference.is_explicit();
        // Many a folder has come and gone at the root, so a lone name must have been renamed.
        let fits = |fate| fate != Removal::Deleted || reference.path.contains('/');
        match is_open
            && site.tree.fate(&self.path).is_none()
            && site.tree.fate(&reference.path).is_some_and(fits)
        {
            true => Self { base: String::new(), path: reference.path.clone(), known: 0 },
            false => self,
        }
    }
}

impl Reference {
    pub fn read(text: &str, span: Range<usize>, form: Form, rules: &TruthRules) -> Option<Self> {
        let whole = &text[span];
        let (written, suffix) = whole.split_at(whole.find([':', '#']).unwrap_or(whole.len()));
        let written = if form == Form::Link { written.split('?').next()? } else { written };
        let is_symbolic = |c: char| {
            matches!(c, '<' | '>' | '{' | '}' | '*' | '?' | '|' | '=' | '$' | '^' | '!' | '&' | '…')
                || matches!(c, '"' | '\'' | '`' | ',' | ';')
        };
        // `docs/Design Notes.md` is a path, and `cat docs/a.md` and `bin/run a.md` are not.
        let is_command = form != Form::Link
            && written.split_once(' ').is_some_and(|(first, rest)| {
                let name = split(first);
                name.0.is_empty()
                    || name.1.contains('.')
                    || !name.1.starts_with(char::is_uppercase)
                    || !rest.contains('.')
                    || rest.contains("  ")
                    || written.contains(" -")
            });
        let is_scheme =
            suffix.starts_with(':') && (!written.contains('.') || suffix.starts_with(":/"));
        if written.is_empty()
            || whole.len() > LONGEST
            || is_scheme
            || is_command
            || written.contains(is_symbolic)
            || written.contains("...")
            || ["//", "/\\", "\\/", "\\\\", "\\_"].iter().any(|it| written.contains(it))
            || written.starts_with(['~', '@', '-', '%', '+'])
        {
            return None;
        }
        let path = percent_decode_str(written).decode_utf8_lossy().replace('\\', "/");
        let path = path.trim_matches('/').to_owned();
        let name = split(&path).1;
        let ending = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|it| it.1);
        let is_file = !written.ends_with('/')
            && (ending.is_some_and(|it| rules.list(List::Endings).has(it))
                || rules.list(List::BareFiles).has(name) && name.starts_with(char::is_uppercase));
        let first = tree::parts(&path).next().unwrap_or("");
        let is_host = path.contains('/') && first.rfind('.').is_some_and(|at| at > 0);
        let is_shaped = form == Form::Link || is_file || written.contains('/');
        let is_name = path.contains(char::is_alphabetic) && !rules.list(List::Products).has(first);
        (is_shaped && is_name && !(is_host && has_domain_ending(first))).then(|| Self {
            span: span_of(text, written),
            written: written.into(),
            path,
            form,
            is_file,
        })
    }

    pub fn is_absolute(&self) -> bool {
        self.written.starts_with('/')
    }

    /// It opens with `./` or `../`.
    pub fn is_explicit(&self) -> bool {
        self.path.starts_with("./") || self.path.starts_with("../")
    }

    /// Its parts, less `.` and `..`.
    pub fn parts(&self) -> Vec<&str> {
        self.each_part().collect()
    }

    fn each_part(&self) -> impl Iterator<Item = &str> {
        tree::parts(&self.path).filter(|it| !matches!(*it, "." | ".."))
    }

    /// Looks under the file's folder, then `nearby`, then each folder up to the root.
    pub fn locate(&self, site: &Site, nearby: &[String]) -> Whereabouts {
        let folder = site.folder();
        let mut bases: Vec<&str> = vec![folder];
        bases.extend(nearby.iter().map(String::as_str).chain(upwards(folder).skip(1)));
        self.locate_under(site, if self.is_absolute() { &[""] } else { &bases })
    }

    pub fn locate_under(&self, site: &Site, bases: &[&str]) -> Whereabouts {
        let (tree, folder) = (&site.tree, site.folder());
        let (mut doubt, mut nearest) = (None, None::<Absence>);
        for &base in bases {
            let Some(path) = join(base, &self.path) else {
                // A link is written from its file, but `../x` in prose may be from the root.
                let may_leave = base == folder || self.form != Form::Link && base == site.home();
                doubt = doubt.or(may_leave.then_some(Whereabouts::OutOfSight));
                continue;
            };
            match tree.look(&path) {
                Lookup::Found => return Whereabouts::At(path),
                Lookup::OutOfSight => doubt = Some(Whereabouts::OutOfSight),
                Lookup::OtherCase(real) => {
                    doubt = doubt.or(Some(Whereabouts::OtherCase { base: base.into(), real }));
                }
                Lookup::Missing { known } => {
                    let lacking = tree::parts(&path).count() - known;
                    if let Some(module) = self.module(site, &path).filter(|_| lacking == 1) {
                        return Whereabouts::At(module);
                    }
                    let known = self.each_part().count().saturating_sub(lacking);
                    // A path in `.claude/rules/` is meant from the folder that holds `.claude`.
                    let is_meant = base == site.home() && self.form != Form::Link;
                    if nearest
                        .as_ref()
                        .is_none_or(|it| known > it.known || known == it.known && is_meant)
                    {
                        nearest = Some(Absence { base: base.into(), path, known });
                    }
                }
            }
        }
        doubt.or(nearest.map(Whereabouts::Missing)).unwrap_or(Whereabouts::OutOfSight)
    }

    /// The file that `path` names as an import would: with no ending, or with `.js` for `.ts`.
    fn module(&self, site: &Site, path: &str) -> Option<String> {
        let (folder, name) = split(path);
        let stem = match name.strip_suffix(".js") {
            Some(stem) if self.is_explicit() && self.form != Form::Link => format!("{stem}.ts"),
            _ if self.is_file || self.written.ends_with('/') => return None,
            // `pkg/store.Open` names something inside `pkg/store`.
            _ => [name.split('.').next().filter(|it| !it.is_empty())?, "."].concat(),
        };
        let package = join(folder, stem.trim_end_matches('.'))
            .filter(|it| stem.ends_with('.') && site.tree.has(it));
        package.or_else(|| join(folder, site.tree.names_from(folder, &stem).first()?))
    }

    /// The paths anywhere in the project that end as this one does.
    pub fn namesakes<'a>(&self, site: &'a Site) -> Vec<&'a String> {
        const MAX: usize = 2000;
        let (parts, tree) = (self.parts(), &site.tree);
        let named = tree.named(parts.last().unwrap_or(&""));
        let ending =
            if named.is_empty() { return Vec::new() } else { format!("/{}", parts.join("/")) };
        named.iter().take(MAX).filter(|it| it.ends_with(&ending) || **it == ending[1..]).collect()
    }

    /// The fix that makes it name `target`, written from `base` in the way that it is written now.
    fn rewritten(&self, base: &str, target: &str, safety: Safety) -> Option<Fix> {
        let holds = |folder: &&str| folder.is_empty() || target.starts_with(&format!("{folder}/"));
        let (steps, shared) = upwards(base).enumerate().find(|(_, folder)| holds(folder))?;
        let opening = ["./", "/"].into_iter().find(|it| steps == 0 && self.written.starts_with(it));
        let opening = opening.map_or("../".repeat(steps), String::from);
        let closing = if self.written.ends_with('/') { "/" } else { "" };
        let text = [&opening, target[shared.len()..].trim_start_matches('/'), closing].concat();
        let text = if self.form == Form::Link { text.replace(' ', "%20") } else { text };
        // A file's name is anybody's text, and must not bring markup or words into the page.
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-%@+".contains(c));
        Some(Fix::writing(
            if is_plain { safety } else { Safety::Suggested },
            self.span.clone(),
            text,
        ))
    }

    pub fn wrong_case(&self, base: &str, real: &str) -> Outcome {
        Outcome::contradicted(format!(
            "`{}` has the wrong letter case: it is `{real}`",
            self.written
        ))
        .fixed_by(self.rewritten(base, real, Safety::Safe))
    }

    /// Says that it is missing and, if that can be told, where it went.
    pub fn dead(&self, site: &Site, Absence { base, path, .. }: &Absence) -> Outcome {
        let (tree, (folder, name)) = (&site.tree, split(path));
        let stem = name.rsplit_once('.').map_or(name, |it| it.0);
        let siblings = tree.names_from(folder, &format!("{stem}."));
        let twins = siblings.iter().filter(|it| !it[stem.len() + 1..].contains('.'));
        let twins: Vec<_> = twins.filter_map(|it| join(folder, it)).collect();
        let likely = match (&twins[..], tree.named(name)) {
            ([one], _) | (_, [one]) if self.is_file => Some(one),
            _ => None,
        };
        let (cause, target) = match (tree.fate(path), likely) {
            (Some(Removal::Renamed(now)), _) => {
                // A bare name may be any file of that name.
                let is_certain = self.form == Form::Link || self.written.contains('/');
                let safety = if is_certain { Safety::Safe } else { Safety::Suggested };
                (format!("was renamed to `{now}`"), Some((now, safety)))
            }
            (_, Some(one)) => (
                format!("does not exist; it may have been renamed to `{one}`"),
                Some((one.clone(), Safety::Suggested)),
            ),
            (Some(Removal::Deleted), None) => ("was deleted".into(), None),
            (None, None) => ("does not exist".into(), None),
        };
        Outcome::contradicted(format!("`{}` {cause}", self.written))
            .fixed_by(target.and_then(|(target, safety)| self.rewritten(base, &target, safety)))
    }
}

fn has_domain_ending(name: &str) -> bool {
    [".com", ".org", ".net", ".io", ".dev", ".ai", ".co", ".sh", ".rs"]
        .iter()
        .any(|it| name.ends_with(it))
}

/// Whether a part of a path stands for many: `NNNN_title.sql`, `MyComponent.tsx`, `[id]`.
pub(super) fn is_placeholder(part: &str, rules: &TruthRules) -> bool {
    let stem = part.split('.').find(|it| !it.is_empty()).unwrap_or(part);
    let mut spaced = String::with_capacity(stem.len() * 2);
    for c in stem.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    part.contains(['[', '(', '%'])
        || spaced.split([' ', '-', '_']).any(|word| rules.list(List::Placeholders).has(word))
}

/// Why a checkout may lack `path` by design, if it may.
pub(super) fn untracked(
    site: &Site,
    absence: &Absence,
    lacking: &[&str],
    rules: &TruthRules,
) -> Option<Outcome> {
    let is_local = |part: &&str| {
        rules.list(List::Untracked).has(part)
            || part.starts_with(".env.") && !part.ends_with("example")
            || part.contains(".local.")
    };
    let why = if rules.ignores_path(&absence.path) {
        "`truth.ignore_paths` lists it"
    } else if site.tree.is_ignored(&absence.path) {
        "git ignores it"
    } else if rules.list(List::Conventional).has(&absence.path) {
        "it is where a tool looks for optional settings"
    } else if site.is_template {
        "this file is a template for another project"
    } else if lacking.iter().any(is_local) {
        "it looks like build output or local state"
    } else if site.is_definition
        && absence.known < 2
        && !absence.path.starts_with(&format!("{}/", site.folder()))
        && site.tree.fate(&absence.path).is_none()
    {
        "skills and commands are often written to suit any project"
    } else {
        return None;
    };
    Some(Outcome::unknown(format!("`{}` was not found, but {why}", absence.path)))
}
