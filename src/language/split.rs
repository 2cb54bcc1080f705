//! Cuts a block of prose into sentences.

use std::ops::Range;

use super::lemma::Form;
use super::predicate::Mood;
use super::sentence::Sentence;
use super::token::{Mark, fold};
use super::verbs::Evidence;
use crate::document::scan::{BEYOND_ASCII, ByteSet, first_of, only};
use crate::rules::script::{is_alphabetic, is_alphanumeric};
use crate::rules::{RuleSet, Word};

/// Stands in prose for each byte of inline markup, such as a link's address.
pub(crate) const MARKUP: char = '\u{1}';

// Spaces are not counted in any of these, so that a blanked-out gate tag changes nothing.
/// A line with fewer characters than this was broken on purpose, not wrapped.
const WRAP_WIDTH: usize = 50;
/// How many words on either side of a line break are consulted.
const WINDOW: usize = 20;
const LONGEST_QUOTATION: usize = 200;

/// A quick test, which holds for most list items and headings: there is nowhere to cut.
pub(crate) fn is_one_sentence(text: &str) -> bool {
    // The last two open the full-width stops.
    const STOPS: &ByteSet =
        &[only(b'.'), only(b'!'), only(b'?'), only(b'\n'), only(0xe3), only(0xef)];
    first_of(text.trim_end_matches(['.', '!', '?', '*', ' ']).as_bytes(), STOPS).is_none()
}

/// Spans that together cover all of `text`. Line breaks in `text` are `\n`.
pub(crate) fn sentences(text: &str, rules: &RuleSet) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let (mut start, mut line_start, mut has_words) = (0, 0, false);
    // Short lower-case lines with no full stop anywhere: a list without its bullets.
    let are_notes = text.starts_with(char::is_lowercase)
        && text.lines().all(|line| !is_wide(line) && !line.trim_end().ends_with(['.', ',', ';']));
    let last_word = text.rfind(is_alphanumeric).unwrap_or(0);
    let (mut after, mut quoted) = (0, false);
    while let Some((at, c)) = next_to_look_at(text, after.max(start), has_words) {
        has_words = has_words || is_alphabetic(c);
        after = at + c.len_utf8();
        let cut = match fold(c) {
            '`' => {
                let end = code_span_end(text, at).max(after);
                has_words |= end > after;
                after = end;
                None
            }
            '"' => {
                quoted =
                    !quoted && ink(&text[after..]).take(LONGEST_QUOTATION).any(|c| fold(c) == '"');
                None
            }
            '.' | '!' | '?' => sentence_end(text, at, after, quoted, rules),
            '。' => Some(after),
            '\n' => {
                let line = &text[line_start.max(start)..at];
                let wrapped = is_wide(&text[line_start..at]);
                line_start = after;
                breaks_between(line, &text[after..], wrapped, are_notes, rules).then_some(after)
            }
            _ => None,
        };
        if let Some(cut) = cut.filter(|&cut| has_words && cut <= last_word) {
            spans.push(start..cut);
            line_start = text[at..cut].rfind('\n').map_or(line_start, |it| at + it + 1);
            (start, has_words, quoted) = (cut, false, false);
        }
    }
    spans.push(start..text.len());
    spans
}

/// The first character from `from`. Once the sentence has words, most are passed over.
fn next_to_look_at(text: &str, from: usize, has_words: bool) -> Option<(usize, char)> {
    const MATTERS: &ByteSet =
        &[b'!'..=b'"', only(b'.'), only(b'?'), only(b'`'), only(b'\n'), BEYOND_ASCII];
    let at = from + if has_words { first_of(&text.as_bytes()[from..], MATTERS)? } else { 0 };
    Some((at, text[at..].chars().next()?))
}

fn is_wide(line: &str) -> bool {
    line.len() > WRAP_WIDTH && ink(line).nth(WRAP_WIDTH).is_some()
}

fn ink(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace())
}

fn code_span_end(text: &str, open: usize) -> usize {
    let start = text.len() - text[open..].trim_start_matches('`').len();
    let (ticks, rest) = (&text[open..start], &text[start..]);
    let close =
        if ticks.len() == 1 { memchr::memchr(b'`', rest.as_bytes()) } else { rest.find(ticks) };
    close.map_or(start, |at| start + at + ticks.len())
}

