//! The rows of the ledger. Colour and words go to what needs a person; the rest recedes.

use std::ops::Range;

use super::describe::{absence, other_side, relation, severity_role};
use super::plain_words;
use super::rich::Rich;
use super::session::Analysis;
use super::theme::ThemeRole;
use crate::arrival::Fate;
use crate::language::{Context, Kind, Status, Unread};
use crate::ledger::{Disposition, Origin};
use crate::lints::enforcement::{Enforcement, Standing};
use crate::lints::gate::Decider;
use crate::lints::truth::{Truth, probes_in};
use crate::rules::{Gate, Named, Stance};
use crate::store::Decision;

/// The width of the marks and the gate at the start of a row.
pub(super) const BADGE_WIDTH: usize = 10;
const SEPARATOR: &str = " · ";

/// How much a row says of a line that needs nobody.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    Quiet,
    /// For the line that a person is on.
    Full,
}

type Remark = (ThemeRole, String);

/// The strictest gate among `units`, and what there is to say of the riskiest.
pub(super) fn of_units(analysis: &Analysis, units: Range<usize>, voice: Voice) -> Option<Rich> {
    let unit = units.clone().rev().max_by_key(|&unit| analysis.risk(unit))?;
    let audit = &analysis.audit;
    // A gap has a mark of its own, so here it gives way to any gate that asks for care.
    let strictness = |unit: usize| match is_ungated_gap(analysis, unit) {
        true => (Gate::Answer, true, true),
        false => (audit.gates[unit].gate, false, audit.needs_review(unit)),
    };
    let strictest = units.clone().max_by_key(|&unit| strictness(unit))?;
    let mut remarks = problems(analysis, unit);
    remarks.extend(nature(analysis, unit, voice));
    remarks.extend(extras(analysis, unit, voice));
    let others = units.clone().filter(|&it| it != unit && analysis.needs_attention(it)).count();
    remarks.extend((others > 0).then(|| (ThemeRole::Text, format!("{others} more"))));
    let probes = units.flat_map(|it| probes_in(&audit.probes, &audit.ledger.units[it].span));
    remarks.extend(match probes.map(|it| it.truth).max() {
        Some(Truth::Unknown) => Some((ThemeRole::Muted, "unconfirmed".into())),
        Some(Truth::Confirmed) if voice == Voice::Full => {
            Some((ThemeRole::Answer, "confirmed".into()))
        }
        _ => None,
    });
    let badge = marks(analysis, unit).join(&gate_label(analysis, strictest, voice));
    Some(remarks.iter().enumerate().fold(badge, |row, (position, (role, text))| {
        row.and(ThemeRole::Muted, if position > 0 { SEPARATOR } else { "" }).and(*role, text)
    }))
}

/// Problem and decision. Each has a character, so colour is never the only signal.
pub(super) fn marks(analysis: &Analysis, unit: usize) -> Rich {
    let problem = match analysis.findings(unit).map(|finding| finding.severity).max() {
        Some(severity) => Rich::of(severity_role(severity), "!"),
        None if analysis.has_open_gap(unit) => Rich::of(ThemeRole::Gap, "?"),
        None => Rich::plain(" "),
    };
    match analysis.audit.marks[unit].decision {
        Some(Decision::Accepted) => problem.and(ThemeRole::Muted, "✓ "),
        Some(Decision::Rejected) => problem.and(ThemeRole::Problem, "✗ "),
        None => problem.then("  "),
    }
}

pub(super) fn badge(analysis: &Analysis, unit: usize) -> Rich {
    marks(analysis, unit).join(&gate_label(analysis, unit, Voice::Full))
}

fn is_ungated_gap(analysis: &Analysis, unit: usize) -> bool {
    let gating = &analysis.audit.gates[unit];
    // A guess that unread text is harmless must not look like a pass.
    let is_guess = gating.gate == Gate::Answer && gating.decider == Decider::Rules;
    analysis.gap(unit).is_some() && (is_guess || !gating.is_known())
}

