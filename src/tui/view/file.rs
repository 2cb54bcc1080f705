//! The file and its ledger, row for row, and the detail pane.

use std::ops::Range;

use ratatui::layout::Rect;

use super::canvas::{Canvas, after, row_of};
use super::markdown;
use crate::audit::{Audit, NOT_CHECKED};
use crate::editor::ScreenRow;
use crate::ledger::{Entry, Unit};
use crate::rules::Named;
use crate::tui::analysis::Analysis;
use crate::tui::app::App;
use crate::tui::command::Command;
use crate::tui::describe::{self, BADGE_WIDTH};
use crate::tui::layout::{self, Panes};
use crate::tui::review::Filter;
use crate::tui::rich::{Layers, Rich};
use crate::tui::session::{Mode, Session};
use crate::tui::theme::Role;

pub(super) fn draw(canvas: &mut Canvas, panes: &Panes, app: &App) {
    let session = &app.session;
    let (editor, analysis) = (&session.editor, session.analysis());
    frames(canvas, panes, app);
    let (gutter, text_area) = panes.split_file(editor.lines().count());
    let (audited_line, selected) = (analysis.line_map(editor), session.selected());
    let mut index = 0;
    for rows in session.view.rows(editor).chunk_by(|one, next| one.line == next.line) {
        let span = editor.lines().span(rows[0].line);
        let audited = audited_line(rows[0].line);
        let entry = audited.and_then(|line| analysis.audit.ledger.entry(line));
        let line = Line { app, span, entry, selected: selected.clone() };
        let layers = line.layers();
        for shown in rows {
            if shown.is_divider {
                cut_line(canvas, panes, app, index);
                index += 1;
                continue;
            }
            let is_current = shown.line == editor.cursor_line();
            let number = number(shown, is_current, gutter.width);
            canvas.line(row_of(gutter, index), &number);
            let area = row_of(text_area, index);
            canvas.row(area, editor.text(), &shown.row, &layers);
            let row = &shown.row;
            let holds_cursor = row.holds(editor.cursor());
            if holds_cursor && session.mode == Mode::Edit {
                canvas.place_cursor(area, row.column_of(editor.text(), editor.cursor()));
            }

            let mut ledger_area = row_of(panes.ledger, index);
            if panes.stacked {
                canvas.line(layout::columns(ledger_area, 0, gutter.width), &number);
                ledger_area = after(ledger_area, gutter.width.into());
            }
            let starting = line.units_starting_in(&row.span);
            let loose =
                audited.filter(|_| shown.is_first).and_then(|it| describe::loose_row(analysis, it));
            let is_plain = !starting
                .clone()
                .any(|unit| analysis.audit.needs_review(unit) || analysis.is_problem(unit));
            let summary = match (describe::ledger_row(analysis, starting.clone()), loose) {
                (Some(summary), Some(loose)) if is_plain => Some(describe::joined(loose, &summary)),
                (Some(summary), Some(loose)) => Some(describe::joined(summary, &loose)),
                (summary, loose) => summary.or(loose),
            };
            let summary = match (summary, entry) {
                (Some(summary), _) => summary,
                (None, Some(entry)) if shown.is_first => {
                    describe::disposition_row(entry.disposition)
                }
                (None, None) if audited.is_none() && shown.is_first => {
                    Rich::plain(" ".repeat(BADGE_WIDTH)).and(Role::Muted, "…")
                }
                (None, _) => Rich::default(),
            };
            canvas.line(ledger_area, &summary);
            let is_selected = starting.clone().any(|unit| selected.contains(&unit));
            if session.mode == Mode::Review
                && (is_selected || (is_current && shown.is_first && session.review.focus.is_none()))
            {
                canvas.tint(ledger_area, Role::Current);
            }
            index += 1;
        }
    }
    detail(canvas, panes, app);
}

fn cut_line(canvas: &mut Canvas, panes: &Panes, app: &App, index: usize) {
    let Some(view) = app.session.analysis().view() else { return };
    let label = format!("── {} cuts here ", view.title);
    let rest = usize::from(panes.file.width).saturating_sub(label.chars().count());
    canvas.line(row_of(panes.file, index), &Rich::of(Role::Block, label + &"─".repeat(rest)));
    if let Some(budget) = view.budgets.first() {
        canvas.line(row_of(panes.ledger, index), &Rich::of(Role::Block, format!(" {budget}")));
    }
}

