//! What the last audit says of one line on screen: its highlights and its rows of the ledger.

use std::ops::Range;

use super::markdown;
use crate::audit::Audit;
use crate::ledger::{Entry, Unit};
use crate::tui::analysis::Analysis;
use crate::tui::app::App;
use crate::tui::describe::{self, BADGE_WIDTH};
use crate::tui::rich::{Layers, Rich};
use crate::tui::session::Mode;
use crate::tui::theme::Role;

/// A line on screen, with its entry in the last audit, where it may have lain at another offset.
pub(super) struct Line<'a> {
    pub app: &'a App,
    pub span: Range<usize>,
    /// Its number in the last audit, unless it has been edited since.
    pub audited: Option<usize>,
    pub entry: Option<&'a Entry>,
    pub selected: Range<usize>,
}

impl Line<'_> {
    fn analysis(&self) -> &Analysis {
        self.app.session.analysis()
    }

    /// Where a span of the audited text is now, as far as it lies on this line.
    fn moved(&self, audited: &Range<usize>) -> Range<usize> {
        let then =
            self.entry.map_or(0, |entry| self.analysis().audit.ledger.lines.span(entry.line).start);
        let place =
            |offset: usize| (self.span.start + offset.saturating_sub(then)).min(self.span.end);
        place(audited.start)..place(audited.end)
    }

    pub fn units_starting_in(&self, row: &Range<usize>) -> Range<usize> {
        let Some(entry) = self.entry else { return 0..0 };
        let ledger = &self.analysis().audit.ledger;
        let (units, line_start) =
            (&ledger.units[entry.units.clone()], ledger.lines.span(entry.line).start);
        let count_before = |offset| {
            units.partition_point(|it| {
                it.span.start < line_start || self.moved(&it.span).start < offset
            })
        };
        entry.units.start + count_before(row.start)..entry.units.start + count_before(row.end)
    }

    /// What the ledger says beside one of its rows, in which the units `starting` start.
    pub fn ledger_row(&self, starting: Range<usize>, is_first: bool) -> Rich {
        let analysis = self.analysis();
        let loose =
            self.audited.filter(|_| is_first).and_then(|it| describe::loose_row(analysis, it));
        let is_plain = !starting
            .clone()
            .any(|unit| analysis.audit.needs_review(unit) || analysis.is_problem(unit));
        match (describe::ledger_row(analysis, starting), loose, self.entry) {
            (Some(summary), Some(loose), _) if is_plain => describe::joined(loose, &summary),
            (Some(summary), Some(loose), _) => describe::joined(summary, &loose),
            (Some(only), None, _) | (None, Some(only), _) => only,
            (None, None, Some(entry)) if is_first => describe::disposition_row(entry.disposition),
            (None, None, None) if is_first && self.audited.is_none() => {
                Rich::plain(" ".repeat(BADGE_WIDTH)).and(Role::Muted, "…")
            }
            (None, None, _) => Rich::default(),
        }
    }

    pub fn layers(&self) -> Layers {
        let (session, start) = (&self.app.session, self.span.start);
        let text = &session.editor.text()[self.span.clone()];
        let mut layers = markdown::highlight(text, self.entry.map(|entry| entry.disposition));
        layers.extend(
            self.app
                .search
                .iter()
                .flat_map(|it| it.find_iter(text))
                .map(|it| (it.range(), Role::Found)),
        );
        layers.iter_mut().for_each(|(span, _)| *span = start + span.start..start + span.end);

        let audit = &self.analysis().audit;
        let mut under = Vec::new();
        for index in self.entry.map_or(0..0, |entry| entry.units.clone()) {
            let unit = &audit.ledger.units[index];
            if session.mode == Mode::Review && self.selected.contains(&index) {
                under.push((unit.span.clone(), Role::Sentence));
            }
            under.extend(unit_layers(audit, index, unit));
        }
        if let (Some(view), Some(entry)) = (self.analysis().view(), self.entry) {
            let line = audit.ledger.lines.span(entry.line);
            let from = view.losses.partition_point(|it| it.span.end <= line.start);
            let lost = view.losses[from..]
                .iter()
                .take_while(|it| it.span.start < line.end)
                .filter(|it| it.fate.is_lost());
            let whole = view.fate.is_lost().then(|| line.clone());
            under.extend(
                lost.map(|it| it.span.clone()).chain(whole).map(|span| (span, Role::Muted)),
            );
        }
        let found =
            layers.iter().position(|(_, role)| *role == Role::Found).unwrap_or(layers.len());
        layers.splice(found..found, under.iter().map(|(span, role)| (self.moved(span), *role)));
        layers.extend(session.editor.selection().map(|selection| (selection, Role::Selection)));
        layers
    }
}

/// Marks the words that decided the gate, any tags, and a rejection.
pub(super) fn unit_layers(audit: &Audit, index: usize, unit: &Unit) -> Layers {
    let gating = &audit.gates[index];
    let mut layers: Layers =
        unit.tags.iter().map(|tag| (tag.span.clone(), tag.gate.into())).collect();
    if audit.is_rejected(index) {
        layers.push((unit.span.clone(), Role::Rejected));
    } else if let Some(found) = gating.matched(&unit.reading).filter(|_| gating.is_gated()) {
        for words in
            found.spans.iter().map(|span| unit.span.start + span.start..unit.span.start + span.end)
        {
            layers.extend([(words.clone(), gating.computed.into()), (words, Role::Matched)]);
        }
    }
    layers
}
