//! `duplicate`: an instruction that says what another already does.

use rustc_hash::FxHashMap;

use super::conflict::{self, Section};
use super::{Finding, Subject};
use crate::ledger::{Origin, Unit};
use crate::rules::FindingRule;

/// A step or a table row may rightly recur in another procedure or table, and a lead-in over another list.
pub(crate) fn examines(unit: &Unit) -> bool {
    unit.is_instruction()
        && conflict::examines(unit)
        && matches!(unit.origin, Origin::Body | Origin::Heading)
        && unit.step.is_none()
        && !unit.introduces()
}

pub(crate) fn check(subject: &Subject) -> Vec<Finding> {
    let mut copies: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, unit, _) in subject.gated_units().filter(|(_, unit, _)| examines(unit)) {
        let frames = &unit.reading.frames;
        // "Keep it short" means something else in each place.
        if frames.iter().any(|frame| frame.unresolved) || unit.reading.topic.len() < 2 {
            continue;
        }
        let meaning: Vec<_> = frames.iter().map(|frame| frame.meaning()).collect();
        let mut terms = unit.reading.names.clone();
        terms.sort_unstable();
        copies.entry((meaning, terms, Section::of(subject, index).scope)).or_default().push(index);
    }
    let repeated = copies.into_values().filter(|units| units.len() > 1);
    repeated
        .map(|mut units| {
            let second = units.remove(1);
            subject.finding(FindingRule::Duplicate, second, units, "both say the same".into())
        })
        .collect()
}