fn number(shown: &ScreenRow, is_current: bool, gutter_width: u16) -> Rich {
    let width = usize::from(gutter_width.saturating_sub(2));
    match (shown.is_first, is_current) {
        (false, _) => Rich::default(),
        (true, true) => Rich::of(Role::Accent, format!(">{:>width$}", shown.line + 1)),
        (true, false) => Rich::of(Role::Muted, format!(" {:>width$}", shown.line + 1)),
    }
}

fn frames(canvas: &mut Canvas, panes: &Panes, app: &App) {
    let session = &app.session;
    let file_title = match session.review.filter {
        Filter::All => "File".to_owned(),
        filter => format!("File: only {} ({} shows all)", filter.label(), app.key(Command::Back)),
    };
    let audit = &session.analysis().audit;
    let to_review = || (0..audit.marks.len()).filter(|&unit| audit.needs_review(unit));
    let reviewed = to_review().filter(|&unit| audit.marks[unit].is_decided()).count();
    let ledger_title = format!("Ledger: {reviewed}/{} reviewed", to_review().count());
    canvas.frame(panes.frame, &file_title);
    let border = after(
        Rect { y: panes.frame.y, height: 1, ..panes.file }.intersection(panes.frame),
        file_title.chars().count() + 2,
    );
    if let Some(arrival) = describe::arrival(session.analysis()).filter(|it| {
        !session.is_pending()
            && (session.review.filter == Filter::All || it.width() <= border.width.into())
    }) {
        canvas.line_right(border, &arrival);
    }
    if !panes.detail.is_empty() {
        canvas.divider(panes.frame, panes.detail.y - 1, &detail_title(session));
    }
    if panes.ledger.is_empty() {
        return;
    }
    if panes.stacked {
        return canvas.divider(panes.frame, panes.ledger.y - 1, &ledger_title);
    }
    let column = Rect { x: panes.ledger.x - 1, width: 1, ..panes.frame };
    for index in 0..usize::from(panes.ledger.height) + 2 {
        let symbol = if index == 0 {
            "┬"
        } else if index <= panes.ledger.height.into() {
            "│"
        } else {
            "┴"
        };
        canvas.line(row_of(column, index), &Rich::of(Role::Border, symbol));
    }
    canvas.title(Rect { width: panes.ledger.width + 2, height: 1, ..column }, &ledger_title);
}

fn detail_title(session: &Session) -> String {
    let line = session.editor.cursor_line();
    let entry = session.analysis().audit.ledger.entry(line).filter(|_| !session.is_pending());
    let (units, selected) = (entry.map_or(0..0, |entry| entry.units.clone()), session.selected());
    match selected.len() {
        1 if units.len() > 1 && units.contains(&selected.start) => {
            format!(
                "Line {}, sentence {} of {}",
                line + 1,
                selected.start - units.start + 1,
                units.len()
            )
        }
        0 | 1 => format!("Line {}", line + 1),
        count => format!("Line {}, {count} sentences", line + 1),
    }
}

fn detail(canvas: &mut Canvas, panes: &Panes, app: &App) {
    let session = &app.session;
    let audit = &session.analysis().audit;
    let mut lines = session.details();
    if session.is_pending() {
        lines = vec![Rich::of(Role::Muted, "Checking…")];
    } else if lines.is_empty() {
        let entry = audit.ledger.entry(session.editor.cursor_line());
        lines.extend(entry.map(|entry| {
            Rich::plain(format!("Nothing to examine: {}.", entry.disposition.words()))
        }));
    }
    if !session.is_pending() {
        lines.splice(
            0..0,
            audit
                .balance
                .faults()
                .into_iter()
                .map(|it| Rich::of(Role::Gap, format!("The ledger does not balance: {it}"))),
        );
        lines.extend(
            session
                .analysis()
                .troubles
                .iter()
                .map(|it| Rich::of(Role::Gap, describe::capitalised(it))),
        );
        if !session.selected().any(|unit| audit.needs_review(unit)) {
            lines.push(Rich::of(Role::Muted, format!("Not checked in this file: {NOT_CHECKED}.")));
        }
    }
    let area = layout::columns(panes.detail, 1, panes.detail.width.saturating_sub(2));
    if !canvas.paragraphs(area, &lines)
        && session.mode == Mode::Review
        && app.message.is_none()
        && !session.selected().is_empty()
    {
        canvas.footnote(panes.frame, &format!("{} shows the rest", app.key(Command::Details)));
    }
}

/// A line on screen, with its entry in the last audit, where it may have lain at another offset.
struct Line<'a> {
    app: &'a App,
    span: Range<usize>,
    entry: Option<&'a Entry>,
    selected: Range<usize>,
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

    fn units_starting_in(&self, row: &Range<usize>) -> Range<usize> {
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

    fn layers(&self) -> Layers {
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
