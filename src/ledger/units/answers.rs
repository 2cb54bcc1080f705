//! Lets an answer decide whether the question before it is a rule.

use std::sync::Arc;

use crate::language::{Status, Turn};
use crate::ledger::Unit;

/// "May I deploy unasked? Yes." grants it, and "Can you deploy unasked? No." does not.
pub(super) fn settle_questions(units: &mut [Unit]) {
    for asked in 0..units.len() {
        let (question, rest) = (&units[asked], &units[asked + 1..]);
        if question.reading.turn != Some(Turn::Asks) || !question.is_instruction() {
            continue;
        }
        // The "A." of "A. Yes." is a sentence of its own.
        let answer = rest.iter().take(2).find(|it| it.text.trim_matches(['*', '.', ':']) != "A");
        let status = match (question.reading.status, answer.and_then(|it| it.reading.turn)) {
            (Status::Question, Some(Turn::Affirms)) => Status::InForce,
            (Status::InForce, Some(Turn::Denies)) => Status::Question,
            _ => continue,
        };
        Arc::make_mut(&mut units[asked].reading).status = status;
    }
}
