//! Splits text into words, code and punctuation, whatever quotes and widths it was typed with.

use std::ops::Range;

use compact_str::CompactString;

use super::lexeme::LexemeCache;
use super::normalize::{MARKUP, NormalizedChar, normalize, span_of};
use super::shape::{Mark, Shape};
use super::token::Token;
use crate::rules::Tables;

/// Parsing looks ahead within a sentence, so its length bounds the cost.
pub(super) const MAX_TOKENS: usize = 400;

/// It may stop once it has more than [`MAX_TOKENS`].
pub(super) fn tokenize(text: &str, tables: &Tables, lexemes: &mut LexemeCache) -> Vec<Token> {
    let chars = normalize(text, tables);
    let mut tokenizer =
        Tokenizer { chars: &chars, tables, lexemes, tokens: Vec::new(), quoted: false };
    let mut index = 0;
    while index < chars.len() && !tokenizer.is_full() {
        index = tokenizer.step(index);
    }
    let mut tokens = tokenizer.tokens;
    // Quotes set words apart from their sentence only if the sentence has others.
    if tokens.iter().all(|token| token.quoted || matches!(token.shape, Shape::Mark(_))) {
        tokens.iter_mut().for_each(|token| token.quoted = false);
    }
    tokens
}

/// They lack an apostrophe, and are still two words.
const TWO_WORDS: [&str; 10] =
    ["cannot", "dont", "donts", "cant", "wont", "doesnt", "isnt", "arent", "mustnt", "shouldnt"];

fn mark_of(c: char) -> Option<Mark> {
    Some(match c {
        ',' => Mark::Comma,
        ';' => Mark::Semicolon,
        ':' => Mark::Colon,
        '—' | '–' => Mark::Dash,
        '→' | '⇒' => Mark::Arrow,
        '|' => Mark::Bar,
        '/' => Mark::Slash,
        '(' | '[' => Mark::Open,
        ')' | ']' => Mark::Close,
        '?' => Mark::Question,
        '.' | '!' => Mark::Stop,
        '✅' | '✓' | '✔' | '☑' | '👍' => Mark::Tick,
        '❌' | '✗' | '✘' | '✖' | '❎' | '🚫' | '⛔' | '👎' => Mark::Cross,
        _ => return None,
    })
}

struct Tokenizer<'a> {
    chars: &'a [NormalizedChar],
    tables: &'a Tables,
    lexemes: &'a mut LexemeCache,
    tokens: Vec<Token>,
    quoted: bool,
}

