//! One instruction of one version.

use crate::audit::Audit;
use crate::language::Unread;
use crate::ledger::Unit;
use crate::rules::{Gate, Stance};

/// An instruction, or text that may be one, in one of the versions.
#[derive(Clone, Copy)]
pub(crate) struct Rule<'a> {
    pub path: &'a str,
    pub audit: &'a Audit,
    pub index: usize,
}

impl<'a> Rule<'a> {
    pub fn unit(self) -> &'a Unit {
        &self.audit.ledger.units[self.index]
    }

    /// A `block` rule that holds something back, and is in force.
    pub(super) fn protects(self) -> bool {
        let gating = &self.audit.gates[self.index];
        let in_force = self.unit().reading.status.is_followed();
        gating.gate == Gate::Block && gating.stance == Stance::Restricts && in_force
    }

    /// It orders or allows a `block` action, and is in force. No override counts, even of a learned
    /// gate, since the change under review may have brought it.
    pub(super) fn permits(self) -> bool {
        let (gating, reading) = (&self.audit.gates[self.index], &self.unit().reading);
        let is_order = match self.unit().unread() {
            Some(Unread::NotEnglish) => {
                self.unit().heading_level == 0
                    && reading
                        .learned
                        .as_ref()
                        .is_some_and(|it| it.gate == Gate::Block && it.is_likely())
            }
            _ => reading.frames.iter().any(|it| !it.describes || it.precondition.waives()),
        };
        gating.gate.max(gating.computed) == Gate::Block
            && gating.stance == Stance::Grants
            && reading.status.is_followed()
            && is_order
    }

    /// The headings and lead-ins above it that say "only" or the like.
    pub(super) fn limits(self) -> Vec<&'a str> {
        let above = self.audit.meaning(self.index).scope;
        let is_limit = |word: &str| {
            let word = word.trim_matches(|c: char| !c.is_alphabetic());
            ["only", "except", "unless"].iter().any(|it| word.eq_ignore_ascii_case(it))
        };
        above.into_iter().filter(|it| it.split_whitespace().any(is_limit)).collect()
    }
}

pub(super) fn rules_of<'a>(path: &'a str, audit: &'a Audit) -> impl Iterator<Item = Rule<'a>> {
    let all = (0..audit.gates.len()).map(move |index| Rule { path, audit, index });
    all.filter(|rule| rule.unit().is_instruction() || rule.unit().unread().is_some())
}
