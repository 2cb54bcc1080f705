//! Keeps each [`Lexeme`] that has been met, so that a token costs one look-up on any thread.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::dictionary::hash;
use super::{Lexeme, Look, RuleSet};

/// The slots of each table. A short text needs only the first, which gets the commonest words.
const SIZES: [usize; 3] = [1 << 14, 1 << 18, 1 << 21];
/// How many slots of one table are tried before the next table.
const PROBES: usize = 4;
/// A slot has the number, from 1, of an entry in so many bits, and part of its hash in the rest.
const NUMBER_BITS: u32 = 22;
const HEAD: usize = size_of::<u128>();

/// A token as it is written, with its first bytes as one number.
#[derive(Clone, Copy)]
pub(crate) struct Spelling<'a> {
    text: &'a str,
    head: u128,
}

/// The sixteen bytes from `at`, the first lowest, with zeros for those past the end.
#[inline]
pub(crate) fn window(bytes: &[u8], at: usize) -> u128 {
    let from = at.min(bytes.len().saturating_sub(HEAD));
    let loaded = bytes[from..].first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; HEAD];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    });
    u128::from_le_bytes(loaded).unbounded_shr((at - from) as u32 * 8)
}

impl<'a> Spelling<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self { text, head: window(text.as_bytes(), 0) }
    }

    /// Quicker than [`Self::new`], since it may read past the end of the token.
    #[inline]
    pub fn within(whole: &'a str, span: Range<usize>) -> Self {
        let beyond = u128::MAX.unbounded_shl(span.len().min(HEAD) as u32 * 8);
        Self { head: window(whole.as_bytes(), span.start) & !beyond, text: &whole[span] }
    }

    /// Whether it is `word`, of a few small ASCII letters, with or without a capital.
    #[inline(always)]
    pub fn is_word(self, word: &str) -> bool {
        self.head | u128::from(b'a' - b'A')
            == word.bytes().rev().fold(0, |head, it| head << 8 | u128::from(it))
    }

    #[inline]
    fn hash(self, look: Look) -> u64 {
        let tail = if self.text.len() > HEAD { hash(self.text) } else { look as u64 };
        let low = self.head as u64 ^ 0x243F_6A88_85A3_08D3;
        let high = (self.head >> 64) as u64 ^ tail ^ 0x1319_8A2E_0370_7344;
        let product = u128::from(low) * u128::from(high);
        product as u64 ^ (product >> 64) as u64
    }
}

#[derive(Debug)]
struct Entry {
    head: u128,
    look: Look,
    lexeme: Lexeme,
}

impl Entry {
    #[inline]
    fn is(&self, Spelling { text, head }: Spelling, look: Look) -> bool {
        (self.head, self.look, self.lexeme.text.len()) == (head, look, text.len())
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

impl RuleSet {
    /// `spelling` has no capitals other than ASCII ones.
    #[inline]
    pub fn lexeme(&self, spelling: Spelling, look: Look) -> &Lexeme {
        let (Vocabulary { entries, tables }, hash) = (&self.vocabulary, spelling.hash(look));
        for (table, &size) in tables.iter().zip(&SIZES) {
            let table = table.get_or_init(|| (0..size).map(|_| AtomicU32::new(0)).collect());
            for probe in 0..PROBES {
                let slot = &table[(hash as usize).wrapping_add(probe) & (size - 1)];
                let held = slot.load(Ordering::Acquire);
                let number = held ^ tag(hash);
                if number >> NUMBER_BITS == 0
                    && let Some(entry) = entries.get((number as usize).wrapping_sub(1))
                    && entry.is(spelling, look)
                {
                    return &entry.lexeme;
                }
                if held == 0 {
                    return self.learn(spelling, look, Some(slot));
                }
            }
        }
        self.learn(spelling, look, None)
    }

    #[inline(never)]
    fn learn(&self, spelling: Spelling, look: Look, slot: Option<&AtomicU32>) -> &Lexeme {
        let (entries, lexeme) = (&self.vocabulary.entries, Lexeme::new(spelling.text, look, self));
        let index = entries.push(Entry { head: spelling.head, look, lexeme });
        if let Some(slot) = slot.filter(|_| index + 1 < 1 << NUMBER_BITS) {
            slot.store(tag(spelling.hash(look)) | (index as u32 + 1), Ordering::Release);
        }
        &entries[index].lexeme
    }
}
