//! Changes several files as one step, and takes the last such step back.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::StateFolder;
use super::state::name_for;
use crate::document::{
    self, Access, FileError, Rewrite, fingerprint, optional, read_bytes, write_atomically,
};

/// The version of the journal format.
const JOURNAL_VERSION: u32 = 1;

const FOLDER: &str = "repairs";
/// The endings of a subject's files: the last finished step, a step under way, and their lock.
const DONE: &str = "json";
const PENDING: &str = "pending";
const LOCK: &str = "lock";

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    version: u32,
    files: Vec<Written>,
}

impl Record {
    fn read(path: &Path) -> Result<Option<Self>, FileError> {
        let Some(bytes) = optional(read_bytes(path))? else { return Ok(None) };
        let unreadable = |error| FileError::Read(path.into(), error);
        let record: Self = serde_json::from_slice(&bytes).map_err(|it| unreadable(it.into()))?;
        if record.version != JOURNAL_VERSION {
            return Err(unreadable(io::Error::other("a later memcard wrote it")));
        }
        Ok(Some(record))
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Written {
    path: PathBuf,
    backup: Option<PathBuf>,
    /// The fingerprint of what was written.
    hash: String,
    /// The permissions that the step took from the file. Earlier releases took none.
    #[serde(default)]
    closed: Access,
}

/// What a file of a step holds now.
enum State {
    Old,
    /// What the step wrote, which is given.
    New(Vec<u8>),
    Edited,
}

impl Written {
    fn old(&self) -> Result<Option<Vec<u8>>, FileError> {
        self.backup.as_deref().map(read_bytes).transpose()
    }

    fn state(&self) -> Result<State, FileError> {
        Ok(match optional(read_bytes(&self.path))? {
            now if now == self.old()? => State::Old,
            Some(now) if fingerprint(&now) == self.hash => State::New(now),
            _ => State::Edited,
        })
    }

    /// Returns whether the file held what the step wrote, and so was put back.
    fn restore(&self) -> Result<bool, FileError> {
        let State::New(now) = self.state()? else { return Ok(false) };
        let (path, access) = (self.path.clone(), Access::EVERYONE);
        match self.old()? {
            Some(old) => {
                Rewrite { path: path.clone(), old: Some(now), new: old, access }.apply()?;
                self.closed.lift(&path).map_err(|error| FileError::Write(path, error))?;
            }
            None => remove(&path)?,
        }
        Ok(true)
    }
}

/// What became of a step that was cut short.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Recovery {
    TakenBack,
    /// Its last file was written or has been edited since, so taking it back could lose text.
    Kept,
}

impl Recovery {
    pub fn describe(&self) -> &'static str {
        match self {
            Self::TakenBack => "an earlier change was cut short, and has been taken back",
            Self::Kept => "an earlier change was cut short; what it wrote stays",
        }
    }
}

/// The last step taken for one file.
pub(crate) struct Journal<'a> {
    pub state: &'a StateFolder,
    pub subject: &'a Path,
}

