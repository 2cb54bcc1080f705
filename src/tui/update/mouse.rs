//! Clicking, dragging and the wheel.

use std::time::{Duration, Instant};

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use crate::tui::app::{App, Screen};
use crate::tui::dialog::Dialog;
use crate::tui::layout::Panes;
use crate::tui::session::Mode;
use crate::tui::view::form::visible_rows;

const WHEEL_ROWS: isize = 3;
const DOUBLE_CLICK: Duration = Duration::from_millis(400);

impl App {
    pub(super) fn mouse(&mut self, event: MouseEvent) {
        let at = Position::new(event.column, event.row);
        match event.kind {
            MouseEventKind::ScrollDown => self.wheel(WHEEL_ROWS),
            MouseEventKind::ScrollUp => self.wheel(-WHEEL_ROWS),
            MouseEventKind::Down(MouseButton::Left) => {
                self.click(at, event.modifiers.contains(KeyModifiers::SHIFT))
            }
            MouseEventKind::Drag(MouseButton::Left) if self.dialogs.is_empty() => self.drag(at),
            _ => {}
        }
    }

    fn wheel(&mut self, rows: isize) {
        match &mut self.screen {
            _ if !self.dialogs.is_empty() => self.scroll_dialog(rows),
            Screen::Form(form) => form.step(rows.signum()),
            _ => {
                self.session.view.scroll(&self.session.editor, rows);
                self.session.follows_cursor = false;
            }
        }
    }

    fn click(&mut self, at: Position, extend: bool) {
        self.message = None;
        let panes = Panes::of(self.area);
        let again = self
            .last_click
            .replace((Instant::now(), at))
            .is_some_and(|(then, there)| there == at && then.elapsed() < DOUBLE_CLICK);
        match (self.dialogs.last_mut(), &mut self.screen) {
            (Some(Dialog::Menu(menu)), _) => {
                let (_, _, list) = menu.areas(self.area);
                let index =
                    menu.first_shown(list.height) + usize::from(at.y.saturating_sub(list.y));
                if list.contains(at) && index < menu.shown().len() {
                    menu.chosen = index;
                    self.confirm_dialog();
                }
            }
            (None, Screen::Form(form)) => {
                let (area, rows) = visible_rows(form, &panes);
                let row = rows
                    .get(usize::from(at.y.saturating_sub(area.y)))
                    .filter(|_| area.contains(at));
                if let Some((field, row)) = row.and_then(Clone::clone) {
                    form.current = field;
                    let offset = row.offset_at(form.field().text(), usize::from(at.x - area.x));
                    form.field().place_cursor(offset, false);
                }
            }
            (None, Screen::File) if panes.file.contains(at) || panes.ledger.contains(at) => {
                let in_file = panes.file.contains(at);
                let row = at.y - if in_file { panes.file.y } else { panes.ledger.y };
                let Some(offset) = self.offset_at(row, if in_file { at.x } else { 0 }) else {
                    return;
                };
                let session = &mut self.session;
                // Scrolling now would move the text from under the pointer.
                (session.follows_cursor, session.review.focus) = (false, None);
                match session.mode {
                    Mode::Edit if again => session.editor.select(session.editor.word_at(offset)),
                    mode => session.editor.place_cursor(offset, extend && mode == Mode::Edit),
                }
            }
            _ => {}
        }
    }

    fn drag(&mut self, at: Position) {
        let pane = Panes::of(self.area).file;
        if !matches!(self.screen, Screen::File) || self.session.mode != Mode::Edit {
            return;
        }
        if !(pane.top()..pane.bottom()).contains(&at.y) {
            self.wheel(if at.y < pane.y { -1 } else { 1 });
        }
        if let Some(offset) = self.offset_at(at.y.saturating_sub(pane.y), at.x) {
            self.session.editor.place_cursor(offset, true);
        }
    }

    /// The text at a row of the file pane and a column of the screen.
    fn offset_at(&self, row: u16, column: u16) -> Option<usize> {
        let editor = &self.session.editor;
        let (_, text) = Panes::of(self.area).split_file(editor.lines().count());
        let rows = self.session.view.rows(editor);
        let shown = rows.get(usize::from(row)).or(rows.last())?;
        Some(shown.row.offset_at(editor.text(), usize::from(column.saturating_sub(text.x))))
    }
}
