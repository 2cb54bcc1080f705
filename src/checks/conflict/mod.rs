//! `conflict`: two instructions that apply to one situation and cannot both be followed.

mod approval;
mod choice;
mod claim;
mod findings;
mod index;
mod order;
mod polarity;
mod steps;
mod threshold;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub(super) use claim::Section;
pub(crate) use findings::check;

use super::Subject;
use crate::language::{Frame, Status};
use crate::ledger::Unit;
use claim::Claim;

/// A unit of one of the files being compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    pub file: usize,
    pub unit: usize,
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
    unit.is_instruction() && unit.reading.status == Status::InForce
}

/// Compares the rules of the first file with each other and with those of the rest.
fn compare(files: &[Subject]) -> Comparison {
    let steps: Vec<_> = files.iter().map(steps::frames).collect();
    let (mut claims, mut sites) = (Vec::new(), Vec::<Vec<Site>>::new());
    // Copies of a rule are compared once, and reported together.
    let mut known: FxHashMap<(usize, &Frame, Section), std::ops::Range<usize>> =
        FxHashMap::default();
    for (file, subject) in files.iter().enumerate() {
        let units = &subject.ledger.units;
        let stated = units
            .iter()
            .enumerate()
            .flat_map(|(unit, it)| it.reading.frames.iter().map(move |frame| (unit, frame)));
        for (unit, frame) in stated
            .chain(steps[file].iter().map(|(unit, frame)| (*unit, frame)))
            .filter(|&(unit, _)| examines(&units[unit]))
        {
            let made = known.entry((file, frame, Section::of(subject, unit))).or_insert_with_key(
                |(_, _, section)| {
                    let first = claims.len();
                    claims.extend(Claim::all_of(frame, section, subject.rules));
                    first..claims.len()
                },
            );
            sites.resize(claims.len(), Vec::new());
            sites[made.clone()].iter_mut().for_each(|copies| copies.push(Site { file, unit }));
        }
    }
    let candidates = index::candidates(&claims);
    let mut conflicts = BTreeMap::new();
    for (mut one, mut other) in candidates.pairs {
        if sites[one][0] > sites[other][0] {
            (one, other) = (other, one);
        }
        let firsts = (sites[one][0], sites[other][0]);
        if firsts.0.file != 0
            || conflicts.contains_key(&firsts)
            || !are_separate(files, firsts, &claims[one], &claims[other])
        {
            continue;
        }
        if let Some(cause) = opposition(&claims[one], &claims[other]) {
            conflicts.insert(
                firsts,
                Conflict { sides: [sites[one].clone(), sites[other].clone()], cause },
            );
        }
    }
    let crowded = candidates.crowded.iter().flat_map(|&claim| sites[claim].iter().copied());
    Comparison { conflicts: conflicts.into_values().collect(), crowded: crowded.collect() }
}

/// Whether the two are rules in their own right, and one is not the other's refinement.
fn are_separate(
    files: &[Subject],
    (first, second): (Site, Site),
    one: &Claim,
    other: &Claim,
) -> bool {
    if first.file != second.file {
        return true;
    }
    let ledger = files[first.file].ledger;
    let (earlier, later) = (&ledger.units[first.unit], &ledger.units[second.unit]);
    if first == second {
        // Clauses of one sentence qualify each other, unless one flatly waives what the other demands.
        return one.frame.guard.needs() != other.frame.guard.needs()
            && !one.frame.implied
            && !other.frame.implied
            && one.takes_in(other)
            && other.takes_in(one);
    }
    let is_child =
        later.parent == Some(first.unit) && earlier.place != crate::language::Place::Heading;
    let are_steps = earlier.step.is_some()
        && later.step.is_some()
        && earlier.parent == later.parent
        && (one.frame.implied && other.frame.implied);
    !is_child && !are_steps
}

fn opposition(one: &Claim, other: &Claim) -> Option<String> {
    let either_way =
        |test: fn(&Claim, &Claim) -> Option<String>| test(one, other).or_else(|| test(other, one));
    let cause = either_way(approval::opposes)
        .or_else(|| order::opposes(one, other))
        .or_else(|| threshold::opposes(one, other))
        .or_else(|| either_way(polarity::opposes));
    match cause {
        Some(cause) => (!one.is_apart_from(other, &[])).then_some(cause),
        None => choice::opposes(one, other),
    }
}
