//! Enough of a claim to tell, of most pairs, that no kind of opposition is possible.

use super::choice::Offer;
use super::claim::Claim;

const GUARDS: u8 = 1;
const WAIVES: u8 = 1 << 1;
const BANS: u8 = 1 << 2;
const ORDERS: u8 = 1 << 3;
const COUNTS: u8 = 1 << 4;
const SEQUENCES: u8 = 1 << 5;

#[derive(Debug, Clone, Copy)]
pub(super) struct Brief {
    /// What it does, and what another claim must do to oppose that.
    does: u8,
    opposed_by: u8,
    offer: Offer,
    /// The bits of the situations that only its titles name, and of all that it mentions.
    titled: u128,
    mentioned: u128,
}

impl Brief {
    pub fn of(claim: &Claim) -> Self {
        let frame = claim.frame;
        let deeds = [
            (frame.guard.needs(), GUARDS, WAIVES),
            (frame.guard.waives() || frame.immediate, WAIVES, GUARDS),
            (claim.is_outright_ban, BANS, ORDERS),
            (!claim.refuses() && !frame.guard.needs(), ORDERS, BANS),
            (!frame.quantities.is_empty() || !frame.excepted_amounts.is_empty(), COUNTS, COUNTS),
            (!claim.steps.is_empty(), SEQUENCES, SEQUENCES),
        ];
        let done = deeds.into_iter().filter(|it| it.0);
        let (does, opposed_by) = done.fold((0, 0), |all, it| (all.0 | it.1, all.1 | it.2));
        let titled = claim
            .section
            .scope
            .iter()
            .filter(|&&term| !claim.says(term))
            .fold(0, |bits, it| bits | it.bit());
        Self { does, opposed_by, offer: Offer::of(claim), titled, mentioned: claim.mentioned_bits }
    }

    #[inline]
    pub fn may_oppose(&self, other: &Self) -> bool {
        let is_titled_apart =
            (self.titled & !other.mentioned != 0) & (other.titled & !self.mentioned != 0);
        !is_titled_apart
            & ((self.opposed_by & other.does != 0) | self.offer.may_rival(&other.offer))
    }
}
