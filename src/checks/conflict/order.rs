//! Two rules put the same steps in opposite orders.

use super::claim::{Claim, Terms};
use crate::language::Order;
use crate::rules::Word;

/// What tells a step from others. "Run the tests" and "write the tests" are both about tests.
pub(super) fn step<'a>(claim: &Claim, terms: &'a [String]) -> Terms<'a> {
    let idle = [Word::HavingVerb, Word::HollowVerb, Word::Completion];
    let terms =
        terms.iter().map(String::as_str).filter(|term| !idle.iter().any(|&it| claim.is(it, term)));
    let sharp: Terms = terms.clone().filter(|term| !claim.is(Word::Vague, term)).collect();
    if sharp.is_empty() { terms.collect() } else { sharp }
}

/// How many terms two steps share; none if each also has a verb or a command of its own.
fn likeness(claim: &Claim, one: &Terms, other: &Terms) -> usize {
    let shared = one.iter().filter(|term| other.contains(term)).count();
    let is_distinct = |mine: &Terms, theirs: &Terms| {
        let is_verb = |term: &&&str| {
            claim.is(Word::PlainVerb, term) || claim.is(Word::NounVerb, term) || term.contains(' ')
        };
        mine.iter()
            .filter(|term| !theirs.contains(term))
            .any(|term| is_verb(&term) && (mine.first() == Some(term) || term.contains(' ')))
    };
    let differ = is_distinct(one, other) && is_distinct(other, one);
    if shared * 2 >= one.len().min(other.len()) && !differ { shared } else { 0 }
}

pub(super) fn opposes(one: &Claim, other: &Claim) -> Option<String> {
    // "When loading ..." and "when clearing ...".
    let own_case = |one: &Claim, other: &Claim| {
        let is_step = |term: &String| {
            one.frame.orders.iter().any(|it| it.first.contains(term) || it.then.contains(term))
        };
        one.frame.conditions.iter().any(|term| {
            !is_step(term) && !other.mentions(term) && one.setting.contains(&term.as_str())
        })
    };
    if own_case(one, other) && own_case(other, one) {
        return None;
    }
    let mut pairs = one
        .frame
        .orders
        .iter()
        .flat_map(|mine| other.frame.orders.iter().map(move |theirs| (mine, theirs)));
    let (mine, theirs) = pairs.find(|(mine, theirs)| reversed(one, mine, theirs))?;
    Some(format!("one puts \"{mine}\", the other \"{theirs}\""))
}

fn reversed(claim: &Claim, mine: &Order, theirs: &Order) -> bool {
    let [a, b, c, d] =
        [&mine.first, &mine.then, &theirs.first, &theirs.then].map(|terms| step(claim, terms));
    let like = |one, other| likeness(claim, one, other);
    let within = |part: &Terms, whole: &Terms| part.iter().all(|term| whole.contains(term));
    let opposed = match (like(&a, &d), like(&b, &c)) {
        (0, 0) => false,
        // "Tests first" against "tests only after ...": one side names no second step.
        (_, 0) => {
            (mine.then.is_empty() && within(&a, &d) && theirs.exclusive)
                || (theirs.first.is_empty() && within(&d, &a) && mine.exclusive)
        }
        (0, _) => {
            (theirs.then.is_empty() && within(&c, &b) && mine.exclusive)
                || (mine.first.is_empty() && within(&b, &c) && theirs.exclusive)
        }
        _ => true,
    };
    // Tests can be run both before and after a change.
    let is_check = |step: &Terms, written: &[String]| {
        step.iter().any(|it| claim.is(Word::Repeatable, it))
            && !written.iter().any(|it| claim.is(Word::MakingVerb, it))
    };
    let is_change = |step: &Terms| step.iter().any(|it| claim.is(Word::ChangingVerb, it));
    let repeats = (is_check(&a, &mine.first) && is_change(&b))
        || (is_check(&c, &theirs.first) && is_change(&d));
    opposed
        && like(&a, &d) + like(&b, &c) > like(&a, &c) + like(&b, &d)
        && (mine.exclusive || theirs.exclusive || !repeats)
}
