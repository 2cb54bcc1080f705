//! One open file: its text, its marks, its audit and its draft.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::analysis::Analysis;
use super::drafts::DraftWriter;
use super::worker::{AuditJob, AuditWorker};
use crate::document::{self, Document, FileError};
use crate::editor::Editor;
use crate::project::{Project, ProjectError, UserFolders, shown_path};
use crate::review::note_own_marks;
use crate::store::{Draft, DraftFile, Mark, MarkKey, Marks, ReviewFile, StateFolder};
use crate::tui::event::AppEvent;

/// Stands for the file of a card that has none yet, so that it too has a draft.
pub(in crate::tui) const UNTITLED: &str = "(new card)";

/// How the file on disk stands to the one that was read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::tui) enum OnDisk {
    Same,
    Changed,
    Gone,
}

pub(in crate::tui) struct Session {
    pub document: Document,
    /// The document's path as it is shown.
    pub name: String,
    pub editor: Editor,
    pub on_disk: OnDisk,
    /// The file or its marks may have changed, and have not been read again.
    pub marks_are_stale: bool,
    pub user: UserFolders,
    agent: Option<String>,
    /// Files to compare the text with, beside those that load with it.
    companions: Vec<PathBuf>,
    generation: u64,
    marks: Marks,
    /// Why the review file could not be read, when it was last tried.
    broken_marks: Option<String>,
    /// Marks not yet in the review file, because the file has no name or the write failed.
    unsaved_marks: BTreeMap<MarkKey, Mark>,
    /// The marks that each change replaced, with the text's revision at the time.
    replaced_marks: Vec<(u64, Vec<(MarkKey, Mark)>)>,
    worker: AuditWorker,
    drafts: DraftWriter,
    /// Made when the file is read or saved, so that a keystroke need not fingerprint it.
    blank_draft: Draft,
    /// The editor's revision when the workers last heard of it.
    announced: u64,
    /// The text is a restored draft of an older version of the file, so a save must ask first.
    is_from_older_file: bool,
    /// How many rejections applied when they were last counted.
    rejections: usize,
    state: StateFolder,
    events: Sender<AppEvent>,
}

impl Session {
    pub fn untitled(project: &Project) -> Document {
        Document::unsaved(&project.root.join(UNTITLED))
    }

    pub fn open(
        document: Document,
        user: &UserFolders,
        events: Sender<AppEvent>,
    ) -> Result<Self, ProjectError> {
        let project = Project::containing(&document.path);
        let (marks, broken_marks) = match ReviewFile::open(&project) {
            Ok(review) => (review.marks(&document.path), None),
            Err(error) => (Marks::default(), Some(error.to_string())),
        };
        let state = StateFolder(user.state.clone());
        let first = job(&document, &document.text, &marks, &broken_marks);
        let mut session = Self {
            name: name_of(&document),
            editor: Editor::new(document.text.clone()),
            on_disk: OnDisk::Same,
            marks_are_stale: false,
            user: user.clone(),
            agent: None,
            companions: Vec::new(),
            generation: 0,
            worker: AuditWorker::start(first, &project, user, events.clone())?,
            drafts: DraftWriter::start(DraftFile::new(&state, &document.path), events.clone()),
            blank_draft: Draft::of(&document.path, &document.text),
            marks,
            broken_marks,
            unsaved_marks: BTreeMap::new(),
            replaced_marks: Vec::new(),
            announced: 0,
            is_from_older_file: false,
            rejections: 0,
            document,
            state,
            events,
        };
        session.lapsed_rejections();
        Ok(session)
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
        &self.worker.latest
    }

    pub fn is_pending(&self) -> bool {
        self.worker.is_pending() || self.announced != self.editor.revision()
    }

    /// Tells the workers of any edit, and waits up to `timeout` for its audit.
    pub fn catch_up(&mut self, timeout: Duration) {
        if self.announced != self.editor.revision() {
            self.announced = self.editor.revision();
            self.request_audit();
            self.keep_draft();
        }
        self.worker.wait(timeout);
    }

