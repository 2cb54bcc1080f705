//! Bans in the form of an order: "leave X alone", "keep replies free of emoji".

use super::frame::{Complement, Force, Frame, Guard, Term};
use super::phrase::Phrase;
use super::sentence::Sentence;
use crate::rules::{Cue, Word};

impl Sentence<'_> {
    pub fn implied_ban(&self, stated: &Frame) -> Option<Frame> {
        let words = |cue| {
            self.cue_matches(cue, stated.tokens.clone())
                .pop()
                .map(|parts| parts.into_iter().flat_map(|it| self.terms(it)).collect::<Vec<_>>())
        };
        let mut ban =
            Frame { force: Force::MustNot, verb: None, describes: false, ..stated.clone() };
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
        if let Some(banned) = self.kept_free_of(stated) {
            things.retain(|term| term != "free" && !banned.contains(term));
            ban.complements.push(Complement { preposition: "in".into(), terms: things });
            return Some(Frame { action: None, objects: vec![banned], ..ban });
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
        ban.complements[of] = Complement { preposition: "in".into(), terms: place };
        Some(Frame { action: None, objects: vec![banned], ..ban })
    }

    /// "End lists without a comma" forbids the comma there.
    pub fn left_out(&self, stated: &Frame, phrase: &Phrase) -> Option<Frame> {
        let is_thing = self.text(phrase.marker) == "without"
            && !self.is(phrase.tokens.start, Word::Gerund)
            && stated.guard == Guard::None
            && stated.force == Force::Must
            && !stated.describes
            && !stated.objects.is_empty();
        // "Reject returns without a receipt" picks out returns.
        let shapes = stated
            .action
            .as_deref()
            .is_some_and(|it| self.rules.lexicon.lists(Word::FaintVerb, it));
        let banned = self.listed_terms(phrase.tokens.clone());
        (is_thing && shapes && !banned.is_empty()).then(|| Frame {
            implied: true,
            objects: banned,
            complements: vec![Complement {
                preposition: "in".into(),
                terms: stated.objects.concat(),
            }],
            conditions: stated.conditions.clone(),
            ..Frame::new(Force::MustNot, phrase.tokens.clone())
        })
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

    /// What a clause that ends in "side-effect-free" rules out.
    fn kept_free_of(&self, stated: &Frame) -> Option<Vec<Term>> {
        let last = self.words(stated.tokens.clone()).next_back()?;
        let start = (stated.tokens.start..last).rfind(|&at| !self.glued(at))?;
        (self.text(last) == "free" && self.glued(last)).then(|| self.terms(start..last))
    }
}
