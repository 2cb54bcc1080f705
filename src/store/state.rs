//! The user's state folder, and the backups in it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::document::{self, Access, FileError, fingerprint};

#[derive(Debug, Clone)]
pub(crate) struct StateFolder(pub Option<PathBuf>);

impl StateFolder {
    /// Copies `bytes`, the content of `file`, to a backup that replaces no other.
    pub fn back_up(&self, file: &Path, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let folder = self.private_folder("backups")?.join(name_for(file));
        let failed = |error| FileError::Write(folder.clone(), error);
        fs::create_dir_all(&folder).map_err(failed)?;
        let mut number = fs::read_dir(&folder).map_err(failed)?.count();
        loop {
            number += 1;
            // The ending keeps agents from loading a backup as instructions.
            let path = folder.join(format!("{number:04}.bak"));
            match document::write_new(&path, bytes) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                written => return written.map(|()| path).map_err(failed),
            }
        }
    }

    /// An empty file for the UI's log, in place of the last.
    pub fn debug_log(&self) -> Result<(PathBuf, fs::File), FileError> {
        let path = self.private_folder("debug")?.join("ui.log");
        let file =
            fs::File::create(&path).map_err(|error| FileError::Write(path.clone(), error))?;
        Ok((path, file))
    }

    /// Memory files can hold secrets, so only their owner may enter.
    pub fn private_folder(&self, name: &str) -> Result<PathBuf, FileError> {
        let no_home = || FileError::Write(name.into(), io::Error::other("there is no home folder"));
        let folder = self.0.as_ref().ok_or_else(no_home)?.join(name);
        let mut builder = fs::DirBuilder::new();
        builder.recursive(true);
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&folder).map_err(|error| FileError::Write(folder.clone(), error))?;
        Ok(folder)
    }
}

/// Replaces `path` in one step with JSON that only its owner can read. `lock` holds the new file
/// in place of the old, and is free only for the moment between them.
pub(super) fn save_privately(
    path: &Path,
    value: &impl Serialize,
    lock: &mut Option<fs::File>,
) -> Result<(), FileError> {
    let mut write = || -> io::Result<()> {
        let (bytes, folder) = (serde_json::to_vec(value)?, path.parent().unwrap_or(path));
        let temporary = document::temporary_with(&bytes, folder, Access::OWNER)?;
        temporary.as_file().sync_all()?;
        *lock = None;
        *lock = Some(temporary.persist(path)?);
        Ok(())
    };
    write().map_err(|error| FileError::Write(path.into(), error))
}

/// Recognisable, and different for two files of one name.
pub(super) fn name_for(file: &Path) -> String {
    let real = document::real_path(file);
    let name: String =
        real.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
    // What is stored on Windows goes by the system's own form of a path.
    let path = real.as_os_str().as_encoded_bytes();
    let prefix = if cfg!(windows) && !path.starts_with(br"\\") { r"\\?\" } else { "" };
    format!("{name}-{}", fingerprint(&[prefix.as_bytes(), path].concat()))
}
