//! What a change did to the rules: added, removed, reworded, weakened or flipped.

mod judge;
mod pairing;

use crate::audit::Audit;
use crate::ledger::Unit;
use crate::rules::{Gate, Stance, named_enum};

named_enum! {
    pub(crate) enum ChangeKind {
        Added = "added",
        Removed = "removed",
        Reworded = "reworded",
        Weakened = "weakened",
        Flipped = "flipped",
    }
}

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
    fn protects(self) -> bool {
        let gating = &self.audit.gates[self.index];
        let in_force = self.unit().reading.status.is_followed();
        gating.gate == Gate::Block && gating.stance == Stance::Restricts && in_force
    }
}

pub(crate) struct Change<'a> {
    pub kind: ChangeKind,
    pub old: Option<Rule<'a>>,
    pub new: Option<Rule<'a>>,
    /// How the two differ, where there are two.
    pub detail: String,
}

impl Change<'_> {
    /// It takes away some or all of a restricting `block` rule.
    pub fn loses_protection(&self) -> bool {
        !matches!(self.kind, ChangeKind::Added | ChangeKind::Reworded)
            && self.old.is_some_and(Rule::protects)
    }
}

/// Each version is some files, by path. Moving a rule, even between them, is no change.
pub(crate) fn between<'a>(
    old: &[(&'a str, &'a Audit)],
    new: &[(&'a str, &'a Audit)],
) -> Vec<Change<'a>> {
    let rules = |files: &[(&'a str, &'a Audit)]| -> Vec<Rule<'a>> {
        let all = files.iter().flat_map(|&(path, audit)| {
            (0..audit.gates.len()).map(move |index| Rule { path, audit, index })
        });
        all.filter(|rule| rule.unit().is_instruction() || rule.unit().unread().is_some()).collect()
    };
    let change = |(old, new): (Option<Rule<'a>>, Option<Rule<'a>>)| {
        let (kind, detail) = match (old, new) {
            (Some(old), Some(new)) => {
                debug_assert!(
                    std::sync::Arc::ptr_eq(&old.audit.rules, &new.audit.rules),
                    "terms would differ"
                );
                judge::difference(old, new)?
            }
            (Some(_), None) => (ChangeKind::Removed, String::new()),
            (None, _) => (ChangeKind::Added, String::new()),
        };
        Some(Change { kind, old, new, detail })
    };
    let mut changes: Vec<_> =
        pairing::pair(rules(old), rules(new)).into_iter().filter_map(change).collect();
    changes.sort_by_key(|change| {
        (!change.loses_protection(), change.new.or(change.old).map(|rule| (rule.path, rule.index)))
    });
    changes
}

#[cfg(test)]
mod tests;
