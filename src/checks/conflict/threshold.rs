//! Two rules set different limits on one quantity.

use super::claim::{Claim, Terms};
use crate::language::{Bound, Quantity};
use crate::rules::Word;

/// What is being measured.
pub(super) fn measured<'a>(claim: &Claim<'a>) -> Terms<'a> {
    let all = claim
        .frame
        .objects
        .iter()
        .flatten()
        .map(String::as_str)
        .filter(|_| claim.terms().all(|it| claim.is(Word::Measure, it)));
    claim
        .terms()
        .chain(all)
        .filter(|term| !claim.is(Word::Measure, term) && !claim.is(Word::HavingVerb, term))
        .collect()
}

pub(super) fn opposes(one: &Claim, other: &Claim) -> Option<String> {
    let (mine, theirs) = (one.frame.limits(), other.frame.limits());
    let mut pairs = mine.iter().flat_map(|first| theirs.iter().map(move |second| (first, second)));
    let (first, second) = pairs.find(|(first, second)| {
        same_quantity(one, first, other, second)
            && disagree(first, second, mine.len() > 1 || theirs.len() > 1)
    })?;
    Some(format!("one says {first}, the other {second}"))
}

fn same_quantity(one: &Claim, first: &Quantity, other: &Claim, second: &Quantity) -> bool {
    let (mine, theirs) = (measured(one), measured(other));
    let covered = |terms: &Terms, by: &Claim, limit: &Quantity| {
        terms.iter().all(|term| {
            by.mentions(term)
                || *term == limit.dimension
                || by.frame.objects.iter().flatten().any(|it| it == term)
        })
    };
    let same_unit = first.dimension == second.dimension
        || first.dimension.is_empty()
        || second.dimension.is_empty();
    // With no subject of its own, a limit is about whatever its heading names.
    let within = |terms: &Terms, claim: &Claim, by: &Claim, limit: &Quantity| match terms.is_empty()
    {
        true => {
            claim.section.titles.iter().any(|title| by.terms().any(|it| it == *title))
                || (first.dimension == second.dimension
                    && matches!(first.dimension.as_str(), "space" | "times" | "approvals"))
        }
        false => covered(terms, by, limit),
    };
    same_unit
        && first.selects == second.selects
        && (within(&mine, one, other, second) || within(&theirs, other, one, first))
}

fn disagree(first: &Quantity, second: &Quantity, in_a_range: bool) -> bool {
    // "Under 80" and "at most 79" are one limit, and nobody means "at most 80" as another.
    let same = first.amount == second.amount
        || (first.strict != second.strict
            && first.amount.abs_diff(second.amount) == Quantity::UNIT.unsigned_abs()
            && first.overlaps(second)
            && {
                let (strict, plain) = if first.strict { (first, second) } else { (second, first) };
                (plain.amount < strict.amount) == (strict.bound == Bound::AtMost)
            });
    !same && (!first.overlaps(second) || (first.bound == second.bound && !in_a_range))
}
