//! `memcard audit`

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use jiff::civil::Date;

use super::{Error, Format, Outcome, is_standard_stream, print, print_json, read_input, tell};
use crate::audit::{Audit, Companions, Posture, Rigour, Surroundings};
use crate::document::real_path;
use crate::ledger::Reader;
use crate::project::{self, Facts, Project, UserFolders};
use crate::report::{Report, text};
use crate::rules::Severity;
use crate::store::{Marks, ReviewFile};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, folders to search for memory files, or - for standard input
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit 1 at this level or above; `gap` also fails on incomplete coverage
    #[arg(long, value_enum, default_value = "high", value_name = "LEVEL")]
    fail_on: Threshold,
    /// Count every topic heading and dropped fragment as a gap, and let review close none
    #[arg(long)]
    strict: bool,
    /// The date to judge by, instead of the clock's
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    today: Option<Date>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Threshold {
    High,
    Medium,
    Low,
    Gap,
    Never,
}

fn parse_date(text: &str) -> Result<Date, &'static str> {
    Date::strptime("%Y-%m-%d", text).map_err(|_| "not a date such as 2026-01-31")
}

impl Threshold {
    fn is_reached_by(self, audit: &Audit) -> bool {
        let any = |least| audit.findings.iter().any(|finding| finding.severity >= least);
        match self {
            Self::High => any(Severity::High),
            Self::Medium => any(Severity::Medium),
            Self::Low => any(Severity::Low),
            Self::Gap => any(Severity::Low) || audit.posture() == Posture::IncompleteCoverage,
            Self::Never => false,
        }
    }
}

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    let (files, mut errors) = expand(&arguments.paths);
    let rigour = if arguments.strict { Rigour::Strict } else { Rigour::Normal };
    let mut auditor = Auditor {
        user,
        rigour,
        facts: Facts::new(arguments.today),
        projects: HashMap::new(),
        compared: HashSet::new(),
        unread: Vec::new(),
    };
    let mut audits = Vec::new();
    for path in files {
        match auditor.audit(&path).map_err(|error| error.to_string()) {
            Ok(audit) => audits.push((path.to_string_lossy().into_owned(), audit)),
            Err(error) => errors.push(error),
        }
    }
    errors.extend(auditor.unread);
    let mut seen = HashSet::new();
    errors.retain(|error| seen.insert(error.clone()));
    match arguments.format {
        Format::Text => print(|out| text::write(out, &audits))?,
        Format::Json => print_json(&Report::new(&audits, errors.clone()))?,
    }
    errors.iter().for_each(|error| tell(error));
    Ok(if !errors.is_empty() {
        Outcome::CouldNotRun
    } else if audits.iter().any(|(_, audit)| arguments.fail_on.is_reached_by(audit)) {
        Outcome::Failed
    } else {
        Outcome::Passed
    })
}

/// The files named, then those found in the folders named, each once.
fn expand(paths: &[PathBuf]) -> (Vec<PathBuf>, Vec<String>) {
    let (folders, mut files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|it| it.is_dir());
    let mut errors = Vec::new();
    for folder in folders {
        let found = project::search(&folder, false, None);
        if found.files.is_empty() {
            errors.push(format!(
                "{}: no memory files (such as CLAUDE.md or AGENTS.md) in this folder",
                folder.display()
            ));
        }
        files.extend(found.files);
        errors.extend(found.errors);
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(real_path(path)));
    (files.iter().map(|path| project::shown_path(path)).collect(), errors)
}

struct Auditor<'a> {
    user: &'a UserFolders,
    rigour: Rigour,
    facts: Facts,
    projects: HashMap<Project, (Reader, ReviewFile, Companions)>,
    /// Pairs of real paths already compared, so that a conflict between them is reported once.
    compared: HashSet<(PathBuf, PathBuf)>,
    /// Files that load with an audited one and could not be read.
    unread: Vec<String>,
}

impl Auditor<'_> {
    fn audit(&mut self, path: &Path) -> Result<Audit, Error> {
        let (text, project) = (read_input(path)?, Project::containing(path));
        let (reader, review, known) = match self.projects.entry(project.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let reader = Reader::new(project.rules(self.user)?);
                new.insert((reader, ReviewFile::open(&project)?, Companions::default()))
            }
        };
        if is_standard_stream(path) {
            let around = Surroundings { facts: self.facts.clone(), ..Surroundings::default() };
            return Ok(Audit::run_among(text, &Marks::default(), self.rigour, reader, &around));
        }
        let (mut companions, errors) = known.of(path, &text, &project, reader);
        self.unread.extend(errors.iter().map(ToString::to_string));
        let real = real_path(path);
        companions
            .retain(|other| !self.compared.contains(&(other.real_path.clone(), real.clone())));
        self.compared
            .extend(companions.iter().map(|other| (real.clone(), other.real_path.clone())));
        let around = Surroundings { companions, facts: self.facts.around(path, &project) };
        Ok(Audit::run_among(text, &review.marks(path), self.rigour, reader, &around))
    }
}
