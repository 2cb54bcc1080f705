//! Keeps the files of several agents in step with one card, and loses no line that was added to them.

mod departures;
mod edits;
mod groups;
mod merge;
mod own_settings;
mod planner;
mod start;
mod take;

pub(crate) use planner::{Added, OnAdded, Options, Sync};
pub(crate) use start::start;

use crate::document::FileError;
use crate::project::ProjectError;
use crate::rules::TableError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SyncError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Config(#[from] TableError),
    #[error(
        "the project's memcard.toml has no [[sync]]; `memcard sync --init` starts one from the agent files that are here"
    )]
    NotConfigured,
    #[error("no card is started: {0}")]
    CannotStart(String),
}