impl Journal<'_> {
    fn name(&self, ending: &str) -> String {
        format!("{}.{ending}", name_for(self.subject))
    }

    fn path(&self, ending: &str) -> Result<PathBuf, FileError> {
        Ok(self.state.private_folder(FOLDER)?.join(self.name(ending)))
    }

    /// Keeps another memcard from taking a step under way for one that was cut short.
    fn lock(&self) -> Result<File, FileError> {
        let path = self.path(LOCK)?;
        let file = File::create(&path).map_err(|error| FileError::Write(path, error))?;
        let _ = file.lock();
        Ok(file)
    }

    /// Writes in the order given. The last file decides: until it is written, a failure or a
    /// kill leads to the others being taken back.
    pub fn apply(&self, rewrites: &[Rewrite]) -> Result<(), FileError> {
        let _lock = self.lock()?;
        self.settle()?;
        let mut files = Vec::new();
        for Rewrite { path, old, new, access } in rewrites {
            let backup = old.as_ref().map(|bytes| self.state.back_up(path, bytes)).transpose()?;
            files.push(Written {
                path: document::real_path(path),
                backup,
                hash: fingerprint(new),
                closed: access.taken_from(path),
            });
        }
        let (record, pending) = (Record { version: JOURNAL_VERSION, files }, self.path(PENDING)?);
        let bytes = serde_json::to_vec(&record);
        let bytes = bytes.map_err(|error| FileError::Write(pending.clone(), error.into()))?;
        write_atomically(&pending, &bytes)?;
        if let Err(cause) = rewrites.iter().try_for_each(Rewrite::apply) {
            // If this fails too, the record remains, and the next run tries again.
            let _ = self.take_back(&record);
            return Err(cause);
        }
        self.finish()
    }

    /// Deals with a step that was cut short, if there is one.
    pub fn recover(&self) -> Result<Option<Recovery>, FileError> {
        // Looking must not need a state folder that can be written.
        if !self.state.0.iter().any(|it| it.join(FOLDER).join(self.name(PENDING)).exists()) {
            return Ok(None);
        }
        let _lock = self.lock()?;
        self.settle()
    }

    fn settle(&self) -> Result<Option<Recovery>, FileError> {
        let Some(record) = Record::read(&self.path(PENDING)?)? else { return Ok(None) };
        record.files.iter().filter_map(|it| it.path.parent()).for_each(document::remove_leftovers);
        match record.files.last().map(Written::state).transpose()? {
            Some(State::Old) | None => self.take_back(&record).map(|()| Some(Recovery::TakenBack)),
            Some(State::New(_) | State::Edited) => self.finish().map(|()| Some(Recovery::Kept)),
        }
    }

    fn take_back(&self, record: &Record) -> Result<(), FileError> {
        record.files.iter().rev().try_for_each(|it| it.restore().map(drop))?;
        remove(&self.path(PENDING)?)
    }

    fn finish(&self) -> Result<(), FileError> {
        let done = self.path(DONE)?;
        fs::rename(self.path(PENDING)?, &done).map_err(|error| FileError::Write(done, error))
    }

    /// Returns how many files it put back, or `None` if there is nothing to undo.
    /// It changes nothing if any of the files has been edited since.
    pub fn undo(&self) -> Result<Option<usize>, FileError> {
        let _lock = self.lock()?;
        let done = self.path(DONE)?;
        let Some(record) = Record::read(&done)? else { return Ok(None) };
        for file in &record.files {
            if matches!(file.state()?, State::Edited) {
                return Err(FileError::ChangedOnDisk(file.path.clone()));
            }
        }
        let mut count = 0;
        for file in record.files.iter().rev() {
            count += usize::from(file.restore()?);
        }
        remove(&done).map(|()| Some(count))
    }
}

fn remove(path: &Path) -> Result<(), FileError> {
    fs::remove_file(path).map_err(|error| FileError::Write(path.into(), error))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `test` on a step over a topic and an index that was killed after `written` of the two.
    fn after_a_kill(written: usize, test: impl Fn(&Journal, [&Path; 2])) {
        let folder = tempfile::tempdir().unwrap();
        let (topic, index) = (folder.path().join("topic.md"), folder.path().join("index.md"));
        fs::write(&index, "old").unwrap();
        let rewrite = |path: &Path, old: Option<&str>| Rewrite {
            path: path.into(),
            old: old.map(Into::into),
            new: "new".into(),
            access: Access::EVERYONE,
        };
        let state = StateFolder(Some(folder.path().join("state")));
        let journal = Journal { state: &state, subject: &index };
        journal.apply(&[rewrite(&topic, None), rewrite(&index, Some("old"))]).unwrap();
        assert_eq!(journal.recover().unwrap(), None);
        fs::rename(journal.path(DONE).unwrap(), journal.path(PENDING).unwrap()).unwrap();
        if written < 2 {
            fs::write(&index, "old").unwrap();
        }
        test(&journal, [&topic, &index]);
    }

    #[test]
    fn a_step_killed_before_its_last_file_is_taken_back() {
        after_a_kill(1, |journal, [topic, _]| {
            assert_eq!(journal.recover().unwrap(), Some(Recovery::TakenBack));
            assert!(!topic.exists());
            assert_eq!((journal.recover().unwrap(), journal.undo().unwrap()), (None, None));
        });
    }

    #[test]
    fn a_step_killed_after_its_last_file_stands_and_can_be_undone() {
        after_a_kill(2, |journal, [_, index]| {
            assert_eq!(journal.recover().unwrap(), Some(Recovery::Kept));
            assert_eq!(journal.undo().unwrap(), Some(2));
            assert_eq!(fs::read(index).unwrap(), b"old");
        });
    }

    #[test]
    fn a_journal_of_the_first_release_is_undone() {
        after_a_kill(2, |journal, [_, index]| {
            let backup = journal.state.back_up(index, b"older").unwrap();
            let file =
                serde_json::json!({"path": index, "backup": backup, "hash": fingerprint(b"new")});
            let record = serde_json::json!({"version": 1, "files": [file]});
            fs::write(journal.path(DONE).unwrap(), record.to_string()).unwrap();
            assert_eq!(journal.undo().unwrap(), Some(1));
            assert_eq!(fs::read(index).unwrap(), b"older");
        });
    }

    #[test]
    fn moved_text_stays_if_the_index_was_edited_after_the_kill() {
        after_a_kill(2, |journal, [topic, index]| {
            fs::write(index, "new, and more").unwrap();
            assert_eq!(journal.recover().unwrap(), Some(Recovery::Kept));
            assert_eq!(fs::read(topic).unwrap(), b"new");
        });
    }
}
