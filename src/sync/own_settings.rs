//! The front matter that somebody gave a target, which stays when the target is written again.

use super::edits::fingerprints;
use crate::document::fingerprint;
use crate::export::FrontMatter;

/// The export `wanted`, with the entries that are the target's own, such as a `description` for Cursor.
pub(super) fn kept_in(wanted: &str, target: &str, written: Option<&[String]>) -> String {
    let mut front = FrontMatter::of(wanted);
    // Only the front matter counts: the body may quote the same line.
    let dashes = fingerprint(b"---");
    let block = written.and_then(|it| it.split_first()).filter(|it| *it.0 == dashes);
    let block = block.and_then(|it| it.1.split(|line| *line == dashes).next()).unwrap_or_default();
    let was_written =
        |entry: &str| fingerprints(entry).first().is_some_and(|it| block.contains(it));
    let mut entries = FrontMatter::of(target).entries;
    entries.retain(|it| {
        it.contains(':')
            && !FrontMatter::is_scope(it)
            && !front.has(FrontMatter::key(it))
            && !was_written(it)
    });
    if entries.is_empty() {
        return wanted.into();
    }
    front.entries.extend(entries);
    front.text()
}
