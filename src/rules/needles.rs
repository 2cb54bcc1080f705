//! Finds where any of a few words may start, in one quick pass and with nothing to compile.

/// So many bytes of each word are looked for.
const LENGTH: usize = 4;
const LANES: usize = 64 / LENGTH;
/// The bit of each lane's first byte.
const FIRSTS: u64 = u64::MAX / ((1 << LENGTH) - 1);

/// Each word has a lane of bits, one for each of its first bytes. Past sixteen, words share lanes.
#[derive(Debug)]
pub(crate) struct Needles {
    /// For each byte, the bits of the places where it may stand.
    places: Box<[u64; 256]>,
}

impl Needles {
    /// ASCII letters match in either case.
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut places, mut any) = (Box::new([0; 256]), 0);
        for (number, word) in words.into_iter().enumerate() {
            for at in 0..LENGTH {
                let bit = 1 << (number % LANES * LENGTH + at);
                match word.as_bytes().get(at) {
                    Some(byte) => {
                        places[usize::from(byte.to_ascii_lowercase())] |= bit;
                        places[usize::from(byte.to_ascii_uppercase())] |= bit;
                    }
                    None => any |= bit,
                }
            }
        }
        places.iter_mut().for_each(|it| *it |= any);
        Self { places }
    }

    /// Every offset at which one of the words starts, and a few at which none does.
    pub fn suspects(&self, text: &str) -> Vec<usize> {
        const LASTS: u64 = FIRSTS << (LENGTH - 1);
        let (places, mut found, mut matched) = (&*self.places, Vec::new(), 0);
        let step = |matched: u64, byte: u8| (matched << 1 | FIRSTS) & places[usize::from(byte)];
        let (chunks, rest) = text.as_bytes().as_chunks::<8>();
        // A short word may end the text, so zeros are read after it.
        let mut tail = [[0; 8]; 2];
        tail[0][..rest.len()].copy_from_slice(rest);
        for (index, chunk) in chunks.iter().chain(&tail).enumerate() {
            let states = chunk.map(|byte| {
                matched = step(matched, byte);
                matched
            });
            if states.iter().fold(0, |all, it| all | it) & LASTS != 0 {
                let ends = (index * 8 + 1..).zip(states).filter(|it| it.1 & LASTS != 0);
                found.extend(ends.map(|it| it.0 - LENGTH).filter(|&start| start < text.len()));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]
        #[test]
        fn no_start_of_a_word_is_missed(words in prop::collection::vec("[abé]{1,6}", 1..20), text in "[abAé ]{0,40}") {
            let suspects = Needles::new(words.iter().map(String::as_str)).suspects(&text);
            let small = text.to_ascii_lowercase();
            for (at, _) in small.char_indices().filter(|it| words.iter().any(|word| small[it.0..].starts_with(word))) {
                prop_assert!(suspects.contains(&at));
            }
        }
    }
}
