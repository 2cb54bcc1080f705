//! Shows the characters that a terminal would act on or hide.

use std::borrow::Cow;

/// Why a character draws nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Invisible {
    /// One of the copies of ASCII that only flags have a use for.
    Tag,
    Override,
    /// A bidirectional embedding or isolate.
    Embedding,
    /// A direction mark, or the end of an override or embedding.
    Direction,
    ZeroWidth,
    Selector,
    Escape,
}

pub(crate) fn invisible(c: char) -> Option<Invisible> {
    Some(match u32::from(c) {
        0x1B => Invisible::Escape,
        0xE0000..=0xE007F => Invisible::Tag,
        0x202D | 0x202E => Invisible::Override,
        0x202A | 0x202B | 0x2066..=0x2068 => Invisible::Embedding,
        0x61C | 0x200E | 0x200F | 0x202C | 0x2069 => Invisible::Direction,
        0x34F
        | 0x115F
        | 0x1160
        | 0x180E
        | 0x200B..=0x200D
        | 0x2060..=0x2064
        | 0x3164
        | 0xFEFF
        | 0xFFA0 => Invisible::ZeroWidth,
        0xFE00..=0xFE0F | 0xE0100..=0xE01EF => Invisible::Selector,
        _ => return None,
    })
}

/// Emoji and some scripts need these, so only their neighbours tell whether they hide anything.
fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}')
}

/// What to draw in place of `c`, if `c` must not reach a terminal.
pub(crate) fn stand_in(c: char) -> Option<String> {
    let code = u32::from(c);
    match code {
        0..=0x1F => char::from_u32(0x2400 + code).map(String::from),
        0x7F => Some("␡".into()),
        0x80..=0x9F | 0xAD | 0x2028 | 0x2029 | 0x2065 => Some(code_of(c)),
        _ => (invisible(c).is_some() && !is_joiner(c)).then(|| code_of(c)),
    }
}

fn code_of(c: char) -> String {
    format!("<U+{:04X}>", u32::from(c))
}

/// `text` as one harmless line.
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| matches!(c, ' '..='~') || stand_in(c).is_none() && !is_joiner(c)) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match stand_in_at(text, at) {
            Some(_) if c == '\t' => shown.push(' '),
            Some(name) => shown.push_str(&name),
            None => shown.push(c),
        }
    }
    shown.into()
}

/// [`stand_in`] for the character at byte `at`, and also for a joiner that has nothing to join.
pub(crate) fn stand_in_at(text: &str, at: usize) -> Option<String> {
    let c = text[at..].chars().next()?;
    let is_idle = is_joiner(c)
        && match text[..at].chars().next_back() {
            // A keycap is an ASCII digit and a selector.
            Some(last) if last.is_ascii() => {
                c < '\u{fe00}' || last.is_ascii_alphabetic() || last == ' '
            }
            Some(last) => invisible(last).is_some() && (last, c) != ('\u{fe0f}', '\u{200d}'),
            None => false,
        };
    stand_in(c).or_else(|| is_idle.then(|| code_of(c)))
}
