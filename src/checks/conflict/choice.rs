//! Two rules fill the same slot with different things.

use super::claim::{Claim, Terms};
use crate::language::Force;
use crate::rules::{Rivals, Word};

pub(super) fn chooses(claim: &Claim) -> bool {
    matches!(claim.force, Force::Must | Force::Prefer) && !claim.frame.implied
}

pub(super) fn opposes(one: &Claim, other: &Claim) -> Option<String> {
    if !chooses(one) || !chooses(other) {
        return None;
    }
    let (mine, theirs) = known_rivals(one, other).or_else(|| rival_values(one, other))?;
    let apart = one.is_apart_from(other, &[&mine[..], &theirs[..]].concat());
    (!apart)
        .then(|| format!("one chooses \"{}\", the other \"{}\"", mine.join(" "), theirs.join(" ")))
}

/// The members of `family` that the frame chooses. One named in a condition is not chosen.
fn chosen<'a>(claim: &Claim<'a>, family: &Rivals) -> Terms<'a> {
    let frame = claim.frame;
    let listed = frame.objects.iter().flatten().chain(&frame.subject).chain(&frame.action);
    let terms = listed.chain(
        frame
            .complements
            .iter()
            .filter(|it| !matches!(it.preposition.as_str(), "over" | "from" | "than" | "without"))
            .flat_map(|it| &it.terms),
    );
    terms.map(String::as_str).filter(|term| family.members.iter().any(|it| it == term)).collect()
}

/// "Use pnpm" and "install packages with yarn".
fn known_rivals<'a>(one: &Claim<'a>, other: &Claim<'a>) -> Option<(Terms<'a>, Terms<'a>)> {
    let families = one.terms().flat_map(|term| one.rules.relations.rivals(term));
    families.into_iter().find_map(|(_, family)| {
        let (mine, theirs) = (chosen(one, family), chosen(other, family));
        if mine.is_empty() || theirs.is_empty() || mine.iter().any(|term| theirs.contains(term)) {
            return None;
        }
        let purpose = |claim: &Claim, other: &Claim| {
            let is_idle = |term: &str| {
                family.members.iter().chain(&family.about).any(|it| it == term)
                    || claim.is(Word::HavingVerb, term)
            };
            let terms = claim.terms().chain(claim.section.scope.iter().copied());
            terms.filter(|term| !is_idle(term) && !other.mentions(term)).count()
        };
        // Some members are ordinary words too ("space", "fetch"), so the job must be in sight.
        let is_meant = |claim: &Claim, members: &Terms| {
            claim.action.is_none() && members.iter().any(|it| claim.thing.last() == Some(it))
                || family.about.iter().any(|term| claim.mentions(term))
                || claim.frame.names.iter().any(|name| members.contains(&name.as_str()))
                || members.iter().any(|it| it.contains('-') || it.ends_with("case"))
        };
        let nested = purpose(one, other) == 0 || purpose(other, one) == 0;
        (nested && is_meant(one, &mine) && is_meant(other, &theirs)).then_some((mine, theirs))
    })
}

/// "Send frames as CBOR" and "send frames as JSON": alike but for one value.
fn rival_values<'a>(one: &Claim<'a>, other: &Claim<'a>) -> Option<(Terms<'a>, Terms<'a>)> {
    fn own<'a>(claim: &Claim<'a>, other: &Claim) -> Terms<'a> {
        claim
            .thing
            .iter()
            .chain(&claim.setting)
            .copied()
            .filter(|term| !other.mentions(term))
            .collect()
    }
    let (mine, theirs) = (own(one, other), own(other, one));
    let shared = one
        .thing
        .iter()
        .chain(&one.setting)
        .filter(|term| other.terms().any(|it| it == **term))
        .count();
    let same_action = one.action == other.action
        || [one, other]
            .iter()
            .all(|it| it.action.is_none_or(|action| it.is(Word::HavingVerb, action)));
    if mine.is_empty() || theirs.is_empty() || !same_action || (shared == 0 && one.action.is_none())
    {
        return None;
    }
    let (my_slot, their_slot) = (slot(one, &mine)?, slot(other, &theirs)?);
    let named = |claim: &Claim, value: &Terms| {
        claim.frame.names.iter().any(|name| value.contains(&name.as_str()))
    };
    let both_named = named(one, &mine) && named(other, &theirs);
    let insists = one.frame.universal || other.frame.universal;
    let has_purpose = |claim: &Claim| {
        claim.frame.complements.iter().any(|it| matches!(it.preposition.as_str(), "for" | "as"))
            || !claim.frame.subject.is_empty()
            || !claim.frame.conditions.is_empty()
    };
    let exclusive = match (my_slot, their_slot) {
        (Slot::Form, Slot::Form) => shared > 0 && (both_named || insists || one.action.is_some()),
        (Slot::Means, Slot::Means) => shared > 0 && (both_named || insists),
        (Slot::Place, Slot::Place) => {
            shared > 0
                && !one.thing.is_empty()
                && (both_named
                    && (insists || one.action == Some("store") || one.action == other.action)
                    || insists && one.action == Some("store"))
        }
        (Slot::Object, Slot::Object) => {
            both_named
                && shared > 0
                && one.action.is_none()
                && other.action.is_none()
                && has_purpose(one)
                && has_purpose(other)
        }
        _ => false,
    };
    exclusive.then_some((mine, theirs))
}

#[derive(Clone, Copy)]
enum Slot {
    Object,
    /// "as JSON"
    Form,
    /// "with Black"
    Means,
    /// "in Dropbox"
    Place,
}

/// The one part of the claim that holds all of `value`.
fn slot(claim: &Claim, value: &Terms) -> Option<Slot> {
    if value.iter().all(|term| claim.thing.contains(term)) {
        return (claim.frame.objects.len() == 1).then_some(Slot::Object);
    }
    let holds_value = |terms: &[String]| value.iter().all(|term| terms.iter().any(|it| it == term));
    match claim.frame.complements.iter().find(|it| holds_value(&it.terms))?.preposition.as_str() {
        "as" => Some(Slot::Form),
        "with" | "using" | "via" | "through" | "by" | "over" => Some(Slot::Means),
        "in" | "into" | "to" | "under" | "on" | "at" | "from" | "inside" => Some(Slot::Place),
        _ => None,
    }
}
