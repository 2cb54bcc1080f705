//! Puts a unit into sentences, for the detail pane.

use std::ops::Range;

use super::plain_words;
use super::rich::Rich;
use super::session::Analysis;
use super::theme::ThemeRole;
use crate::arrival::Fate;
use crate::audit::{Audit, Suppressed};
use crate::language::Unread;
use crate::lints::enforcement::{Enforcement, Standing};
use crate::lints::gate::Decider;
use crate::lints::secret::masked_after;
use crate::lints::truth::{Truth, probes_in};
use crate::lints::{Finding, quoted};
use crate::rules::{FindingRule, Gate, Named, Severity, Stance};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// What a person needs in order to decide.
    Brief,
    /// Also how memcard came to it.
    Full,
}

pub(super) fn relation(finding: &Finding, unit: usize) -> &'static str {
    let is_original =
        finding.rule == FindingRule::Duplicate && finding.related.first() == Some(&unit);
    if is_original { "repeated on" } else { finding.rule.relation() }
}

/// The unit of this file that `finding` sets against `unit`, which may be on either side.
pub(super) fn opposite(analysis: &Analysis, finding: &Finding, unit: usize) -> Option<usize> {
    let (units, related) = (&analysis.audit.ledger.units, finding.other_side()?);
    let on_that_side = Some(unit) != finding.unit
        && units[unit].reading.frames == units[related].reading.frames
        && (unit == related || finding.rule == FindingRule::Conflict);
    if on_that_side { finding.unit } else { Some(related) }
}

/// Where the other side of `finding` is, and what it says.
pub(super) fn other_side<'a>(
    analysis: &'a Analysis,
    finding: &'a Finding,
    unit: usize,
) -> Option<(String, &'a str)> {
    if !matches!(finding.rule, FindingRule::Conflict | FindingRule::Duplicate) {
        return None;
    }
    if let Some(other) = &finding.elsewhere {
        return Some((format!("{}:{}", other.path, other.region.line), &other.text));
    }
    let (ledger, other) = (&analysis.audit.ledger, opposite(analysis, finding, unit)?);
    Some(((ledger.first_line(other) + 1).to_string(), &ledger.units[other].text))
}

/// Why each of `units` has its gate, and what is wrong with it; the riskiest first.
pub(super) fn details(analysis: &Analysis, units: Range<usize>, depth: Depth) -> Vec<Rich> {
    let several = units.len() > 1;
    let mut units: Vec<_> = units.collect();
    units.sort_by_key(|&unit| std::cmp::Reverse(analysis.risk(unit)));
    let mut lines = Vec::new();
    for unit in units {
        let text = &analysis.audit.ledger.units[unit].text;
        lines.extend(several.then(|| Rich::of(ThemeRole::Title, quoted(text))));
        lines.extend(problems(analysis, unit, depth));
        lines.extend(gate_line(&analysis.audit, unit, depth));
        lines.extend(circumstances(analysis, unit, depth));
        if depth == Depth::Full && analysis.audit.needs_review(unit) {
            lines.extend(workings(&analysis.audit, unit));
        }
    }
    lines
}

pub(super) fn severity_role(severity: Severity) -> ThemeRole {
    if severity == Severity::High { ThemeRole::Block } else { ThemeRole::Verify }
}

/// Why the unit is not in the chosen agent's first request, if it is not.
pub(super) fn absence(analysis: &Analysis, unit: usize) -> Option<(Fate, &str)> {
    Some(analysis.view()?.fate_of(&analysis.audit.ledger.units[unit].span))
        .filter(|it| it.0 != Fate::Loaded)
}

pub(super) fn finding_line(finding: &Finding, depth: Depth) -> Rich {
    let name = if depth == Depth::Full { format!(", {}", finding.rule) } else { String::new() };
    let words = capitalised(&plain_words::finding(finding.rule));
    let fix = finding.fix.as_ref().map(|it| format!(" Fix: {}.", it.title)).unwrap_or_default();
    Rich::of(severity_role(finding.severity), format!("{words} ({}{name})", finding.severity))
        .then(format!(": {}.", finding.cause))
        .and(ThemeRole::Accent, fix)
}

pub(super) fn dismissed_line(Suppressed { finding, reason, .. }: &Suppressed) -> Rich {
    let words = plain_words::finding(finding.rule);
    Rich::of(ThemeRole::Muted, format!("Dismissed ({words}): {reason}"))
}

/// "claude: all arrives", with a gauge where there is a budget.
pub(super) fn arrival(analysis: &Analysis) -> Option<Rich> {
    const CELLS: usize = 8;
    let (view, audit) = (analysis.view()?, &analysis.audit);
    let is_near = |percent| audit.arrival.as_ref().is_some_and(|it| percent >= it.near_percent);
    let role = match view.budgets.first() {
        _ if view.cut().is_some() => ThemeRole::Block,
        _ if view.fate != Fate::Loaded => ThemeRole::Verify,
        Some(budget) if is_near(budget.percent()) => ThemeRole::Verify,
        _ => ThemeRole::Muted,
    };
    let once = if view.is_draft { ", if exported" } else { "" };
    let gauge = view.budgets.first().map(|budget| {
        let full = (budget.percent() * CELLS / 100).min(CELLS);
        format!(" {}{} {}%", "█".repeat(full), "░".repeat(CELLS - full), budget.percent())
    });
    Some(Rich::of(
        role,
        format!(
            " {}{once}: {}{} ",
            view.agent,
            audit.arrival_in_words(view),
            gauge.unwrap_or_default()
        ),
    ))
}

