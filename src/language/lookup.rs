//! Notes what the tables say of each token, and of the phrases that it starts.

use super::phrase::may_open_phrase;
use super::scanner::tokenize;
use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::sentence::{Hit, Note, Sentence, Summary};
use super::token::{Mark, Shape, Token};
use crate::rules::{Lexeme, Lexicon, ListingId, Possible, RuleSet, Term, Word};

/// Words of grammar, with no subject matter of their own.
const FUNCTION_WORDS: u128 = {
    use Word::*;
    Word::bits(&[Determiner, Pronoun, SubjectPronoun, Preposition, Conjunction, Relative])
        | Word::bits(&[Be, Auxiliary, ModalMust, ModalMay, Negation, Only])
        | Word::bits(&[Condition, Exception, Before, After, Until])
};

impl Note {
    /// `longer` has the grammar of the phrases that start here, which are `hits`.
    #[inline(always)]
    fn new(
        token: &Token,
        aside: bool,
        hits: std::ops::Range<u32>,
        longer: u128,
        signature: u128,
    ) -> Self {
        let Lexeme { word, base, lemma, thing, form, grammar, .. } = *token.lexeme;
        let has_grammar = (token.shape != Shape::Code) & !token.quoted;
        let grammar = (grammar | longer) & if has_grammar { u128::MAX } else { Word::Code.bit() };
        let is_function_word = grammar & !longer & FUNCTION_WORDS != 0;
        let is_any = |classes| grammar & Word::bits(classes) != 0;
        // "Comment on what" and "comment on why" are about different things.
        let asks = (word == Term::WHAT) | (word == Term::WHY) | (word == Term::HOW);
        let is_mark = matches!(token.shape, Shape::Mark(_));
        // Which of these holds changes from word to word, so they are chosen without branching.
        let term = select_unpredictable(
            is_any(&[Word::Empty]) | (is_function_word & !asks),
            Term::NOTHING,
            lemma,
        );
        let term = select_unpredictable(thing != Term::NOTHING, thing, term);
        Self {
            term: select_unpredictable(is_mark, Term::NOTHING, term),
            is_unusual: !is_mark
                & (!hits.is_empty()
                    | (word == Term::NON)
                    | is_any(&[Word::Universal, Word::Conjunction])),
            may_open_phrase: may_open_phrase(token, grammar),
            word,
            base,
            form,
            grammar,
            signature,
            hits,
            is_function_word,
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

/// Adds the listed phrases that open `tokens`, the shortest first. `tokens` starts at `at`.
/// Among equals, those of the word as written come last.
fn add_phrases<'a>(tokens: &[Token], at: usize, lexicon: &'a Lexicon, hits: &mut Vec<Hit<'a>>) {
    let [Token { lexeme: first, .. }, second, rest @ ..] = tokens else { return };
    let reads = |token: &Token, word: Term| {
        (token.lexeme.word == word || token.lexeme.base == word) && word != Term::NOTHING
    };
    let before = hits.len();
    let forms = [(first.base, true), (first.word, false)];
    for &(word, is_inflected) in &forms[usize::from(first.base == first.word)..] {
        for phrase in lexicon.phrases(word).iter().filter(|it| reads(second, it.second)) {
            let later = lexicon.later_words(phrase);
            if word != Term::NOTHING
                && later.len() <= rest.len()
                && later.iter().zip(rest).all(|(&word, token)| reads(token, word))
                && let Some(number) = phrase.forms.number(is_inflected)
            {
                hits.push(Hit {
                    number,
                    listing: lexicon.numbered(number),
                    end: at + 2 + later.len(),
                });
            }
        }
    }
    hits[before..].sort_by_key(|hit| hit.end);
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, rules: &'a RuleSet) -> Self {
        Self::of_tokens(text, tokenize(text, rules), rules)
    }

    pub fn of_tokens(source: &'a str, tokens: Vec<Token<'a>>, rules: &'a RuleSet) -> Self {
        let (mut depth, mut hits, mut summary) = (0_usize, Vec::new(), Summary::default());
        let notes = tokens.iter().enumerate().map(|(at, token)| {
            depth += usize::from(token.shape == Shape::Mark(Mark::Open));
            let aside = depth > 0;
            depth = depth.saturating_sub(usize::from(token.shape == Shape::Mark(Mark::Close)));
            let (first, mut longer, mut signature) = (hits.len(), 0, token.lexeme.signature);
            if tokens.get(at + 1).is_some_and(|next| token.lexeme.may_lead(next.lexeme)) {
                add_phrases(&tokens[at..], at, &rules.lexicon, &mut hits);
                for Hit { listing, .. } in &hits[first..] {
                    (longer, signature) = (longer | listing.grammar, signature | listing.signature);
                }
            }
            let note = Note::new(token, aside, first as u32..hits.len() as u32, longer, signature);
            summary.add(token, &note);
            note
        });
        let notes = notes.collect();
        Self { source, rules, tokens, notes, hits, summary, possible: Default::default() }
    }

    #[inline]
    pub fn possible(&self) -> &Possible {
        self.possible.get_or_init(|| {
            let RuleSet { lexicon, triggers, .. } = self.rules;
            let mut listings =
                SmallVec::<[ListingId; 128]>::from_elem(ListingId::new(0), self.len() * 2);
            let (room, mut count, mut shapes) = (&mut listings[..], 0, 0);
            for Token { lexeme, .. } in &self.tokens {
                shapes |= lexeme.shapes;
                for listing in lexeme.listings {
                    room[count] = listing;
                    count += usize::from(listing.get() != 0);
                }
            }
            listings.truncate(count);
            lexicon
                .of_shapes(shapes)
                .chain(self.hits.iter().map(|it| it.number))
                .for_each(|it| listings.push(it));
            triggers.possible(&listings, lexicon)
        })
    }
}
