//! Finds the pairs of claims worth comparing, so that cost stays near linear.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Claim;
use super::{choice, neighbours, order, threshold};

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
        sought.extend(choice::version(claim).map(|[name, _]| vec![Key::Slot(name.term)]));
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
    pairs.extend(neighbours::pairs(claims));
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_unstable();
    Candidates { pairs, crowded }
}
