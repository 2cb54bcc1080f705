//! GitHub Actions workflow commands, which annotate a pull request.

use std::io::{self, Write};

use super::text::problem_counts;
use super::{Finding, Location};
use crate::audit::Audit;
use crate::checks::secret::masked;
use crate::document::visible;
use crate::rules::Severity;

pub(crate) fn write(
    out: &mut impl Write,
    audits: &[(String, Audit)],
    errors: &[String],
) -> io::Result<()> {
    for (path, audit) in audits {
        for finding in Finding::all_of(path, audit) {
            let command = match finding.severity {
                Severity::High => "error",
                Severity::Medium => "warning",
                Severity::Low => "notice",
            };
            let Location { line, end_line, .. } = finding.location;
            let place = format!("file={},line={line},endLine={end_line}", property(path));
            writeln!(
                out,
                "::{command} {place},title=memcard {}::{}",
                finding.rule,
                data(&finding.message)
            )?;
        }
        let first_gap = audit.open_gaps().next().map(|gap| audit.ledger.first_line(gap.unit) + 1);
        if first_gap.is_some() || !audit.suppressed.is_empty() || audit.has_nothing_to_examine() {
            let summary =
                format!("{}: {}", audit.posture().label(), problem_counts(audit).join(", "));
            writeln!(
                out,
                "::notice file={},line={},title=memcard coverage::{summary}",
                property(path),
                first_gap.unwrap_or(1)
            )?;
        }
    }
    errors.iter().try_for_each(|error| writeln!(out, "::error title=memcard::{}", data(error)))
}

/// Line breaks are spelled out, so nothing can start a command of its own. `##[` would, anywhere.
fn data(text: &str) -> String {
    visible(&masked(text)).replace('%', "%25").replace("##[", "# #[")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
