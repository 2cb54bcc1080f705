//! Looks each token up in the lexicon, and finds the patterns that the sentence has the words for.

use std::cell::Cell;

use smallvec::{SmallVec, smallvec};

use super::lemma::{Form, Lemma, lemma};
use super::scanner::tokenize;
use super::sentence::{Hit, Note, Sentence};
use super::token::{Mark, Shape, Token};
use crate::rules::{Cue, RuleSet, Term, Word};

/// Words of grammar, with no subject matter of their own.
const FUNCTION_WORDS: u128 = {
    use Word::*;
    Word::bits(&[Determiner, Pronoun, SubjectPronoun, Preposition, Conjunction, Relative])
        | Word::bits(&[Be, Auxiliary, ModalMust, ModalMay, Negation, Only])
        | Word::bits(&[Condition, Exception, Before, After, Until])
};

/// The patterns for each of whose words a sentence has a member.
pub(super) struct Possible {
    pub patterns: Bits,
    /// A bit for each cue that has one of them.
    cues: u64,
}

impl Possible {
    pub fn has(&self, cue: Cue) -> bool {
        self.cues >> cue as u32 & 1 == 1
    }
}

/// A set of small numbers.
#[derive(Default)]
pub(super) struct Bits(SmallVec<[u64; 20]>);

impl Bits {
    fn new(count: usize) -> Self {
        Self(smallvec![0; count / 64 + 1])
    }

    fn insert_all(&mut self, numbers: impl Iterator<Item = usize>) {
        let words = &mut self.0[..];
        numbers.for_each(|it| words[it / 64] |= 1 << (it % 64));
    }

    fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    fn retain(&mut self, test: impl Fn(usize) -> bool) {
        for (index, word) in self.0.iter_mut().enumerate() {
            let mut left = *word;
            while left != 0 {
                let bit = left.trailing_zeros() as usize;
                *word ^= u64::from(!test(index * 64 + bit)) << bit;
                left &= left - 1;
            }
        }
    }

    #[inline]
    pub fn within(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        let (words, mut at) = (&self.0[..], range.start);
        std::iter::from_fn(move || {
            while at < range.end {
                match words[at / 64] >> (at % 64) {
                    0 => at = (at | 63) + 1,
                    rest => {
                        at += rest.trailing_zeros() as usize + 1;
                        return (at <= range.end).then_some(at - 1);
                    }
                }
            }
            None
        })
    }
}

