//! Changes several files as one step, and takes the last such step back.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::StateFolder;
use super::state::name_for;
use crate::document::{self, FileError, fingerprint, optional, read_bytes, write_atomically};
use crate::rules::FORMAT_VERSION;

#[derive(Debug, Clone)]
pub(crate) struct Rewrite {
    pub path: PathBuf,
    /// `None` for a file that does not exist yet.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    version: u32,
    files: Vec<Written>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Written {
    path: PathBuf,
    backup: Option<PathBuf>,
    /// The fingerprint of what was written.
    hash: String,
}

/// The last step taken for one file.
pub(crate) struct Journal<'a> {
    pub state: &'a StateFolder,
    pub subject: &'a Path,
}

impl Journal<'_> {
    fn path(&self) -> Result<PathBuf, FileError> {
        Ok(self.state.private_folder("repairs")?.join(name_for(self.subject) + ".json"))
    }

    /// Writes in the order given. If one write fails, the earlier ones are taken back.
    pub fn apply(&self, rewrites: &[Rewrite]) -> Result<(), FileError> {
        let mut files = Vec::new();
        for Rewrite { path, old, new } in rewrites {
            if optional(read_bytes(path))? != *old {
                return Err(FileError::ChangedOnDisk(path.clone()));
            }
            let backup = old.as_ref().map(|bytes| self.state.back_up(path, bytes)).transpose()?;
            files.push(Written { path: document::real_path(path), backup, hash: fingerprint(new) });
        }
        let journal = self.path()?;
        let record = serde_json::to_vec(&Record { version: FORMAT_VERSION, files });
        write_atomically(
            &journal,
            &record.map_err(|error| FileError::Write(journal.clone(), error.into()))?,
        )?;
        let written = rewrites.iter().try_for_each(|it| write_atomically(&it.path, &it.new));
        if written.is_err() {
            // The first error is the cause; if this fails too, the journal remains for a later undo.
            let _ = self.undo();
        }
        written
    }

    /// Returns how many files it put back, or `None` if there is nothing to undo.
    /// It changes nothing if any of the files has been edited since.
    pub fn undo(&self) -> Result<Option<usize>, FileError> {
        let journal = self.path()?;
        let Some(bytes) = optional(read_bytes(&journal))? else { return Ok(None) };
        let unreadable = |error: std::io::Error| FileError::Read(journal.clone(), error);
        let record: Record = serde_json::from_slice(&bytes).map_err(|it| unreadable(it.into()))?;
        if record.version != FORMAT_VERSION {
            return Err(unreadable(std::io::Error::other("a later memcard wrote it")));
        }
        let mut restores = Vec::new();
        for Written { path, backup, hash } in record.files.iter().rev() {
            let (old, now) =
                (backup.as_deref().map(read_bytes).transpose()?, optional(read_bytes(path))?);
            match now {
                _ if now == old => {}
                Some(bytes) if fingerprint(&bytes) == *hash => restores.push((path, old)),
                _ => return Err(FileError::ChangedOnDisk(path.clone())),
            }
        }
        let remove = |path: &Path| {
            std::fs::remove_file(path).map_err(|error| FileError::Write(path.into(), error))
        };
        for (path, old) in &restores {
            old.as_ref().map_or_else(|| remove(path), |bytes| write_atomically(path, bytes))?;
        }
        remove(&journal).map(|()| Some(restores.len()))
    }
}
