//! Finds the places where a sentence names an action, in words or as a command.

use std::ops::Range;

use super::act::Ruling;
use super::command::{is_known_program, is_known_subcommand, with_slashes};
use crate::language::matcher::{Match, matches_of};
use crate::language::sentence::Sentence;
use crate::language::shape::Shape;
use crate::rules::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Named {
    /// By a pattern of this row. Some wordings carry their own ruling: "hands off".
    Action(usize, Option<Ruling>),
    /// By a code span.
    Command,
}

pub(super) struct Mention {
    pub named: Named,
    /// The tokens that the pattern's words took.
    pub parts: Match,
    /// From the first of those to the last.
    pub tokens: Range<usize>,
}

impl Mention {
    fn new(named: Named, parts: Match) -> Self {
        let start = parts.iter().map(|it| it.start).min().unwrap_or(0);
        let end = parts.iter().map(|it| it.end).max().unwrap_or(0);
        Self { named, parts, tokens: start..end }
    }

    pub fn has(&self, at: usize) -> bool {
        self.parts.iter().any(|it| it.contains(&at))
    }

    /// "Push" is no action of its own in "force push". A setting is read beside an action.
    fn gives_way_to(&self, other: &Self, sentence: &Sentence) -> bool {
        let is_inside = self.parts.iter().cloned().flatten().all(|at| other.has(at));
        match (self.named, other.named) {
            // "Run `deploy --prod`" is about that command, and not about all deploying.
            (Named::Action(mine, _), Named::Command) => {
                is_inside
                    || !sentence.tables.actions[mine].is_setting && self.has(other.tokens.start)
            }
            (Named::Action(mine, None), Named::Action(theirs, Some(_))) if mine == theirs => {
                self.tokens.clone().any(|at| other.has(at))
            }
            (Named::Action(mine, _), Named::Action(theirs, _)) => {
                let [mine, theirs] =
                    [mine, theirs].map(|it| sentence.tables.actions[it].is_setting);
                is_inside && self.tokens != other.tokens && mine == theirs
            }
            (Named::Command, _) => false,
        }
    }
}

/// In the order of the sentence.
pub(super) fn mentions_in(sentence: &Sentence) -> Vec<Mention> {
    let commands = code_spans(sentence).filter(|it| is_command(sentence, it));
    let mut all: Vec<_> =
        commands.map(|it| Mention::new(Named::Command, [it].into_iter().collect())).collect();
    for (action, row) in sentence.tables.actions.iter().enumerate() {
        let wordings = [
            (&row.when, None),
            (&row.forbids, Some(Ruling::Forbids)),
            (&row.allows, Some(Ruling::Allows)),
            (&row.orders, Some(Ruling::Orders)),
        ];
        for (patterns, ruling) in wordings {
            let found = matches_of(sentence, patterns.clone(), sentence.all());
            all.extend(found.into_iter().map(|it| Mention::new(Named::Action(action, ruling), it)));
        }
    }
    let stands: Vec<_> =
        all.iter().map(|it| !all.iter().any(|other| it.gives_way_to(other, sentence))).collect();
    let mut kept: Vec<_> = all.into_iter().zip(stands).filter(|it| it.1).map(|it| it.0).collect();
    kept.sort_by_key(|it| it.tokens.start);
    kept
}

fn code_spans(sentence: &Sentence) -> impl Iterator<Item = Range<usize>> {
    let goes_on = |at: usize| sentence.tokens.get(at).is_some_and(|it| it.continues_code);
    let starts =
        sentence.all().filter(move |&at| sentence.tokens[at].shape == Shape::Code && !goes_on(at));
    starts.map(move |start| start..(start + 1..).find(|&at| !goes_on(at)).unwrap_or(start + 1))
}

/// The bytes between the backticks that `tokens` stand in.
pub(super) fn code_of(sentence: &Sentence, tokens: &Range<usize>) -> Option<Range<usize>> {
    let (first, last) =
        (&sentence.tokens[tokens.start].span, &sentence.tokens[tokens.end - 1].span);
    let start = sentence.source[..first.start].trim_end().strip_suffix('`')?.len() + 1;
    Some(start..last.end + sentence.source[last.end..].find('`')?)
}

/// `export default` and `as any` are code, and no commands.
fn is_command(sentence: &Sentence, tokens: &Range<usize>) -> bool {
    let Some(code) = code_of(sentence, tokens) else { return false };
    let line = with_slashes(sentence.source[code].trim());
    let line = &*line;
    let first = line.split(' ').find(|it| *it != "$" && !it.contains('=')).unwrap_or("");
    let is_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "./-_".contains(c);
    if first.is_empty() || first.starts_with('-') || !first.chars().all(is_name) {
        return false;
    }
    let before =
        tokens.start.checked_sub(1).map_or("", |it| sentence.tables.words.text(sentence.lemma(it)));
    let is_run = ["run", "execute", "invoke"].contains(&before);
    let is_program =
        || sentence.tables.lists(Word::Program, first) || is_known_program(first, sentence.tables);
    match tokens.len() {
        // A lone `npm` or `sudo` is a name, which the patterns of its row read.
        1 => !is_known_program(first, sentence.tables) && (is_run || is_program()),
        _ => {
            is_run
                || first.starts_with("./")
                || line.contains(" --") && !is_known_subcommand(first, sentence.tables)
                || is_program()
                || has_subcommands(line) && !sentence.tables.lists(Word::Preposition, first)
        }
    }
}

/// Three plain words in a row, as in `tracker db push`.
fn has_subcommands(line: &str) -> bool {
    line.split(' ').count() > 2 && line.chars().all(|c| c.is_ascii_lowercase() || "- ".contains(c))
}
