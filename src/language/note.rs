//! What is known of each token, and of a sentence's tokens together.

use std::ops::Range;

use super::lemma::Form;
use super::token::Mark;
use crate::rules::{Term, Word};

/// What is known of one token.
#[derive(Debug, Clone, Default)]
pub(super) struct Note {
    /// The word and its base form. Each is [`Term::NOTHING`] if the tables lack it.
    pub word: Term,
    pub base: Term,
    pub form: Form,
    /// One bit for each [`Word`] class that starts here. Code and quotations have no grammar.
    pub grammar: u128,
    /// The bit of every class that starts here.
    pub signature: u128,
    /// The phrases that start here.
    pub hits: Range<u32>,
    pub is_function_word: bool,
    /// A bracket, or a word such as "to" or "unless".
    pub may_open_phrase: bool,
    /// Its term, or [`Term::NOTHING`], unless `is_unusual` or it is a verb.
    pub term: Term,
    /// Its term may depend on the words around it.
    pub is_unusual: bool,
    /// Inside brackets.
    pub aside: bool,
    pub clause: u16,
    /// Something done, as opposed to the name of a thing.
    pub acts: bool,
    /// Used as a verb, which an action need not be: "no deploys".
    pub is_verb: bool,
    /// Part of an explanation or a harmless phrase, which gate rules pass over.
    pub muted: bool,
    /// Already accounted for, so not a term of the frame.
    pub spent: bool,
    /// Part of a quantity, and so not a term either.
    pub counted: bool,
}

/// Something that a token has, for which whole sentences are searched.
#[derive(Clone, Copy)]
pub(super) enum Trait {
    /// It is, or may begin, an amount by itself: "12", "two", "twice", "noon".
    Figure,
    Unit,
    Article,
    /// It may put steps in order, though no class says so: "then", "start".
    Sequence,
    /// "Always" or "never".
    Absolute,
    /// It is a word with a letter that is not ASCII.
    OtherLetters,
    /// It opens an aside where it is not quoted: "e.g.", "such".
    Aside,
}

/// Some traits and marks.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Traits(u32);

impl Traits {
    #[inline(always)]
    pub fn of(traits: &[Trait]) -> Self {
        Self(traits.iter().fold(0, |bits, &it| bits | 1 << it as u32))
    }

    #[inline(always)]
    pub fn of_marks(marks: &[Mark]) -> Self {
        Self(marks.iter().fold(0, |bits, &it| bits | 1 << (16 + it as u32)))
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    #[inline(always)]
    pub fn has(self, traits: &[Trait]) -> bool {
        self.0 & Self::of(traits).0 != 0
    }
}

/// What a sentence has anywhere, so that a search for what it lacks need not begin.
#[derive(Default)]
pub(super) struct Summary {
    pub grammar: u128,
    pub traits: Traits,
}

impl Summary {
    #[inline(always)]
    pub fn has_class(&self, classes: &[Word]) -> bool {
        self.grammar & Word::bits(classes) != 0
    }

    #[inline(always)]
    pub fn has_mark(&self, marks: &[Mark]) -> bool {
        self.traits.0 & Traits::of_marks(marks).0 != 0
    }
}