fn gate_label(analysis: &Analysis, unit: usize, voice: Voice) -> Rich {
    let (audit, mark) = (&analysis.audit, &analysis.audit.marks[unit]);
    let (role, label) = match audit.gates[unit].gate {
        _ if is_ungated_gap(analysis, unit) => (ThemeRole::Gap, "UNSURE"),
        _ if !audit.needs_review(unit) => (ThemeRole::Muted, ""),
        Gate::Answer if voice == Voice::Quiet && mark.gate.is_none() => {
            (ThemeRole::Muted, if mark.is_decided() { "" } else { "·" })
        }
        Gate::VerifyFirst => (ThemeRole::Verify, "VERIFY"),
        gate => (gate.into(), gate.label()),
    };
    let is_loud = voice == Voice::Full || analysis.needs_attention(unit);
    Rich::of(if is_loud { role } else { ThemeRole::Muted }, format!("{label:7}"))
}

fn problems(analysis: &Analysis, unit: usize) -> Vec<Remark> {
    let mut remarks = Vec::new();
    remarks
        .extend(analysis.audit.is_rejected(unit).then(|| (ThemeRole::Problem, "rejected".into())));
    // What is true of the whole file is said once, above it.
    let absence = absence(analysis, unit)
        .filter(|it| it.0 == Fate::Cut || analysis.view().is_some_and(|view| view.fate != it.0));
    remarks.extend(absence.map(|(fate, _)| (ThemeRole::Verify, fate.words())));
    for finding in analysis.findings(unit).take(3) {
        let words = match other_side(analysis, finding, unit) {
            Some((place, _)) => {
                format!("{} {}", relation(finding, unit), shortened(&place, analysis))
            }
            None => plain_words::finding(finding.rule),
        };
        remarks.push((severity_role(finding.severity), words));
    }
    remarks.dedup();
    remarks
}

/// "ship.md:3", with its folder only if the open file has that name too.
fn shortened(place: &str, analysis: &Analysis) -> String {
    let own = analysis.audit.facts.place.as_ref().and_then(|it| it.1.file_name()?.to_str());
    let parts: Vec<_> = place.split(['/', '\\']).collect();
    let is_namesake = parts.last().and_then(|it| it.split(':').next()) == own;
    parts[parts.len().saturating_sub(1 + usize::from(is_namesake))..].join("/")
}

/// What kind of line it is.
fn nature(analysis: &Analysis, index: usize, voice: Voice) -> Option<Remark> {
    let audit = &analysis.audit;
    let (unit, gating) = (&audit.ledger.units[index], &audit.gates[index]);
    let gap = if analysis.has_open_gap(index) { ThemeRole::Gap } else { ThemeRole::Muted };
    let (role, text) = match unit.reading.kind {
        Kind::Unread(Unread::NotEnglish) => (gap, "not English"),
        Kind::Unread(Unread::MaybeRule) => (gap, "may be a rule"),
        Kind::Unread(_) => (gap, "not understood"),
        _ if gating.is_unsure() => (gap, "may be risky"),
        _ if analysis.gap(index).is_some() => (gap, "not fully checked"),
        _ if gating.gate > Gate::Answer => {
            let is_loud = gating.stance == Stance::Grants && analysis.is_unreviewed(index);
            (
                if is_loud { ThemeRole::Text } else { ThemeRole::Muted },
                plain_words::gated(audit, index),
            )
        }
        _ if voice == Voice::Quiet || analysis.is_problem(index) => return None,
        Kind::Instruction if gating.is_known() => (ThemeRole::Muted, "harmless"),
        Kind::Instruction => (ThemeRole::Muted, "no risk seen"),
        Kind::Context(_) if unit.origin == Origin::Heading => (ThemeRole::Muted, "heading"),
        Kind::Context(Context::Description | Context::Topic) if unit.origin == Origin::Comment => {
            (ThemeRole::Muted, "comment")
        }
        Kind::Context(context) => (ThemeRole::Muted, context.label()),
    };
    Some((role, text.into()))
}

