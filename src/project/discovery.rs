//! Finds the files that agents read.

use std::path::{Path, PathBuf};
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::document;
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
    let is_card = |path: &Path| with_cards && path.to_string_lossy().ends_with(CARD_ENDING);
    // Hidden and git-ignored files are wanted: `.claude/` and `CLAUDE.local.md` are both.
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false)
        .filter_entry(|entry| !DEPENDENCY_FOLDERS.iter().any(|name| entry.file_name() == *name));
    if deadline.is_some() {
        // Files before folders, so that a search cut short has the nearest ones.
        walk.sort_by_file_path(|one, other| one.is_dir().cmp(&other.is_dir()));
    }
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for entry in walk.build() {
        match entry {
            _ if deadline.is_some_and(|deadline| Instant::now() > deadline) => {
                errors.push("the search ran out of time".to_owned());
                break;
            }
            Ok(entry)
                if (is_memory_file(entry.path(), agents) || is_card(entry.path()))
                    && (entry.file_type().is_some_and(|it| it.is_file())
                        || !is_folder_or_dead_link(entry.path())) =>
            {
                files.push((entry.depth(), entry.path_is_symlink(), entry.into_path()))
            }
            Ok(_) => {}
            Err(error) => errors.push(in_words(&error)),
        }
    }
    files.sort_unstable();
    let mut files: Vec<_> = files.into_iter().map(|it| it.2).collect();
    let mut seen = FxHashSet::default();
    files.retain(|path| seen.insert(document::real_path(path).into_os_string()));
    errors.sort();
    Found { files, errors }
}

/// The place and the cause. The walker's own wording gives the place twice.
fn in_words(error: &ignore::Error) -> String {
    match (error, error.io_error()) {
        (ignore::Error::WithDepth { err, .. }, _) => in_words(err),
        (ignore::Error::WithPath { path, .. }, Some(outer)) => {
            let cause = std::error::Error::source(outer).unwrap_or(outer);
            format!("{}: cannot read it: {cause}", path.display())
        }
        _ => error.to_string(),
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
    path.iter().any(|part| DEPENDENCY_FOLDERS.iter().any(|name| part == *name))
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
