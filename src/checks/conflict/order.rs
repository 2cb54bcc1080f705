//! Two rules put the same steps in opposite orders.

use super::Wording;
use super::claim::{Claim, Terms};
use super::gist::{FULL, Gist, Idea};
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
    let undoes = |mine: &Terms, theirs: &Terms| {
        mine.iter().any(|term| claim.is(Word::UndoingVerb, term) && !theirs.contains(term))
    };
    let differ = (is_distinct(one, other) && is_distinct(other, one))
        || undoes(one, other) != undoes(other, one);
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
    // "Take another snapshot afterwards" leaves room for one before.
    if one.frame.additive || other.frame.additive || own_case(one, other) && own_case(other, one) {
        return None;
    }
    let mut pairs = orders(one).flat_map(|mine| orders(other).map(move |theirs| (mine, theirs)));
    let (Ordered { order: mine, .. }, Ordered { order: theirs, .. }) =
        pairs.find(|&(mine, theirs)| {
            !may_repeat(one, mine.order, theirs.order)
                && (reversed(one, mine.order, theirs.order)
                    || (wording == Wording::Any && is_paraphrase(one, mine, theirs)))
        })?;
    let steps = [mine, theirs].into_iter().flat_map(|it| it.first.iter().chain(&it.then));
    // What the opening says is scope, though the step may say it too.
    let values: Terms = steps
        .map(String::as_str)
        .filter(|&it| {
            !one.has_after(&["in", "on", "for"], it) && !other.has_after(&["in", "on", "for"], it)
        })
        .collect();
    (!one.is_apart_from(other, &values))
        .then(|| format!("one puts \"{mine}\", the other \"{theirs}\""))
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
            && order.first.first().is_some_and(|it| it != "read")
            && !has(&order.first, Word::MakingVerb)
            && step(claim, &order.then).iter().any(|it| claim.is(Word::ChangingVerb, it))
    };
    !mine.exclusive && !theirs.exclusive && (checks_a_change(mine) || checks_a_change(theirs))
}

/// The two steps of an order, each less what it shares with the other.
pub(super) fn step_gists<'a>(claim: &Claim<'a>, order: &'a Order) -> [Gist<'a>; 2] {
    let [first, then] = [&order.first, &order.then].map(|terms| Gist::of_terms(claim, terms));
    [(&first, &then), (&then, &first)].map(|(step, other)| {
        let mut own =
            step.only(|idea| !claim.is(Word::Completion, idea.term) && !other.has_word(idea));
        // "Before any change": a vague word is all that some steps have.
        let is_vague = own.telling().next().is_none();
        for idea in &mut own.ideas {
            if claim.is(Word::ChangingVerb, idea.term) || (is_vague && idea.weight > 0.0) {
                idea.weight = FULL;
            }
        }
        own
    })
}

fn step_likeness(claim: &Claim, mine: &Gist, theirs: &Gist) -> f32 {
    let likeness = Likeness::of(mine, theirs);
    // "Outline the article" and "proofread the article"; "reload nginx" and "reload the page".
    let is_verb =
        |idea: &Idea| claim.is(Word::PlainVerb, idea.term) || claim.is(Word::NounVerb, idea.term);
    let shares_a_word = mine.telling().any(|idea| theirs.has_word(idea));
    let differ = (!shares_a_word || [mine, theirs].iter().all(|step| step.telling().count() <= 2))
        && likeness
            .one
            .own()
            .any(|mine| likeness.other.own().any(|it| is_verb(it) == is_verb(mine)));
    let undoes = likeness
        .one
        .own()
        .chain(likeness.other.own())
        .any(|it| claim.is(Word::UndoingVerb, it.term));
    match differ
        || (undoes && shares_a_word)
        || likeness.shared() < 0.45
        // A long step shares a word with most others.
        || (likeness.least() < 0.2 && likeness.most() < 0.7)
        || likeness.is_other_kind() && likeness.least() >= 0.5
    {
        true => 0.0,
        false => (likeness.most() * 2.0 + likeness.least()) / 3.0,
    }
}

fn is_paraphrase<'a>(claim: &Claim, mine: Ordered<'_, 'a>, theirs: Ordered<'_, 'a>) -> bool {
    let ([a, b], [c, d]) = (mine.steps, theirs.steps);
    let like = |mine: &Gist<'a>, theirs: &Gist<'a>| step_likeness(claim, mine, theirs);
    if [mine.order, theirs.order].iter().any(|it| it.first.is_empty() || it.then.is_empty()) {
        // "Happy path first" and "happy path last".
        let is_reversed = || like(a, d).max(like(b, c)) >= 0.7 && like(a, c) + like(b, d) == 0.0;
        let is_insisted = mine.order.exclusive && theirs.order.exclusive;
        return is_insisted && (is_reversed() || are_contrary(a, c) || are_contrary(b, d));
    }
    let is_hollow =
        |it: &Order| it.first.iter().chain(&it.then).all(|term| claim.is(Word::FaintVerb, term));
    if !a.touches(d) || !b.touches(c) || is_hollow(mine.order) || is_hollow(theirs.order) {
        return false;
    }
    // What both put first, or both put last, is no sign of a reversal.
    let less = |step: &Gist<'a>, twin: &Gist| step.only(|idea| !twin.has_word(idea));
    let [a, b, c, d] = [less(a, c), less(b, d), less(c, a), less(d, b)];
    let (crossed, straight) = ([like(&a, &d), like(&b, &c)], like(&a, &c) + like(&b, &d));
    let sum = crossed[0] + crossed[1];
    let shared = Likeness::of(&a, &d).shared() + Likeness::of(&b, &c).shared();
    let is_evident = (sum >= 0.8 && shared >= 2.0) || (sum >= 1.15 && shared >= 1.1);
    crossed[0].min(crossed[1]) >= 0.3 && is_evident && sum > straight * 1.5
}

/// An order with the gists of its steps.
#[derive(Clone, Copy)]
struct Ordered<'c, 'a> {
    order: &'a Order,
    steps: &'c [Gist<'a>; 2],
}

fn orders<'c, 'a>(claim: &'c Claim<'a>) -> impl Iterator<Item = Ordered<'c, 'a>> {
    claim.frame.orders.iter().zip(&claim.steps).map(|(order, steps)| Ordered { order, steps })
}

/// "The oldest ticket first" and "the newest ticket first".
fn are_contrary(mine: &Gist, theirs: &Gist) -> bool {
    let is_opposed =
        mine.ideas.iter().any(|idea| theirs.ideas.iter().any(|it| it.is_contrary_to(idea)));
    is_opposed && Likeness::of(mine, theirs).shared() >= 0.75
}
