//! Finds the pairs of claims worth comparing, so that cost stays near linear.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Claim;
use super::{choice, order, threshold};
use crate::rules::Sense;

/// With more candidates than this under one key, a claim meets only a sample and is reported as a gap.
const MOST_CANDIDATES: usize = 300;
const SAMPLE: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    /// Claims that forbid or guard, and claims that do not.
    Act(bool, &'a str),
    Rivals(usize),
    Slot(&'a str),
    Limit(&'a str),
    Step(&'a str),
}

/// The keys that `claim` is filed under, and groups of keys from each of which the rarest is looked up.
/// A pair can conflict only if one claim's terms are all among the other's, so any one of them finds it.
fn keys<'a>(claim: &Claim<'a>) -> (Vec<Key<'a>>, Vec<Vec<Key<'a>>>) {
    let known = || claim.terms().chain(claim.section.terms()).chain(claim.broader());
    let holds_back = claim.force.forbids()
        || claim.force == crate::language::Force::NeedNot
        || claim.frame.guard.needs();
    let mut filed: Vec<_> = known().map(|term| Key::Act(holds_back, term)).collect();
    let mut anchors = claim.thing.clone();
    anchors.extend(claim.action.filter(|_| anchors.is_empty()));
    let mut sought = vec![anchors.iter().map(|term| Key::Act(!holds_back, term)).collect()];

    if choice::chooses(claim) {
        let families = choice::families(claim).map(|(family, _)| Key::Rivals(family));
        sought.extend(families.clone().map(|key| vec![key]));
        filed.extend(families.chain(known().map(Key::Slot)));
        // The value is either the thing or in the setting; the rest is shared.
        sought.extend(
            claim
                .section
                .titles
                .first()
                .filter(|_| claim.frame.action.is_none())
                .map(|label| label.iter().map(|it| Key::Slot(it)).collect()),
        );
        if !claim.setting.is_empty() {
            sought.extend(
                [&claim.thing, &claim.setting]
                    .map(|terms| terms.iter().copied().map(Key::Slot).collect()),
            );
        }
    }
    if !claim.frame.quantities.is_empty() {
        let dimensions = || claim.frame.quantities.iter().map(|it| Key::Limit(&it.dimension));
        let measured = threshold::measured(claim);
        filed.extend(known().chain(measured.iter().copied()).map(Key::Limit).chain(dimensions()));
        sought.extend(measured.is_empty().then(|| dimensions().collect()));
        sought.extend(measured.into_iter().map(|term| vec![Key::Limit(term)]).take(3));
    }
    for it in &claim.frame.orders {
        filed.extend(order::step(claim, &it.then).into_iter().map(Key::Step));
        sought.extend(order::step(claim, &it.first).into_iter().map(|term| vec![Key::Step(term)]));
    }
    (filed, sought)
}

pub(super) struct Candidates {
    /// Each with the lower index first, in order.
    pub pairs: Vec<(usize, usize)>,
    /// Claims that had too many candidates to be compared with all.
    pub crowded: Vec<usize>,
}

pub(super) fn candidates(claims: &[Claim]) -> Candidates {
    let mut index: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    let mut searches = Vec::new();
    for (number, claim) in claims.iter().enumerate() {
        let (filed, sought) = keys(claim);
        for key in filed {
            let members = index.entry(key).or_default();
            members.extend((members.last() != Some(&number)).then_some(number));
        }
        searches.push(sought);
    }
    let (mut pairs, mut crowded) = (FxHashSet::default(), Vec::new());
    for (number, groups) in searches.iter().enumerate() {
        for group in groups {
            let lists = group.iter().map(|key| index.get(key).map_or(&[][..], Vec::as_slice));
            let rarest = lists.min_by_key(|list| list.len()).unwrap_or_default();
            let is_crowded = rarest.len() > MOST_CANDIDATES;
            crowded.extend(is_crowded.then_some(number));
            let others = rarest
                .iter()
                .take(if is_crowded { SAMPLE } else { MOST_CANDIDATES })
                .filter(|&&other| other != number);
            pairs.extend(others.map(|&other| (number.min(other), number.max(other))));
        }
    }
    pairs.extend(by_gist(claims));
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_unstable();
    Candidates { pairs, crowded }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning<'a> {
    Root(&'a str),
    Sense(Sense),
}

/// What a claim can be to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Bans,
    Orders,
    Guards,
    Waives,
    Limits,
    Sequences,
    Chooses,
}

fn roles(claim: &Claim) -> impl Iterator<Item = (Role, Role)> {
    use Role::*;
    let frame = claim.frame;
    let bans = claim.force.forbids() || claim.force == crate::language::Force::NeedNot;
    [
        (bans && !frame.guard.needs(), Bans, Orders),
        (!bans && !frame.guard.needs(), Orders, Bans),
        (frame.guard.needs(), Guards, Waives),
        (frame.guard.waives() || frame.immediate, Waives, Guards),
        (!frame.quantities.is_empty(), Limits, Limits),
        (!frame.orders.is_empty(), Sequences, Sequences),
        (choice::chooses(claim), Chooses, Chooses),
    ]
    .into_iter()
    .filter_map(|(applies, role, opposite)| applies.then_some((role, opposite)))
}

fn by_gist(claims: &[Claim]) -> Vec<(usize, usize)> {
    let mut index: FxHashMap<(Role, Meaning), Vec<usize>> = FxHashMap::default();
    let mut pairs = Vec::new();
    for (number, claim) in claims.iter().enumerate() {
        let steps: Vec<_> =
            claim.frame.orders.iter().flat_map(|it| order::step_gists(claim, it)).collect();
        let ideas = claim.gist.telling().chain(steps.iter().flat_map(|it| it.telling()));
        let meanings: Vec<_> = ideas
            .flat_map(|idea| {
                let roots = idea.wider.iter().copied().chain([idea.root]).map(Meaning::Root);
                roots.chain(idea.senses.iter().copied().map(Meaning::Sense))
            })
            .collect();
        for (role, opposite) in roles(claim) {
            for &meaning in &meanings {
                let others = index.get(&(opposite, meaning)).into_iter().flatten();
                pairs.extend(others.filter(|&&it| it != number).map(|&it| (it, number)));
                let members = index.entry((role, meaning)).or_default();
                members.extend((members.last() != Some(&number)).then_some(number));
            }
        }
    }
    pairs
}
