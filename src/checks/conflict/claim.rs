//! A frame made ready for comparison: one action, one thing, and where it applies.

use crate::checks::Subject;
use crate::language::{Force, Frame, Guard, Kind};
use crate::rules::{RuleSet, Word};

/// Deeper headings than this add nothing, and a hostile file has thousands.
const MOST_ANCESTORS: usize = 12;

pub(super) type Terms<'a> = Vec<&'a str>;

/// What the headings, parent bullets and label of a sentence say about where it applies.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Section<'a> {
    /// Terms that name a situation: a language, a path, "when reviewing".
    pub scope: Terms<'a>,
    /// All terms of the titles above, which the sentence need not repeat.
    pub titles: Terms<'a>,
}

impl<'a> Section<'a> {
    pub fn of(subject: &Subject<'a>, unit: usize) -> Self {
        let (ledger, rules) = (subject.ledger, subject.rules);
        let mut section = Self::default();
        let own = &ledger.units[unit].reading;
        let above = ledger.ancestors(unit).take(MOST_ANCESTORS).map(|parent| &ledger.units[parent]);
        let titles = above.map(|parent| {
            let reading = &parent.reading;
            let is_title = reading.kind != Kind::Instruction || reading.is_situation;
            // The title of the whole file is shared by every rule in it.
            let is_root = subject.has_one_title && parent.heading_level == 1;
            (if is_title { &reading.topic } else { &reading.label }, reading, is_root)
        });
        for (terms, reading, is_root) in titles.chain([(&own.label, own, false)]) {
            for term in
                terms.iter().map(String::as_str).filter(|it| !rules.lexicon.lists(Word::Vague, it))
            {
                let is_subject = [
                    Word::Topic,
                    Word::PlainVerb,
                    Word::NounVerb,
                    Word::NeutralLabel,
                    Word::Measure,
                ]
                .iter()
                .any(|&it| rules.lexicon.lists(it, term));
                let scopes = reading.is_situation
                    || !is_subject
                    || rules.relations.scope_family(term).is_some_and(|_| {
                        !rules.lexicon.lists(Word::Topic, term) || terms.len() == 1
                    });
                section.scope.extend((scopes && !is_root).then_some(term));
                section.titles.push(term);
            }
        }
        section
    }
}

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
    /// The terms of its complements and conditions.
    pub setting: Terms<'a>,
    pub section: Section<'a>,
}

