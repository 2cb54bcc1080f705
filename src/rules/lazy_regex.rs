//! A regular expression that is compiled only once a text could match it, to keep start-up short.

use std::ops::Range;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};
use serde::{Deserialize, Serialize};

use super::Needles;

const MAX_BYTES: usize = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LazyRegex {
    pub written: String,
    /// Every match holds one of these.
    clues: Option<Vec<String>>,
    #[serde(skip)]
    needles: OnceLock<Needles>,
    #[serde(skip)]
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl LazyRegex {
    pub(super) fn new(written: &str) -> Self {
        let clues = regex_syntax::parse(written).ok().and_then(|it| clues(&it));
        Self {
            written: written.to_owned(),
            clues,
            needles: OnceLock::new(),
            compiled: OnceLock::new(),
        }
    }

    pub fn get(&self) -> Result<&Regex, &regex::Error> {
        let compile = || RegexBuilder::new(&self.written).size_limit(MAX_BYTES).build();
        self.compiled.get_or_init(compile).as_ref()
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        Some(self.may_match(text).then(|| self.get().ok())??.find(text)?.range())
    }

    fn may_match(&self, text: &str) -> bool {
        let Some(clues) = &self.clues else { return true };
        let needles = self.needles.get_or_init(|| Needles::new(clues.iter().map(String::as_str)));
        // Once it is compiled, the expression is the quicker judge of a long list.
        let is_clue = |at| {
            self.compiled.get().is_some()
                || clues.iter().any(|it| text.as_bytes()[at..].starts_with(it.as_bytes()))
        };
        needles.suspects(text).into_iter().any(is_clue)
    }
}

fn clues(expression: &Hir) -> Option<Vec<String>> {
    match expression.kind() {
        HirKind::Literal(literal) => Some(vec![str::from_utf8(&literal.0).ok()?.to_owned()]),
        HirKind::Capture(group) => clues(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => clues(&repeated.sub),
        HirKind::Alternation(all) => {
            Some(all.iter().map(clues).collect::<Option<Vec<_>>>()?.concat())
        }
        HirKind::Concat(parts) => {
            parts.iter().filter_map(clues).max_by_key(|it| it.iter().map(String::len).min())
        }
        _ => None,
    }
}
