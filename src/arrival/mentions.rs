//! Finds the paths of prose files and folders in a text.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};

use super::is_prose;
use crate::document::span_of;

/// An order to read a file, or the files of a folder if `path` ends in a slash.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Reference {
    /// Where the path is named.
    pub span: Range<usize>,
    pub path: String,
    /// The order is worded with "always", "must", "first" or the like.
    pub is_duty: bool,
}

/// Every path of a prose file or a folder that `text` names, in order. A link stands for its target.
pub(super) fn mentions(text: &str) -> Vec<Reference> {
    let mut found = Vec::new();
    let mut rest = 0;
    for (event, span) in Parser::new(text).into_offset_iter() {
        let path = match &event {
            _ if span.start < rest => continue,
            Event::Start(Tag::Link { dest_url, .. }) => {
                percent_decode_str(dest_url).decode_utf8_lossy().into()
            }
            // A command's words are looked at one by one.
            Event::Code(code) if !code.contains(' ') || is_name_with_spaces(code) => {
                code.to_string()
            }
            _ => continue,
        };
        found.extend(bare_mentions(text, rest..span.start));
        rest = span.end;
        found.extend(as_path(&path).map(|path| Reference { span, path, is_duty: false }));
    }
    found.extend(bare_mentions(text, rest..text.len()));
    found
}

fn is_name_with_spaces(code: &str) -> bool {
    code.split(' ').next().is_some_and(|it| it.contains('/') || it.starts_with(char::is_uppercase))
}

fn bare_mentions(text: &str, span: Range<usize>) -> impl Iterator<Item = Reference> {
    let parts = |c: char| {
        !c.is_alphanumeric() && (c.is_whitespace() || "`\"'“”‘’()[]<>|,;—，。：".contains(c))
    };
    text[span].split(parts).filter(|it| it.contains(['.', '/'])).filter_map(move |word| {
        let emphasis = if word.ends_with('_') { "*~_" } else { "*~" };
        let word = word.trim_end_matches(|c| emphasis.contains(c) || ".:!?".contains(c));
        let word = word.trim_start_matches(|c| c != '~' && emphasis.contains(c));
        let path = as_path(&word.replace("\\_", "_"))?;
        Some(Reference { span: span_of(text, word), path, is_duty: false })
    })
}

fn as_path(written: &str) -> Option<String> {
    let path = written.strip_prefix("mdc:").unwrap_or(written).trim_start_matches('@');
    let path = path.split(['#', ':']).next().filter(|_| !path.contains("://"))?;
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |it| it + 1));
    let is_file = name.contains('.') && is_prose(name.as_ref());
    match name {
        // `//` opens a comment, and `../` is no one folder.
        "" => folder.contains(char::is_alphanumeric).then(|| folder.into()),
        _ => is_file.then(|| path.into()),
    }
}
