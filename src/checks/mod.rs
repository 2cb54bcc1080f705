//! The gate, and one file for each family of findings: units in, findings out.

pub(crate) mod conflict;
pub(crate) mod examples;
pub(crate) mod gate;
pub(crate) mod grant;
pub(crate) mod loose_tag;

use crate::ledger::Ledger;
use crate::rules::{FindingRule, RuleSet, Severity, named_enum};

named_enum! {
    /// A check that examined an item.
    #[non_exhaustive]
    pub enum Check {
        /// It was tried against the gate table.
        Gate = "gate",
        /// It was compared with the file's other instructions.
        Conflict = "conflict",
        /// It was examined for a waived check.
        UnguardedGrant = "unguarded-grant",
        /// Its written tag was compared with its computed gate.
        GateTooLoose = "gate-too-loose",
    }
}

/// What the checks are given: a file's units, each with its gate.
pub(crate) struct Subject<'a> {
    pub ledger: &'a Ledger,
    pub gates: &'a [gate::Gating],
    pub rules: &'a RuleSet,
}

#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub rule: FindingRule,
    pub severity: Severity,
    pub unit: usize,
    /// The other side of a conflict, and any further copies of either side.
    pub related: Vec<usize>,
    /// What is wrong, for a reader who has the lines in front of them.
    pub cause: String,
    /// The same, quoting both sides where there are two.
    pub message: String,
}

impl Finding {
    pub fn units(&self) -> impl Iterator<Item = usize> + '_ {
        std::iter::once(self.unit).chain(self.related.iter().copied())
    }
}

impl Subject<'_> {
    fn finding(
        &self,
        rule: FindingRule,
        unit: usize,
        related: Vec<usize>,
        cause: String,
    ) -> Finding {
        let text = |unit: usize| quoted(&self.ledger.units[unit].text);
        let message = match related.first() {
            Some(&other) => format!("{} {} {}: {cause}", text(unit), rule.relation(), text(other)),
            None => cause.clone(),
        };
        let row = self.rules.finding(rule);
        let mut finding = Finding { rule, severity: row.severity, unit, related, cause, message };
        if finding.units().any(|unit| self.gates[unit].is_gated()) {
            finding.severity = row.severity_when_gated.unwrap_or(row.severity);
        }
        finding
    }
}

/// `text` in quotation marks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 140;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("\"{}…\"", text[..cut].trim_end()),
        None => format!("\"{text}\""),
    }
}
