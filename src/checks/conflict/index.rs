//! Finds the pairs of claims worth comparing, so that cost stays near linear.

use super::claim::Claim;
use super::filing::{Filing, Number, Partners};
use super::{choice, order, threshold};
use crate::rules::Term;

/// With more candidates than this under one key, a claim meets only a sample and is reported as a gap.
const MOST_CANDIDATES: usize = 300;
const SAMPLE: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// Of claims that forbid or guard, and of claims that do not.
    HeldBack(Term),
    Act(Term),
    Rivals(Number),
    Slot(Term),
    Limit(Term),
    Step(Term),
}

fn holds_back(claim: &Claim) -> bool {
    claim.refuses() || claim.frame.guard.needs()
}

/// Gives `file` each key that `claim` is filed under.
fn keys(claim: &Claim, mut file: impl FnMut(Key)) {
    let (chooses, has_amounts) = (claim.choices.chooses, !claim.frame.quantities.is_empty());
    let act = if holds_back(claim) { Key::HeldBack } else { Key::Act };
    claim.terms().chain(claim.section.terms()).chain(claim.broader()).for_each(|term| {
        file(act(term));
        if chooses {
            file(Key::Slot(term));
        }
        if has_amounts {
            file(Key::Limit(term));
        }
    });
    if chooses {
        choice::families(claim).for_each(|it| file(Key::Rivals(it.number as Number)));
    }
    claim.frame.quantities.iter().for_each(|it| file(Key::Limit(it.dimension)));
    for order in &claim.frame.orders {
        order::step(claim, &order.then).into_iter().for_each(|term| file(Key::Step(term)));
    }
}

/// Gives `meet` each list of claims that `claim` is to be compared with.
/// A pair can conflict only if one claim's terms are all among the other's, so the rarest finds it.
fn search<'i>(claim: &Claim, index: &'i Filing<Key>, mut meet: impl FnMut(&'i [Number])) {
    let rarest = |key: fn(Term) -> Key, terms: &[Term]| {
        terms.iter().map(|&it| index.get(&key(it))).min_by_key(|it| it.len()).unwrap_or_default()
    };
    let anchors = if claim.thing.is_empty() { claim.action.as_slice() } else { &claim.thing };
    meet(rarest(if holds_back(claim) { Key::Act } else { Key::HeldBack }, anchors));
    if claim.choices.chooses {
        choice::families(claim).for_each(|it| meet(index.get(&Key::Rivals(it.number as Number))));
        if let Some([name, _]) = choice::version(claim) {
            meet(index.get(&Key::Slot(name.term)));
        }
        if let Some(label) = claim.section.titles.first().filter(|_| claim.frame.action.is_none()) {
            meet(rarest(Key::Slot, label));
        }
        // The value is either the thing or in the setting; the rest is shared.
        if !claim.setting.is_empty() {
            meet(rarest(Key::Slot, &claim.thing));
            meet(rarest(Key::Slot, &claim.setting));
        }
    }
    if !claim.frame.quantities.is_empty() {
        let measured = threshold::measured(claim);
        if measured.is_empty() {
            let dimensions: Vec<_> = claim.frame.quantities.iter().map(|it| it.dimension).collect();
            meet(rarest(Key::Limit, &dimensions));
        }
        measured.into_iter().take(3).for_each(|term| meet(index.get(&Key::Limit(term))));
    }
    for order in &claim.frame.orders {
        order::step(claim, &order.first).into_iter().for_each(|it| meet(index.get(&Key::Step(it))));
    }
}

/// The pairs, and the claims that had too many candidates to be compared with all.
pub(super) fn candidates(claims: &[Claim]) -> (Partners, Vec<usize>) {
    let mut index = Filing::with_capacity(claims.len() * 3);
    for (number, claim) in claims.iter().enumerate() {
        keys(claim, |key| index.add(key, number));
    }
    let (mut partners, mut crowded) = (Partners::among(claims.len()), Vec::new());
    for (number, claim) in claims.iter().enumerate() {
        search(claim, &index, |others| {
            let is_crowded = others.len() > MOST_CANDIDATES;
            crowded.extend(is_crowded.then_some(number));
            partners.add(number as Number, if is_crowded { &others[..SAMPLE] } else { others });
        });
    }
    (partners, crowded)
}
