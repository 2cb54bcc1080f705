//! Tells which of a project's scripts and tasks a command line runs. Nothing is ever executed.

use super::arguments::arguments;
use crate::document::span_of;
use crate::project::Runner;
use crate::rules::ecosystems::ArgumentKind;
use crate::rules::spelling::with_hyphens;
use crate::rules::truth::{List, TruthRules};
use crate::shell::{Command, Word, example_commands};

/// The rest of a longer line is not read.
pub(super) const MAX_WORDS: usize = 200;

/// Every `&str` is a slice of the line.
#[derive(Debug)]
pub(super) enum Call<'a> {
    ChangeFolder(&'a str),
    Script(&'a str),
    Task(Task<'a>),
    /// A file, a package or a target that some other program is given.
    Argument(ArgumentKind, &'a str),
    /// A package manager installs what the project lists.
    Install(&'a str),
    /// Something after which the working folder is not this project's.
    Leave,
}

#[derive(Debug, Clone)]
pub(super) struct Task<'a> {
    pub runner: Runner,
    pub name: &'a str,
    pub scope: Scope<'a>,
    /// `pnpm x` runs the program `x` if there is no such script.
    pub may_be_program: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope<'a> {
    Here,
    Folder(&'a str),
    Manifest(&'a str),
    Workspace(&'a str),
    AnyWorkspace,
}

pub(super) fn calls<'a>(line: &'a str, rules: &TruthRules) -> Vec<Call<'a>> {
    let commands = example_commands(&line[..end_of_reading(line)]);
    commands.iter().filter_map(|it| calls_of(it, line, rules)).flatten().collect()
}

/// Whether a command that [`calls`] would give starts after the words that it reads.
pub(super) fn has_unread_calls(line: &str, rules: &TruthRules) -> bool {
    let end = end_of_reading(line);
    let is_unread_call = |command: &Command| {
        command.words[0].span.start >= end
            && calls_of(command, line, rules).is_some_and(|it| !it.is_empty())
    };
    end < line.len() && example_commands(line).iter().any(is_unread_call)
}

fn end_of_reading(line: &str) -> usize {
    line.split_whitespace().nth(MAX_WORDS).map_or(line.len(), |it| span_of(line, it).start)
}

fn calls_of<'a>(command: &Command, line: &'a str, rules: &TruthRules) -> Option<Vec<Call<'a>>> {
    // With these a wrapper changes folder, and a shell takes its script from standard input.
    let hides_target =
        |it: &Word| matches!(&*it.text, "-C" | "-D" | "-s") || it.text.starts_with("--chdir");
    if command.prefix.iter().any(hides_target) {
        return None;
    }
    let words = command.words.iter().take(MAX_WORDS);
    let words: Vec<_> = words.map(|it| &line[it.span.clone()]).collect();
    let calls =
        if command.is_shell_script() { script(words[0], rules) } else { read(&words, rules) };
    let arguments = arguments(&words).into_iter().map(|(kind, word)| Call::Argument(kind, word));
    Some(calls.into_iter().flatten().chain(arguments).collect())
}

fn read<'a>(words: &[&'a str], rules: &TruthRules) -> Option<Vec<Call<'a>>> {
    let start =
        words.iter().position(|it| !it.contains('=') && !rules.list(List::Wrappers).has(it))?;
    let one = |call| Some(vec![call]);
    match words[start..] {
        ["cd" | "pushd", folder, ..] => one(Call::ChangeFolder(folder)),
        ["ssh" | "mkdir", ..] | ["git", "clone", ..] => one(Call::Leave),
        [manager @ ("uv" | "poetry" | "pipenv" | "pdm"), "install" | "sync", ..] => {
            one(Call::Install(manager))
        }
        ["uv" | "poetry" | "pipenv" | "pdm" | "go" | "deno", "run", program, ..] => {
            read(&words[start + 2..], rules).or_else(|| script(program, rules))
        }
        [manager @ ("npm" | "pnpm" | "yarn" | "bun"), ref rest @ ..] => node(manager, rest, rules),
        ["make" | "gmake", ref rest @ ..] => Some(make(rest)),
        ["just", ref rest @ ..] => one(just(rest)?),
        [program, ref rest @ ..]
            if rules.list(List::Interpreters).has(program)
                && !program.starts_with(char::is_uppercase) =>
        {
            script(
                rest.iter()
                    .find(|it| !matches!(**it, "-u" | "-x" | "--test" | "--watch" | "-File"))?,
                rules,
            )
        }
        [program, ..]
            if program.starts_with("./")
                && !program[2..].contains('.')
                && !program.ends_with('/') =>
        {
            one(Call::Script(program))
        }
        [program, ..]
            if program.contains('/')
                && (program.starts_with("./")
                    || program.ends_with(".sh")
                    || words.get(start + 1).is_some_and(|it| it.starts_with("--"))) =>
        {
            script(program, rules)
        }
        _ => None,
    }
}

