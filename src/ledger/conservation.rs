//! Proves, at run time, that the ledger lost nothing.

use serde::Serialize;

use super::block::marker_length;
use super::{Disposition, Ledger, tag};

/// The ways in which a ledger fails to account for its file. Lines count from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Balance {
    /// Lines recorded more than once.
    pub duplicated: Vec<usize>,
    /// Non-blank lines not recorded.
    pub missing: Vec<usize>,
    /// Recorded lines that are blank or do not exist.
    pub unexpected: Vec<usize>,
    /// Lines that became items, with a word that lies in none, and `markup` lines that hold prose.
    pub words_lost: Vec<usize>,
}

impl Balance {
    /// Whether every line and every word is accounted for.
    pub fn holds(&self) -> bool {
        *self == Self::default()
    }

    /// Each way in which it fails, in words.
    pub(crate) fn faults(&self) -> Vec<String> {
        let kinds = [
            (&self.duplicated, "recorded twice"),
            (&self.missing, "not recorded"),
            (&self.unexpected, "recorded but blank"),
            (&self.words_lost, "with words in no item"),
        ];
        let failed = kinds.into_iter().filter(|(lines, _)| !lines.is_empty());
        failed.map(|(lines, how)| format!("lines {how}: {lines:?}")).collect()
    }

    /// Compares which lines were recorded, not how many.
    pub(crate) fn of(ledger: &Ledger, text: &str) -> Self {
        let last = ledger.entries.iter().map(|entry| entry.line + 1).max().unwrap_or(0);
        let mut recorded = vec![0_usize; last.max(ledger.lines.count())];
        ledger.entries.iter().for_each(|entry| recorded[entry.line] += 1);
        let more_than = |recorded: &[usize], times| {
            (1..=recorded.len()).filter(|line| recorded[line - 1] > times).collect()
        };
        let mut balance = Self { duplicated: more_than(&recorded, 1), ..Self::default() };
        for line in ledger.lines.non_blank(text) {
            if std::mem::take(&mut recorded[line]) == 0 {
                balance.missing.push(line + 1);
            }
        }
        balance.unexpected = more_than(&recorded, 0);

        let mut covered = vec![false; text.len()];
        for unit in ledger.units.iter().filter(|unit| unit.item.is_some()) {
            covered[unit.span.clone()].fill(true);
            unit.tags.iter().for_each(|tag| covered[tag.span.clone()].fill(true));
        }
        for entry in &ledger.entries {
            let line = ledger.lines.span(entry.line);
            let words = || line.start + marker_length(&text[line.clone()])..line.end;
            let is_lost = match entry.disposition {
                // It is what a line gets by default, and so what a dropped block would get.
                Disposition::Markup => holds_prose(&text[words()]),
                other => other.is_item() && has_uncovered_word(&text[words()], &covered[words()]),
            };
            if is_lost {
                balance.words_lost.push(entry.line + 1);
            }
        }
        balance
    }
}

fn has_uncovered_word(line: &str, covered: &[bool]) -> bool {
    !covered.iter().fold(true, |all, is_covered| all & is_covered)
        && line.char_indices().any(|(at, c)| !covered[at] && c.is_alphanumeric())
}

/// Whether two words stand outside HTML tags, images, gate tags, and links' targets and definitions.
/// It asks the parser nothing, since the parser is what it checks.
fn holds_prose(line: &str) -> bool {
    if !line.contains(char::is_alphabetic) || line.contains("]:") {
        return false;
    }
    let mut tags = tag::find(line, 0).into_iter().peekable();
    let (mut outside, mut closer) = (String::new(), None);
    for (at, c) in line.char_indices() {
        tags.next_if(|tag| tag.span.end <= at);
        match (closer, c) {
            _ if tags.peek().is_some_and(|tag| tag.span.contains(&at)) => {}
            (Some(end), _) if end == c => closer = None,
            (Some(_), _) => {}
            (None, '<') => closer = Some('>'),
            (None, '!') if line[at..].starts_with("![") => closer = Some(']'),
            (None, '(') if line[..at].ends_with(']') => closer = Some(')'),
            (None, _) => outside.push(c),
        }
    }
    let is_word = |word: &&str| {
        let core = word.trim_matches(|c: char| !c.is_alphanumeric());
        !core.is_empty() && core.chars().all(|c| c.is_alphabetic() || "'’-".contains(c))
    };
    outside.split(' ').filter(is_word).nth(1).is_some()
}

impl Disposition {
    pub(crate) fn is_item(self) -> bool {
        matches!(self, Self::BecameItem | Self::MergedIntoItem)
    }
}
