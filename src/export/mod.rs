//! A card or a reviewed file, made ready for an agent and sent where it is wanted.

mod aim;
pub(crate) mod clipboard;
mod diff;
mod inlining;
mod removal;
mod tagging;
mod target;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

pub(crate) use aim::Aim;
pub(crate) use diff::diff_lines;
pub(crate) use target::{Agent, Target};

use crate::audit::{Audit, Rigour, Surroundings};
use crate::checks::truth::{Truth, outgoing};
use crate::checks::{Finding, quoted};
use crate::ledger::{Ledger, Reader};
use crate::report::counted;
use crate::rules::{Severity, named_enum};
use crate::store::{MarkKey, Marks};

named_enum! {
    /// How gates are written into an export.
    #[non_exhaustive]
    #[derive(Default)]
    pub enum TagStyle {
        /// A short tag on each `verify_first` and `block` instruction.
        #[default]
        Tags = "tags",
        /// No tags, except those that record a person's own choice of gate.
        Plain = "plain",
        /// Gate, category, authority and reason on every instruction.
        Full = "full",
    }
}

/// An export, not yet written anywhere.
#[derive(Debug)]
pub(crate) struct Rendered {
    /// The audit of the exported text itself.
    pub audit: Audit,
    /// The source's marks, as they apply to the exported text.
    pub marks: Marks,
    /// What was left out, and anything else the author should know, a line each.
    pub notes: Vec<String>,
    /// Sentences that say something else in the export, as when the line above them is gone.
    pub changed_meanings: Vec<String>,
    /// The files that Claude Code loads now, and would not once this is written.
    pub hides: Vec<std::path::PathBuf>,
    /// Pairs of a source unit and the exported unit that it became.
    origins: Vec<(usize, usize)>,
}

impl Rendered {
    /// For no target in particular.
    pub fn new(source: &Audit, style: TagStyle) -> Self {
        Self::aimed(source, style, None)
    }

    /// The live checks run again here, so that no earlier verdict is taken for the present one.
    pub fn aimed(source: &Audit, style: TagStyle, aim: Option<Aim>) -> Self {
        let around = Surroundings { facts: source.facts.afresh(), ..Surroundings::default() };
        let mut reader = Reader::new(source.rules.clone());
        let kept = removal::without_rejected(source);
        let (kept, adaptations) = match aim {
            Some(aim) => aim.adapted(kept, &mut reader),
            None => (kept, Vec::new()),
        };
        let is_only_imports =
            aim.is_some_and(|it| it.imports_hidden) && kept.lines().all(|it| it.starts_with('@'));
        let audit_of = |text: String, reader: &mut Reader| {
            let marks = carried_marks(source, &Ledger::read(&text, reader));
            (Audit::run_among(text, &marks, Rigour::Normal, reader, &around), marks)
        };
        // Tags go on the text as it stands after the removals, so that a second export agrees.
        let (kept, _) = audit_of(kept, &mut reader);
        let (audit, marks) = audit_of(tagging::tagged(&kept, style, &mut reader), &mut reader);

        let describe = |unit: usize| {
            format!(
                "line {}, {}",
                source.ledger.first_line(unit) + 1,
                quoted(&source.ledger.units[unit].text)
            )
        };
        let rejected = (0..source.marks.len()).filter(|&unit| source.is_rejected(unit));
        let mut notes: Vec<_> =
            rejected.map(|unit| format!("left out as rejected: {}", describe(unit))).collect();
        notes.extend(adaptations);
        notes.extend(caveats(&audit, style));
        let origins = counterparts(source, &audit.ledger);
        let changed = changed_units(source, &audit, &origins).filter(|_| !is_only_imports);
        let changed_meanings = changed
            .map(|unit| format!("{} reads differently in the export", describe(unit)))
            .collect();
        let mut rendered =
            Self { audit, marks, notes, changed_meanings, hides: Vec::new(), origins };
        aim.iter().for_each(|aim| aim.warn(&mut rendered));
        rendered
    }

    pub fn text(&self) -> &str {
        &self.audit.text
    }

