//! Finds the few patterns, of hundreds, that a sentence has the words for.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::classes::ClassSet;
use super::flat::{Lists, Number};
use super::{Cue, GateRow, Named, PatternTable};

/// Cues have the bits below this one. Rows take turns with those above it.
const NO_OWNER: u8 = 63;
const _: () = assert!(Cue::ALL.len() <= NO_OWNER as usize);

fn owner_of_row(row: usize) -> u8 {
    NO_OWNER + 1 + (row % 64) as u8
}

/// A pattern, filed under the rarest class that it needs.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Trigger {
    pattern: Number,
    /// The places of the next rarest.
    needs: [u16; 3],
    owner: u8,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Triggers {
    by_place: Lists<Trigger>,
    filed: ClassSet,
    patterns: usize,
}

/// The patterns that are worth trying on one sentence.
pub(crate) struct Possible {
    patterns: SmallVec<[u64; 20]>,
    /// A bit for each cue and each row that has one of them.
    owners: [u64; 2],
}

impl Triggers {
    /// `frequencies` guesses how often a member of each class occurs.
    pub(super) fn compile(
        patterns: &PatternTable,
        frequencies: &[usize],
        cues: &[Range<usize>],
        rows: &[GateRow],
    ) -> Self {
        let mut owners = vec![NO_OWNER; patterns.count()];
        (0..).zip(cues).for_each(|(cue, own)| owners[own.clone()].fill(cue));
        for (index, row) in rows.iter().enumerate() {
            owners[row.when.compiled.clone()].fill(owner_of_row(index));
        }
        let (mut filed, mut triggers) = (ClassSet::default(), Vec::new());
        for (number, (steps, owner)) in patterns.all().zip(owners).enumerate() {
            let mut needed: Vec<_> = steps.iter().filter_map(|it| it.consumes()).collect();
            needed.sort_by_key(|class| frequencies[class.index()]);
            let Some(&rarest) = needed.first() else { continue };
            let needs = [1, 2, 3].map(|at| needed.get(at).unwrap_or(&rarest).place());
            filed.extend(&[rarest]);
            triggers.push((
                rarest.place().into(),
                Trigger { pattern: Number::new(number), needs, owner },
            ));
        }
        Self { by_place: Lists::new(triggers), filed, patterns: patterns.count() }
    }

    /// `present` has every class of which the sentence has a member.
    pub fn possible(&self, present: &ClassSet) -> Possible {
        let (mut patterns, mut owners) = (smallvec![0; self.patterns / 64 + 1], [0; 2]);
        let bits: &mut [u64] = &mut patterns;
        present.each_shared(&self.filed, |place| {
            for &Trigger { pattern, needs, owner } in self.by_place.get(place) {
                let is_met =
                    u64::from(needs.iter().fold(true, |all, &it| all & present.has_place(it)));
                bits[pattern.get() / 64] |= is_met << (pattern.get() % 64);
                owners[usize::from(owner / 64) % 2] |= is_met << (owner % 64);
            }
        });
        Possible { patterns, owners }
    }
}

impl Possible {
    #[inline]
    pub fn has_any(&self, cues: &[Cue]) -> bool {
        self.owners[0] & cues.iter().fold(0, |bits, &cue| bits | 1 << cue as u32) != 0
    }

    #[inline]
    pub fn has(&self, cue: Cue) -> bool {
        self.has_any(&[cue])
    }

    #[inline]
    pub fn may_have_row(&self, row: usize) -> bool {
        self.owners[1] >> (owner_of_row(row) % 64) & 1 == 1
    }

    /// Those of them that are in `range`.
    #[inline]
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let (words, mut at) = (&self.patterns[..], range.start);
        std::iter::from_fn(move || {
            while at < range.end {
                match words[at / 64] >> (at % 64) {
                    0 => at = (at | 63) + 1,
                    rest => {
                        at += rest.trailing_zeros() as usize + 1;
                        return (at <= range.end).then_some(at - 1);
                    }
                }
            }
            None
        })
    }
}
