//! Audits files where they lie: one at a time for an editor or the hook, or many at once.

mod batch;
mod companions;
mod project;
mod reach;

pub(crate) use batch::Batch;
pub(crate) use companions::MAX_COMPANIONS;
pub(crate) use project::{AuditOptions, Audited, PlacedFile, Workspace};
