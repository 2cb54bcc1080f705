//! Whether two claims speak of the same act, and of the same situation.

use super::claim::{Claim, Terms};
use crate::language::Frame;
use crate::rules::Word;

pub(super) const MEANS: &[&str] = &["with", "using", "via", "through", "by"];

impl<'a> Claim<'a> {
    /// Whether every situation of `narrow` is one of this claim's.
    pub fn takes_in(&self, narrow: &Self) -> bool {
        self.takes_in_act(narrow) && narrow.mentions_all(&self.setting)
    }

    /// Whether doing what `narrow` speaks of is always a case of the act that this speaks of.
    pub fn takes_in_act(&self, narrow: &Self) -> bool {
        if self.frame.unresolved || !narrow.mentions_all(&self.thing) {
            return false;
        }
        let Some(&noun) = self.thing.last() else { return self.takes_in_bare_action(narrow) };
        if self.thing.len() == 1 && self.has_only() && self.is(Word::GenericNoun, noun) {
            return false;
        }
        // "No semicolons" takes in "end statements with a semicolon".
        let is_put_to_use = narrow.has_after(MEANS, noun)
            || (self.is_name(noun)
                && self.action.is_none()
                && (narrow.thing.contains(&noun) || narrow.has_after(&["in", "as"], noun)));
        if self.has_only() && is_put_to_use {
            return true;
        }
        let same_action = match (self.action, narrow.action) {
            (Some(one), Some(other)) => {
                one == other
                    || narrow.broader().any(|it| it == one)
                    || [one, other].iter().all(|it| self.is(Word::MakingVerb, it))
            }
            (None, Some(other)) => {
                narrow.has_only()
                    || other == noun
                    || (self.frame.action.is_none() && self.frame.guard.needs())
            }
            (Some(one), None) => {
                self.has_only()
                    || narrow.thing.contains(&one)
                    || (narrow.frame.action.is_none() && narrow.frame.guard.needs())
            }
            (None, None) => true,
        };
        // "Tests" does not take in "test databases", but "production deploys" takes in "deploy to production".
        let same_noun = narrow.thing.last().is_none_or(|other| self.thing.contains(other))
            || narrow.action == Some(noun)
            || narrow.broader().any(|it| it == noun)
            || (self.action != self.frame.action.as_deref()
                && self.action.is_some()
                && narrow.says(noun))
            || (narrow.thing.contains(&noun) && (self.is_name(noun) || narrow.is_name(noun)));
        // Only a sentence that names nothing else is about its title's thing.
        let takes_title =
            narrow.thing.is_empty() && narrow.action == self.action && !self.has_only();
        same_action && same_noun && (narrow.says(noun) || takes_title)
    }

    /// For a claim that names no particular thing: "never deploy", "don't squash commits".
    fn takes_in_bare_action(&self, narrow: &Self) -> bool {
        let Some(action) = self.action.filter(|_| !self.has_only()) else {
            // "Never add yourself as a co-author": the complements say it all.
            return self.setting.len() > 1 && narrow.thing.is_empty() && narrow.has_only();
        };
        if narrow.action != Some(action) {
            return narrow.has_only() && narrow.thing.last() == Some(&action);
        }
        // Merging pull requests is not merging CSS rules.
        let names_no_other = narrow.thing.is_empty() || narrow.noun_is_implied;
        let is_open = !self.noun_is_implied
            || self.frame.objects.iter().flatten().all(|it| self.is(Word::Vague, it));
        names_no_other
            || (is_open && (self.is(Word::ActionNoun, action) || !self.setting.is_empty()))
    }

    /// Whether the two are evidently for different situations. `values` are what they choose between.
    pub fn is_apart_from(&self, other: &Self, values: &[&str]) -> bool {
        let own_scope = |one: &Self, other: &Self| {
            one.section.scope.iter().any(|term| !other.mentions(term) && !one.says(term))
        };
        let families = |one: &Self, other: &Self| -> Terms {
            let terms = one
                .terms()
                .chain(one.section.terms())
                .filter(|term| !other.mentions(term) && !values.contains(term));
            terms.filter_map(|term| self.rules.relations.scope_family(term)).collect()
        };
        let their_families = families(other, self);
        // "During business hours" and "outside business hours".
        let negated = self.setting.contains(&Frame::NOT) != other.setting.contains(&Frame::NOT)
            && self.setting.iter().any(|term| other.setting.contains(term));
        // "On startup" and "on shutdown".
        let own_case = |one: &Self, other: &Self, preposition| {
            one.setting.iter().any(|term| {
                one.has_after(&[preposition], term)
                    && !other.mentions(term)
                    && !values.contains(term)
            })
        };
        let other_cases = ["on", "for"]
            .into_iter()
            .any(|it| own_case(self, other, it) && own_case(other, self, it));
        let selections = |claim: &Self| claim.frame.quantities.iter().filter(|it| it.selects);
        let other_amounts = selections(self).any(|one| {
            selections(other).any(|it| it.dimension == one.dimension && !it.overlaps(one))
        });

        (own_scope(self, other) && own_scope(other, self))
            || self.section.contrasts_with(&other.section)
            || families(self, other).iter().any(|family| their_families.contains(family))
            || negated
            || other_cases
            || other_amounts
            || self.excepts(other, values)
            || other.excepts(self, values)
    }

    /// Whether `other` may be the exception that this claim allows for.
    fn excepts(&self, other: &Self, values: &[&str]) -> bool {
        let mut terms = other.terms().chain(other.section.scope.iter().copied());
        let is_narrower = terms.any(|term| !self.mentions(term) && !values.contains(&term))
            || other.frame.quantities.iter().any(|it| it.selects);
        let may_be_listed = |listed: &Vec<String>| {
            !other.frame.universal || listed.iter().any(|term| other.mentions(term))
        };
        is_narrower
            && (self.frame.defeasible
                || self.frame.qualified
                || self.frame.exception.as_ref().is_some_and(may_be_listed))
    }
}
