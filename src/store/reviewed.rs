//! Each file of a project as the user last reviewed it. The text may hold secrets or an agent's
//! private notes, so it is kept in the state folder and never in the project.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::state::{name_for, save_privately};
use super::{MarkKey, StateFolder};
use crate::document::FileError;
use crate::project::Project;

/// The version of the format.
const REVIEWED_VERSION: u32 = 1;
const FOLDER: &str = "reviewed";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Reviewed {
    version: u32,
    /// When the project was first opened.
    pub since: Date,
    /// By [`Project::name_of`].
    pub files: BTreeMap<String, String>,
    /// The sentences of each that the user has marked since. A mark in the review file may be anyone's.
    #[serde(default)]
    pub marked: BTreeMap<String, BTreeSet<MarkKey>>,
}

impl Reviewed {
    pub fn new(since: Date, files: BTreeMap<String, String>) -> Self {
        Self { version: REVIEWED_VERSION, since, files, marked: BTreeMap::new() }
    }

    fn path(state: &StateFolder, project: &Project) -> Result<PathBuf, FileError> {
        Ok(state.private_folder(FOLDER)?.join(format!("{}.json", name_for(&project.root))))
    }

    /// `None` before the first visit.
    pub fn open(state: &StateFolder, project: &Project) -> Result<Option<Self>, FileError> {
        let path = Self::path(state, project)?;
        // It holds many files, so the limit on the size of one does not apply.
        match std::fs::read(&path) {
            Ok(bytes) => Self::parse(&bytes, &path).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(FileError::Read(path, error)),
        }
    }

    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self, FileError> {
        let unreadable = |why: String| {
            FileError::Read(
                path.into(),
                io::Error::other(format!("{why}; delete it to start afresh")),
            )
        };
        let reviewed: Self =
            serde_json::from_slice(bytes).map_err(|it| unreadable(it.to_string()))?;
        match reviewed.version {
            REVIEWED_VERSION => Ok(reviewed),
            _ => Err(unreadable("a later memcard wrote it".into())),
        }
    }

    pub fn save(&self, state: &StateFolder, project: &Project) -> Result<(), FileError> {
        save_privately(&Self::path(state, project)?, self, &mut None)
    }

    /// Reads it afresh, so that what another memcard recorded meanwhile stays.
    /// Before the first visit there is nothing to change.
    pub fn update(
        state: &StateFolder,
        project: &Project,
        change: impl FnOnce(&mut Self),
    ) -> Result<(), FileError> {
        let Some(mut reviewed) = Self::open(state, project)? else { return Ok(()) };
        change(&mut reviewed);
        reviewed.save(state, project)
    }

    /// `None` for a file that does not exist.
    pub fn set(&mut self, name: &str, text: Option<String>) {
        self.marked.remove(name);
        match text {
            Some(text) => self.files.insert(name.into(), text),
            None => self.files.remove(name),
        };
    }
}
