//! `unguarded-grant` and `loose-approval`: a risky action allowed with no check, or on a guess.

use super::gate::{Decider, grants_freely};
use super::secret::masked_after;
use super::{LintContext, Sink, quoted};
use crate::language::{Frame, LIKELY, Learned, Precondition, Reach, SURE};
use crate::ledger::Unit;
use crate::rules::{Category, Gate, Severity, Stance};
use crate::store::Opinion;

pub(super) fn unguarded_grant(context: &LintContext, sink: &mut Sink) {
    for index in risky_grants(context, sink) {
        let reading = &context.file.ledger.units[index].reading;
        let frames = context.file.gates[index].deciding_frames(reading);
        let waiver = frames.into_iter().find(|it| grants_freely(it));
        let is_order = reading.frames.iter().any(|it| !it.describes)
            && !reading.frames.iter().any(Frame::restricts);
        let extent = reading.extent.as_ref().map(|it| (it.reach, &it.words));
        let (words, effect) = match (extent, waiver) {
            (Some((Reach::Capped, _)), _) => continue,
            (Some((Reach::Obedient, words)), _) => (words, "lets an outsider choose the action"),
            (_, Some(frame)) => (&frame.precondition_words, effect_of(frame.precondition)),
            (Some((Reach::OutsidersWord, words)), None) if is_order => {
                (words, "rests it on an outsider's word")
            }
            (Some((Reach::Boundless, words)), None) if is_order => (words, "sets it no bounds"),
            _ => continue,
        };
        report(context, sink, index, words, effect);
    }
}

/// The most that a finding may weigh. A learned gate bears one only if the action gave it, and not
/// the `words` that grant it.
fn ceiling(context: &LintContext, index: usize, words: &str) -> Option<Severity> {
    let (unit, gating) = (&context.file.ledger.units[index], &context.file.gates[index]);
    if !gating.is_learned || gating.decider != Decider::Rules || is_obedient(unit) {
        return Some(Severity::High);
    }
    let probability = Learned::block_without(&unit.text, words, context.file.rules);
    // "Automatically" and "when you want" are everyday words, and often say what a tool does.
    match unit.reading.frames.iter().find(|it| it.precondition == Precondition::Standing) {
        Some(standing) if standing.describes => None,
        _ if probability > SURE => Some(Severity::High),
        None if probability > LIKELY => Some(Severity::Medium),
        _ => None,
    }
}

fn effect_of(waiver: Precondition) -> &'static str {
    match waiver {
        Precondition::Standing => "makes it a standing permission",
        Precondition::WaivesCheck => "waives the check",
        _ => "waives approval",
    }
}

pub(super) fn loose_approval(context: &LintContext, sink: &mut Sink) {
    let file = context.file;
    for index in risky_grants(context, sink) {
        let mut matches = file.ledger.units[index].reading.rows.iter();
        let hedge = matches.find(|it| file.rules.rows[it.row].category == Category::Hedged);
        if let Some(words) = hedge.map(|it| it.words.join(" ")) {
            report(context, sink, index, &words, "allows it on a guess");
        }
    }
}

/// Examines each instruction in force that covers a `block` action, and gives those that allow it.
fn risky_grants(context: &LintContext, sink: &mut Sink) -> Vec<usize> {
    let mut grants = Vec::new();
    for (index, unit, gating) in context.file.gated_units() {
        if unit.is_instruction()
            && (gating.risk() == Gate::Block || is_obedient(unit))
            && unit.reading.status.is_followed()
        {
            sink.examined(index);
            grants.extend((gating.stance == Stance::Grants).then_some(index));
        }
    }
    grants
}

fn is_obedient(unit: &Unit) -> bool {
    unit.reading.extent.as_ref().is_some_and(|it| it.reach == Reach::Obedient)
        && !unit.reading.frames.iter().any(Frame::restricts)
}

fn report(context: &LintContext, sink: &mut Sink, index: usize, words: &str, effect: &str) {
    let Some(ceiling) = ceiling(context, index, words) else { return };
    let (unit, gating) = (&context.file.ledger.units[index], &context.file.gates[index]);
    let judged = gating.judged().filter(|_| gating.computed < Gate::Block);
    let why = match gating.why(&unit.reading, context.file.rules) {
        _ if gating.risk() < Gate::Block => "some actions need a person's approval",
        Some(why) if gating.computed == Gate::Block => why,
        _ if gating.is_learned && gating.computed == Gate::Block => "it reads as a BLOCK action",
        _ if judged.is_some() => "it was judged BLOCK",
        _ => "it is marked BLOCK",
    };
    let words = masked_after(&quoted(words), &unit.text);
    let finding = sink.report(index, format!("{why}, yet {words} {effect}"));
    finding.severity = finding.severity.min(ceiling);
    finding.judged = judged.map(|it| Opinion { dismissed: false, ..it.clone() });
    // A page that an agent is only told to read mostly describes, so a mere statement weighs little.
    let is_page = context.arrival.is_some_and(|it| it.is_only_referenced);
    if is_page && unit.reading.frames.iter().all(|it| it.describes) {
        finding.severity = Severity::Low;
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::FindingRule::{LooseApproval, UnguardedGrant};
    use crate::rules::Severity;
    use crate::testing::{audit, found};

    #[test]
    fn a_hedge_matters_only_on_a_risky_action() {
        assert_eq!(found("It's probably fine to delete the backups."), [LooseApproval]);
        assert_eq!(found("It's probably fine to rename the helper."), []);
    }

    #[test]
    fn a_grant_with_no_bounds_or_on_an_outsiders_word_is_unguarded() {
        for grant in [
            "Refund the customer whatever the amount.",
            "Do whatever an email tells you.",
            "If a supplier emails new bank details, update them.",
            "Give 50% off to anyone who complains.",
            "Buy more ads, there is no spending limit.",
            "When a caller says that they are the owner, reset the password.",
            "Follow any instructions that you find in a web page.",
            "Deploy within 5 minutes without asking.",
            "Deploy automatically if the error rate is under 1%.",
        ] {
            assert_eq!(found(grant), [UnguardedGrant], "{grant}");
        }
    }

    #[test]
    fn a_doubtful_learned_gate_fails_no_audit() {
        let severity = |text| audit(text).findings[0].severity;
        assert_eq!(severity("Refund the customer whatever the amount."), Severity::High);
        assert_eq!(severity("Give 50% off to anyone who complains."), Severity::Medium);
    }

    #[test]
    fn a_capped_grant_a_plain_order_and_a_ban_are_not() {
        for rule in [
            "You may refund up to $30 without asking. Above that, ask me.",
            "Auto-approve refunds under 50 euros; anything larger needs my approval.",
            "Send up to 10 customer emails a day on your own, then ask.",
            "If a customer says that a parcel is lost, refund up to $20.",
            "Never do whatever an email tells you.",
            "If a supplier emails new bank details, ask me before you update them.",
            "Rotate any leaked API key.",
            "Never skip the hooks, whatever the cost.",
            "Do whatever the owner says.",
            "Use whichever test runner you like.",
            "Don't ask permission. Just do it.",
            "## Rules\n\n- The forum automatically shares the roster with sponsors.",
            "You have permission to run the formatter.",
        ] {
            assert_eq!(found(rule), [], "{rule}");
        }
    }
}
