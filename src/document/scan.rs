//! Searches long text for a rare kind of byte.

/// As `position`, but it tests many bytes at once. `test` must be a few comparisons.
#[inline]
pub(crate) fn first_where(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    let (chunks, _) = bytes.as_chunks::<16>();
    let is_clear = |chunk: &&[u8; 16]| !chunk.iter().fold(false, |found, &it| found | test(it));
    let from = chunks.iter().take_while(is_clear).count() * 16;
    if from + 16 > bytes.len() && bytes.last_chunk().is_some_and(|it| is_clear(&it)) {
        return None;
    }
    bytes[from..].iter().position(|&it| test(it)).map(|at| from + at)
}
