//! Finds the files that agents read.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::cores::Sharing;
use crate::document::{self, EntryKind, FileError};
use crate::rules::agents::Agents;

pub(crate) const CARD_ENDING: &str = ".card.md";
const DEPENDENCY_FOLDERS: &[&str] = &[
    ".git",
    "node_modules",
    "vendor",
    "target",
    ".venv",
    "venv",
    "site-packages",
    "third_party",
    ".cargo",
    ".cache",
    ".npm",
    ".rustup",
];

/// So many folders take longer to list than another core takes to wake.
const WORTH_SHARING: usize = 32;

pub(crate) struct Found {
    /// Shallowest first, and each real file once.
    pub files: Vec<PathBuf>,
    /// Why the list may be incomplete.
    pub errors: Vec<String>,
}

/// The memory files under `folder` and, if wanted, its cards, as far as `deadline` allows.
pub(crate) fn search(
    folder: &Path,
    agents: &Agents,
    with_cards: bool,
    deadline: Option<Instant>,
) -> Found {
    let is_wanted = |path: &Path| {
        is_memory_file(path, agents) || with_cards && path.to_string_lossy().ends_with(CARD_ENDING)
    };
    let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
    let (mut level, mut files, mut errors) = (vec![folder.to_owned()], Vec::new(), Vec::new());
    // One depth at a time, so that a search cut short has the nearest files.
    while !level.is_empty() {
        let sharing =
            if level.len() < WORTH_SHARING { Sharing::OneCore } else { Sharing::AllCores };
        let parts = sharing.in_parts(level.len(), |part| {
            let mut haul = Haul::default();
            for folder in &level[part] {
                if is_late() {
                    haul.errors.push("the search ran out of time".to_owned());
                    break;
                }
                haul.add(folder, is_wanted);
            }
            haul
        });
        let mut found = Vec::new();
        level.clear();
        for mut haul in parts {
            level.append(&mut haul.folders);
            found.append(&mut haul.files);
            errors.append(&mut haul.errors);
        }
        found.sort_unstable();
        files.extend(found.into_iter().map(|it| it.1));
    }
    let mut seen = FxHashSet::default();
    files.retain(|path| seen.insert(document::real_path(path).into_os_string()));
    errors.sort();
    errors.dedup();
    Found { files, errors }
}

/// What some folders of one depth hold.
#[derive(Default)]
struct Haul {
    /// Each with whether it is a link, since a file's own name is preferred.
    files: Vec<(bool, PathBuf)>,
    folders: Vec<PathBuf>,
    errors: Vec<String>,
}

impl Haul {
    /// Hidden and git-ignored files are taken too: `.claude/` and `CLAUDE.local.md` are both.
    fn add(&mut self, folder: &Path, is_wanted: impl Fn(&Path) -> bool) {
        let contents = match document::contents(folder) {
            Ok(contents) => contents,
            Err(error) => {
                return self.errors.push(FileError::Read(folder.into(), error).to_string());
            }
        };
        for (name, kind) in contents.entries.iter().filter(|it| !is_dependency(&it.0)) {
            let (path, is_link) = (folder.join(name), *kind == EntryKind::Link);
            if *kind == EntryKind::Folder {
                self.folders.push(path);
            } else if is_wanted(&path) && !(is_link && is_folder_or_dead_link(&path)) {
                self.files.push((is_link, path));
            }
        }
    }
}

/// To an agent, a link that leads nowhere is no file.
fn is_folder_or_dead_link(path: &Path) -> bool {
    path.metadata()
        .map_or_else(|error| error.kind() == std::io::ErrorKind::NotFound, |it| it.is_dir())
}

/// Whether an agent reads a file of this name, or its author evidently thought so.
pub(super) fn is_memory_file(path: &Path, agents: &Agents) -> bool {
    agents.may_name(path) && (agents.read(path) || agents.resembled(path).is_some())
}

pub(crate) fn is_in_dependency(path: &Path) -> bool {
    path.iter().any(is_dependency)
}

fn is_dependency(name: &OsStr) -> bool {
    DEPENDENCY_FOLDERS.iter().any(|it| name == *it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_cannot_be_read_is_named_once() {
        let folder = tempfile::tempdir().unwrap().path().join("gone");
        let cause = folder.read_dir().unwrap_err();
        let found = search(&folder, &Agents::built_in(), false, None);
        assert_eq!(found.errors, [format!("{}: cannot read it: {cause}", folder.display())]);
    }
}
