//! Two members of one family of alternatives, chosen for the same job.

use super::Choices;
use crate::checks::conflict::claim::{Claim, Terms};
use crate::checks::conflict::gist::{FULL, Gist, Idea, Part};
use crate::checks::conflict::likeness::{Likeness, Side};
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
    let differing: Vec<_> = families(one)
        .map(|(_, family)| (family, members(one, family), members(other, family)))
        .filter(|(_, mine, theirs)| {
            !mine.is_empty() && !theirs.is_empty() && mine.iter().all(|term| !theirs.contains(term))
        })
        .collect();
    // "Squash, then rebase" has a use for both.
    let names = |claim: &Claim, terms: &Terms| {
        claim.section.sentence.iter().any(|it| terms.contains(&it.as_str()))
    };
    if differing.iter().any(|(_, mine, theirs)| names(one, theirs) || names(other, mine)) {
        return None;
    }
    // In "formal in German, informal in Swedish", one difference is the scope of the other.
    if differing.iter().any(|it| it.1.iter().all(|term| !differing[0].1.contains(term))) {
        return None;
    }
    differing.into_iter().find_map(|(family, mine, theirs)| {
        let is_meant = is_meant(one, &mine, family) && is_meant(other, &theirs, family);
        (is_meant && are_nested(one, other, family)).then_some((mine, theirs))
    })
}

/// Some members are ordinary words too ("space", "fetch"), so the job must be in sight.
fn is_meant(claim: &Claim, members: &Terms, family: &Rivals) -> bool {
    let stands_out = |it: &&str| {
        claim.is_name(it)
            || it.contains('-')
            || (claim.action.is_none() && claim.thing.last() == Some(it))
    };
    members.iter().any(stands_out) || family.about.iter().any(|term| claim.mentions(term))
}

/// Where `claim` names something that it is for and `other` is not.
fn specialities<'a>(
    claim: &Claim<'a>,
    other: &Claim<'a>,
    own: &[&Idea<'a>],
    family: &'a Rivals,
) -> Vec<Part<'a>> {
    let job = Gist::of_terms(claim, &family.about);
    let is_idle = |idea: &Idea| {
        let is_purpose = idea.part == Part::Complement("for") && other.has_a("for");
        family.about.iter().any(|it| it == idea.term)
            || (job.mentions(idea) && !idea.is_name && !is_purpose)
            || idea.part == Part::Complement(Complement::MANNER)
            || claim.is(Word::HavingVerb, idea.term)
    };
    own.iter().filter(|it| !is_idle(it)).map(|it| it.part).collect()
}

/// The words that only one side has, less the member and what describes it: "opaque cursors".
fn own_words<'g, 'a>(claim: &Claim, side: &Side<'g, 'a>, family: &Rivals) -> Vec<&'g Idea<'a>> {
    let is_member = |term: &str| family.members.iter().any(|it| it == without_extension(term));
    let describes_member = |idea: &Idea| {
        let mut phrases = claim.frame.complements.iter().map(|it| &it.terms);
        !idea.is_name
            && phrases.any(|terms| {
                terms.iter().any(|it| it == idea.term) && terms.iter().any(|it| is_member(it))
            })
    };
    side.own().filter(|it| !is_member(it.term) && !describes_member(it)).collect()
}

/// Whether the two are for one job, or one is for a part of the other's.
fn are_nested<'a>(one: &Claim<'a>, other: &Claim<'a>, family: &'a Rivals) -> bool {
    let likeness = Likeness::of(&one.gist, &other.gist);
    let (mine, theirs) =
        (own_words(one, &likeness.one, family), own_words(other, &likeness.other, family));
    let (my_parts, their_parts) =
        (specialities(one, other, &mine, family), specialities(other, one, &theirs, family));
    // "Deploy the site" and "deploy the API": a word for the job can still be one case of two.
    let answers = |parts: &[Part], own: &[&Idea]| {
        own.iter().any(|it| parts.contains(&it.part) && it.weight == FULL)
    };
    let purposes = |side: &Side, parts: &[Part]| {
        side.reworded().any(|it| it.part == Part::Complement("for") && parts.contains(&it.part))
    };
    if answers(&my_parts, &theirs)
        || answers(&their_parts, &mine)
        || purposes(&likeness.one, &their_parts)
        || purposes(&likeness.other, &my_parts)
    {
        return false;
    }
    let is_scoped = |claim: &Claim, other: &Claim| {
        let names_job =
            |term: &str| family.members.iter().chain(&family.about).any(|it| it == term);
        claim.section.scope.iter().any(|term| !names_job(term) && !other.mentions(term))
    };
    match (
        !my_parts.is_empty() || is_scoped(one, other),
        !their_parts.is_empty() || is_scoped(other, one),
    ) {
        (true, true) => false,
        // A description of one corner of the project contradicts no general rule.
        (true, false) => !one.is_statement,
        (false, true) => !other.is_statement,
        (false, false) => true,
    }
}

pub(in crate::checks::conflict) fn families<'a>(
    claim: &Claim<'a>,
) -> impl Iterator<Item = (usize, &'a Rivals)> + Clone {
    let (relations, counted) =
        (&claim.rules.relations, claim.frame.quantities.iter().map(|it| it.dimension.as_str()));
    claim.terms().chain(counted).flat_map(|term| relations.rivals(without_extension(term)))
}
