//! Tells without parsing that a text has no import, as when each `@` is a decorator in a code block.
//!
//! It follows only the plainest Markdown. At anything else it gives up, and the parser decides.

use crate::ledger::marker_length;

/// `false` only if no `@` of `text` can start an import in Claude Code.
pub(super) fn may_have_tokens(text: &str) -> bool {
    let Some(last) = suspects(text).last() else { return false };
    // The paragraph has plain spans as far as `checked`.
    let (mut fence, mut checked, mut start) = (None::<Fence>, 0, 0);
    for whole in text.split_inclusive('\n') {
        let (line, end) = (whole.trim_end_matches(['\n', '\r', ' ']), start + whole.len());
        let is_plain = match fence {
            _ if whole.strip_suffix("\r\n").unwrap_or(whole).contains('\r') => false,
            Some(open) if open.is_closed_by(line) => fence.take().is_some(),
            Some(open) => open.holds(line),
            None if opens_raw_text(line) => {
                fence = Fence::opened_by(line);
                fence.is_some()
            }
            None if suspects(line).next().is_none() => true,
            None => {
                text[std::mem::replace(&mut checked, end)..end].lines().all(has_plain_spans)
                    && are_in_code_spans(line)
            }
        };
        if !is_plain || end > last {
            return !is_plain;
        }
        start = end;
        checked = if line.is_empty() { end } else { checked };
    }
    false
}

/// An address, a version or a quoted package has an `@` too, but after no space or markup.
fn suspects(text: &str) -> impl Iterator<Item = usize> {
    let is_inside_text = |byte: &u8| byte.is_ascii_alphanumeric() || b"'\"/(=,:{".contains(byte);
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'@', bytes)
        .filter(move |&at| !bytes[..at].last().is_some_and(is_inside_text))
}

/// It may open a fence or a block of HTML.
fn opens_raw_text(line: &str) -> bool {
    let body = &line[marker_length(line)..];
    body.starts_with('<') || body.starts_with("```") || body.starts_with("~~~")
}

#[derive(Clone, Copy)]
struct Fence {
    indent: usize,
    ticks: usize,
}

impl Fence {
    /// The indent and the backticks that `line` starts with, and the rest of it.
    fn at_start(line: &str) -> (Self, &str) {
        let body = line.trim_start_matches(' ');
        let rest = body.trim_start_matches('`');
        (Self { indent: line.len() - body.len(), ticks: body.len() - rest.len() }, rest)
    }

    fn opened_by(line: &str) -> Option<Self> {
        let (fence, info) = Self::at_start(line);
        (fence.ticks >= 3 && !info.contains('`') && suspects(info).next().is_none())
            .then_some(fence)
    }

    fn is_closed_by(self, line: &str) -> bool {
        let (closer, rest) = Self::at_start(line);
        closer.indent == self.indent && closer.ticks == self.ticks && rest.is_empty()
    }

    /// Whether the block surely goes on, with no import. One that is indented may be no block at all.
    fn holds(self, line: &str) -> bool {
        let is_code = || {
            Self::at_start(line).0.indent >= self.indent
                && !opens_raw_text(line)
                && suspects(line).next().is_none()
        };
        line.is_empty() || !line.trim_start().starts_with("```") && (self.indent == 0 || is_code())
    }
}

/// Each suspect directly follows a backtick that opens a span.
fn are_in_code_spans(line: &str) -> bool {
    line.split('`')
        .enumerate()
        .all(|(index, piece)| suspects(piece).all(|at| at == 0 && index % 2 == 1))
}

/// Its backticks pair off in order: no link, tag, escape or table cell takes one from its partner.
fn has_plain_spans(line: &str) -> bool {
    let is_closed =
        |target: &str| target.trim_start_matches(|c| !"()\"' ".contains(c)).starts_with(')');
    let is_text = |it: &str| {
        !it.contains(['<', '\\']) && !it.contains("][") && it.split("](").skip(1).all(is_closed)
    };
    let is_code = |it: &str| !it.is_empty() && !it.contains('|');
    let pieces: Vec<_> = line.split('`').collect();
    pieces.len() % 2 == 1
        && pieces.iter().enumerate().all(|(at, it)| match at % 2 {
            0 => is_text(it) && (!it.is_empty() || at == 0 || at + 1 == pieces.len()),
            _ => is_code(it),
        })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Options, Parser};

    use super::*;
    use crate::arrival::imports::in_markdown;

    #[test]
    fn decorators_and_package_names_need_no_parse() {
        assert!(!may_have_tokens(
            "Use `@ai/sdk` and `a`.\n\n1. Run\n   ```sh\n   x\n   ```\n\n```py\n@fixture\n```\n"
        ));
        assert!(may_have_tokens("```py\n@fixture\n```\n@docs/a.md\n"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]
        #[test]
        fn it_misses_no_token_that_the_parser_finds(pieces in prop::collection::vec(prop_oneof![
            4 => prop::sample::select(&["\n", "\n\n", "\n```\n", "`@a`", " `b` ", "\n@a\n", "\n  ```\n", "\n- "][..]),
            3 => prop::sample::select(&[
                "`", "``", "```", "\n````\n", "\n~~~\n", "\n    ```\n", "\n> ", "\n1. ", "\n<div>\n", "<a b='", "'>", " ", "\t", "\r", "\r\n",
                "@a", "[a](", ")", "[a][", "]", "\n[a]: b '", "'", "\\", "|", "\n|-|-|\n", "*", "\n# ", "(", ":", "\"", "x", "\u{a0}",
            ][..]),
        ], 1..12)) {
            let text = pieces.concat();
            let events: Vec<_> = Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter().collect();
            prop_assert!(may_have_tokens(&text) || in_markdown(&text, &events).is_empty(), "{text:?}");
        }
    }
}
