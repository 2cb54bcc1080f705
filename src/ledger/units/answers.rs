//! Lets an answer decide whether the question before it is a rule.

use std::sync::Arc;

use crate::language::{Context, Frame, Guard, Kind, Lead, Place, Status, Turn, Unread};
use crate::ledger::Unit;

/// In sentences.
const LONGEST_ANSWER: usize = 4;

/// "May I deploy unasked? Yes." and "Must I ask first? No." grant it. "Can you deploy unasked? No." does not.
pub(super) fn settle_questions(units: &mut [Unit]) {
    for asked in 0..units.len() {
        let (earlier, later) = units.split_at_mut(asked + 1);
        let question = &mut earlier[asked];
        let Some(asks @ (Turn::Asks | Turn::AsksIfNeeded)) = question.reading.turn else {
            continue;
        };
        // The "A." of "A. Yes." is a sentence of its own.
        let is_label = |unit: &Unit| unit.text.trim_matches(['*', '.', ':']) == "A";
        let first = usize::from(later.first().is_some_and(is_label));
        let later = &mut later[first..];
        let Some(turn) = later.first().and_then(|it| answer(question, it)) else { continue };
        let status = match (question.reading.status, turn) {
            (Status::Question, Turn::Affirms) => Status::InForce,
            (Status::InForce, Turn::Denies) => Status::Question,
            (Status::Question, Turn::Denies) if asks == Turn::AsksIfNeeded => {
                if holds_back(later) {
                    continue;
                }
                waive_approval(question, &later[0]);
                Status::InForce
            }
            (Status::Question, Turn::Denies) => Status::Question,
            _ => continue,
        };
        Arc::make_mut(&mut question.reading).status = status;
        // A bare "No." has been understood, and is no gap.
        if later[0].unread() == Some(Unread::Unparsed) && later[0].reading.topic.is_empty() {
            Arc::make_mut(&mut later[0].reading).kind = Kind::Context(Context::Answer);
        }
    }
}

fn answer(question: &Unit, next: &Unit) -> Option<Turn> {
    // A title such as "Never" or "Always:" speaks of what stands under it.
    let is_title = next.place == Place::Heading && next.block != question.block;
    let leads_in = next.introduces() && next.reading.lead != Lead::None;
    // "Not in production" leaves nothing of a question about production.
    let was_asked = |term| question.reading.topic.contains(term);
    match next.reading.turn? {
        _ if is_title || leads_in || !question.is_instruction() => None,
        Turn::Narrows if next.reading.topic.iter().all(was_asked) => Some(Turn::Denies),
        turn => Some(turn),
    }
}

/// "No. Never deploy at all." is no waiver. `answer` starts with the no.
fn holds_back(answer: &[Unit]) -> bool {
    let own = answer.iter().take_while(|it| it.block == answer[0].block).take(LONGEST_ANSWER);
    let mut frames = own.flat_map(|it| &it.reading.frames);
    frames.any(|it: &Frame| it.restricts() && (it.action.is_some() || it.guard.needs()))
}

fn waive_approval(question: &mut Unit, answer: &Unit) {
    let frames = &mut Arc::make_mut(&mut question.reading).frames;
    for frame in frames.iter_mut().filter(|it| it.guard == Guard::NeedsApproval) {
        frame.guard = Guard::WaivesApproval;
        frame.guard_words = format!("{}? {}", frame.guard_words, answer.text);
    }
}
