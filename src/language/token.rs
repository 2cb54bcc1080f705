//! Splits text into words, code and punctuation, whatever quotes and widths it was typed with.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Word,
    Number,
    /// Part of a code span, or a path, flag or identifier in prose.
    Code,
    Mark(Mark),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Comma,
    Semicolon,
    Colon,
    Dash,
    Arrow,
    Bar,
    Slash,
    Open,
    Close,
    Question,
    Stop,
    Tick,
    Cross,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub span: Range<usize>,
    /// Lower case, with contractions spelled out.
    pub text: String,
    pub shape: Shape,
    pub capital: bool,
    /// Joined to the word before by a hyphen.
    pub glued: bool,
    pub quoted: bool,
    /// In a code span, and not its first word.
    pub continues_code: bool,
}

pub(super) fn tokenize(text: &str) -> Vec<Token> {
    let mut in_escape = false;
    let chars = text.char_indices().filter(|&(at, c)| {
        // A colour code pasted from a terminal would otherwise fuse with the word after it.
        let skipped = in_escape || text[at..].starts_with("\u{1b}[");
        in_escape = skipped && (c.is_ascii_digit() || "\u{1b}[;".contains(c));
        !(is_invisible(c) || in_escape || (skipped && c == 'm'))
    });
    let mut scanner = Scanner {
        chars: chars.map(|(at, c)| Letter { at, end: at + c.len_utf8(), c: fold(c) }).collect(),
        tokens: Vec::new(),
        quoted: false,
    };
    scanner.scan();
    let mut tokens = scanner.tokens;
    // Quotes set words apart from their sentence only if the sentence has others.
    if tokens.iter().all(|token| token.quoted || matches!(token.shape, Shape::Mark(_))) {
        tokens.iter_mut().for_each(|token| token.quoted = false);
    }
    tokens
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}')
}

/// The plain character that `c` is a typographic form of.
pub(super) fn fold(c: char) -> char {
    match c {
        '‘' | '’' | 'ʼ' | '´' => '\'',
        '“' | '”' | '„' | '«' | '»' => '"',
        '‐' | '‑' | '−' => '-',
        _ => narrow(c),
    }
}

/// The ASCII character that a full-width one stands for.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        _ => c,
    }
}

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

#[derive(Clone, Copy)]
struct Letter {
    at: usize,
    end: usize,
    c: char,
}

struct Scanner {
    chars: Vec<Letter>,
    tokens: Vec<Token>,
    quoted: bool,
}

impl Scanner {
    fn char_at(&self, index: usize) -> char {
        self.chars.get(index).map_or(' ', |letter| letter.c)
    }

    fn run_end(&self, from: usize, limit: usize, holds: impl Fn(usize) -> bool) -> usize {
        (from..limit).find(|&index| !holds(index)).unwrap_or(limit)
    }

    fn scan(&mut self) {
        let mut index = 0;
        while index < self.chars.len() {
            index = match self.char_at(index) {
                '`' => self.code_span(index),
                '"' => {
                    self.quoted = !self.quoted && !self.char_at(index + 1).is_whitespace();
                    index + 1
                }
                _ if self.in_chunk(index) => {
                    let end = self.run_end(index, self.chars.len(), |at| self.in_chunk(at));
                    self.chunk(index..end);
                    end
                }
                _ => {
                    self.symbol(index);
                    index + 1
                }
            };
        }
    }

