//! Proves, at run time, that the ledger lost nothing.

use serde::Serialize;

use super::block::marker_length;
use super::{Disposition, Ledger};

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
    /// Lines that became items, with a word that lies in none.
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
        for entry in ledger.entries.iter().filter(|it| it.disposition.is_item()) {
            let span = ledger.lines.span(entry.line);
            let start = span.start + marker_length(&text[span.clone()]);
            if !covered[start..span.end].iter().fold(true, |all, is_covered| all & is_covered)
                && text[start..span.end]
                    .char_indices()
                    .any(|(at, c)| !covered[start + at] && c.is_alphanumeric())
            {
                balance.words_lost.push(entry.line + 1);
            }
        }
        balance
    }
}

impl Disposition {
    pub(crate) fn is_item(self) -> bool {
        matches!(self, Self::BecameItem | Self::MergedIntoItem)
    }
}
