//! Lines end at LF, CRLF or a lone CR.

use std::ops::{Range, RangeInclusive};

/// Where each line of a text lies. Indices count from 0; only reports count from 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct LineIndex {
    /// Never empty: a text that ends with a line break has an empty last line.
    spans: Vec<Range<usize>>,
    /// The characters before each block, so that a column is quick to find in a very long line.
    chars_before_block: Vec<usize>,
}

/// A span as it is reported: lines and columns count from 1, and columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Region {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    /// Just after the last character.
    pub end_column: usize,
}

const BLOCK_BYTES: usize = 256;

fn block_start(text: &str, block: usize) -> usize {
    text.floor_char_boundary(block * BLOCK_BYTES)
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut spans = Vec::new();
        let mut start = 0;
        while let Some(length) = memchr::memchr2(b'\n', b'\r', &bytes[start..]) {
            let end = start + length;
            spans.push(start..end);
            start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        }
        spans.push(start..bytes.len());
        let mut chars_before_block = vec![0];
        for block in 0..text.len() / BLOCK_BYTES {
            let chars = text[block_start(text, block)..block_start(text, block + 1)].chars();
            chars_before_block.push(chars_before_block[block] + chars.count());
        }
        Self { spans, chars_before_block }
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The line without its line break. A line past the end means the last one.
    pub fn span(&self, line: usize) -> Range<usize> {
        self.spans[line.min(self.spans.len() - 1)].clone()
    }

    pub fn span_with_break(&self, line: usize) -> Range<usize> {
        let span = self.span(line);
        span.start..self.spans.get(line + 1).map_or(span.end, |next| next.start)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.spans.partition_point(|it| it.start <= offset) - 1
    }

    pub fn lines_of(&self, span: &Range<usize>) -> RangeInclusive<usize> {
        self.line_at(span.start)..=self.line_at(span.end.saturating_sub(1).max(span.start))
    }

    /// An empty span stands for the rest of its line.
    pub fn region(&self, text: &str, span: &Range<usize>) -> Region {
        let chars_before = |offset: usize| {
            let block = offset / BLOCK_BYTES;
            let within = &text[block_start(text, block)..text.floor_char_boundary(offset)];
            self.chars_before_block[block] + within.chars().count()
        };
        let column = |line, offset: usize| {
            let line = self.span(line);
            chars_before(offset.min(line.end)) - chars_before(line.start) + 1
        };
        let (first, last) = self.lines_of(span).into_inner();
        Region {
            line: first + 1,
            column: column(first, span.start),
            end_line: last + 1,
            end_column: column(last, if span.is_empty() { text.len() } else { span.end }),
        }
    }

    pub fn non_blank<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.count()).filter(|&line| !text[self.span(line)].trim_end().is_empty())
    }
}

pub(super) fn count_breaks(text: &str) -> usize {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
        .count()
}

/// `text`, at the same length, with a line feed for each carriage return that ends a line alone.
pub(crate) fn without_lone_returns(text: &str) -> String {
    Vec::from_iter(text.split("\r\n").map(|it| it.replace('\r', "\n"))).join("\r\n")
}

/// The line break that new lines in `text` should use: that of its first line.
pub(crate) fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Where `part`, a slice of `text`, lies in it.
pub(crate) fn span_of(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}
