//! A pattern for commands, however they are spelled. docs/enforce.md has the syntax.

use std::fmt;

use super::command::program_name;
use super::invocation::{Invocation, bundle, is_valued, syntax_of};
use super::parser::commands;

/// More words than this are a script, and would multiply its spellings.
const MAX_WORDS: usize = 10;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// In the order written.
    pub(super) parts: Vec<Part>,
    /// `!--dry-run`: options or operands that make the command a harmless one.
    pub(super) without: Vec<String>,
    /// A final `$`: no further operand.
    pub(super) is_closed: bool,
    /// A first `^`: not when a runner such as `uv run` starts it.
    pub is_direct: bool,
}

/// The choices for one word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Part(pub Vec<String>);

impl Part {
    /// It may stand anywhere, as an option may.
    pub fn is_flag(&self) -> bool {
        self.0[0].starts_with(['-', '@'])
    }

    fn matches(&self, word: &str) -> bool {
        // A branch may be named in full, and a folder with a final slash.
        let short = word.replace("refs/heads/", "");
        let short = Some(short.trim_end_matches('/')).filter(|it| !it.is_empty()).unwrap_or(word);
        self.0.iter().any(|it| wildcard_matches(it, word) || wildcard_matches(it, short))
    }
}

/// Whether `text` is `pattern`, in which each `*` stands for any characters.
pub(crate) fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let Some((opening, last)) = pattern.rsplit_once('*') else { return pattern == text };
    let mut pieces = opening.split('*');
    let rest = pieces.next().and_then(|first| text.strip_prefix(first));
    let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
    rest.is_some_and(|it| it.ends_with(last))
}

impl Pattern {
    pub fn parse(text: &str) -> Self {
        let mut pattern = Self::default();
        for word in text.split_whitespace() {
            match (word, word.strip_prefix('!')) {
                ("^", _) => pattern.is_direct = true,
                ("$", _) => pattern.is_closed = true,
                (_, Some(harmless)) => pattern.without.push(harmless.into()),
                _ => pattern.parts.push(Part(word.split('|').map(String::from).collect())),
            }
        }
        pattern
    }

    /// The pattern for one command as a document gives it, with placeholders.
    /// `None` if a pattern would say more or less than the text does.
    pub fn of_example(text: &str) -> Option<Self> {
        let is_placeholder = |word: &str| {
            matches!(word, "..." | "…")
                || word.starts_with(['<', '[', '{']) && word.ends_with(['>', ']', '}'])
        };
        let written = text.trim_start_matches("$ ").split_whitespace();
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:=+,~*".contains(c);
        // In `git add *` the star is the shell's, and does not stand for any operand.
        let word = |it| match is_placeholder(it) {
            true => Some("*"),
            false => Some(it).filter(|it| *it != "*" && it.chars().all(is_plain)),
        };
        let mut words: Vec<_> = written.map(word).collect::<Option<_>>()?;
        while words.pop_if(|it| *it == "*").is_some() {}
        words.first().filter(|it| !it.contains(['*', '=']) && !it.starts_with('-'))?;
        let has_value = words.windows(2).any(|pair| is_valued(&words, pair[0]));
        (words.len() <= MAX_WORDS && !has_value).then(|| Self::parse(&words.join(" ")))
    }

    /// One pattern for each of the programs that it names.
    pub fn by_program(&self) -> impl Iterator<Item = Self> {
        self.parts.first().into_iter().flat_map(|it| &it.0).map(|program| {
            let mut single = self.clone();
            single.parts[0] = Part(vec![program.clone()]);
            single
        })
    }

    /// The first of the programs that it names.
    pub fn program(&self) -> &str {
        self.parts.first().map_or("", |it| &it.0[0])
    }

    pub fn word_count(&self) -> usize {
        self.parts.len()
    }

    /// Whether a command of `line` matches.
    pub fn is_in(&self, line: &str) -> bool {
        commands(line).iter().flat_map(Invocation::all_of).any(|it| self.matches(&it))
    }

    pub fn matches(&self, command: &Invocation) -> bool {
        let mut flags = self.parts.iter().filter(|it| it.is_flag());
        let is_harmless = |word: &String| has(command, word) || command.words[1..].contains(word);
        !(self.is_direct && command.is_indirect)
            && self.has_words_of(command)
            && flags.all(|part| part.0.iter().any(|it| has(command, it)))
            && !command.has_flag("--help")
            && !self.without.iter().any(is_harmless)
    }

    fn has_words_of(&self, command: &Invocation) -> bool {
        let mut parts = self.parts.iter().filter(|it| !it.is_flag());
        let mut words = command.words.iter();
        let is_program = |(part, word): (&Part, &String)| {
            part.0.iter().any(|it| wildcard_matches(&program_name(it).to_lowercase(), word))
        };
        let mut follows_star = false;
        parts.next().zip(words.next()).is_some_and(is_program)
            && parts.all(|part| match std::mem::replace(&mut follows_star, part.0 == ["*"]) {
                true => words.any(|it| part.matches(it)),
                false => words.next().is_some_and(|it| part.matches(it)),
            })
            && !(self.is_closed && words.next().is_some())
    }
}

/// `flag`, and the other spellings that the program of `words` has for it.
pub(super) fn spellings(words: &[impl AsRef<str>], flag: &str) -> Vec<String> {
    let groups = syntax_of(words).flat_map(|it| &it.same);
    let others = groups.filter(|group| group.iter().any(|it| it == flag)).flatten();
    [flag.to_owned()].into_iter().chain(others.filter(|it| *it != flag).cloned()).collect()
}

fn has(command: &Invocation, flag: &str) -> bool {
    if let Some(letters) = bundle(&command.words, flag) {
        return letters.chars().all(|letter| has(command, &format!("-{letter}")));
    }
    spellings(&command.words, flag).iter().any(|spelling| {
        let name = |given: &str| given.split_once('=').is_some_and(|it| it.0 == spelling);
        let operands = command.words.iter().skip(1).filter(|_| spelling.starts_with('+'));
        command.flags.iter().chain(operands).any(|it| wildcard_matches(spelling, it) || name(it))
    })
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut words = Vec::from_iter(self.is_direct.then(|| "^".to_owned()));
        words.extend(self.parts.iter().map(|it| it.0.join("|")));
        words.extend(self.is_closed.then(|| "$".into()));
        words.extend(self.without.iter().map(|it| format!("!{it}")));
        out.write_str(&words.join(" "))
    }
}
