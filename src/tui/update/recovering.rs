//! Offers back the draft that an earlier memcard left.

use crate::export::diff_lines;
use crate::store::{Draft, DraftFile};
use crate::tui::app::{App, Screen};
use crate::tui::command::Command;
use crate::tui::dialog::{Page, Step};
use crate::tui::pages;
use crate::tui::rich::Rich;

impl App {
    pub(super) fn offer_draft(&mut self) {
        let session = &self.session;
        let (name, draft) = match DraftFile::abandoned(session.state(), &session.document.path) {
            Ok(Some((file, draft))) => (file.name, draft),
            Ok(None) => return,
            Err(error) => return self.warn(error),
        };
        if draft.text == session.document.text {
            return self.discard_draft(name);
        }
        let mut lines = vec![Rich::plain(format!(
            "memcard stopped before the work on {} was saved.",
            session.name
        ))];
        if !draft.started_from(&session.document.text) {
            lines.push(Rich::plain(
                "The file has changed since, and the draft does not have those changes.",
            ));
        }
        lines.push(Rich::default());
        lines.extend(pages::diff(diff_lines(&session.document.text, &draft.text)));
        let question = Page::new("Restore the draft?", lines)
            .answer('r', "restore it", Step::RestoreDraft(name.clone(), draft))
            .answer('d', "discard it", Step::DiscardDraft(name))
            .answer('l', "leave it for next time", Step::Nothing);
        self.show(question);
    }

    pub(super) fn restore_draft(&mut self, name: String, draft: Draft) {
        self.dialogs.clear();
        self.screen = Screen::File;
        self.session.restore(name, draft);
        self.inform(format!(
            "The draft is back, and not yet saved: {} saves it.",
            self.key(Command::Save)
        ));
    }

    pub(super) fn discard_draft(&mut self, name: String) {
        DraftFile::named(self.session.state(), name).discard();
    }
}
