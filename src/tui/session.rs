//! One open file: its text, its marks, its audit and its draft.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::Signal;
use super::analysis::{Analysis, Analyst, Job};
use super::drafts::DraftKeeper;
use super::review::Review;
use crate::audit::{Companion, Companions};
use crate::document::{self, Document, FileError};
use crate::editor::{Editor, Viewport};
use crate::ledger::Reader;
use crate::project::{Project, ProjectError, UserFolders, shown_path};
use crate::store::{Draft, Mark, MarkKey, Marks, ReviewFile, StateFolder};

/// Stands for the file of a card that has none yet, so that it too has a draft.
const UNTITLED: &str = "(new card)";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Review,
    Edit,
}

pub(super) struct Session {
    pub document: Document,
    /// The document's path as it is shown.
    pub name: String,
    pub editor: Editor,
    pub view: Viewport,
    pub mode: Mode,
    pub review: Review,
    /// Off after the wheel has scrolled the cursor out of sight.
    pub follows_cursor: bool,
    marks: Marks,
    /// Marks not yet in the review file, because the file has no name or the write failed.
    unsaved_marks: BTreeMap<MarkKey, Mark>,
    /// The files that load with this one, as they were when it was last read or saved.
    companions: Vec<Companion>,
    pub uncompared: Vec<FileError>,
    analyst: Analyst,
    drafts: DraftKeeper,
    /// Made when the file is read or saved, so that a keystroke need not fingerprint it.
    blank_draft: Draft,
    /// The editor's revision when the workers last heard of it.
    announced: u64,
    /// A draft from an earlier run is still on disk, and nobody has said what to do with it.
    pub holds_old_draft: bool,
    state: StateFolder,
    signals: Sender<Signal>,
}

impl Session {
    pub fn untitled(project: &Project) -> Document {
        Document::unsaved(&project.root.join(UNTITLED))
    }

    pub fn open(
        document: Document,
        user: &UserFolders,
        signals: Sender<Signal>,
    ) -> Result<Self, ProjectError> {
        let project = Project::containing(&document.path);
        let marks = ReviewFile::open(&project)?.marks(&document.path);
        let state = StateFolder(user.state.clone());
        let mut reader = Reader::new(project.rules(user)?);
        let (companions, uncompared) =
            Companions::default().of(&document.path, &document.text, &project, &mut reader);
        let first = Job {
            text: document.text.clone(),
            marks: marks.clone(),
            companions: companions.clone(),
        };
        Ok(Self {
            name: name_of(&document),
            editor: Editor::new(document.text.clone()),
            view: Viewport::default(),
            mode: Mode::Review,
            review: Review::default(),
            follows_cursor: true,
            analyst: Analyst::start(first, reader, signals.clone()),
            companions,
            uncompared,
            drafts: DraftKeeper::start(document.path.clone(), state.clone(), signals.clone()),
            blank_draft: Draft::of(&document.path, &document.text),
            marks,
            unsaved_marks: BTreeMap::new(),
            announced: 0,
            holds_old_draft: false,
            document,
            state,
            signals,
        })
    }

    pub fn is_untitled(&self) -> bool {
        self.document.path.ends_with(UNTITLED)
    }

    pub fn is_dirty(&self) -> bool {
        self.editor.text() != self.document.text
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.is_dirty() || !self.unsaved_marks.is_empty()
    }

    pub fn state(&self) -> &StateFolder {
        &self.state
    }

    /// The last audit to finish, which is of an older text while [`Self::is_pending`].
    pub fn analysis(&self) -> &Analysis {
        &self.analyst.latest
    }

    pub fn is_pending(&self) -> bool {
        self.analyst.is_pending() || self.announced != self.editor.revision()
    }

    /// Tells the workers of any edit, and waits up to `patience` for its audit.
    pub fn catch_up(&mut self, patience: Duration) {
        if self.announced != self.editor.revision() {
            self.announced = self.editor.revision();
            self.review.focus = None;
            self.review.changes.clear();
            self.ask_analyst();
            self.keep_draft();
        }
        self.analyst.wait(patience);
    }

