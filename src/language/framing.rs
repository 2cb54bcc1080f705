//! Builds the frames of a sentence, clause by clause.

use std::ops::Range;

use super::clause::{Clause, Link};
use super::frame::{Force, Frame, Guard, Term};
use super::guard::GuardReading;
use super::linking::{apply_lead_guard, carry_over};
use super::phrase::{Phrase, Role};
use super::predicate::{Mood, Predicate};
use super::quantity::Quantity;
use super::sentence::Sentence;
use super::setting::Lead;
use crate::rules::{Cue, Word};

/// One clause, read.
pub(super) struct Parsed {
    pub predicate: Predicate,
    pub tokens: Range<usize>,
    pub frames: Vec<Frame>,
    pub guard: Guard,
}

impl Sentence<'_> {
    /// `label` is the words before a colon, which stand in for a missing object.
    pub fn parse(&mut self, clauses: &[Clause], lead: Lead, label: Range<usize>) -> Vec<Parsed> {
        let mut parsed: Vec<Parsed> = Vec::new();
        let mut opening = Vec::new();
        for clause in clauses {
            let mut predicate = self.predicate(clause.core.clone());
            self.inherit_force(&mut predicate, clause, parsed.last(), lead);
            self.mark_actions(&predicate, label.clone());
            let guard = self.guard(clause.tokens(), &predicate);
            let base = self.base_frame(clause, &predicate, guard.as_ref());
            // "In production, migrate and then start": a place holds for the clauses joined on.
            match clause.link == Link::Stop || !clause.opening.is_empty() {
                true => opening = self.opening_phrases(clause),
                false => opening.retain(|it| it.role == Role::Complement),
            }
            let mut frames = match guard.as_ref().filter(|guard| guard.is_predicate) {
                Some(_) => self.guarded_frames(base, &predicate, &opening),
                None => self.plain_frames(&base, &predicate, &opening),
            };
            if parsed.is_empty() && frames.iter().all(Frame::names_nothing) && !label.is_empty() {
                let named = Some(self.predicate(label.clone()))
                    .filter(|it| it.mood != Mood::PossibleCommand);
                let named =
                    named.unwrap_or_else(|| self.about(label.clone(), Mood::Fragment, Force::Must));
                frames = self.frames_of(&frames[0], &named, &[]);
            }
            // "Secrets: never commit."
            let is_bare = |frame: &&mut Frame| {
                frame.objects.is_empty()
                    && frame.subject.is_empty()
                    && frame.complements.is_empty()
                    && frame.force.forbids()
            };
            for frame in frames.iter_mut().filter(|it| parsed.is_empty() && is_bare(it)) {
                frame.objects = self.listed_terms(label.clone());
            }
            // What is only a reason, or already over, is not what the rule is about.
            let phrases = opening.iter().cloned().chain(self.phrases(predicate.rest.clone()));
            for phrase in phrases.filter(|it| matches!(it.role, Role::Reason | Role::After)) {
                self.notes[phrase.tokens].iter_mut().for_each(|note| note.acts = false);
            }
            if let Some(previous) = parsed.last_mut() {
                carry_over(previous, &mut frames, clause, predicate.mood);
            }
            let guard = guard.map_or(Guard::None, |reading| reading.guard);
            parsed.push(Parsed { predicate, tokens: clause.tokens(), frames, guard });
        }
        apply_lead_guard(lead, &mut parsed);
        self.read_orders(clauses, &mut parsed);
        self.notes.iter_mut().for_each(|note| note.spent = false);
        parsed
    }

    fn opening_phrases(&self, clause: &Clause) -> Vec<Phrase> {
        let mut phrases = self.phrases(clause.opening.clone());
        // "Locally, use SQLite."
        let first = clause.core.start;
        if self.is(first, Word::Adverb) && self.rules.relations.names_situation(self.text(first)) {
            phrases.push(Phrase { role: Role::Condition, marker: first, tokens: first..first + 1 });
        }
        phrases
    }

    fn mark_actions(&mut self, predicate: &Predicate, label: Range<usize>) {
        for &verb in &predicate.verbs {
            (self.notes[verb].acts, self.notes[verb].is_verb) = (true, true);
        }
        // "Deploys need approval", "no refunds": the action is named by a noun.
        let light = predicate.verbs.first().is_none_or(|&verb| self.is(verb, Word::LightVerb));
        let mut named = vec![predicate.subject.clone(), label];
        named.retain(|_| light || predicate.passive);
        named.extend(light.then(|| predicate.rest.clone()));
        for range in named {
            let Some(object) =
                self.phrases(range).into_iter().next().filter(|it| it.role == Role::Object)
            else {
                continue;
            };
            for at in object.tokens.clone() {
                let next = at + 1;
                let is_head = next == object.tokens.end
                    || self.mark(next).is_some()
                    || self.is_function_word(next)
                    || self.is(next, Word::Adverb);
                self.notes[at].acts |= is_head && self.is(at, Word::Any);
            }
        }
    }

    /// What all the frames of a clause share. Its guard and its quantities are taken out of the terms.
    fn base_frame(
        &mut self,
        clause: &Clause,
        predicate: &Predicate,
        guard: Option<&GuardReading>,
    ) -> Frame {
        let tokens = clause.tokens();
        let mut base = Frame::new(predicate.force, tokens.clone());
        if let Some(reading) = guard {
            base.guard = reading.guard;
            base.guard_words = self.written(reading.words.clone());
            base.guard_terms = self.terms(reading.words.clone());
            reading.spans.iter().cloned().flatten().for_each(|at| self.notes[at].spent = true);
        }
        let mut phrases = self.phrases(predicate.rest.clone());
        phrases.retain(|it| matches!(it.role, Role::Condition | Role::Relative | Role::Exception));
        for (mut quantity, words) in self.quantities(tokens.clone()) {
            let role = phrases.iter().find(|it| it.tokens.contains(&words[0])).map(|it| it.role);
            let counts_approvals =
                self.notes[words[0]].spent || quantity.dimension == Quantity::APPROVALS;
            quantity.selects = role.is_some()
                || clause.opening.contains(&words[0])
                || (base.guard != Guard::None && !counts_approvals);
            if role == Some(Role::Exception) {
                base.excepted_amounts.push(quantity);
            } else {
                base.quantities.push(quantity);
                words.into_iter().for_each(|at| self.notes[at].counted = true);
            }
        }
        let has = |cue| self.has_cue(cue, tokens.clone());
        (base.exclusive, base.defeasible) = (has(Cue::Restraint), has(Cue::Defeasible));
        (base.immediate, base.universal) = (has(Cue::Immediate), has(Cue::Universal));
        base.total = has(Cue::Total);
        let is_absolute = self.is(clause.core.start, Word::Universal)
            || tokens.clone().any(|at| matches!(self.text(at), "always" | "never" | "only"));
        base.describes = predicate.mood <= Mood::Habit && !is_absolute;

        let shouted =
            tokens.len() > 1 && self.words(tokens.clone()).all(|at| self.tokens[at].capital);
        let is_name = |&at: &usize| {
            let capitalised = self.is(at, Word::Name)
                && !shouted
                && (at > clause.core.start || !self.is(at, Word::Verb));
            capitalised || self.is(at, Word::Code) || self.tokens[at].quoted
        };
        base.names = tokens.clone().filter(is_name).flat_map(|at| self.terms(at..at + 1)).collect();
        base
    }

    /// "Ask before deploying", "deploys need approval": the guarded action is the frame.
    fn guarded_frames(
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
            let opens = it.role == Role::Complement && it.tokens.end <= predicate.subject.start;
            (opens || matches!(it.role, Role::Condition | Role::Exception)) && !is_purpose(it)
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
                    && self.starts_noun_phrase(it.tokens.start)
        });
        let purpose = purpose.map(|it| {
            it.tokens.start
                ..phrases.iter().filter(|next| next.role == Role::Complement).fold(
                    it.tokens.end,
                    |end, next| if next.marker == end { next.tokens.end } else { end },
                )
        });
        let object =
            purpose.clone().filter(|_| predicate.verbs.iter().any(|&it| self.reads(it, "run")));
        let about = subject.clone().or(object).map(|it| self.event_frames(&base, it));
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

    fn plain_frames(&self, base: &Frame, predicate: &Predicate, opening: &[Phrase]) -> Vec<Frame> {
        let mut frames = self.frames_of(base, predicate, opening);
        if base.force.forbids() {
            return frames;
        }
        let stated = frames[0].clone();
        for phrase in opening.iter().chain(&self.phrases(predicate.rest.clone())) {
            let prefers_over = base.force == Force::Prefer
                && matches!(self.text(phrase.marker), "over" | "to")
                && phrase.role == Role::Complement;
            if phrase.role == Role::Before && base.guard == Guard::None {
                // "Run the tests before pushing" puts a check in front of pushing.
                let mut check = Frame {
                    implied: true,
                    guard: Guard::NeedsCheck,
                    ..Frame::new(Force::May, phrase.tokens.clone())
                };
                check.guard_words = self.written(base.tokens.clone());
                check.guard_terms = stated.deed();
                frames.extend(self.event_frames(&check, phrase.tokens.clone()));
            } else if phrase.role == Role::Instead || prefers_over {
                let terms = self.terms(phrase.tokens.clone());
                frames[0].complements.retain(|it| !prefers_over || it.terms != terms);
                frames.extend(self.rejected(&frames[0].clone(), phrase));
            }
        }
        if let Some(banned) = self.implied_ban(&stated) {
            frames[0].implied = true;
            frames.insert(0, banned);
        }
        frames
    }

    /// The Y of "use X, not Y" and of "store it in X rather than Y".
    fn rejected(&self, stated: &Frame, phrase: &Phrase) -> Vec<Frame> {
        let mut base =
            Frame { force: Force::Avoid, implied: true, quantities: Vec::new(), ..stated.clone() };
        let predicate = self.predicate(phrase.tokens.clone());
        let terms = self.terms(phrase.tokens.clone());
        let takes_object =
            stated.action.as_ref().is_none_or(|it| self.rules.lexicon.lists(Word::HollowVerb, it));
        if predicate.mood == Mood::Fragment && !predicate.verbs.is_empty() {
            base = Frame { implied: true, ..Frame::new(Force::Avoid, phrase.tokens.clone()) };
        } else if let Some(last) = base.complements.last_mut().filter(|_| !takes_object) {
            last.terms = terms;
            return vec![base];
        }
        base.objects.clear();
        let noun = Predicate {
            verbs: Vec::new(),
            rest: phrase.tokens.clone(),
            subject: 0..0,
            ..predicate.clone()
        };
        self.frames_of(
            &base,
            if predicate.mood == Mood::Fragment { &predicate } else { &noun },
            &[],
        )
    }

    /// "Leave reviews unanswered": the term "unanswer", and the action that it rules out.
    fn left_undone(&self, stated: &Frame) -> Option<(Term, Term)> {
        stated
            .action
            .as_deref()
            .filter(|it| matches!(*it, "leave" | "keep" | "stay" | "remain"))?;
        stated.tokens.clone().find_map(|at| {
            let ends = self.is_function_word(at + 1) || !self.is(at + 1, Word::Any);
            let done =
                Sentence::new(self.text(at).strip_prefix("un").filter(|_| ends)?, self.rules);
            (done.is(0, Word::Verb) && done.is_any(0, &[Word::Participle, Word::OwnParticiple]))
                .then(|| (self.notes[at].lemma.clone(), done.action(0, done.len()).1))
        })
    }

    /// A ban in the form of an order: "leave X alone", "keep replies free of emoji".
    fn implied_ban(&self, stated: &Frame) -> Option<Frame> {
        let words = |cue| {
            self.cue_matches(cue, stated.tokens.clone())
                .pop()
                .map(|parts| parts.into_iter().flat_map(|it| self.terms(it)).collect::<Vec<_>>())
        };
        let mut ban = Frame { force: Force::MustNot, ..stated.clone() };
        ban.verb = None;
        let mut things = ban.objects.concat();
        things.append(&mut ban.subject);
        if let Some(cue) = words(Cue::Untouchable) {
            things.retain(|term| !cue.contains(term));
            ban.complements.retain(|it| it.terms.iter().any(|term| !cue.contains(term)));
            ban.unresolved |= things.is_empty();
            return Some(Frame { action: Some("edit".into()), objects: vec![things], ..ban });
        }
        if let Some((undone, action)) = self.left_undone(stated) {
            things.retain(|term| *term != undone);
            return Some(Frame { action: Some(action), objects: vec![things], ..ban });
        }
        let cue = words(Cue::FreeOf)?;
        things.retain(|term| !cue.contains(term));
        let of = ban
            .complements
            .iter()
            .position(|it| matches!(it.preposition.as_str(), "of" | "out" | "off"))?;
        let other = std::mem::take(&mut ban.complements[of].terms);
        let (banned, place) =
            if ban.complements[of].preposition == "of" { (other, things) } else { (things, other) };
        ban.complements[of] = super::frame::Complement { preposition: "in".into(), terms: place };
        Some(Frame { action: None, objects: vec![banned], ..ban })
    }
}
