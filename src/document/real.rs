//! Where a path really leads.

use std::fs;
use std::path::{Component, Path, PathBuf};

const MAX_LINK_HOPS: usize = 40;

/// The absolute path that a write to `path` would reach, even if that file does not exist yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_LINK_HOPS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path.ancestors()
        .find_map(|known| {
            let rest = path.strip_prefix(known).ok()?;
            // Not `\\?\C:\`, by which no agent names a folder.
            Some(dunce::canonicalize(known).ok()?.components().chain(rest.components()).collect())
        })
        .unwrap_or(path)
}

/// `path` from the folder of `file`. As in an agent's import, `..` drops a name without following links.
pub(crate) fn beside(file: &Path, path: &str) -> PathBuf {
    under(file.parent().unwrap_or(file), Path::new(path))
}

/// The same, from `folder`.
pub(crate) fn under(folder: &Path, path: &Path) -> PathBuf {
    let mut joined = folder.to_owned();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(joined.pop()),
            Component::CurDir => {}
            other => joined.push(other),
        }
    }
    joined
}

/// Whether `text` is all that git writes for a link at `file` where it makes none, as on Windows.
pub(crate) fn is_link_as_text(file: &Path, text: &str) -> bool {
    !text.contains(['\n', '\r']) && !text.starts_with('@') && beside(file, text).is_file()
}