    /// For commands that act on the audit, which must then be of the text on screen.
    pub fn settle(&mut self) {
        self.catch_up(Duration::MAX);
    }

    fn document_changed(&mut self) {
        self.name = name_of(&self.document);
        self.blank_draft = Draft::of(&self.document.path, &self.document.text);
        self.keep_draft();
        let Document { path, text, .. } = &self.document;
        let mut reader = Reader::new(self.analysis().audit.rules.clone());
        (self.companions, self.uncompared) =
            Companions::default().of(path, text, &Project::containing(path), &mut reader);
        self.ask_analyst();
    }

    fn ask_analyst(&mut self) {
        let (text, marks) = (self.editor.text().to_owned(), self.marks.clone());
        self.analyst.ask(Job { text, marks, companions: self.companions.clone() });
    }

    fn keep_draft(&mut self) {
        let (document, editor) = (&self.document, &self.editor);
        if std::mem::take(&mut self.holds_old_draft) {
            // Starting afresh must not cost the work of the earlier run.
            if let Ok(Some(old)) = self.state.draft(&document.path) {
                let _ = self.state.back_up(&document.path, old.text.as_bytes());
            }
        }
        let dirty = editor.text() != document.text;
        self.drafts.keep(dirty.then(|| self.blank_draft.with_text(editor.text())));
    }

    /// Gives up the unsaved work.
    pub fn abandon(&mut self) {
        self.editor.replace_all(self.document.text.clone());
        self.unsaved_marks.clear();
    }

    pub fn set_marks(&mut self, changes: Vec<(MarkKey, Mark)>) -> Result<(), ProjectError> {
        for (key, mark) in changes {
            self.marks.set(key.clone(), mark.clone());
            self.unsaved_marks.insert(key, mark);
        }
        self.ask_analyst();
        self.settle();
        self.save_marks()
    }

    fn save_marks(&mut self) -> Result<(), ProjectError> {
        if !self.is_untitled() && !self.unsaved_marks.is_empty() {
            ReviewFile::update(&self.document.path, self.unsaved_marks.clone())?;
            self.unsaved_marks.clear();
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<(), ProjectError> {
        if self.is_dirty() || !self.document.path.exists() {
            self.document.save(self.editor.text())?;
            self.document_changed();
        }
        self.save_marks()
    }

    /// Saves to `path`, first backing up whatever is there, and returns the backup.
    pub fn save_over(&mut self, path: &Path) -> Result<Option<std::path::PathBuf>, ProjectError> {
        let old = document::optional(document::read_bytes(path))?;
        let backup = old.map(|bytes| self.state.back_up(path, &bytes)).transpose()?;
        let mut document = self.document.clone();
        document.path = path.into();
        document.overwrite(self.editor.text())?;
        self.drafts.keep(None);
        self.drafts = DraftKeeper::start(path.into(), self.state.clone(), self.signals.clone());
        self.document = document;
        self.document_changed();
        self.unsaved_marks.extend(self.marks.iter().map(|(key, mark)| (key.clone(), mark.clone())));
        self.save_marks().map(|()| backup)
    }

    /// Takes what is on disk now. Undo brings back what was on screen.
    pub fn reload(&mut self) -> Result<(), ProjectError> {
        self.document = Document::open(&self.document.path)?;
        self.marks =
            ReviewFile::open(&Project::containing(&self.document.path))?.marks(&self.document.path);
        self.editor.replace_all(self.document.text.clone());
        self.document_changed();
        self.set_marks(self.unsaved_marks.clone().into_iter().collect())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.announced != self.editor.revision() {
            self.keep_draft();
        }
    }
}

fn name_of(document: &Document) -> String {
    let path = shown_path(&document.path);
    match path.ends_with(UNTITLED) {
        true => UNTITLED.to_owned(),
        false if path.is_symlink() => {
            format!("{} → {}", path.display(), shown_path(&document::real_path(&path)).display())
        }
        false => path.display().to_string(),
    }
}
