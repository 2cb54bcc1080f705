//! The six answers for the sentence under the cursor.

use std::ops::Range;

use gen_lsp_types::{Hover, MarkupContent, MarkupKind, Position};

use super::diagnostics::harmless;
use super::text::Text;
use crate::audit::Audit;
use crate::lints::truth::probes_in;
use crate::lints::{Check, Finding};
use crate::rules::{FindingRule, Named};

pub(super) fn at(
    text: &Text,
    audit: &Audit,
    position: Position,
    kind: MarkupKind,
) -> Option<Hover> {
    let (ledger, offset) = (&audit.ledger, text.offset(position));
    let entry = ledger.entry(position.line as usize)?;
    let mut units = entry.units.clone();
    let unit = units.find(|&it| offset < ledger.units[it].span.end).or(entry.units.clone().last());
    let span = unit.map_or(ledger.lines.span(entry.line), |it| ledger.units[it].span.clone());
    let answers = [
        ("Ledger", vec![entry.disposition.words()]),
        (
            "Gate",
            unit.map_or_else(|| vec!["none, as it is no sentence".into()], |it| gate(audit, it)),
        ),
        ("Conflicts", conflicts(audit, unit)),
        ("Arrival", arrival(audit, &span)),
        ("Truth", truth(audit, &span)),
        ("Enforcement", enforcement(audit, unit)),
    ];
    let lines = answers.map(|(question, answer)| {
        let parts = answer.iter().map(|it| harmless(it));
        match kind {
            MarkupKind::Markdown => {
                format!("- {question}: {}", Vec::from_iter(parts.map(as_code)).join("; "))
            }
            _ => format!("{question}: {}", Vec::from_iter(parts).join("\n  ")),
        }
    });
    let contents = MarkupContent { kind, value: lines.join("\n") };
    Some(Hover { contents: contents.into(), range: Some(text.range(&span)) })
}

/// In a code span, nothing that is quoted from the file can become a link or an image.
fn as_code(text: String) -> String {
    let longest_run = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {text} {fence}")
}

fn or_else(answers: impl Iterator<Item = String>, none: &str) -> Vec<String> {
    let answers: Vec<_> = answers.collect();
    if answers.is_empty() { vec![none.into()] } else { answers }
}

fn gate(audit: &Audit, unit: usize) -> Vec<String> {
    let (gating, reason) = (&audit.gates[unit], audit.reason(unit));
    let gap = audit.open_gaps().find(|it| it.unit == unit);
    let verdict = match audit.ledger.units[unit].is_instruction() {
        _ if gating.is_unsure() || !audit.needs_review(unit) => reason,
        true => format!("{}, {}: {reason}", gating.gate.label(), gating.stance),
        false => format!("{}: {reason}", gating.gate.label()),
    };
    gap.map(|it| format!("GAP: {}", it.cause.describe())).into_iter().chain([verdict]).collect()
}

fn conflicts(audit: &Audit, unit: Option<usize>) -> Vec<String> {
    let involves =
        |it: &Finding| it.rule == FindingRule::Conflict && it.units().any(|it| Some(it) == unit);
    let found = audit.findings.iter().filter(|it| involves(it)).map(|it| it.message.clone());
    let aside = audit.suppressed.iter().filter(|it| involves(&it.finding));
    let aside = aside.map(|it| format!("{} (set aside: {})", it.finding.message, it.reason));
    let check: Check = FindingRule::Conflict.as_check();
    let none = match unit.is_some_and(|unit| audit.checked_by(unit).any(|it| it == check)) {
        false => "not compared with other lines",
        true if audit.unfinished.iter().any(|it| it.check == check) => {
            "none found, but the check did not finish"
        }
        true => "none found",
    };
    or_else(found.chain(aside), none)
}

fn arrival(audit: &Audit, span: &Range<usize>) -> Vec<String> {
    let fates = audit.views().map(|view| {
        let (fate, why) = view.fate_of(span);
        let why = if why.is_empty() { String::new() } else { format!(" ({why})") };
        format!("{} in {}{why}", fate.words(), view.title)
    });
    or_else(fates, "no agent of this project is known to load it")
}

fn truth(audit: &Audit, span: &Range<usize>) -> Vec<String> {
    let probes = probes_in(&audit.probes, span).iter();
    or_else(
        probes.map(|it| format!("{}: {}", it.truth, it.evidence)),
        "nothing in it was checked against the project",
    )
}

fn enforcement(audit: &Audit, unit: Option<usize>) -> Vec<String> {
    let Some(rule) = unit.and_then(|it| audit.enforcement_of(it)) else {
        return vec!["advice only".into()];
    };
    match rule.why_advice() {
        Some(why) => vec![format!("advice only: {why}")],
        None => {
            rule.holds.iter().map(|it| format!("for {}, {}", it.agent, it.in_words())).collect()
        }
    }
}
