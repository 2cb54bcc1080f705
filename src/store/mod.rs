//! What memcard keeps: review marks in the project, drafts and backups in the user's state folder.

mod baseline;
mod draft;
pub(crate) mod events;
mod journal;
pub(crate) mod log;
mod marks;
mod review_file;
mod state;

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::rules::{Source, TableError};

pub(crate) use baseline::Baseline;
pub(crate) use draft::{Draft, DraftFile};
pub(crate) use journal::{Journal, Rewrite};
pub(crate) use marks::{Decision, GateOverride, Mark, MarkKey, Marks};
pub(crate) use review_file::ReviewFile;
pub(crate) use state::StateFolder;

/// Parses a file that is kept in git, where an unfinished merge is the likeliest damage.
fn parse_committed<T: DeserializeOwned>(source: Source) -> Result<T, TableError> {
    source.parse().map_err(|error| {
        match source.text.lines().position(|line| line.starts_with("<<<<<<<")) {
            Some(index) => TableError {
                line: index + 1,
                cause: "an unresolved merge conflict".into(),
                ..error
            },
            None => error,
        }
    })
}

/// A short name for `content` that is the same in every release.
pub(crate) fn fingerprint(content: &[u8]) -> String {
    short_hex(&Sha256::digest(content))
}

/// The [`fingerprint`] of content too large to hold.
pub(crate) fn fingerprint_stream(mut source: impl std::io::BufRead) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = source.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        source.consume(length);
    }
    Ok(short_hex(&hasher.finalize()))
}

fn short_hex(digest: &[u8]) -> String {
    digest.iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests;
