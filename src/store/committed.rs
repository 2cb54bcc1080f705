//! What the files that memcard keeps in a project have in common.

use serde::de::DeserializeOwned;

use crate::rules::{Source, TableError};

/// Parses a file that is kept in git, where an unfinished merge is the likeliest damage.
pub(super) fn parse_committed<T: DeserializeOwned>(
    source: Source,
    version: u32,
) -> Result<T, TableError> {
    // Git may check it out with CRLF, which would get into a string of several lines.
    let text = source.text.replace("\r\n", "\n");
    Source { text: &text, ..source }.parse(version).map_err(|error| {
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
