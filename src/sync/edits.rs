//! Finds the lines that somebody added to a target since it was written.

use std::ops::Range;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use crate::document::{LineIndex, fingerprint};
use crate::ledger::tag::{self, LEGEND, Tag};

/// A line that is not blank.
pub(super) struct Line<'a> {
    /// From 0.
    pub number: usize,
    pub text: &'a str,
    pub fingerprint: String,
    /// Without its gate tags.
    pub bare: String,
}

impl Line<'_> {
    /// Whether it is more than a fence or a rule, which many places share.
    pub fn has_words(&self) -> bool {
        let text = self.bare.trim_start();
        text.contains(char::is_alphanumeric) && !text.starts_with("```") && !text.starts_with("~~~")
    }

    pub fn tags(&self) -> impl Iterator<Item = (Tag, &str)> {
        tag::find(self.text, 0).into_iter().map(|it| (it.clone(), &self.text[it.span]))
    }
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let index = LineIndex::new(text);
    let line = |number| {
        let text = text[index.span(number)].trim_end();
        Line {
            number,
            text,
            fingerprint: fingerprint(text.as_bytes()),
            bare: tag::without_tags(text),
        }
    };
    index.non_blank(text).map(line).collect()
}

pub(super) fn fingerprints(text: &str) -> Vec<String> {
    lines(text).into_iter().map(|it| it.fingerprint).collect()
}

/// Out of time, it finds fewer lines the same, and so errs towards calling one added.
fn diff(old: &[&String], new: &[&String]) -> Vec<DiffOp> {
    let deadline = Instant::now() + Duration::from_secs(2);
    capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(deadline))
}

/// For each of `lines`, the one among `others` that it is, tags aside.
pub(super) fn matched(lines: &[Line], others: &[Line]) -> Vec<Option<usize>> {
    let [old, new] = [others, lines].map(|all| Vec::from_iter(all.iter().map(|it| &it.bare)));
    aligned(&new, &old)
}

/// For each of the `written` fingerprints, the one among `lines` that it still is.
pub(super) fn surviving(written: &[String], lines: &[Line]) -> Vec<Option<usize>> {
    let new = Vec::from_iter(lines.iter().map(|it| &it.fingerprint));
    let mut found = vec![None; written.len()];
    // In the direction of `edits`, since of two swapped lines either can be called the moved one.
    for (line, old) in aligned(&new, &Vec::from_iter(written)).into_iter().enumerate() {
        old.into_iter().for_each(|old| found[old] = Some(line));
    }
    found
}

fn aligned(new: &[&String], old: &[&String]) -> Vec<Option<usize>> {
    let mut found = vec![None; new.len()];
    for same in diff(old, new).iter().filter(|it| it.tag() == DiffTag::Equal) {
        same.new_range().zip(same.old_range()).for_each(|(line, other)| found[line] = Some(other));
    }
    found
}

/// Neighbouring lines of a target that are in neither its last export nor its next.
pub(super) struct Edit {
    /// Places among the target's [`lines`].
    pub added: Vec<usize>,
    /// The places in the record of the written lines that stood there.
    pub replaced: Range<usize>,
}

/// `written` is the record of the last export, if there is one, and `wanted` is the next.
pub(super) fn edits(target: &[Line], written: Option<&[String]>, wanted: &[Line]) -> Vec<Edit> {
    let in_wanted = matched(target, wanted);
    let mut spare = FxHashMap::<&str, isize>::default();
    wanted.iter().for_each(|it| *spare.entry(&it.bare).or_default() += 1);
    target.iter().for_each(|it| *spare.entry(&it.bare).or_default() -= 1);
    let is_kept = |at: usize| {
        let line = &target[at];
        let says_all = |it: &Line| it.text == line.text || it.bare == line.text;
        // A line that was copied into the card by hand may stand elsewhere there.
        let is_copied = || {
            written.is_some_and(|it| !it.contains(&line.fingerprint))
                && spare[line.bare.as_str()] >= 0
                && wanted.iter().any(says_all)
        };
        // A moved line meets its old self in the card if the lines that it passed have changed there.
        let has_moved = |place: usize| {
            let above = at.checked_sub(1).map(|it| in_wanted[it]) == place.checked_sub(1).map(Some);
            let below =
                in_wanted.get(at + 1).map_or(Some(wanted.len()), |it| *it) == Some(place + 1);
            !above && !below && written.is_some_and(|it| it.contains(&line.fingerprint))
        };
        line.text == LEGEND
            || line.text == "---" && line.number == 0
            || in_wanted[at].is_some_and(|it| says_all(&wanted[it]) && !has_moved(it))
            || is_copied()
    };
    let old = Vec::from_iter(written.into_iter().flatten());
    let new = Vec::from_iter(target.iter().map(|it| &it.fingerprint));
    let mut edits = Vec::new();
    for change in diff(&old, &new).iter().filter(|it| it.tag() != DiffTag::Equal) {
        let added: Vec<_> = change.new_range().filter(|&it| !is_kept(it)).collect();
        edits.extend(
            added
                .chunk_by(|one, next| one + 1 == *next)
                .map(|added| Edit { added: added.into(), replaced: change.old_range() }),
        );
    }
    edits
}

/// Takes the lines that are `unwanted` out of `edits`, and returns them.
pub(super) fn leave_out(edits: &mut Vec<Edit>, unwanted: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut left = Vec::new();
    for Edit { added, replaced } in std::mem::take(edits) {
        left.extend(added.iter().filter(|&&it| unwanted(it)));
        let runs = added.split(|&it| unwanted(it)).filter(|it| !it.is_empty());
        edits.extend(runs.map(|added| Edit { added: added.into(), replaced: replaced.clone() }));
    }
    left
}
