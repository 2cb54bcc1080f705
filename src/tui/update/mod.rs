//! Turns input into changes of state. Nothing here draws.

mod dialogs;
mod editing;
mod exporting;
mod files;
mod history;
mod mending;
mod menus;
mod mouse;
mod recovering;
mod reviewing;
mod watching;

use crossterm::event::{Event, KeyEventKind, KeyModifiers};

use super::app::{App, Exit, Screen};
use super::command::{Command, Scope};
use super::dialog::{Destination, Dialog, Step};
use super::keymap::Key;
use super::pages;

impl App {
    pub fn handle(&mut self, event: Event) {
        match event {
            // Windows reports releases too, which would run every key twice.
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key.into()),
            Event::Paste(text) => self.paste(&text),
            Event::Mouse(mouse) => self.mouse(mouse),
            _ => return,
        }
        self.sync_form();
        self.follow_disk();
        if matches!(self.screen, Screen::Welcome) && self.dialogs.is_empty() && self.exit.is_none()
        {
            self.pick_file();
        }
    }

    fn press(&mut self, key: Key) {
        self.message = None;
        self.session.follows_cursor = true;
        if let Some(step) = key.text().and_then(|c| self.answer_for(c)) {
            self.dialogs.pop();
            return self.take(step);
        }
        let (keymap, scope) = (&self.settings.keymap, self.scope());
        let unshifted = Key { modifiers: key.modifiers - KeyModifiers::SHIFT, ..key };
        match (keymap.command(key, scope), keymap.command(unshifted, scope), key.text()) {
            (Some(command), ..) => self.run(command, false),
            (None, Some(command), _) => self.run(command, true),
            (None, None, Some(c)) if scope.takes_text() => {
                self.change_field(|field| field.type_char(c))
            }
            // Esc and a quick next key arrive as Alt and that key.
            (None, None, None)
                if key.modifiers == KeyModifiers::ALT && key.code.as_char().is_some() =>
            {
                self.run(Command::Back, false);
                self.press(Key { modifiers: KeyModifiers::NONE, ..key });
            }
            _ => {}
        }
    }

    /// `extend` is set when Shift was held, to select while moving.
    fn run(&mut self, command: Command, extend: bool) {
        match (command, self.scope()) {
            (Command::Help, _) if self.dialogs.len() < 2 => {
                self.show(pages::help(&self.settings.keymap))
            }
            (Command::Interrupt, Scope::Edit) if self.session.editor.selection().is_some() => {
                self.run(Command::CopySelection, false);
            }
            (Command::Interrupt, Scope::Review) => self.run(Command::Quit, false),
            (Command::Interrupt, _) => self.run(Command::Back, false),
            // In a page or a list, q closes it, as in a pager.
            (Command::Quit, Scope::Dialog | Scope::Export) => self.run(Command::Back, false),
            (Command::Quit, _) => self.take(Step::Leave(Destination::Shell)),
            _ if !self.dialogs.is_empty() => self.run_in_dialog(command, extend),
            (Command::Palette, _) => self.open_palette(),
            (Command::Theme, _) => self.open_themes(),
            (Command::Template, _) => self.open_templates(),
            (Command::Suspend, _) => self.exit = Some(Exit::Suspend),
            (Command::Save, _) => self.save(None),
            (Command::SaveAs, _) => self.take(Step::AskFileName(None)),
            (Command::Open, _) => self.pick_file(),
            (Command::NewCard, _) => self.take(Step::Leave(Destination::NewCard)),
            (Command::Export, _) => self.open_preview(),
            (Command::Copy, _) => self.copy_export(),
            (Command::Find, _) => self.start_search(),
            (Command::FindNext | Command::FindPrevious, _) => {
                self.find_again(command == Command::FindPrevious)
            }
            (_, Scope::Review) => self.run_in_review(command),
            (_, Scope::Form) => self.run_in_form(command, extend),
            _ => self.run_in_editor(command, extend),
        }
    }

    fn answer_for(&self, c: char) -> Option<Step> {
        let Dialog::Page(page) = self.dialogs.last()? else { return None };
        page.answers.iter().find(|answer| answer.key == c).map(|answer| answer.step.clone())
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Run(command) => self.run(command, false),
            Step::GoTo(unit) => self.session.jump_to(unit),
            Step::Filter(filter) => self.apply_filter(filter),
            Step::Override(gate) => self.choose_override(gate),
            Step::Theme(index) => self.settings.theme = index,
            Step::Template(index) => self.apply_template(index),
            Step::Leave(destination) => self.leave(destination),
            Step::SaveAndLeave(destination) => self.save(Some(destination)),
            Step::AbandonAndLeave(destination) => self.abandon(destination),
            Step::SaveOver(path, destination) => self.save_over(&path, destination),
            Step::SaveAsUtf8(destination) => self.save_as_utf8(destination),
            Step::AskFileName(destination) => self.ask_file_name(destination),
            Step::Reload => self.reload(),
            Step::RestoreDraft(name, draft) => self.restore_draft(name, draft),
            Step::DiscardDraft(name) => self.discard_draft(name),
            Step::Export(request) => self.export(request),
            Step::Fix(text) => self.apply_fix(text),
            Step::Repair(rewrites) => self.apply_repair(&rewrites),
            Step::Nothing => {}
        }
    }
}

/// How many rows a command moves by, down if positive, where a page is `page` rows.
fn rows_moved(command: Command, page: usize) -> Option<isize> {
    const FAR: isize = isize::MAX / 2;
    let page = page.max(1) as isize;
    Some(match command {
        Command::Down => 1,
        Command::Up => -1,
        Command::PageDown => page,
        Command::PageUp => -page,
        Command::Bottom | Command::LineEnd => FAR,
        Command::Top | Command::LineStart => -FAR,
        _ => return None,
    })
}
