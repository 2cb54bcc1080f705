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
    pub fn suspects(&self, text: &str) -> impl Iterator<Item = usize> {
        let (bytes, mut at, mut matched) = (text.as_bytes(), 0, 0);
        std::iter::from_fn(move || {
            // A short word may end the text, so zeros are read after it.
            while at < bytes.len() + LENGTH - 1 {
                let byte = bytes.get(at).copied().unwrap_or(0);
                matched = (matched << 1 | FIRSTS) & self.places[usize::from(byte)];
                at += 1;
                if matched & FIRSTS << (LENGTH - 1) != 0 {
                    return Some(at - LENGTH);
                }
            }
            None
        })
    }
}
