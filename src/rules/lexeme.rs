//! All that the tables say of one token, worked out the first time that it is met.

use compact_str::CompactString;

use super::lemma::{Form, Lemma, lemma};
use super::{ClassId, Lexicon, ListingId, RuleSet, Term, Word};

/// What a token's characters show, before it is looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    Word,
    Capitalised,
    Number,
    Code,
    Mark,
}

#[derive(Debug)]
pub(crate) struct Lexeme {
    /// In small letters.
    pub text: CompactString,
    /// The word and its base form. Each is [`Term::NOTHING`] if the tables lack it.
    pub word: Term,
    pub base: Term,
    /// The base form, whether or not the tables have it.
    pub lemma: Term,
    pub form: Form,
    /// The bit of each [`Word`] class that it is in by itself.
    pub grammar: u128,
    /// The bit of each class that it is in by itself, of those that patterns ask for.
    pub signature: u128,
    /// The names of its groups of synonyms, or [`Term::NOTHING`].
    pub action: Term,
    pub thing: Term,
    /// The bits of its word and its base, and of each word that follows either in a listed phrase.
    bits: u64,
    followers: u64,
    /// It is, or may begin, a number.
    pub is_figure: bool,
    pub is_unit: bool,
    pub is_ascii: bool,
    /// The bit of each [`Word`] class that its shape puts it in.
    pub shapes: u32,
    /// Of its base form and of the word itself.
    pub listings: [ListingId; 2],
}

impl Lexeme {
    /// `written` has no capitals other than ASCII ones.
    pub(super) fn new(written: &str, look: Look, rules: &RuleSet) -> Self {
        let RuleSet { words, lexicon, relations, .. } = rules;
        let mut text = CompactString::from(written);
        text.make_ascii_lowercase();
        let listed = words.find(&text);
        let is_word = matches!(look, Look::Word | Look::Capitalised);
        let (base, lemma, form) = match is_word.then(|| lemma(&text, listed, rules)).flatten() {
            Some((Lemma::Listed(base), form)) => (base, base, form),
            Some((Lemma::Unlisted(base), form)) => (Term::NOTHING, words.unlisted(&base), form),
            None => match listed {
                Some(word) => (word, word, Form::Base),
                None => (Term::NOTHING, words.unlisted(&text), Form::Base),
            },
        };
        let word = listed.unwrap_or(Term::NOTHING);
        let mut lexeme = Self {
            word,
            base,
            lemma,
            form,
            grammar: 0,
            signature: 0,
            action: Term::NOTHING,
            thing: Term::NOTHING,
            bits: 0,
            followers: 0,
            is_figure: text.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '+')
                || relations.number(word).is_some(),
            is_unit: relations.unit(word).or(relations.unit(base)).is_some(),
            is_ascii: text.is_ascii(),
            shapes: 0,
            listings: [ListingId::new(0); 2],
            text,
        };
        lexeme.add_shapes(look, lexicon);
        if base != word {
            lexeme.add_word(base, true, lexicon);
        }
        lexeme.add_word(word, false, lexicon);
        lexeme
    }

    fn add_shapes(&mut self, look: Look, lexicon: &Lexicon) {
        let no_adverbs = [Word::Invariant, Word::PlainVerb, Word::NounVerb];
        let is_capitalised = look == Look::Capitalised;
        let is_adverb = (is_capitalised || look == Look::Word)
            && matches!(self.text.as_bytes(), [_, _, _, .., b'l', b'y'])
            && !lexicon.lists_any(&no_adverbs, self.word);
        let shapes = [
            (Word::Number, look == Look::Number),
            (Word::Code, look == Look::Code),
            (Word::Name, is_capitalised),
            (Word::Stranger, is_capitalised && self.form != Form::Ed && !lexicon.knows(self.base)),
            (Word::Adverb, is_adverb),
            (Word::Plural, self.form == Form::S),
            (Word::Participle, self.form == Form::Ed),
            (Word::Gerund, self.form == Form::Ing),
            (Word::Any, look != Look::Mark),
        ];
        self.shapes = shapes
            .into_iter()
            .fold(0, |bits, (class, holds)| bits | u32::from(holds) << class as u32);
        lexicon.of_shapes(self.shapes).for_each(|it| self.add_listing(it, lexicon));
    }

    fn add_word(&mut self, word: Term, is_inflected: bool, lexicon: &Lexicon) {
        if word == Term::NOTHING {
            return;
        }
        self.bits |= word.short_bit();
        self.followers |=
            lexicon.phrases(word).iter().fold(0, |bits, it| bits | it.second.short_bit());
        if let Some(number) = lexicon.listing_number(word, is_inflected) {
            self.listings[usize::from(!is_inflected)] = number;
            self.add_listing(number, lexicon);
        }
    }

    /// A later listing has the last word on synonyms.
    fn add_listing(&mut self, number: ListingId, lexicon: &Lexicon) {
        let listing = lexicon.numbered(number);
        self.grammar |= listing.grammar;
        self.signature |= listing.signature;
        self.action = listing.action().unwrap_or(self.action);
        self.thing = listing.thing().unwrap_or(self.thing);
    }

    /// Whether a listed phrase may start with these two.
    #[inline]
    pub fn may_lead(&self, next: &Self) -> bool {
        self.followers & next.bits != 0
    }

    /// Whether it is by itself in `class`, which is one that some pattern asks for.
    #[inline]
    pub fn is_in(&self, class: ClassId, lexicon: &Lexicon) -> bool {
        self.signature & class.bit() != 0
            && self
                .listings
                .into_iter()
                .chain(lexicon.of_shapes(self.shapes))
                .any(|it| lexicon.is_in(lexicon.numbered(it), class))
    }
}
