//! Drafts and backups, kept in the user's state folder.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fingerprint;
use crate::document::{self, FileError};
use crate::rules::FORMAT_VERSION;

/// Unsaved work on one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Draft {
    version: u32,
    /// For a person who finds the draft; memcard goes by the draft's file name.
    path: String,
    /// The fingerprint of the text that the work started from.
    base: String,
    pub text: String,
}

impl Draft {
    /// An empty draft of the file at `path`, which now holds `base`.
    pub fn of(path: &Path, base: &str) -> Self {
        let path = document::real_path(path).to_string_lossy().into_owned();
        Self {
            version: FORMAT_VERSION,
            path,
            base: fingerprint(base.as_bytes()),
            text: String::new(),
        }
    }

    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.to_owned(), ..self.clone() }
    }

    pub fn started_from(&self, text: &str) -> bool {
        self.base == fingerprint(text.as_bytes())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct StateFolder(pub Option<PathBuf>);

impl StateFolder {
    /// Copies `bytes`, the content of `file`, to a backup that replaces no other.
    pub fn back_up(&self, file: &Path, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let folder = self.private_folder("backups")?.join(name_for(file));
        let failed = |error| FileError::Write(folder.clone(), error);
        fs::create_dir_all(&folder).map_err(failed)?;
        let mut number = fs::read_dir(&folder).map_err(failed)?.count();
        loop {
            number += 1;
            // The ending keeps agents from loading a backup as instructions.
            let path = folder.join(format!("{number:04}.bak"));
            match fs::File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => {
                    let mut backup = created.map_err(failed)?;
                    backup.write_all(bytes).and_then(|()| backup.sync_all()).map_err(failed)?;
                    return Ok(path);
                }
            }
        }
    }

    pub fn save_draft(&self, file: &Path, draft: &Draft) -> Result<(), FileError> {
        let path = self.private_folder("drafts")?.join(name_for(file) + ".json");
        let failed = |error| FileError::Write(path.clone(), error);
        let mut temporary =
            tempfile::NamedTempFile::new_in(path.with_file_name("")).map_err(failed)?;
        let json = serde_json::to_vec(draft).map_err(|error| failed(error.into()))?;
        temporary.write_all(&json).and_then(|()| temporary.as_file().sync_all()).map_err(failed)?;
        temporary.persist(&path).map(drop).map_err(|error| failed(error.error))
    }

    pub fn draft(&self, file: &Path) -> Result<Option<Draft>, FileError> {
        let Some(path) = self.draft_path(file).filter(|path| path.exists()) else {
            return Ok(None);
        };
        let failed = |error| FileError::Read(path.clone(), error);
        let bytes = fs::read(&path).map_err(failed)?;
        match serde_json::from_slice::<Draft>(&bytes) {
            Ok(draft) if draft.version == FORMAT_VERSION => Ok(Some(draft)),
            // The next draft will take this one's place, so set it aside first.
            _ => {
                let kept = self.back_up(file, &bytes)?;
                self.discard_draft(file);
                Err(failed(io::Error::other(format!(
                    "not a draft that this memcard reads; kept as {}",
                    kept.display()
                ))))
            }
        }
    }

    /// A draft that cannot be removed is merely offered again, so failure is not reported.
    pub fn discard_draft(&self, file: &Path) {
        if let Some(path) = self.draft_path(file) {
            let _ = fs::remove_file(path);
        }
    }

    fn draft_path(&self, file: &Path) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join("drafts").join(name_for(file) + ".json"))
    }

    /// Memory files can hold secrets, so only their owner may enter.
    fn private_folder(&self, name: &str) -> Result<PathBuf, FileError> {
        let no_home = || FileError::Write(name.into(), io::Error::other("there is no home folder"));
        let folder = self.0.as_ref().ok_or_else(no_home)?.join(name);
        let mut builder = fs::DirBuilder::new();
        builder.recursive(true);
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&folder).map_err(|error| FileError::Write(folder.clone(), error))?;
        Ok(folder)
    }
}

/// Recognisable, and different for two files of one name.
fn name_for(file: &Path) -> String {
    let real = document::real_path(file);
    let name: String =
        real.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
    format!("{name}-{}", fingerprint(real.as_os_str().as_encoded_bytes()))
}
