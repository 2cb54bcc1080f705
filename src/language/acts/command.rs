//! Finds the actions that a shell command performs.

use std::borrow::Cow;

use super::act::{Act, Ruling};
use crate::rules::{CommandPattern, Tables, Takes, ValueSource, spelling};
use crate::shell::{Command, example_commands};

/// These bound the work that one hostile line can cause.
const MAX_LINE_BYTES: usize = 2_000;
const MAX_COMMANDS: usize = 64;

/// An action that a command performs.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Deed {
    action: usize,
    values: Vec<String>,
    /// The command says no more than this. `git push --tags` is a push, but not any push.
    is_whole: bool,
}

/// A command's arguments, sorted.
#[derive(Default)]
struct Arguments<'a> {
    /// Each with its value. A cluster such as `-uf` is also here letter by letter.
    options: Vec<(String, Option<&'a str>)>,
    operands: Vec<&'a str>,
    /// The options, with a cluster counted by its letters.
    option_count: usize,
}

impl<'a> Arguments<'a> {
    fn of(mut words: impl Iterator<Item = &'a str>, valued: &[String]) -> Self {
        let mut sorted = Self::default();
        let is_valued = |option: &str| valued.iter().any(|it| it == option);
        while let Some(word) = words.next() {
            if word == "--" {
                sorted.options.push((word.to_owned(), None));
                sorted.option_count += 1;
                sorted.operands.extend(&mut words);
            } else if let Some(letters) = word.strip_prefix('-').filter(|it| !it.is_empty()) {
                let (name, given) =
                    word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
                let is_cluster =
                    letters.len() > 1 && letters.bytes().all(|it| it.is_ascii_alphabetic());
                if is_cluster && !is_valued(word) {
                    sorted.options.push((word.to_owned(), None));
                    sorted.add_cluster(letters, &mut words, is_valued);
                } else {
                    let value = given.or_else(|| is_valued(name).then(|| words.next())?);
                    sorted.options.push((name.to_owned(), value));
                    sorted.option_count += 1;
                }
            } else {
                sorted.operands.push(word);
            }
        }
        sorted
    }

    /// A letter that takes a value ends the cluster: `-am text`, `-mtext`.
    fn add_cluster(
        &mut self,
        letters: &'a str,
        words: &mut impl Iterator<Item = &'a str>,
        is_valued: impl Fn(&str) -> bool,
    ) {
        for (at, letter) in letters.char_indices() {
            let (name, rest) = (format!("-{letter}"), &letters[at + 1..]);
            self.option_count += 1;
            if is_valued(&name) {
                let value = if rest.is_empty() { words.next() } else { Some(rest) };
                return self.options.push((name, value));
            }
            self.options.push((name, None));
        }
    }

    fn has(&self, choices: &[String]) -> bool {
        let options = self.options.iter().map(|it| it.0.as_str());
        options.chain(self.operands.iter().copied()).any(|it| is_among(it, choices))
    }

    /// The values that `pattern` finds, and whether it accounts for every argument.
    fn matched(&self, program: &str, pattern: &CommandPattern) -> Option<(Vec<String>, bool)> {
        let (subcommands, rest) = self.operands.split_at_checked(pattern.words.len() - 1)?;
        let holds = subcommands.iter().zip(&pattern.words[1..]).all(|it| is_among(it.0, it.1))
            && pattern.flags.iter().all(|it| self.has(it))
            && !self.has(&pattern.without);
        let (mut values, mut unread) = (Vec::new(), self.option_count + rest.len());
        match pattern.value.as_ref().filter(|_| holds) {
            None => {}
            Some(ValueSource::Program) => values.push(program),
            Some(ValueSource::Fixed(value)) => values.push(value),
            Some(ValueSource::Operands { skipped }) => {
                values.extend(rest.iter().skip(*skipped));
                unread -= rest.len();
            }
            Some(ValueSource::Option(names)) => {
                values.extend(
                    self.options.iter().filter(|it| names.contains(&it.0)).flat_map(|it| it.1),
                );
                unread = unread.saturating_sub(values.len());
            }
        }
        holds.then(|| {
            (values.into_iter().map(String::from).collect(), unread <= pattern.flags.len())
        })
    }
}