    /// For commands that act on the audit, which must then be of the text on screen.
    pub fn settle(&mut self) {
        self.catch_up(Duration::MAX);
    }

    fn document_changed(&mut self) {
        self.name = name_of(&self.document);
        self.is_from_older_file = false;
        self.blank_draft = Draft::of(&self.document.path, &self.document.text);
        self.keep_draft();
        self.on_disk = OnDisk::Same;
        self.look_again();
    }

    fn request_audit(&mut self) {
        let job = job(&self.document, self.editor.text(), &self.marks, &self.broken_marks);
        let (agent, companions) = (self.agent.clone(), self.companions.clone());
        self.worker.ask(AuditJob { agent, companions, generation: self.generation, ..job });
    }

    /// Holds the text against these files too, as if it loaded with them.
    pub fn compare_with(&mut self, files: Vec<PathBuf>) {
        if files != self.companions {
            self.companions = files;
            self.request_audit();
        }
    }

    /// The same for as long as neither the text nor a mark is changed.
    pub fn steps(&self) -> (u64, usize) {
        (self.editor.revision(), self.replaced_marks.len())
    }

    /// Audits again, trusting nothing that was read from the disk before.
    fn look_again(&mut self) {
        self.generation += 1;
        self.request_audit();
    }

    /// No `paths` means that anything may have changed.
    pub fn disk_changed(&mut self, paths: &[PathBuf]) {
        let own = document::real_path(&self.document.path);
        let is_ours = |path: &PathBuf| {
            path.file_name() == self.document.path.file_name()
                || *path == own
                || path.ends_with(ReviewFile::PATH)
        };
        if paths.is_empty() || paths.iter().any(is_ours) {
            self.compare_with_disk();
            self.marks_are_stale = true;
        }
        self.look_again();
    }

    fn compare_with_disk(&mut self) {
        self.on_disk = match self.document.has_changed_on_disk() {
            Ok(false) if self.document.bytes().is_some() && !self.document.path.exists() => {
                OnDisk::Gone
            }
            Ok(false) => OnDisk::Same,
            Ok(true) | Err(_) => OnDisk::Changed,
        };
    }

    pub fn show_next_agent(&mut self) {
        self.agent = self.analysis().next_view().map(|view| view.agent.clone());
        self.request_audit();
        self.settle();
    }

    fn keep_draft(&mut self) {
        self.drafts.keep(self.is_dirty().then(|| self.blank_draft.with_text(self.editor.text())));
    }

    /// Takes over an abandoned draft, which stays on disk until the work is saved or given up.
    pub fn restore(&mut self, name: String, draft: Draft) {
        self.drafts = DraftWriter::start(DraftFile::named(&self.state, name), self.events.clone());
        self.is_from_older_file = !draft.started_from(&self.document.text);
        self.blank_draft = draft.with_text("");
        self.editor.replace_all(draft.text);
    }

    /// How many rejections have lapsed since this was last asked, because their text was edited.
    pub fn lapsed_rejections(&mut self) -> usize {
        self.settle();
        let audit = &self.analysis().audit;
        let now = (0..audit.marks.len()).filter(|&unit| audit.is_rejected(unit)).count();
        std::mem::replace(&mut self.rejections, now).saturating_sub(now)
    }

    /// Takes in what others have done to the file and its marks. Returns `false` if the file has
    /// changed but there is unsaved work here, which then stands.
    pub fn refresh(&mut self) -> Result<bool, ProjectError> {
        let changed = self.document.has_changed_on_disk()?;
        if changed && !self.is_dirty() {
            self.reload()?;
        } else if !self.is_untitled() {
            self.reload_marks()?;
        }
        Ok(!changed || !self.is_dirty())
    }

    /// Gives up the unsaved work.
    pub fn abandon(&mut self) {
        self.editor.replace_all(self.document.text.clone());
        self.unsaved_marks.clear();
    }

