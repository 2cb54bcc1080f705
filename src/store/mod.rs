//! What memcard keeps: review marks in the project, drafts and backups in the user's state folder.

mod draft;
mod marks;
mod review_file;
mod state;

use sha2::{Digest, Sha256};

pub(crate) use draft::{Draft, DraftFile};
pub(crate) use marks::{Decision, GateOverride, Mark, MarkKey, Marks};
pub(crate) use review_file::ReviewFile;
pub(crate) use state::StateFolder;

/// A short name for `content` that is the same in every release.
fn fingerprint(content: &[u8]) -> String {
    Sha256::digest(content).iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests;