impl Note {
    fn new(token: &Token, aside: bool, rules: &RuleSet) -> Self {
        let word = rules.words.find(&token.text);
        let inflected = (token.shape == Shape::Word).then(|| lemma(&token.text, word, rules));
        let (base, form) = match inflected.flatten() {
            Some((Lemma::Listed(base), form)) => (Some(base), form),
            Some((Lemma::Unlisted(_), form)) => (None, form),
            None => (word, Form::Base),
        };
        Self {
            word: word.unwrap_or(Term::NOTHING),
            base: base.unwrap_or(Term::NOTHING),
            lemma: Cell::new(base),
            form,
            grammar: 0,
            longer: 0,
            signature: 0,
            hits: 0..0,
            is_function_word: false,
            aside,
            clause: 0,
            acts: false,
            is_verb: false,
            muted: false,
            spent: false,
            counted: false,
        }
    }
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, rules: &'a RuleSet) -> Self {
        Self::of_tokens(text, tokenize(text), rules)
    }

    pub fn of_tokens(source: &'a str, tokens: Vec<Token<'a>>, rules: &'a RuleSet) -> Self {
        let mut depth = 0_usize;
        let notes = tokens.iter().map(|token| {
            depth += usize::from(token.shape == Shape::Mark(Mark::Open));
            let aside = depth > 0;
            depth = depth.saturating_sub(usize::from(token.shape == Shape::Mark(Mark::Close)));
            Note::new(token, aside, rules)
        });
        let (notes, hits) = (notes.collect(), Vec::with_capacity(tokens.len() * 3));
        let mut sentence =
            Self { source, rules, tokens, notes, hits, possible: Default::default() };
        sentence.all().for_each(|at| sentence.look_up(at));
        sentence
    }

    /// The base form of the token at `at`. One that the tables lack gets its term only now.
    #[inline]
    pub fn lemma(&self, at: usize) -> Term {
        self.notes[at].lemma.get().unwrap_or_else(|| self.unlisted_lemma(at))
    }

    fn unlisted_lemma(&self, at: usize) -> Term {
        let (text, note) = (self.text(at), &self.notes[at]);
        let term = match (note.form != Form::Base).then(|| lemma(text, None, self.rules)).flatten()
        {
            Some((Lemma::Unlisted(base), _)) => self.rules.words.term(&base),
            _ => self.rules.words.term(text),
        };
        note.lemma.set(Some(term));
        term
    }

    fn look_up(&mut self, at: usize) {
        let first = self.hits.len();
        let Note { word, base, .. } = self.notes[at];
        self.add_shapes(at);
        if base != word {
            self.add_members(at, base, true);
        }
        self.add_members(at, word, false);
        let (hits, note) = (&mut self.hits[first..], &mut self.notes[at]);
        let (mut grammar, mut longer, mut has_phrases) = (0, 0, false);
        for hit in &*hits {
            grammar |= hit.listing.grammar;
            note.signature |= hit.listing.signature;
            if hit.end > at + 1 {
                (longer, has_phrases) = (longer | hit.listing.grammar, true);
            }
        }
        if has_phrases {
            hits.sort_by_key(|hit| hit.end);
        }
        let has_grammar = self.tokens[at].shape != Shape::Code && !self.tokens[at].quoted;
        note.grammar = if has_grammar { grammar } else { grammar & Word::Code.bit() };
        note.is_function_word = note.grammar & !longer & FUNCTION_WORDS != 0;
        (note.longer, note.hits) = (longer, first as u32..self.hits.len() as u32);
    }

    /// The word itself, and the phrases that start with it and go on as the sentence does.
    #[inline(always)]
    fn add_members(&mut self, at: usize, word: Term, is_inflected: bool) {
        let lexicon = &self.rules.lexicon;
        if word == Term::NOTHING {
            return;
        }
        if let Some(listing) = lexicon.of_word(word, is_inflected) {
            self.hits.push(Hit { listing, end: at + 1 });
        }
        let Some(&Note { word: next, base, .. }) = self.notes.get(at + 1) else { return };
        for phrase in
            lexicon.phrases(word).iter().filter(|it| it.second == next || it.second == base)
        {
            let later = lexicon.later_words(phrase);
            if phrase.second != Term::NOTHING
                && later.iter().zip(at + 2..).all(|(&word, at)| self.reads(at, word))
                && let Some(listing) = lexicon.listing(phrase.forms, is_inflected)
            {
                self.hits.push(Hit { listing, end: at + 2 + later.len() });
            }
        }
    }

    fn add_shapes(&mut self, at: usize) {
        let (token, note, lexicon) = (&self.tokens[at], &self.notes[at], &self.rules.lexicon);
        let mut add = |class| self.hits.push(Hit { listing: lexicon.of_shape(class), end: at + 1 });
        match token.shape {
            Shape::Mark(_) => return,
            Shape::Number => add(Word::Number),
            Shape::Code => add(Word::Code),
            Shape::Word => {
                if token.capital {
                    add(Word::Name);
                    if note.form != Form::Ed && !lexicon.knows(note.base) {
                        add(Word::Stranger);
                    }
                }
                let no_adverbs = [Word::Invariant, Word::PlainVerb, Word::NounVerb];
                if matches!(token.text.as_bytes(), [_, _, _, .., b'l', b'y'])
                    && !lexicon.lists_any(&no_adverbs, note.word)
                {
                    add(Word::Adverb);
                }
            }
        }
        match note.form {
            Form::Base => {}
            Form::S => add(Word::Plural),
            Form::Ed => add(Word::Participle),
            Form::Ing => add(Word::Gerund),
        }
        add(Word::Any);
    }

    #[inline]
    pub fn possible(&self) -> &Possible {
        self.possible.get_or_init(|| {
            let RuleSet { lexicon, patterns, .. } = self.rules;
            let (mut present, mut possible) =
                (Bits::new(lexicon.class_count), Bits::new(patterns.count()));
            for listing in self.hits.iter().map(|hit| hit.listing) {
                present.insert_all(lexicon.classes(listing).iter().map(|it| it.index()));
                possible.insert_all(lexicon.triggers(listing));
            }
            possible.retain(|pattern| {
                let mut needed = patterns.steps(pattern).iter().filter_map(|it| it.consumes());
                needed.all(|class| present.contains(class.index()))
            });
            let mut cues = 0;
            for pattern in possible.within(0..patterns.count()) {
                cues |= self.rules.cue_of(pattern).map_or(0, |cue| 1 << cue as u32);
            }
            Possible { patterns: possible, cues }
        })
    }
}