fn problems(analysis: &Analysis, unit: usize, depth: Depth) -> Vec<Rich> {
    let line = |finding: &Finding| match other_side(analysis, finding, unit) {
        Some((place, text)) => {
            let line = if finding.elsewhere.is_none() { "line " } else { "" };
            let relation = capitalised(relation(finding, unit));
            let title = format!("{relation} {line}{place} ({})", finding.severity);
            Rich::of(severity_role(finding.severity), title).then(format!(
                ", {}: {}",
                quoted(text),
                finding.cause
            ))
        }
        None => finding_line(finding, depth),
    };
    let mut lines: Vec<_> = analysis.findings(unit).map(line).collect();
    if let Some((fate, why)) = absence(analysis, unit) {
        let title = analysis.view().map_or("", |view| &view.title);
        let title = Rich::of(ThemeRole::Verify, format!("In {title}, {}", fate.words()));
        lines.push(title.then(format!(": {why}")));
    }
    if let Some(gap) = analysis.gap(unit) {
        let state = match gap.closed {
            true => "It was accepted in review.",
            false => "Read it yourself, then accept it or reword it.",
        };
        let title = Rich::of(ThemeRole::Gap, "A gap.");
        lines.push(title.then(format!(" {}. {state}", capitalised(gap.cause.describe()))));
    }
    lines
}

pub(super) fn gate_line(audit: &Audit, index: usize, depth: Depth) -> Option<Rich> {
    let (unit, gating) = (&audit.ledger.units[index], &audit.gates[index]);
    if !gating.is_known() && !unit.is_instruction() {
        return unit.unread().is_none().then(|| Rich::plain(capitalised(&audit.reason(index))));
    }
    let label = Rich::of(gating.gate.into(), gating.gate.label());
    let has_stance = unit.is_instruction() || unit.unread() == Some(Unread::NotEnglish);
    let is_plain = depth == Depth::Brief && gating.decider == Decider::Rules;
    // A row of the user's own that matches and loses must say so.
    let has_custom = unit.reading.rows.iter().any(|it| audit.rules.rows[it.row].is_custom);
    if !is_plain || has_custom {
        let stance = if has_stance { format!(", {}", gating.stance) } else { String::new() };
        return Some(label.then(format!("{stance}: {}", audit.reason(index))));
    }
    let why = match gating.why(&unit.reading, &audit.rules) {
        _ if gating.is_unsure() => return None,
        Some(why) => why,
        None if gating.is_learned => "its wording is like that of other such lines",
        None => "no risk was recognised",
    };
    let effect = match (gating.gate, gating.stance) {
        _ if unit.unread().is_some() => " That is only a guess.",
        (Gate::Answer, _) => " An agent may just follow it.",
        _ if !has_stance => "",
        (_, Stance::Restricts) => " This line limits it.",
        (Gate::Block, _) => " This line allows it, and a person should decide.",
        _ => " This line allows it, and the agent should check first.",
    };
    Some(label.then(format!(": {why}.")).and(ThemeRole::Muted, effect))
}

/// How it checked out against the project, what holds it, and what a person has said of it.
fn circumstances(analysis: &Analysis, unit: usize, depth: Depth) -> Vec<Rich> {
    let audit = &analysis.audit;
    let mut lines = Vec::new();
    lines.extend(audit.is_rejected(unit).then(|| {
        Rich::of(ThemeRole::Problem, "Rejected")
            .then(": exports leave it out, but it is still in this file.")
    }));
    let note = audit.marks[unit].note.iter();
    lines.extend(note.map(|note| Rich::of(ThemeRole::Accent, "Note: ").then(note)));
    lines.extend(analysis.dismissed(unit).map(dismissed_line));
    for probe in probes_in(&audit.probes, &audit.ledger.units[unit].span) {
        let title = match probe.truth {
            Truth::Confirmed => Rich::of(ThemeRole::Answer, "Confirmed"),
            Truth::Unknown => Rich::of(ThemeRole::Gap, "Unconfirmed"),
            _ => continue,
        };
        lines.push(title.then(format!(": {}", probe.evidence)));
    }
    let is_news = |it: &&Enforcement| depth == Depth::Full || it.standing() != Standing::Advice;
    lines.extend(audit.enforcement_of(unit).filter(is_news).map(enforcement_line));
    lines
}

/// "Enforced: claude, enforced by the hook; ...", or why nothing can hold the rule.
fn enforcement_line(rule: &Enforcement) -> Rich {
    let agents = rule.holds.iter().map(|it| match it.in_words() {
        words if words == rule.standing().words() => format!("for {}", it.agent),
        words => format!("for {}, {words}", it.agent),
    });
    let detail =
        rule.why_advice().map_or_else(|| agents.collect::<Vec<_>>().join("; "), String::from);
    let role = match rule.standing() {
        Standing::Enforced => ThemeRole::Answer,
        Standing::Enforceable => ThemeRole::Accent,
        Standing::Advice => ThemeRole::Muted,
    };
    Rich::of(role, capitalised(&rule.standing().words())).then(format!(": {detail}"))
}

fn workings(audit: &Audit, index: usize) -> Vec<Rich> {
    let (unit, gating) = (&audit.ledger.units[index], &audit.gates[index]);
    let frames = unit.reading.frames.iter().map(|frame| {
        masked_after(&format!("Read as: {}", frame.in_words(&audit.rules.words)), &unit.text)
    });
    let checks: Vec<_> = audit.checked_by(index).map(|check| check.name()).collect();
    let checks = if checks.is_empty() { "nothing".to_owned() } else { checks.join(", ") };
    let (category, authority) = (gating.category.words(), gating.authority.words());
    let summary = format!("Category: {category} · authority: {authority} · examined by: {checks}");
    frames.chain([summary]).map(|it| Rich::of(ThemeRole::Muted, it)).collect()
}

pub(super) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
