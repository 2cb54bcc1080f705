//! Turns the steps of a numbered list into the orders that they state.

use crate::checks::Subject;
use crate::language::{Frame, Order};
use crate::ledger::{Origin, Unit};

/// A step is ordered against this many of the steps before it.
const REACH: usize = 4;

/// For each numbered step, a frame that holds only its place after the earlier ones.
pub(super) fn frames(subject: &Subject) -> Vec<(usize, Frame)> {
    let units = &subject.ledger.units;
    let mut earlier: Vec<usize> = Vec::new();
    let mut frames = Vec::new();
    let opens_step = |(_, unit): &(usize, &Unit)| {
        unit.span.start == unit.block.start || unit.origin == Origin::Table
    };
    for (index, unit) in units.iter().enumerate().filter(opens_step) {
        let Some(number) = unit.step else { continue };
        if number == 0 || earlier.last().is_some_and(|&last| units[last].parent != unit.parent) {
            earlier.clear();
        }
        let in_procedure = unit.parent.is_none_or(|it| !units[it].reading.lists_rules());
        let is_step = |frame: &&Frame| {
            frame.action.is_some() && !frame.force.forbids() && frame.orders.is_empty()
        };
        let Some(frame) = unit
            .reading
            .frames
            .first()
            .filter(|it| in_procedure && unit.is_instruction() && is_step(it))
        else {
            continue;
        };
        let order = |&it: &usize| Order {
            first: units[it].reading.frames[0].deed(),
            then: frame.deed(),
            exclusive: false,
        };
        frames.push((
            index,
            Frame::of_orders(frame, earlier.iter().rev().take(REACH).map(order).collect()),
        ));
        earlier.push(index);
    }
    frames
}
