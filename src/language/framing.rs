//! Builds the frames of a sentence, clause by clause.

use std::ops::Range;

use super::clause::{Clause, Link};
use super::frame::{Complement, Force, Frame, Guard};
use super::guard::GuardReading;
use super::phrase::{Phrase, Role};
use super::predicate::{Mood, Predicate};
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

pub(super) struct Framer<'s, 'r> {
    pub sentence: &'s mut Sentence<'r>,
    pub text: &'s str,
    /// What a heading, a parent bullet or a label says of this sentence.
    pub lead: Lead,
    /// The words before a colon, which stand in for a missing object.
    pub label: Range<usize>,
}

impl Framer<'_, '_> {
    pub fn parse(&mut self, clauses: &[Clause]) -> Vec<Parsed> {
        let mut parsed: Vec<Parsed> = Vec::new();
        for clause in clauses {
            let mut predicate = self.sentence.predicate(clause.core.clone());
            self.inherit_force(&mut predicate, clause, parsed.last());
            self.mark_actions(&predicate);
            let reading = self.sentence.guard(clause.tokens(), &predicate);
            let mut frames = self.frames(clause, &predicate, reading.as_ref());
            if let Some(previous) = parsed.last_mut() {
                carry_over(previous, &mut frames, clause);
            }
            let guard = reading.map_or(Guard::None, |reading| reading.guard);
            parsed.push(Parsed { predicate, tokens: clause.tokens(), frames, guard });
        }
        self.apply_lead_guard(&mut parsed);
        self.sentence.notes.iter_mut().for_each(|note| note.spent = false);
        self.sentence.read_orders(clauses, &mut parsed);
        parsed
    }

    /// "Never commit secrets or push to main"; a child of "Never:".
    fn inherit_force(&self, predicate: &mut Predicate, clause: &Clause, previous: Option<&Parsed>) {
        if predicate.mood == Mood::Explicit {
            return;
        }
        let commands = matches!(predicate.mood, Mood::Command | Mood::PossibleCommand);
        let corrects = clause.tokens().any(|at| self.sentence.text(at) == "instead");
        let inherited = match previous {
            None if commands || predicate.mood == Mood::Fragment => self.lead.force(),
            Some(previous) if commands && previous.predicate.mood >= Mood::Command => {
                let in_a_list = clause.link == Link::Comma
                    && (clause.core.start..self.sentence.len()).any(|at| {
                        self.sentence.text(at) == "or" && self.sentence.is(at + 1, Word::Verb)
                    });
                let force = previous.predicate.force;
                let shared = clause.link == Link::Or || in_a_list;
                (shared || (clause.link == Link::And && !force.forbids())).then_some(force)
            }
            _ => None,
        };
        if let Some(force) = inherited.filter(|_| !corrects) {
            predicate.force = force;
            predicate.mood = predicate.mood.max(Mood::Command);
        }
    }

    fn mark_actions(&mut self, predicate: &Predicate) {
        let sentence = &mut *self.sentence;
        let mut acting = predicate.verbs.clone();
        // "Deploys need approval", "no refunds": the action is named by a noun.
        let light = predicate.verbs.first().is_none_or(|&verb| sentence.is(verb, Word::LightVerb));
        let mut named = vec![predicate.subject.clone(), self.label.clone()];
        named.retain(|_| light || predicate.passive);
        named.extend(light.then(|| predicate.rest.clone()));
        for range in named {
            let phrases = sentence.phrases(range);
            let Some(object) = phrases.first().filter(|it| it.role == Role::Object) else {
                continue;
            };
            acting.extend(object.tokens.clone().filter(|&at| {
                let next = at + 1;
                let is_head = next == object.tokens.end
                    || sentence.mark(next).is_some()
                    || sentence.is_function_word(next)
                    || sentence.is(next, Word::Adverb);
                is_head && sentence.is(at, Word::Any)
            }));
        }
        acting.into_iter().for_each(|at| sentence.notes[at].acts = true);
    }

