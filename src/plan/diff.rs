//! What a write would change, for a person to read first.

use std::time::Duration;

use rustc_hash::FxHashMap;
use similar::TextDiff;

use crate::document::LineIndex;
use crate::lints::secret::masked;

/// Masks single lines of some texts. A password may be told only by the line above it.
pub(crate) struct LineMask<'a>(FxHashMap<&'a str, String>);

impl<'a> LineMask<'a> {
    pub fn of(texts: &[&'a str]) -> Self {
        let mut forms = FxHashMap::default();
        for text in texts {
            let (lines, hidden) = (LineIndex::new(text), masked(text));
            for span in lines.non_blank(text).map(|it| lines.span(it)) {
                let (line, shown) = (&text[span.clone()], hidden.get(span).unwrap_or("*"));
                if line != shown {
                    forms.insert(line.trim_end(), shown.trim_end().to_owned());
                }
            }
        }
        Self(forms)
    }

    pub fn masked(&self, line: &str) -> String {
        masked(self.0.get(line.trim_end()).map_or(line, String::as_str)).into_owned()
    }
}

/// A unified diff, a line at a time, with secrets masked.
pub(crate) fn diff_lines(old: &str, new: &str) -> Vec<String> {
    let mut config = TextDiff::configure();
    let diff = config.timeout(Duration::from_secs(1)).diff_lines(old, new);
    let unified = diff.unified_diff().missing_newline_hint(false).to_string();
    let (mask, lines) = (LineMask::of(&[old, new]), LineIndex::new(&unified));
    // The sign is kept apart, or it would read as part of the line's first word.
    let hide = |line: &str| {
        let (sign, rest) = line.split_at_checked(1).unwrap_or(("", line));
        format!("{sign}{}", mask.masked(rest))
    };
    (0..lines.count())
        .map(|it| &unified[lines.span(it)])
        .filter(|it| !it.is_empty())
        .map(hide)
        .collect()
}
