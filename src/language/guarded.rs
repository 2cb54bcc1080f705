//! Finds the act in a clause whose own verb is the guard.

use super::frame::{Force, Frame};
use super::phrase::{Phrase, Role};
use super::predicate::{Mood, Predicate};
use super::sentence::Sentence;
use crate::rules::{Term, Word};

impl Sentence<'_> {
    /// "Ask before deploying", "deploys need approval": the guarded action is the frame.
    pub fn guarded_frames(
        &self,
        mut base: Frame,
        predicate: &Predicate,
        opening: &[Phrase],
    ) -> Vec<Frame> {
        base.force = Force::May;
        let mut phrases = opening.to_vec();
        phrases.extend(self.phrases(predicate.rest.clone()));
        phrases.retain(|it| !self.terms(it.tokens.clone()).is_empty());
        let is_purpose = |it: &Phrase| {
            matches!(self.text(it.marker), "to" | "for" | "on") && it.role != Role::Object
        };
        let is_setting = |it: &&Phrase| {
            // "For deploys, ask first" opens with the act, and "on staging, deploys need ..." with a place.
            let opens = it.role == Role::Complement && it.tokens.end <= predicate.subject.start;
            let has_act =
                !predicate.subject.is_empty() || phrases.iter().any(|it| it.role == Role::Before);
            (opens && has_act)
                || ((opens || matches!(it.role, Role::Condition | Role::Exception))
                    && !is_purpose(it))
        };
        for phrase in phrases.iter().filter(is_setting) {
            self.place(&mut base, phrase);
        }
        let subject = Some(predicate.subject.clone())
            .filter(|it| !self.is_addressee(it.clone()) && !self.terms(it.clone()).is_empty());
        let event = phrases.iter().find(|it| it.role == Role::Before).map(|it| it.tokens.clone());
        let purpose = phrases.iter().find(|it| {
            is_purpose(it)
                || it.role == Role::Object
                    && subject.is_none()
                    && (self.starts_noun_phrase(it.tokens.start)
                        || self.is(it.tokens.start, Word::Gerund))
        });
        let purpose = purpose.map(|it| {
            it.tokens.start
                ..phrases.iter().filter(|next| next.role == Role::Complement).fold(
                    it.tokens.end,
                    |end, next| if next.marker == end { next.tokens.end } else { end },
                )
        });
        let object =
            purpose.clone().filter(|_| predicate.verbs.iter().any(|&it| self.reads(it, Term::RUN)));
        let about = subject.clone().or(object).map(|it| {
            // "Snapshot updates" are things, though "snapshot" can be a verb.
            match self.is(it.end.saturating_sub(1), Word::Plural)
                && self.command_at(it.start, it.end).is_some()
                && subject.is_some()
            {
                true => self.frames_of(&base, &self.about(it, Mood::Fragment, Force::May), &[]),
                false => self.event_frames(&base, it),
            }
        });
        match (
            event.or(purpose.filter(|_| subject.is_none())).map(|it| self.event_frames(&base, it)),
            about,
        ) {
            // "Each entry needs a review before it is posted."
            (Some(mut events), Some(about)) => {
                for event in events.iter_mut().filter(|it| it.objects.is_empty()) {
                    *event = Frame {
                        action: event.action.take(),
                        verb: event.verb.take(),
                        unresolved: false,
                        ..about[0].clone()
                    };
                }
                events
            }
            (events, about) => events.or(about).unwrap_or_else(|| vec![base]),
        }
    }
}
