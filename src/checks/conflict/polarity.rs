//! One rule forbids what another orders or allows.

use super::claim::Claim;
use crate::language::{Force, Guard};

pub(super) fn opposes(ban: &Claim, other: &Claim) -> Option<String> {
    let unguarded = ban.frame.guard == Guard::None && !other.frame.guard.needs();
    // A ban on an amount is a limit, and limits are compared as such.
    if !unguarded
        || !ban.frame.quantities.is_empty()
        || other.force.forbids()
        || other.force == Force::NeedNot
    {
        return None;
    }
    if ban.frame.unresolved || (ban.frame.total && !other.frame.universal) {
        return None;
    }
    // "Don't run yarn directly" leaves room for a command that goes through it.
    if ban.frame.terms().any(|it| it == "directly") && other.thing.iter().any(|it| it.contains(' '))
    {
        return None;
    }
    let (ban_is_wider, other_is_wider) = (ban.takes_in(other), other.takes_in(ban));
    let same = ban_is_wider && other_is_wider;
    let opposed = match (ban.force, other.force) {
        // "You may skip X" makes an exception to "never skip X" that it does not allow.
        (Force::NeedNot, Force::Must) if other.frame.force == Force::MustNot => other_is_wider,
        (Force::NeedNot, Force::Must) | (Force::Avoid, Force::May) => same,
        (Force::MustNot | Force::Avoid, _) if ban.is_statement || other.is_statement => {
            ban.force == Force::MustNot
                && !other.frame.names_nothing()
                && other.frame.action.is_some()
                && ban_is_wider
                && ban.mentions_all(&other.thing)
        }
        (Force::Avoid, _) => {
            let same_thing = ban.takes_in_act(other) && ban.mentions_all(&other.thing);
            let is_particular = ban.thing.len() > 1 || ban.thing.iter().any(|it| ban.is_name(it));
            let outright =
                other.frame.universal || (other.frame.conditions.is_empty() && is_particular);
            same || (same_thing && (ban_is_wider || other_is_wider) && ban.frame.implied)
                || (ban_is_wider && outright)
        }
        // "Always X" against "never X in tests"; but "use comments" allows "no obvious comments".
        (Force::MustNot, Force::Must) => {
            ban_is_wider
                || (other_is_wider && other.frame.universal && other.mentions_all(&ban.thing))
        }
        (Force::MustNot, _) => ban_is_wider,
        _ => false,
    };
    let refusal = match ban.force {
        Force::NeedNot => "waives",
        Force::Avoid => "advises against",
        _ => "forbids",
    };
    let demand = if other.force == Force::May { "allows" } else { "asks for" };
    opposed.then(|| format!("one {refusal} {}, the other {demand} it", ban.act()))
}