fn extras(analysis: &Analysis, index: usize, voice: Voice) -> Vec<Remark> {
    let audit = &analysis.audit;
    let (unit, gating) = (&audit.ledger.units[index], &audit.gates[index]);
    let is_spoken_of = unit.is_instruction() && (voice == Voice::Full || gating.is_gated());
    let is_judged =
        gating.judged().is_some() || analysis.findings(index).any(|it| it.judged.is_some());
    let standing = audit.enforcement_of(index).map(Enforcement::standing);
    let extras = [
        (is_spoken_of && unit.origin == Origin::Heading, "rule in a heading"),
        (standing == Some(Standing::Enforced), "enforced"),
        (standing == Some(Standing::Enforceable), "enforceable"),
        // That a rule of style is advice goes without saying.
        (standing == Some(Standing::Advice) && gating.gate == Gate::Block, "advice only"),
        (is_spoken_of && unit.reading.status == Status::Superseded, "no longer in force"),
        (is_spoken_of && unit.reading.status == Status::Example, "example"),
        (is_spoken_of && unit.reading.status == Status::Question, "question"),
        (matches!(gating.decider, Decider::Override(_)), "overridden"),
        (is_judged, "judged"),
        (audit.read_by_judge.get(index) == Some(&false), "not judged"),
        (analysis.dismissed(index).next().is_some(), "dismissed"),
        (audit.marks[index].note.is_some(), "note"),
    ];
    extras.iter().filter(|it| it.0).map(|it| (ThemeRole::Muted, it.1.into())).collect()
}

/// For a line on which no unit starts.
pub(super) fn of_disposition(disposition: Disposition) -> Rich {
    let text = match disposition {
        Disposition::BecameItem
        | Disposition::MergedIntoItem
        | Disposition::ConsumedAsSectionHeading => "continued".into(),
        Disposition::DroppedBelowMinChars => "too short".into(),
        other => other.words(),
    };
    Rich::plain(" ".repeat(BADGE_WIDTH)).and(ThemeRole::Muted, text)
}

/// For a line that has findings outside any sentence.
pub(super) fn of_loose_findings(analysis: &Analysis, line: usize) -> Option<Rich> {
    let role = severity_role(analysis.loose_findings(line).map(|it| it.severity).max()?);
    let mut names: Vec<_> =
        analysis.loose_findings(line).map(|it| plain_words::finding(it.rule)).collect();
    names.dedup();
    Some(Rich::of(role, format!("{:BADGE_WIDTH$}{}", "!", names.join(SEPARATOR))))
}

/// Without the remarks that do not fit whole. A plus stands for any that called for attention.
pub(super) fn fitted(mut row: Rich, width: u16) -> Rich {
    let mut hides_more = false;
    while row.width() + 2 * usize::from(hides_more) > width.into()
        && let Some(cut) = row.text.rfind(SEPARATOR)
        // The badge of a harmless line is a dot too.
        && row.text[..cut].chars().count() > BADGE_WIDTH
    {
        let mut dropped = row.layers.iter().filter(|it| it.0.start >= cut);
        hides_more |= dropped.any(|it| !matches!(it.1, ThemeRole::Muted | ThemeRole::Answer));
        row.text.truncate(cut);
        row.layers.retain(|it| it.0.start < cut);
    }
    if hides_more { row.and(ThemeRole::Title, " +") } else { row }
}

/// Two rows as one, under the badge of the first.
pub(super) fn joined(first: Rich, second: &Rich) -> Rich {
    let remarks: String = second.text.chars().skip(BADGE_WIDTH).collect();
    let role = if second.text.starts_with('!') { ThemeRole::Problem } else { ThemeRole::Muted };
    let has_both = !remarks.is_empty() && first.text.chars().count() > BADGE_WIDTH;
    first.and(ThemeRole::Muted, if has_both { SEPARATOR } else { "" }).and(role, remarks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_remark_stays_in_a_narrow_row() {
        let row = Rich::plain("!    ·    conflicts with api/CLAUDE.md:1 · note");
        assert!(fitted(row, 30).text.contains("conflicts with"));
    }
}
