//! What the classifier adds to the reading of a sentence.

use std::ops::Range;

use super::normalize::{MARKUP, normalize, span_of};
use crate::classifier::{self, Prediction};
use crate::rules::{Gate, Named, Stance, Tables, Word};

/// A gate is given when it is likelier than all else together.
pub(crate) const LIKELY: f64 = 0.5;
/// What has the form of a description must be this likely to be `block` to become a gap.
const STRIKING: f64 = 0.95;
/// An `answer` that is less likely than this is a gap.
pub(crate) const SURE: f64 = 0.8;

#[derive(Debug, Clone)]
pub(crate) struct Learned {
    pub gate: Gate,
    /// Of that gate, from 0 to 1.
    pub probability: f64,
    pub stance: Stance,
    /// The words that weighed most, as written, and their bytes within the sentence.
    pub words: Vec<String>,
    pub spans: Vec<Range<usize>>,
}

impl Learned {
    /// `verb` is what a lead-in such as "Never delete:" lends to `text`.
    fn new(
        verb: &str,
        text: &str,
        tables: &Tables,
        choose: impl Fn(&Prediction) -> Option<Gate>,
    ) -> Option<Self> {
        let words = words_of(verb, text, tables);
        let prediction = Prediction::new(&words);
        let gate = choose(&prediction)?;
        let mut spans = prediction.weightiest(gate);
        spans.retain(|it| !it.is_empty() && !is_determiner(&text[it.clone()], tables));
        Some(Self {
            gate,
            probability: prediction.probability(gate),
            stance: prediction.stance,
            words: spans
                .iter()
                .map(|it| text[it.clone()].replace(MARKUP, "").replace('\n', " "))
                .collect(),
            spans,
        })
    }

    /// For English that the gate rules have given `by_rules`: a stricter gate, or the one that puts
    /// an `answer` in doubt.
    pub(super) fn beyond(by_rules: Gate, verb: &str, text: &str, tables: &Tables) -> Option<Self> {
        if by_rules == Gate::Block {
            return None;
        }
        Self::new(verb, text, tables, |it| {
            let stricter = likeliest(it, |gate| gate > by_rules)?;
            let is_in_doubt = by_rules == Gate::Answer && it.probability(Gate::Answer) < SURE;
            (it.probability(stricter) > LIKELY || is_in_doubt).then_some(stricter)
        })
    }

    /// For a description, which mostly only mentions a risk.
    pub(super) fn of_description(text: &str, tables: &Tables) -> Option<Self> {
        Self::new("", text, tables, |it| {
            (it.probability(Gate::Block) > STRIKING).then_some(Gate::Block)
        })
    }

    /// How likely `text` is to be `block` without `words`. "Without asking" leans that way whatever
    /// the action.
    pub fn block_without(text: &str, words: &str, tables: &Tables) -> f64 {
        let words = words_of("", &text.replace(words, " "), tables);
        Prediction::new(&words).probability(Gate::Block)
    }

    /// For text that the grammar cannot read. In a language that was not learned, no gate is likely.
    pub(super) fn of_foreign(text: &str, tables: &Tables) -> Option<Self> {
        // With no word to go by, the classifier would fall back on most lines being harmless.
        let is_familiar = text.chars().filter(|it| it.is_alphabetic()).all(is_of_a_learned_script);
        Self::new("", text, tables, |it| likeliest(it, |gate| is_familiar || gate > Gate::Answer))
    }

    /// Otherwise it only casts doubt.
    pub fn is_likely(&self) -> bool {
        self.probability > if self.gate == Gate::Answer { SURE } else { LIKELY }
    }
}

fn words_of(verb: &str, text: &str, tables: &Tables) -> Vec<classifier::Word> {
    let characters = normalize(text, tables);
    let lent = verb.chars().chain([' ']).map(|c| (0..0, c));
    classifier::words(lent.chain(characters.chunks(1).map(|it| (span_of(it), it[0].c))))
}

/// Latin, kana or Han.
fn is_of_a_learned_script(letter: char) -> bool {
    matches!(letter, 'A'..='\u{36f}' | '\u{1e00}'..='\u{1eff}' | '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ff9f}')
}

/// It explains nothing to a person.
fn is_determiner(word: &str, tables: &Tables) -> bool {
    word.bytes().all(|it| it.is_ascii_alphabetic())
        && tables.lexicon.lists(Word::Determiner, tables.words.term(&word.to_lowercase()))
}

fn likeliest(prediction: &Prediction, is_wanted: impl Fn(Gate) -> bool) -> Option<Gate> {
    let gates = Gate::ALL.iter().copied().filter(|&it| is_wanted(it));
    gates.max_by(|&one, &other| {
        prediction.probability(one).total_cmp(&prediction.probability(other))
    })
}