    fn frames(
        &mut self,
        clause: &Clause,
        predicate: &Predicate,
        guard: Option<&GuardReading>,
    ) -> Vec<Frame> {
        let mut base = Frame::new(predicate.force, clause.tokens());
        if let Some(reading) = guard {
            base.guard = reading.guard;
            base.guard_words = self.sentence.written(reading.words.clone(), self.text);
            base.guard_terms = self.sentence.terms(reading.words.clone());
            for at in reading.spans.iter().cloned().flatten() {
                self.sentence.notes[at].spent = true;
            }
        }
        self.read_quantities(&mut base, clause, predicate);
        let sentence = &*self.sentence;
        let has = |cue| sentence.has_cue(cue, clause.tokens());
        (base.exclusive, base.defeasible, base.immediate) =
            (has(Cue::Restraint), has(Cue::Defeasible), has(Cue::Immediate));
        base.universal = clause.tokens().any(|at| {
            sentence.is(at, Word::Universal)
                || matches!(
                    sentence.text(at),
                    "always" | "everything" | "everywhere" | "only" | "exclusively"
                )
        });
        let is_name = |&at: &usize| {
            sentence.is(at, Word::Code)
                || sentence.tokens[at].quoted
                || (sentence.is(at, Word::Name)
                    && (at > clause.core.start || !sentence.is(at, Word::Verb)))
        };
        let shouted = sentence.words(clause.tokens()).all(|at| sentence.tokens[at].capital);
        base.names = clause
            .tokens()
            .filter(|it| is_name(it) && (!shouted || clause.tokens().len() == 1))
            .flat_map(|at| sentence.terms(at..at + 1))
            .collect();
        let opening = sentence.phrases(clause.opening.clone());

        let mut frames = match guard.filter(|reading| reading.is_predicate) {
            Some(_) => self.guarded_frames(base, predicate, &opening),
            None => self.plain_frames(base, predicate, &opening),
        };
        if frames.iter().all(Frame::names_nothing) && !self.label.is_empty() {
            let subject = self.sentence.predicate(self.label.clone());
            frames = self.frames_of(&frames[0], &subject, &[]);
        }
        let phrases = opening.into_iter().chain(self.sentence.phrases(predicate.rest.clone()));
        for phrase in phrases.filter(|it| matches!(it.role, Role::Reason | Role::After)) {
            for note in &mut self.sentence.notes[phrase.tokens] {
                note.acts = false;
            }
        }
        frames
    }

    fn read_quantities(&mut self, base: &mut Frame, clause: &Clause, predicate: &Predicate) {
        let sentence = &mut *self.sentence;
        let mut phrases = sentence.phrases(predicate.rest.clone());
        phrases.retain(|it| matches!(it.role, Role::Condition | Role::Relative | Role::Exception));
        for (mut quantity, tokens) in sentence.quantities(clause.tokens(), self.text) {
            let role = phrases.iter().find(|it| it.tokens.contains(&tokens[0])).map(|it| it.role);
            let is_guard = sentence.notes[tokens[0]].spent;
            quantity.selects = role.is_some()
                || clause.opening.contains(&tokens[0])
                || (base.guard != Guard::None && !is_guard);
            if role != Some(Role::Exception) {
                base.quantities.push(quantity);
                tokens.into_iter().for_each(|at| sentence.notes[at].counted = true);
            }
        }
    }

    /// "Ask before deploying", "deploys need approval": the guarded action is the frame.
    fn guarded_frames(
        &self,
        mut base: Frame,
        predicate: &Predicate,
        opening: &[Phrase],
    ) -> Vec<Frame> {
        let sentence = &*self.sentence;
        base.force = Force::May;
        let mut phrases = opening.to_vec();
        phrases.extend(sentence.phrases(predicate.rest.clone()));
        let by_role = |role| {
            let mut found = phrases.iter().filter(|it| it.role == role);
            found.find(|it| !sentence.terms(it.tokens.clone()).is_empty())
        };
        let subject =
            Some(predicate.subject.clone()).filter(|it| !sentence.is_addressee(it.clone()));
        let target = by_role(Role::Before)
            .or_else(|| by_role(Role::Complement).filter(|_| subject.is_none()));
        for condition in
            phrases.iter().filter(|it| matches!(it.role, Role::Condition | Role::Exception))
        {
            self.place(&mut base, condition);
        }
        match target.map(|phrase| phrase.tokens.clone()).or(subject) {
            Some(range) => self.event_frames(&base, range),
            None => vec![base],
        }
    }

