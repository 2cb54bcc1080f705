//! Reads amounts with their units and bounds: "under 80 characters", "at least two days".

use std::fmt;
use std::ops::Range;

use super::sentence::Sentence;
use super::token::{Mark, Shape};
use crate::rules::Word;

/// How far before a number the word that bounds it may stand: "the maximum line length is 120".
const REACH: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    AtMost,
    AtLeast,
    Exactly,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Quantity {
    pub bound: Bound,
    /// In thousandths of the dimension's unit, so that it compares exactly.
    pub amount: i64,
    /// "Under 80" leaves out 80 itself.
    pub strict: bool,
    /// "time", "size", or the thing counted. Empty for a bare number.
    pub dimension: String,
    /// It says which cases the rule is for ("refunds over $100"), and sets no limit itself.
    pub selects: bool,
    pub written: String,
}

impl Quantity {
    pub const UNIT: i64 = 1000;

    /// The amounts that satisfy it.
    pub fn range(&self) -> (i64, i64) {
        let margin = i64::from(self.strict);
        match self.bound {
            Bound::AtMost => (i64::MIN, self.amount - margin),
            Bound::AtLeast => (self.amount.saturating_add(margin), i64::MAX),
            Bound::Exactly => (self.amount, self.amount),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.range().0 <= other.range().1 && other.range().0 <= self.range().1
    }

    /// What a ban on these amounts leaves.
    pub fn complement(&self) -> Option<Self> {
        let bound = match self.bound {
            Bound::AtMost => Bound::AtLeast,
            Bound::AtLeast => Bound::AtMost,
            Bound::Exactly => return None,
        };
        Some(Self { bound, strict: !self.strict, ..self.clone() })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bound = match (self.bound, self.strict) {
            (Bound::AtMost, true) => "under ",
            (Bound::AtMost, false) => "at most ",
            (Bound::AtLeast, true) => "over ",
            (Bound::AtLeast, false) => "at least ",
            (Bound::Exactly, _) => "",
        };
        write!(formatter, "{bound}{}", self.written)
    }
}

const BOUNDS: &[(Word, (Bound, bool))] = &[
    (Word::AtMost, (Bound::AtMost, false)),
    (Word::AtLeast, (Bound::AtLeast, false)),
    (Word::Below, (Bound::AtMost, true)),
    (Word::Above, (Bound::AtLeast, true)),
];

impl Sentence<'_> {
    /// The quantities in `clause`, each with the tokens that it accounts for.
    pub fn quantities(&self, clause: Range<usize>) -> Vec<(Quantity, Vec<usize>)> {
        let mut found = Vec::new();
        let mut at = clause.start;
        let mut floor = if self.notes.get(at).is_some_and(|it| it.clause <= 1) { 0 } else { at };
        while at < clause.end {
            match self.quantity_at(at, floor..clause.end) {
                Some((quantities, tokens)) => {
                    at = tokens.iter().max().map_or(at, |&last| last.max(at)) + 1;
                    floor = at;
                    found.extend(quantities.into_iter().map(|it| (it, tokens.clone())));
                }
                None => at += 1,
            }
        }
        found
    }

    /// A number and the token after it: "120", "1,000", "two hundred", "5k".
    fn number_at(&self, at: usize) -> Option<(f64, usize)> {
        let word = |at: usize| self.rules.relations.number(self.text(at));
        let token = self.tokens.get(at)?;
        let mut value = match token.shape {
            Shape::Number => token.text.replace(',', "").parse().ok()?,
            Shape::Code
                if token.text.starts_with(|c: char| c.is_ascii_digit())
                    && !token.continues_code =>
            {
                token.text.parse().ok()?
            }
            Shape::Word if token.text != "k" => word(at)?,
            _ => return None,
        };
        let mut end = at + 1;
        while let Some(next) =
            word(end).filter(|&next| next >= 100.0 || (self.glued(end) && next < 10.0))
        {
            value = if next >= 100.0 { value * next } else { value + next };
            end += 1;
        }
        Some((value, end))
    }

    /// "2-4" and "2 to 4": the two ends, and the token after.
    fn span_at(&self, at: usize) -> Option<(f64, f64, usize)> {
        if let Some((low, high)) = self.text(at).split_once('-') {
            return Some((low.parse().ok()?, high.parse().ok()?, at + 1))
                .filter(|(low, high, _)| low < high);
        }
        let (low, joint) = self.number_at(at)?;
        let between = at > 0 && self.text(at - 1) == "between" && self.text(joint) == "and";
        let (high, end) =
            self.number_at(joint + 1).filter(|_| between || self.text(joint) == "to")?;
        (low < high).then_some((low, high, end))
    }

