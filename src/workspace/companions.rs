//! Reads the other files that one file is compared with.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use super::project::{PlacedFile, ReadFile, Workspace};
use crate::arrival::{AgentFile, Counterpart, FileArrival, RelativeScope, imports, is_prose};
use crate::audit::{Audit, Companion, FileContext, Lookalike};
use crate::document::FileError;
use crate::project::shown_path;
use crate::store::Marks;

/// Each file is compared with each that loads with it, so the cost grows with the square of this.
pub(crate) const MAX_COMPANIONS: usize = 120;
const MAX_DEFINITION_BYTES: usize = 100_000;

impl Workspace {
    /// Has `file` compared with the wanted skills, subagents and commands that it binds, unless
    /// that would mean reading too much.
    pub fn add_definitions(&self, file: &mut PlacedFile, is_wanted: impl Fn(&Path) -> bool) {
        let mut found = self.survey.definitions_beside(&file.path, &file.arrival);
        let loaded_with = &mut file.arrival.loaded_with;
        found.retain(|(real, ..)| {
            real.starts_with(&self.project.root)
                && is_wanted(real)
                && !loaded_with.iter().any(|it| it.0 == *real)
        });
        if found.iter().map(|it| it.2).sum::<usize>() <= MAX_DEFINITION_BYTES
            && found.len() + loaded_with.len() <= MAX_COMPANIONS
        {
            loaded_with.extend(found.into_iter().map(|(real, scope, _)| (real, scope)));
        }
    }

    pub(super) fn add_companions(
        &self,
        context: &mut FileContext,
        arrival: &FileArrival,
        errors: &mut Vec<String>,
    ) {
        let count = arrival.loaded_with.len();
        if count > MAX_COMPANIONS {
            return context.uncompared.push(format!(
                "it loads with {count} other files, over the limit of {MAX_COMPANIONS}, so it was not compared with them"
            ));
        }
        for &(ref real, relative_scope) in &arrival.loaded_with {
            let shown = shown_path(real);
            let path = shown.to_string_lossy().into_owned();
            match self.companion(real, &shown) {
                Ok(audit) => context.companions.push(Companion { path, relative_scope, audit }),
                Err(error) => {
                    context
                        .uncompared
                        .push(format!("not compared with {path}, which cannot be read"));
                    errors.push(error.to_string());
                }
            }
        }
    }

    pub(super) fn add_counterparts(
        &self,
        context: &mut FileContext,
        own: &AgentFile,
        text: &str,
        counterparts: &[Counterpart],
    ) {
        let wanted: Vec<_> = counterparts.iter().filter(|it| it.is_peer || it.is_alike).collect();
        if wanted.len() > MAX_COMPANIONS {
            return context.uncompared.push(format!(
                "other agents have {} files in its place, over the limit of {MAX_COMPANIONS}, so it was not compared with them",
                wanted.len()
            ));
        }
        let read = |paths: Vec<PathBuf>| {
            paths.iter().filter_map(|it| self.companion(it, it).ok()).collect::<Vec<_>>()
        };
        for &Counterpart { ref file, is_peer, is_alike, turn } in wanted {
            let shown = shown_path(&file.real);
            let path = shown.to_string_lossy().into_owned();
            let Ok(mut audit) = self.companion(&file.real, &shown) else {
                context.uncompared.push(format!("not compared with {path}, which cannot be read"));
                continue;
            };
            if is_peer && audit.text != text {
                let (path, relative_scope) = (path.clone(), RelativeScope::Same);
                context.peers.push(Companion { path, relative_scope, audit: audit.clone() });
            }
            if !is_alike {
                continue;
            }
            // A file that leads its agent to the other is meant to add to it.
            let (mine, theirs) = (self.files_beside(own), self.files_beside(file));
            if mine.contains(&file.real) || theirs.contains(&own.real) {
                continue;
            }
            let marks = self.marks(&file.real, &mut Vec::new());
            if !marks.is_empty() {
                audit =
                    self.with_reader(|it| Audit::unchecked(audit.text.clone(), &marks, it)).into();
            }
            if context.lookalikes.is_empty() {
                context.beside = read(mine);
            }
            context.lookalikes.push(Lookalike { path, audit, beside: read(theirs), turn });
        }
    }

    /// The project's other files whose rules the agent of `file` gets.
    pub fn files_beside(&self, file: &AgentFile) -> Vec<PathBuf> {
        let root = &self.project.root;
        let mut files = match file.agent.as_ref().and_then(|it| self.tables.agents.find(it).ok()) {
            Some(agent) => self.survey.load(agent, &file.base).own_files(agent),
            None => {
                let text = &self.survey.disk.read(&file.real).text;
                Vec::from_iter(imports::reachable(&file.real, text, Some(root)))
            }
        };
        files.retain(|it| *it != file.real && it.starts_with(root) && is_prose(it));
        files
    }

    fn companion(&self, real: &Path, shown: &Path) -> Result<Arc<Audit>, FileError> {
        let known = || self.companions.lock().unwrap_or_else(PoisonError::into_inner);
        let content = self.survey.disk.read(real);
        let judged = self.judged(real);
        let is_current = |(read, audit): &ReadFile| {
            content.error.is_none() && read.bytes() == content.bytes() && audit.judged == judged
        };
        if let Some((_, audit)) = known().get(real).cloned().filter(is_current) {
            return Ok(audit);
        }
        let text = self.text_of(shown)?;
        let audit = self.with_reader(|it| Audit::unchecked(text, &Marks::default(), it));
        let audit = Arc::new(audit.with_judgements(&judged));
        known().insert(real.into(), (content, audit.clone()));
        Ok(audit)
    }
}
