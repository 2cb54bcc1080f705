//! Unsaved work. Each running memcard has its own draft file, and holds a lock on it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::StateFolder;
use super::state::name_for;
use crate::document::{self, FileError, fingerprint};
use crate::rules::FORMAT_VERSION;

const FOLDER: &str = "drafts";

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

/// Where one session keeps its draft.
#[derive(Debug)]
pub(crate) struct DraftFile {
    state: StateFolder,
    pub name: String,
    /// Tells other memcards that the draft is in use. The system frees it when we die.
    lock: Option<File>,
}

impl DraftFile {
    pub fn new(state: &StateFolder, file: &Path) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        Self::named(state, format!("{}-{now}-{}.json", name_for(file), std::process::id()))
    }

    pub fn named(state: &StateFolder, name: String) -> Self {
        Self { state: state.clone(), name, lock: None }
    }

    /// The newest draft of `file` that no running memcard holds.
    pub fn abandoned(state: &StateFolder, file: &Path) -> Result<Option<(Self, Draft)>, FileError> {
        let entries =
            state.0.iter().filter_map(|it| it.join(FOLDER).read_dir().ok()).flatten().flatten();
        let prefix = name_for(file);
        let mut names: Vec<_> = entries
            .filter_map(|it| it.file_name().into_string().ok())
            .filter(|it| it.starts_with(&prefix))
            .collect();
        names.sort();
        for found in names.into_iter().rev().map(|name| Self::named(state, name)) {
            let path = found.path()?;
            let failed = |error| FileError::Read(path.clone(), error);
            let mut opened = File::open(&path).map_err(failed)?;
            if matches!(opened.try_lock(), Err(TryLockError::WouldBlock)) {
                continue;
            }
            let mut bytes = Vec::new();
            opened.read_to_end(&mut bytes).map_err(failed)?;
            return match serde_json::from_slice::<Draft>(&bytes) {
                Ok(draft) if draft.version == FORMAT_VERSION => Ok(Some((found, draft))),
                _ => Err(failed(io::Error::other("not a draft that this memcard can read"))),
            };
        }
        Ok(None)
    }

    pub fn save(&mut self, draft: &Draft) -> Result<(), FileError> {
        let path = self.path()?;
        let mut write = || -> io::Result<File> {
            let temporary = document::temporary_with(
                &serde_json::to_vec(draft)?,
                &path.with_file_name(""),
                true,
            )?;
            temporary.as_file().sync_all()?;
            // Where there are no locks, a live draft may be offered too; that loses nothing.
            let _ = temporary.as_file().try_lock();
            self.lock = None;
            Ok(temporary.persist(&path)?)
        };
        self.lock = Some(write().map_err(|error| FileError::Write(path.clone(), error))?);
        Ok(())
    }

    /// A draft that cannot be removed is merely offered again, so failure is not reported.
    pub fn discard(&mut self) {
        self.lock = None;
        if let Some(state) = &self.state.0 {
            let _ = fs::remove_file(state.join(FOLDER).join(&self.name));
        }
    }

    fn path(&self) -> Result<PathBuf, FileError> {
        Ok(self.state.private_folder(FOLDER)?.join(&self.name))
    }
}
