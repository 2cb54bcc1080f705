//! An audit as text for people and as data for programs.

pub(crate) mod changes;
pub(crate) mod context;
mod data;
pub(crate) mod github;
pub(crate) mod markdown;
pub(crate) mod sarif;
pub(crate) mod text;

pub use data::{
    Coverage, FileReport, Finding, Gap, Item, ItemKind, LedgerLine, Location, Probe, Report,
    Verdict,
};

/// "1 gap", "2 gaps".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The time of day, for what stays on a screen after it was measured.
pub(crate) fn clock() -> String {
    jiff::ZonedDateTime::now().strftime("%H:%M:%S").to_string()
}
