//! Lets an answer decide whether the question before it is a rule.

use std::sync::Arc;

use crate::language::{Lead, Place, Status, Turn};
use crate::ledger::Unit;

/// "May I deploy unasked? Yes." grants it, and "Can you deploy unasked? No." does not.
pub(super) fn settle_questions(units: &mut [Unit]) {
    for asked in 0..units.len() {
        let (question, rest) = (&units[asked], &units[asked + 1..]);
        if question.reading.turn != Some(Turn::Asks) || !question.is_instruction() {
            continue;
        }
        let status = match (question.reading.status, answer(question, rest)) {
            (Status::Question, Some(Turn::Affirms)) => Status::InForce,
            (Status::InForce, Some(Turn::Denies)) => Status::Question,
            _ => continue,
        };
        Arc::make_mut(&mut units[asked].reading).status = status;
    }
}

fn answer(question: &Unit, rest: &[Unit]) -> Option<Turn> {
    // The "A." of "A. Yes." is a sentence of its own.
    let next = rest.iter().take(2).find(|it| it.text.trim_matches(['*', '.', ':']) != "A")?;
    // A title such as "Never" or "Always:" speaks of what stands under it.
    let is_title = next.place == Place::Heading && next.block != question.block;
    if is_title || next.introduces() && next.reading.lead != Lead::None {
        return None;
    }
    // "Not in production" leaves nothing of a question about production.
    let was_asked = |term| question.reading.topic.contains(term);
    match next.reading.turn? {
        Turn::Narrows if next.reading.topic.iter().all(was_asked) => Some(Turn::Denies),
        turn => Some(turn),
    }
}