    pub fn change_marks(
        &mut self,
        units: &[usize],
        change: impl Fn(&mut Mark),
    ) -> Result<(), ProjectError> {
        let audit = &self.analysis().audit;
        let keys = MarkKey::of_units(&audit.ledger);
        let old: Vec<_> =
            units.iter().map(|&unit| (keys[unit].clone(), audit.marks[unit].clone())).collect();
        let mut new = old.clone();
        new.iter_mut().for_each(|(_, mark)| change(mark));
        self.replaced_marks.push((self.editor.revision(), old));
        self.set_marks(new)
    }

    /// For marks that are on no sentence.
    pub fn replace_marks(&mut self, new: Vec<(MarkKey, Mark)>) -> Result<(), ProjectError> {
        let old = |key: &MarkKey| (key.clone(), self.marks.get(key).cloned().unwrap_or_default());
        let old = new.iter().map(|it| old(&it.0)).collect();
        self.replaced_marks.push((self.editor.revision(), old));
        self.set_marks(new)
    }

    /// Takes back the last change of marks, unless the text was edited since.
    pub fn undo_marks(&mut self) -> Option<Result<(), ProjectError>> {
        let revision = self.editor.revision();
        let (_, old) = self.replaced_marks.pop_if(|(then, _)| *then == revision)?;
        Some(self.set_marks(old))
    }

    fn set_marks(&mut self, changes: Vec<(MarkKey, Mark)>) -> Result<(), ProjectError> {
        // If this fails, the sentences only wait for a second look on the project screen.
        let _ =
            note_own_marks(&self.state, &self.document.path, changes.iter().map(|it| it.0.clone()));
        // Otherwise a passage's mark would come back to a sentence from which it is cleared.
        let audit = &self.analysis().audit;
        for (key, mark) in self.marks.moves(&audit.ledger, &audit.text).into_iter().chain(changes) {
            self.marks.set(key.clone(), mark.clone());
            self.unsaved_marks.insert(key, mark);
        }
        self.request_audit();
        self.lapsed_rejections();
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
        if self.is_from_older_file && self.is_dirty() {
            return Err(FileError::ChangedOnDisk(self.document.path.clone()).into());
        }
        if self.is_dirty() || !self.document.path.exists() {
            self.document.save(self.editor.text())?;
            self.document_changed();
        }
        self.save_marks()
    }

    /// Saves to `path`, first backing up whatever is there, and returns the backup.
    pub fn save_over(&mut self, path: &Path) -> Result<Option<PathBuf>, ProjectError> {
        let old = document::optional(document::read_bytes(path))?;
        let backup = old.as_ref().map(|bytes| self.state.back_up(path, bytes)).transpose()?;
        self.document.save_over(path, old, self.editor.text())?;
        self.drafts.keep(None);
        self.drafts = DraftWriter::start(DraftFile::new(&self.state, path), self.events.clone());
        self.document_changed();
        self.unsaved_marks.extend(self.marks.as_changes());
        self.save_marks().map(|()| backup)
    }

    /// Takes what is on disk now. Undo brings back what was on screen.
    pub fn reload(&mut self) -> Result<(), ProjectError> {
        self.document = Document::open(&self.document.path)?;
        self.editor.replace_all(self.document.text.clone());
        self.document_changed();
        let marks = self.reload_marks();
        self.settle();
        marks
    }

    fn reload_marks(&mut self) -> Result<(), ProjectError> {
        let path = &self.document.path;
        let read = ReviewFile::open(&Project::containing(path)).map(|review| {
            self.marks = review.marks(path);
            self.unsaved_marks
                .iter()
                .for_each(|(key, mark)| self.marks.set(key.clone(), mark.clone()));
        });
        self.broken_marks = read.as_ref().err().map(ToString::to_string);
        self.request_audit();
        read
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.announced != self.editor.revision() {
            self.keep_draft();
        }
    }
}

fn job(document: &Document, text: &str, marks: &Marks, broken_marks: &Option<String>) -> AuditJob {
    AuditJob {
        text: text.into(),
        marks: marks.clone(),
        broken_marks: broken_marks.clone(),
        file: document.path.clone(),
        format: document.format,
        agent: None,
        companions: Vec::new(),
        generation: 0,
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
