//! Tells English from the languages that the reader does not know.

use super::note::Trait;
use super::sentence::Sentence;
use super::token::Shape;
use crate::rules::Word;
use crate::rules::script::is_alphabetic;

pub(super) fn looks_english(sentence: &Sentence) -> bool {
    sentence.all().any(|at| sentence.is_function_word(at) || sentence.is(at, Word::Verb))
        || sentence.all().filter(|&at| sentence.tokens[at].capital).count() > 1
}

pub(super) fn is_foreign(sentence: &Sentence) -> bool {
    if !sentence.summary.traits.has(&[Trait::OtherLetters])
        && !sentence.summary.has_class(&[Word::Foreign])
    {
        return false;
    }
    let prose = || {
        sentence
            .all()
            .filter(|&at| sentence.tokens[at].shape == Shape::Word && !sentence.tokens[at].quoted)
    };
    let letters = || prose().flat_map(|at| sentence.text(at).chars()).filter(|&c| is_alphabetic(c));
    if prose().all(|at| sentence.text(at).is_ascii() && !sentence.is(at, Word::Foreign)) {
        return false;
    }
    let other_script = letters().filter(|&c| c > '\u{24f}').count();
    let english =
        prose().filter(|&at| sentence.is_function_word(at) && sentence.text(at).len() > 2).count();
    let foreign = prose()
        .filter(|&at| {
            let accented = sentence.text(at).chars().any(|c| !c.is_ascii() && !"€£".contains(c));
            sentence.is(at, Word::Foreign)
                || (accented && (at == 0 || !sentence.tokens[at].capital))
        })
        .count();
    let verbs = prose().filter(|&at| sentence.is(at, Word::Verb)).count();
    // One character of most other scripts says as much as several Latin letters.
    other_script * 6 > letters().count() || (foreign > english && foreign >= verbs)
}
