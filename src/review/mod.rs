//! What has changed in a project's files since the user last reviewed them, an edit at a time.

mod alignment;
mod changed_file;
mod decisions;
mod edit;
mod own_changes;
mod pieces;
mod risk;
mod start;

pub(crate) use changed_file::Present;
pub(crate) use decisions::{EditId, Review, Undo};
pub(crate) use edit::{Edit, Excerpt};
pub(crate) use own_changes::{note_own_changes, note_own_marks};
pub(crate) use risk::{Remark, Risk};

#[cfg(test)]
mod tests;
