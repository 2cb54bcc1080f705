//! `conflict`: two instructions that cannot both be followed.

use std::collections::BTreeMap;

use super::{Finding, Subject};
use crate::language::{Force, Frame, Status};
use crate::ledger::Unit;
use crate::rules::FindingRule;

pub(crate) fn examines(unit: &Unit) -> bool {
    unit.is_instruction() && unit.reading.status == Status::InForce
}

pub(crate) fn check(subject: &Subject) -> Vec<Finding> {
    let units = &subject.ledger.units;
    let mut by_action: BTreeMap<&str, Vec<(usize, &Frame)>> = BTreeMap::new();
    for (index, unit) in units.iter().enumerate().filter(|(_, unit)| examines(unit)) {
        for frame in &unit.reading.frames {
            if let Some(action) = &frame.action {
                by_action.entry(action).or_default().push((index, frame));
            }
        }
    }
    let mut findings = Vec::new();
    for frames in by_action.values() {
        for (position, &(later, second)) in frames.iter().enumerate() {
            for &(earlier, first) in frames[..position].iter().filter(|it| it.0 != later) {
                if let Some(how) = opposition(first, second).or_else(|| opposition(second, first)) {
                    findings.push(subject.finding(
                        FindingRule::Conflict,
                        later,
                        vec![earlier],
                        how.into(),
                    ));
                }
            }
        }
    }
    findings
}

fn opposition(one: &Frame, other: &Frame) -> Option<&'static str> {
    let same = one.objects == other.objects
        && one.complements == other.complements
        && one.subject == other.subject;
    if !same || one.exception.is_some() || other.force.forbids() {
        None
    } else if one.guard.needs() && other.guard.waives() {
        Some("one needs approval, one waives it")
    } else {
        let plain = one.conditions == other.conditions && !one.guard.needs();
        (plain && one.force == Force::MustNot).then_some("one forbids what the other allows")
    }
}
