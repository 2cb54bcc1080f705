//! Two rules fill the same slot with different things.

use super::claim::{Claim, Terms};
use super::overlap::MEANS;
use crate::language::Force;
use crate::rules::{Rivals, Word};

const PLACES: &[&str] = &["in", "into", "to", "under", "on", "at", "from", "inside", "against"];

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
    let complements = frame
        .complements
        .iter()
        .filter(|it| !matches!(it.preposition.as_str(), "over" | "from" | "than" | "without"));
    let terms = frame
        .objects
        .iter()
        .flatten()
        .chain(&frame.subject)
        .chain(&frame.action)
        .chain(complements.flat_map(|it| &it.terms));
    let counted = frame.quantities.iter().map(|it| &it.dimension);
    terms
        .chain(counted)
        .map(String::as_str)
        .filter(|term| family.members.iter().any(|it| it == term))
        .collect()
}

/// "Use pnpm" and "install packages with yarn".
fn known_rivals<'a>(one: &Claim<'a>, other: &Claim<'a>) -> Option<(Terms<'a>, Terms<'a>)> {
    rival_families(one).find_map(|(_, family)| {
        let (mine, theirs) = (chosen(one, family), chosen(other, family));
        if mine.is_empty() || theirs.is_empty() || mine.iter().any(|term| theirs.contains(term)) {
            return None;
        }
        // Whether it is for something that the other is not for.
        let is_special = |claim: &Claim, other: &Claim| {
            let names_job =
                |term: &str| family.members.iter().chain(&family.about).any(|it| it == term);
            let is_idle = |term: &str| {
                names_job(term) || claim.is(Word::HavingVerb, term) || term.contains(' ')
            };
            claim
                .terms()
                .chain(claim.section.scope.iter().copied())
                .any(|term| !is_idle(term) && !other.mentions(term))
        };
        // Some members are ordinary words too ("space", "fetch"), so the job must be in sight.
        let is_meant = |claim: &Claim, members: &Terms| {
            let stands_out = |it: &&str| {
                claim.is_name(it)
                    || it.contains('-')
                    || (claim.action.is_none() && claim.thing.last() == Some(it))
            };
            members.iter().any(stands_out) || family.about.iter().any(|term| claim.mentions(term))
        };
        let nested = match (is_special(one, other), is_special(other, one)) {
            (true, true) => false,
            // A description of one corner of the project contradicts no general rule.
            (true, false) => !one.is_statement,
            (false, true) => !other.is_statement,
            (false, false) => true,
        };
        (nested && is_meant(one, &mine) && is_meant(other, &theirs)).then_some((mine, theirs))
    })
}

pub(super) fn rival_families<'a>(
    claim: &Claim<'a>,
) -> impl Iterator<Item = (usize, &'a Rivals)> + Clone {
    let (relations, counted) =
        (&claim.rules.relations, claim.frame.quantities.iter().map(|it| it.dimension.as_str()));
    claim.terms().chain(counted).flat_map(|term| relations.rivals(term))
}

#[derive(Clone, Copy, PartialEq, Eq)]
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
    let holds_value = |terms: &[String]| value.iter().all(|term| terms.iter().any(|it| it == term));
    let complement = claim.frame.complements.iter().find(|it| holds_value(&it.terms));
    let after = |prepositions: &[&str]| {
        complement.is_some_and(|it| prepositions.contains(&it.preposition.as_str()))
    };
    match () {
        () if value.iter().all(|term| claim.thing.contains(term)) => {
            (claim.frame.objects.len() == 1).then_some(Slot::Object)
        }
        () if after(&["as"]) => Some(Slot::Form),
        () if after(MEANS) => Some(Slot::Means),
        () => after(PLACES).then_some(Slot::Place),
    }
}

/// "Send frames as CBOR" and "send frames as JSON": alike but for one value.
fn rival_values<'a>(one: &Claim<'a>, other: &Claim<'a>) -> Option<(Terms<'a>, Terms<'a>)> {
    if one.action != other.action && !one.has_only() && !other.has_only() {
        return None;
    }
    let own = |claim: &Claim<'a>, other: &Claim| -> Terms<'a> {
        claim
            .thing
            .iter()
            .chain(&claim.setting)
            .copied()
            .filter(|term| !other.says(term) && !term.contains(' '))
            .collect()
    };
    let (mine, theirs) = (own(one, other), own(other, one));
    if mine.is_empty() || theirs.is_empty() {
        return None;
    }
    let slots = (slot(one, &mine)?, slot(other, &theirs)?);
    let shares_terms = one.thing.iter().chain(&one.setting).any(|term| other.says(term));
    let shares_label = one.frame.action.is_none()
        && one
            .section
            .titles
            .first()
            .is_some_and(|label| label.iter().all(|term| other.says(term)));
    let same_verb = one.action == other.action;
    let both = |test: &dyn Fn(&Claim) -> bool| test(one) && test(other);
    let named = mine.iter().any(|it| one.is_name(it)) && theirs.iter().any(|it| other.is_name(it));
    let insists = one.frame.universal || other.frame.universal;
    // "The straight-line method" and "the declining-balance method".
    let noun = |claim: &Claim<'a>| {
        claim
            .frame
            .complements
            .iter()
            .find(|it| MEANS.contains(&it.preposition.as_str()))
            .and_then(|it| it.terms.last())
    };
    let same_kind = noun(one) == noun(other) && same_verb;
    // There is one way to hash a password, and many to test one.
    let one_way = same_verb
        && !one.has_only()
        && !one.thing.is_empty()
        && !one.is(Word::AddingVerb, one.action.unwrap_or(""));
    let exclusive = match slots {
        _ if !shares_terms && !shares_label => false,
        (Slot::Form, Slot::Form) => same_verb || both(&|it| it.has_only()),
        (Slot::Means, Slot::Means) => {
            (same_verb || both(&|it| it.has_only())) && (named || insists || same_kind || one_way)
        }
        (Slot::Place, Slot::Place) if one.thing.is_empty() => false,
        (Slot::Place, Slot::Place)
            if both(&|it| matches!(it.action, Some("store" | "keep") | None)) =>
        {
            named || insists
        }
        (Slot::Place, Slot::Place) => {
            same_verb && named && !one.is(Word::AddingVerb, one.action.unwrap_or(""))
        }
        // "Use X for S", "S must be Y", "do S with Z".
        (Slot::Object, Slot::Object | Slot::Means) | (Slot::Means, Slot::Object) => {
            let for_a_purpose = |claim: &Claim, slot| {
                slot == Slot::Means
                    || (claim.action.is_none()
                        && (shares_label
                            || claim.setting.iter().any(|it| {
                                claim.has_after(&["for", "as"], it)
                                    || claim.frame.subject.iter().any(|term| term == it)
                            })))
            };
            (named
                || both(&|it| {
                    it.frame.universal || it.setting.iter().any(|term| it.has_after(&["as"], term))
                }))
                && for_a_purpose(one, slots.0)
                && for_a_purpose(other, slots.1)
        }
        _ => false,
    };
    exclusive.then_some((mine, theirs))
}
