//! What a file's statements are checked against: today's date, and the project around it.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::Project;

#[derive(Debug, Clone)]
pub(crate) struct Facts {
    pub today: Date,
    /// `None` for text that lies in no project, such as standard input.
    pub place: Option<(Project, PathBuf)>,
}

impl Default for Facts {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Facts {
    /// With no project around. `today` defaults to the clock's.
    pub fn new(today: Option<Date>) -> Self {
        Self { today: today.unwrap_or_else(|| jiff::ZonedDateTime::now().date()), place: None }
    }

    /// The same facts, as seen from `file`.
    pub fn around(&self, file: &Path, project: &Project) -> Self {
        Self { today: self.today, place: Some((project.clone(), file.to_owned())) }
    }
}
