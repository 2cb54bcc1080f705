//! Finds the pairs of claims that may be paraphrases: those with an uncommon word or sense in common.

use smallvec::SmallVec;

use super::brief::Brief;
use super::claim::Claim;
use super::filing::{Clerk, Drawers, Number, Partners};
use super::gist::{Idea, Part};
use crate::rules::{Sense, Term};

/// A meaning that more claims than this have in one role is no evidence, and pairs none of them.
const MOST_SHARERS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Root(Term),
    Sense(Sense),
}

// What a claim can be to another.
const BANS: Drawers = 1;
const ORDERS: Drawers = 1 << 1;
const GUARDS: Drawers = 1 << 2;
const WAIVES: Drawers = 1 << 3;
const LIMITS: Drawers = 1 << 4;
const SEQUENCES: Drawers = 1 << 5;
/// It names a way or a place.
const CHOOSES: Drawers = 1 << 6;
/// It takes a side in some set of contraries.
const SIDES: Drawers = 1 << 7;

/// The roles that its own telling words are filed under.
fn roles(claim: &Claim) -> Drawers {
    let (frame, bans) = (claim.frame, claim.refuses());
    let roles = [
        (bans && !frame.guard.needs(), BANS),
        (!bans && !frame.guard.needs(), ORDERS),
        (frame.guard.needs(), GUARDS),
        (frame.guard.waives() || frame.immediate, WAIVES),
        (!frame.quantities.is_empty() || !frame.excepted_amounts.is_empty(), LIMITS),
        (claim.choices.has_a_slot, CHOOSES),
        (claim.choices.takes_sides(), SIDES),
    ];
    roles.into_iter().filter(|it| it.0).fold(0, |all, it| all | it.1)
}

/// Gives `file` each meaning that `claim` has, with the roles in which it has it.
fn meanings(claim: &Claim, mut file: impl FnMut(Meaning, Drawers)) {
    let roles = roles(claim);
    if roles & LIMITS != 0 {
        let counted = claim.frame.quantities.iter().map(|it| &it.dimension);
        for &term in counted.chain(claim.section.label) {
            file(Meaning::Root(claim.rules.words.root(term)), LIMITS);
        }
    }
    let mut add = |idea: &Idea, roles| {
        file(Meaning::Root(idea.root), roles);
        idea.wider.iter().for_each(|&it| file(Meaning::Root(it), roles));
        idea.senses.iter().for_each(|&it| file(Meaning::Sense(it), roles));
    };
    for idea in claim.gist.telling() {
        // Most rules have a slot, so only what they are about can pair them.
        let is_subject_matter = matches!(idea.part, Part::Thing | Part::Subject);
        add(idea, if is_subject_matter { roles } else { roles & !CHOOSES });
    }
    claim.steps.iter().flatten().flat_map(|it| it.telling()).for_each(|it| add(it, SEQUENCES));
}

impl Partners<'_> {
    fn add_across(&mut self, some: &[Number], others: &[Number]) {
        if (1..=MOST_SHARERS).contains(&others.len()) && some.len() <= MOST_SHARERS {
            some.iter().for_each(|&one| self.add(one, others));
        }
    }

    fn add_among(&mut self, members: &[Number]) {
        if (2..=MOST_SHARERS).contains(&members.len()) {
            (1..members.len()).for_each(|at| self.add(members[at - 1], &members[at..]));
        }
    }

    /// Pairs those that take a side in the same set of contraries.
    fn add_by_question(&mut self, members: &[Number], claims: &[Claim]) {
        let mut sides = SmallVec::<[(u32, Number); 32]>::new();
        for &member in members {
            let senses = claims[member as usize].gist.ideas.iter().flat_map(|it| &*it.senses);
            senses.filter_map(|it| it.question()).for_each(|it| sides.push((it, member)));
        }
        sides.sort_unstable();
        sides.dedup();
        for same in sides.chunk_by(|one, other| one.0 == other.0).filter(|it| it.len() > 1) {
            self.add_among(&same.iter().map(|it| it.1).collect::<Vec<_>>());
        }
    }
}

pub(super) fn pairs<'b>(claims: &[Claim], briefs: &'b [Brief]) -> Partners<'b> {
    let mut clerk = Clerk::with_capacity(claims.len() * 12);
    for (number, claim) in claims.iter().enumerate() {
        meanings(claim, |meaning, roles| clerk.add(meaning, roles, number));
    }
    let mut partners = Partners::among(briefs);
    for sharers in clerk.finish().shared() {
        partners.add_across(sharers.get(ORDERS), sharers.get(BANS));
        partners.add_across(sharers.get(GUARDS), sharers.get(WAIVES));
        [LIMITS, SEQUENCES, CHOOSES].into_iter().for_each(|it| partners.add_among(sharers.get(it)));
        if let sided @ [_, _, ..] = sharers.get(SIDES) {
            partners.add_by_question(sided, claims);
        }
    }
    partners
}
