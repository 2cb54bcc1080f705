//! Reads whether a clause puts an approval or a check in front of its action, or waives one.

use std::ops::Range;

use super::frame::{Force, Guard};
use super::predicate::Predicate;
use super::sentence::Sentence;
use crate::rules::{Cue, Word};

pub(super) struct GuardReading {
    pub guard: Guard,
    /// The words that decided it.
    pub words: Range<usize>,
    /// Every stretch that speaks of a guard, and so is no part of the action.
    pub spans: Vec<Range<usize>>,
    /// The clause's own verb is the guard: "ask first".
    pub is_predicate: bool,
}

impl Sentence<'_> {
    pub fn guard(&self, clause: Range<usize>, predicate: &Predicate) -> Option<GuardReading> {
        let cues = [
            Cue::Waiver,
            Cue::Unapproved,
            Cue::Unchecked,
            Cue::Approval,
            Cue::Check,
            Cue::Standing,
        ];
        let mut found: Vec<(Cue, Range<usize>)> = Vec::new();
        for cue in cues {
            found.extend(self.cue_spans(cue, clause.clone()).into_iter().map(|span| (cue, span)));
        }
        found.retain(|(_, span)| {
            !self.tokens[span.start].quoted && !self.is(span.start, Word::Code)
        });
        let spans = found.iter().map(|(_, span)| span.clone()).collect();
        let (cue, words) = found.into_iter().next()?;

        let is_predicate = !predicate.passive
            && predicate.verbs.first().is_some_and(|verb| words.contains(verb))
            && cue != Cue::Standing;
        let refused = predicate.force.forbids() || predicate.force == Force::NeedNot;
        let guard = match cue {
            Cue::Waiver => Guard::WaivesApproval,
            // "Don't ask before ...", "... does not need approval".
            Cue::Approval if refused && is_predicate => Guard::WaivesApproval,
            Cue::Check if refused && is_predicate => Guard::WaivesCheck,
            Cue::Approval => Guard::NeedsApproval,
            Cue::Check => Guard::NeedsCheck,
            // "Never ... without asking", "never ... automatically".
            Cue::Unapproved | Cue::Standing if refused => Guard::NeedsApproval,
            Cue::Unchecked if refused => Guard::NeedsCheck,
            Cue::Unapproved => Guard::WaivesApproval,
            Cue::Unchecked => Guard::WaivesCheck,
            _ => Guard::Standing,
        };
        Some(GuardReading { guard, words, spans, is_predicate })
    }

    /// The tokens of `range` as they were written.
    pub fn written(&self, range: Range<usize>, text: &str) -> String {
        let tokens = &self.tokens[range];
        match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) if first.span.is_empty() && tokens.len() == 1 => {
                last.text.clone()
            }
            (Some(first), Some(last)) => {
                let written =
                    text[first.span.start..last.span.end].replace(['`', '*', super::MARKUP], "");
                written.split_whitespace().collect::<Vec<_>>().join(" ")
            }
            _ => String::new(),
        }
    }
}
