//! Two members of one family of alternatives, chosen for the same job.

use super::Choices;
use crate::checks::conflict::claim::{Claim, Terms};
use crate::checks::conflict::gist::{Gist, Idea, Part};
use crate::checks::conflict::likeness::Likeness;
use crate::language::Complement;
use crate::rules::{Rivals, Word};

/// `kebab-case.ts` shows a casing, where `next.js` is a name.
fn without_extension(term: &str) -> &str {
    term.split_once('.').map(|it| it.0).filter(|it| it.ends_with("case")).unwrap_or(term)
}

/// The members of `family` that the frame chooses. One named in a condition is not chosen.
fn members<'a>(claim: &Claim<'a>, family: &Rivals) -> Terms<'a> {
    let frame = claim.frame;
    let complements = frame
        .complements
        .iter()
        .filter(|it| !matches!(it.preposition.as_str(), "over" | "from" | "than" | "without"));
    // To address German-speaking customers is not to choose German.
    let is_chosen = |object: &&Vec<String>| {
        let is_family =
            |noun: &String| family.members.contains(noun) || family.about.contains(noun);
        claim.has_only() || object.last().is_some_and(|noun| is_family(noun) || claim.is_name(noun))
    };
    let terms = frame
        .objects
        .iter()
        .filter(is_chosen)
        .flatten()
        .chain(&frame.subject)
        .chain(&frame.action)
        .chain(complements.flat_map(|it| &it.terms));
    let counted = frame.quantities.iter().map(|it| &it.dimension);
    terms
        .chain(counted)
        .map(|term| without_extension(term))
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
        // Some members are ordinary words too ("space", "fetch"), so the job must be in sight.
        let is_meant = |claim: &Claim, members: &Terms| {
            let stands_out = |it: &&str| {
                claim.is_name(it)
                    || it.contains('-')
                    || (claim.action.is_none() && claim.thing.last() == Some(it))
            };
            members.iter().any(stands_out) || family.about.iter().any(|term| claim.mentions(term))
        };
        let nested = match (is_special(one, other, family), is_special(other, one, family)) {
            (true, true) => false,
            // A description of one corner of the project contradicts no general rule.
            (true, false) => !one.is_statement,
            (false, true) => !other.is_statement,
            (false, false) => true,
        };
        (nested && is_meant(one, &mine) && is_meant(other, &theirs)).then_some((mine, theirs))
    })
}

/// Whether `claim` is for something that `other` is not for.
fn is_special<'a>(claim: &Claim<'a>, other: &Claim<'a>, family: &'a Rivals) -> bool {
    let job = Gist::of_terms(claim, &family.about);
    let is_member = |term: &str| family.members.iter().any(|it| it == without_extension(term));
    // "With opaque cursors", "Tailwind utility classes".
    let describes_member = |idea: &Idea| {
        matches!(idea.part, Part::Complement(_))
            && claim.gist.ideas.iter().any(|it| it.part == idea.part && is_member(it.term))
            && !idea.is_name
    };
    let is_idle = |idea: &Idea| {
        is_member(idea.term)
            || family.about.iter().any(|it| it == idea.term)
            || (job.mentions(idea)
                && !idea.is_name
                && !(idea.part == Part::Complement("for") && other.has_a("for")))
            || describes_member(idea)
            || idea.part == Part::Complement(Complement::MANNER)
            || claim.is(Word::HavingVerb, idea.term)
    };
    let names_job = |term: &str| is_member(term) || family.about.iter().any(|it| it == term);
    Likeness::of(&claim.gist, &other.gist).one.own().any(|it| !is_idle(it))
        || claim.section.scope.iter().any(|term| !names_job(term) && !other.mentions(term))
}

pub(in crate::checks::conflict) fn families<'a>(
    claim: &Claim<'a>,
) -> impl Iterator<Item = (usize, &'a Rivals)> + Clone {
    let (relations, counted) =
        (&claim.rules.relations, claim.frame.quantities.iter().map(|it| it.dimension.as_str()));
    claim.terms().chain(counted).flat_map(|term| relations.rivals(without_extension(term)))
}
