//! A frame made ready for comparison: one action, one thing, and where it applies.

use super::gist::Gist;
use super::order;
use super::section::Section;
use crate::language::{Force, Frame, Guard};
use crate::rules::{RuleSet, Word};

pub(super) type Terms<'a> = Vec<&'a str>;

#[derive(Debug, Clone)]
pub(super) struct Claim<'a> {
    pub rules: &'a RuleSet,
    pub frame: &'a Frame,
    /// "Must skip" has become "must not".
    pub force: Force,
    /// `None` when the verb says nothing: "use X", "X is allowed".
    pub action: Option<&'a str>,
    /// Its last term is the noun.
    pub thing: Terms<'a>,
    /// The noun went without saying, as "commits" does after "squash".
    pub noun_is_implied: bool,
    /// The terms of its complements and conditions.
    pub setting: Terms<'a>,
    /// All of its terms, and the broader ones that take them in.
    said: Terms<'a>,
    pub section: Section<'a>,
    /// From a description or a table of facts, which can contradict a rule but is not one.
    pub is_statement: bool,
    pub gist: Gist<'a>,
    /// The two steps of each of the frame's orders.
    pub steps: Vec<[Gist<'a>; 2]>,
}

impl<'a> Claim<'a> {
    /// One claim for each thing that the frame lists.
    pub fn all_of(
        frame: &'a Frame,
        section: &Section<'a>,
        is_statement: bool,
        rules: &'a RuleSet,
    ) -> Vec<Self> {
        let opposite = frame
            .action
            .as_ref()
            .and_then(|it| rules.relations.opposite(it))
            .filter(|_| frame.guard == Guard::None);
        let force = match frame.force {
            force if opposite.is_none() => force,
            Force::May => Force::NeedNot,
            Force::MustNot => Force::Must,
            Force::Avoid => Force::Prefer,
            force => force.negated(),
        };
        let action = opposite
            .or(frame.action.as_deref())
            .filter(|it| !rules.lexicon.lists(Word::HollowVerb, it));
        let (thing, setting) = (Vec::new(), Vec::new());
        let bare = Self {
            rules,
            frame,
            force,
            action,
            thing,
            noun_is_implied: false,
            setting,
            said: Vec::new(),
            section: section.clone(),
            is_statement,
            gist: Gist::default(),
            steps: Vec::new(),
        };
        let mut claims = bare.clone().for_each_thing();
        // "Never disable a test" means "keep it enabled", and also forbids whatever is like disabling.
        if opposite.is_some() && frame.force.forbids() {
            claims.extend(
                Self { force: frame.force, action: frame.action.as_deref(), ..bare }
                    .for_each_thing(),
            );
        }
        claims
    }

    fn for_each_thing(self) -> Vec<Self> {
        let frame = self.frame;
        match frame.objects.is_empty() {
            true => vec![self.about(&frame.subject, &[])],
            false => {
                frame.objects.iter().map(|it| self.clone().about(it, &frame.subject)).collect()
            }
        }
    }

    fn about(mut self, thing: &'a [String], subject: &'a [String]) -> Self {
        let object = if self.frame.objects.is_empty() { &[] } else { thing };
        let mut thing: Terms = thing.iter().map(String::as_str).collect();
        // "No deploys", "issue a refund": the noun is the action.
        let is_light = self.action.is_none_or(|it| self.is(Word::LightVerb, it) || it == "create");
        if let Some(named) = thing.pop_if(|noun| is_light && self.is(Word::ActionNoun, noun)) {
            self.action = Some(named);
        }
        let says_nothing = |term: &str| {
            self.is(Word::Vague, term) || self.action == Some(term) || self.implies(term)
        };
        let noun_is_implied = thing.last().is_some_and(|noun| says_nothing(noun));
        thing.retain(|term| !says_nothing(term));
        // "Lock files" and "print statements" are told apart by their first word.
        while thing.len() > 1 && thing.pop_if(|noun| self.is(Word::GenericNoun, noun)).is_some() {}

        let mut setting: Terms =
            subject.iter().chain(&self.frame.conditions).map(String::as_str).collect();
        for complement in &self.frame.complements {
            setting.extend(complement.terms.iter().map(String::as_str));
            setting.extend(
                matches!(complement.preposition.as_str(), "without" | "outside")
                    .then_some(Frame::NOT),
            );
        }
        if setting.len() > 1 {
            setting.retain(|term| !self.is(Word::GenericNoun, term));
        }
        setting.retain(|term| !says_nothing(term));
        let mut claim = Self { thing, noun_is_implied, setting, ..self };
        let subject = claim.frame.subject.iter().map(String::as_str);
        claim.said = claim.terms().chain(subject).chain(claim.broader()).collect();
        claim.gist = Gist::of(&claim, object);
        claim.steps = claim.frame.orders.iter().map(|it| order::step_gists(&claim, it)).collect();
        claim
    }

    /// The action that its verb names, where `action` may have come from a noun.
    pub fn stated_action(&self) -> Option<&'a str> {
        let action = self.frame.action.as_deref()?;
        let opposite =
            self.rules.relations.opposite(action).filter(|_| self.force != self.frame.force);
        Some(opposite.unwrap_or(action))
    }

    pub fn is(&self, class: Word, term: &str) -> bool {
        self.rules.lexicon.lists(class, term)
    }

    fn implies(&self, term: &str) -> bool {
        self.action.is_some_and(|action| self.rules.relations.is_implied(action, term))
    }

    /// Its own terms, with the action first.
    pub fn terms(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.action.into_iter().chain(self.thing.iter().chain(&self.setting).copied())
    }

    pub fn says(&self, term: &str) -> bool {
        self.said.contains(&term)
    }

    /// The broader terms for its action and its noun: "message" for "email".
    pub fn broader(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let relations = &self.rules.relations;
        self.action
            .into_iter()
            .chain(self.thing.last().copied())
            .flat_map(|term| relations.broader(term))
    }

    /// It says the term, or its titles do, or its action goes without saying it.
    pub fn mentions(&self, term: &str) -> bool {
        self.says(term)
            || self.section.terms().any(|it| it == term)
            || self.implies(term)
            || self.frame.objects.iter().any(|it| {
                it.last().is_some_and(|noun| noun == term && self.is(Word::GenericNoun, noun))
            })
    }

    pub fn mentions_all(&self, terms: &[&str]) -> bool {
        terms.iter().all(|term| self.mentions(term))
    }

    pub fn is_name(&self, term: &str) -> bool {
        self.frame.names.iter().any(|name| name == term)
    }

    /// Whether the term is in a complement with one of these prepositions.
    pub fn has_after(&self, prepositions: &[&str], term: &str) -> bool {
        let mut complements = self.frame.complements.iter();
        complements.any(|it| {
            prepositions.contains(&it.preposition.as_str()) && it.terms.iter().any(|it| it == term)
        })
    }

    pub fn has_a(&self, preposition: &str) -> bool {
        self.frame.complements.iter().any(|it| it.preposition == preposition)
    }

    /// It says what is so, and may not be meant as an order.
    pub fn describes(&self) -> bool {
        self.is_statement || self.frame.describes
    }

    /// It merely has or uses its thing.
    pub fn has_only(&self) -> bool {
        self.action.is_none_or(|action| self.is(Word::HavingVerb, action))
    }

    /// The act in a few words, for a message.
    pub fn act(&self) -> String {
        let words: Terms = self
            .action
            .iter()
            .chain(self.thing.iter().filter(|it| !it.contains(' ')))
            .copied()
            .collect();
        format!("\"{}\"", words.join(" "))
    }
}
