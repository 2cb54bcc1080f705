//! Which other files of the project an agent loads together with a given one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Project;
use super::discovery::{self, imports};
use crate::document::{self, real_path};

/// The names that one agent loads in a folder, and the folder of rule files that it adds.
const FAMILIES: &[(&[&str], Option<&str>)] = &[
    (&["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"], Some(".claude/rules")),
    (&["AGENTS.md"], None),
    (&["GEMINI.md"], None),
    (&[], Some(".cursor/rules")),
    (&[".github/copilot-instructions.md"], Some(".github/instructions")),
];

/// How another file stands to the audited one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinship {
    /// It applies wherever the audited file does.
    Peer,
    /// It applies more widely, so the audited file may be overriding it on purpose.
    Wider,
}

/// The real paths of the files that load whenever `file` does. None lies outside the project.
pub(crate) fn loaded_with(file: &Path, text: &str, project: &Project) -> Vec<(PathBuf, Kinship)> {
    let mut found: Vec<_> = imports(file, text, Some(&project.root))
        .into_iter()
        .map(|path| (path, Kinship::Peer))
        .collect();
    let path = file
        .parent()
        .zip(file.file_name())
        .map(|(folder, name)| real_path(&Path::new(".").join(folder)).join(name));
    let path = path.unwrap_or_default();
    let folders: Vec<_> =
        path.ancestors().skip(1).take_while(|it| it.starts_with(&project.root)).collect();
    for &(names, rules) in FAMILIES {
        let holds_file = |folder: &&Path| {
            names.iter().any(|name| folder.join(name) == path)
                || rules.is_some_and(|it| path.starts_with(folder.join(it)))
        };
        let Some(home) = folders.iter().rposition(holds_file) else { continue };
        for (height, folder) in folders[home..].iter().enumerate() {
            let is_wider =
                height > 0 || is_conditional(&path, text) || path.ends_with("CLAUDE.local.md");
            let rule_files = rules
                .map(|it| folder.join(it))
                .filter(|it| real_path(it).starts_with(&project.root));
            let rule_files =
                rule_files.into_iter().flat_map(|it| discovery::search(&it, false, None).files);
            for other in names.iter().map(|name| folder.join(name)).chain(rule_files) {
                let real = real_path(&other);
                // The narrower file of a pair reports their conflict, and two narrow ones may never meet.
                let narrow = |text: &String| {
                    is_conditional(&other, text)
                        || (height == 0 && other.ends_with("CLAUDE.local.md"))
                };
                let inside = real.starts_with(&project.root);
                let Some(text) = inside
                    .then(|| document::read_text(&real).ok())
                    .flatten()
                    .filter(|it| !narrow(it))
                else {
                    continue;
                };
                let kinship = if is_wider { Kinship::Wider } else { Kinship::Peer };
                found.extend(
                    imports(&real, &text, Some(&project.root))
                        .into_iter()
                        .chain([real])
                        .map(|it| (it, kinship)),
                );
            }
        }
    }
    let mut seen = BTreeSet::from([real_path(file)]);
    found.retain(|(path, _)| is_prose_file(path) && seen.insert(path.clone()));
    found
}

/// An imported `package.json` loads too, but holds no rules.
fn is_prose_file(path: &Path) -> bool {
    path.is_file()
        && path.extension().is_none_or(|it| {
            ["md", "mdc", "txt"].iter().any(|known| it.eq_ignore_ascii_case(known))
        })
}

/// Whether a rule file's front matter limits it to some files or to being asked for.
fn is_conditional(path: &Path, text: &str) -> bool {
    let front = text.strip_prefix("---").and_then(|rest| rest.split("\n---").next()).unwrap_or("");
    let value = |key: &str| {
        front
            .lines()
            .find_map(|line| line.strip_prefix(key))
            .map(|it| it.trim().trim_matches(['"', '\'']))
    };
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if name.ends_with(".mdc") {
        value("alwaysApply:") != Some("true")
    } else if name.ends_with(".instructions.md") {
        value("applyTo:") != Some("**")
    } else {
        name.contains(".claude/rules/") && value("paths:").is_some_and(|it| it != "**")
    }
}
