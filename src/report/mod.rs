//! An audit as text for people and as data for programs.

pub(crate) mod changes;
pub(crate) mod context;
mod data;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod sarif;
pub(crate) mod text;

use std::io::{self, Write};

use crate::audit::Audit;

pub use data::{
    Coverage, FileReport, Finding, Gap, Item, ItemKind, LedgerLine, Location, Probe, Report,
    Verdict,
};

/// Why a report may lack some files.
#[derive(Clone, Copy)]
pub(crate) struct Omissions<'a> {
    /// They could not be audited.
    pub errors: &'a [String],
    /// They lie behind a link that was not followed.
    pub unexamined: &'a [String],
}

impl<'a> Omissions<'a> {
    fn all(self) -> impl Iterator<Item = &'a String> {
        self.errors.iter().chain(self.unexamined)
    }

    /// Each with its level, as SARIF and GitHub both name it.
    fn with_levels(self) -> impl Iterator<Item = (&'static str, &'a String)> {
        let errors = self.errors.iter().map(|it| ("error", it));
        errors.chain(self.unexamined.iter().map(|it| ("warning", it)))
    }
}

/// A report on many files. Each file's part is made by itself, so that its audit need not be kept.
pub(crate) trait Layout: Default {
    type Part: Send;

    fn part(path: &str, audit: &Audit) -> Self::Part;

    /// Takes the parts in order, and writes what it can.
    fn add(&mut self, part: Self::Part, out: &mut impl Write) -> io::Result<()>;

    fn finish(self, omissions: Omissions, out: &mut impl Write) -> io::Result<()>;
}

/// What `write` writes.
pub(crate) fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("a vector takes every write");
    bytes
}

/// "1 gap", "2 gaps".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The time of day, for what stays on a screen after it was measured.
pub(crate) fn clock() -> String {
    jiff::ZonedDateTime::now().strftime("%H:%M:%S").to_string()
}
