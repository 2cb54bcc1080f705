//! Why a file could not be read or written.

use std::io;
use std::path::PathBuf;

use super::DecodeError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("{0}: no such file")]
    Missing(PathBuf),
    #[error("{0}: is a folder, not a file")]
    Folder(PathBuf),
    #[error("{0}: not a regular file")]
    Special(PathBuf),
    #[error("{0}: larger than the limit of 8 MiB")]
    TooLarge(PathBuf),
    #[error("{0}: cannot read it: {1}")]
    Read(PathBuf, io::Error),
    #[error("{0}: {1}")]
    Decode(PathBuf, DecodeError),
    #[error("{0}: cannot write it: {1}")]
    Write(PathBuf, io::Error),
    #[error("{0}: the file is read-only")]
    ReadOnly(PathBuf),
    #[error(
        "{0}: holds only a path, as git checks out a link on Windows; to replace it, `git rm` it first"
    )]
    LinkAsText(PathBuf),
    #[error("{0}: changed on disk since it was read")]
    ChangedOnDisk(PathBuf),
    #[error("{0}: its encoding, Windows-1252, has no {1:?}")]
    Unencodable(PathBuf, char),
}

/// Turns "no such file" into `None`, for files that need not exist.
pub(crate) fn optional<T>(result: Result<T, FileError>) -> Result<Option<T>, FileError> {
    match result {
        Err(FileError::Missing(_)) => Ok(None),
        other => other.map(Some),
    }
}
