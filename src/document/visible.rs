//! Shows the characters that a terminal would act on or hide.

use std::borrow::Cow;

/// What to draw in place of `c`, if `c` must not reach a terminal.
pub(crate) fn stand_in(c: char) -> Option<String> {
    let code = u32::from(c);
    match code {
        0..=0x1F => char::from_u32(0x2400 + code).map(String::from),
        0x7F => Some("␡".into()),
        0x80..=0x9F
        | 0xAD
        | 0x200B
        | 0x200E
        | 0x200F
        | 0x2028..=0x202E
        | 0x2060..=0x2069
        | 0xFEFF
        | 0xE0000..=0xE007F => Some(format!("<U+{code:04X}>")),
        _ => None,
    }
}

/// `text` as one harmless line.
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| stand_in(c).is_none()) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match stand_in(c) {
            Some(_) if c == '\t' => shown.push(' '),
            Some(name) => shown.push_str(&name),
            None => shown.push(c),
        }
    }
    shown.into()
}
