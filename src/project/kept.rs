//! An answer of git's that is kept between runs. It is only a cache: whatever fails, git is asked again.

use std::fs;
use std::path::{Path, PathBuf};

use crate::document::{self, MAX_BYTES, fingerprint};

/// Past so many, the longest unchanged are deleted. Their projects may be long gone.
const MOST_FILES: usize = 200;

/// A file of the fingerprint of the rest, what the answer holds for, and the answer.
pub(super) struct Kept(PathBuf);

impl Kept {
    pub fn new(folder: &Path, root: &Path, question: &str) -> Self {
        let project = fingerprint(root.as_os_str().as_encoded_bytes());
        Self(folder.join(format!("{project}.{question}")))
    }

    /// What it holds for, and the answer.
    pub fn read(&self) -> Option<(String, String)> {
        let text = String::from_utf8(document::read_bytes(&self.0).ok()?).ok()?;
        let (_, rest) = text.split_once('\n').filter(|it| it.0 == fingerprint(it.1.as_bytes()))?;
        rest.split_once('\n').map(|(key, answer)| (key.into(), answer.into()))
    }

    /// It does not wait for the disk, since the fingerprint gives away a file that a crash cut short.
    pub fn write(&self, key: &str, answer: &str) -> Option<()> {
        let rest = [key, "\n", answer].concat();
        let text = [&fingerprint(rest.as_bytes()), "\n", &rest].concat();
        let folder = self.0.parent().filter(|_| text.len() as u64 <= MAX_BYTES)?;
        fs::create_dir_all(folder).ok()?;
        if !self.0.exists() {
            make_room(folder);
        }
        let file = document::temporary_with(text.as_bytes(), folder, true).ok()?;
        file.persist(&self.0).ok().map(drop)
    }
}

fn make_room(folder: &Path) {
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    if files.len() >= MOST_FILES {
        files.sort_by_cached_key(|it| it.metadata().and_then(|it| it.modified()).ok());
        files[..files.len() - MOST_FILES / 2]
            .iter()
            .for_each(|it| drop(fs::remove_file(it.path())));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_answer_is_not_used_and_old_ones_make_room() {
        let folder = tempfile::tempdir().unwrap();
        let kept = |root: usize| Kept::new(folder.path(), Path::new(&root.to_string()), "log");
        kept(0).write("key", "one\ntwo").unwrap();
        assert_eq!(kept(0).read(), Some(("key".into(), "one\ntwo".into())));
        let whole = fs::read(kept(0).0).unwrap();
        fs::write(kept(0).0, &whole[..whole.len() - 1]).unwrap();
        assert_eq!(kept(0).read(), None);

        (1..=MOST_FILES).for_each(|it| kept(it).write("key", "").unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), MOST_FILES / 2 + 1);
        assert!(kept(MOST_FILES).read().is_some());
    }
}
