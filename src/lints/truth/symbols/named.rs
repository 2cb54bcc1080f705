//! Finds the functions, types, flags and variables that a file names.

use std::ops::Range;

use crate::document::span_of;
use crate::lints::secret;
use crate::lints::truth::mentions::{Form, words_in};
use crate::lints::truth::{ProjectContext, commands};
use crate::project::is_source;
use crate::rules::ecosystems::ECOSYSTEMS;
use crate::rules::truth::List;
use crate::shell::example_commands;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A function or a type.
    Name,
    /// An environment variable or a constant.
    Variable,
    Flag,
}

#[derive(Debug)]
pub(super) struct Symbol<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub span: Range<usize>,
    /// The code that it is part of, around which the sentence is read.
    pub place: Range<usize>,
}

impl Symbol<'_> {
    /// The ways in which code may write it.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = vec![self.name.to_owned()];
        if self.kind == Kind::Flag {
            let bare = &self.name[2..];
            spellings.push(bare.into());
            spellings.extend(cases(bare));
            spellings.extend(bare.strip_prefix("no-").into_iter().flat_map(cases));
        }
        spellings
    }

    /// The `Status` of `Status::Queued` or `Status.queued`.
    pub fn owner<'t>(&self, text: &'t str) -> Option<&'t str> {
        let before = &text[self.place.start.min(self.span.start)..self.span.start];
        let path = before.strip_suffix("::").or(before.strip_suffix('.'))?;
        path.rsplit([':', '.']).next().filter(|it| it.starts_with(char::is_uppercase))
    }

    /// Another name from the code, written as this one is.
    pub fn respelled(&self, name: &str) -> String {
        match self.kind {
            Kind::Flag => format!("--{}", name.trim_start_matches('-').replace('_', "-")),
            _ => name.into(),
        }
    }
}

/// `dry_run`, `dryRun` and `DryRun`.
pub(super) fn cases(name: &str) -> [String; 3] {
    let words = || name.split(['-', '_']).filter(|it| !it.is_empty());
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    let camel = words().take(1).map(String::from).chain(words().skip(1).map(capital));
    [name.replace('-', "_"), camel.collect(), words().map(capital).collect()]
}

pub(super) fn symbols<'a>(context: &ProjectContext<'a>) -> Vec<Symbol<'a>> {
    let text = context.file.text;
    let mut found = Vec::new();
    let mut add = |names: Vec<&'a str>, place: Option<&Range<usize>>| {
        for name in names.into_iter().filter(|it| (4..100).contains(&it.len())) {
            let kind = match name {
                _ if name.starts_with('-') => Kind::Flag,
                _ if name.contains(char::is_lowercase) => Kind::Name,
                _ => Kind::Variable,
            };
            let span = span_of(text, name);
            found.push(Symbol { kind, name, place: place.unwrap_or(&span).clone(), span });
        }
    };
    for mention in context.page.mentions.iter().filter(|it| it.form == Form::Code) {
        let code = &text[mention.span.clone()];
        let names = match flag(code) {
            Some(_) if is_beside_another_program(context, &mention.span) => Vec::new(),
            Some(flag) => vec![flag],
            None => in_expression(code, context),
        };
        add(names, Some(&mention.span));
    }
    for line in commands::lines(context).iter().flatten() {
        let is_inline = context.page.fence_at(line.start).is_none();
        add(in_command(&text[line.clone()]), is_inline.then_some(line));
    }
    for word in context.file.ledger.markup.texts.iter().flat_map(|it| words_in(text, it.clone())) {
        let word = text[word].trim_start_matches(['(', '$']).trim_end_matches(['.', ',', ';', ':']);
        add(
            word.strip_suffix("()")
                .filter(|it| is_identifier(it))
                .or(variable(word))
                .into_iter()
                .collect(),
            None,
        );
    }
    found.retain(|it| secret::touching(context.secrets(), &it.span).is_empty());
    found.sort_by_key(|it| it.span.start);
    found.dedup_by_key(|it| it.span.start);
    found
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The name of `SHOP_URL` or `SHOP_URL=x`.
fn variable(word: &str) -> Option<&str> {
    let name = word.split('=').next()?;
    let is_shaped = name.trim_matches('_').contains('_') && !name.contains(char::is_lowercase);
    (is_identifier(name) && is_shaped && !name.ends_with('_')).then_some(name)
}

