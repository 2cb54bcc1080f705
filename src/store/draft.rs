//! Unsaved work. Each running memcard has its own draft file, and holds a lock on it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::StateFolder;
use super::state::{name_for, save_privately};
use crate::document::{self, FileError, fingerprint};

/// The version of the draft format.
const DRAFT_VERSION: u32 = 1;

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
            version: DRAFT_VERSION,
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

#[derive(Debug, Default)]
pub(crate) struct Abandoned {
    pub newest: Option<(DraftFile, Draft)>,
    /// Why each of the others cannot be offered. They stay on disk.
    pub unreadable: Vec<FileError>,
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

    /// The drafts of `file` that no running memcard holds.
    pub fn abandoned(state: &StateFolder, file: &Path) -> Abandoned {
        let entries =
            state.0.iter().filter_map(|it| it.join(FOLDER).read_dir().ok()).flatten().flatten();
        let prefix = name_for(file);
        let mut names: Vec<_> = entries
            .filter_map(|it| it.file_name().into_string().ok())
            .filter(|it| it.starts_with(&prefix))
            .collect();
        names.sort();
        let mut abandoned = Abandoned::default();
        for file in names.into_iter().rev().map(|name| Self::named(state, name)) {
            match file.read_unless_held() {
                Ok(Some(draft)) => drop(abandoned.newest.get_or_insert((file, draft))),
                Ok(None) => {}
                Err(error) => abandoned.unreadable.push(error),
            }
        }
        abandoned
    }

    /// Where there are no locks, a live draft is read too; that loses nothing.
    fn read_unless_held(&self) -> Result<Option<Draft>, FileError> {
        let path = self.path()?;
        let failed = |error| FileError::Read(path.clone(), error);
        let mut opened = document::open_regular(&path)?;
        if matches!(opened.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        opened.read_to_end(&mut bytes).map_err(failed)?;
        match serde_json::from_slice::<Draft>(&bytes) {
            Ok(draft) if draft.version == DRAFT_VERSION => Ok(Some(draft)),
            Ok(_) => Err(failed(io::Error::other("a later memcard wrote it"))),
            Err(error) => Err(failed(io::Error::other(format!("it is damaged ({error})")))),
        }
    }

    pub fn save(&mut self, draft: &Draft) -> Result<(), FileError> {
        save_privately(&self.path()?, draft, &mut self.lock)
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