impl<'a> Claim<'a> {
    /// One claim for each thing that the frame lists.
    pub fn all_of(frame: &'a Frame, section: &Section<'a>, rules: &'a RuleSet) -> Vec<Self> {
        let is = |class, term: &str| rules.lexicon.lists(class, term);
        let (mut force, mut action) = (frame.force, frame.action.as_deref());
        if let Some(opposite) = action
            .and_then(|it| rules.relations.opposite(it))
            .filter(|_| frame.guard == Guard::None)
        {
            action = Some(opposite);
            force = match force {
                Force::May => Force::NeedNot,
                Force::MustNot => Force::Must,
                Force::Avoid => Force::Prefer,
                other => other.negated(),
            };
        }
        let objects = frame
            .objects
            .iter()
            .map(Vec::as_slice)
            .chain(frame.objects.is_empty().then_some(&[][..]));
        let claim = |object: &'a [String]| {
            let mut action = action.filter(|&it| !is(Word::HollowVerb, it));
            let (mut thing, mut setting): (Terms, Terms) =
                (object.iter().map(String::as_str).collect(), Vec::new());
            let subject = frame.subject.iter().map(String::as_str);
            if thing.is_empty() {
                thing.extend(subject)
            } else {
                setting.extend(subject)
            }
            // "No deploys", "issue a refund": the noun is the action.
            let is_light = action.is_none_or(|it| is(Word::LightVerb, it) || it == "create");
            if let Some(named) = thing
                .pop_if(|&mut head| is_light && (is(Word::RiskyVerb, head) || head == "force-push"))
            {
                action = Some(named);
            }
            for complement in &frame.complements {
                setting.extend(complement.terms.iter().map(String::as_str));
                setting.extend((complement.preposition == "without").then_some("without"));
            }
            setting.extend(frame.conditions.iter().map(String::as_str));
            let says_nothing = |term: &&str| {
                is(Word::Vague, term)
                    || action.is_some_and(|it| it == *term || rules.relations.is_implied(it, term))
            };
            thing.retain(|term| !says_nothing(term));
            setting.retain(|term| !says_nothing(term));
            Self { rules, frame, force, action, thing, setting, section: section.clone() }
        };
        objects.map(claim).collect()
    }

    pub fn is(&self, class: Word, term: &str) -> bool {
        self.rules.lexicon.lists(class, term)
    }

    /// Its own terms, with the action first.
    pub fn terms(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.action.into_iter().chain(self.thing.iter().chain(&self.setting).copied())
    }

    pub fn mentions(&self, term: &str) -> bool {
        self.terms().any(|it| it == term)
            || self.section.titles.contains(&term)
            || self.action.is_some_and(|action| self.rules.relations.is_implied(action, term))
    }

    pub fn mentions_all(&self, terms: &[&str]) -> bool {
        terms.iter().all(|term| self.mentions(term))
    }

    /// Whether doing what `narrow` speaks of is always a case of the act that this speaks of.
    pub fn takes_in_act(&self, narrow: &Self) -> bool {
        let has = |action: &str| self.is(Word::HavingVerb, action);
        let same_action = match (self.action, narrow.action) {
            (Some(one), Some(other)) => one == other || (self.produces() && narrow.produces()),
            (None, Some(other)) => {
                has(other) || self.thing.contains(&other) || self.frame.action.is_none()
            }
            (Some(one), None) => has(one) || narrow.thing.contains(&one),
            (None, None) => true,
        };
        // "Tests" does not take in "test databases".
        let same_noun = match (self.thing.last(), narrow.thing.last()) {
            (Some(noun), Some(other)) => {
                noun == other
                    || self.thing.contains(other)
                    || !narrow.thing.contains(noun) && self.thing.len() > 1
                    || self.names_action(narrow)
                    || self.frame.names.iter().any(|it| it == noun) && narrow.thing.contains(noun)
            }
            _ => true,
        };
        let is_definite = !self.thing.is_empty()
            || self.action.is_some_and(|it| {
                (!self.setting.is_empty()
                    || self.frame.objects.is_empty()
                    || self.is(Word::RiskyVerb, it)
                    || narrow.thing.is_empty())
                    && !has(it)
            });
        same_action
            && same_noun
            && is_definite
            && !self.frame.unresolved
            && narrow.mentions_all(&self.thing)
    }

    /// "No production deploys" speaks of "deploy ... to production".
    fn names_action(&self, narrow: &Self) -> bool {
        self.action.is_some() && self.action != self.frame.action.as_deref()
            || narrow.action.is_some_and(|it| self.thing.contains(&it))
    }

    fn produces(&self) -> bool {
        matches!(
            self.action,
            Some("add" | "create" | "write" | "define" | "declare" | "leave" | "store" | "install")
        )
    }

    /// Whether every situation of `narrow` is one of this claim's.
    pub fn takes_in(&self, narrow: &Self) -> bool {
        self.takes_in_act(narrow) && narrow.mentions_all(&self.setting)
    }

    /// Whether the two are evidently for different situations. `values` are what they choose between.
    pub fn is_apart_from(&self, other: &Self, values: &[&str]) -> bool {
        let only_in = |one: &Self, other: &Self, terms: &[&'a str]| -> Terms<'a> {
            terms
                .iter()
                .copied()
                .filter(|term| !other.mentions(term) && !one.is_value(term))
                .collect()
        };
        let (my_scope, their_scope) =
            (only_in(self, other, &self.section.scope), only_in(other, self, &other.section.scope));
        let families = |claim: &Self, other: &Self| -> Vec<_> {
            let terms = claim.terms().chain(claim.section.scope.iter().copied());
            terms
                .filter(|term| !other.mentions(term) && !values.contains(term))
                .filter_map(|term| self.rules.relations.scope_family(term))
                .collect()
        };
        let their_families = families(other, self);
        let selections = |claim: &Self| {
            claim.frame.quantities.iter().filter(|it| it.selects).collect::<Vec<_>>()
        };
        (!my_scope.is_empty() && !their_scope.is_empty())
            || families(self, other).iter().any(|family| their_families.contains(family))
            || selections(self).iter().any(|one| {
                selections(other)
                    .iter()
                    .any(|it| it.dimension == one.dimension && !it.overlaps(one))
            })
            || self.excepts(other, values)
            || other.excepts(self, values)
    }

    /// A heading that repeats the rule's own subject does not narrow it.
    fn is_value(&self, term: &str) -> bool {
        self.terms().any(|it| it == term)
    }

    /// Whether `other` may be the exception that this claim allows for.
    fn excepts(&self, other: &Self, values: &[&str]) -> bool {
        let is_narrower = other
            .terms()
            .chain(other.section.scope.iter().copied())
            .any(|term| !self.mentions(term) && !values.contains(&term))
            || other.frame.quantities.iter().any(|it| it.selects);
        let is_listed = |terms: &Vec<String>| {
            terms.is_empty()
                || terms.iter().any(|term| other.mentions(term))
                || !other.frame.universal
        };
        is_narrower
            && (self.frame.defeasible || self.frame.exception.as_ref().is_some_and(is_listed))
    }

    /// The act in a few words, for a message.
    pub fn act(&self) -> String {
        let action = self
            .frame
            .action
            .iter()
            .map(String::as_str)
            .filter(|_| self.action.is_some())
            .map(|it| self.action.unwrap_or(it));
        let words: Vec<_> = action.chain(self.thing.iter().copied()).collect();
        format!(
            "\"{}\"",
            if words.is_empty() { self.action.unwrap_or("it").to_owned() } else { words.join(" ") }
        )
    }
}