impl Tokenizer<'_> {
    /// A space, past the end.
    fn char_at(&self, index: usize) -> char {
        self.chars.get(index).map_or(' ', |it| it.c)
    }

    fn is_full(&self) -> bool {
        self.tokens.len() > MAX_TOKENS
    }

    fn run_end(&self, from: usize, limit: usize, holds: impl Fn(usize) -> bool) -> usize {
        (from..limit).find(|&index| !holds(index)).unwrap_or(limit)
    }

    /// Scans whatever starts at `index`, and returns its end.
    fn step(&mut self, index: usize) -> usize {
        match self.char_at(index) {
            '`' => self.code_span(index),
            '"' => {
                self.quoted = !self.quoted && !self.char_at(index + 1).is_whitespace();
                index + 1
            }
            _ if self.in_chunk(index) => {
                let end = self.run_end(index + 1, self.chars.len(), |at| self.in_chunk(at));
                self.chunk(index..end);
                end
            }
            _ => {
                self.symbol(index);
                index + 1
            }
        }
    }

    /// Whether the character can be part of a word, number, path or flag.
    fn in_chunk(&self, index: usize) -> bool {
        let digit = |at| self.char_at(at).is_ascii_digit();
        match self.char_at(index) {
            ',' => index > 0 && digit(index - 1) && (1..=3).all(|ahead| digit(index + ahead)),
            '`' | '"' | ';' | '|' | '(' | ')' | '[' | ']' => false,
            c if c.is_ascii() => c.is_ascii_graphic(),
            c => c.is_alphanumeric() || ('\u{300}'..'\u{370}').contains(&c),
        }
    }

    fn code_span(&mut self, open: usize) -> usize {
        let (count, tick) = (self.chars.len(), |at| self.char_at(at) == '`');
        let start = self.run_end(open, count, tick);
        let end = self.run_end(start, count, |at| !tick(at));
        if end == count {
            return start;
        }
        let after = self.run_end(end, count, tick);
        self.code(start..end);
        after
    }

    fn code(&mut self, range: Range<usize>) {
        let (mut index, second) = (range.start, self.tokens.len() + 1);
        while index < range.end && !self.is_full() {
            let end = self.run_end(index, range.end, |at| {
                let c = self.char_at(at);
                !c.is_whitespace() && !"\"'()[]{};,=".contains(c)
            });
            if end > index {
                self.push(index..end, Shape::Code);
            }
            index = end + 1;
        }
        self.tokens.iter_mut().skip(second).for_each(|token| token.continues_code = true);
    }

    fn chunk(&mut self, range: Range<usize>) {
        let Some(last) = range.clone().rfind(|&at| self.char_at(at).is_alphanumeric()) else {
            return self.bare_symbols(range);
        };
        let start = self.run_end(range.start, last, |at| {
            let (c, next) = (self.char_at(at), self.char_at(at + 1));
            let opens_path = (c == '~' && next == '/') || (c == '.' && next != '.');
            !(c.is_alphanumeric() || opens_path || matches!(c, '/' | '-' | '@' | '#'))
        });
        let end =
            self.run_end(last + 1, range.end, |at| matches!(self.char_at(at), '/' | '+' | '#'));
        (range.start..start).for_each(|at| self.symbol(at));
        if self.char_at(start).is_ascii_digit() {
            self.number(start..end);
        } else if self.is_literal(start..end) {
            self.push(start..end, Shape::Code);
        } else {
            self.words(start..end);
        }
        (end..range.end).for_each(|at| self.symbol(at));
    }

    fn bare_symbols(&mut self, range: Range<usize>) {
        match &*self.lower(range.clone()) {
            "-" | "--" | "---" => self.push(range, Shape::Mark(Mark::Dash)),
            "->" | "=>" | "-->" => self.push(range, Shape::Mark(Mark::Arrow)),
            "&" | "+" => self.push_as(range, "and"),
            _ => range.for_each(|at| self.symbol(at)),
        }
    }

    fn symbol(&mut self, index: usize) {
        let c = self.char_at(index);
        if c == '*' || c == MARKUP {
            return;
        }
        let (range, next) = (index..index + 1, self.char_at(index + 1));
        let before_number = || {
            [next, self.char_at(index + 2), self.char_at(index + 3)]
                .into_iter()
                .find(|c| !" =".contains(*c))
                .is_some_and(|c| c.is_ascii_digit() || c == '$')
        };
        match (c, mark_of(c)) {
            ('–', _) if next.is_ascii_digit() => self.push_as(range, "to"),
            (_, Some(mark)) => self.push(range, Shape::Mark(mark)),
            ('$' | '€' | '£', _) if before_number() => self.push(range, Shape::Word),
            ('%', _) => self.push_as(range, "percent"),
            ('+', _) if self.follows_amount(index) => self.push_as(range, "or-more"),
            ('<' | '≤', _) if before_number() => self.push_as(range, "under"),
            ('>' | '≥', _) if before_number() => self.push_as(range, "above"),
            _ => {}
        }
    }

    fn follows_amount(&self, index: usize) -> bool {
        let previous = self.char_at(index.wrapping_sub(1));
        (previous.is_ascii_digit() || previous == '%') && !self.char_at(index + 1).is_alphanumeric()
    }

    /// A number, a date or a version, then any unit written against it.
    fn number(&mut self, range: Range<usize>) {
        let end = self.run_end(range.start, range.end, |at| {
            let c = self.char_at(at);
            c.is_ascii_digit() || (".,:-/".contains(c) && self.char_at(at + 1).is_ascii_digit())
        });
        self.push(range.start..end, Shape::Number);
        self.words(end..range.end);
    }

    fn words(&mut self, range: Range<usize>) {
        let mut index = range.start;
        while index < range.end {
            let end = self.run_end(index, range.end, |at| {
                !self.char_at(at).is_ascii_punctuation() || self.char_at(at) == '\''
            });
            if end == index {
                self.symbol(index);
                index += 1;
                continue;
            }
            let first = self.tokens.len();
            self.word(index..end);
            self.tokens[first].hyphenated =
                index > 0 && first > 0 && self.char_at(index - 1) == '-';
            index = end;
        }
    }

    fn word(&mut self, range: Range<usize>) {
        let lower = self.lower(range.clone());
        let text = lower.as_str();
        let spelled_out = match text {
            "cannot" | "can't" | "cant" => Some(("can", "not")),
            "won't" | "wont" => Some(("will", "not")),
            "shan't" => Some(("shall", "not")),
            "ok'd" => return self.push_as(range, "okayed"),
            "don'ts" | "donts" => Some(("do", "nots")),
            _ if TWO_WORDS.contains(&text) => text.strip_suffix("nt").map(|verb| (verb, "not")),
            _ => text.strip_suffix("n't").map(|verb| (verb, "not")).or_else(|| {
                let (stem, ending) = text.rsplit_once('\'')?;
                let is = ["it", "that", "there", "what", "here", "he", "she"].contains(&stem);
                let rest = match ending {
                    "s" if is => "is",
                    "s" => "'s",
                    "re" => "are",
                    "m" => "am",
                    "ve" => "have",
                    "ll" => "will",
                    "d" => "would",
                    _ => return None,
                };
                Some((stem, rest))
            }),
        };
        match spelled_out {
            Some((first, second)) => {
                self.push_as(range.clone(), first);
                self.push_as(range, second);
            }
            // The country, not the pronoun.
            None if text == "us" && self.char_at(range.start + 1) == 'S' => {
                self.push_as(range, "usa")
            }
            None => self.push_token(range, lower, Shape::Word),
        }
    }

    fn lower(&self, range: Range<usize>) -> CompactString {
        let mut lower = CompactString::default();
        self.chars[range].iter().flat_map(|it| it.c.to_lowercase()).for_each(|c| lower.push(c));
        lower
    }

    /// A path, flag, address or identifier written without backticks.
    fn is_literal(&self, range: Range<usize>) -> bool {
        let has = |part: &[u8]| {
            let is_at =
                |at| (at..).zip(part).all(|(at, &byte)| self.char_at(at) == char::from(byte));
            (range.start..(range.end + 1).saturating_sub(part.len())).any(is_at)
        };
        matches!(self.char_at(range.start), '/' | '-' | '@' | '#' | '~')
            || matches!(self.char_at(range.end - 1), '/' | '+' | '#')
            || range.clone().any(|at| matches!(self.char_at(at), '.' | '_' | '=' | '@' | '\\'))
            || has(b"::")
            || (has(b"YYYY") && has(b"MM"))
    }

    fn push(&mut self, range: Range<usize>, shape: Shape) {
        self.push_token(range.clone(), self.lower(range), shape);
    }

    fn push_as(&mut self, range: Range<usize>, text: &str) {
        self.push_token(range, text.into(), Shape::Word);
    }

    fn push_token(&mut self, range: Range<usize>, text: CompactString, shape: Shape) {
        let capital = self.char_at(range.start).is_uppercase();
        self.tokens.push(Token {
            span: span_of(&self.chars[range]),
            lexeme: self.lexemes.get(text, shape, capital, self.tables),
            shape,
            capital,
            hyphenated: false,
            quoted: self.quoted,
            continues_code: false,
        });
    }
}