    /// The line of `source` that a finding in the export came from.
    pub fn source_line(&self, finding: &Finding, source: &Audit) -> Option<usize> {
        let (old, _) = self.origins.iter().find(|&&(_, new)| Some(new) == finding.unit)?;
        Some(source.ledger.first_line(*old))
    }

    pub fn hiding(&self) -> Option<String> {
        let names: Vec<_> = self.hides.iter().map(|it| it.to_string_lossy()).collect();
        (!names.is_empty())
            .then(|| format!("this file will hide {} from Claude Code", names.join(" and ")))
    }

    /// Why a person must confirm the export, if they must.
    pub fn objection(&self) -> Option<String> {
        let (high, changed) = (self.audit.count(Severity::High), self.changed_meanings.len());
        let objections = [
            self.text().trim().is_empty().then(|| "no text at all".to_owned()),
            (high > 0).then(|| counted(high, "unresolved high finding")),
            (changed > 0).then(|| counted(changed, "line") + " whose meaning the export changes"),
        ];
        objections.into_iter().flatten().reduce(|one, other| format!("{one} and {other}"))
    }
}

/// What `audit`, of an export, could not examine, tag or confirm.
fn caveats(audit: &Audit, style: TagStyle) -> Vec<String> {
    let if_tagging = |count| if style == TagStyle::Plain { 0 } else { count };
    let counts = [
        (audit.open_gaps().count(), "gap", "exported unexamined and untagged"),
        (if_tagging(tagging::untaggable(audit)), "gated line", "in code or comments left untagged"),
        (
            if_tagging(tagging::passed_over(audit)),
            "gated line",
            "left untagged, as a tag there would be hidden or misread",
        ),
    ];
    let mut notes: Vec<_> = counts
        .into_iter()
        .filter(|&(count, ..)| count > 0)
        .map(|(count, noun, fate)| format!("{} {fate}", counted(count, noun)))
        .collect();
    notes.extend(audit.probes.iter().filter_map(|probe| {
        let truth = outgoing::bearing(probe).filter(|&it| it != Truth::Confirmed)?;
        Some(format!("{truth}: {}", probe.evidence))
    }));
    notes
}

/// Pairs each unit of `source` that was not rejected with the same text in `ledger`.
fn counterparts(source: &Audit, ledger: &Ledger) -> Vec<(usize, usize)> {
    let mut by_text: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
    for (index, unit) in ledger.units.iter().enumerate() {
        by_text.entry(&unit.text).or_default().push_back(index);
    }
    let kept = source.ledger.units.iter().enumerate().filter(|&(old, _)| !source.is_rejected(old));
    kept.filter_map(|(old, unit)| Some((old, by_text.get_mut(unit.text.as_str())?.pop_front()?)))
        .collect()
}

/// The kept instructions of `source` that `exported` does not read the same way.
fn changed_units(
    source: &Audit,
    exported: &Audit,
    origins: &[(usize, usize)],
) -> impl Iterator<Item = usize> {
    let meaning =
        |audit: &Audit, unit: usize| (audit.gates[unit].stance, audit.gates[unit].authority);
    source.instructions().filter(|&old| !source.is_rejected(old)).filter(move |&old| {
        let found = origins.binary_search_by_key(&old, |&(old, _)| old);
        // Without its heading or its parent bullet, a rule falls under the one before.
        let scopes = |&parent: &usize| source.ledger.units[parent].heading_level != 1;
        let orphaned =
            source.ledger.ancestors(old).filter(scopes).any(|parent| source.is_rejected(parent));
        orphaned
            || !found.is_ok_and(|index| meaning(source, old) == meaning(exported, origins[index].1))
    })
}

fn carried_marks(source: &Audit, ledger: &Ledger) -> Marks {
    let keys = MarkKey::of_units(ledger);
    let mut marks = Marks::default();
    for (old, new) in counterparts(source, ledger) {
        marks.set(keys[new].clone(), source.marks[old].clone());
    }
    marks
}

#[cfg(test)]
mod tests;
