//! An amount with its unit and its bound.

use std::fmt;

use crate::rules::Term;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    AtMost,
    AtLeast,
    Exactly,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Quantity {
    pub bound: Bound,
    /// In millionths of the dimension's unit, so that it compares exactly.
    pub amount: i64,
    /// "Under 80" leaves out 80 itself.
    pub strict: bool,
    /// "time", "size", or the thing counted. [`Term::NOTHING`] for a bare number.
    pub dimension: Term,
    /// It says which cases the rule is for ("refunds over $100"), and sets no limit itself.
    pub selects: bool,
    pub written: String,
}

impl Quantity {
    pub const UNIT: i64 = 1_000_000;
    /// The dimension of a time of day, in minutes since midnight.
    pub const CLOCK: Term = Term::CLOCK;
    /// The dimension of "two reviewers".
    pub const APPROVALS: Term = Term::APPROVALS;

    pub fn is_bare(&self) -> bool {
        self.dimension == Term::NOTHING
    }

    /// The amounts that satisfy it.
    pub fn range(&self) -> (i64, i64) {
        let margin = i64::from(self.strict);
        match self.bound {
            Bound::AtMost => (i64::MIN, self.amount - margin),
            Bound::AtLeast => (self.amount.saturating_add(margin), i64::MAX),
            Bound::Exactly => (self.amount, self.amount),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.range().0 <= other.range().1 && other.range().0 <= self.range().1
    }

    /// What a ban on these amounts leaves.
    pub fn complement(&self) -> Option<Self> {
        let bound = match self.bound {
            Bound::AtMost => Bound::AtLeast,
            Bound::AtLeast => Bound::AtMost,
            Bound::Exactly => return None,
        };
        Some(Self { bound, strict: !self.strict, ..self.clone() })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bound = match (self.bound, self.strict) {
            (Bound::AtMost, _) if self.dimension == Self::CLOCK => "before ",
            (Bound::AtLeast, _) if self.dimension == Self::CLOCK => "from ",
            (Bound::AtMost, true) => "under ",
            (Bound::AtMost, false) => "at most ",
            (Bound::AtLeast, true) => "over ",
            (Bound::AtLeast, false) => "at least ",
            (Bound::Exactly, _) => "",
        };
        write!(formatter, "{bound}{}", self.written)
    }
}