/// Where the next sentence starts, if the stop at `at` ends one.
fn sentence_end(
    text: &str,
    at: usize,
    after: usize,
    quoted: bool,
    rules: &RuleSet,
) -> Option<usize> {
    let closer = |c| matches!(fold(c), '*' | '_' | '~' | '"' | '\'' | ')' | MARKUP);
    let tail = text[after..].trim_start_matches(closer);
    let closes_quote = text[after..text.len() - tail.len()].chars().any(|c| fold(c) == '"');
    let next = tail.trim_start();
    if next.len() == tail.len() || (quoted && !closes_quote) || text[..at].ends_with('.') {
        return None;
    }
    let word = text[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or("");
    let lower_case_follows = next.starts_with(char::is_lowercase);
    let abbreviated = rules.lists(Word::Abbreviation, &word.to_lowercase());
    // "Etc." may end a sentence, but not one that goes on in lower case or with code.
    let goes_on = lower_case_follows || (next.starts_with('`') && text[after..].starts_with(')'));
    let continues = (goes_on && word == "etc")
        || (lower_case_follows && (closes_quote || word.len() == 1 || word.contains('.')));
    (!abbreviated && !continues).then_some(text.len() - tail.len())
}

/// Whether a line with no full stop and the line after it are separate sentences.
fn breaks_between(line: &str, rest: &str, wrapped: bool, are_notes: bool, rules: &RuleSet) -> bool {
    // Most breaks are of this kind, and need no reading.
    if wrapped
        && !are_notes
        && rest.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_lowercase())
    {
        return false;
    }
    let next = rest.split('\n').next().unwrap_or("");
    let next = window(next.split_whitespace().take(WINDOW), next);
    let line = line
        .split_whitespace()
        .nth_back(WINDOW - 1)
        .map_or(line, |word| &line[word.as_ptr().addr() - line.as_ptr().addr()..]);
    let line = window(line.split_whitespace(), line);
    let (left, right) = (Sentence::new(&line, rules), Sentence::new(&next, rules));
    let (Some(last), Some(first)) = (left.len().checked_sub(1), right.tokens.first()) else {
        return false;
    };
    let bulleted = next.trim_start().starts_with(|c: char| {
        !c.is_ascii() && !c.is_alphanumeric() && fold(c) == c && !"—–…€£≤≥".contains(c)
    });
    if bulleted || left.mark(last) == Some(Mark::Colon) && (first.capital || !wrapped) {
        return true;
    }
    let dangling =
        matches!(left.mark(last), Some(Mark::Comma | Mark::Dash | Mark::Open | Mark::Slash))
            || left.notes[last].aside && left.mark(last) != Some(Mark::Close)
            || (left.is_function_word(last) && !left.is_any(last, &[Word::Pronoun, Word::Only]));
    if dangling || are_notes {
        return !dangling && !right.is_any(0, &[Word::Preposition, Word::Conjunction]);
    }
    let commands = right.command_at(right.skip_fillers(0, right.len()), right.len());
    let opens = right.opener(0).is_some_and(|(end, _)| right.form(end) != Some(Form::S));
    let labelled = right.all().take(5).any(|at| right.mark(at) == Some(Mark::Colon));
    if first.capital {
        let common_word = right.is_function_word(0) && right.text(0) != "i";
        opens
            || common_word
            || commands == Some(Evidence::Strong)
            || (!wrapped
                && (labelled
                    || commands.is_some()
                    || is_whole(&left) && is_whole(&right)
                    || !first.text.is_ascii()))
    } else {
        // In lower-case notes, only a short line that is a command of its own stands apart.
        let lower_case = left.tokens.iter().all(|token| !token.capital);
        !wrapped && lower_case && (opens || commands == Some(Evidence::Strong)) && is_whole(&left)
    }
}

/// Some `words` of `line`, with single spaces.
fn window<'a>(words: impl Iterator<Item = &'a str>, line: &str) -> String {
    let mut window = String::with_capacity(line.len().min(WINDOW * 16));
    words.for_each(|word| window.extend([if window.is_empty() { "" } else { " " }, word]));
    window
}

fn is_whole(sentence: &Sentence) -> bool {
    let predicate = sentence.predicate(sentence.all());
    predicate.mood != Mood::Fragment
        && !(predicate.rest.is_empty()
            && predicate.verbs.is_empty()
            && predicate.subject.is_empty())
}
