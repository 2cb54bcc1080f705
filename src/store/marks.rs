//! What a person decided about each sentence of one file.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::language::Lead;
use crate::ledger::Ledger;
use crate::rules::{Gate, named_enum};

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
    /// The key of each of the ledger's units.
    pub fn of_units(ledger: &Ledger) -> Vec<Self> {
        // An entry moved out from under "Never:" says the opposite, in the same words.
        let content = |index: usize| {
            let unit = &ledger.units[index];
            (unit.text.as_str(), unit.lead == Lead::Forbid)
        };
        let mut copies: FxHashMap<_, (usize, usize)> = FxHashMap::default();
        for index in 0..ledger.units.len() {
            copies.entry(content(index)).or_default().1 += 1;
        }
        let key = |index: usize| {
            let (text, forbidden) = content(index);
            let mut key = crate::document::fingerprint(text.as_bytes());
            if forbidden {
                key.push_str("-never");
            }
            // Copies are told apart by order. With the total in the key, deleting
            // a rejected copy cannot pass its mark on to the one that was kept.
            let (seen, total) = copies.entry(content(index)).or_default();
            *seen += 1;
            Self(if *total > 1 { format!("{key}-{seen}of{total}") } else { key })
        };
        (0..ledger.units.len()).map(key).collect()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Marks(BTreeMap<MarkKey, Mark>);

impl Marks {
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

    /// The changes that would make these marks.
    pub fn as_changes(&self) -> impl Iterator<Item = (MarkKey, Mark)> + use<> {
        self.0.clone().into_iter()
    }
}
