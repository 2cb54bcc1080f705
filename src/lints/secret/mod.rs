//! Finds credentials, and masks them. A mask is as long as its secret, so offsets hold.

mod found;
mod logins;
mod plain;
mod search;
mod values;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use found::Secret;
pub(super) use found::{LINE_GAP, PRIVATE_KEY};
use search::runs;

/// `text` with each credential replaced by as many `*`.
pub(crate) fn masked(text: &str) -> Cow<'_, str> {
    let plain = plain::plain(text);
    let secrets = search::secrets(plain.text()).into_iter().map(|secret| secret.span);
    let parts = search::key_lines(plain.text()).chain(search::opening_value(plain.text()));
    starred(text, secrets.chain(parts).map(|it| plain.source_span(it)))
}

/// A text that has been searched once, for all that is made of it.
pub(crate) struct Masked<'a> {
    pub shown: Cow<'a, str>,
    /// As it is written, if anything had to be masked.
    pub with_secrets: Option<&'a str>,
}

impl<'a> Masked<'a> {
    pub fn new(text: &'a str) -> Self {
        let shown = masked(text);
        Self { with_secrets: matches!(shown, Cow::Owned(_)).then_some(text), shown }
    }
}

/// `text` masked, along with any piece of a credential of `source`, in any letter case.
/// It is for messages that are built from the words of `source`.
pub(crate) fn masked_after(text: &str, source: &str) -> String {
    let source = plain::plain(source);
    let secrets = search::secrets(source.text());
    masked_with(text, secrets.into_iter().map(|it| &source.text()[it.span]))
}

/// The same, for `secrets` that have been found already.
pub(super) fn masked_with<'a>(text: &str, secrets: impl Iterator<Item = &'a str>) -> String {
    const SHORTEST_PIECE: usize = 4;
    const MAX_SECRETS: usize = 64;
    let secrets: Vec<_> = secrets.take(MAX_SECRETS).map(str::to_ascii_lowercase).collect();
    let shown = masked(text);
    if secrets.is_empty() {
        return shown.into_owned();
    }
    let lower = text.to_ascii_lowercase();
    let whole = secrets.iter().flat_map(|it| lower.match_indices(it));
    let pieces = runs(&lower, |byte| byte.is_ascii_alphanumeric()).filter(|run| {
        let piece = &lower[run.clone()];
        run.len() >= SHORTEST_PIECE
            && secrets.iter().any(|it| it.contains(piece) || piece.contains(it))
    });
    starred(&shown, whole.map(|(at, it)| at..at + it.len()).chain(pieces)).into_owned()
}

/// Those of `secrets`, which are in order, that have a byte in `span`.
pub(super) fn touching<'a>(secrets: &'a [Secret], span: &Range<usize>) -> &'a [Secret] {
    let rest = &secrets[secrets.partition_point(|it| it.span.end <= span.start)..];
    &rest[..rest.partition_point(|it| it.span.start < span.end)]
}

fn starred(text: &str, spans: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
    let mut bytes = None;
    for span in spans {
        bytes.get_or_insert_with(|| text.as_bytes().to_vec())[span].fill(b'*');
    }
    bytes.map_or(text.into(), |bytes| String::from_utf8_lossy(&bytes).into_owned().into())
}

/// The credentials of `text`, in order and not overlapping.
pub(super) fn find(text: &str) -> Vec<Secret> {
    let plain = plain::plain(text);
    let in_source = |it: Secret| Secret { span: plain.source_span(it.span), ..it };
    search::secrets(plain.text()).into_iter().map(in_source).collect()
}

#[cfg(test)]
mod tests;
