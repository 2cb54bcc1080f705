//! `memcard judge`

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Error, Outcome, print, print_lines, print_text, read_input, tell};
use crate::document::visible;
use crate::judge::{self, Event, Files, JudgeSettings, Tally, Wanted, manual};
use crate::lints::secret::masked;
use crate::project::{Project, UserFolders};
use crate::report::{counted, text};
use crate::rules::judge::JudgeClient;
use crate::rules::{Named, Severity};
use crate::workspace::{AuditOptions, Workspace};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Files, or folders to search for memory files; what loads with them is judged too
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Ask this agent's command line, instead of the judge in your own memcard.toml
    #[arg(long, value_name = "AGENT", value_parser = client())]
    with: Option<JudgeClient>,
    /// The model to ask for; with --answer, the one that gave the reply
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Ask about every file, changed or not
    #[arg(long, group = "mode")]
    again: bool,
    /// Ask nobody; exit 1 if something has not been judged as it now stands
    #[arg(long, group = "mode")]
    check: bool,
    /// Print the next request, and ask nobody
    #[arg(long, group = "mode")]
    request: bool,
    /// Record the reply to that request, from a file or - for standard input
    #[arg(long, value_name = "FILE", group = "mode")]
    answer: Option<PathBuf>,
    /// Dismiss the judged conflicts on a line or, if it has none, its judged gate
    #[arg(long, value_name = "FILE:LINE", group = "mode", value_parser = place)]
    dismiss: Option<(PathBuf, usize)>,
    /// Take a dismissal back
    #[arg(long, value_name = "FILE:LINE", group = "mode", value_parser = place)]
    restore: Option<(PathBuf, usize)>,
    /// Leave out the files that git ignores, such as a personal CLAUDE.local.md
    #[arg(long)]
    skip_ignored: bool,
}

fn client() -> impl TypedValueParser<Value = JudgeClient> {
    PossibleValuesParser::new(JudgeClient::ALL.iter().map(|it| it.name()))
        .try_map(|name| JudgeClient::from_name(&name).ok_or("not an agent"))
}

fn place(text: &str) -> Result<(PathBuf, usize), &'static str> {
    let parts =
        text.rsplit_once(':').and_then(|(path, line)| Some((path.into(), line.parse().ok()?)));
    parts.filter(|it| it.1 > 0).ok_or("not a place such as CLAUDE.md:12")
}

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    if let Some(place) = arguments.dismiss.as_ref().or(arguments.restore.as_ref()) {
        return dismiss(place, arguments.dismiss.is_some(), user);
    }
    let (paths, model) = (&arguments.paths, arguments.model.clone());
    let settings = JudgeSettings::load(&paths[0], user, arguments.with, model)?;
    let gather = || Files::gather(paths, arguments.skip_ignored, user);
    let files = gather();
    files.errors.iter().for_each(|it| tell(it));
    if !files.can_record || files.all.is_empty() && !files.errors.is_empty() {
        return Ok(Outcome::CouldNotRun);
    }
    let outcome = if arguments.check {
        check(&files)?
    } else if arguments.request {
        print_request(&files, &settings)?
    } else {
        let is_finished = match &arguments.answer {
            Some(path) => take(&read_input(path)?, arguments, &files, &settings)?,
            None => ask(arguments, &files, &settings)?,
        };
        let now = gather();
        let outcome = report(&now)?;
        if arguments.answer.is_some() && !now.unjudged().is_empty() {
            tell("more is left to judge: run `memcard judge --request` again");
        }
        if is_finished { outcome } else { Outcome::CouldNotRun }
    };
    Ok(if files.errors.is_empty() { outcome } else { Outcome::CouldNotRun })
}

const NOTHING_NEW: &str = "everything is judged as it now stands";

fn check(files: &Files) -> Result<Outcome, Error> {
    let unjudged = files.unjudged();
    print_lines(&unjudged)?;
    if !unjudged.is_empty() {
        tell("run `memcard judge`, and commit .memcard/judgements.toml");
    } else if files.errors.is_empty() {
        tell(NOTHING_NEW);
    }
    Ok(Outcome::passed_if(unjudged.is_empty()))
}

