//! Turns the steps of a numbered list into the orders that they state.

use crate::checks::Subject;
use crate::language::{Frame, Order};

/// A step is ordered against this many of the steps before it.
const REACH: usize = 4;

/// For each numbered step, a frame that holds only its place after the earlier ones.
pub(super) fn frames(subject: &Subject) -> Vec<(usize, Frame)> {
    let units = &subject.ledger.units;
    let mut earlier: Vec<usize> = Vec::new();
    let mut frames = Vec::new();
    for (index, unit) in
        units.iter().enumerate().filter(|(_, unit)| unit.span.start == unit.block.start)
    {
        let Some(number) = unit.step else { continue };
        if number == 0 || earlier.last().is_some_and(|&last| units[last].parent != unit.parent) {
            earlier.clear();
        }
        let is_procedure = subject
            .ledger
            .ancestors(index)
            .next()
            .is_none_or(|it| !units[it].reading.lists_rules());
        let Some(frame) = unit
            .reading
            .frames
            .first()
            .filter(|it| !it.force.forbids() && it.orders.is_empty() && is_procedure)
        else {
            continue;
        };
        let before = earlier.iter().rev().take(REACH);
        let order = |&it: &usize| Order {
            first: units[it].reading.topic.clone(),
            then: unit.reading.topic.clone(),
            exclusive: false,
        };
        frames.push((index, Frame::of_orders(frame, before.map(order).collect())));
        earlier.push(index);
    }
    frames
}
