//! Keeps what is on screen in step with the disk, and shows the roll-up.

use std::path::PathBuf;

use crate::document::real_path;
use crate::guard::status::{self, State};
use crate::report::clock;
use crate::store::ReviewFile;
use crate::tui::app::{App, Screen};
use crate::tui::dialog::{Dialog, Page};
use crate::tui::review::Filter;
use crate::tui::rich::Rich;
use crate::tui::session::OnDisk;
use crate::tui::theme::Role;

impl App {
    /// No `paths` means that anything may have changed.
    pub fn disk_changed(&mut self, paths: &[PathBuf]) {
        let own = real_path(&self.session.document.path);
        let is_ours = |path: &PathBuf| {
            path.file_name() == self.session.document.path.file_name()
                || *path == own
                || path.ends_with(ReviewFile::PATH)
        };
        if paths.is_empty() || paths.iter().any(is_ours) {
            self.session.compare_with_disk();
            self.session.marks_are_stale = true;
        }
        self.session.look_again();
        if self.shows_status() {
            self.dialogs.pop();
            self.show_status();
        }
        self.follow_disk();
    }

    /// Takes in the file as it now is, unless that would lose work or pull the text from under a dialog.
    pub(super) fn follow_disk(&mut self) {
        if !self.dialogs.is_empty()
            || !matches!(self.screen, Screen::File)
            || self.session.is_dirty()
        {
            return;
        }
        let is_changed = self.session.on_disk == OnDisk::Changed;
        if !std::mem::take(&mut self.session.marks_are_stale) {
            return;
        }
        if is_changed {
            self.session.settle();
            self.session.set_filter(Filter::All);
        }
        match self.session.refresh() {
            Ok(_) if is_changed => self.inform("The file changed on disk, and was loaded again."),
            Ok(_) => {}
            Err(error) => self.warn(error),
        }
    }

    pub fn shows_status(&self) -> bool {
        matches!(self.dialogs.last(), Some(Dialog::Page(page)) if page.is_status)
    }

    pub(super) fn show_status(&mut self) {
        let rows = match status::of_project(&self.settings.project.root, &self.settings.user, None)
        {
            Ok(rows) => rows,
            Err(error) => return self.warn(error),
        };
        let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0).min(24);
        let line = |row: &status::Row| {
            let role = match row.state {
                State::Ok => Role::Answer,
                State::Unknown => Role::Gap,
                State::Failing => Role::Block,
            };
            Rich::of(role, format!("{:9}", row.state))
                .and(Role::Title, format!("{:width$}  ", row.name))
                .hang()
                .then(row.detail())
        };
        let mut page = Page::new(
            format!("Status of the saved files at {}", clock()),
            rows.iter().map(line).collect(),
        );
        page.is_status = true;
        self.show(page);
    }
}
