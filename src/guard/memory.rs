//! Which memory files changed after a running agent loaded them.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;

use super::process::{NoProcess, is_after};
use super::shell::{SHELLS, WRAPPERS};
use super::{Guards, LOG_SOURCE};
use crate::document::{self, FileError, fingerprint};
use crate::project::{Figure, shown_path};
use crate::store::events::{Event, Identity, LoadedFile, SessionStart};

/// How long a session that never ended is presumed to run, when its process cannot be seen.
const PRESUMED_LIFE: Duration = Duration::from_secs(24 * 3_600);

#[derive(Debug, Serialize)]
pub(crate) struct MemoryFreshness {
    pub session: String,
    pub agent: Option<String>,
    pub fresh: bool,
    /// Why the session is only presumed to be running.
    pub presumed: Option<String>,
    /// Changed, removed or no longer readable.
    pub changed: Vec<String>,
    /// How many files it loaded, aged from then.
    pub loaded: Figure<usize>,
}

/// The record of `path` as it is now, for a [`SessionStart`].
pub(crate) fn loaded_file(
    path: &Path,
    size: u64,
    over_budget: u64,
) -> Result<LoadedFile, FileError> {
    let hash = fingerprint(&document::read_bytes(path)?);
    let path = std::path::absolute(path).map_err(|error| FileError::Read(path.into(), error))?;
    Ok(LoadedFile { path: path.to_string_lossy().into_owned(), hash, size, over_budget })
}

impl Guards {
    /// The agent that is running us as a hook: the nearest ancestor that is no shell or wrapper.
    pub fn agent_process(&self) -> Option<Identity> {
        let only_launches =
            |name: &str| SHELLS.contains(&name) || WRAPPERS.iter().any(|(it, _)| *it == name);
        let mut ancestors = self.processes.ancestors().map_while(Result::ok);
        ancestors.find(|it| !only_launches(&it.name)).map(|it| it.identity)
    }

    /// One entry for each session that is still running, newest first.
    pub fn memory_freshness(&self) -> Result<Vec<MemoryFreshness>, FileError> {
        let history = self.log.read()?;
        let starts = history.all(|event| match event {
            Event::SessionStart(start) => Some(start),
            _ => None,
        });
        Ok(starts.filter_map(|(time, start)| self.if_running(time, start)).collect())
    }

    fn if_running(&self, time: Timestamp, start: &SessionStart) -> Option<MemoryFreshness> {
        let presumed = match start.process.as_ref().map(|it| (it, self.processes.get(it.pid))) {
            Some((recorded, Ok(process))) if process.identity == *recorded => None,
            Some((_, Ok(_) | Err(NoProcess::Gone(_)))) => return None,
            Some((_, Err(why))) => Some(why.to_string()),
            None => Some("its process was not recorded".to_owned()),
        };
        if presumed.is_some() && is_after(Timestamp::now(), time, PRESUMED_LIFE) {
            return None;
        }
        let has_changed = |file: &&LoadedFile| {
            !document::read_bytes(Path::new(&file.path))
                .is_ok_and(|it| fingerprint(&it) == file.hash)
        };
        let name =
            |file: &LoadedFile| shown_path(Path::new(&file.path)).to_string_lossy().into_owned();
        let changed: Vec<_> = start.files.iter().filter(has_changed).map(name).collect();
        Some(MemoryFreshness {
            session: start.session.clone(),
            agent: start.agent.clone(),
            fresh: changed.is_empty(),
            presumed,
            changed,
            loaded: Figure::dated(start.files.len(), LOG_SOURCE, time, None),
        })
    }
}
