//! The files as agents would find them, each read once. Unsaved text can stand in for one.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::mentions::{Reference, mentions};
use super::references;
use super::strip::Stripped;
use crate::agents::Environment;
use crate::document::{self, real_path};
use crate::memo::Memo;
use crate::project::{Repository, Snapshot, UserFolders, shown_path};
use crate::rules::agents::Files;

/// A file as an agent reads it: as UTF-8, whatever it is.
#[derive(Debug, Default)]
pub(crate) struct Content {
    /// Without a byte order mark. For UTF-16 it is what the author wrote, not what arrives.
    pub text: Arc<str>,
    pub size: usize,
    pub has_bom: bool,
    pub is_utf16: bool,
    /// Why it could not be read.
    pub error: Option<String>,
    /// Kept only when they are not the bytes of `text`.
    bytes: Option<Vec<u8>>,
    stripped: OnceLock<Stripped>,
    mentions: OnceLock<Vec<Reference>>,
    references: OnceLock<Vec<Reference>>,
}

impl Content {
    pub fn new(bytes: Vec<u8>) -> Self {
        let body = bytes.strip_prefix(b"\xEF\xBB\xBF");
        let utf16 = bytes
            .contains(&0)
            .then(|| document::decode(&bytes).ok())
            .flatten()
            .filter(|(_, format)| format.encoding.is_utf16());
        let is_utf16 = utf16.is_some() || matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        let text: Arc<str> = match utf16 {
            Some((text, _)) => text.into(),
            None => {
                let body = body.unwrap_or(&bytes);
                str::from_utf8(body)
                    .map_or_else(|_| String::from_utf8_lossy(body).into(), Arc::from)
            }
        };
        let (size, has_bom) = (bytes.len(), body.is_some());
        let bytes = (text.as_bytes() != bytes).then_some(bytes);
        Self { text, size, has_bom, is_utf16, bytes, ..Self::default() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub fn is_blank(&self) -> bool {
        self.error.is_none() && self.text.trim().is_empty()
    }

    /// What lies between the dashes.
    pub fn front_matter(&self) -> &str {
        &self.text[self.stripped().settings.clone()]
    }

    /// Whether it may import another file, or tell the agent to read one.
    pub fn names_files(&self) -> bool {
        self.text.contains('@') || !self.mentions().is_empty()
    }

    pub fn after_front_matter(&self) -> &str {
        &self.text[self.stripped().front_matter.end..]
    }

    /// How many comments Claude Code would strip.
    pub fn block_comments(&self) -> usize {
        self.stripped().comments.len()
    }

    pub(super) fn mentions(&self) -> &[Reference] {
        self.mentions.get_or_init(|| mentions(&self.text))
    }

    pub(super) fn references(&self) -> &[Reference] {
        // The reading may use other cores, so no lock is held meanwhile.
        self.references.get().unwrap_or_else(|| {
            let orders = references::orders(&self.text, self.mentions());
            self.references.get_or_init(|| orders)
        })
    }

    pub(super) fn stripped(&self) -> &Stripped {
        self.stripped.get_or_init(|| Stripped::new(&self.text, self.has_bom))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Disk {
    pub home: Option<PathBuf>,
    /// The environment variables that change what an agent loads, among the rest.
    pub variables: Vec<(OsString, OsString)>,
    /// Looked through in place of the real disk.
    snapshot: Option<Arc<Snapshot>>,
    /// Unsaved text, by real path.
    overlays: FxHashMap<PathBuf, Arc<Content>>,
    read: Memo<PathBuf, Arc<Content>>,
    /// The agents of every folder look in the same folders above it.
    real_files: Memo<OsString, Option<PathBuf>>,
    existing: Memo<OsString, bool>,
    main_checkouts: Memo<OsString, Option<PathBuf>>,
}

impl Disk {
    pub fn new(user: &UserFolders) -> Self {
        let home = user.home.as_deref().map(real_path);
        // Without a home folder there is no user whose variables these would be.
        let variables = home.iter().flat_map(|_| std::env::vars_os()).collect();
        Self { home, variables, ..Self::default() }
    }

    /// What a fresh clone would give a user with no settings of their own.
    pub fn of(snapshot: Arc<Snapshot>) -> Self {
        Self { snapshot: Some(snapshot), ..Self::default() }
    }

    /// The same disk, were `path` to hold `bytes`.
    pub fn with(mut self, path: &Path, bytes: Vec<u8>) -> Self {
        self.overlays.insert(real_path(path), Arc::new(Content::new(bytes)));
        self
    }

    /// The real path of `path`, if a file is there. A dead link is none.
    pub fn file(&self, path: &Path) -> Option<PathBuf> {
        let real = self.real_files.get(path.as_os_str(), || match &self.snapshot {
            Some(snapshot) => snapshot.file(path),
            None => path.is_file().then(|| real_path(path)),
        });
        let is_named = self.overlays.keys().any(|it| it.file_name() == path.file_name());
        let unsaved =
            || is_named.then(|| real_path(path)).filter(|it| self.overlays.contains_key(it));
        real.or_else(unsaved)
    }

    pub fn read(&self, real: &Path) -> Arc<Content> {
        if let Some(content) = self.overlays.get(real) {
            return content.clone();
        }
        let unreadable = |error: document::FileError| Content {
            size: fs::metadata(real).map_or(0, |it| it.len() as usize),
            error: Some(error.to_string()),
            ..Content::default()
        };
        let bytes = || match &self.snapshot {
            Some(snapshot) => snapshot.read(real),
            None => document::read_bytes(real),
        };
        self.read.get(real, || Arc::new(bytes().map_or_else(unreadable, Content::new)))
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        self.read.keys()
    }

    /// Why each FIFO, device or looping link that was looked at is no file.
    pub fn oddities(&self) -> Vec<document::FileError> {
        use document::FileError::{Read, Special};
        let mut paths: Vec<_> = self.real_files.keys().into_iter().map(PathBuf::from).collect();
        paths.retain(|path| !path.is_file() && path.symlink_metadata().is_ok());
        paths.sort();
        let errors =
            paths.iter().filter_map(|path| document::open_regular(&shown_path(path)).err());
        errors.filter(|error| matches!(error, Special(_) | Read(..))).collect()
    }

    /// The files anywhere under `folder` whose name ends so, by name. Links are followed.
    pub fn files_under(&self, folder: &Path, ending: &str) -> Vec<PathBuf> {
        self.files_within(folder, ending, usize::MAX)
    }

    /// The same, through at most `subfolders` levels.
    pub fn files_within(&self, folder: &Path, ending: &str, subfolders: usize) -> Vec<PathBuf> {
        const MAX_ENTRIES: usize = 20_000;
        let mut files = Vec::new();
        if let Some(snapshot) = &self.snapshot {
            files = snapshot.files_under(folder);
        } else if self.exists(folder) && folder.is_dir() {
            let mut walk = ignore::WalkBuilder::new(folder);
            walk.standard_filters(false).follow_links(true).max_depth(subfolders.checked_add(1));
            files.extend(walk.build().take(MAX_ENTRIES).flatten().map(ignore::DirEntry::into_path));
        }
        files.extend(self.overlays.keys().filter(|it| it.starts_with(folder)).cloned());
        files.retain(|path| path != folder && path.to_string_lossy().ends_with(ending));
        let top = folder.components().count();
        files.retain(|path| path.components().count().saturating_sub(top + 1) <= subfolders);
        files.sort();
        files.dedup();
        files
    }
}

impl Files for Disk {
    fn exists(&self, path: &Path) -> bool {
        let look = || self.snapshot.as_ref().map_or_else(|| path.exists(), |it| it.exists(path));
        self.existing.get(path.as_os_str(), look)
    }
}

impl Environment for Disk {
    fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.iter().find(|it| it.0 == name && !it.1.is_empty()).map(|it| &*it.1)
    }

    fn text(&self, path: &Path) -> Option<Result<Arc<str>, String>> {
        let content = self.read(&self.file(path)?);
        Some(content.error.clone().map_or_else(|| Ok(content.text.clone()), Err))
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        if let Some(snapshot) = &self.snapshot {
            return snapshot.children(folder);
        }
        let names = document::list_folder(folder).unwrap_or_default();
        let mut paths: Vec<_> = names.iter().map(|(name, _)| folder.join(name)).collect();
        paths.extend(self.overlays.keys().filter(|it| it.parent() == Some(folder)).cloned());
        paths.sort();
        paths.dedup();
        paths
    }

    fn main_checkout(&self, root: &Path) -> Option<PathBuf> {
        self.main_checkouts.get(root.as_os_str(), || Repository::at(root).main_checkout())
    }
}
