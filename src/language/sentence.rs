//! A sentence's tokens, each looked up once in the lexicon.

use std::ops::Range;

use super::lemma::{Form, lemma};
use super::token::{Mark, Shape, Token, tokenize};
use crate::rules::{ClassId, Named, RuleSet, Word};

/// A member of `class` starts at some token and stops before token `end`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Hit {
    pub class: ClassId,
    pub end: usize,
}

/// What is known of one token.
#[derive(Debug, Clone)]
pub(super) struct Note {
    pub lemma: String,
    pub form: Form,
    /// One bit for each [`Word`] class that starts here. Code and quotations have no grammar.
    grammar: u128,
    hits: Range<usize>,
    /// Inside brackets.
    pub aside: bool,
    pub clause: usize,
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

pub(super) struct Sentence<'a> {
    source: &'a str,
    pub rules: &'a RuleSet,
    pub tokens: Vec<Token>,
    pub notes: Vec<Note>,
    hits: Vec<Hit>,
    present: Vec<bool>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, rules: &'a RuleSet) -> Self {
        Self::of_tokens(text, tokenize(text), rules)
    }

    pub fn of_tokens(source: &'a str, tokens: Vec<Token>, rules: &'a RuleSet) -> Self {
        let mut depth = 0_usize;
        let notes = tokens.iter().map(|token| {
            let (lemma, form) = match token.shape {
                Shape::Word => lemma(&token.text, &rules.lexicon),
                _ => (token.text.clone(), Form::Base),
            };
            depth += usize::from(token.shape == Shape::Mark(Mark::Open));
            let aside = depth > 0;
            depth = depth.saturating_sub(usize::from(token.shape == Shape::Mark(Mark::Close)));
            let [acts, is_verb, muted, spent, counted] = [false; 5];
            Note {
                lemma,
                form,
                grammar: 0,
                hits: 0..0,
                aside,
                clause: 0,
                acts,
                is_verb,
                muted,
                spent,
                counted,
            }
        });
        let notes = notes.collect();
        let present = vec![false; rules.lexicon.class_count()];
        let mut sentence = Self { source, rules, tokens, notes, hits: Vec::new(), present };
        (0..sentence.len()).for_each(|at| sentence.look_up(at));
        sentence
    }

    fn look_up(&mut self, at: usize) {
        let (lexicon, first) = (&self.rules.lexicon, self.hits.len());
        let mut hits = std::mem::take(&mut self.hits);
        hits.extend(self.shape_classes(at).map(|word| Hit { class: word.into(), end: at + 1 }));
        let (text, lemma) = (&self.tokens[at].text, &self.notes[at].lemma);
        let by_lemma = if lemma == text { &[] } else { lexicon.phrases(lemma) };
        for (index, phrase) in by_lemma.iter().chain(lexicon.phrases(text)).enumerate() {
            // "Avoided" and "wills" are not the grammar words "avoid" and "will".
            let closed =
                (Word::Determiner as usize..Word::NeutralLabel as usize).contains(&phrase.class.0);
            let mut rest = phrase.rest.iter().zip(at + 1..);
            if !(closed && index < by_lemma.len())
                && rest.all(|(word, next)| self.reads(next, word))
            {
                hits.push(Hit { class: phrase.class, end: at + 1 + phrase.rest.len() });
            }
        }
        let has_grammar = self.tokens[at].shape != Shape::Code && !self.tokens[at].quoted;
        let mut next = first;
        while let Some(&hit) = hits.get(next) {
            next += 1;
            self.present[hit.class.0] = true;
            if hit.class.0 < Word::ALL.len() && (has_grammar || hit.class == Word::Code.into()) {
                self.notes[at].grammar |= 1 << hit.class.0;
            }
            for &class in lexicon.included_in(hit.class) {
                let wider = Hit { class, end: hit.end };
                if !hits[first..].contains(&wider) {
                    hits.push(wider);
                }
            }
        }
        self.notes[at].hits = first..hits.len();
        self.hits = hits;
    }

    fn shape_classes(&self, at: usize) -> impl Iterator<Item = Word> + use<> {
        let (token, form) = (&self.tokens[at], self.notes[at].form);
        let word = token.shape == Shape::Word;
        let adverb = word
            && token.text.len() > 4
            && token.text.ends_with("ly")
            && ![Word::Invariant, Word::PlainVerb, Word::NounVerb]
                .iter()
                .any(|&class| self.rules.lexicon.lists(class, &token.text));
        [
            (Word::Any, !matches!(token.shape, Shape::Mark(_))),
            (Word::Number, token.shape == Shape::Number),
            (Word::Code, token.shape == Shape::Code),
            (Word::Name, word && token.capital),
            (
                Word::Stranger,
                word && token.capital
                    && form != Form::Ed
                    && self.rules.lexicon.phrases(&self.notes[at].lemma).is_empty(),
            ),
            (Word::Participle, form == Form::Ed),
            (Word::Gerund, form == Form::Ing),
            (Word::Plural, form == Form::S),
            (Word::Adverb, adverb),
        ]
        .into_iter()
        .filter_map(|(class, applies)| applies.then_some(class))
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn all(&self) -> Range<usize> {
        0..self.len()
    }

    pub fn holds(&self, class: ClassId) -> bool {
        self.present[class.0]
    }

    pub fn hits(&self, at: usize) -> &[Hit] {
        self.notes.get(at).map_or(&[], |note| &self.hits[note.hits.clone()])
    }

    /// Whether the token at `at` is `word` in any of its forms.
    pub fn reads(&self, at: usize, word: &str) -> bool {
        at < self.len() && (self.tokens[at].text == word || self.notes[at].lemma == word)
    }

    pub fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    /// The tokens of `range` as they were written.
    pub fn written(&self, range: Range<usize>) -> String {
        match &self.tokens[range] {
            [] => String::new(),
            // A verb borrowed from a lead-in has no place in the text.
            [only] if only.span.is_empty() => only.text.clone(),
            tokens => {
                let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
                let written = self.source[span].replace(['`', '*', super::MARKUP], "");
                written.split_whitespace().collect::<Vec<_>>().join(" ")
            }
        }
    }

    pub fn form(&self, at: usize) -> Option<Form> {
        self.notes.get(at).map(|note| note.form)
    }

    pub fn is(&self, at: usize, class: Word) -> bool {
        self.notes.get(at).is_some_and(|note| note.grammar & (1 << class as u32) != 0)
    }

    pub fn is_any(&self, at: usize, classes: &[Word]) -> bool {
        classes.iter().any(|&class| self.is(at, class))
    }

    /// Where the longest member of `class` that starts at `at` ends.
    pub fn end_of(&self, at: usize, class: Word) -> Option<usize> {
        let members = self.hits(at).iter().filter(|hit| hit.class == class.into());
        self.is(at, class).then(|| members.map(|hit| hit.end).max())?
    }

    /// The longest phrase at `at` among several classes: its end, and what its class stands for.
    pub fn longest<T: Copy>(&self, at: usize, classes: &[(Word, T)]) -> Option<(usize, T)> {
        let found = classes.iter().filter_map(|&(class, it)| Some((self.end_of(at, class)?, it)));
        found.rev().max_by_key(|&(end, _)| end)
    }

    pub fn mark(&self, at: usize) -> Option<Mark> {
        match self.tokens.get(at)?.shape {
            Shape::Mark(mark) => Some(mark),
            _ => None,
        }
    }

    /// Outside brackets and quotation marks.
    pub fn in_main_text(&self, at: usize) -> bool {
        at < self.len() && !self.notes[at].aside && !self.tokens[at].quoted
    }

    pub fn glued(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.glued)
    }

    /// The tokens in `range` that are not punctuation.
    pub fn words(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = usize> + Clone {
        range.filter(|&at| at < self.len() && self.mark(at).is_none())
    }

    pub fn contains(&self, mut range: Range<usize>, class: Word) -> bool {
        range.any(|at| self.is(at, class))
    }

    /// A word of grammar, with no subject matter of its own.
    pub fn is_function_word(&self, at: usize) -> bool {
        use Word::*;
        const CLASSES: &[Word] = &[
            Determiner,
            Pronoun,
            SubjectPronoun,
            Preposition,
            Conjunction,
            Relative,
            Be,
            Auxiliary,
            Negation,
            Only,
            Condition,
            Exception,
            Before,
            After,
            Until,
            ModalMust,
            ModalMay,
        ];
        CLASSES.iter().any(|&class| self.end_of(at, class) == Some(at + 1))
    }
}