    fn quantity_at(&self, at: usize, room: Range<usize>) -> Option<(Vec<Quantity>, Vec<usize>)> {
        if self.tokens[at].quoted {
            return None;
        }
        let relations = &self.rules.relations;
        let unit = |at: usize| {
            relations.unit(self.text(at)).or_else(|| relations.unit(&self.notes.get(at)?.lemma))
        };
        let (low, high, after) = match self.text(at) {
            "once" | "twice"
                if self.bound_before(at, room.start).is_some() || self.text(at) == "twice" =>
            {
                let count = if self.text(at) == "once" { 1.0 } else { 2.0 };
                (count, count, at + 1)
            }
            "half" if matches!(self.text(at + 1), "a" | "an") && unit(at + 2).is_some() => {
                (0.5, 0.5, at + 2)
            }
            "a" | "an"
                if unit(at + 1).is_some_and(|it| it.0 == "time")
                    && self.text(at + 1) != "second"
                    && self.is(at.checked_sub(1)?, Word::Preposition)
                        | self.is(at.checked_sub(1)?, Word::After) =>
            {
                (1.0, 1.0, at + 1)
            }
            _ => self
                .span_at(at)
                .or_else(|| self.number_at(at).map(|(value, end)| (value, value, end)))?,
        };
        let start =
            at - usize::from(at > room.start && matches!(self.text(at - 1), "$" | "€" | "£"));
        // The unit may follow an adjective or two: "3 business days", "two full paragraphs".
        let first = after
            + if self.text(after) == "of" && self.is(after + 1, Word::Determiner) { 2 } else { 0 };
        let nouns = (first..room.end.min(first + 3)).take_while(|&it| {
            self.mark(it).is_none()
                && !self.is_function_word(it)
                && (unit(it).is_some() || self.longest(it, BOUNDS).is_none())
        });
        let counted = nouns
            .clone()
            .find(|&it| unit(it).is_some() || self.is(it, Word::Plural))
            .or(nouns.clone().next());
        let (dimension, size, end) = match (unit(start).filter(|_| start < at), counted) {
            (Some((dimension, size)), _) => (dimension.to_owned(), size, after),
            _ if matches!(self.text(at), "once" | "twice") => ("times".to_owned(), 1.0, after),
            (None, Some(noun)) => match unit(noun) {
                Some((dimension, size)) => (dimension.to_owned(), size, noun + 1),
                None => (self.terms(noun..noun + 1).concat(), 1.0, noun + 1),
            },
            (None, None) => (String::new(), 1.0, after),
        };
        let before = self.bound_before(start, room.start);
        // "One reaction per message max."
        let closing = self
            .words(end..room.end)
            .next_back()
            .filter(|&it| matches!(self.text(it), "max" | "maximum"));
        let before = before.or(closing.map(|at| (at..at + 1, (Bound::AtMost, false))));
        let behind = self.end_of(end, Word::OrLess).map(|to| (end..to, (Bound::AtMost, false)));
        let behind = behind.or_else(|| {
            self.end_of(end, Word::OrMore).map(|to| (end..to, (Bound::AtLeast, false)))
        });
        let cue = behind.or(before);
        // "One" is mostly a pronoun, and a number after a name is a version: "Python 3".
        let is_version = start > 0
            && self.mark(start - 1).is_none()
            && self.is_any(start - 1, &[Word::Name, Word::Code])
            && !self.is(start - 1, Word::Verb)
            && !self.is_function_word(start - 1);
        let numbers_a_step = at == 0 && self.mark(after) == Some(Mark::Stop);
        let is_name = is_version
            && counted.and_then(unit).is_none()
            && cue.as_ref().is_none_or(|(span, _)| span.end != start);
        let is_remark = self.notes[at].aside && cue.is_none();
        // "Two-factor" and "one-star" count nothing.
        let is_adjective = self.tokens[at].shape == Shape::Word
            && self.glued(after)
            && unit(after).is_none()
            && self.text(after) != "space";
        if is_adjective
            || numbers_a_step
            || is_remark
            || is_name
            || (cue.is_none() && self.text(at) == "one" && dimension.is_empty())
        {
            return None;
        }
        let (bound, strict) = cue.as_ref().map_or((Bound::Exactly, false), |(_, it)| *it);
        let quantity = |bound, value: f64| Quantity {
            bound,
            amount: (value * size * Quantity::UNIT as f64).round() as i64,
            strict,
            dimension: dimension.clone(),
            selects: false,
            written: self.written(start..end),
        };
        let quantities = match bound {
            Bound::Exactly if low < high => {
                vec![quantity(Bound::AtLeast, low), quantity(Bound::AtMost, high)]
            }
            Bound::AtLeast => vec![quantity(bound, low)],
            _ => vec![quantity(bound, high)],
        };
        let unit_word = end.checked_sub(1).filter(|&it| it >= after);
        let tokens =
            (start..after).chain(unit_word).chain(cue.into_iter().flat_map(|(span, _)| span));
        Some((quantities, tokens.collect()))
    }

    /// The nearest word of bound before a number. Only "limit" and its like reach over other words.
    fn bound_before(&self, number: usize, floor: usize) -> Option<(Range<usize>, (Bound, bool))> {
        let starts = number.saturating_sub(REACH).max(floor)..number;
        let mut cues: Vec<_> = starts
            .filter_map(|at| self.longest(at, BOUNDS).map(|(end, bound)| (at..end, bound)))
            .collect();
        cues.retain(|(span, _)| {
            let between = span.end..number;
            let adjacent = between.clone().all(|at| {
                self.is_any(at, &[Word::Adverb, Word::Determiner])
                    || matches!(self.text(at), "about" | "around" | "$")
            });
            let reaches = !self.is(span.start, Word::Preposition)
                && !between.clone().any(|at| self.mark(at) == Some(Mark::Semicolon));
            span.end <= number && (adjacent || reaches)
        });
        // "No more than" outranks the "more than" inside it.
        let last_end = cues.iter().map(|(span, _)| span.end).max()?;
        cues.into_iter().find(|(span, _)| span.end == last_end)
    }
}
