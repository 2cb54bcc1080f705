//! Gathers what lies around a file: how it arrives, the files that load with it, and the project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Audit, Rigour};
use crate::arrival::{Kinship, Standing, Survey};
use crate::document::{self, FileError};
use crate::ledger::Reader;
use crate::project::{self, Facts, Project};
use crate::store::Marks;

#[derive(Debug, Clone)]
pub(crate) struct Companion {
    pub real_path: PathBuf,
    /// As it is shown.
    pub path: String,
    pub kinship: Kinship,
    pub audit: Arc<Audit>,
}

/// What lies around a text. By default, nothing.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    pub companions: Vec<Companion>,
    /// Why some files that load with it could not be compared.
    pub unread: Vec<FileError>,
    /// `None` for text that has no file.
    pub standing: Option<Standing>,
    pub facts: Facts,
}

/// A file and where to look at it from.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub file: &'a Path,
    pub project: &'a Project,
    /// Where the agent starts, if the file's name does not say.
    pub start: &'a Path,
}

impl<'a> Site<'a> {
    pub fn new(file: &'a Path, project: &'a Project) -> Self {
        Self { file, project, start: &project.root }
    }
}

/// The audits of other files, kept for as long as their text stays the same.
#[derive(Default)]
pub(crate) struct Companions(FxHashMap<PathBuf, Arc<Audit>>);

impl Companions {
    pub fn around(
        &mut self,
        site: Site,
        text: &str,
        survey: &Survey,
        facts: &Facts,
        reader: &mut Reader,
    ) -> Surroundings {
        let standing = survey.standing(site.file, text, &site.project.root, site.start);
        let mut around = Surroundings {
            facts: facts.around(site.file, site.project),
            ..Surroundings::default()
        };
        for (real_path, kinship) in standing.company.iter().cloned() {
            let shown = project::shown_path(&real_path);
            match self.audit(&real_path, &shown, survey, reader) {
                Ok(audit) => {
                    let path = shown.to_string_lossy().into_owned();
                    around.companions.push(Companion { real_path, path, kinship, audit });
                }
                Err(error) => around.unread.push(error),
            }
        }
        Surroundings { standing: Some(standing), ..around }
    }

    fn audit(
        &mut self,
        real: &Path,
        shown: &Path,
        survey: &Survey,
        reader: &mut Reader,
    ) -> Result<Arc<Audit>, FileError> {
        if let Some(known) = self.0.get(real).filter(|it| it.text == *survey.disk.read(real).text) {
            return Ok(known.clone());
        }
        let audit = Arc::new(Audit::run(
            document::read_text(shown)?,
            &Marks::default(),
            Rigour::Normal,
            reader,
        ));
        self.0.insert(real.into(), audit.clone());
        Ok(audit)
    }
}
