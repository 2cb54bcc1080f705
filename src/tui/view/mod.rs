//! Draws the state. Nothing here changes it.

mod bars;
mod canvas;
mod dialogs;
mod file;
pub(super) mod form;
mod line;
pub(super) mod markdown;

use ratatui::Frame;

use super::app::{App, Screen};
use super::layout::Panes;
use canvas::Canvas;

pub(super) fn draw(frame: &mut Frame, app: &App) {
    let area = frame.area();
    let panes = Panes::of(area);
    let mut canvas = Canvas { buffer: frame.buffer_mut(), theme: app.theme(), cursor: None };
    canvas.clear(area);
    bars::header(&mut canvas, panes.header, app);
    match &app.screen {
        Screen::Welcome => {}
        Screen::Form(card) => form::draw(&mut canvas, &panes, card, app),
        Screen::File => file::draw(&mut canvas, &panes, app),
    }
    bars::footer(&mut canvas, panes.footer, app);
    for dialog in &app.dialogs {
        canvas.cursor = None;
        dialogs::draw(&mut canvas, area, dialog, &app.settings.keymap);
    }
    bars::message(&mut canvas, &panes, app);
    if let Some(cursor) = canvas.cursor {
        frame.set_cursor_position(cursor);
    }
}
