//! Stage 2: says whether two propositions oppose each other, and measures what else is known of
//! them.

use super::clause::Clause;
use super::opposition::{self, Opposition, threshold};
use super::proposition::{Proposition, Wording};
use super::similarity::Similarity;
use crate::language::Place;
use crate::ledger::{Origin, Unit};
use crate::rules::named_enum;

/// Sentences this alike are about one thing, wherever they stand.
const ALL_BUT_THE_SAME: f32 = 0.9;
const MAX_TERSE_WORDS: usize = 9;

named_enum! {
    /// `rules/conflict_weights.toml` explains each.
    pub(super) enum Feature {
        Prior = "prior",
        Loose = "loose",
        Limit = "limit",
        Approval = "approval",
        Order = "order",
        SoleChoice = "sole_choice",
        SentenceSimilarity = "sentence_similarity",
        SharedWeight = "shared_weight",
        UnsharedWords = "unshared_words",
        Length = "length",
        MayRefine = "may_refine",
        Universal = "universal",
        Describes = "describes",
        Implied = "implied",
        Step = "step",
        MidParagraph = "mid_paragraph",
        Code = "code",
        Scoped = "scoped",
        Qualified = "qualified",
        Heading = "heading",
        LeadIn = "lead_in",
    }
}

pub(super) struct Features {
    /// What opposes what, in words.
    pub cause: String,
    /// The two sentences are in nearly the same words.
    pub is_near_copy: bool,
    /// They choose, with different verbs, things that no table knows for rivals.
    pub is_a_guess: bool,
    /// A feature of one side may come twice, and then counts twice.
    pub values: Vec<(Feature, f32)>,
}

/// Two propositions that may apply to one situation.
pub(super) struct Pair<'p, 'a> {
    pub earlier: &'p Proposition<'a>,
    pub later: &'p Proposition<'a>,
}

impl<'p, 'a> Pair<'p, 'a> {
    /// `None` if their titles keep them apart, or if one is part of the other.
    pub fn new(one: &'p Proposition<'a>, other: &'p Proposition<'a>) -> Option<Self> {
        let is_in_order = one.clause.first_copy() <= other.clause.first_copy();
        let (earlier, later) = if is_in_order { (one, other) } else { (other, one) };
        (!earlier.is_titled_apart(later) && are_separate(earlier, later))
            .then_some(Self { earlier, later })
    }

    /// `None` if nothing opposes them.
    pub fn features(&self) -> Option<Features> {
        let (one, other) = (self.earlier, self.later);
        let units = [one.clause.unit, other.clause.unit];
        let are_siblings = one.clause.first_copy().file == other.clause.first_copy().file
            && units[0].parent == units[1].parent;
        let wording = wording_needed(one.clause, other.clause);
        let exact = opposition::between(one, other, wording);
        let is_loose = exact.is_none();
        let may_be_loose = wording == Wording::Any && !are_siblings;
        let (kind, cause) =
            exact.or_else(|| may_be_loose.then(|| opposition::loosely(one, other))?)?;
        let wholes = [one, other].map(|it| it.vector_of(&it.clause.unit.reading.topic));
        let sentences = Similarity::of(&wholes[0], &wholes[1]);
        let is_near_copy = !is_loose
            && sentences.least() >= ALL_BUT_THE_SAME
            && !units.iter().any(|it| it.introduces());

        let is_terse = |unit: &Unit| unit.text.split_whitespace().count() <= MAX_TERSE_WORDS;
        // Instructions that are written side by side mostly refine each other. A terse one has no
        // room to, and a second limit, a waived approval or a rival choice is no refinement.
        let may_refine = are_siblings
            && !units.into_iter().all(is_terse)
            && !matches!(kind, Opposition::Limit | Opposition::Approval | Opposition::Choice);
        let unshared = sentences.one.own().count().min(sentences.other.own().count());
        let are_rivals = one
            .choices
            .families
            .iter()
            .any(|it| other.choices.families.iter().any(|theirs| theirs.number == it.number));
        let is_sole_choice = kind == Opposition::Choice
            && !are_siblings
            && are_rivals
            && [one, other].iter().any(|it| it.frame.universal || it.frame.exclusive);
        let is_listed = are_rivals
            || one.choices.version.is_some()
            || [one, other].iter().all(|it| !it.choices.questions.is_empty());
        let is_a_guess =
            kind == Opposition::Choice && !is_listed && one.frame.verb != other.frame.verb;
        let log = |count: usize| (count as f32).ln_1p();
        let mut values = vec![
            (Feature::Prior, 1.0),
            (Feature::Loose, f32::from(is_loose)),
            (Feature::Limit, f32::from(kind == Opposition::Limit)),
            (Feature::Approval, f32::from(kind == Opposition::Approval)),
            (Feature::Order, f32::from(kind == Opposition::Order)),
            (Feature::SoleChoice, f32::from(is_sole_choice)),
            (Feature::SentenceSimilarity, sentences.least()),
            (Feature::SharedWeight, Similarity::of(&one.vector, &other.vector).shared().min(3.0)),
            (Feature::UnsharedWords, log(unshared)),
            (Feature::Length, log(units[0].reading.topic.len().max(units[1].reading.topic.len()))),
            (Feature::MayRefine, f32::from(may_refine)),
        ];
        values.extend([one, other].into_iter().flat_map(|it| of_one_side(it, are_siblings)));
        Some(Features { cause, is_near_copy, is_a_guess, values })
    }
}

