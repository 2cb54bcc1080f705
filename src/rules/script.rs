//! Tests of characters that are quick over signs, kana, Han and Hangul, where the standard ones are slow.

#[inline]
fn is_sign(c: char) -> bool {
    matches!(c, '\u{2000}'..'\u{2070}' | '\u{2190}'..'\u{2460}' | '\u{2500}'..'\u{2776}' | '、'..='。' | '\u{1f300}'..'\u{1fb00}')
}

#[inline]
fn is_east_asian(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '\u{4e00}'..'\u{a000}' | '가'..='힣')
}

#[inline]
pub(crate) fn is_alphabetic(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphabetic()
    } else {
        is_east_asian(c) || !is_sign(c) && c.is_alphabetic()
    }
}

#[inline]
pub(crate) fn is_alphanumeric(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        is_east_asian(c) || !is_sign(c) && c.is_alphanumeric()
    }
}

/// Whether it is ASCII, or is its own small letter.
#[inline]
pub(crate) fn is_ascii_or_small(c: char) -> bool {
    c.is_ascii() || is_east_asian(c) || is_sign(c) || c.to_lowercase().eq([c])
}

#[cfg(test)]
#[test]
fn the_quick_tests_agree_with_the_standard_ones() {
    for c in char::MIN..=char::MAX {
        assert_eq!(
            [is_alphabetic(c), is_alphanumeric(c), is_ascii_or_small(c)],
            [c.is_alphabetic(), c.is_alphanumeric(), c.is_ascii() || c.to_lowercase().eq([c])],
            "{c:?}"
        );
    }
}
