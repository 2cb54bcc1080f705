//! Where a path really leads.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

const MAX_LINK_HOPS: usize = 40;

static KNOWN: OnceLock<Mutex<FxHashMap<OsString, PathBuf>>> = OnceLock::new();

/// From now on each path is followed once. For a process that reads, reports and ends.
pub(crate) fn assume_links_stay() {
    KNOWN.get_or_init(Mutex::default);
}

/// The absolute path that a write to `path` would reach, even if that file does not exist yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let Some(known) = KNOWN.get() else { return follow(path) };
    let lock = || known.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(real) = lock().get(path.as_os_str()) {
        return real.clone();
    }
    let real = beside_its_folder(path).unwrap_or_else(|| follow(path));
    lock().insert(path.into(), real.clone());
    real
}

/// A name that is no link lies in the real place of its folder, which is likely to be known.
fn beside_its_folder(path: &Path) -> Option<PathBuf> {
    const LONGEST: usize = 400;
    let is_plain = cfg!(target_os = "linux") && path.as_os_str().len() <= LONGEST;
    let (folder, name) = (path.parent().filter(|_| is_plain)?, path.file_name()?);
    let real =
        real_path(if folder.as_os_str().is_empty() { Path::new(".") } else { folder }).join(name);
    fs::read_link(&real).is_err().then_some(real)
}

fn follow(path: &Path) -> PathBuf {
    // Elsewhere names may ignore case, and only the system knows the real spelling.
    if cfg!(target_os = "linux")
        && let Some(real) = plainly_under_working_folder(path)
    {
        return real;
    }
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_LINK_HOPS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path.ancestors()
        .find_map(|known| {
            let rest = path.strip_prefix(known).ok()?;
            Some(known.canonicalize().ok()?.components().chain(rest.components()).collect())
        })
        .unwrap_or(path)
}

/// `path` made absolute, if it lies under the working folder with no link on the way.
/// Linux gives that folder's real path, so the folders above it need no look.
fn plainly_under_working_folder(path: &Path) -> Option<PathBuf> {
    let mut real = std::env::current_dir().ok().filter(|it| it.is_absolute())?;
    for part in path.strip_prefix(&real).unwrap_or(path).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => {
                real.push(name);
                fs::read_link(&real).is_err().then_some(())?;
            }
            _ => return None,
        }
    }
    Some(real)
}
