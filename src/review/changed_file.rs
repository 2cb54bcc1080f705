//! One file as it was reviewed and as it is, and the edits between the two.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::{Alignment, NEW, OLD};
use super::edit::{self, Edit};
use super::pieces::Pieces;
use super::risk::{Remark, Risk};
use crate::audit::Audit;
use crate::changes::{self, Rule};
use crate::document::LineIndex;
use crate::ledger::Reader;
use crate::project::Project;
use crate::rules::Tables;
use crate::store::{Decision, Judged, MarkKey, ReviewFile};

/// A file as an audit found it.
#[derive(Clone)]
pub(crate) struct Present {
    pub path: PathBuf,
    /// `None` if it is no longer among the files.
    pub text: Option<Arc<str>>,
    pub rules: Arc<Tables>,
    pub judged: Judged,
    /// Its findings and gaps, each with its line from 0.
    pub remarks: Vec<(usize, Remark)>,
}

pub(crate) struct ChangedFile {
    pub present: Present,
    /// It was not there at the last review.
    pub is_new: bool,
    /// In the order of the file.
    pub edits: Vec<Edit>,
    versions: [Pieces; 2],
    alignment: Alignment,
}

impl ChangedFile {
    pub(super) fn new(reviewed: Option<&str>, present: Present) -> Self {
        let review = ReviewFile::open(&Project::containing(&present.path));
        let marks = review.map(|it| it.marks(&present.path)).unwrap_or_default();
        let mut reader = Reader::new(present.rules.clone());
        let versions = [reviewed, present.text.as_deref()].map(|text| {
            let audit = Audit::unchecked(text.unwrap_or_default().into(), &marks, &mut reader);
            Pieces::of(audit.with_judgements(&present.judged))
        });
        let changes = changes::between(&versions[OLD].audit, &versions[NEW].audit);
        let piece = |side: usize, rule: Option<Rule>| versions[side].holding(rule?.index);
        let pairs = changes.iter().filter_map(|it| piece(OLD, it.old).zip(piece(NEW, it.new)));
        let alignment = Alignment::new(&versions, pairs);

        // A blank line alone can take a rule out from under "Never:".
        let is_whole = present.text.is_none() || alignment.edits.is_empty() && !changes.is_empty();
        let edits = match is_whole {
            true => vec![edit::whole(&versions, &changes, &present.path, present.text.is_none())],
            false => edit::edits(&versions, &alignment, &changes, &present.remarks),
        };
        drop(changes);
        Self { present, is_new: reviewed.is_none(), edits, versions, alignment }
    }

    pub fn reviewed(&self) -> Option<&str> {
        (!self.is_new).then_some(&self.versions[OLD].audit.text)
    }

    /// The line, from 0, at which an edit stands in the file or, if it is a removal, stood.
    pub fn line_of(&self, edit: usize) -> usize {
        let (Edit { new, slots, .. }, now) = (&self.edits[edit], &self.versions[NEW]);
        let before = || self.alignment.slots[..*slots.first()?].iter().rev().find_map(|it| it[NEW]);
        let after = |piece: usize| now.all.get(piece + 1).unwrap_or(&now.all[piece]).span.start;
        new.as_ref()
            .map_or_else(|| now.audit.ledger.lines.line_at(before().map_or(0, after)), |it| it.line)
    }

    /// The reviewed text, once it has taken `edits`.
    pub(super) fn with(&self, edits: &[usize]) -> Option<String> {
        match edits.len() == self.edits.len() {
            true => self.present.text.as_deref().map(Into::into),
            false => Some(self.alignment.merged(&self.versions, OLD, &self.slots(edits))),
        }
    }

    /// The present text, with `edits` taken back.
    pub fn without(&self, edits: &[usize]) -> String {
        match edits.len() == self.edits.len() && self.edits.iter().any(|it| it.slots.is_empty()) {
            true => self.versions[OLD].audit.text.clone(),
            false => self.alignment.merged(&self.versions, NEW, &self.slots(edits)),
        }
    }

    /// The additions that the user has `marked` as accepted, with the headings over them.
    /// One of high risk still waits, since its mark may be older than its present place.
    pub(super) fn already_accepted(&self, marked: &BTreeSet<MarkKey>) -> Vec<usize> {
        let audit = &self.versions[NEW].audit;
        let keys = MarkKey::of_units(&audit.ledger);
        let is_accepted = |unit: usize| {
            audit.marks[unit].decision == Some(Decision::Accepted) && marked.contains(&keys[unit])
        };
        let accepted =
            self.edits.iter().flat_map(|it| &it.new_units).filter(|&&it| is_accepted(it));
        let headings: FxHashSet<_> = accepted.flat_map(|&it| audit.ledger.ancestors(it)).collect();
        let is_settled = |edit: &Edit| {
            let is_plain_heading = |unit: usize| {
                headings.contains(&unit) && !audit.needs_review(unit) && edit.risk() == Risk::Low
            };
            edit.old.is_none()
                && edit.risk() < Risk::High
                && !edit.new_units.is_empty()
                && edit.new_units.iter().all(|&it| is_accepted(it) || is_plain_heading(it))
        };
        (0..self.edits.len()).filter(|&it| is_settled(&self.edits[it])).collect()
    }

    fn slots(&self, edits: &[usize]) -> FxHashSet<usize> {
        edits.iter().flat_map(|&it| &self.edits[it].slots).copied().collect()
    }

    /// The sentences that `edits` bring, each with whether a review is expected to decide on it.
    pub(super) fn new_sentences(&self, edits: &[usize]) -> Vec<(MarkKey, bool)> {
        let audit = &self.versions[NEW].audit;
        let (keys, units) = (
            MarkKey::of_units(&audit.ledger),
            edits.iter().flat_map(|&it| &self.edits[it].new_units),
        );
        units.map(|&it| (keys[it].clone(), audit.needs_review(it))).collect()
    }

    /// The file once it holds `text`. A finding stays with the words that it was on.
    pub(super) fn present_with(&self, text: &str) -> Present {
        let (audit, lines) = (&self.versions[NEW].audit, LineIndex::new(text));
        let line_of: FxHashMap<_, _> =
            (0..lines.count()).map(|it| (&text[lines.span(it)], it)).collect();
        let carried = |(line, remark): &(usize, Remark)| {
            Some((*line_of.get(&audit.text[audit.ledger.lines.span(*line)])?, remark.clone()))
        };
        let remarks = self.present.remarks.iter().filter_map(carried).collect();
        Present { text: Some(text.into()), remarks, ..self.present.clone() }
    }
}
