//! Sorts the words around a verb into object, complements, conditions and the rest.

use std::ops::Range;

use super::frame::Term;
use super::sentence::Sentence;
use super::token::Mark;
use super::verbs::SUBORDINATORS;
use crate::rules::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Object,
    Complement,
    Condition,
    Exception,
    Reason,
    Before,
    After,
    Until,
    Instead,
    /// Narrows the noun before it: "that the user added".
    Relative,
    /// In brackets, or an example.
    Aside,
}

const MARKERS: &[(Word, Role)] = &[
    (Word::Exception, Role::Exception),
    (Word::Reason, Role::Reason),
    (Word::Before, Role::Before),
    (Word::After, Role::After),
    (Word::Until, Role::Until),
    (Word::Instead, Role::Instead),
    (Word::Condition, Role::Condition),
    (Word::Preposition, Role::Complement),
];

#[derive(Debug, Clone)]
pub(super) struct Phrase {
    pub role: Role,
    /// The word that opens it, such as "to" or "unless".
    pub marker: usize,
    pub tokens: Range<usize>,
}

impl Sentence<'_> {
    pub fn phrases(&self, range: Range<usize>) -> Vec<Phrase> {
        let start = range.start;
        let mut phrases = Vec::new();
        let mut current = Phrase { role: Role::Object, marker: start, tokens: start..start };
        let mut outer = Role::Object;
        let mut at = start;
        while at < range.end {
            let opened = match self.mark(at) {
                Some(Mark::Open) => {
                    outer = current.role;
                    // "Use gh (not curl)".
                    match self.text(at + 1) == "not" && outer == Role::Object {
                        true => Some((at + 2, Role::Instead)),
                        false => Some((at + 1, Role::Aside)),
                    }
                }
                Some(Mark::Close) => Some((at + 1, outer)),
                _ => self.phrase_at(at, &current),
            };
            let Some((next, role)) = opened else {
                at += 1;
                continue;
            };
            let next = next.min(range.end);
            let marker = if self.mark(at) == Some(Mark::Close) { current.marker } else { at };
            current.tokens.end = at;
            phrases
                .push(std::mem::replace(&mut current, Phrase { role, marker, tokens: next..next }));
            at = next;
        }
        current.tokens.end = range.end.max(current.tokens.start);
        phrases.push(current);
        phrases.retain(|phrase| !phrase.tokens.is_empty() || phrase.role == Role::Exception);
        phrases
    }

    /// The phrase that the word at `at` opens, if any, and where its own words start.
    fn phrase_at(&self, at: usize, current: &Phrase) -> Option<(usize, Role)> {
        // "If needed" and "at least" open nothing.
        let is_idiom =
            self.end_of(at, Word::Empty).is_some_and(|end| end > at + 1) || self.notes[at].counted;
        if self.glued(at) || self.glued(at + 1) || is_idiom {
            return None;
        }
        let in_main = matches!(current.role, Role::Object | Role::Complement);
        let after_comma = at > current.tokens.start + usize::from(current.role == Role::Aside)
            && self.mark(at - 1) == Some(Mark::Comma);
        if self.text(at) == "not" && at > current.tokens.start {
            // "Before the merge, not after" adds nothing to the order.
            let repeats = after_comma && matches!(current.role, Role::Before | Role::After);
            if in_main || repeats {
                return Some((at + 1, if repeats { Role::Aside } else { Role::Instead }));
            }
        }
        if self.text(at) == "as" && after_comma && self.finite_verb(at + 1..self.len()).is_some() {
            return Some((at + 1, Role::Reason));
        }
        if matches!(self.text(at), "e.g" | "i.e" | "vs" | "versus" | "such" | "including")
            && self.is_in_prose(at)
        {
            return Some((at + 1, Role::Aside));
        }
        let relative = self.is(at, Word::Relative)
            || (self.is(at, Word::SubjectPronoun) && !self.is(at, Word::Pronoun));
        if relative && in_main && at > current.tokens.start && !self.is(at, Word::Condition) {
            return Some((at + 1, if after_comma { Role::Aside } else { Role::Relative }));
        }
        let (end, role) = self.longest(at, MARKERS)?;
        let purpose = self.text(at) == "to" && at > current.tokens.start && {
            self.command_at(end, self.len()) == Some(super::verbs::Evidence::Strong)
                && self.form(at - 1) != Some(super::lemma::Form::Ed)
        };
        match role {
            _ if current.role == Role::Reason => None,
            Role::Complement if self.text(at) == "over" && !self.notes[at].aside => {
                Some((end, role))
            }
            _ if current.role == Role::Aside && role != Role::Exception && !after_comma => None,
            Role::Complement if purpose && in_main => Some((at + 1, Role::Condition)),
            Role::Complement if !in_main && !after_comma => None,
            _ => Some((end, role)),
        }
    }

    fn is_in_prose(&self, at: usize) -> bool {
        !self.tokens[at].quoted
    }

    /// The subject matter of `range`, with synonyms reduced to one name.
    pub fn terms(&self, range: Range<usize>) -> Vec<Term> {
        let mut terms = Vec::new();
        let mut at = range.start;
        while at < range.end {
            let group = self.synonym(at, range.end, &self.rules.same_thing).or_else(|| {
                self.synonym(at, range.end, &self.rules.same_action)
                    .filter(|_| self.notes[at].is_verb)
            });
            let empty = self.end_of(at, Word::Empty);
            let (next, term) = match group {
                _ if self.notes[at].spent || self.notes[at].counted || self.mark(at).is_some() => {
                    (at + 1, None)
                }
                // "The any type", "the then property": after an article, a word of grammar is a name.
                _ if self.is_mentioned(at)
                    && self.is_any(at, &[Word::Universal, Word::Conjunction]) =>
                {
                    (at + 1, Some(self.text(at).to_owned()))
                }
                // A non-root user is not a kind of root user.
                _ if self.text(at) == "non" && self.glued(at + 1) && at + 1 < range.end => {
                    (at + 2, Some(format!("non-{}", self.notes[at + 1].lemma)))
                }
                Some((end, name)) if empty.is_none_or(|empty| empty <= end) => (end, Some(name)),
                _ if empty.is_some() => (empty.unwrap_or(at + 1), None),
                // "Comment on what" and "comment on why" are about different things.
                _ if self.is_function_word(at)
                    && !matches!(self.text(at), "what" | "why" | "how") =>
                {
                    (at + 1, None)
                }
                _ => (at + 1, Some(self.notes[at].lemma.clone())),
            };
            terms.extend(self.whole_code(at, range.end));
            terms.extend(term.filter(|term| !terms.contains(term)));
            at = next;
        }
        terms
    }

    /// After "the", or in single quotes.
    fn is_mentioned(&self, at: usize) -> bool {
        let before = self.tokens.get(at).and_then(|it| self.source().get(..it.span.start));
        at > 0 && (self.text(at - 1) == "the" || before.is_some_and(|it| it.ends_with(" '")))
    }

    /// A code span of several words is a term too, so that it matches only the same code.
    fn whole_code(&self, at: usize, end: usize) -> Option<Term> {
        let words = (at + 1..end).take_while(|&it| self.tokens[it].continues_code).count();
        let is_start = !self.tokens[at].continues_code && words > 0;
        is_start.then(|| (at..=at + words).map(|it| self.text(it)).collect::<Vec<_>>().join(" "))
    }

    /// The terms of each thing in a list such as "npm, yarn or bun".
    pub fn listed_terms(&self, range: Range<usize>) -> Vec<Vec<Term>> {
        let separates = |&at: &usize| {
            matches!(self.mark(at), Some(Mark::Comma | Mark::Slash))
                || self.is(at, Word::Conjunction)
        };
        let mut start = range.start;
        let mut things = Vec::new();
        for end in range.clone().filter(separates).chain([range.end]) {
            things.push(self.terms(start..end));
            start = end + 1;
        }
        things.retain(|terms| !terms.is_empty());
        // "Unit and integration tests": a bare modifier shares the last thing's noun.
        let is_modifier =
            !self.is_any(range.start, &[Word::Plural, Word::Code, Word::Name, Word::Determiner]);
        if let [first, .., last] = &mut things[..]
            && first.len() == 1
            && last.len() > 1
            && is_modifier
        {
            first.extend(last.last().cloned());
        }
        things
    }

    /// The action that the verb at `at` names, and the end of the words that name it.
    pub fn action(&self, at: usize, end: usize) -> (usize, Term) {
        let prefixed = at.checked_sub(1).filter(|&it| self.is(it, Word::VerbPrefix));
        let group = |at| self.synonym(at, end, &self.rules.same_action);
        prefixed.and_then(group).filter(|&(end, _)| end > at).or_else(|| group(at)).unwrap_or_else(
            || {
                // Doing it again is another matter than doing it.
                let again = prefixed
                    .filter(|&it| matches!(self.text(it), "re" | "un"))
                    .map_or("", |it| self.text(it));
                (at + 1, format!("{again}{}", self.notes[at].lemma))
            },
        )
    }

    /// The action of a verb whose particle follows its object: "roll the build out", "check them in".
    pub fn split_action(&self, verb: usize, end: usize) -> Option<Term> {
        let is_joint = |at: usize| {
            self.is_any(at, &[Word::Preposition, Word::Particle, Word::Conjunction])
                || !self.is(at, Word::Any)
        };
        let particle = (verb + 1..end)
            .find(|&at| is_joint(at))
            .filter(|&at| at > verb + 1 && !self.glued(at))?;
        let is_last = particle + 1 == end
            || is_joint(particle + 1)
            || self.is_any(particle + 1, SUBORDINATORS);
        let lexicon = &self.rules.lexicon;
        let mut phrases = lexicon.phrases(&self.notes[verb].lemma).iter();
        let phrase = phrases.find(|it| {
            self.rules.same_action.contains(&it.class.0)
                && matches!(&it.rest[..], [word] if **word == *self.text(particle))
        })?;
        (is_last && self.text(particle + 1) != "of").then(|| lexicon.name(phrase.class).to_owned())
    }

    fn synonym(&self, at: usize, end: usize, groups: &Range<usize>) -> Option<(usize, Term)> {
        let members = self.hits(at).iter().filter(|hit| groups.contains(&hit.class.0));
        let hit = members.filter(|hit| hit.end <= end).max_by_key(|hit| hit.end)?;
        Some((hit.end, self.rules.lexicon.name(hit.class).to_owned()))
    }
}
