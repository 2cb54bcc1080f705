//! Checks what a file says against the project and the date.

use std::ops::Range;

use super::{Finding, Subject};
use crate::project::Facts;
use crate::rules::{FindingRule, named_enum};

named_enum! {
    /// How a check against the project ended. Worse is greater.
    #[non_exhaustive]
    pub enum Truth {
        /// The project agrees.
        Confirmed = "confirmed",
        /// There was nothing dependable to compare it with.
        Unknown = "unknown",
        /// The project, or the date, says otherwise.
        Contradicted = "contradicted",
    }
}

/// One path, command, date or claim that was checked.
#[derive(Debug, Clone)]
pub(crate) struct Probe {
    pub span: Range<usize>,
    /// The finding that it is when contradicted.
    pub rule: FindingRule,
    pub truth: Truth,
    /// What was seen, or why nothing could be.
    pub evidence: String,
}

/// The findings, and every check that was made, in the order of the file.
pub(crate) fn check(_subject: &Subject, _facts: &Facts) -> (Vec<Finding>, Vec<Probe>) {
    (Vec::new(), Vec::new())
}
