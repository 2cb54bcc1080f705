//! Where a lint puts what it found, what it examined and what it could not finish.

use std::collections::BTreeMap;
use std::ops::Range;

use super::finding::Finding;
use super::probe::{Probe, Truth};
use super::quote::quoted;
use super::secret::{self, Secret};
use super::source_file::SourceFile;
use crate::rules::{Check, FindingRule, Severity};

/// What the lints made of one file.
#[derive(Debug)]
pub(crate) struct LintResults {
    pub findings: Vec<Finding>,
    pub probes: Vec<Probe>,
    /// For each unit, the lints that examined it.
    pub examined: Vec<Vec<Check>>,
    /// The units that a limit kept a lint from, each with the lint and the cause.
    pub skipped: BTreeMap<usize, (Check, &'static str)>,
    pub stops: Vec<Stop>,
}

/// A place where a check stopped early.
#[derive(Debug)]
pub(crate) struct Stop {
    pub check: Check,
    pub offset: usize,
    pub cause: String,
}

impl LintResults {
    pub(super) fn for_file(file: &SourceFile) -> Self {
        Self {
            findings: Vec::new(),
            probes: Vec::new(),
            examined: vec![Vec::new(); file.ledger.units.len()],
            skipped: BTreeMap::new(),
            stops: Vec::new(),
        }
    }
}

/// It knows which lint is running, so a lint never names itself. It masks secrets in every cause.
pub(crate) struct Sink<'a> {
    lint: FindingRule,
    file: SourceFile<'a>,
    secrets: &'a [Secret],
    results: &'a mut LintResults,
}

impl<'a> Sink<'a> {
    pub(super) fn new(
        lint: FindingRule,
        file: SourceFile<'a>,
        secrets: &'a [Secret],
        results: &'a mut LintResults,
    ) -> Self {
        Self { lint, file, secrets, results }
    }

    /// What is said of `span` may quote a secret without the words that show it to be one.
    fn masked(&self, said: &str, span: &Range<usize>) -> String {
        /// No lint quotes what is further away, and a long line may hold any number of secrets.
        const REACH: usize = 200;
        let lines = &self.file.ledger.lines;
        let [first, last] = [span.start, span.end].map(|it| lines.span(lines.line_at(it)));
        let near =
            first.start.max(span.start.saturating_sub(REACH))..last.end.min(span.end + REACH);
        let secrets = secret::touching(self.secrets, &near).iter();
        secret::masked_with(said, secrets.map(|it| &self.file.text[it.span.clone()]))
    }

    /// Says that the lint looked at the unit, whatever it found. Reports list that as `checked_by`.
    pub fn examined(&mut self, unit: usize) {
        let checks = &mut self.results.examined[unit];
        if !checks.contains(&self.lint.as_check()) {
            checks.push(self.lint.as_check());
        }
    }

    /// Says that a limit kept the lint from the unit, which is a gap until a person accepts it.
    pub fn skipped(&mut self, unit: usize, cause: &'static str) {
        self.results.skipped.entry(unit).or_insert((self.lint.as_check(), cause));
    }

    /// Says that the lint stopped early, at this byte offset, so that the audit cannot pass.
    pub fn unfinished(&mut self, offset: usize, cause: String) {
        self.results.stops.push(Stop { check: self.lint.as_check(), offset, cause });
    }

    /// Reports a whole unit. The caller may go on to give the finding a fix.
    pub fn report(&mut self, unit: usize, cause: String) -> &mut Finding {
        self.report_against(unit, Vec::new(), cause)
    }

    /// Reports a unit against the first of `related`, and quotes both.
    pub fn report_against(
        &mut self,
        unit: usize,
        related: Vec<usize>,
        cause: String,
    ) -> &mut Finding {
        let (units, gates) = (&self.file.ledger.units, self.file.gates);
        let sides = related.first().into_iter().chain([&unit]);
        let cause = sides.fold(cause, |cause, &it| secret::masked_after(&cause, &units[it].text));
        let message = match related.first() {
            Some(&other) => {
                let [own, other] = [unit, other].map(|it| quoted(&units[it].text));
                format!("{own} {} {other}: {cause}", self.lint.relation())
            }
            None => cause.clone(),
        };
        let severity = self.severity(related.iter().chain([&unit]).any(|&it| gates[it].is_gated()));
        let finding = self.file.finding_at(self.lint, units[unit].span.clone(), cause);
        self.results.findings.push_mut(Finding {
            severity,
            related,
            message,
            unit: Some(unit),
            ..finding
        })
    }

    /// Reports any bytes of the file, whether or not they are part of a sentence.
    pub fn report_at(&mut self, span: Range<usize>, cause: String) -> &mut Finding {
        let cause = self.masked(&cause, &span);
        self.results.findings.push_mut(self.file.finding_at(self.lint, span, cause))
    }

    pub fn report_file(&mut self, cause: String) -> &mut Finding {
        self.report_at(0..0, cause)
    }

    /// The lint's severity, by whether a `block` or `verify_first` instruction is involved.
    pub fn severity(&self, is_gated: bool) -> Severity {
        self.file.rules.finding(self.lint).severity_for(is_gated)
    }

    /// Records a comparison with the project. Only one that is contradicted gives a finding, and
    /// one that is unknown examined nothing.
    pub fn probe(
        &mut self,
        span: Range<usize>,
        truth: Truth,
        evidence: String,
        obstacle: Option<String>,
        path: Option<String>,
    ) -> Option<&mut Finding> {
        let units = &self.file.ledger.units;
        let unit = units.partition_point(|it| it.span.end <= span.start);
        if truth != Truth::Unknown && units.get(unit).is_some_and(|it| it.span.start <= span.start)
        {
            self.examined(unit);
        }
        let (evidence, obstacle) =
            (self.masked(&evidence, &span), obstacle.map(|it| self.masked(&it, &span)));
        if let Some(obstacle) = &obstacle {
            self.unfinished(span.start, obstacle.clone());
        }
        let probe = Probe {
            span: span.clone(),
            rule: self.lint,
            truth,
            evidence: evidence.clone(),
            obstacle,
            path,
        };
        self.results.probes.push(probe);
        (truth == Truth::Contradicted).then(|| self.report_at(span, evidence))
    }
}
