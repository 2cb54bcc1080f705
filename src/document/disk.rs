//! Bounded reads and atomic writes.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{FileError, real_path};

pub(crate) const MAX_BYTES: u64 = 8 * 1024 * 1024;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let file = open_regular(path)?;
    let size = file.metadata().map_or(0, |it| it.len().min(MAX_BYTES) as usize);
    read_into(Vec::with_capacity(size + 1), file, path)
}

/// Opens a file to read, unless it is a folder, a FIFO or a device.
pub(crate) fn open_regular(path: &Path) -> Result<fs::File, FileError> {
    let failed = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => FileError::Missing(path.into()),
        _ => FileError::Read(path.into(), error),
    };
    // Checked before opening, because opening a FIFO blocks.
    let metadata = fs::metadata(path).map_err(failed)?;
    if metadata.is_dir() {
        return Err(FileError::Folder(path.into()));
    }
    if !metadata.is_file() {
        return Err(FileError::Special(path.into()));
    }
    fs::File::open(path).map_err(failed)
}

/// Reads `source` to its end; `name` is what errors call it.
pub(crate) fn read_limited(source: impl Read, name: &Path) -> Result<Vec<u8>, FileError> {
    read_into(Vec::new(), source, name)
}

fn read_into(mut bytes: Vec<u8>, source: impl Read, name: &Path) -> Result<Vec<u8>, FileError> {
    source
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| FileError::Read(name.into(), error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(FileError::TooLarge(name.into()));
    }
    Ok(bytes)
}

/// Replaces the file in one step, keeping its permissions. A symlink stays a symlink.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(FileError::TooLarge(path.into()));
    }
    let real = real_path(path);
    let existing = fs::symlink_metadata(&real).ok();
    match &existing {
        Some(old) if old.is_dir() => return Err(FileError::Folder(path.into())),
        Some(old) if !old.is_file() => return Err(FileError::Special(path.into())),
        // A rename would go straight past the file's own protection.
        Some(old) if old.permissions().readonly() => return Err(FileError::ReadOnly(path.into())),
        _ => {}
    }
    replace(&real, bytes, existing).map_err(|error| FileError::Write(path.into(), error))
}

fn replace(real: &Path, bytes: &[u8], existing: Option<fs::Metadata>) -> io::Result<()> {
    let folder = real.parent().ok_or(ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    let file = temporary_with(bytes, folder, existing.is_some())?;
    if let Some(old) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; anyone else still gets their save.
            let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(real)?;
    Ok(())
}

/// A temporary file in `folder` that holds `bytes`. Unless it is private, the umask decides who may read it.
pub(crate) fn temporary_with(
    bytes: &[u8],
    folder: &Path,
    is_private: bool,
) -> io::Result<NamedTempFile> {
    let mut options = fs::File::options();
    options.read(true).write(true).create_new(true);
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    // Opened and written as a plain file: `tempfile` would put its passing name into each error.
    let mut file =
        tempfile::Builder::new().prefix(".memcard-").make_in(folder, |path| options.open(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

/// Writes a file that must not exist yet, and leaves none behind if that fails.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}
