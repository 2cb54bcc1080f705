//! Finds the argument of an action: its branches, its paths, or which of its choices.

use std::ops::Range;

use super::act::Ruling;
use super::command::branch_of;
use super::mention::Named;
use super::position::{Part, Position};
use crate::language::matcher::{cue_matches, matches_of};
use crate::language::phrase::PhraseRole;
use crate::language::shape::Shape;
use crate::rules::{Action, Cue, Takes, Word};

/// After one of these comes where something goes, and not where it comes from.
const TOWARDS: [&str; 7] = ["to", "into", "on", "onto", "against", "in", "at"];

/// A value as written, and its tokens.
pub(super) type Value = (String, Range<usize>);

impl Position<'_> {
    pub fn values(&self, row: &Action) -> Vec<Value> {
        match row.takes {
            Takes::Nothing | Takes::Command => Vec::new(),
            Takes::Branch => self.branches(),
            Takes::Path => self.paths(),
            Takes::Choice | Takes::Count => {
                let inside = self.choices(row, self.mention.tokens.clone());
                if inside.is_empty() { self.choices(row, self.reach()) } else { inside }
            }
        }
    }

    /// The mention and what follows it, up to a phrase that is about something else.
    fn reach(&self) -> Range<usize> {
        use PhraseRole::*;
        let own = &self.mention.tokens;
        let is_other = |role| !matches!(role, Object | Complement | Aside);
        let other = self.phrases.iter().find(|it| it.marker >= own.end && is_other(it.role));
        own.start..other.map_or(self.tokens().end, |it| it.marker).max(own.end)
    }

    fn choices(&self, row: &Action, range: Range<usize>) -> Vec<Value> {
        let sentence = self.sentence();
        let named = row.choices.iter().flat_map(|(name, patterns)| {
            let found = matches_of(sentence, patterns.clone(), range.clone());
            found.into_iter().flatten().map(|tokens| (name.clone(), tokens))
        });
        let counted = range.clone().filter(|_| row.takes == Takes::Count).filter_map(|at| {
            let written = || {
                sentence
                    .text(at)
                    .replace(',', "")
                    .parse()
                    .ok()
                    .filter(|_| sentence.is(at, Word::Number))
            };
            let number = sentence.tables.relations.number(sentence.word(at)).or_else(written)?;
            Some((number.to_string(), at..at + 1))
        });
        named.chain(counted).collect()
    }

    fn branches(&self) -> Vec<Value> {
        let (sentence, reach) = (self.sentence(), self.reach());
        let listed: Vec<_> =
            cue_matches(sentence, Cue::BranchName, reach.clone()).into_iter().flatten().collect();
        let (mut direct, mut targets, mut preposition) = (Vec::new(), Vec::new(), None);
        let mut has_direction = false;
        for at in reach {
            if sentence.is(at, Word::Preposition) && !sentence.hyphenated(at) {
                preposition = Some(sentence.text(at));
            }
            let is_target = preposition.is_some_and(|it| TOWARDS.contains(&it));
            has_direction |= is_target;
            let is_listed = listed.iter().any(|it| it.start == at);
            let is_named = is_target
                && self.is_one_code_word(at)
                && !sentence.text(at).contains('.')
                && sentence.text(at) != "origin";
            if is_listed || is_named {
                let value = (branch_of(&self.as_written(at)).to_owned(), at..at + 1);
                let value = if is_named { value } else { (value.0.to_lowercase(), value.1) };
                match preposition {
                    None => direct.push(value),
                    Some(_) => targets.extend(is_target.then_some(value)),
                }
            }
        }
        // "Merge main into your branch" changes no branch named main.
        if has_direction { targets } else { direct }
    }

    /// Those that it names, or else those that "it" stands for.
    fn paths(&self) -> Vec<Value> {
        let sentence = self.sentence();
        let paths_in = |range: Range<usize>| -> Vec<Value> {
            let named = cue_matches(sentence, Cue::FileName, range.clone());
            let paths = range
                .filter(|&at| self.is_path(at))
                .map(|at| (self.as_written(at).replace('\\', "/"), at..at + 1));
            paths
                .chain(named.into_iter().flatten().map(|it| (sentence.written(it.clone()), it)))
                .collect()
        };
        // "Update the imports in `a.rs` from `b.rs`" edits only the first.
        let is_source = |&at: &usize| {
            sentence.is(at, Word::Preposition)
                && !TOWARDS.contains(&sentence.text(at))
                && !matches!(
                    sentence.text(at),
                    "under" | "inside" | "within" | "of" | "off" | "like" | "as"
                )
        };
        // "Never edit `dist/` (use `src/`)": the brackets give the other way.
        let opens_advice = |&at: &usize| {
            let mut asides = self.phrases.iter().filter(|it| it.role == PhraseRole::Aside);
            let opens_with_a_verb = sentence.is_any(at, &[Word::Verb, Word::Only])
                && !sentence.is_any(at, &[Word::Code, Word::Gerund]);
            asides.any(|it| {
                sentence.words(it.tokens.clone()).next() == Some(at)
                    && (opens_with_a_verb || sentence.contains(it.tokens.clone(), Word::Be))
            })
        };
        let reach = self.reach();
        let end = (self.mention.tokens.end..reach.end).find(|it| is_source(it) || opens_advice(it));
        let mut paths = paths_in(reach.start..end.unwrap_or(reach.end));
        if self.predicate().passive && self.part == Part::Verb {
            paths.extend(paths_in(self.predicate().subject.clone()));
        }
        let names_nothing = self
            .object()
            .all(|at| sentence.is_any(at, &[Word::Pronoun, Word::Adverb, Word::Empty]));
        let has_own_ruling = matches!(self.mention.named, Named::Action(_, Some(Ruling::Orders)));
        if paths.is_empty() && (names_nothing || has_own_ruling) {
            let before = self
                .clause
                .checked_sub(1)
                .map(|it| self.parse.parsed[it].predicate.subject.clone());
            paths =
                paths_in(before.filter(|it| !it.is_empty()).unwrap_or(self.parse.label.clone()));
        }
        paths
    }

    fn is_one_code_word(&self, at: usize) -> bool {
        let tokens = &self.sentence().tokens;
        tokens[at].shape == Shape::Code
            && !tokens[at..].iter().take(2).any(|it| it.continues_code)
            && !tokens[at].text().starts_with('-')
    }

    /// It has a folder, or the dot of a hidden file or a short extension.
    fn is_path(&self, at: usize) -> bool {
        let sentence = self.sentence();
        let (text, span) = (sentence.text(at), &sentence.tokens[at].span);
        let has_extension = text.rsplit_once('.').is_some_and(|(stem, extension)| {
            stem.is_empty()
                || stem.starts_with('.')
                || (1..=5).contains(&extension.len()) && extension.starts_with(char::is_alphabetic)
        });
        self.is_one_code_word(at)
            && (text.contains('/') || text.ends_with('\\') || has_extension)
            && !text.starts_with('\\')
            && !text.contains([':', '@'])
            && !matches!(text, "e.g" | "i.e")
            && !sentence.source[span.end..].starts_with('(')
    }

    fn as_written(&self, at: usize) -> String {
        let sentence = self.sentence();
        sentence.source[sentence.tokens[at].span.clone()].to_owned()
    }
}