/// The `--name` that `code` opens with.
fn flag(code: &str) -> Option<&str> {
    let flag = code.split([' ', '=']).next()?;
    let name = flag.strip_prefix("--")?;
    let is_shaped = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    is_shaped.then_some(flag)
}

fn is_beside_another_program(context: &ProjectContext, span: &Range<usize>) -> bool {
    let ledger = context.file.ledger;
    let Some(unit) = ledger.unit_at(span) else { return false };
    let words = context
        .rules
        .words(&context.file.text[context.within_reach(&ledger.units[unit].span, span)]);
    // "Make" and "just" are English too.
    words.iter().any(|it| ECOSYSTEMS.code.programs.has(it) && it != "make" && it != "just")
}

/// The telling names of `Store::open_file(path)`, `<PriceTag />`, `$SHOP_URL` or `src/a.rs::run_all`.
fn in_expression<'a>(code: &'a str, context: &ProjectContext) -> Vec<&'a str> {
    let after_path =
        code.split_once([':', '#']).filter(|it| it.0.contains('/') && !it.0.contains(' '));
    let code = after_path.map_or(code, |it| it.1);
    let code = code.rsplit_once("->").filter(|_| code.starts_with('$')).map_or(code, |it| it.1);
    let code = ["await ", "new "].iter().fold(code, |code, it| code.trim_start_matches(it));
    let code = code.trim_start_matches(['$', '{', '@', '<', '#', '&', ':', '.']);
    let end = code.find(|c: char| !c.is_ascii_alphanumeric() && !"_.:#".contains(c));
    let (head, rest) = code.split_at(end.unwrap_or(code.len()));
    let is_file = head.rsplit_once('.').is_some_and(|it| {
        context.rules.list(List::Endings).has(it.1.split(':').next().unwrap_or(""))
    });
    // Elixir writes `charge/2`.
    let has_arity =
        head.contains('.') && rest.strip_prefix('/').is_some_and(|it| it.parse::<u8>().is_ok());
    let closes = rest.is_empty()
        || has_arity
        || rest.starts_with(['(', '<', '>', '[', '}', '=', '!', '?'])
        || rest.starts_with(" /");
    if !closes || is_file && !rest.starts_with('(') {
        return Vec::new();
    }
    let is_telling = |name: &&str| {
        let is_called = (rest.starts_with('(') || has_arity) && head.ends_with(*name);
        let is_mixed = name.contains(char::is_uppercase) && name.contains(char::is_lowercase);
        is_identifier(name) && !name.ends_with('_') && (is_called || is_mixed || name.contains('_'))
    };
    head.split(['.', ':', '#']).filter(is_telling).collect()
}

/// The variables that a command line sets, and the flags that it gives to a program of the project's.
fn in_command(line: &str) -> Vec<&str> {
    let settings = line
        .split_whitespace()
        .take_while(|it| it.contains('=') || matches!(*it, "$" | "export" | "env"));
    let mut names: Vec<_> = settings.filter_map(variable).collect();
    if !line.contains(" --") {
        return names;
    }
    for command in example_commands(line) {
        let mut is_own = !ECOSYSTEMS.code.programs.has(command.program());
        let runs = command.program() == "node" || command.arguments().take(2).any(|it| it == "run");
        let mut previous = "";
        for word in command.words.iter().skip(1).map(|it| &line[it.span.clone()]) {
            // As in `node tool.js --all` and `cargo run -- --all`.
            is_own |= runs && (word == "--" || word.contains('.') && is_source(word));
            is_own |= std::mem::replace(&mut previous, word) == "run"
                && !word.starts_with('-')
                && matches!(command.program(), "go" | "uv" | "poetry");
            is_own &= !ECOSYSTEMS.code.programs.has(word);
            names.extend(flag(word).filter(|_| is_own));
        }
    }
    names
}
