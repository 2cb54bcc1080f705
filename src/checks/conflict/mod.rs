//! `conflict`: two instructions that apply to one situation and cannot both be followed.

mod approval;
mod choice;
mod claim;
mod commands;
mod evidence;
mod figure;
mod findings;
mod gist;
mod index;
mod likeness;
mod neighbours;
mod order;
mod overlap;
mod polarity;
mod rarity;
mod scope;
mod section;
mod steps;
mod threshold;
mod trigger;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use findings::check;
pub(super) use section::Section;

use super::Subject;
use crate::language::{Frame, Place, Status};
use crate::ledger::{Origin, Unit};
use claim::Claim;
use evidence::{Opposition, Pair};

/// A rule is reported against at most this many earlier ones, or the findings would grow as a square.
const MOST_PER_RULE: usize = 5;
/// Pairs are judged on every core, so many at a time, unless they are too few to repay that.
const LARGEST_BATCH: usize = 50_000;
const WORTH_SHARING: usize = 400;

/// A unit of one of the files being compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    pub file: usize,
    pub unit: usize,
}

/// How alike two rules must be in wording to count as being about one thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wording {
    /// Term for term. Sentences written in one breath mostly complete each other.
    Same,
    /// A paraphrase will do.
    Any,
}

#[derive(Debug)]
struct Conflict {
    /// Every copy of each side, in order. The side that starts earlier is first.
    pub sides: [Vec<Site>; 2],
    /// What opposes what.
    pub cause: String,
}

#[derive(Debug, Default)]
struct Comparison {
    pub conflicts: Vec<Conflict>,
    /// Rules so like so many others that they were not compared with all.
    pub crowded: Vec<Site>,
}

pub(crate) fn examines(unit: &Unit) -> bool {
    (unit.is_instruction() || !unit.reading.frames.is_empty())
        && unit.reading.status == Status::InForce
}

/// Every claim of the files, and beside each the places where it is made.
/// `laid_out` holds, for each file, the frames that its lists and commands give.
fn gather<'a>(
    files: &[Subject<'a>],
    laid_out: &'a [Vec<(usize, Frame)>],
) -> (Vec<Claim<'a>>, Vec<Vec<Site>>) {
    let (mut claims, mut sites) = (Vec::new(), Vec::<Vec<Site>>::new());
    // Copies of a rule are compared once, and reported together.
    let mut known: FxHashMap<(usize, &Frame, Section, bool), std::ops::Range<usize>> =
        FxHashMap::default();
    for (file, subject) in files.iter().enumerate() {
        let units = &subject.ledger.units;
        let stated = units
            .iter()
            .enumerate()
            .flat_map(|(unit, it)| it.reading.frames.iter().map(move |frame| (unit, frame)));
        for (unit, frame) in stated.chain(laid_out[file].iter().map(|(unit, frame)| (*unit, frame)))
        {
            let is_command = units[unit].place == Place::Code;
            if !is_command && !examines(&units[unit]) {
                continue;
            }
            let is_statement = !is_command && !units[unit].is_instruction();
            let made = known
                .entry((file, frame, Section::of(subject, unit), is_statement))
                .or_insert_with_key(|(_, _, section, is_statement)| {
                    let first = claims.len();
                    claims.extend(Claim::all_of(frame, section, *is_statement, subject.rules));
                    first..claims.len()
                });
            sites.resize(claims.len(), Vec::new());
            sites[made.clone()].iter_mut().for_each(|copies| copies.push(Site { file, unit }));
        }
    }
    rarity::weigh(&mut claims);
    (claims, sites)
}

/// Compares the rules of the first file with each other and with those of the rest.
fn compare(files: &[Subject]) -> Comparison {
    let laid_out = |subject| [steps::frames(subject), commands::frames(subject)].concat();
    let laid_out: Vec<_> = files.iter().map(laid_out).collect();
    let (claims, sites) = gather(files, &laid_out);
    let candidates = index::candidates(&claims);
    let judge = |&(one, other): &(usize, usize)| {
        let (one, other) =
            if sites[one][0] > sites[other][0] { (other, one) } else { (one, other) };
        let firsts = (sites[one][0], sites[other][0]);
        Some((one, other, cause(files, firsts, [&claims[one], &claims[other]], claims.len())?))
    };
    let (mut conflicts, mut reported) = (BTreeMap::new(), BTreeMap::<Site, usize>::new());
    for batch in candidates.pairs.chunks(LARGEST_BATCH) {
        let opposed: Vec<_> = match batch.len() < WORTH_SHARING {
            true => batch.iter().filter_map(judge).collect(),
            false => batch.par_iter().filter_map(judge).collect(),
        };
        for (one, other, cause) in opposed {
            let firsts = (sites[one][0], sites[other][0]);
            let count = reported.entry(firsts.1).or_default();
            if *count < MOST_PER_RULE && !conflicts.contains_key(&firsts) {
                *count += 1;
                conflicts.insert(
                    firsts,
                    Conflict { sides: [sites[one].clone(), sites[other].clone()], cause },
                );
            }
        }
    }
    let crowded = candidates.crowded.iter().flat_map(|&claim| sites[claim].iter().copied());
    Comparison { conflicts: conflicts.into_values().collect(), crowded: crowded.collect() }
}

