//! The open files of one project, and the workspace that audits them.

use std::path::Path;
use std::sync::mpsc::Sender;

use gen_lsp_types::{Location, Range, Uri};

use super::open_file::OpenFile;
use super::text::Text;
use super::transport::Event;
use super::uri::uri_of;
use crate::document::{self, Document, FileError, real_path};
use crate::lints::RelatedLocation;
use crate::project::{Project, UserFolders, WatchSet, Watcher, shown_path};
use crate::rules::Tables;
use crate::workspace::{AuditOptions, Audited, MAX_COMPANIONS, PlacedFile, Workspace};

/// The tables keep every word that they meet, half-typed ones too, so they are renewed this often.
const AUDITS_PER_TABLES: usize = 500;

pub(super) struct OpenProject {
    pub workspace: Workspace,
    /// The one that was edited last comes first.
    pub files: Vec<OpenFile>,
    has_disk_changed: bool,
    broken_settings: Option<String>,
    watcher: Option<Watcher>,
    audits: usize,
}

impl OpenProject {
    pub fn new(project: &Project, user: &UserFolders, events: Sender<Event>) -> Self {
        let root = project.root.clone();
        let on_change = move |_| drop(events.send(Event::DiskChanged(root.clone())));
        let options = AuditOptions::default();
        Self {
            // The settings come with the first audit, which can say what is wrong with them.
            workspace: Workspace::with_tables(project, user, Tables::built_in(), options),
            files: Vec::new(),
            has_disk_changed: true,
            broken_settings: None,
            watcher: Watcher::start(on_change).ok(),
            audits: 0,
        }
    }

    pub fn index_of(&self, uri: &Uri) -> Option<usize> {
        self.files.iter().position(|it| it.uri == *uri)
    }

    pub fn open(&mut self, file: OpenFile) {
        self.files.insert(0, file);
        self.disk_changed();
    }

    pub fn edit(&mut self, index: usize) -> &mut OpenFile {
        self.files[..=index].rotate_right(1);
        self.files.iter_mut().for_each(|it| it.is_current = false);
        self.files[0].is_overlaid = false;
        &mut self.files[0]
    }

    pub fn close(&mut self, index: usize) -> OpenFile {
        let closed = self.files.remove(index);
        self.workspace.set_overlay(&closed.path, None);
        self.disk_changed();
        closed
    }

    pub fn disk_changed(&mut self) {
        self.has_disk_changed = true;
        self.files.iter_mut().for_each(|it| (it.is_current, it.is_overlaid) = (false, false));
    }

    pub fn audit(&mut self, index: usize) {
        self.update_workspace();
        let (mut audit, mut errors, mut loaded_with) = Default::default();
        match self.place(&self.files[index]) {
            Ok(Some(mut placed)) => {
                loaded_with = placed.arrival.loaded_with.clone();
                self.add_narrower_files(&mut placed);
                let audited: Audited = self.workspace.audit_file(placed, None);
                (audit, errors) = (Some(audited.audit), audited.errors);
                errors.extend(self.broken_settings.clone());
            }
            Ok(None) => {}
            Err(error) => errors = vec![format!("not audited: {error}")],
        }
        // The others take it for a companion by its last audit.
        if self.files[index].loaded_with != loaded_with {
            self.files.iter_mut().for_each(|it| it.is_current = false);
        }
        let file = &mut self.files[index];
        (file.audit, file.errors, file.loaded_with) = (audit, errors, loaded_with);
        file.is_current = true;
        // Until then the workspace has read only a part of what matters.
        if self.files.iter().all(|it| it.is_current) {
            self.watch();
        }
    }

    fn update_workspace(&mut self) {
        self.audits += 1;
        if self.audits.is_multiple_of(AUDITS_PER_TABLES) {
            self.workspace.renew_tables();
        }
        if std::mem::take(&mut self.has_disk_changed) {
            let broken = self.workspace.invalidate().err();
            self.broken_settings = broken.map(|it| format!("these settings do not apply: {it}"));
        }
        // Of two names for one file, the one edited last wins.
        for file in self.files.iter_mut().rev().filter(|it| !it.is_overlaid) {
            // An agent will meet the text in the encoding that it is saved in.
            let format = Document::open(&file.path).map(|it| it.format).unwrap_or_default();
            let text = file.text.body();
            let bytes = format.encode(text).unwrap_or_else(|_| text.into());
            self.workspace.set_overlay(&file.path, Some(bytes));
            file.is_overlaid = true;
        }
    }

    /// `None` for a file that `memcard audit` would not come to.
    fn place(&self, file: &OpenFile) -> Result<Option<PlacedFile>, FileError> {
        let start = if self.workspace.knows_by_name(&file.path) {
            None
        } else {
            let open = self.files.iter().map(|it| it.path.as_path());
            let Some(start) = self.workspace.start_leading_to(&file.path, open) else {
                return Ok(None);
            };
            Some(start)
        };
        let (name, text) = (shown_path(&file.path), file.text.body());
        // The limits of a file on disk hold here too.
        document::text_of(&document::read_limited(text.as_bytes(), &name)?, &name)?;
        Ok(Some(self.workspace.place(&name, text.into(), start.as_deref())))
    }

    /// A whole audit reports a conflict in the narrower file only. Here both sides must show it.
    fn add_narrower_files(&self, placed: &mut PlacedFile) {
        self.workspace.add_definitions(placed, |_| true);
        let (own, loaded_with) = (real_path(&placed.path), &mut placed.arrival.loaded_with);
        for other in self.files.iter().filter(|it| it.real != own) {
            if let Some(&(_, scope)) = other.loaded_with.iter().find(|it| it.0 == own)
                && loaded_with.len() < MAX_COMPANIONS
                && loaded_with.iter().all(|it| it.0 != other.real)
            {
                loaded_with.push((other.real.clone(), scope));
            }
        }
    }

    fn watch(&mut self) {
        let mut watch_set = WatchSet::default();
        self.workspace.add_to(&mut watch_set);
        let above = self.files.iter().flat_map(|it| it.path.ancestors().skip(1));
        let folders = above.filter(|it| it.starts_with(&self.workspace.project.root));
        watch_set.folders.extend(folders.map(Into::into));
        if let Some(watcher) = &mut self.watcher {
            watcher.follow(watch_set);
        }
    }

    /// By the address that the editor uses, if it has the file open.
    pub fn start_of(&self, path: &Path) -> Location {
        let real = real_path(path);
        let open = self.files.iter().find(|it| it.real == real);
        Location::new(open.map_or_else(|| uri_of(&real), |it| it.uri.clone()), Range::default())
    }

    pub fn locate(&self, other: &RelatedLocation) -> Option<Location> {
        let path = Path::new(&other.path);
        let uri = self.start_of(path).uri;
        let range = match self.index_of(&uri) {
            Some(index) => self.files[index].text.range_of(other.region),
            None => Text::new(self.workspace.text_of(path).ok()?).range_of(other.region),
        };
        Some(Location::new(uri, range))
    }
}
