//! Short, stable names for contents.

use sha2::{Digest, Sha256};

/// A short name for `content` that is the same in every release.
pub(crate) fn fingerprint(content: &[u8]) -> String {
    short_hex(&Sha256::digest(content))
}

/// The [`fingerprint`] of content too large to hold.
pub(crate) fn fingerprint_stream(mut source: impl std::io::BufRead) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = source.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        source.consume(length);
    }
    Ok(short_hex(&hasher.finalize()))
}

fn short_hex(digest: &[u8]) -> String {
    let digits = digest.iter().take(12).flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|it| char::from_digit(it.into(), 16)).collect()
}
