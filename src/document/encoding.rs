//! Detects how a file is encoded, and encodes it the same way again.

use encoding_rs::WINDOWS_1252;

/// An audit needs about a kilobyte for a line, however short.
const MOST_LINES: usize = 300_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

/// How text is stored. The default is UTF-8 with no byte order mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Format {
    pub encoding: Encoding,
    pub bom: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("a binary file, not text")]
    Binary,
    #[error("invalid UTF-8 at byte {0}")]
    Utf8(usize),
    #[error("invalid UTF-16")]
    Utf16,
    #[error("more than the limit of 300,000 lines")]
    TooManyLines,
}

pub(crate) fn decode(bytes: &[u8]) -> Result<(String, Format), DecodeError> {
    let (encoding, body) = match bytes {
        [0xEF, 0xBB, 0xBF, body @ ..] => (Encoding::Utf8, body),
        [0xFF, 0xFE, body @ ..] => (Encoding::Utf16Le, body),
        [0xFE, 0xFF, body @ ..] => (Encoding::Utf16Be, body),
        _ => (guess(bytes), bytes),
    };
    let text = match encoding {
        Encoding::Utf8 => match str::from_utf8(body) {
            Ok(text) => text.to_owned(),
            Err(_) if body.contains(&0) => return Err(DecodeError::Binary),
            Err(error) => {
                return Err(DecodeError::Utf8(bytes.len() - body.len() + error.valid_up_to()));
            }
        },
        Encoding::Utf16Le => decode_utf16(body, u16::from_le_bytes)?,
        Encoding::Utf16Be => decode_utf16(body, u16::from_be_bytes)?,
        Encoding::Windows1252 => WINDOWS_1252.decode_without_bom_handling(body).0.into_owned(),
    };
    if looks_binary(&text, encoding) {
        return Err(DecodeError::Binary);
    }
    if text.len() > MOST_LINES && super::lines::count_breaks(&text) > MOST_LINES {
        return Err(DecodeError::TooManyLines);
    }
    Ok((text, Format { encoding, bom: body.len() < bytes.len() }))
}

/// The encoding of bytes that carry no byte order mark.
fn guess(bytes: &[u8]) -> Encoding {
    if memchr::memchr(0, bytes).is_some() {
        // Mostly-Latin UTF-16 has a zero in every other byte.
        let zeros = |first| bytes.iter().skip(first).step_by(2).filter(|&&b| b == 0).count();
        let (even, odd, units) = (zeros(0), zeros(1), bytes.len() / 2);
        if odd * 2 > units && even * 3 < odd {
            return Encoding::Utf16Le;
        }
        if even * 2 > units && odd * 3 < even {
            return Encoding::Utf16Be;
        }
        return Encoding::Utf8;
    }
    if encoding_rs::Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return Encoding::Utf8;
    }
    // Damaged UTF-8 is still mostly whole characters; Windows-1252 forms one only by chance.
    let stray: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    let whole =
        || bytes.utf8_chunks().flat_map(|it| it.valid().chars()).filter(|c| !c.is_ascii()).count();
    if stray > 0 && stray > whole() { Encoding::Windows1252 } else { Encoding::Utf8 }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return Err(DecodeError::Utf16);
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .collect::<Result<_, _>>()
        .map_err(|_| DecodeError::Utf16)
}

fn looks_binary(text: &str, encoding: Encoding) -> bool {
    // Any bytes at all decode as Windows-1252, so it gets less benefit of the doubt.
    let one_in = if encoding == Encoding::Windows1252 { 50 } else { 3 };
    // Counting bytes is quick, and shows that most texts come nowhere near.
    let may_open_one = |byte: u8| u8::from(byte < b' ' || byte == 0x7f || byte == 0xc2);
    let in_chunk = |chunk: &[u8]| usize::from(chunk.iter().map(|&it| may_open_one(it)).sum::<u8>());
    let at_most: usize = text.as_bytes().chunks(128).map(in_chunk).sum();
    let controls = || text.chars().filter(|c| c.is_control() && !c.is_ascii_whitespace()).count();
    memchr::memchr(0, text.as_bytes()).is_some()
        || at_most * one_in > text.len() && controls() * one_in > text.len()
}

impl Format {
    /// Fails with the first character that the encoding lacks.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let marked = if self.bom { "\u{feff}" } else { "" };
        let units = || marked.encode_utf16().chain(text.encode_utf16());
        Ok(match self.encoding {
            Encoding::Utf8 => [marked, text].concat().into_bytes(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
            Encoding::Windows1252 => {
                let lacks = |c: &char| WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).2;
                if let Some(missing) = text.chars().filter(|c| !c.is_ascii()).find(lacks) {
                    return Err(missing);
                }
                WINDOWS_1252.encode(text).0.into_owned()
            }
        })
    }
}