    /// Frames for "adding X or changing Y", "you merge", "any deploy".
    fn event_frames(&self, base: &Frame, range: Range<usize>) -> Vec<Frame> {
        let sentence = &*self.sentence;
        let starts_event = |&at: &usize| {
            sentence.is(sentence.past_prefix(at), Word::Gerund)
                && sentence.is(sentence.past_prefix(at), Word::Verb)
                && (sentence.mark(at - 1).is_some() || sentence.is(at - 1, Word::Conjunction))
                && !sentence.is(at.saturating_sub(2), Word::Gerund)
                && sentence.in_main_text(at)
        };
        let mut frames = Vec::new();
        let mut start = range.start;
        for end in (range.start + 1..range.end).filter(starts_event).chain([range.end]) {
            frames.extend(self.frames_of(base, &sentence.predicate(start..end), &[]));
            start = end;
        }
        frames
    }

    fn plain_frames(&self, base: Frame, predicate: &Predicate, opening: &[Phrase]) -> Vec<Frame> {
        let sentence = &*self.sentence;
        let mut frames = self.frames_of(&base, predicate, opening);
        let rest = sentence.phrases(predicate.rest.clone());
        for phrase in opening.iter().chain(&rest) {
            let mut implied =
                Frame { implied: true, ..Frame::new(Force::May, phrase.tokens.clone()) };
            match phrase.role {
                // "Run the tests before pushing" puts a check in front of pushing.
                Role::Before if !base.force.forbids() && base.guard == Guard::None => {
                    implied.guard = Guard::NeedsCheck;
                    implied.guard_words = sentence.written(base.tokens.clone(), self.text);
                    implied.guard_terms.extend(frames[0].action.clone());
                    implied.guard_terms.extend(frames[0].objects.concat());
                    frames.extend(self.event_frames(&implied, phrase.tokens.clone()));
                }
                Role::Instead if !base.force.forbids() => {
                    implied = Frame {
                        force: Force::Avoid,
                        implied: true,
                        objects: Vec::new(),
                        ..frames[0].clone()
                    };
                    let rejected = sentence.predicate(phrase.tokens.clone());
                    if frames[0].complements.is_empty() || !rejected.verbs.is_empty() {
                        frames.extend(self.frames_of(&implied, &rejected, &[]));
                    }
                }
                _ => {}
            }
        }
        frames
    }

    /// One frame for each verb of the predicate.
    fn frames_of(&self, base: &Frame, predicate: &Predicate, opening: &[Phrase]) -> Vec<Frame> {
        let sentence = &*self.sentence;
        let mut frame = base.clone();
        let (mut verbs, mut rest) = (predicate.verbs.clone(), predicate.rest.clone());
        let mut subject = predicate.subject.clone();
        // "Dropping tables is forbidden": the action is in the subject.
        let in_subject = sentence.past_prefix(subject.start);
        if in_subject < subject.end
            && sentence.is(in_subject, Word::Gerund)
            && sentence.is(in_subject, Word::Verb)
            && verbs.first().is_none_or(|&verb| sentence.is(verb, Word::LightVerb))
        {
            (verbs, subject.start) = sentence.verb_list(subject.start, subject.end);
        }
        let actions: Vec<_> = verbs.iter().map(|&verb| sentence.action(verb, rest.end)).collect();
        if let Some((end, _)) = actions.last() {
            subject.start =
                subject.start.max(if verbs == predicate.verbs { 0 } else { *end }).min(subject.end);
            rest.start = rest.start.max(*end).min(rest.end);
        }
        let acted_on = predicate.passive || verbs != predicate.verbs;
        if !sentence.is_addressee(subject.clone()) {
            for phrase in sentence.phrases(subject) {
                match phrase.role {
                    Role::Object if !acted_on => frame.subject = sentence.terms(phrase.tokens),
                    _ => self.place(&mut frame, &phrase),
                }
            }
        }
        for phrase in sentence.phrases(rest).iter().chain(opening) {
            self.place(&mut frame, phrase);
        }
        frame.unresolved = frame.objects.is_empty()
            && predicate.rest.clone().chain(predicate.subject.clone()).any(|at| {
                matches!(
                    sentence.text(at),
                    "it" | "them" | "this" | "these" | "those" | "that" | "they"
                )
            });
        if actions.is_empty() {
            return vec![frame];
        }
        actions
            .into_iter()
            .map(|(_, action)| Frame { action: Some(action), ..frame.clone() })
            .collect()
    }

