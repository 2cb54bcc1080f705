//! Bytes to text and back: encodings, line ends and safe saving; and what lies at a path.

mod access;
mod disk;
mod encoding;
mod error;
mod file;
mod fingerprint;
mod folder;
mod lines;
mod real;
mod visible;
mod write;

pub(crate) use access::Access;
pub(crate) use disk::{MAX_BYTES, open_regular, read_bytes, read_limited};
pub(crate) use encoding::{DecodeError, Encoding, Format, decode};
pub(crate) use error::{FileError, optional};
pub(crate) use file::{Document, read_text, text_of};
pub(crate) use fingerprint::{fingerprint, fingerprint_stream};
pub(crate) use folder::{EntryKind, list_folder};
pub(crate) use lines::{LineIndex, Region, line_ending, span_of, without_lone_returns};
pub(crate) use real::{beside, is_link_as_text, real_path, under};
pub(crate) use visible::{Invisible, invisible, stand_in, stand_in_at, visible};
pub(crate) use write::{Rewrite, remove_leftovers, temporary_with, write_atomically, write_new};

#[cfg(test)]
mod tests;
