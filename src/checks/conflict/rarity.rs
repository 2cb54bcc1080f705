//! Weighs each word by how few rules use it: in a file about tests, "test" tells two rules nothing.

use rustc_hash::FxHashMap;

use super::claim::Claim;

/// A word's rarity, by the most clauses that it can be in and still have it.
const RARITY: [(usize, f32); 3] = [(3, 1.3), (8, 1.0), (20, 0.8)];
const COMMON: f32 = 0.6;

pub(super) fn weigh(claims: &mut [Claim]) {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    // The claims of one clause repeat its words.
    for clause in claims.chunk_by(|one, other| std::ptr::eq(one.frame, other.frame)) {
        let mut roots: Vec<_> =
            clause.iter().flat_map(|it| &it.gist.ideas).map(|it| it.root).collect();
        roots.sort_unstable();
        roots.dedup();
        roots.into_iter().for_each(|root| *uses.entry(root).or_default() += 1);
    }
    let gists =
        claims.iter_mut().flat_map(|it| it.steps.iter_mut().flatten().chain([&mut it.gist]));
    for idea in gists.flat_map(|gist| &mut gist.ideas) {
        let count = uses.get(idea.root).copied().unwrap_or(0);
        idea.rarity = RARITY.iter().find(|it| count <= it.0).map_or(COMMON, |it| it.1);
    }
}
