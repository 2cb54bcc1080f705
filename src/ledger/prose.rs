//! A copy of the source with everything but its prose blanked out, byte for byte.

use std::borrow::Cow;
use std::ops::Range;

use crate::document::span_of;
use crate::language::MARKUP;

/// Offsets in the copy are offsets in the source, so nothing needs mapping back.
pub(super) struct Prose<'a> {
    pub source: &'a str,
    /// The source with its apostrophes mended, from which prose is copied.
    plain: Cow<'a, str>,
    bytes: Vec<u8>,
}

impl<'a> Prose<'a> {
    pub fn blank(source: &'a str, plain: Cow<'a, str>) -> Self {
        Self { source, plain, bytes: vec![b' '; source.len()] }
    }

    pub fn keep(&mut self, span: Range<usize>) {
        let copy = &mut self.bytes[span.clone()];
        copy.copy_from_slice(&self.plain.as_bytes()[span]);
        copy.iter_mut().filter(|it| **it == b'\r').for_each(|it| *it = b' ');
    }

    /// Marks `span` as part of its sentence, with nothing in it to read.
    pub fn mask(&mut self, span: Range<usize>) {
        self.bytes[span].fill(MARKUP as u8);
    }

    pub fn erase(&mut self, span: Range<usize>) {
        self.bytes[span].fill(b' ');
    }

    /// Records that a line ends at `at`, and erases the next line's quote marks and indent.
    pub fn break_line(&mut self, at: usize) {
        let rest = &self.source[at..];
        let prefix = rest.len() - rest.trim_start_matches(['\r', '\n', ' ', '\t', '>']).len();
        self.erase(at..at + prefix);
        self.bytes[at] = b'\n';
    }

    pub fn get(&self, span: Range<usize>) -> &str {
        // Spans are whole characters of the source, and only whole characters are replaced.
        str::from_utf8(&self.bytes[span]).unwrap_or_default()
    }

    pub fn finish(self) -> FinishedProse<'a> {
        let text = String::from_utf8(self.bytes).unwrap_or_else(|error| {
            let chunks = error.as_bytes().utf8_chunks();
            chunks.flat_map(|it| [it.valid(), &"   "[..it.invalid().len()]]).collect()
        });
        FinishedProse { source: self.source, text }
    }
}

pub(super) struct FinishedProse<'a> {
    pub source: &'a str,
    text: String,
}

impl FinishedProse<'_> {
    pub fn get(&self, span: Range<usize>) -> &str {
        self.text.get(span).unwrap_or_default()
    }

    pub fn trim(&self, span: Range<usize>) -> Range<usize> {
        let text = self.get(span.clone());
        let start = span.end - text.trim_start().len();
        start..start + text.trim().len()
    }

    /// The source of `span` on one line, less whatever was erased.
    pub fn one_line(&self, span: Range<usize>) -> String {
        let prose = self.get(span.clone());
        let mut line = String::with_capacity(prose.len());
        for word in prose.split_whitespace() {
            let start = span.start + span_of(prose, word).start;
            for part in self.source[start..start + word.len()].split_whitespace() {
                if !line.is_empty() {
                    line.push(' ');
                }
                line.push_str(part);
            }
        }
        line
    }
}
