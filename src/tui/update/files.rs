//! Saving and leaving. Whatever could lose work asks first.

use std::path::{Path, PathBuf};

use crate::document::{self, Document, FileError, Format};
use crate::export::diff_lines;
use crate::project::ProjectError;
use crate::report::counted;
use crate::tui::app::{App, Exit, Screen};
use crate::tui::command::Command;
use crate::tui::dialog::{Destination, Page, Purpose, Step};
use crate::tui::form::{Form, LIST_TITLE};
use crate::tui::pages;
use crate::tui::review::Filter;
use crate::tui::rich::Rich;
use crate::tui::session::Session;

/// A sentence to end a message with, or nothing.
pub(super) fn backup_note(backup: Option<PathBuf>) -> String {
    backup.map(|path| format!(" What was there is in {}.", path.display())).unwrap_or_default()
}

impl App {
    pub(super) fn leave(&mut self, destination: Destination) {
        if self.session.has_unsaved_work() {
            let what = if self.session.is_dirty() { "changes" } else { "review marks" };
            let question = Page::new(
                "Unsaved work",
                vec![Rich::plain(format!("{} has {what} that are not saved.", self.session.name))],
            )
            .answer('s', "save", Step::SaveAndLeave(destination.clone()))
            .answer('d', "discard them", Step::AbandonAndLeave(destination));
            return self.ask(question);
        }
        let (document, screen) = match &destination {
            Destination::Shell => return self.exit = Some(Exit::Quit),
            Destination::File(path) | Destination::Line(path, _) => {
                (Document::open(path), Screen::File)
            }
            Destination::NewCard => {
                (Ok(Session::untitled(&self.settings.project)), Screen::Form(Form::new()))
            }
        };
        let open = |document| Session::open(document, &self.settings.user, self.signals.clone());
        match document.map_err(ProjectError::from).and_then(open) {
            Ok(session) => {
                let left = std::mem::replace(&mut self.session, session);
                (self.screen, self.search, self.came_from) = (screen, None, None);
                if let Destination::Line(_, line) = destination {
                    self.session.go_to_line(line);
                    self.came_from = Some((left.document.path.clone(), left.editor.cursor_line()));
                }
                self.dialogs.clear();
                self.greet();
            }
            Err(error) => self.warn(error),
        }
    }

    pub(super) fn abandon(&mut self, destination: Destination) {
        self.screen = Screen::File;
        self.session.set_filter(Filter::All);
        self.session.abandon();
        self.leave(destination);
    }

    /// Saves, then goes to `destination` if there is one and the save worked.
    pub(super) fn save(&mut self, destination: Option<Destination>) {
        if self.session.is_untitled() {
            return self.ask_file_name(destination);
        }
        let result = self.session.save().map(|()| None);
        self.after_save(result, destination);
    }

    pub(super) fn save_over(&mut self, path: &Path, destination: Option<Destination>) {
        let result = self.session.save_over(path);
        self.after_save(result, destination);
    }

    pub(super) fn save_as_utf8(&mut self, destination: Option<Destination>) {
        self.session.document.format = Format::default();
        self.save(destination);
    }

    fn after_save(
        &mut self,
        result: Result<Option<PathBuf>, ProjectError>,
        destination: Option<Destination>,
    ) {
        let kept = match result {
            Ok(backup) => backup_note(backup),
            Err(error) => return self.explain_failed_save(error, destination),
        };
        let lapsed = match self.session.lapsed_rejections() {
            0 => String::new(),
            count => {
                format!(" {} lapsed with the text that you changed.", counted(count, "rejection"))
            }
        };
        self.inform(format!("Saved {}.{kept}{lapsed}", self.session.name));
        if matches!(self.screen, Screen::Form(_)) {
            self.screen = Screen::File;
            self.session.settle();
            self.show(pages::card(self.session.analysis(), &self.session.name));
            let (back, export) = (self.key(Command::Back), self.key(Command::Export));
            self.inform(format!(
                "Saved {}. Press {back} to review it, then {export} to export it.",
                self.session.name
            ));
        }
        destination.into_iter().for_each(|destination| self.leave(destination));
    }

    fn explain_failed_save(&mut self, error: ProjectError, destination: Option<Destination>) {
        let question = Page::new("Not saved", vec![Rich::plain(error.to_string())]);
        match error {
            ProjectError::File(FileError::ChangedOnDisk(path))
                if path == self.session.document.path =>
            {
                self.ask_about_disk(path, destination)
            }
            ProjectError::File(FileError::Unencodable(..)) => {
                self.ask(question.answer('u', "save as UTF-8", Step::SaveAsUtf8(destination)))
            }
            _ if !self.session.is_dirty() && self.session.document.path.exists() => {
                self.warn(format!("The review marks are not saved: {error}"))
            }
            _ => self.ask(question.answer(
                'a',
                "save under another name",
                Step::AskFileName(destination),
            )),
        }
    }

    /// Explains that saving would replace what is at `path`, and shows how.
    fn replacement(&self, title: &str, explanation: String, path: &Path) -> Page {
        let mut lines = vec![Rich::plain(explanation), Rich::default()];
        if let Ok(on_disk) = document::read_text(path) {
            lines.extend(pages::diff(diff_lines(&on_disk, self.session.editor.text())));
        }
        Page::new(title, lines)
    }

    fn ask_about_disk(&mut self, path: PathBuf, destination: Option<Destination>) {
        let explanation = format!(
            "{} changed on disk after you opened it. Saving would do this to it:",
            self.session.name
        );
        let question = self
            .replacement("Not saved", explanation, &path)
            .answer(
                'o',
                "overwrite it (a backup is kept)",
                Step::SaveOver(path, destination.clone()),
            )
            .answer('l', "load it (undo brings your text back)", Step::Reload)
            .answer('a', "save under another name", Step::AskFileName(destination));
        self.ask(question);
    }

    pub(super) fn reload(&mut self) {
        self.screen = Screen::File;
        self.session.set_filter(Filter::All);
        match self.session.reload() {
            Ok(()) => self.inform(format!("Loaded {} again.", self.session.name)),
            Err(error) => self.warn(error),
        }
    }

    pub(super) fn ask_file_name(&mut self, destination: Option<Destination>) {
        self.session.settle();
        let suggestion = match self.session.is_untitled() {
            true => Form::file_name(
                pages::title(&self.session.analysis().audit)
                    .filter(|&it| it != LIST_TITLE)
                    .unwrap_or(""),
            ),
            false => self.session.document.path.display().to_string(),
        };
        self.prompt("Save as", &suggestion, Purpose::FileName(destination));
        self.change_field(|field| field.select(0..suggestion.len()));
    }

    pub(super) fn save_as(&mut self, path: PathBuf, destination: Option<Destination>) {
        if path.symlink_metadata().is_err() {
            return self.save_over(&path, destination);
        }
        let explanation = format!(
            "{} already exists. Saving would do this to it:",
            document::real_path(&path).display()
        );
        let question = self
            .replacement("Replace it?", explanation, &path)
            .answer(
                'o',
                "overwrite it (a backup is kept)",
                Step::SaveOver(path, destination.clone()),
            )
            .answer('a', "choose another name", Step::AskFileName(destination));
        self.ask(question);
    }

    /// Says what a person should know on opening a file.
    pub fn greet(&mut self) {
        if let Some(trouble) = self.session.analysis().troubles.first() {
            self.warn(crate::tui::describe::capitalised(trouble));
        }
        self.offer_draft();
    }
}
