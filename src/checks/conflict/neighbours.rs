//! Finds the pairs of claims that may be paraphrases: those with an uncommon word or sense in common.

use rustc_hash::FxHashMap;

use super::choice;
use super::claim::Claim;
use super::gist::Part;
use crate::language::Force;
use crate::rules::{Sense, root};

/// A meaning that more claims than this have in one role is no evidence, and pairs none of them.
const MOST_SHARERS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning<'a> {
    Root(&'a str),
    Sense(Sense),
}

/// What a claim can be to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Bans,
    Orders,
    Guards,
    Waives,
    Limits,
    Sequences,
    /// Takes a side in this set of contraries.
    Sides(u32),
    /// Names a way or a place.
    Chooses,
}

impl Role {
    /// The role that this one is paired with. Each pair of roles is listed once.
    fn opposite(self) -> Option<Self> {
        match self {
            Self::Bans => Some(Self::Orders),
            Self::Guards => Some(Self::Waives),
            Self::Orders | Self::Waives => None,
            same => Some(same),
        }
    }
}

fn roles(claim: &Claim) -> Vec<Role> {
    let (frame, ideas) = (claim.frame, &claim.gist.ideas);
    let bans = claim.force.forbids() || claim.force == Force::NeedNot;
    let chooses = choice::chooses(claim);
    let plain = [
        (bans && !frame.guard.needs(), Role::Bans),
        (!bans && !frame.guard.needs(), Role::Orders),
        (frame.guard.needs(), Role::Guards),
        (frame.guard.waives() || frame.immediate, Role::Waives),
        (!frame.quantities.is_empty() || !frame.excepted_amounts.is_empty(), Role::Limits),
        (!frame.orders.is_empty(), Role::Sequences),
        (chooses && choice::has_a_slot(claim), Role::Chooses),
    ];
    let questions = ideas.iter().flat_map(|it| &it.senses).filter_map(|it| it.question);
    let sides = questions.filter(|_| chooses).map(Role::Sides);
    plain.into_iter().filter_map(|(applies, role)| applies.then_some(role)).chain(sides).collect()
}

fn meanings<'a>(claim: &Claim<'a>, role: Role) -> Vec<Meaning<'a>> {
    let ideas: Vec<_> = match role {
        Role::Sequences => claim.steps.iter().flatten().flat_map(|it| it.telling()).collect(),
        // Most rules have a slot, so only what they are about can pair them.
        Role::Chooses => claim
            .gist
            .telling()
            .filter(|it| matches!(it.part, Part::Thing | Part::Subject))
            .collect(),
        _ => claim.gist.telling().collect(),
    };
    let mut meanings = Vec::new();
    for idea in ideas {
        meanings.extend(idea.wider.iter().chain([&idea.root]).map(|&it| Meaning::Root(it)));
        meanings.extend(idea.senses.iter().copied().map(Meaning::Sense));
    }
    if role == Role::Limits {
        let counted = claim.frame.quantities.iter().map(|it| &it.dimension);
        meanings.extend(counted.chain(claim.section.label).map(|it| Meaning::Root(root(it))));
    }
    meanings
}

/// Each with the lower index first. A pair may come more than once.
pub(super) fn pairs(claims: &[Claim]) -> Vec<(usize, usize)> {
    let mut index: FxHashMap<(Role, Meaning), Vec<usize>> = FxHashMap::default();
    for (number, claim) in claims.iter().enumerate() {
        for role in roles(claim) {
            for meaning in meanings(claim, role) {
                let members = index.entry((role, meaning)).or_default();
                members.extend((members.last() != Some(&number)).then_some(number));
            }
        }
    }
    index.retain(|_, members| members.len() <= MOST_SHARERS);
    let mut pairs = Vec::new();
    for (&(role, meaning), members) in &index {
        let Some(others) = role.opposite().and_then(|it| index.get(&(it, meaning))) else {
            continue;
        };
        for &one in members {
            let others = others.iter().filter(|&&other| other != one);
            pairs.extend(others.map(|&other| (one.min(other), one.max(other))));
        }
    }
    pairs
}
