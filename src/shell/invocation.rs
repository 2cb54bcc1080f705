//! A command as its program reads it: operands apart from options, and bundles taken apart.

use super::command::{Command, PREFIXES, Syntax, Word, is_launcher};

/// `uv run python -m twine` is two deep.
const MAX_RUNNERS: usize = 4;
/// A longer prefix is a script's keywords and assignments, in which a wrapper is not looked for.
const MAX_PREFIX: usize = 8;

#[derive(Debug, Clone, Default)]
pub(crate) struct Invocation {
    /// The program without its folder and in small letters, since its case may not count, and then its subcommands and operands.
    pub words: Vec<String>,
    /// Its options, with the `NAME=value` settings that it is given.
    pub(super) flags: Vec<String>,
    /// Another program starts it, as in `uv run pytest`.
    pub(super) is_indirect: bool,
}

/// What is known of the program of `words`, and of its subcommand.
pub(super) fn syntax_of<S: AsRef<str>>(
    words: &[S],
) -> impl Iterator<Item = &'static Syntax> + use<S> {
    let key = |count| Some(words.get(..count)?.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    [1, 2].map(|count| PREFIXES.program.get(&key(count)?.join(" "))).into_iter().flatten()
}

pub(super) fn is_valued(words: &[impl AsRef<str>], option: &str) -> bool {
    syntax_of(words).any(|it| it.valued.iter().any(|valued| valued == option))
}

/// The letters of `-rf`, if the program of `words` takes them for options.
pub(super) fn bundle<'a>(words: &[impl AsRef<str>], option: &'a str) -> Option<&'a str> {
    let letters = option.strip_prefix('-').filter(|it| it.len() > 1 && !it.starts_with('-'))?;
    syntax_of(words).any(|it| it.bundles).then_some(letters)
}

impl Invocation {
    /// The command itself, then each wrapper around it and each program that it starts in turn.
    pub fn all_of(command: &Command) -> Vec<Self> {
        let line: Vec<&Word> = command.prefix.iter().chain(&command.words).collect();
        let read = |start: usize, is_indirect| Self {
            is_indirect,
            ..Self::read(&line[start..], &command.assignments)
        };
        let mut start = command.prefix.len();
        let mut all = vec![read(start, false)];
        let wrappers = (0..start.min(MAX_PREFIX)).filter(|&at| is_launcher(line[at].file_name()));
        all.extend(wrappers.map(|at| read(at, false)));
        for _ in 0..MAX_RUNNERS {
            let Some(skipped) = started_by(&line[start..]) else { break };
            start += skipped;
            all.push(read(start, true));
        }
        all
    }

    fn read(line: &[&Word], assignments: &[String]) -> Self {
        let (mut words, mut flags) =
            (vec![line[0].file_name().to_lowercase()], assignments.to_vec());
        let mut rest = line[1..].iter().map(|it| it.text.as_str());
        while let Some(word) = rest.next() {
            let mut takes_value = is_valued(&words, word);
            if word == "--" {
                flags.push(word.into());
                words.extend(rest.by_ref().map(String::from));
            } else if let Some(letters) = bundle(&words, word) {
                for (at, letter) in letters.char_indices() {
                    flags.push(format!("-{letter}"));
                    // What follows such a letter is its value: `-mnote`.
                    if is_valued(&words, &format!("-{letter}")) {
                        takes_value = at + 1 == letters.len();
                        break;
                    }
                }
            // A toolchain comes before the subcommand: `cargo +nightly publish`.
            } else if word.len() > 1 && word.starts_with('-')
                || words == ["cargo"] && word.starts_with('+')
            {
                flags.push(word.into());
            } else {
                words.push(word.into());
            }
            let value = takes_value.then(|| rest.next()).flatten();
            flags.extend(value.filter(|_| words.len() == 1 && word == "-c").map(String::from));
        }
        Self { words, flags, is_indirect: false }
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|it| it == flag)
    }

    /// Spells out what git takes from the branch that is checked out: `git push` pushes it.
    pub fn set_branch(&mut self, branch: &str) {
        self.flags.push(format!("@{branch}"));
        if !self.words.iter().take(2).eq(["git", "push"]) {
            return;
        }
        if self.words.len() < 4 && !["--tags", "--delete", "-d"].iter().any(|it| self.has_flag(it))
        {
            self.words.resize(3, "origin".into());
            self.words.push(branch.into());
        }
        for refspec in self.words.iter_mut().skip(3) {
            if matches!(refspec.trim_start_matches('+'), "HEAD" | "@") {
                *refspec = refspec.trim_end_matches(|c| c != '+').to_owned() + branch;
            }
        }
    }
}

/// Where the program that `line` starts stands in it, if its own program is a runner.
fn started_by(line: &[&Word]) -> Option<usize> {
    let program = [line[0].file_name()];
    let syntax = syntax_of(&program).next()?;
    let (mut at, mut is_running) = (1, syntax.runs.iter().any(String::is_empty));
    loop {
        let word = &line.get(at)?.text;
        if syntax.runs.contains(word) {
            is_running = true;
        } else if !word.starts_with('-') {
            return (is_running && !syntax.own.contains(word)).then_some(at);
        }
        at += 1 + usize::from(is_valued(&program, word));
    }
}
