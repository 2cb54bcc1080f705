//! The names in a folder, and what kind of thing each is.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::{fs, io};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Folder,
    /// Or something that the system did not name, which must be looked at too.
    Link,
    Special,
}

impl From<fs::FileType> for EntryKind {
    fn from(kind: fs::FileType) -> Self {
        match () {
            () if kind.is_file() => Self::File,
            () if kind.is_dir() => Self::Folder,
            () if kind.is_symlink() => Self::Link,
            () => Self::Special,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Contents {
    /// In the system's order.
    pub entries: Vec<(OsString, EntryKind)>,
}

impl Contents {
    /// It stops after the `most` entries.
    pub(super) fn read(folder: &Path, most: usize) -> io::Result<Self> {
        let entry = |it: fs::DirEntry| {
            (it.file_name(), it.file_type().map_or(EntryKind::Link, EntryKind::from))
        };
        let entries = fs::read_dir(folder)?.take(most).map(|it| it.map(entry));
        Ok(Self { entries: entries.collect::<io::Result<_>>()? })
    }

    pub(super) fn kind_of(&self, name: &OsStr) -> Option<EntryKind> {
        self.entries.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// `false` only if `name` finds nothing here, even on a file system that ignores letter case.
    pub fn may_hold(&self, name: &[u8]) -> bool {
        let is_it = |it: &(OsString, _)| it.0.as_encoded_bytes().eq_ignore_ascii_case(name);
        self.entries.iter().any(is_it)
            || !name.is_ascii()
            || matches!(name, b"" | b"." | b".." | [.., b':'])
    }
}
