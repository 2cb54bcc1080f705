//! Finds the pairs of claims that may be paraphrases: those with an uncommon word or sense in common.

use smallvec::SmallVec;

use super::claim::Claim;
use super::filing::{Filing, Partners};
use super::gist::{Idea, Part};
use crate::rules::{Sense, Term};

/// A meaning that more claims than this have in one role is no evidence, and pairs none of them.
const MOST_SHARERS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Root(Term),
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

fn roles(claim: &Claim) -> SmallVec<[Role; 8]> {
    let (frame, ideas) = (claim.frame, &claim.gist.ideas);
    let bans = claim.refuses();
    let chooses = claim.choices.chooses;
    let plain = [
        (bans && !frame.guard.needs(), Role::Bans),
        (!bans && !frame.guard.needs(), Role::Orders),
        (frame.guard.needs(), Role::Guards),
        (frame.guard.waives() || frame.immediate, Role::Waives),
        (!frame.quantities.is_empty() || !frame.excepted_amounts.is_empty(), Role::Limits),
        (!frame.orders.is_empty(), Role::Sequences),
        (claim.choices.has_a_slot, Role::Chooses),
    ];
    let mut roles: SmallVec<_> = plain.into_iter().filter(|it| it.0).map(|it| it.1).collect();
    let questions = ideas.iter().flat_map(|it| &*it.senses).filter_map(|it| it.question());
    for side in questions.filter(|_| chooses).map(Role::Sides) {
        if !roles.contains(&side) {
            roles.push(side);
        }
    }
    roles
}

/// Gives `file` each meaning that `claim` has in `role`.
fn meanings(claim: &Claim, role: Role, mut file: impl FnMut(Meaning)) {
    let add = |idea: &Idea| {
        idea.wider.iter().chain([&idea.root]).for_each(|&it| file(Meaning::Root(it)));
        idea.senses.iter().for_each(|&it| file(Meaning::Sense(it)));
    };
    let ideas = claim.gist.telling();
    match role {
        Role::Sequences => claim.steps.iter().flatten().flat_map(|it| it.telling()).for_each(add),
        // Most rules have a slot, so only what they are about can pair them.
        Role::Chooses => {
            ideas.filter(|it| matches!(it.part, Part::Thing | Part::Subject)).for_each(add)
        }
        _ => ideas.for_each(add),
    }
    if role == Role::Limits {
        let counted = claim.frame.quantities.iter().map(|it| &it.dimension);
        counted
            .chain(claim.section.label)
            .for_each(|&it| file(Meaning::Root(claim.rules.words.root(it))));
    }
}

pub(super) fn pairs(claims: &[Claim]) -> Partners {
    let roles: Vec<_> = claims.iter().map(roles).collect();
    let mut players = Filing::with_capacity(64);
    for (number, roles) in roles.iter().enumerate() {
        roles.iter().for_each(|&role| players.add(role, number));
    }
    let filed = |role| {
        let mut index = Filing::with_capacity(players.get(&role).len() * 2);
        for number in players.get(&role).iter().map(|&it| it as usize) {
            meanings(&claims[number], role, |meaning| index.add(meaning, number));
        }
        index
    };
    let mut partners = Partners::among(claims.len());
    for (&role, own_players) in players.iter() {
        let Some(opposite) = role.opposite() else { continue };
        if own_players.len() + players.get(&opposite).len() * usize::from(opposite != role) < 2 {
            continue;
        }
        let (own, opposed) = (filed(role), (opposite != role).then(|| filed(opposite)));
        for (meaning, members) in own.iter().filter(|it| it.1.len() <= MOST_SHARERS) {
            for (at, &one) in members.iter().enumerate() {
                let others = opposed.as_ref().map_or(&members[at + 1..], |it| it.get(meaning));
                partners.add(one, if others.len() <= MOST_SHARERS { others } else { &[] });
            }
        }
    }
    partners
}
