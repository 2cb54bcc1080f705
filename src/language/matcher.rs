//! Finds word patterns in a sentence.

use std::ops::Range;

use super::sentence::Sentence;
use super::token::Mark;
use crate::rules::{ClassId, Cue, Pattern, Step};

const LONGEST_GAP: usize = 5;
const LONGEST_PHRASE: usize = 5;

/// The token ranges that a pattern's words took, in the pattern's order.
pub(super) type Match = Vec<Range<usize>>;

impl Sentence<'_> {
    /// The first match within `range`.
    pub fn find(&self, pattern: &Pattern, range: Range<usize>) -> Option<Match> {
        if !pattern.needs.iter().all(|&class| self.holds(class)) {
            return None;
        }
        let mut taken = Vec::new();
        for run in &pattern.runs {
            let before = taken.len();
            let mut search = Search { sentence: self, range: &range, taken: &mut taken, before };
            range.clone().find(|&at| search.steps(run, at))?;
        }
        Some(taken)
    }

    /// Every match in `range` of any of the cue's patterns.
    pub fn cue_matches(&self, cue: Cue, range: Range<usize>) -> Vec<Match> {
        let mut matches = Vec::new();
        for pattern in self.rules.cue(cue) {
            let mut from = range.start;
            while let Some(found) = self.find(pattern, from..range.end) {
                from = found.iter().map(|part| part.end).max().unwrap_or(range.end);
                match pattern.runs.len() {
                    1 => matches.push(found),
                    _ => matches.extend(found.into_iter().map(|part| vec![part])),
                }
            }
        }
        matches
    }

    pub fn has_cue(&self, cue: Cue, range: Range<usize>) -> bool {
        self.rules.cue(cue).iter().any(|pattern| self.find(pattern, range.clone()).is_some())
    }

    /// Punctuation that a gap does not cross.
    fn is_stop(&self, at: usize) -> bool {
        use Mark::*;
        matches!(self.mark(at), Some(Semicolon | Colon | Dash | Arrow | Bar | Stop | Question))
    }
}

struct Search<'a> {
    sentence: &'a Sentence<'a>,
    range: &'a Range<usize>,
    taken: &'a mut Match,
    /// How much of `taken` belongs to earlier runs.
    before: usize,
}

impl Search<'_> {
    fn steps(&mut self, steps: &[Step], at: usize) -> bool {
        let Some((&step, rest)) = steps.split_first() else { return true };
        let sentence = self.sentence;
        match step {
            Step::Word(class) => self.word(class, false, rest, at),
            Step::Action(class) => self.word(class, true, rest, at),
            Step::Not(class) if self.taken.len() == self.before => {
                let ends_here = |start| {
                    sentence.hits(start).iter().any(|hit| hit.class == class && hit.end == at)
                };
                !(at.saturating_sub(LONGEST_PHRASE)..at).any(ends_here) && self.steps(rest, at)
            }
            Step::Not(class) => {
                !sentence.hits(at).iter().any(|hit| hit.class == class) && self.steps(rest, at)
            }
            Step::Gap => {
                let clause = |at: usize| sentence.notes.get(at).map(|note| note.clause);
                let mut landings = (at..self.range.end.min(at + LONGEST_GAP + 1))
                    .take_while(|&it| !sentence.is_stop(it))
                    .take_while(|&it| clause(it) == clause(at.saturating_sub(1)));
                landings.any(|landing| self.steps(rest, landing))
            }
            Step::ClauseStart => (at == 0 || self.at_edge(at - 1, at)) && self.steps(rest, at),
            Step::ClauseEnd => {
                (at >= sentence.len() || self.at_edge(at, at.saturating_sub(1)))
                    && self.steps(rest, at)
            }
        }
    }

    /// Whether `outer` is punctuation, or in another clause than its neighbour `inner`.
    fn at_edge(&self, outer: usize, inner: usize) -> bool {
        let clause = |at: usize| self.sentence.notes.get(at).map(|note| note.clause);
        self.sentence.mark(outer).is_some() || clause(outer) != clause(inner)
    }

    fn word(&mut self, class: ClassId, action: bool, rest: &[Step], at: usize) -> bool {
        let sentence = self.sentence;
        for hit in sentence.hits(at).iter().filter(|hit| hit.class == class) {
            let notes = &sentence.notes[at..hit.end];
            let overlaps = |part: &Range<usize>| part.start < hit.end && at < part.end;
            if hit.end > self.range.end
                || notes.iter().any(|note| note.muted)
                || (action && !notes.iter().any(|note| note.acts))
                || self.taken.iter().any(overlaps)
            {
                continue;
            }
            self.taken.push(at..hit.end);
            if self.steps(rest, hit.end) {
                return true;
            }
            self.taken.pop();
        }
        false
    }
}
