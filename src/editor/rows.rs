//! Wraps a line into rows of the screen. Text, ledger, cursor and mouse all use these rows.

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::document::{stand_in_at, visible};
use crate::ledger::marker_length;

const TAB: &str = "    ";

/// One grapheme as it is drawn.
pub(crate) struct Glyph<'a> {
    pub offset: usize,
    pub shown: Cow<'a, str>,
    pub width: usize,
    /// Drawn in place of a character that must not reach the terminal.
    pub stands_in: bool,
}

pub(crate) fn glyphs(text: &str, span: Range<usize>) -> impl Iterator<Item = Glyph<'_>> {
    text[span.clone()].grapheme_indices(true).map(move |(at, grapheme)| {
        let plain = matches!(grapheme.as_bytes(), [b' '..=b'~']);
        let stands_in = !plain
            && grapheme != "\t"
            && grapheme.char_indices().any(|(at, _)| stand_in_at(grapheme, at).is_some());
        let shown = match grapheme {
            "\t" => TAB.into(),
            _ if stands_in => visible(grapheme),
            // A mark with nothing to sit on would vanish.
            _ if !plain && grapheme.width() == 0 => "◌".into(),
            _ => grapheme.into(),
        };
        Glyph {
            offset: span.start + at,
            width: if plain { 1 } else { shown.width() },
            shown,
            stands_in,
        }
    })
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Row {
    pub span: Range<usize>,
    /// Blank columns before a wrapped row's text.
    pub indent: usize,
    pub is_last: bool,
}

impl Row {
    /// A cursor at the end of a row is on the next one, unless the line ends there.
    pub fn holds(&self, cursor: usize) -> bool {
        self.span.contains(&cursor) || (self.is_last && self.span.end == cursor)
    }

    pub fn column_of(&self, text: &str, offset: usize) -> usize {
        let before = glyphs(text, self.span.clone()).take_while(|glyph| glyph.offset < offset);
        self.indent + before.map(|glyph| glyph.width).sum::<usize>()
    }

    pub fn offset_at(&self, text: &str, column: usize) -> usize {
        let (mut right_edge, mut last) = (self.indent, self.span.start);
        for glyph in glyphs(text, self.span.clone()) {
            right_edge += glyph.width;
            last = glyph.offset;
            if right_edge > column {
                return last;
            }
        }
        // The end of a wrapped row is the start of the next.
        if self.is_last { self.span.end } else { last }
    }
}

/// At least one row. A space may hang one column past `width`, as may the cursor.
pub(crate) fn wrap(text: &str, line: Range<usize>, width: usize) -> Vec<Row> {
    let content = &text[line.clone()];
    let hanging = content[..marker_length(content)].width().max(2).min(width / 3);
    wrap_hanging(text, line, width, hanging)
}

pub(crate) fn wrap_hanging(
    text: &str,
    line: Range<usize>,
    width: usize,
    hanging: usize,
) -> Vec<Row> {
    let mut rows = Vec::new();
    let (mut start, mut indent, mut used) = (line.start, 0, 0);
    // The best place to break so far, and the width used up to it.
    let mut after_space: Option<(usize, usize)> = None;
    for glyph in glyphs(text, line.clone()) {
        let is_space = glyph.shown == " ";
        while indent + used + glyph.width > width + usize::from(is_space) && glyph.offset > start {
            let (end, width_before) = after_space
                .take()
                .filter(|&(_, before)| hanging + used - before <= width)
                .unwrap_or((glyph.offset, used));
            rows.push(Row { span: start..end, indent, is_last: false });
            (start, indent, used) = (end, hanging, used - width_before);
        }
        used += glyph.width;
        if is_space {
            after_space = Some((glyph.offset + 1, used));
        }
    }
    rows.push(Row { span: start..line.end, indent, is_last: true });
    rows
}

/// The row that the cursor is on when it is at `offset`.
pub(crate) fn index_of(rows: &[Row], offset: usize) -> usize {
    rows.partition_point(|row| row.span.start <= offset).saturating_sub(1)
}
