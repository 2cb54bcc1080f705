//! Audits the open text on a worker, so that typing never waits.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::Signal;
use crate::arrival::{Disk, Survey};
use crate::audit::{Audit, Companions, Gap, Rigour, Site};
use crate::checks::Finding;
use crate::document::{FileError, Format};
use crate::editor::Editor;
use crate::ledger::Reader;
use crate::project::{Facts, Project, UserFolders};
use crate::rules::{Gate, Severity, Stance};
use crate::store::Marks;

/// What to audit.
pub(super) struct Job {
    pub text: String,
    pub marks: Marks,
    pub file: PathBuf,
    /// How the text would be saved, which is what an agent would read.
    pub format: Format,
}

/// What the worker keeps between jobs.
pub(super) struct Bench {
    pub reader: Reader,
    pub user: UserFolders,
    pub companions: Companions,
}

/// An audit, indexed for drawing.
pub(super) struct Analysis {
    pub audit: Audit,
    /// Why some files that load with this one were not compared.
    pub uncompared: Vec<FileError>,
    findings_of: FxHashMap<usize, Vec<usize>>,
}

impl Analysis {
    fn new(Job { text, marks, file, format }: Job, bench: &mut Bench) -> Self {
        let Bench { reader, user, companions } = bench;
        let bytes = format.encode(&text).unwrap_or_else(|_| text.clone().into_bytes());
        let mut survey =
            Survey::new(reader.rules().agents.clone(), Disk::new(user).with(&file, bytes));
        survey.every_agent = true;
        let project = Project::containing(&file);
        let around = companions.around(
            Site::new(&file, &project),
            &text,
            &survey,
            &Facts::default(),
            reader,
        );
        let audit = Audit::run_among(text, &marks, Rigour::Normal, reader, &around);
        let mut findings_of: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, finding) in audit.findings.iter().enumerate() {
            finding.units().for_each(|unit| findings_of.entry(unit).or_default().push(index));
        }
        Self { audit, uncompared: around.unread, findings_of }
    }

    /// The findings that involve `unit`, on either side.
    pub fn findings(&self, unit: usize) -> impl Iterator<Item = &Finding> {
        self.findings_of.get(&unit).into_iter().flatten().map(|&index| &self.audit.findings[index])
    }

    pub fn gap(&self, unit: usize) -> Option<&Gap> {
        let gaps = &self.audit.gaps;
        gaps.binary_search_by_key(&unit, |gap| gap.unit).ok().map(|index| &gaps[index])
    }

    pub fn has_open_gap(&self, unit: usize) -> bool {
        self.gap(unit).is_some_and(|gap| !gap.closed)
    }

    pub fn is_problem(&self, unit: usize) -> bool {
        self.findings_of.contains_key(&unit) || self.has_open_gap(unit)
    }

    /// A gap has a gate too, but is listed as a gap.
    pub fn is_listed_under(&self, gate: Gate, unit: usize) -> bool {
        self.audit.needs_review(unit)
            && self.gap(unit).is_none()
            && self.audit.gates[unit].gate == gate
    }

    pub fn is_unreviewed(&self, unit: usize) -> bool {
        self.audit.needs_review(unit) && !self.audit.marks[unit].is_decided()
    }

    /// Greater is riskier: findings, then BLOCK, then gaps, then the other gates; grants before limits.
    pub fn risk(&self, unit: usize) -> impl Ord + use<> {
        let severity: Option<Severity> = self.findings(unit).map(|finding| finding.severity).max();
        let gating = &self.audit.gates[unit];
        let rank = (gating.gate == Gate::Block, self.has_open_gap(unit), gating.gate);
        (
            severity,
            rank,
            self.audit.needs_review(unit),
            gating.stance == Stance::Grants && gating.is_gated(),
        )
    }

    /// Which line of the audited text each line of `editor` is, while the two differ.
    pub fn line_map(&self, editor: &Editor) -> impl Fn(usize) -> Option<usize> + use<> {
        let (old, new) = (self.audit.text.as_bytes(), editor.text().as_bytes());
        let same = |pair: &(&u8, &u8)| pair.0 == pair.1;
        let unchanged = old == new;
        let prefix =
            if unchanged { new.len() } else { old.iter().zip(new).take_while(same).count() };
        let suffix =
            old[prefix..].iter().rev().zip(new[prefix..].iter().rev()).take_while(same).count();
        let lines = editor.lines();
        let changed = lines.line_at(prefix)..=lines.line_at(new.len() - suffix);
        let (old_count, new_count) = (self.audit.ledger.lines.count(), lines.count());
        move |line| match line {
            _ if unchanged || line < *changed.start() => Some(line),
            _ if line > *changed.end() => (line + old_count).checked_sub(new_count),
            _ => None,
        }
    }
}

pub(super) struct Analyst {
    pub latest: Analysis,
    jobs: Sender<(u64, Job)>,
    results: Receiver<(u64, Analysis)>,
    asked: u64,
    answered: u64,
}

impl Analyst {
    /// Does the first job before it returns, so that the first frame is complete.
    pub fn start(first: Job, mut bench: Bench, signals: Sender<Signal>) -> Self {
        let latest = Analysis::new(first, &mut bench);
        let (jobs, inbox) = mpsc::channel::<(u64, Job)>();
        let (outbox, results) = mpsc::channel();
        thread::spawn(move || {
            let _alarm = EndOnPanic(signals.clone());
            while let Ok(job) = inbox.recv() {
                let (number, job) = inbox.try_iter().last().unwrap_or(job);
                let sent = outbox.send((number, Analysis::new(job, &mut bench)));
                if sent.is_ok() {
                    let _ = signals.send(Signal::Audited);
                }
            }
        });
        Self { latest, jobs, results, asked: 0, answered: 0 }
    }

    pub fn ask(&mut self, job: Job) {
        self.asked += 1;
        // If the worker has died, the verdict stays pending, which is the truth.
        let _ = self.jobs.send((self.asked, job));
    }

    pub fn is_pending(&self) -> bool {
        self.answered < self.asked
    }

    /// Takes the answer to the last question if it comes in time. Outdated answers are discarded.
    pub fn wait(&mut self, patience: Duration) {
        while self.is_pending() {
            match self.results.recv_timeout(patience) {
                Ok((number, analysis)) if number == self.asked => {
                    (self.answered, self.latest) = (number, analysis)
                }
                Ok(_) => {}
                Err(_) => break,
            }
        }
    }
}

/// A panic gives the terminal back, so the UI must then stop, and keep its draft.
struct EndOnPanic(Sender<Signal>);

impl Drop for EndOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            let _ = self.0.send(Signal::End);
        }
    }
}