/// Why the claims at `sites` conflict, if they do. They are two of so many, `among`.
fn cause<'a>(
    files: &[Subject<'a>],
    sites: (Site, Site),
    [one, other]: [&Claim<'a>; 2],
    among: usize,
) -> Option<String> {
    if sites.0.file != 0 || one.is_titled_apart(other) || !are_separate(files, sites, one, other) {
        return None;
    }
    let (opposition, cause) = opposition(one, other, wording_needed(files, sites))?;
    let [first, second] = [sites.0, sites.1].map(|it| &files[it.file].ledger.units[it.unit]);
    let are_siblings = sites.0.file == sites.1.file && first.parent == second.parent;
    let pair = Pair { sides: [(one, first), (other, second)], opposition, are_siblings, among };
    pair.is_convincing().then_some(cause)
}

/// Whether the two are rules in their own right, and one is not the other's refinement.
fn are_separate(
    files: &[Subject],
    (first, second): (Site, Site),
    one: &Claim,
    other: &Claim,
) -> bool {
    let units = &files[first.file].ledger.units;
    if one.is_statement && other.is_statement {
        // Facts about different things look alike, so they must be of exactly one thing.
        return first != second
            && one.frame.subject == other.frame.subject
            && (!one.frame.subject.is_empty()
                || one.section.titles.first() == other.section.titles.first());
    }
    // "Use partials when:" holds only in the cases that it goes on to list.
    if [first, second].iter().any(|it| {
        files[it.file].ledger.units[it.unit].text.trim_end_matches('*').ends_with(" when:")
    }) {
        return false;
    }
    if first.file != second.file {
        return true;
    }
    if first == second {
        // Clauses of one sentence qualify each other, unless one flatly undoes what the other demands.
        let stated =
            !one.frame.implied && !other.frame.implied && one.frame.tokens != other.frame.tokens;
        let waives = one.frame.guard.needs() && other.frame.guard.waives() && one.takes_in(other);
        let reverses = one.force.forbids() != other.force.forbids()
            && one.takes_in(other)
            && other.takes_in(one)
            && !other.frame.refers_back;
        let measures =
            [one, other].map(|it| (it.frame.quantities.is_empty(), threshold::measured(it)));
        let relimits = measures[0] == measures[1] && !measures[0].0 && !measures[0].1.is_empty();
        return stated && (waives || reverses || relimits);
    }
    let (earlier, later) = (&units[first.unit], &units[second.unit]);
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

fn wording_needed(files: &[Subject], (first, second): (Site, Site)) -> Wording {
    let ledger = files[first.file].ledger;
    let in_one_breath = first.file == second.file && {
        let [earlier, later] = [first, second].map(|site| &ledger.units[site.unit]);
        *ledger.lines.lines_of(&earlier.span).end() >= ledger.first_line(second.unit)
            || (earlier.block == later.block && earlier.place == Place::ListItem)
    };
    let is_unfinished = [first, second].iter().any(|it| {
        let units = &files[it.file].ledger.units;
        units[it.unit].introduces()
            && units.get(it.unit + 1).is_some_and(|next| next.origin != Origin::Code)
    });
    if in_one_breath || is_unfinished { Wording::Same } else { Wording::Any }
}

fn opposition<'a>(
    one: &Claim<'a>,
    other: &Claim<'a>,
    wording: Wording,
) -> Option<(Opposition, String)> {
    use Opposition::*;
    let named = |kind, cause: Option<String>| Some((kind, cause?));
    if one.is_statement && other.is_statement {
        // Two facts must agree term for term in all but the point.
        return named(Limit, threshold::opposes(one, other, Wording::Same))
            .filter(|_| !one.is_apart_from(other, &[]))
            .or_else(|| named(Choice, choice::between_facts(one, other)));
    }
    let either_way = |kind, test: fn(&Claim<'a>, &Claim<'a>, Wording) -> Option<String>| {
        named(kind, test(one, other, wording).or_else(|| test(other, one, wording)))
    };
    let are_rules = !one.is_statement && !other.is_statement;
    either_way(Approval, approval::opposes)
        .filter(|_| are_rules)
        .or_else(|| named(Limit, threshold::opposes(one, other, wording)))
        .or_else(|| either_way(Polarity, polarity::opposes))
        .filter(|_| !one.is_apart_from(other, &[]))
        .or_else(|| named(Order, order::opposes(one, other, wording)))
        .or_else(|| either_way(Limit, trigger::opposes))
        .or_else(|| either_way(Limit, figure::opposes))
        .or_else(|| either_way(Choice, choice::opposes))
}
