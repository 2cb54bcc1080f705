//! Which words are near each other in meaning, and which are contraries.

use rustc_hash::FxHashMap;

use super::config::Tables;
use super::lexicon::{entries, is_plain};

/// Endings that make one word of another, longest first. What is left must be four letters or more.
const ENDINGS: &[&str] = &[
    "ization", "isation", "ication", "ation", "ition", "ement", "ment", "ally", "ing", "ion",
    "ize", "ise", "ate", "ure", "ity", "ied", "ed", "al", "ly", "e", "y", "s",
];
const SHORTEST_ROOT: usize = 4;

/// What the forms of a word have in common: "approv" for "approve" and "approval".
pub(crate) fn root(term: &str) -> &str {
    if !term.bytes().all(|it| it.is_ascii_lowercase()) {
        return term;
    }
    let mut stems = ENDINGS
        .iter()
        .filter(|it| it.as_bytes().last() == term.as_bytes().last())
        .filter_map(|ending| term.strip_suffix(ending));
    let stem = stems.find(|it| it.len() >= SHORTEST_ROOT).unwrap_or(term);
    match stem.as_bytes() {
        // "Shipping", "cancelled".
        [_, _, .., one, other] if one == other => &stem[..stem.len() - 1],
        _ => stem,
    }
}

/// One group of related words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sense {
    group: u32,
    /// The set of contraries that the group is one side of.
    pub question: Option<u32>,
}

impl Sense {
    pub fn is_contrary_to(self, other: Self) -> bool {
        self.question.is_some() && self.question == other.question && self.group != other.group
    }
}

#[derive(Debug)]
struct Entry {
    /// The root of a phrase's second word.
    second: Option<Box<str>>,
    sense: Sense,
    /// The entry before it that has the same first root.
    previous: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Thesaurus {
    entries: Vec<Entry>,
    /// The last entry for each first root. A chain saves a list for each of thousands of words.
    by_root: FxHashMap<Box<str>, usize>,
    groups: u32,
}

impl Thesaurus {
    /// `term_for` gives the name of a word's group of synonyms, since that is what frames hold.
    pub(super) fn extend<'a>(
        &mut self,
        tables: &Tables,
        term_for: impl Fn(&str) -> Option<&'a str>,
    ) {
        self.by_root.reserve(tables.related.len() * 5);
        for list in tables.related.values() {
            self.add_group(list, None, &term_for);
        }
        for sides in tables.contraries.values() {
            let question = Some(self.groups);
            sides.iter().for_each(|list| self.add_group(list, question, &term_for));
        }
    }

    fn add_group<'a>(
        &mut self,
        list: &str,
        question: Option<u32>,
        term_for: impl Fn(&str) -> Option<&'a str>,
    ) {
        let sense = Sense { group: self.groups, question };
        self.groups += 1;
        let root_of = |word: &str| -> Box<str> { root(term_for(word).unwrap_or(word)).into() };
        for entry in entries(list) {
            if is_plain(entry) {
                self.add(root(term_for(entry).unwrap_or(entry)), None, sense);
            } else if let [first, rest @ ..] =
                &entry.to_lowercase().split_whitespace().collect::<Vec<_>>()[..]
            {
                self.add(&root_of(first), rest.first().map(|it| root_of(it)), sense);
            }
        }
    }

    fn add(&mut self, first: &str, second: Option<Box<str>>, sense: Sense) {
        let previous = match self.by_root.get_mut(first) {
            Some(last) => Some(std::mem::replace(last, self.entries.len())),
            None => self.by_root.insert(first.into(), self.entries.len()),
        };
        self.entries.push(Entry { second, sense, previous });
    }

    /// The senses of a word, or of a phrase of two, given as roots.
    pub fn senses(&self, first: &str, second: Option<&str>) -> impl Iterator<Item = Sense> {
        let last = self.by_root.get(first).map(|&at| &self.entries[at]);
        let entries = std::iter::successors(last, |it| Some(&self.entries[it.previous?]));
        entries.filter(move |it| it.second.as_deref() == second).map(|it| it.sense)
    }
}
