//! Two rules put the same steps in opposite orders.

use super::Wording;
use super::claim::{Claim, Terms};
use super::gist::{Gist, Idea};
use super::likeness::Likeness;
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

pub(super) fn opposes<'a>(one: &Claim<'a>, other: &Claim<'a>, wording: Wording) -> Option<String> {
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
    let (mine, theirs) = pairs.find(|(mine, theirs)| {
        !may_repeat(one, mine, theirs)
            && (reversed(one, mine, theirs)
                || (wording == Wording::Any && is_paraphrase(one, mine, other, theirs)))
    })?;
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
    opposed && like(&a, &d) + like(&b, &c) > like(&a, &c) + like(&b, &d)
}

/// Tests can be run both before and after a change.
fn may_repeat(claim: &Claim, mine: &Order, theirs: &Order) -> bool {
    let has = |terms: &[String], class| terms.iter().any(|it| claim.is(class, it));
    let checks_a_change = |order: &Order| {
        has(&order.first, Word::Repeatable)
            && !has(&order.first, Word::MakingVerb)
            && step(claim, &order.then).iter().any(|it| claim.is(Word::ChangingVerb, it))
    };
    !mine.exclusive && !theirs.exclusive && (checks_a_change(mine) || checks_a_change(theirs))
}

/// The two steps of an order, each less what it shares with the other.
pub(super) fn step_gists<'a>(claim: &Claim<'a>, order: &'a Order) -> [Gist<'a>; 2] {
    let [first, then] = [&order.first, &order.then].map(|terms| Gist::of_terms(claim, terms));
    [(&first, &then), (&then, &first)].map(|(step, other)| {
        let mut own = step.only(|idea| {
            !claim.is(Word::Completion, idea.term)
                && other.ideas.iter().all(|it| it.root != idea.root)
        });
        // "Before any change": a vague word is all that some steps have.
        own.ideas
            .iter_mut()
            .filter(|it| claim.is(Word::ChangingVerb, it.term))
            .for_each(|it| it.weight = 1.0);
        own
    })
}

fn step_likeness(claim: &Claim, likeness: &Likeness) -> f32 {
    // "Outline the article" and "proofread the article"; "reload nginx" and "reload the page".
    let is_verb =
        |idea: &Idea| claim.is(Word::PlainVerb, idea.term) || claim.is(Word::NounVerb, idea.term);
    let differ =
        likeness.one.own().any(|mine| likeness.other.own().any(|it| is_verb(it) == is_verb(mine)));
    let overlap = (likeness.most() * 2.0 + likeness.least()) / 3.0;
    match () {
        () if likeness.shared() < 0.45 || likeness.is_other_kind() => 0.0,
        () if differ && likeness.shared() < 1.5 => 0.0,
        () => overlap,
    }
}

fn is_paraphrase<'a>(
    one: &Claim<'a>,
    mine: &'a Order,
    other: &Claim<'a>,
    theirs: &'a Order,
) -> bool {
    let ([a, b], [c, d]) = (step_gists(one, mine), step_gists(other, theirs));
    let like = |mine, theirs| step_likeness(one, &Likeness::of(mine, theirs));
    let (crossed, straight) = ([like(&a, &d), like(&b, &c)], like(&a, &c) + like(&b, &d));
    let is_open = |order: &Order| order.first.is_empty() || order.then.is_empty();
    if is_open(mine) || is_open(theirs) {
        // "Happy path first" and "happy path last".
        let is_insisted = mine.exclusive && theirs.exclusive;
        return is_insisted && crossed[0].max(crossed[1]) >= 0.7 && straight == 0.0;
    }
    let sum = crossed[0] + crossed[1];
    crossed[0].min(crossed[1]) >= 0.25 && sum >= 0.8 && sum > straight * 1.5
}