fn is_among(word: &str, choices: &[String]) -> bool {
    choices
        .iter()
        .any(|it| it.strip_suffix('*').map_or(it == word, |prefix| word.starts_with(prefix)))
}

/// The branch that `+HEAD:refs/heads/main` or `origin/main` names.
pub(super) fn branch_of(reference: &str) -> &str {
    let name = reference.rsplit(':').next().unwrap_or(reference).trim_start_matches('+');
    let prefixes = ["refs/heads/", "origin/", "upstream/"];
    prefixes.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name)
}

/// Every action that `command` performs, the wider ones too: a forced push is also a push.
fn deeds_of(command: &Command, tables: &Tables) -> Vec<Deed> {
    let program = command.program();
    let arguments = Arguments::of(command.arguments(), tables.actions.valued_options(program));
    if command.arguments().any(|it| it == "--help") {
        return Vec::new();
    }
    let matched = |pattern: &CommandPattern| match &pattern.words[..] {
        [programs, ..] if is_among(program, programs) => arguments.matched(program, pattern),
        // `sudo` stands before the program.
        [programs] if pattern.flags.is_empty() => {
            let wraps = command.prefix.iter().any(|it| is_among(&it.text, programs));
            wraps.then(|| (Vec::new(), false))
        }
        _ => None,
    };
    let deeds = tables.actions.iter().enumerate().filter_map(|(action, row)| {
        let (mut values, is_whole) = row.commands.iter().find_map(matched)?;
        if row.takes == Takes::Branch {
            values.iter_mut().for_each(|it| *it = branch_of(it).to_owned());
        }
        let lacks_value = values.is_empty() && (row.is_setting || row.takes == Takes::Path);
        (!lacks_value).then_some(Deed { action, values, is_whole })
    });
    deeds.collect()
}

/// Whether a row has commands of this program.
pub(super) fn is_known_program(word: &str, tables: &Tables) -> bool {
    tables.actions.iter().flat_map(|it| &it.commands).any(|it| is_among(word, &it.words[0]))
}

/// The "reset" of `reset --hard`, which people write without its program.
pub(super) fn is_known_subcommand(word: &str, tables: &Tables) -> bool {
    let patterns = tables.actions.iter().flat_map(|it| &it.commands);
    patterns.filter_map(|it| it.words.get(1)).any(|it| is_among(word, it))
}

/// A line that starts a script as Windows does, `.\ops\deploy.ps1`, with its offsets unchanged.
pub(super) fn with_slashes(line: &str) -> Cow<'_, str> {
    if line.trim_start().starts_with(".\\") { line.replace('\\', "/").into() } else { line.into() }
}

/// What a command line in a document says, if its context gives it `ruling`.
///
/// To order a command is to order all that it does. To forbid one forbids no more than was written.
pub(crate) fn acts_of_line(line: &str, ruling: Ruling, tables: &Tables) -> Vec<Act> {
    let line = &*with_slashes(&line[..line.floor_char_boundary(MAX_LINE_BYTES)]);
    let run = tables.actions.iter().position(|it| it.takes == Takes::Command);
    let mut acts = Vec::new();
    for mut command in example_commands(line).into_iter().take(MAX_COMMANDS) {
        for word in command.words.iter_mut().filter(|it| !it.span.is_empty()) {
            word.text = spelling::with_hyphens(&line[word.span.clone()]).into_owned();
        }
        let span = command.words[0].span.clone();
        let mut deeds = deeds_of(&command, tables);
        if ruling.restricts() {
            deeds.retain(|it| it.is_whole && !tables.actions[it.action].is_setting);
        }
        let all: Vec<_> = deeds.iter().map(|it| it.action).collect();
        deeds.retain(|it| {
            !all.iter().any(|&other| other != it.action && tables.actions.covers(it.action, other))
        });
        if let Some(run) = run.filter(|_| deeds.is_empty() || !ruling.restricts()) {
            let words: Vec<_> = command.words.iter().map(|it| it.text.as_str()).collect();
            deeds.push(Deed { action: run, values: vec![words.join(" ")], is_whole: true });
        }
        acts.extend(deeds.into_iter().map(|it| Act {
            lines: vec![spelling::with_hyphens(line.trim()).into_owned()],
            ..Act::new(it.action, ruling, it.values, span.clone())
        }));
    }
    acts
}
