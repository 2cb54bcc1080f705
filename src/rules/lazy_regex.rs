//! A regular expression that is compiled only once a text could match it, to keep start-up short.

use std::ops::Range;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};
use serde::{Deserialize, Serialize};

use super::Needles;

const MAX_BYTES: usize = 1 << 20;
/// A part of an expression with more spellings than this is not spelled out.
const MOST_SPELLINGS: usize = 24;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LazyRegex {
    pub written: String,
    /// Every match holds one of these, if ASCII letter case is ignored.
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
                || clues.iter().any(|it| {
                    text.as_bytes()[at..]
                        .get(..it.len())
                        .is_some_and(|found| found.eq_ignore_ascii_case(it.as_bytes()))
                })
        };
        needles.suspects(text).into_iter().any(is_clue)
    }
}

/// All that `expression` can match, in small ASCII letters, if that is little.
fn spellings(expression: &Hir) -> Option<Vec<String>> {
    let letter = |c: u32| u8::try_from(c).ok().filter(u8::is_ascii).map(|it| char::from(it).into());
    let mut all: Vec<String> = match expression.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![str::from_utf8(&literal.0).ok()?.into()],
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .flat_map(|it| it.start()..=it.end())
            .map(|it| letter(it.into()))
            .collect::<Option<_>>()?,
        HirKind::Class(Class::Unicode(class)) => class
            .iter()
            .flat_map(|it| it.start()..=it.end())
            .map(|it| letter(it.into()))
            .collect::<Option<_>>()?,
        HirKind::Capture(group) => spellings(&group.sub)?,
        HirKind::Repetition(it) if (it.min, it.max) == (0, Some(1)) => {
            [vec![String::new()], spellings(&it.sub)?].concat()
        }
        HirKind::Repetition(_) => return None,
        HirKind::Alternation(all) => {
            all.iter().map(spellings).collect::<Option<Vec<_>>>()?.concat()
        }
        HirKind::Concat(parts) => {
            parts.iter().try_fold(vec![String::new()], |all, it| joined(&all, &spellings(it)?))?
        }
    };
    all.iter_mut().for_each(|it| it.make_ascii_lowercase());
    all.sort_unstable();
    all.dedup();
    (all.len() <= MOST_SPELLINGS).then_some(all)
}

/// Each of `starts` before each of `ends`, if they are few and short.
fn joined(starts: &[String], ends: &[String]) -> Option<Vec<String>> {
    const LONGEST: usize = 40;
    (starts.len() * ends.len() <= MOST_SPELLINGS && starts.iter().all(|it| it.len() <= LONGEST))
        .then_some(())?;
    Some(
        starts
            .iter()
            .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
            .collect(),
    )
}

fn clues(expression: &Hir) -> Option<Vec<String>> {
    let found = match expression.kind() {
        HirKind::Capture(group) => clues(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => clues(&repeated.sub),
        HirKind::Alternation(all) => {
            Some(all.iter().map(clues).collect::<Option<Vec<_>>>()?.concat())
        }
        HirKind::Concat(parts) => {
            // Each stretch of parts that can be spelled out gives clues, and so may each other part.
            let (mut offers, mut stretch) = (Vec::new(), vec![String::new()]);
            for part in parts {
                let own = spellings(part);
                offers.extend(own.is_none().then(|| clues(part)).flatten());
                match own.as_ref().and_then(|it| joined(&stretch, it)) {
                    Some(longer) => stretch = longer,
                    None => offers
                        .push(std::mem::replace(&mut stretch, own.unwrap_or(vec![String::new()]))),
                }
            }
            offers.into_iter().chain([stretch]).max_by_key(|it| it.iter().map(String::len).min())
        }
        _ => spellings(expression),
    };
    found.filter(|all| all.iter().all(|it| !it.is_empty()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn it_is_not_compiled_for_a_text_without_a_clue() {
        let regex = LazyRegex::new(r"(?i-u)\bsecrets?[/.]|\w_(token|key)\b");
        assert_eq!(regex.find("Keep the secret token and its key."), None);
        assert!(regex.compiled.get().is_none());
        assert_eq!(regex.find("See SECRETS/a"), Some(4..12));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1500))]
        #[test]
        fn clues_hide_no_match(
            written in r"(\(\?i\)|\(\?i-u\))?(([abké]|\\b|\\w|\[ab\]|\((a|kb)\|b?\))[?*+]?\|?){1,6}",
            text in "[abkABé\u{212a} ]{0,10}",
        ) {
            if let Ok(regex) = Regex::new(&written) {
                prop_assert_eq!(LazyRegex::new(&written).find(&text), regex.find(&text).map(|it| it.range()));
            }
        }
    }
}
