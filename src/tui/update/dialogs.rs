//! Commands while a dialog is open.

use std::path::PathBuf;

use super::rows_moved;
use crate::editor::Editor;
use crate::store::GateOverride;
use crate::tui::app::{App, Exit, Screen};
use crate::tui::command::Command;
use crate::tui::dialog::{Dialog, Prompt, Purpose};
use crate::tui::preview::Sink;

impl App {
    pub(super) fn prompt(&mut self, label: &str, text: &str, purpose: Purpose) {
        self.dialogs.push(Dialog::Prompt(Prompt {
            label: label.to_owned(),
            field: Editor::field(text),
            purpose,
        }));
    }

    pub(super) fn run_in_dialog(&mut self, command: Command, extend: bool) {
        let moves = rows_moved(command, usize::from(self.area.height.saturating_sub(8)));
        match (self.dialogs.last_mut(), command, moves) {
            (_, Command::Back, _) => self.cancel_dialog(),
            (_, Command::Confirm, _) => self.confirm_dialog(),
            (Some(Dialog::Menu(_) | Dialog::Page(_) | Dialog::Export(_)), _, Some(rows)) => {
                self.scroll_dialog(rows)
            }
            (Some(Dialog::Export(_)), ..) => self.run_in_preview(command),
            _ => self.run_in_field(command, extend),
        }
    }

    pub(super) fn scroll_dialog(&mut self, rows: isize) {
        match self.dialogs.last_mut() {
            Some(Dialog::Page(page)) => page.scroll(rows),
            Some(Dialog::Export(preview)) => preview.page.scroll(rows),
            Some(Dialog::Menu(menu)) => {
                let count = menu.shown().len().max(1);
                menu.chosen = match rows {
                    -1 | 1 => (menu.chosen + count).saturating_add_signed(rows) % count,
                    _ => menu.chosen.saturating_add_signed(rows).min(count - 1),
                };
                if let Some(step) = menu.step().filter(|_| menu.on_cancel.is_some()) {
                    self.take(step);
                }
            }
            Some(Dialog::Prompt(_)) | None => {}
        }
    }

    fn cancel_dialog(&mut self) {
        match self.dialogs.pop() {
            Some(Dialog::Menu(_)) if matches!(self.screen, Screen::Welcome) => {
                self.exit = Some(Exit::Quit)
            }
            Some(Dialog::Menu(menu)) => menu.on_cancel.into_iter().for_each(|step| self.take(step)),
            Some(Dialog::Prompt(Prompt { purpose: Purpose::Find(from), .. })) => {
                self.search_for("", from)
            }
            _ => {}
        }
    }

    pub(super) fn confirm_dialog(&mut self) {
        match self.dialogs.last() {
            Some(Dialog::Menu(menu)) => {
                if let Some(step) = menu.step() {
                    self.dialogs.pop();
                    self.take(step);
                }
            }
            Some(Dialog::Prompt(prompt)) => {
                self.submit(prompt.purpose.clone(), prompt.field.text().trim().to_owned())
            }
            Some(Dialog::Export(_)) => self.confirm_preview(),
            // A question takes one of its own keys, so that a stray Enter decides nothing.
            Some(Dialog::Page(page)) if !page.answers.is_empty() => {
                self.inform("Press one of the letters shown.")
            }
            Some(Dialog::Page(_)) | None => drop(self.dialogs.pop()),
        }
    }

    fn submit(&mut self, purpose: Purpose, text: String) {
        match purpose {
            Purpose::OverrideReason(_) if text.is_empty() => {
                return self.warn("An override needs a reason.");
            }
            Purpose::FileName(_) | Purpose::ExportPath if text.is_empty() => {
                return self.warn("Type a file name.");
            }
            _ => drop(self.dialogs.pop()),
        }
        match purpose {
            Purpose::Find(from) => self.search_for(&text, from),
            Purpose::GitRef => self.show_changes_since(&text),
            Purpose::Note => self.set_note(&text),
            Purpose::OverrideReason(gate) => {
                self.set_override(Some(GateOverride { gate, reason: text }))
            }
            Purpose::FileName(destination) => self.save_as(typed_path(&text), destination),
            Purpose::ExportPath => self.request_export(Sink::File(typed_path(&text))),
        }
    }
}

/// No shell stands between a prompt and us to expand `~`.
fn typed_path(text: &str) -> PathBuf {
    match text.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => text.into(),
    }
}
