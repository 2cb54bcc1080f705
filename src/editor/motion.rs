//! Where the cursor goes.

use std::ops::Range;

use regex::Regex;
use unicode_segmentation::GraphemeCursor;

use super::{Editor, rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    LineStart,
    LineEnd,
    Top,
    Bottom,
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Editor {
    pub fn go(&mut self, motion: Motion, extend: bool) {
        let target = match (motion, self.selection().filter(|_| !extend)) {
            (Motion::Left, Some(selection)) => selection.start,
            (Motion::Right, Some(selection)) => selection.end,
            _ => self.target(motion),
        };
        self.place_cursor(target, extend);
    }

    /// Moves by `count` rows of the screen, down if positive, in a pane `width` columns wide.
    pub fn go_by_rows(&mut self, count: isize, width: usize, extend: bool) {
        let wrap = |line| rows::wrap(&self.text, self.lines.span(line), width);
        let mut line = self.cursor_line();
        let mut rows = wrap(line);
        let index = rows::index_of(&rows, self.cursor);
        let goal = self.goal.unwrap_or_else(|| rows[index].column_of(&self.text, self.cursor));
        let mut index = index as isize + count;
        while index < 0 && line > 0 {
            line -= 1;
            rows = wrap(line);
            index += rows.len() as isize;
        }
        while index >= rows.len() as isize && line + 1 < self.lines.count() {
            index -= rows.len() as isize;
            line += 1;
            rows = wrap(line);
        }
        let target = match usize::try_from(index).map(|index| rows.get(index)) {
            Ok(Some(row)) => row.offset_at(&self.text, goal),
            Ok(None) => self.text.len(),
            Err(_) => 0,
        };
        self.place_cursor(target, extend);
        self.goal = Some(goal);
    }

    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let after = self.text[offset..].trim_start_matches(is_word).len();
        self.text[..offset].trim_end_matches(is_word).len()..self.text.len() - after
    }

    /// The first match at or after `from`, or the last before it, going round the end.
    pub fn find(&self, pattern: &Regex, from: usize, backwards: bool) -> Option<Range<usize>> {
        let all = || pattern.find_iter(&self.text);
        let found = match backwards {
            true => all().take_while(|it| it.start() < from).last().or_else(|| all().last()),
            false => all().find(|it| it.start() >= from).or_else(|| all().next()),
        };
        found.map(|found| found.range())
    }

    pub(super) fn target(&self, motion: Motion) -> usize {
        let (text, cursor) = (self.text.as_str(), self.cursor);
        let mut graphemes = GraphemeCursor::new(cursor, text.len(), true);
        let line = self.lines.span(self.cursor_line());
        let words = self.text_start(self.cursor_line());
        match motion {
            Motion::Left => graphemes.prev_boundary(text, 0).ok().flatten().unwrap_or(0),
            Motion::Right => graphemes.next_boundary(text, 0).ok().flatten().unwrap_or(text.len()),
            Motion::WordLeft if cursor == line.start => self.target(Motion::Left),
            Motion::WordRight if cursor == line.end => self.target(Motion::Right),
            Motion::WordLeft => {
                let before = text[line.start..cursor].trim_end_matches(|c| !is_word(c));
                self.snap(line.start + before.trim_end_matches(is_word).len())
            }
            Motion::WordRight => {
                let after = text[cursor..line.end].trim_start_matches(|c| !is_word(c));
                self.snap(line.end - after.trim_start_matches(is_word).len())
            }
            Motion::LineStart if cursor > words => words,
            Motion::LineStart => line.start,
            Motion::LineEnd => line.end,
            Motion::Top => 0,
            Motion::Bottom => text.len(),
        }
    }

    /// The first grapheme boundary at or after `offset`.
    pub(super) fn snap(&self, offset: usize) -> usize {
        let offset = self.text.ceil_char_boundary(offset);
        let mut graphemes = GraphemeCursor::new(offset, self.text.len(), true);
        match graphemes.is_boundary(&self.text, 0) {
            Ok(false) => graphemes.next_boundary(&self.text, 0).ok().flatten().unwrap_or(offset),
            _ => offset,
        }
    }
}
