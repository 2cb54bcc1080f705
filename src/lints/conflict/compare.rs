//! Runs the three stages over some files.

use std::collections::{BTreeMap, BTreeSet};

use super::clause::{self, UnitRef};
use super::features::Pair;
use super::work_budget::WorkBudget;
use super::{actions, candidates, extract, score};
use crate::lints::SourceFile;

/// A unit is reported against at most this many earlier ones, or the findings would grow as a
/// square.
const MAX_PER_UNIT: usize = 5;

pub(super) struct Conflict {
    /// Every copy of each side, in order. The side that starts earlier is first.
    pub sides: [Vec<UnitRef>; 2],
    /// What opposes what.
    pub cause: String,
    /// Nothing but their wording says that the two choices exclude each other.
    pub is_a_guess: bool,
}

/// Its units are those of the first file.
pub(super) struct Comparison {
    pub conflicts: Vec<Conflict>,
    /// The units that were compared in full.
    pub examined: BTreeSet<usize>,
    /// Those that had too many others to be compared with all.
    pub crowded: BTreeSet<usize>,
}

/// Compares the clauses of the first file with each other and with those of the rest.
/// `is_page` says that it is no memory file, but a page that one points to, or a skill.
pub(super) fn compare(files: &[SourceFile], is_page: bool) -> Comparison {
    let laid_out: Vec<_> = files.iter().map(clause::laid_out).collect();
    let clauses = clause::all(files, &laid_out);
    let (compared, left_out) = clause::within_limit(&clauses);
    let propositions = extract::propositions(compared, files[0].rules);

    let candidates::CandidatePairs { partners, mut crowded, .. } = candidates::find(&propositions);
    let (mut conflicts, mut reported) = (BTreeMap::new(), BTreeMap::<UnitRef, usize>::new());
    for (one, partners) in partners.iter().enumerate() {
        let mut budget = WorkBudget::new();
        for &other in partners {
            let Some(pair) = Pair::new(&propositions[one], &propositions[other]) else { continue };
            if !budget.allows(pair.earlier, pair.later) {
                crowded.extend([one, other]);
                continue;
            }
            let Some(features) = pair.features().filter(score::is_conflict) else {
                continue;
            };
            let sides = [pair.earlier.clause, pair.later.clause];
            let key = sides.map(|it| it.first_copy());
            if (is_page || key[0].file != key[1].file) && score::is_marginal(&features) {
                continue;
            }
            let count = reported.entry(key[1]).or_default();
            if *count < MAX_PER_UNIT && !conflicts.contains_key(&key) {
                *count += 1;
                let sides = sides.map(|it| it.copies.clone());
                conflicts.insert(
                    key,
                    Conflict { sides, cause: features.cause, is_a_guess: features.is_a_guess },
                );
            }
        }
    }

    let mut conflicts: Vec<_> = conflicts.into_values().collect();
    let unpaired = actions::add_conflicts(files, &mut conflicts);

    // A clause of another file that is left out has no gap to show it, so all of this one's have.
    let is_other_left_out = left_out.last().is_some_and(|it| it.first_copy().file != 0);
    let unmet = if is_other_left_out { &clauses } else { left_out };
    crowded.sort_unstable();
    crowded.dedup_by_key(|it| std::ptr::from_ref(propositions[*it].clause));
    let mut crowded = own_units(crowded.iter().map(|&it| propositions[it].clause).chain(unmet));
    crowded.extend(unpaired);
    let examined = &own_units(compared.iter()) - &crowded;
    Comparison { conflicts, examined, crowded }
}

fn own_units<'a>(clauses: impl Iterator<Item = &'a clause::Clause<'a>>) -> BTreeSet<usize> {
    clauses.flat_map(|it| &it.copies).filter(|it| it.file == 0).map(|it| it.unit).collect()
}
