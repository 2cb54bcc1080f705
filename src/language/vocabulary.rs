//! Keeps each [`Lexeme`] that has been met, so that a token costs one look-up on any thread.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::FxBuildHasher;

use super::lexeme::{Lexeme, Look};
use super::token::Shape;
use crate::rules::RuleSet;

/// The slots of each table. A short text needs only the first, which gets the commonest words.
const SIZES: [usize; 3] = [1 << 15, 1 << 18, 1 << 21];
/// How many slots of one table are tried before the next table.
const PROBES: usize = 10;
/// A slot has the number, from 1, of an entry in so many bits, and part of its hash in the rest.
const NUMBER_BITS: u32 = 22;
const HEAD: usize = size_of::<u128>();

/// A token as it is written, with its first bytes as one number.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub text: &'a str,
    head: u128,
}

/// The sixteen bytes from `at`, the first lowest, with zeros for those past the end.
#[inline]
pub(super) fn window(bytes: &[u8], at: usize) -> u128 {
    if let Some(whole) = bytes[at..].first_chunk() {
        return u128::from_le_bytes(*whole);
    }
    match bytes.last_chunk() {
        Some(last) => {
            u128::from_le_bytes(*last).unbounded_shr((at + HEAD - bytes.len()) as u32 * 8)
        }
        None => bytes[at..].iter().rfold(0, |all, &it| all << 8 | u128::from(it)),
    }
}

impl<'a> Spelling<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self { text, head: window(text.as_bytes(), 0) }
    }

    /// Quicker than [`Self::new`], since it may read past the end of the token.
    #[inline]
    pub fn within(whole: &'a str, span: Range<usize>) -> Self {
        Self::opening(window(whole.as_bytes(), span.start), &whole[span])
    }

    /// `window` starts with `text`.
    #[inline(always)]
    pub fn opening(window: u128, text: &'a str) -> Self {
        const FIRST_BYTES: [u128; HEAD + 1] = {
            let (mut masks, mut count) = ([0; HEAD + 1], 1);
            while count <= HEAD {
                masks[count] = masks[count - 1] << 8 | 0xff;
                count += 1;
            }
            masks
        };
        Self { head: window & FIRST_BYTES[text.len().min(HEAD)], text }
    }

    #[inline(always)]
    fn hash(self, look: Look) -> u64 {
        let tail = if self.text.len() > HEAD {
            FxBuildHasher.hash_one(self.text)
        } else {
            u64::from(look.shape == Shape::Code)
        };
        let low = self.head as u64 ^ 0x243F_6A88_85A3_08D3;
        let high = (self.head >> 64) as u64 ^ tail ^ 0x1319_8A2E_0370_7344;
        let product = u128::from(low) * u128::from(high);
        product as u64 ^ (product >> 64) as u64
    }
}

#[derive(Debug)]
struct Entry {
    head: u128,
    lexeme: Lexeme,
}

impl Entry {
    #[inline(always)]
    fn is(&self, Spelling { text, head }: Spelling, look: Look) -> bool {
        (self.head, self.lexeme.look, self.lexeme.text.len()) == (head, look, text.len())
            && (text.len() <= HEAD || self.lexeme.text.eq_ignore_ascii_case(text))
    }
}

/// It is only a cache: two threads may each add the same token, and a full one still answers.
#[derive(Debug, Default)]
pub(super) struct Vocabulary {
    entries: boxcar::Vec<Entry>,
    tables: [OnceLock<Box<[AtomicU32]>>; SIZES.len()],
}

fn tag(hash: u64) -> u32 {
    (hash >> 32) as u32 >> NUMBER_BITS << NUMBER_BITS
}

impl Vocabulary {
    pub fn of(rules: &RuleSet) -> &Self {
        let learnt = rules.learnt.get_or_init(|| Box::new(Self::default()));
        learnt.downcast_ref().expect("nothing else is kept there")
    }

    /// `spelling` has no capitals other than ASCII ones. `rules` are those that this is of.
    #[inline(always)]
    pub fn lexeme(&self, spelling: Spelling, look: Look, rules: &RuleSet) -> &Lexeme {
        let hash = spelling.hash(look);
        let likeliest = self.tables[0].get().and_then(|it| it.get(hash as usize & (SIZES[0] - 1)));
        let known = likeliest
            .and_then(|slot| self.held(slot.load(Ordering::Acquire), hash, spelling, look));
        known.unwrap_or_else(|| self.search(spelling, look, rules))
    }

    #[inline(always)]
    fn held(&self, held: u32, hash: u64, spelling: Spelling, look: Look) -> Option<&Lexeme> {
        let number = Some(held ^ tag(hash)).filter(|it| it >> NUMBER_BITS == 0)?;
        let entry = self.entries.get((number as usize).checked_sub(1)?)?;
        entry.is(spelling, look).then_some(&entry.lexeme)
    }

    #[inline(never)]
    fn search(&self, spelling: Spelling, look: Look, rules: &RuleSet) -> &Lexeme {
        let (tables, hash) = (&self.tables, spelling.hash(look));
        for (table, &size) in tables.iter().zip(&SIZES) {
            let table = table.get_or_init(|| (0..size).map(|_| AtomicU32::new(0)).collect());
            for probe in 0..PROBES {
                let slot = &table[(hash as usize).wrapping_add(probe) & (size - 1)];
                let held = slot.load(Ordering::Acquire);
                if let Some(lexeme) = self.held(held, hash, spelling, look) {
                    return lexeme;
                }
                if held == 0 {
                    return self.learn(spelling, look, Some(slot), rules);
                }
            }
        }
        self.learn(spelling, look, None, rules)
    }

    fn learn(
        &self,
        spelling: Spelling,
        look: Look,
        slot: Option<&AtomicU32>,
        rules: &RuleSet,
    ) -> &Lexeme {
        let (entries, lexeme) = (&self.entries, Lexeme::new(spelling.text, look, rules));
        let index = entries.push(Entry { head: spelling.head, lexeme });
        if let Some(slot) = slot.filter(|_| index + 1 < 1 << NUMBER_BITS) {
            slot.store(tag(spelling.hash(look)) | (index as u32 + 1), Ordering::Release);
        }
        &entries[index].lexeme
    }
}