    fn place(&self, frame: &mut Frame, phrase: &Phrase) {
        let sentence = &*self.sentence;
        let terms = sentence.terms(phrase.tokens.clone());
        let is_guard = phrase.tokens.clone().any(|at| sentence.notes[at].spent);
        match phrase.role {
            Role::Object => frame.objects.extend(sentence.listed_terms(phrase.tokens.clone())),
            Role::Complement if !terms.is_empty() => {
                let preposition = sentence.text(phrase.marker).to_owned();
                frame.complements.push(Complement { preposition, terms });
            }
            _ if is_guard => {}
            Role::Exception => frame.exception.get_or_insert_default().extend(terms),
            // "Never merge before the tests pass" puts a check in front of merging.
            Role::Before | Role::Until
                if frame.force.forbids() && frame.guard == Guard::None && !terms.is_empty() =>
            {
                frame.guard = Guard::NeedsCheck;
                frame.guard_words = sentence.written(phrase.marker..phrase.tokens.end, self.text);
                frame.guard_terms = terms;
            }
            Role::Condition | Role::Relative | Role::Before | Role::After | Role::Until => {
                let negated = phrase
                    .tokens
                    .clone()
                    .any(|at| sentence.is_any(at, &[Word::Negation, Word::NegativeSubject]));
                frame.conditions.extend(terms.into_iter().chain(negated.then(|| "not".to_owned())));
            }
            Role::Complement | Role::Reason | Role::Instead | Role::Aside => {}
        }
    }

    /// A child of "Ask first:" or "No approval needed:".
    fn apply_lead_guard(&self, parsed: &mut [Parsed]) {
        let (guard, words) = match self.lead {
            Lead::Ask => (Guard::NeedsApproval, "listed as needing approval"),
            Lead::Free => (Guard::WaivesApproval, "listed as needing no approval"),
            _ => return,
        };
        let Some(first) = parsed.first_mut().filter(|it| it.guard == Guard::None) else { return };
        for frame in first.frames.iter_mut().filter(|frame| frame.force == Force::May) {
            frame.guard = guard;
            frame.guard_words = words.to_owned();
        }
    }
}

/// Lets a clause and the one before it complete each other.
fn carry_over(previous: &mut Parsed, frames: &mut Vec<Frame>, clause: &Clause) {
    let Some(first) = frames.first().cloned() else { return };
    let bare = first.is_empty() && first.complements.is_empty();
    if bare && first.guard != Guard::None {
        // "Deploy on green; no approval needed."
        for frame in previous.frames.iter_mut().filter(|frame| !frame.implied) {
            if !(frame.force.forbids() && first.guard.waives()) {
                frame.guard = first.guard;
                frame.guard_words.clone_from(&first.guard_words);
                frame.guard_terms.clone_from(&first.guard_terms);
            }
        }
        frames.clear();
        return;
    }
    let Some(before) = previous.frames.first().cloned() else { return };
    if before.is_empty()
        && before.guard != Guard::None
        && first.guard == Guard::None
        && !first.force.forbids()
    {
        // "Ask first, then deploy."
        for frame in frames.iter_mut() {
            frame.guard = before.guard;
            frame.guard_words.clone_from(&before.guard_words);
        }
    }
    for frame in frames.iter_mut() {
        if clause.link != Link::Stop && clause.opening.is_empty() && frame.conditions.is_empty() {
            frame.conditions.clone_from(&before.conditions);
        }
        // "Generated files are rebuilt; never edit them."
        if frame.objects.is_empty()
            && frame.subject.is_empty()
            && frame.action.is_some()
            && frame.unresolved
        {
            (frame.refers_back, frame.unresolved) = (true, before.is_empty());
            frame.objects.clone_from(&before.objects);
            frame.objects.extend(Some(before.subject.clone()).filter(|it| !it.is_empty()));
        }
    }
}
