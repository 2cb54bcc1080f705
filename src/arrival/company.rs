//! Which other files of the project load together with a given one.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::imports::Outcome;
use super::survey::Meeting;
use super::{Fate, Role, Source};

/// How another file stands to the audited one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinship {
    /// It applies wherever the audited file does.
    Peer,
    /// It applies more or less widely, so one may be overriding the other on purpose.
    Wider,
}

/// The real paths of the project's prose files that the file imports, directly or not.
pub(super) fn imported(meetings: &[Meeting], root: &Path) -> Vec<PathBuf> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for meeting in meetings {
        let mut pending = vec![&meeting.source];
        // Where each file imports every other, all are met long before each import is.
        let (first, others) = (found.len(), meeting.load.sources.len().saturating_sub(1));
        while let Some(source) = pending
            .pop()
            .filter(|it| it.real == meeting.source.real || found.len() - first < others)
        {
            for import in &source.imports {
                if let Outcome::Followed(real) = &import.outcome
                    && *real != meeting.source.real
                    && seen.insert(real.as_os_str())
                {
                    found.push(real.clone());
                    pending.extend(meeting.load.source(real));
                }
            }
        }
    }
    found.retain(|path| path.starts_with(root) && is_prose(path));
    found
}

/// The real paths of the files that load whenever this one does. None lies outside the project.
pub(super) fn loaded_with(
    meetings: &[Meeting],
    imported: &[PathBuf],
    root: &Path,
) -> Vec<(PathBuf, Kinship)> {
    let mut found: Vec<_> = imported.iter().map(|it| (it.clone(), Kinship::Peer)).collect();
    let arrives =
        |source: &Source| matches!(source.fate, Fate::Loaded | Fate::NeedsApproval | Fate::Cut);
    let is_local = |source: &Source| source.path.to_string_lossy().ends_with(".local.md");
    for Meeting { agent, load, source: own, is_relevant, .. } in
        meetings.iter().filter(|it| it.is_met)
    {
        // An agent that reads every other's files would set rules for different agents against each other.
        let is_for_agent =
            agent.is_implied_by(&own.path) || *is_relevant && own.role == Role::Import;
        if !is_for_agent || !(arrives(own) || own.fate == Fate::OnDemand) {
            continue;
        }
        // The narrower file of a pair reports their conflict, and two conditional ones may never meet.
        let is_narrower = |other: &Source| is_local(other) && other.home == own.home;
        for other in
            load.sources.iter().filter(|it| arrives(it) && !is_narrower(it) && it.real != own.real)
        {
            let is_wider = other.home != own.home || own.fate == Fate::OnDemand || is_local(own);
            found.push((other.real.clone(), if is_wider { Kinship::Wider } else { Kinship::Peer }));
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|(path, _)| path.starts_with(root) && is_prose(path) && seen.insert(path.clone()));
    found
}

/// An imported `package.json` loads too, but holds no rules.
pub(crate) fn is_prose(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match path.extension() {
        Some(extension) => {
            ["md", "mdc", "txt"].iter().any(|it| extension.eq_ignore_ascii_case(it))
                && !name.starts_with("requirements")
        }
        None => name.ends_with("rules") || name == "readme",
    }
}
