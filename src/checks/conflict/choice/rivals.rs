//! Two members of one family of alternatives, chosen for the same job.

use super::Choices;
use crate::checks::conflict::claim::{Claim, Terms};
use crate::checks::conflict::likeness::Likeness;
use crate::rules::{Rivals, Word};

/// The members of `family` that the frame chooses. One named in a condition is not chosen.
fn members<'a>(claim: &Claim<'a>, family: &Rivals) -> Terms<'a> {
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
pub(super) fn chosen<'a>(one: &Claim<'a>, other: &Claim<'a>) -> Option<Choices<'a>> {
    families(one).find_map(|(_, family)| {
        let (mine, theirs) = (members(one, family), members(other, family));
        if mine.is_empty() || theirs.is_empty() || mine.iter().any(|term| theirs.contains(term)) {
            return None;
        }
        // Whether it is for something that the other is not for.
        let is_special = |claim: &Claim<'a>, other: &Claim<'a>| {
            let names_job =
                |term: &str| family.members.iter().chain(&family.about).any(|it| it == term);
            let is_idle = |term: &str| {
                names_job(term) || claim.is(Word::HavingVerb, term) || term.contains(' ')
            };
            let mut scope = claim.section.scope.iter();
            Likeness::of(&claim.gist, &other.gist).one.own().any(|it| !is_idle(it.term))
                || scope.any(|term| !is_idle(term) && !other.mentions(term))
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

pub(in crate::checks::conflict) fn families<'a>(
    claim: &Claim<'a>,
) -> impl Iterator<Item = (usize, &'a Rivals)> + Clone {
    let (relations, counted) =
        (&claim.rules.relations, claim.frame.quantities.iter().map(|it| it.dimension.as_str()));
    claim.terms().chain(counted).flat_map(|term| relations.rivals(term))
}