fn print_request(files: &Files, settings: &JudgeSettings) -> Result<Outcome, Error> {
    let requests = files.requests(Wanted::Unjudged, settings.request_bytes);
    let Some(request) = requests.first() else {
        tell("nothing is left to ask");
        return Ok(Outcome::Passed);
    };
    manual::hand_out(request, settings);
    print_text(&request.text)?;
    if requests.len() > 1 {
        tell(&format!(
            "this is the first of {} requests; `--answer` it to get the next",
            requests.len()
        ));
    }
    Ok(Outcome::Passed)
}

/// Returns whether the reply was to the request as it now is.
fn take(
    reply: &str,
    arguments: &Arguments,
    files: &Files,
    settings: &JudgeSettings,
) -> Result<bool, Error> {
    let taken = manual::take(reply, arguments.model.as_deref(), files, settings)?;
    tell_tally(&taken.tally);
    if !taken.is_current {
        tell(
            "the reply is to another request, made before a file changed or for other paths, so \
             no file counts as judged",
        );
    }
    Ok(taken.is_current)
}

/// Returns whether every request was answered.
fn ask(arguments: &Arguments, files: &Files, settings: &JudgeSettings) -> Result<bool, Error> {
    let wanted = if arguments.again { Wanted::All } else { Wanted::Unjudged };
    let requests = files.requests(wanted, settings.request_bytes);
    if requests.is_empty() {
        tell("nothing is left to ask, so nothing was sent");
        return Ok(true);
    }
    tell(&judge::notice(&requests, settings)?);
    let (stop, total) = (Arc::new(AtomicBool::new(false)), requests.len());
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, stop.clone())?;
    let summary = judge::run(&requests, settings, &stop, |event| match event {
        Event::Asking(number, request) => {
            tell(&format!("asking {number}/{total}: {}", request.names()))
        }
        Event::Retrying(error) => tell(&format!("{error}; trying again")),
        Event::Recorded(tally) => tell_tally(tally),
        Event::Failed(error) => tell(&error.to_string()),
    })?;
    if summary.error.is_some() {
        let of = counted(total, "request");
        tell(&format!("{} of {of} answered and kept", summary.answered));
    }
    Ok(summary.error.is_none())
}

fn tell_tally(tally: &Tally) {
    const MAX_LISTED: usize = 10;
    tally.dropped.iter().take(MAX_LISTED).for_each(|why| tell(&format!("dropped: {why}")));
    tell(&tally.to_string());
}

/// What an audit now owes to a judge. As there, a high finding fails.
fn report(files: &Files) -> Result<Outcome, Error> {
    let mut is_high = false;
    print(|out| {
        for file in &files.all {
            let (path, audit) = (visible(&file.shown), &file.audit);
            for finding in audit.findings.iter().filter(|it| it.judged.is_some()) {
                is_high |= finding.severity == Severity::High;
                writeln!(out, "{}\n", text::render_finding(&path, audit, finding))?;
            }
            for (unit, gating) in audit.gates.iter().enumerate() {
                let Some(opinion) = gating.judged() else { continue };
                let (line, why) = (audit.ledger.first_line(unit) + 1, masked(&opinion.why));
                writeln!(out, "{path}:{line}: judged {}: {}", gating.gate.label(), visible(&why))?;
            }
        }
        Ok(())
    })?;
    Ok(Outcome::passed_if(!is_high))
}

fn dismiss(
    (path, line): &(PathBuf, usize),
    is_dismissed: bool,
    user: &UserFolders,
) -> Result<Outcome, Error> {
    let workspace = Workspace::open(&Project::containing(path), user, AuditOptions::default())?;
    let audit = workspace.audit(path, None)?.audit;
    let units = audit.ledger.units_on(line - 1);
    let (verb, place) = (if is_dismissed { "dismissed" } else { "restored" }, path.display());
    let what = judge::dismiss(path, &audit, units, is_dismissed)?.in_words();
    let none = || Error::Other(format!("{place}:{line}: no verdict of a judge here can be {verb}"));
    tell(&format!("{place}:{line}: {verb} {}", what.ok_or_else(none)?));
    Ok(Outcome::Passed)
}
