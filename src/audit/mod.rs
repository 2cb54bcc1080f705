//! Runs the lints over one file, and sums up its coverage and posture.

mod coverage;
mod file_context;
mod judged;
mod meaning;
mod posture;
mod result;
mod run;
mod suppression;
mod unfinished;

pub(crate) use coverage::{Gap, Strictness};
pub(crate) use file_context::{Companion, FileContext, Lookalike, Suppressions};
pub(crate) use meaning::Meaning;
pub(crate) use posture::CardPosture;
pub use posture::Posture;
pub(crate) use result::{Audit, NOT_CHECKED, Suppressed, Suppressor};

#[cfg(test)]
mod tests;
