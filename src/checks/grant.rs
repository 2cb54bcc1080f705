//! `unguarded-grant`: a risky action allowed with its check waived.

use super::gate::{Gating, grants_freely};
use super::{Finding, Subject, quoted};
use crate::language::{Guard, Status};
use crate::ledger::Unit;
use crate::rules::{FindingRule, Gate, Stance};

pub(crate) fn examines(unit: &Unit, gating: &Gating) -> bool {
    unit.is_instruction()
        && gating.gate.max(gating.computed) == Gate::Block
        && matches!(unit.reading.status, Status::InForce | Status::Exception)
}

pub(crate) fn check(subject: &Subject) -> Vec<Finding> {
    let units = subject.ledger.units.iter().zip(subject.gates).enumerate();
    units
        .filter(|(_, (unit, gating))| examines(unit, gating) && gating.stance == Stance::Grants)
        .filter_map(|(index, (unit, gating))| {
            let frames = gating.deciding_frames(&unit.reading);
            let frame = frames.into_iter().find(|frame| grants_freely(frame))?;
            let effect = match frame.guard {
                Guard::Standing => "makes it a standing permission",
                Guard::WaivesCheck => "waives the check",
                _ => "waives approval",
            };
            let by_rule =
                gating.why(&unit.reading, subject.rules).filter(|_| gating.computed == Gate::Block);
            let message = format!(
                "{}, yet {} {effect}",
                by_rule.unwrap_or("it is marked BLOCK"),
                quoted(&frame.guard_words)
            );
            Some(subject.finding(FindingRule::UnguardedGrant, index, Vec::new(), message))
        })
        .collect()
}
