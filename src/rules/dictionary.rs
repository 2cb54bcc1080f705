//! Gives each distinct word its [`Term`]: those of the tables, and then those met in a text.

use std::hash::BuildHasher;
use std::sync::{Mutex, OnceLock, PoisonError};

use bytemuck::{Pod, Zeroable};
use compact_str::CompactString;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::Term;
use super::flat::{Flat, Span, Text};
use super::thesaurus::root;

/// Threads that meet different words seldom wait for each other.
const SHARDS: usize = 32;

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Dictionary {
    texts: Text,
    listed: Flat<Listed>,
    /// A hash table of `listed`, with open addressing. Its length is a power of two.
    slots: Flat<Slot>,
    /// The words that came after those. They are freed with the rule set.
    #[serde(skip)]
    met: boxcar::Vec<Met>,
    #[serde(skip)]
    shards: [Mutex<HashTable<(u32, Term)>>; SHARDS],
}

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Listed {
    text: Span,
    root: Term,
}

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Slot {
    term: Term,
    /// Part of the word's hash, which tells most other words from it.
    tag: u16,
}

fn tag(hash: u64) -> u16 {
    (hash >> 48) as u16
}

#[derive(Debug)]
struct Met {
    text: CompactString,
    root: OnceLock<Term>,
}

pub(super) fn hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

impl Default for Dictionary {
    fn default() -> Self {
        let (texts, listed, met, shards) = Default::default();
        let slots = [Slot::zeroed()].into_iter().collect();
        let dictionary = Self { texts, listed, slots, met, shards };
        for word in Term::KEYWORDS {
            dictionary.term(word);
        }
        dictionary
    }
}

impl Dictionary {
    /// Files every word met so far as a word of the tables. The terms stay the same.
    pub(super) fn frozen(self) -> Self {
        let (mut texts, mut listed) = (String::new(), Vec::new());
        // A root may be a new word, and then has its turn too.
        while let Some(Met { text, .. }) = self.met.get(listed.len()) {
            let root = self.root(Term::new(listed.len(), text));
            listed.push(Listed { text: Span::new(texts.len()..texts.len() + text.len()), root });
            texts.push_str(text);
        }
        let mut slots = vec![Slot::zeroed(); (listed.len() * 2).next_power_of_two()];
        for (index, Met { text, .. }) in self.met.iter().skip(1) {
            let mut slot = hash(text) as usize % slots.len();
            while slots[slot].term != Term::NOTHING {
                slot = (slot + 1) % slots.len();
            }
            slots[slot] = Slot { term: Term::new(index, text), tag: tag(hash(text)) };
        }
        let (met, shards) = Default::default();
        let (listed, slots) = (listed.into_iter().collect(), slots.into_iter().collect());
        Self { texts: Text(texts.into()), listed, slots, met, shards }
    }

    /// The term for `word`, if the tables have the word.
    #[inline]
    pub fn find(&self, word: &str) -> Option<Term> {
        let hash = hash(word);
        let mut slot = hash as usize;
        loop {
            let held = self.slots[slot & (self.slots.len() - 1)];
            let term = held.term.if_any()?;
            if held.tag == tag(hash)
                && self.texts.0.as_bytes()[self.listed[term.index()].text.range()]
                    == *word.as_bytes()
            {
                return Some(term);
            }
            slot = slot.wrapping_add(1);
        }
    }

    pub fn term(&self, word: &str) -> Term {
        if word.is_empty() && !self.listed.is_empty() {
            return Term::NOTHING;
        }
        self.find(word).unwrap_or_else(|| self.unlisted(word))
    }

    /// The term for a word that [`Self::find`] does not find.
    pub fn unlisted(&self, word: &str) -> Term {
        let hash = hash(word);
        let (shard, tag) = (&self.shards[(hash >> 32) as usize % SHARDS], hash as u32);
        let spread = |tag: u32| u64::from(tag) << 32 | u64::from(tag);
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let is_word = |it: &(u32, Term)| it.0 == tag && self.text(it.1) == word;
        let entry = shard.entry(spread(tag), is_word, |it| spread(it.0)).or_insert_with(|| {
            let index = self.met.push(Met { text: word.into(), root: OnceLock::new() });
            (tag, Term::new(self.listed.len() + index, word))
        });
        entry.get().1
    }

    pub fn text(&self, term: Term) -> &str {
        match self.listed.get(term.index()) {
            Some(listed) => &self.texts.0[listed.text.range()],
            None => &self.met[term.index() - self.listed.len()].text,
        }
    }

    /// What the forms of a word have in common: "approv" for "approve" and "approval".
    pub fn root(&self, term: Term) -> Term {
        if let Some(listed) = self.listed.get(term.index()) {
            return listed.root;
        }
        let met = &self.met[term.index() - self.listed.len()];
        *met.root.get_or_init(|| match root(&met.text) {
            whole if whole.len() == met.text.len() => term,
            root => self.term(root),
        })
    }

    /// The terms in a row.
    pub fn joined(&self, terms: impl IntoIterator<Item = Term>) -> String {
        terms.into_iter().map(|term| self.text(term)).collect::<Vec<_>>().join(" ")
    }
}
