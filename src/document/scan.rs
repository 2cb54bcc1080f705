//! Searches text for kinds of byte, sixteen at a time.

use std::ops::RangeInclusive;

use wide::u8x16;

/// A kind of byte. It must be a constant for a search to be quick.
pub(crate) type ByteSet = [RangeInclusive<u8>];

pub(crate) const DIGITS: &ByteSet = &[b'0'..=b'9'];
pub(crate) const BEYOND_ASCII: RangeInclusive<u8> = 0x80..=0xff;

pub(crate) const fn only(byte: u8) -> RangeInclusive<u8> {
    byte..=byte
}

/// Up to sixteen bytes of a text, the first lowest, with zeros for those past its end.
#[derive(Clone, Copy)]
pub(crate) struct Window(pub u128);

impl Window {
    pub const WIDTH: usize = 16;

    #[inline(always)]
    pub fn at(bytes: &[u8], at: usize) -> Self {
        Self(match (bytes[at..].first_chunk(), bytes.last_chunk()) {
            (Some(whole), _) => u128::from_le_bytes(*whole),
            (None, Some(last)) => u128::from_le_bytes(*last)
                .unbounded_shr((at + Self::WIDTH - bytes.len()) as u32 * 8),
            (None, None) => few(&bytes[at..]),
        })
    }

    /// A bit for each of its bytes that is in `set`.
    #[inline(always)]
    pub fn among(self, set: &ByteSet) -> u16 {
        among(self.0.to_le_bytes(), set)
    }
}

/// Fewer than sixteen bytes, read as two halves that may overlap.
#[inline]
fn few(bytes: &[u8]) -> u128 {
    let joined = |first: u64, last: u64, width: usize| {
        u128::from(first) | u128::from(last) << ((bytes.len() - width) * 8)
    };
    if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        joined(u64::from_le_bytes(first), u64::from_le_bytes(last), 8)
    } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        joined(u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into(), 4)
    } else {
        bytes.iter().rfold(0, |all, &it| all << 8 | u128::from(it))
    }
}

#[inline(always)]
fn among(bytes: [u8; Window::WIDTH], set: &ByteSet) -> u16 {
    let (bytes, mut found) = (u8x16::from_array(bytes), u8x16::splat(0));
    for range in set {
        let above = bytes - u8x16::splat(*range.start());
        found |= above.min(u8x16::splat(range.end() - range.start())).simd_eq(above);
    }
    found.to_bitmask() as u16
}

/// A bit for each of the sixteen bytes from `at` that exists and is in `set`.
#[inline(always)]
pub(crate) fn bits_at(bytes: &[u8], at: usize, set: &ByteSet) -> u16 {
    let lacking = || (at + Window::WIDTH - bytes.len()) as u32;
    match (bytes[at..].first_chunk(), bytes.last_chunk()) {
        (Some(whole), _) => among(*whole, set),
        (None, Some(last)) => among(*last, set).unbounded_shr(lacking()),
        (None, None) => Window(few(&bytes[at..])).among(set) & u16::MAX.unbounded_shr(lacking()),
    }
}

#[inline(always)]
pub(crate) fn first_of(bytes: &[u8], set: &ByteSet) -> Option<usize> {
    let mut at = 0;
    while at < bytes.len() {
        match bits_at(bytes, at, set) {
            0 => at += Window::WIDTH,
            bits => return Some(at + bits.trailing_zeros() as usize),
        }
    }
    None
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn it_finds_what_a_plain_search_does(bytes: Vec<u8>, one: u8, other: u8) {
        let set = [one.min(other)..=one.max(other), only(0)];
        let is_in = |byte: &u8| set.iter().any(|it| it.contains(byte));
        for start in 0..=bytes.len() {
            let rest = &bytes[start..];
            let window = rest.iter().take(Window::WIDTH);
            let bits = window.clone().rfold(0, |all, it| all << 1 | u16::from(is_in(it)));
            let number = window.rfold(0, |all, &it| all << 8 | u128::from(it));
            assert_eq!([bits_at(&bytes, start, &set), bits_at(rest, 0, &set)], [bits; 2]);
            assert_eq!([Window::at(&bytes, start).0, Window::at(rest, 0).0], [number; 2]);
            assert_eq!(first_of(rest, &set), rest.iter().position(is_in));
        }
    }
}
