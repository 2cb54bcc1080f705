//! Decodes a file, and encodes it the same way again.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// An audit needs about a kilobyte for a line, however short.
const MAX_LINES: usize = 300_000;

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
    #[error("a binary file, or UTF-16 with no byte order mark; memcard reads UTF-8 text")]
    Binary,
    #[error("invalid UTF-8 at byte {0}")]
    Utf8(usize),
    #[error("invalid UTF-16")]
    Utf16,
    #[error("not UTF-8, but probably {0}; agents read UTF-8, so save it as that")]
    Legacy(&'static str),
    #[error("more than the limit of 300,000 lines")]
    TooManyLines,
}

impl Encoding {
    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    fn codec(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 => UTF_8,
            Self::Utf16Le => UTF_16LE,
            Self::Utf16Be => UTF_16BE,
            Self::Windows1252 => WINDOWS_1252,
        }
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<(String, Format), DecodeError> {
    let (encoding, body) = match bytes {
        [0xEF, 0xBB, 0xBF, body @ ..] => (Encoding::Utf8, body),
        [0xFF, 0xFE, body @ ..] => (Encoding::Utf16Le, body),
        [0xFE, 0xFF, body @ ..] => (Encoding::Utf16Be, body),
        _ => (unmarked_encoding(bytes)?, bytes),
    };
    let mark = bytes.len() - body.len();
    let malformed = || match encoding {
        Encoding::Utf8 => DecodeError::Utf8(mark + encoding_rs::Encoding::utf8_valid_up_to(body)),
        _ => DecodeError::Utf16,
    };
    let text = encoding.codec().decode_without_bom_handling_and_without_replacement(body);
    let text = text.ok_or_else(malformed)?.into_owned();
    if looks_binary(&text, encoding) {
        return Err(DecodeError::Binary);
    }
    if super::lines::count_breaks(&text) > MAX_LINES {
        return Err(DecodeError::TooManyLines);
    }
    Ok((text, Format { encoding, bom: mark > 0 }))
}

fn unmarked_encoding(bytes: &[u8]) -> Result<Encoding, DecodeError> {
    if bytes.contains(&0) {
        return Err(DecodeError::Binary);
    }
    // Damaged UTF-8 is still mostly whole characters; other encodings form one only by chance.
    let stray: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    let valid = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    if valid.filter(|c| !c.is_ascii()).take(stray).count() == stray {
        return Ok(Encoding::Utf8);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // Curly quotes and dashes are the same bytes in all Windows code pages.
    if guess.decode(bytes).0 == WINDOWS_1252.decode(bytes).0 {
        Ok(Encoding::Windows1252)
    } else {
        Err(DecodeError::Legacy(guess.name()))
    }
}

fn looks_binary(text: &str, encoding: Encoding) -> bool {
    // Any bytes at all decode as Windows-1252, so it gets less benefit of the doubt.
    let one_in = if encoding == Encoding::Windows1252 { 50 } else { 3 };
    let controls = text.chars().filter(|c| c.is_control() && !c.is_ascii_whitespace()).count();
    text.contains('\0') || controls * one_in > text.len()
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