/// How far it is a whole, unconditional instruction that can be read by itself.
fn of_one_side(proposition: &Proposition, are_siblings: bool) -> [(Feature, f32); 10] {
    let (frame, unit) = (proposition.frame, proposition.clause.unit);
    let signs = [
        (Feature::Universal, frame.universal),
        (Feature::Describes, proposition.describes()),
        (Feature::Implied, frame.implied),
        (Feature::Step, unit.step.is_some()),
        (Feature::MidParagraph, unit.span.start > unit.block.start),
        (Feature::Code, unit.origin == Origin::Code),
        (Feature::Scoped, !are_siblings && !proposition.section.scope.is_empty()),
        (Feature::Qualified, frame.qualified || frame.defeasible || frame.exception.is_some()),
        (Feature::Heading, unit.place == Place::Heading),
        (Feature::LeadIn, unit.introduces()),
    ];
    signs.map(|(feature, holds)| (feature, f32::from(holds)))
}

/// Whether the two are instructions in their own right, and one is not the other's refinement.
fn are_separate(one: &Proposition, other: &Proposition) -> bool {
    let clauses = [one.clause, other.clause];
    let [first, second] = clauses.map(Clause::first_copy);
    if first != second && is_a_copy(one.clause.unit, other.clause.unit) {
        return false;
    }
    if one.is_statement && other.is_statement {
        // Facts about different things look alike, so they must be of exactly one thing.
        return first != second
            && one.frame.subject == other.frame.subject
            && (!one.frame.subject.is_empty()
                || one.section.titles.first() == other.section.titles.first());
    }
    if clauses.iter().any(|it| it.lists_cases) {
        return false;
    }
    if first.file != second.file {
        return true;
    }
    if first == second {
        // Clauses of one sentence qualify each other, unless one flatly undoes what the other
        // demands.
        let stated =
            !one.frame.implied && !other.frame.implied && one.frame.tokens != other.frame.tokens;
        let waives = one.frame.precondition.needs()
            && other.frame.precondition.waives()
            && one.takes_in(other);
        let reverses = one.force.forbids() != other.force.forbids()
            && one.takes_in(other)
            && other.takes_in(one)
            && !other.frame.refers_back;
        let measures =
            [one, other].map(|it| (it.frame.quantities.is_empty(), threshold::measured(it)));
        let relimits = measures[0] == measures[1] && !measures[0].0 && !measures[0].1.is_empty();
        return stated && (waives || reverses || relimits);
    }
    let [earlier, later] = clauses.map(|it| it.unit);
    let is_child = later.parent == Some(first.unit) && earlier.place != Place::Heading;
    // The steps of a procedure do not contradict its own numbering.
    let numbered = usize::from(one.frame.implied) + usize::from(other.frame.implied);
    let are_steps = earlier.step.is_some()
        && later.step.is_some()
        && (numbered == 2
            || (numbered == 1
                && earlier.parent == later.parent
                && one.frame.orders.len().min(other.frame.orders.len()) > 0));
    !is_child && !are_steps
}

/// The clauses of "use X, not Y" oppose those of its copy, as they would each other.
fn is_a_copy(one: &Unit, other: &Unit) -> bool {
    fn words(unit: &Unit) -> impl Iterator<Item = char> {
        unit.text.trim_end_matches(['.', '*']).chars().filter(|it| !"*_`".contains(*it))
    }
    let acts =
        |unit: &Unit| Vec::from_iter(unit.reading.frames.iter().map(|it| (it.force, it.action)));
    one.reading.topic == other.reading.topic
        && words(one).eq(words(other))
        && acts(one) == acts(other)
}

fn wording_needed(earlier: &Clause, later: &Clause) -> Wording {
    let in_one_item =
        earlier.unit.block == later.unit.block && earlier.unit.place == Place::ListItem;
    let in_one_breath = earlier.first_copy().file == later.first_copy().file
        && (earlier.last_line >= later.first_line || in_one_item);
    if in_one_breath || earlier.is_unfinished || later.is_unfinished {
        Wording::Same
    } else {
        Wording::Any
    }
}