    /// Whether the character can be part of a word, number, path or flag.
    fn in_chunk(&self, index: usize) -> bool {
        let digit = |at| self.char_at(at).is_ascii_digit();
        match self.char_at(index) {
            ',' => index > 0 && digit(index - 1) && (1..=3).all(|ahead| digit(index + ahead)),
            '`' | '"' | ';' | '|' | '(' | ')' | '[' | ']' => false,
            c => c.is_alphanumeric() || c.is_ascii_graphic() || ('\u{300}'..'\u{370}').contains(&c),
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
        while index < range.end {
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
            !(c.is_alphanumeric() || opens_path || "/-@#".contains(c))
        });
        let end = self.run_end(last + 1, range.end, |at| "/+#".contains(self.char_at(at)));
        (range.start..start).for_each(|at| self.symbol(at));
        let core: String = self.chars[start..end].iter().map(|letter| letter.c).collect();
        if core.starts_with(|c: char| c.is_ascii_digit()) {
            self.number(start..end);
        } else if is_literal(&core) {
            self.push(start..end, Shape::Code);
        } else {
            self.words(start..end);
        }
        (end..range.end).for_each(|at| self.symbol(at));
    }

    fn bare_symbols(&mut self, range: Range<usize>) {
        let symbols: String = self.chars[range.clone()].iter().map(|letter| letter.c).collect();
        match symbols.as_str() {
            "-" | "--" | "---" => self.push(range, Shape::Mark(Mark::Dash)),
            "->" | "=>" | "-->" => self.push(range, Shape::Mark(Mark::Arrow)),
            "&" | "+" => self.push_as(range, "and"),
            _ => range.for_each(|at| self.symbol(at)),
        }
    }

    fn symbol(&mut self, index: usize) {
        let c = self.char_at(index);
        let (range, next) = (index..index + 1, self.char_at(index + 1));
        let before_number = [next, self.char_at(index + 2), self.char_at(index + 3)]
            .into_iter()
            .find(|c| !" =".contains(*c))
            .is_some_and(|c| c.is_ascii_digit() || c == '$');
        match (c, mark_of(c)) {
            ('–', _) if next.is_ascii_digit() => self.push_as(range, "to"),
            (_, Some(mark)) => self.push(range, Shape::Mark(mark)),
            ('$' | '€' | '£', _) if before_number => self.push(range, Shape::Word),
            ('%', _) => self.push_as(range, "percent"),
            ('+', _) if self.follows_amount(index) => self.push_as(range, "or-more"),
            ('<' | '≤', _) if before_number => self.push_as(range, "under"),
            ('>' | '≥', _) if before_number => self.push_as(range, "above"),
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
            self.tokens[first].glued = index > 0 && first > 0 && self.char_at(index - 1) == '-';
            index = end;
        }
    }

    fn word(&mut self, range: Range<usize>) {
        let text = self.lower(range.clone());
        let spelled_out = match text.as_str() {
            "cannot" | "can't" => Some(("can", "not")),
            "won't" => Some(("will", "not")),
            "shan't" => Some(("shall", "not")),
            "ok'd" => return self.push_as(range, "okayed"),
            "dont" => Some(("do", "not")),
            "don'ts" | "donts" => Some(("do", "nots")),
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
            None => self.push_token(range, text, Shape::Word),
        }
    }

    fn lower(&self, range: Range<usize>) -> String {
        self.chars[range].iter().flat_map(|letter| letter.c.to_lowercase()).collect()
    }

    fn push(&mut self, range: Range<usize>, shape: Shape) {
        self.push_token(range.clone(), self.lower(range), shape);
    }

    fn push_as(&mut self, range: Range<usize>, text: &str) {
        self.push_token(range, text.to_owned(), Shape::Word);
    }

    fn push_token(&mut self, range: Range<usize>, text: String, shape: Shape) {
        let (first, last) = (self.chars[range.start], self.chars[range.end - 1]);
        self.tokens.push(Token {
            span: first.at..last.end,
            text,
            shape,
            capital: first.c.is_uppercase(),
            glued: false,
            quoted: self.quoted,
            continues_code: false,
        });
    }
}

/// A path, flag, address or identifier written without backticks.
fn is_literal(chunk: &str) -> bool {
    chunk.starts_with(['/', '-', '@', '#', '~'])
        || chunk.ends_with(['/', '+', '#'])
        || chunk.contains(['.', '_', '=', '@', '\\'])
        || chunk.contains("::")
        || (chunk.contains("YYYY") && chunk.contains("MM"))
}
