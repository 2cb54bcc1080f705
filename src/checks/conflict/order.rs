//! Two rules put the same steps in opposite orders.

use super::claim::{Claim, Terms};
use crate::language::Order;
use crate::rules::Word;

/// What tells a step from others. "Run the tests" and "write the tests" are both about tests.
pub(super) fn step<'a>(claim: &Claim, terms: &'a [String]) -> Terms<'a> {
    let telling =
        |term: &&str| !claim.is(Word::HavingVerb, term) && !claim.is(Word::HollowVerb, term);
    let terms = terms.iter().map(String::as_str).filter(telling);
    let sharp: Terms = terms.clone().filter(|term| !claim.is(Word::Vague, term)).collect();
    if sharp.is_empty() { terms.collect() } else { sharp }
}

/// How many terms two steps share, if they share at least half of the shorter's.
fn likeness(one: &Terms, other: &Terms) -> usize {
    let shared = one.iter().filter(|term| other.contains(term)).count();
    if shared * 2 >= one.len().min(other.len()) { shared } else { 0 }
}

pub(super) fn opposes(one: &Claim, other: &Claim) -> Option<String> {
    let mut pairs = one
        .frame
        .orders
        .iter()
        .flat_map(|mine| other.frame.orders.iter().map(move |theirs| (mine, theirs)));
    let (mine, theirs) = pairs.find(|(mine, theirs)| reversed(one, mine, other, theirs))?;
    Some(format!("one puts \"{mine}\", the other \"{theirs}\""))
}

fn reversed(one: &Claim, mine: &Order, other: &Claim, theirs: &Order) -> bool {
    let [a, b, c, d] =
        [&mine.first, &mine.then, &theirs.first, &theirs.then].map(|terms| step(one, terms));
    let (crossed, straight) =
        ((likeness(&a, &d), likeness(&b, &c)), likeness(&a, &c) + likeness(&b, &d));
    let exclusive = mine.exclusive || theirs.exclusive;
    // Tests can be run both before and after a change.
    let repeats = one.frame.action == other.frame.action
        && one.thing == other.thing
        && one.frame.action.as_ref().is_some_and(|it| one.is(Word::Repeatable, it));
    let opposed = match crossed {
        (0, 0) => false,
        // "Tests first" against "tests only after ...": one side names no second step.
        (_, 0) => {
            b.is_empty() && theirs.exclusive && a.len() == crossed.0 && one.action_agrees(other)
        }
        (0, _) => {
            d.is_empty() && mine.exclusive && c.len() == crossed.1 && one.action_agrees(other)
        }
        _ => true,
    };
    opposed && crossed.0 + crossed.1 > straight && (exclusive || !repeats)
}

impl Claim<'_> {
    fn action_agrees(&self, other: &Self) -> bool {
        self.takes_in_act(other) || other.takes_in_act(self)
    }
}
