//! Lists of claims by key, which both indexes keep.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The number of a claim. There are millions of these in a long file's lists.
pub(super) type Number = u32;

pub(super) struct Filing<K>(FxHashMap<K, SmallVec<[Number; 4]>>);

impl<K: Hash + Eq> Filing<K> {
    pub fn with_capacity(keys: usize) -> Self {
        Self(FxHashMap::with_capacity_and_hasher(keys, Default::default()))
    }

    /// Claims must be added in order.
    pub fn add(&mut self, key: K, claim: usize) {
        let members = self.0.entry(key).or_default();
        if members.last() != Some(&(claim as Number)) {
            members.push(claim as Number);
        }
    }

    pub fn get(&self, key: &K) -> &[Number] {
        self.0.get(key).map_or(&[], |it| it)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &[Number])> {
        self.0.iter().map(|(key, members)| (key, &members[..]))
    }
}

/// For each claim, the later ones that it is paired with. A partner may come more than once.
pub(super) struct Partners(pub Vec<Vec<Number>>);

impl Partners {
    pub fn among(claims: usize) -> Self {
        Self(vec![Vec::new(); claims])
    }

    pub fn add(&mut self, one: Number, others: &[Number]) {
        let (earlier, later) = others.split_at(others.partition_point(|&it| it < one));
        earlier.iter().for_each(|&it| self.0[it as usize].push(one));
        self.0[one as usize].extend(later.strip_prefix(&[one]).unwrap_or(later));
    }
}
