//! What a person decided about each sentence of one file.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::language::Lead;
use crate::ledger::{Ledger, Passage};
use crate::rules::{FindingRule, Gate, Named, named_enum};

named_enum! {
    pub(crate) enum Decision {
        Accepted = "accepted",
        Rejected = "rejected",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GateOverride {
    pub gate: Gate,
    pub reason: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mark {
    pub decision: Option<Decision>,
    pub note: Option<String>,
    #[serde(rename = "override")]
    pub gate: Option<GateOverride>,
}

impl Mark {
    /// Under a finding's key, it sets that finding aside.
    pub fn dismissing(reason: String) -> Self {
        Self { decision: Some(Decision::Accepted), note: Some(reason), gate: None }
    }

    /// A note alone decides nothing.
    pub fn is_decided(&self) -> bool {
        self.decision.is_some() || self.gate.is_some()
    }
}

/// Names a sentence by its content, so that a mark follows it and lapses when it changes.
/// A fingerprint, not the text: the review file is committed, and a line may hold a secret.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct MarkKey(String);

impl MarkKey {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The key of the mark that dismisses a finding. No sentence's key has a colon.
    pub fn of_finding(rule: FindingRule, fingerprint: &str) -> Self {
        Self(format!("{rule}:{fingerprint}"))
    }

    /// The kind of finding that it dismisses, if it is not a sentence's.
    pub fn finding(&self) -> Option<FindingRule> {
        FindingRule::from_name(self.0.split_once(':')?.0)
    }

    /// The key of each of the ledger's units.
    pub fn of_units(ledger: &Ledger) -> Vec<Self> {
        Self::of_each(ledger.units.iter().map(|it| (it.text.as_str(), it.lead == Lead::Forbid)))
    }

    /// Each text comes with whether it is forbidden: an entry moved out from under "Never:" says
    /// the opposite, in the same words.
    fn of_each<'a>(contents: impl Iterator<Item = (&'a str, bool)> + Clone) -> Vec<Self> {
        let mut copies: FxHashMap<_, (usize, usize)> = FxHashMap::default();
        contents.clone().for_each(|content| copies.entry(content).or_default().1 += 1);
        let key = |(text, forbidden): (&'a str, bool)| {
            let mut key = crate::document::fingerprint(text.as_bytes());
            if forbidden {
                key.push_str("-never");
            }
            // Copies are told apart by order. With the total in the key, deleting
            // a rejected copy cannot pass its mark on to the one that was kept.
            let (seen, total) = copies.entry((text, forbidden)).or_default();
            *seen += 1;
            Self(if *total > 1 { format!("{key}-{seen}of{total}") } else { key })
        };
        contents.map(key).collect()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Marks(BTreeMap<MarkKey, Mark>);

impl Marks {
    /// `marks` runs parallel to the ledger's units.
    pub fn of_units(ledger: &Ledger, marks: &[Mark]) -> Self {
        let all = MarkKey::of_units(ledger).into_iter().zip(marks.iter().cloned());
        Self(all.filter(|it| it.1 != Mark::default()).collect())
    }

    pub fn get(&self, key: &MarkKey) -> Option<&Mark> {
        self.0.get(key)
    }

    /// Setting an empty mark removes it.
    pub fn set(&mut self, key: MarkKey, mark: Mark) {
        if mark == Mark::default() {
            self.0.remove(&key);
        } else {
            self.0.insert(key, mark);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The changes that move each mark made on a whole [`Passage`] to the sentences in it.
    pub fn moves(&self, ledger: &Ledger, text: &str) -> Vec<(MarkKey, Mark)> {
        let passages = ledger.passages(text);
        if passages.is_empty() {
            return Vec::new();
        }
        let keys = MarkKey::of_units(ledger);
        let in_use = FxHashSet::from_iter(&keys);
        let is_forbidden = |it: &Passage| ledger.units[it.units.start].lead == Lead::Forbid;
        let mut moves = Vec::new();
        // "Never:" does not reach lines that are taken for a paragraph, as these may have been.
        for is_reached in [false, true] {
            let contents = passages.iter().map(|it| (&*it.text, is_reached && is_forbidden(it)));
            for (passage, key) in passages.iter().zip(MarkKey::of_each(contents)) {
                let Some(mark) = self.get(&key).filter(|_| !in_use.contains(&key)) else {
                    continue;
                };
                let unmarked =
                    keys[passage.units.clone()].iter().filter(|it| self.get(it).is_none());
                moves.extend(unmarked.map(|it| (it.clone(), mark.clone())));
                moves.push((key, Mark::default()));
            }
        }
        moves
    }

    /// These marks, after their [`Self::moves`].
    pub fn carried_over(&self, ledger: &Ledger, text: &str) -> Self {
        let mut marks = self.clone();
        self.moves(ledger, text).into_iter().for_each(|(key, mark)| marks.set(key, mark));
        marks
    }

    /// The changes that would make these marks.
    pub fn as_changes(&self) -> impl Iterator<Item = (MarkKey, Mark)> + use<> {
        self.0.clone().into_iter()
    }
}
