//! Finds the few patterns, of hundreds, that a sentence has the words for.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use prefetch_index::prefetch_index;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::flat::{Lists, Number};
use super::lexicon::within_limit;
use super::{ClassId, Cue, GateRow, Lexicon, ListingId, Named, PatternTable};

/// Cues have the bits below this one. Rows take turns with those above it.
const NO_OWNER: u8 = 63;
const _: () = assert!(Cue::ALL.len() <= NO_OWNER as usize);

/// The built-in classes have one each in a set of so many. A config with more has them share.
const PLACES: usize = 4096;

fn place(class: ClassId) -> u16 {
    (class.index() % PLACES) as u16
}

/// A pattern, filed under the rarest class that it needs.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Trigger {
    pattern: Number,
    /// The [`place`] of each of the next rarest.
    needs: [u16; 3],
    owner: u8,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Triggers {
    by_listing: Lists<Trigger>,
    /// The [`place`] of each class of each listing, as bytes.
    places: Lists<[u8; 2]>,
    patterns: usize,
    /// The bit of each row that may match with no pattern.
    with_regex: u64,
}

/// The patterns that are worth trying on one sentence.
pub(crate) struct Possible {
    patterns: SmallVec<[u64; 14]>,
    /// A bit for each cue and each row that has one of them.
    owners: [u64; 2],
}

impl Triggers {
    /// `frequencies` guesses how often a member of each class occurs.
    pub(super) fn compile(
        patterns: &PatternTable,
        lexicon: &Lexicon,
        frequencies: &[usize],
        cues: &[Range<usize>],
        rows: &[GateRow],
    ) -> Result<Self, String> {
        let mut owners = vec![NO_OWNER; patterns.count()];
        (0..).zip(cues).for_each(|(cue, own)| owners[own.clone()].fill(cue));
        for (index, row) in rows.iter().enumerate() {
            owners[row.when.compiled.clone()].fill(NO_OWNER + 1 + (index % 64) as u8);
        }
        let mut triggers = Vec::new();
        for (number, (steps, owner)) in patterns.all().zip(owners).enumerate() {
            let mut needed: Vec<_> = steps.iter().filter_map(|it| it.consumes()).collect();
            needed.sort_by_key(|class| frequencies[class.index()]);
            let Some(&rarest) = needed.first() else { continue };
            let needs = [1, 2, 3].map(|at| place(*needed.get(at).unwrap_or(&rarest)));

            triggers.push((rarest.index(), Trigger { pattern: Number::new(number), needs, owner }));
        }
        let (by_class, mut filed) = (Lists::new(triggers), Vec::new());
        let mut places = Vec::new();
        for (number, listing) in lexicon.listings().iter().enumerate() {
            let own = lexicon.classes(listing).iter().flat_map(|it| by_class.get(it.index()));
            filed.extend(own.map(|&it| (number, it)));
            within_limit(filed.len())?;
            places.extend(
                lexicon.classes(listing).iter().map(|&it| (number, place(it).to_ne_bytes())),
            );
        }
        let with_regex = rows
            .iter()
            .enumerate()
            .filter(|it| it.1.regex.is_some())
            .fold(0, |bits, it| bits | 1 << (it.0 % 64));
        Ok(Self {
            with_regex,
            by_listing: Lists::new(filed),
            places: Lists::new(places),
            patterns: patterns.count(),
        })
    }

    /// `listings` are those of all that is in the sentence.
    pub fn possible(&self, listings: &[ListingId]) -> Possible {
        // These lie far apart, and are sooner had if all are asked for first.
        for &listing in listings {
            prefetch_index(self.places.get(listing.get()), 0);
            prefetch_index(self.by_listing.get(listing.get()), 0);
        }
        let mut present = [0_u64; PLACES / 64];
        for &listing in listings {
            for at in self.places.get(listing.get()).iter().map(|&it| u16::from_ne_bytes(it)) {
                present[usize::from(at / 64)] |= 1 << (at % 64);
            }
        }
        let has = |at: u16| present[usize::from(at) % PLACES / 64] >> (at % 64);
        let mut possible = Possible {
            patterns: smallvec![0; self.patterns / 64 + 1],
            owners: [0, self.with_regex],
        };
        let bits = &mut possible.patterns[..];
        for listing in listings {
            for &Trigger { pattern, needs, owner } in self.by_listing.get(listing.get()) {
                let is_met = needs.into_iter().fold(1, |all, it| all & has(it));
                bits[pattern.get() / 64] |= is_met << (pattern.get() % 64);
                possible.owners[usize::from(owner / 64) % 2] |= is_met << (owner % 64);
            }
        }
        possible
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

    /// In order, the rows that may match, of so many.
    #[inline]
    pub fn rows(&self, count: usize) -> impl Iterator<Item = usize> {
        let (mut left, mut first) = (self.owners[1], 0);
        std::iter::from_fn(move || {
            if left == 0 {
                (left, first) = (self.owners[1], first + 64);
            }
            let row = first + left.trailing_zeros() as usize;
            left &= left.checked_sub(1)?;
            (row < count).then_some(row)
        })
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
