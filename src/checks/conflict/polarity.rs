//! One rule forbids what another orders or allows.

use super::claim::Claim;
use crate::language::{Force, Guard};

pub(super) fn opposes(ban: &Claim, other: &Claim) -> Option<String> {
    let unguarded = ban.frame.guard == Guard::None && !other.frame.guard.needs();
    // A ban on an amount is a limit, and limits are compared as such.
    let about_amounts = !ban.frame.quantities.is_empty();
    if !unguarded || about_amounts || other.force.forbids() || other.force == Force::NeedNot {
        return None;
    }
    let (ban_is_wider, other_is_wider) = (ban.takes_in(other), other.takes_in(ban));
    let same = ban_is_wider && other_is_wider;
    let opposed = match (ban.force, other.force) {
        (Force::NeedNot, Force::Must) | (Force::Avoid, Force::May) => same,
        (Force::Avoid, _) => same || (ban_is_wider && other.frame.universal),
        // "Always X" against "never X in tests"; but "use comments" allows "no obvious comments".
        (Force::MustNot, _) => {
            ban_is_wider
                || (other_is_wider
                    && other.frame.universal
                    && other.mentions_all(&ban.thing)
                    && other.force == Force::Must)
        }
        _ => false,
    };
    let verb = if other.force == Force::May { "allows" } else { "asks for" };
    let refusal = match ban.force {
        Force::NeedNot => "waives",
        Force::Avoid => "advises against",
        _ => "forbids",
    };
    opposed.then(|| format!("one {refusal} {}, the other {verb} it", ban.act()))
}
