//! A change to the text that would resolve a finding.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Safety {
    /// Keeps the meaning, so it may be applied unasked.
    Safe,
    /// Changes what the file says, so its author must see it first.
    Suggested,
}

#[derive(Debug, Clone)]
pub(crate) struct Fix {
    pub safety: Safety,
    /// An order, such as "write `src/Main.rs`".
    pub title: String,
    pub edits: Vec<Edit>,
}
