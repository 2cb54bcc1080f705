//! Two rules fill the same slot with different things.

mod contraries;
mod rivals;
mod values;
mod versions;

pub(super) use rivals::families;
pub(super) use values::has_a_slot;
pub(super) use versions::version;

use super::Wording;
use super::claim::{Claim, Terms};
use crate::language::Force;

/// What each of two rules chooses.
type Choices<'a> = (Terms<'a>, Terms<'a>);

pub(super) fn chooses(claim: &Claim) -> bool {
    matches!(claim.force, Force::Must | Force::Prefer)
        && !claim.frame.implied
        && !claim.frame.additive
}

/// "Tests run on Jest" and "tests run on Vitest".
pub(super) fn between_facts<'a>(one: &Claim<'a>, other: &Claim<'a>) -> Option<String> {
    let is_of_one_subject = !one.frame.subject.is_empty()
        || one.frame.action.is_none()
            && !one.section.label.is_empty()
            && one.section.label == other.section.label;
    let are_comparable = is_of_one_subject && chooses(one) && chooses(other);
    let choices = are_comparable
        .then(|| rivals::chosen(one, other).or_else(|| values::in_like_wordings(one, other)));
    describe(one, other, choices??)
}

pub(super) fn opposes<'a>(one: &Claim<'a>, other: &Claim<'a>, wording: Wording) -> Option<String> {
    if !chooses(one) || !chooses(other) {
        return None;
    }
    let paraphrased =
        || contraries::chosen(one, other).or_else(|| values::in_paraphrases(one, other));
    let choices = rivals::chosen(one, other)
        .or_else(|| versions::chosen(one, other))
        .or_else(|| values::in_like_wordings(one, other))
        .or_else(|| (wording == Wording::Any).then(paraphrased)?)?;
    describe(one, other, choices)
}

/// What opposes what, unless the choices are one, or are for different situations.
fn describe(one: &Claim, other: &Claim, (mine, theirs): Choices) -> Option<String> {
    // One address or path, written at two lengths.
    let holds = |long: &Terms, short: &Terms| {
        long.iter().any(|it| {
            it.contains('/')
                && short.iter().any(|part| part.contains(['.', '/']) && it.contains(part))
        })
    };
    if holds(&mine, &theirs) || holds(&theirs, &mine) {
        return None;
    }
    let apart = one.is_apart_from(other, &[&mine[..], &theirs[..]].concat());
    (!apart)
        .then(|| format!("one chooses \"{}\", the other \"{}\"", mine.join(" "), theirs.join(" ")))
}