fn script<'a>(word: &'a str, rules: &TruthRules) -> Option<Vec<Call<'a>>> {
    rules.list(List::ScriptEndings).has(word.rsplit_once('.')?.1).then(|| vec![Call::Script(word)])
}

/// The words that are no options. `valued` says what an option that takes a value does to the scope.
fn operands<'a>(
    words: &[&'a str],
    scope: &mut Scope<'a>,
    valued: impl Fn(&str) -> Option<fn(&'a str) -> Scope<'a>>,
) -> Vec<&'a str> {
    let (mut operands, mut words) = (Vec::new(), words.iter().take_while(|it| **it != "--"));
    while let Some(&word) = words.next() {
        let (option, value) = word.split_once('=').map_or((word, None), |it| (it.0, Some(it.1)));
        let option = with_hyphens(option);
        match valued(&option) {
            Some(set) => {
                let value = value.or_else(|| words.next().copied()).unwrap_or("");
                *scope = set(value.trim_matches(['"', '\'']));
            }
            None if option.starts_with('-') && word.len() > 1 || value.is_some() => {}
            None => operands.push(word),
        }
    }
    operands
}

fn node<'a>(manager: &'a str, words: &[&'a str], rules: &TruthRules) -> Option<Vec<Call<'a>>> {
    let has = |options: &[&str]| words.iter().any(|it| options.contains(&&*with_hyphens(it)));
    let everywhere =
        has(&["-r", "--recursive", "--workspaces", "-ws"]) || manager == "pnpm" && has(&["-w"]);
    let mut scope = Scope::Here;
    let operands = operands(words, &mut scope, |option| match option {
        "-C" | "--dir" | "--prefix" | "--cwd" => Some(Scope::Folder),
        "--filter" | "-F" | "--workspace" => Some(Scope::Workspace),
        "-w" if manager == "npm" => Some(Scope::Workspace),
        _ => None,
    });
    let operands = match operands[..] {
        ["workspace", name, ref rest @ ..] if manager == "yarn" => {
            scope = Scope::Workspace(name);
            rest
        }
        _ => &operands,
    };
    if everywhere {
        scope = Scope::AnyWorkspace;
    }
    let own = match manager {
        "pnpm" => Some(List::PnpmCommands),
        "yarn" => Some(List::YarnCommands),
        "bun" => Some(List::BunCommands),
        _ => None,
    };
    let (name, may_be_program) = match *operands {
        ["install" | "i" | "ci"] if scope == Scope::Here && !has(&["-g", "--global"]) => {
            return Some(vec![Call::Install(manager)]);
        }
        ["create" | "init", ..] => return Some(vec![Call::Leave]),
        _ if has(&["--if-present"]) => return None,
        ["run" | "run-script", name, ..] => (name, matches!(manager, "yarn" | "bun")),
        ["run" | "t"] => return None,
        [name @ ("test" | "start"), ..] if manager == "npm" => (name, false),
        [name, ..] if own.is_some_and(|own| !rules.list(own).has(name)) => (name, true),
        _ => return None,
    };
    let task = || vec![Call::Task(Task { runner: Runner::Node, name, scope, may_be_program })];
    Some(script(name, rules).filter(|_| manager == "bun").unwrap_or_else(task))
}

fn make<'a>(words: &[&'a str]) -> Vec<Call<'a>> {
    let mut scope = Scope::Here;
    let targets = operands(words, &mut scope, |option| match option {
        "-C" | "--directory" => Some(Scope::Folder),
        "-f" | "--file" => Some(Scope::Manifest),
        _ => None,
    });
    let targets = targets.into_iter().filter(|it| it.parse::<u32>().is_err());
    targets
        .map(|name| Call::Task(Task { runner: Runner::Make, name, scope, may_be_program: false }))
        .collect()
}

/// Only the first word is a recipe: the rest may be its arguments.
fn just<'a>(words: &[&'a str]) -> Option<Call<'a>> {
    let mut scope = Scope::Here;
    let valued =
        |option: &str| matches!(option, "-f" | "--justfile").then_some(Scope::Manifest as _);
    let name = operands(words, &mut scope, valued).first()?.split("::").next()?;
    let is_plain = scope != Scope::Here || !words.first()?.starts_with('-');
    is_plain.then_some(Call::Task(Task {
        runner: Runner::Just,
        name,
        scope,
        may_be_program: false,
    }))
}
