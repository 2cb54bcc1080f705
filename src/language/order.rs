//! Reads what must come before what.

use std::ops::Range;

use super::clause::{Clause, Link};
use super::frame::{Force, Order, Term};
use super::framing::Parsed;
use super::phrase::Role;
use super::sentence::Sentence;
use crate::rules::Word;

impl Sentence<'_> {
    /// Gives each clause's first frame the orders that the clause states.
    pub fn read_orders(&self, clauses: &[Clause], parsed: &mut [Parsed]) {
        let mut previous: Option<(Vec<Term>, bool)> = None;
        for (clause, parsed) in clauses.iter().zip(parsed) {
            let predicate = &parsed.predicate;
            let mut phrases = self.phrases(clause.opening.clone());
            phrases.extend(self.phrases(predicate.rest.clone()));
            let is_time = |role| matches!(role, Role::Before | Role::After | Role::Until);
            let main = phrases.iter().filter(|it| {
                matches!(it.role, Role::Object | Role::Complement)
                    && it.tokens.start >= clause.core.start
            });
            let mut event = self.event(clause.core.start..predicate.rest.start);
            event.extend(main.flat_map(|phrase| self.event(phrase.tokens.clone())));
            let has = |class| {
                clause.tokens().any(|at| {
                    self.is(at, class)
                        && self.in_main_text(at)
                        && !self.glued(at)
                        && self.stands_alone(at, class)
                })
            };
            let (early, late) = (has(Word::Early), has(Word::Late) || clause.link == Link::Then);
            let forbids = predicate.force.forbids();
            let exclusive = forbids || self.contains(clause.tokens(), Word::Only);

            let mut orders = Vec::new();
            for phrase in phrases.iter().filter(|it| is_time(it.role)) {
                let other = self.event(phrase.tokens.clone());
                let comes_first = match phrase.role {
                    Role::Before => !forbids,
                    Role::After => forbids,
                    _ if forbids || predicate.verbs.iter().any(|&it| self.reads(it, "wait")) => {
                        false
                    }
                    _ => continue,
                };
                let (first, then) =
                    if comes_first { (event.clone(), other) } else { (other, event.clone()) };
                orders.push(Order { first, then, exclusive });
            }
            let chained = previous.take().filter(|&(_, was_early)| (late || was_early) && !forbids);
            match chained {
                Some((first, _)) => {
                    orders.push(Order { first, then: event.clone(), exclusive: true })
                }
                None if early && orders.is_empty() && !forbids && clauses.len() == 1 => {
                    orders.push(Order { first: event.clone(), then: Vec::new(), exclusive: true });
                }
                None if late && orders.is_empty() && !forbids && clauses.len() == 1 => {
                    orders.push(Order { first: Vec::new(), then: event.clone(), exclusive: true });
                }
                None => {}
            }
            if let Some(frame) = parsed.frames.first_mut().filter(|it| it.force != Force::NeedNot) {
                frame.orders = orders;
            }
            previous = (!forbids && !event.is_empty()).then_some((event, early));
        }
    }

    /// "Run it first", but not "the first line".
    fn stands_alone(&self, at: usize, class: Word) -> bool {
        let end = self.end_of(at, class).unwrap_or(at + 1);
        let opens = at == 0
            || self.notes[at - 1].clause != self.notes[at].clause
            || self.mark(at - 1).is_some();
        opens || end >= self.len() || self.mark(end).is_some() || self.is_function_word(end)
    }

    /// The terms of a step, with its verb but no word of sequence.
    fn event(&self, range: Range<usize>) -> Vec<Term> {
        let mut terms = Vec::new();
        let mut start = range.start;
        for at in range.clone().chain([range.end]) {
            let skipped =
                [Word::Early, Word::Late, Word::OpensRequire, Word::OpensForbid].map(|it| (it, ()));
            let skip = self.longest(at, &skipped).map(|(end, ())| end).filter(|_| at < range.end);
            if at >= start && (skip.is_some() || at == range.end) {
                terms.extend(self.terms(start..at));
                start = skip.unwrap_or(at);
            }
        }
        terms
    }
}
