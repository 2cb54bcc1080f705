//! The file that an export would write, and what stands in its way.

use std::path::{Path, PathBuf};

use super::Rendered;
use crate::arrival::imports;
use crate::document::{self, FileError, Rewrite};
use crate::plan::diff_lines;
use crate::project::{self, ProjectError};
use crate::store::{ReviewFile, StateFolder};

/// Whether a file of these bytes gives an agent `text`. Git may give each machine its own line
/// ends, but agents read only UTF-8, and may miss front matter behind a byte order mark.
pub(crate) fn is_in_step(bytes: &[u8], text: &str) -> bool {
    let Ok(present) = str::from_utf8(bytes) else { return false };
    let unmarked = present.strip_prefix('\u{feff}').filter(|it| !it.starts_with("---"));
    unmarked.unwrap_or(present).lines().eq(text.lines())
}

#[derive(Debug, Clone)]
pub(crate) struct Target {
    pub path: PathBuf,
    /// The file that `path` leads to, if `path` is a symlink.
    pub links_to: Option<PathBuf>,
    pub is_source: bool,
    pub is_import: bool,
    existing: Option<Vec<u8>>,
}

impl Target {
    /// `existing` is what the file at `path` holds.
    pub fn new(path: &Path, existing: Option<Vec<u8>>, source: &Path, source_text: &str) -> Self {
        let real = document::real_path(path);
        Self {
            path: path.into(),
            links_to: path.is_symlink().then(|| project::shown_path(&real)),
            is_source: real == document::real_path(source),
            is_import: imports::reachable(source, source_text, None).contains(&real),
            existing,
        }
    }

    pub fn holds(&self, text: &str) -> bool {
        self.existing.as_deref().is_some_and(|it| is_in_step(it, text))
    }

    /// What writing `text` would change, if the file exists and differs.
    pub fn diff(&self, text: &str) -> Option<Vec<String>> {
        let existing = self.existing.as_ref().filter(|_| !self.holds(text))?;
        let old = match document::decode(existing) {
            Ok((old, _)) if old.lines().eq(text.lines()) => {
                return Some(vec!["(only the encoding differs)".into()]);
            }
            Ok((old, _)) => old,
            Err(why) => return Some(vec![format!("(the existing file cannot be shown: {why})")]),
        };
        Some(diff_lines(&old, text))
    }

    /// Writes the export, and returns where the old content was backed up.
    pub fn write(
        &self,
        rendered: &Rendered,
        state: &StateFolder,
    ) -> Result<Option<PathBuf>, FileError> {
        // The person confirmed a diff against what was there then.
        if document::optional(document::read_bytes(&self.path))? != self.existing {
            return Err(FileError::ChangedOnDisk(self.path.clone()));
        }
        if self.holds(rendered.text()) {
            return Ok(None);
        }
        let (path, old) = (self.path.clone(), self.existing.clone());
        let backup = old.as_ref().map(|old| state.back_up(&path, old)).transpose()?;
        Rewrite { path, old, new: rendered.text().into(), access: rendered.access }.apply()?;
        Ok(backup)
    }

    /// Gives the written file the review marks of its source.
    pub fn keep_marks(&self, rendered: &Rendered) -> Result<(), ProjectError> {
        if rendered.marks.is_empty() {
            return Ok(());
        }
        ReviewFile::update(&self.path, rendered.marks.as_changes())
    }
}
