//! The test files, folders and modules that a command is given.

use std::ops::Range;

use super::session::Shell;
use crate::document::span_of;
use crate::lints::truth::{Outcome, Truth};
use crate::project::names_in;
use crate::project::tree::{join, split};
use crate::rules::truth::List;

impl Shell<'_> {
    /// `word` may go on to name a line or a test. With `is_part`, it may be any part of a path.
    pub(super) fn file(&self, word: &str, is_part: bool, line: &Range<usize>) -> Option<Outcome> {
        let (context, site) = (self.context, self.context.site.as_ref());
        let (span, path) = (span_of(context.file.text, word), word.split(':').next()?);
        if self.stands_for_any(split(path.trim_end_matches('/')).1) {
            return None;
        }
        let outcome = self.script(span.clone(), line)?;
        let Some(site) = site else { return Some(outcome) };
        let tree = &site.tree;
        match outcome.truth {
            Truth::Confirmed => return self.test_in(word, path, line).or(Some(outcome)),
            Truth::Unknown => return Some(outcome),
            Truth::Contradicted => {}
        }
        if is_part
            && let Some(file) = tree.files().find(|it| it.contains(path.trim_start_matches("./")))
        {
            return Some(Outcome::confirmed(format!("`{file}` matches")));
        }
        let meant = join(self.folder.as_deref().unwrap_or(site.home()), path)?;
        let wording = self.wording(&span, line);
        if wording.mentions(List::MadeBefore) && wording.names(path) {
            let why = "the text says that it is to be made";
            return Some(Outcome::unknown(format!("`{path}` was not found, but {why}")));
        }
        if self.is_illustration(&span, line) && tree.never_had(&meant) {
            let why = "it never was there, and may only show how to name one";
            return Some(Outcome::unknown(format!("`{path}` was not found, but {why}")));
        }
        Some(outcome)
    }

    /// The test of `tests/test_a.py::test_b`, if that file does not have it.
    fn test_in(&self, word: &str, path: &str, line: &Range<usize>) -> Option<Outcome> {
        let site = self.context.site.as_ref()?;
        let test = word.rsplit_once("::")?.1.split('[').next()?;
        let (span, text) =
            (span_of(self.context.file.text, test), site.tree.read(&self.find(site, path)?).ok()?);
        if names_in(test).ne([test])
            || self.stands_for_any(test)
            || names_in(&text).any(|it| it == test)
        {
            return None;
        }
        let lacks = format!("{path} has no test `{test}`");
        // A class may inherit its tests.
        Some(
            match self.is_illustration(&span, line)
                || word.matches("::").count() > 1
                    && names_in(word.split("::").nth(1)?)
                        .all(|class| text.contains(&format!("class {class}(")))
            {
                true => Outcome::unknown(format!(
                    "{lacks} of its own, but it may be an example or inherited"
                )),
                false => self.excuse(&span, line).unwrap_or_else(|| Outcome::contradicted(lacks)),
            },
        )
    }

    /// `python -m shop.cli`, when `shop` is the project's.
    pub(super) fn module(&self, name: &str, line: &Range<usize>) -> Option<Outcome> {
        let site = self.context.site.as_ref()?;
        let (top, rest) =
            name.split_once('.').filter(|_| name.split('.').all(|it| self.is_real_name(it)))?;
        let folder = self.find(site, top).or_else(|| self.find(site, &format!("src/{top}")))?;
        let path = join(&folder, &rest.replace('.', "/"))?;
        let (parent, last) = split(&path);
        if site.tree.has(&path) || !site.tree.names_from(parent, &format!("{last}.")).is_empty() {
            return Some(Outcome::confirmed(format!("`{folder}` has the module `{rest}`")));
        }
        let lacks = format!("`{folder}` has no module `{rest}`");
        if !site.tree.names_from(&folder, "").iter().any(|it| it.ends_with(".py"))
            || site.tree.is_ignored(&format!("{path}.py"))
        {
            return Some(Outcome::unknown(format!(
                "{lacks}, but it may be installed or generated"
            )));
        }
        let excuse = self.excuse(&span_of(self.context.file.text, name), line);
        Some(excuse.unwrap_or_else(|| Outcome::contradicted(lacks)))
    }

    /// "To run a single test".
    fn is_illustration(&self, name: &Range<usize>, line: &Range<usize>) -> bool {
        let (wording, one) = (self.wording(name, line), self.context.rules.list(List::OneOfMany));
        wording.mentions(List::OneOfMany) || wording.above.first().is_some_and(|it| one.is_in(it))
    }
}
