//! Word classes, indexed by first word so that a sentence is looked up once for all of them.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::source::suggestion;
use super::{Named, Word};

/// Room for the built-in tables, so that loading them never rehashes.
const EXPECTED_WORDS: usize = 7000;

/// A set of words and phrases. The first ids are those of [`Word`], in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ClassId(pub usize);

impl From<Word> for ClassId {
    fn from(word: Word) -> Self {
        Self(word as usize)
    }
}

/// A class member, less the first word under which it is filed.
#[derive(Debug)]
pub(crate) struct Phrase {
    pub class: ClassId,
    pub rest: Box<[Box<str>]>,
}

#[derive(Debug, Default)]
struct Entry {
    phrases: Vec<Phrase>,
    /// A bit for each [`Word`] class that lists it by itself, which is asked very often.
    listed_in: [u64; Word::ALL.len().div_ceil(64)],
}

impl Entry {
    fn add(&mut self, phrase: Phrase) {
        let class = phrase.class.0;
        if phrase.rest.is_empty() && class < Word::ALL.len() {
            self.listed_in[class / 64] |= 1 << (class % 64);
        }
        self.phrases.push(phrase);
    }
}

#[derive(Debug, Default)]
struct Class {
    name: String,
    /// The classes that list this one as `@name`.
    included_in: Vec<ClassId>,
}

#[derive(Debug)]
pub(crate) struct Lexicon {
    classes: Vec<Class>,
    by_name: FxHashMap<String, ClassId>,
    by_first_word: FxHashMap<Box<str>, Entry>,
    /// Irregular form to base form.
    irregular: FxHashMap<String, String>,
}

impl Lexicon {
    pub(super) fn new() -> Self {
        let mut lexicon = Self {
            classes: Vec::new(),
            by_name: FxHashMap::default(),
            by_first_word: FxHashMap::with_capacity_and_hasher(EXPECTED_WORDS, FxBuildHasher),
            irregular: FxHashMap::default(),
        };
        for word in Word::ALL {
            lexicon.declare(word.name());
        }
        lexicon
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    pub fn name(&self, class: ClassId) -> &str {
        &self.classes[class.0].name
    }

    pub fn included_in(&self, class: ClassId) -> &[ClassId] {
        &self.classes[class.0].included_in
    }

    pub fn phrases(&self, first_word: &str) -> &[Phrase] {
        self.by_first_word.get(first_word).map_or(&[], |entry| &entry.phrases)
    }

    /// Whether `word` by itself is listed in `class`.
    pub fn lists(&self, class: Word, word: &str) -> bool {
        let class = class as usize;
        self.by_first_word
            .get(word)
            .is_some_and(|it| it.listed_in[class / 64] >> (class % 64) & 1 == 1)
    }

    /// The name of the class among `groups` that lists `word` by itself.
    pub(super) fn group_of(&self, word: &str, groups: &Range<usize>) -> Option<&str> {
        let mut members = self.phrases(word).iter().filter(|it| it.rest.is_empty());
        members.rfind(|it| groups.contains(&it.class.0)).map(|it| self.name(it.class))
    }

    pub fn irregular_base(&self, form: &str) -> Option<&str> {
        self.irregular.get(form).map(String::as_str)
    }

    pub(super) fn add_irregular(&mut self, form: &str, base: &str) {
        self.irregular.insert(form.to_owned(), base.to_owned());
    }

    pub(super) fn declare(&mut self, name: &str) -> ClassId {
        if let Some(&class) = self.by_name.get(name) {
            return class;
        }
        let class = self.unlisted(name);
        self.by_name.insert(name.to_owned(), class);
        class
    }

    /// A class that patterns cannot refer to by name.
    pub(super) fn unlisted(&mut self, name: &str) -> ClassId {
        self.classes.push(Class { name: name.to_owned(), included_in: Vec::new() });
        ClassId(self.classes.len() - 1)
    }

    pub(super) fn find(&self, name: &str) -> Result<ClassId, String> {
        self.by_name.get(name).copied().ok_or_else(|| {
            let hint = suggestion(name, self.by_name.keys().map(String::as_str));
            format!("no word class is named `@{name}`{hint}")
        })
    }

    /// Adds a word, a phrase, or the whole of another class (`@name`).
    pub(super) fn add(&mut self, class: ClassId, entry: &str) -> Result<(), String> {
        if let Some(name) = entry.strip_prefix('@') {
            let member = self.find(name)?;
            self.classes[member.0].included_in.push(class);
            return Ok(());
        }
        self.add_word(class, entry);
        Ok(())
    }

    pub(super) fn add_word(&mut self, class: ClassId, entry: &str) {
        // Nearly every entry is one plain word, and thousands are loaded at each start.
        if is_plain(entry) {
            return self.add_phrase(class, std::iter::once(entry));
        }
        let entry = entry.to_lowercase();
        self.add_phrase(class, entry.split_whitespace());
        // Prose is split at hyphens and code is not, so a hyphenated entry is filed both ways.
        let hyphenated = |word: &str| !word.starts_with('-') && word.contains('-');
        if entry.split_whitespace().any(hyphenated) {
            let parts = entry
                .split_whitespace()
                .flat_map(|word| word.split(move |c| c == '-' && hyphenated(word)));
            self.add_phrase(class, parts);
        }
    }

    fn add_phrase<'a>(&mut self, class: ClassId, mut words: impl Iterator<Item = &'a str>) {
        if let Some(first) = words.next() {
            let phrase = Phrase { class, rest: words.map(Box::from).collect() };
            match self.by_first_word.get_mut(first) {
                Some(entry) => entry.add(phrase),
                None => self.by_first_word.entry(first.into()).or_default().add(phrase),
            }
        }
    }
}

/// One lower-case word, with no hyphen.
pub(super) fn is_plain(entry: &str) -> bool {
    !entry.is_empty() && entry.bytes().all(|it| it.is_ascii_lowercase())
}

/// The entries of a comma-separated word list.
pub(super) fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().flat_map(|line| line.split(',')).map(str::trim).filter(|entry| !entry.is_empty())
}
