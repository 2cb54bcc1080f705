//! `memcard audit`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use jiff::civil::Date;

use super::{Error, Format, Outcome, is_standard_stream, print, print_json, read_input, tell};
use crate::audit::{Audit, Batch, Posture, Rigour};
use crate::project::{self, Facts, Project, UserFolders};
use crate::report::{Report, text};
use crate::rules::Severity;
use crate::rules::agents::Agents;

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
    /// Report this agent's budgets too, though the project does not use it
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    agent: Vec<String>,
    /// Add your own files and this project's auto-memory
    #[arg(long)]
    user: bool,
    /// The date to judge by, instead of the clock's
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    today: Option<Date>,
    #[command(flatten)]
    fix: super::fix::Arguments,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Threshold {
    High,
    Medium,
    Low,
    Gap,
    Never,
}

pub(super) fn parse_date(text: &str) -> Result<Date, &'static str> {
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

fn audited<'a>(arguments: &Arguments, user: &'a UserFolders) -> Result<Batch<'a>, Error> {
    let mut batch = Batch::new(user, Facts::new(arguments.today));
    batch.rigour = if arguments.strict { Rigour::Strict } else { Rigour::Normal };
    (batch.named_agents, batch.with_user) = (arguments.agent.clone(), arguments.user);
    for name in &arguments.agent {
        agents_of(Path::new("."), user)?.find(name).map_err(Error::Other)?;
    }
    // Named files come first.
    let (folders, files): (Vec<_>, Vec<_>) = arguments.paths.iter().partition(|it| it.is_dir());
    if files.iter().any(|path| is_standard_stream(path)) {
        let audited = read_input(Path::new("-"))
            .map_err(Into::into)
            .and_then(|text| batch.audit_text("-", text));
        batch.errors.extend(audited.err().map(|error| error.to_string()));
    }
    files.iter().filter(|path| !is_standard_stream(path)).for_each(|path| batch.add(path));
    for folder in &folders {
        // A broken config is reported with each file that needs it.
        let agents = agents_of(folder, user).unwrap_or_else(|_| Agents::built_in());
        let found = project::search(folder, &agents, false, None);
        if found.files.is_empty() && !arguments.user {
            batch.errors.push(format!(
                "{}: no memory files (such as CLAUDE.md or AGENTS.md) in this folder",
                folder.display()
            ));
        }
        found.files.iter().for_each(|path| batch.add(path));
        batch.errors.extend(found.errors);
    }
    if arguments.user {
        batch.add_users_files(folders.first().map_or(Path::new("."), |it| it))?;
    }
    batch.run();
    Ok(batch)
}

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    let batch = super::fix::run(&arguments.fix, &arguments.paths, || audited(arguments, user))?;
    let Batch { audits, mut errors, .. } = batch;
    if audits.is_empty() && errors.is_empty() {
        errors.push("no memory files here, or in your own folders".into());
    }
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

fn agents_of(folder: &Path, user: &UserFolders) -> Result<Arc<Agents>, Error> {
    Ok(Agents::load(&Project::containing(folder).configs(user)?)?)
}
