//! Reads the files that load together with an audited one, each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Audit, Rigour};
use crate::document::{self, FileError};
use crate::ledger::Reader;
use crate::project::{self, Kinship, Project};
use crate::store::Marks;

#[derive(Debug, Clone)]
pub(crate) struct Companion {
    pub real_path: PathBuf,
    /// As it is shown.
    pub path: String,
    pub kinship: Kinship,
    pub audit: Arc<Audit>,
}

#[derive(Default)]
pub(crate) struct Companions(HashMap<PathBuf, Arc<Audit>>);

impl Companions {
    /// The companions of `file` that could be read, and why any others could not.
    pub fn of(
        &mut self,
        file: &Path,
        text: &str,
        project: &Project,
        reader: &mut Reader,
    ) -> (Vec<Companion>, Vec<FileError>) {
        let (mut companions, mut errors) = (Vec::new(), Vec::new());
        for (real_path, kinship) in project::loaded_with(file, text, project) {
            let shown = project::shown_path(&real_path);
            let audit = self.0.get(&real_path).cloned().map_or_else(
                || {
                    document::read_text(&shown).map(|text| {
                        Arc::new(Audit::run(text, &Marks::default(), Rigour::Normal, reader))
                    })
                },
                Ok,
            );
            match audit {
                Ok(audit) => {
                    self.0.insert(real_path.clone(), audit.clone());
                    companions.push(Companion {
                        real_path,
                        path: shown.to_string_lossy().into_owned(),
                        kinship,
                        audit,
                    });
                }
                Err(error) => errors.push(error),
            }
        }
        (companions, errors)
    }
}
