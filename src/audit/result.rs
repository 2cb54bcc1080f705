//! All that is known of one text.

use std::sync::{Arc, OnceLock};

use super::coverage::Gap;
use super::unfinished::Unfinished;
use crate::arrival::{Fate, FileArrival, View};
use crate::ledger::{Balance, Ledger, Origin, Reader};
use crate::lints::enforcement::Enforcement;
use crate::lints::gate::Gating;
use crate::lints::truth::Probe;
use crate::lints::{self, Check, Finding, SourceFile};
use crate::project::Facts;
use crate::rules::named_enum;
use crate::rules::{Gate, Named, Severity, Tables};
use crate::store::{Decision, Judged, Mark, MarkKey, Marks};

named_enum! {
    pub(crate) enum Suppressor {
        Comment = "comment",
        Config = "config",
        Baseline = "baseline",
        Dismissal = "dismissal",
        Review = "review",
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Suppressed {
    pub finding: Finding,
    pub by: Suppressor,
    pub reason: String,
}

/// What memcard does not look at. Every calm verdict says so.
pub(crate) const NOT_CHECKED: &str = "rules that clash only in meaning (memcard judge compares those), \
     and facts that the project's files cannot confirm";

/// The vectors beside `ledger` run parallel to its units.
#[derive(Debug)]
pub(crate) struct Audit {
    pub text: String,
    pub rules: Arc<Tables>,
    pub ledger: Ledger,
    pub marks: Vec<Mark>,
    pub gates: Vec<Gating>,
    pub balance: Balance,
    /// In the order of the file.
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    /// In the order of the file, with those that review closed.
    pub gaps: Vec<Gap>,
    /// In the order of the file.
    pub probes: Vec<Probe>,
    pub unfinished: Vec<Unfinished>,
    /// `None` for text that has no file.
    pub arrival: Option<FileArrival>,
    /// One for each restricting rule, in the order of the file.
    pub enforcement: Vec<Enforcement>,
    /// What the probes were checked against.
    pub facts: Facts,
    pub judged: Judged,
    /// For each unit, whether a judge has read it as it now stands. Empty if none read the file.
    pub read_by_judge: Vec<bool>,
    /// For each unit, the lints that examined it.
    pub(super) examined: Vec<Vec<Check>>,
    masked: OnceLock<String>,
}

impl Audit {
    /// Reads and gates a text, and runs no lint.
    pub fn unchecked(text: String, marks: &Marks, reader: &mut Reader) -> Self {
        let ledger = Ledger::read(&text, reader);
        Self::gated(text, ledger, marks, reader.rules().clone())
    }

    /// Read and gated, which is all that another file's audit needs of it.
    pub(super) fn gated(text: String, ledger: Ledger, marks: &Marks, rules: Arc<Tables>) -> Self {
        let marks = if marks.is_empty() {
            vec![Mark::default(); ledger.units.len()]
        } else {
            let marks = marks.carried_over(&ledger, &text);
            let mark = |key| marks.get(key).cloned().unwrap_or_default();
            MarkKey::of_units(&ledger).iter().map(mark).collect()
        };
        let gates =
            ledger.units.iter().zip(&marks).map(|(unit, mark)| {
                Gating::new(&unit.reading, &unit.tags, mark.gate.as_ref(), &rules)
            });
        let gates = gates.collect();
        let (
            balance,
            findings,
            suppressed,
            gaps,
            probes,
            unfinished,
            arrival,
            facts,
            examined,
            masked,
        ) = Default::default();
        Self {
            text,
            rules,
            ledger,
            marks,
            gates,
            balance,
            findings,
            suppressed,
            gaps,
            probes,
            unfinished,
            arrival,
            facts,
            judged: Judged::default(),
            read_by_judge: Vec::new(),
            enforcement: Vec::new(),
            examined,
            masked,
        }
    }

    /// The text with its secrets masked, at the same offsets.
    pub fn masked_text(&self) -> &str {
        self.masked.get_or_init(|| lints::secret::masked(&self.text).into_owned())
    }

    /// A unit in quotation marks. It may be only its neighbours that show it to hold a secret.
    pub fn quoted(&self, index: usize) -> String {
        let unit = &self.ledger.units[index];
        match self.masked_text().get(unit.span.clone()) {
            Some(masked) if *masked != self.text[unit.span.clone()] => {
                lints::quoted(&Vec::from_iter(masked.split_whitespace()).join(" "))
            }
            _ => lints::quoted(&unit.text),
        }
    }

    pub fn source_file(&self) -> SourceFile<'_> {
        SourceFile::new(&self.text, &self.ledger, &self.gates, &self.rules)
    }

    /// What the agents that matter here do with the file.
    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.arrival.iter().flat_map(FileArrival::relevant).filter(|view| !view.is_draft)
    }

    /// "all arrives", "3 rules cut", "shadowed".
    pub fn arrival_in_words(&self, view: &View) -> String {
        let fates = self.instructions().map(|unit| view.fate_of(&self.ledger.units[unit].span).0);
        let worse: Vec<_> = fates.filter(|&fate| fate != view.fate).collect();
        let count = |fate| worse.iter().filter(|&&it| it == fate).count();
        let worst =
            [Fate::Cut, Fate::Stripped, Fate::Unknown].into_iter().find(|&fate| count(fate) > 0);
        match (view.fate, worst) {
            (Fate::Loaded, _) if view.cut().is_some() && count(Fate::Cut) == 0 => {
                "the end is cut".into()
            }
            (Fate::Loaded, Some(fate)) => {
                format!(
                    "{} rule{} {}",
                    count(fate),
                    if count(fate) == 1 { "" } else { "s" },
                    fate.words()
                )
            }
            (Fate::Loaded, None) if view.losses.is_empty() => "all arrives".into(),
            (Fate::Loaded, None) => "every rule arrives".into(),
            (fate, _) => fate.words(),
        }
    }

    pub fn reason(&self, unit: usize) -> String {
        let read = &self.ledger.units[unit];
        self.gates[unit].reason(&read.reading, &lints::secret::Masked::new(&read.text), &self.rules)
    }

    pub fn checked_by(&self, index: usize) -> impl Iterator<Item = Check> {
        let unit = &self.ledger.units[index];
        // That no gate rule fits text which could not be read shows nothing.
        let gating = &self.gates[index];
        let is_gated = unit.unread().is_none() && !gating.is_unsure() || gating.is_recognised();
        let lints = self.examined.get(index).into_iter().flatten().copied();
        let judge = (self.read_by_judge.get(index) == Some(&true)).then_some(Check::Judge);
        is_gated.then_some(Check::Gate).into_iter().chain(lints).chain(judge)
    }

    /// `None` unless the unit is a restricting rule.
    pub fn enforcement_of(&self, unit: usize) -> Option<&Enforcement> {
        self.enforcement.get(self.enforcement.binary_search_by_key(&unit, |it| it.unit).ok()?)
    }

    /// Those of its restricting rules that are `block`.
    pub fn block_enforcement(&self) -> impl Iterator<Item = &Enforcement> {
        self.enforcement.iter().filter(|it| self.gates[it.unit].gate == Gate::Block)
    }

    pub fn open_gaps(&self) -> impl Iterator<Item = &Gap> {
        self.gaps.iter().filter(|gap| !gap.closed)
    }

    pub fn closed_gaps(&self) -> usize {
        self.gaps.iter().filter(|gap| gap.closed).count()
    }

    pub fn lines_to_account_for(&self) -> usize {
        self.ledger.entries.len()
    }

    pub fn lines_accounted_for(&self) -> usize {
        self.lines_to_account_for().saturating_sub(self.balance.lines_at_fault())
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn instructions(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.gates.len()).filter(|&unit| self.ledger.units[unit].is_instruction())
    }

    pub fn rules_in_headings(&self) -> usize {
        self.instructions()
            .filter(|&unit| self.ledger.units[unit].origin == Origin::Heading)
            .count()
    }

    /// Instructions, gaps and gated commands: what a review is expected to decide on.
    pub fn needs_review(&self, index: usize) -> bool {
        let unit = &self.ledger.units[index];
        unit.is_instruction() || unit.unread().is_some() || self.gates[index].is_gated()
    }

    pub fn rejected(&self) -> Vec<usize> {
        (0..self.marks.len()).filter(|&unit| self.is_rejected(unit)).collect()
    }

    pub fn is_rejected(&self, unit: usize) -> bool {
        self.marks[unit].decision == Some(Decision::Rejected)
    }
}
