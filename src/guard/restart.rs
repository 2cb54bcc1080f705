//! Refuses a restart that would end the process asking for it. Any doubt allows it.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::{GuardContext, LOG_SOURCE};
use super::error::Unknown;
use super::fresh::{freshness, is_paid};
use super::pidfile::process_of;
use crate::document::{FileError, real_path, under};
use crate::project::Measurement;
use crate::shell::{self, Command, Word};
use crate::store::events::Event;
use crate::store::log::History;

const HOST: &str = "MEMCARD_HOST_SERVICE";
const OVERRIDE: &str = "MEMCARD_ALLOW_SELF_RESTART";

/// What the caller's environment says of it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Caller {
    pub hosts: Vec<String>,
    pub overrides: bool,
}

impl Caller {
    pub fn from_environment() -> Self {
        let hosts = std::env::var_os(HOST).unwrap_or_default();
        Self {
            hosts: hosts
                .to_string_lossy()
                .split(',')
                .map(|it| it.trim().to_owned())
                .filter(|it| !it.is_empty())
                .collect(),
            overrides: std::env::var_os(OVERRIDE).is_some_and(|value| value == "1"),
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Decision {
    pub service: String,
    pub allowed: bool,
    /// It is allowed only because hosting could not be ruled in or out.
    pub in_doubt: bool,
    /// The service that provably hosts the caller.
    pub host: Option<String>,
    /// For a refusal, this also says what to do instead.
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct OwedRestart {
    pub service: String,
    pub host: String,
}

/// Whether one of some services hosts the caller.
enum Hosting<'a> {
    Yes { host: &'a str, proof: String },
    No,
    Unknown(Unknown),
}

/// A refusal is recorded as owed.
pub(crate) fn decide(context: &GuardContext, service: &str, caller: &Caller) -> Decision {
    let decision = |allowed, in_doubt, host: Option<&str>, reason| Decision {
        service: service.to_owned(),
        allowed,
        in_doubt,
        host: host.map(str::to_owned),
        reason,
    };
    let (host, proof) = match hosting(context, &context.services.restarted_with(service), caller) {
        Hosting::Yes { host, proof } => (host, proof),
        Hosting::No => return decision(true, false, None, "it does not host this process".into()),
        Hosting::Unknown(why) => {
            let reason = format!("cannot tell whether it hosts this process: {why}");
            return decision(true, true, None, reason);
        }
    };
    let coupling =
        if host == service { String::new() } else { format!(", and restarts with {service}") };
    let fact = format!("{host} hosts this process ({proof}){coupling}");
    if caller.overrides {
        return decision(true, false, Some(host), format!("{fact}, but {OVERRIDE}=1"));
    }
    let owed = Event::RestartOwed { service: service.to_owned(), host: host.to_owned() };
    let record = match context.log.append(owed) {
        Ok(()) => "The restart is recorded as owed".to_owned(),
        Err(error) => format!("The restart could not be recorded as owed ({error})"),
    };
    decision(
        false,
        false,
        Some(host),
        format!("{fact}. {record}; have it done from outside {host}"),
    )
}

/// The refusal of a shell line run in `folder`, if it would restart a service that hosts the caller.
pub(crate) fn refusal_of(
    context: &GuardContext,
    line: &str,
    folder: &Path,
    caller: &Caller,
) -> Option<Decision> {
    let commands = located(line, folder);
    let sets_override = |it: &Command| it.assignments.contains(&format!("{OVERRIDE}=1"));
    let exported =
        commands.iter().position(|(it, _)| it.program() == "export" && sets_override(it));
    let guarded: Vec<_> = commands[..exported.unwrap_or(commands.len())]
        .iter()
        .filter(|(it, _)| !sets_override(it))
        .collect();
    let is_run = |pattern: &String| {
        // A path of Windows is no run of escapes.
        [pattern.clone(), pattern.replace('\\', "/")].iter().any(|pattern| {
            let steps = located(pattern, &context.project.root);
            !steps.is_empty()
                && steps.iter().all(|step| guarded.iter().any(|it| is_instance(context, it, step)))
        })
    };
    let restarted = context.services.iter().filter(|service| service.restart.iter().any(is_run));
    // Collected first, so that every refused service is recorded.
    let decisions: Vec<_> =
        restarted.map(|service| decide(context, &service.name, caller)).collect();
    decisions.into_iter().find(|decision| !decision.allowed)
}

/// Each aged from its latest refusal.
pub(crate) fn restarts_owed(
    context: &GuardContext,
) -> Result<Vec<Measurement<OwedRestart>>, FileError> {
    let owed = |history: &History| -> Vec<_> {
        let debts = history.all(|event| match event {
            Event::RestartOwed { service, host } => {
                Some(OwedRestart { service: service.clone(), host: host.clone() })
            }
            _ => None,
        });
        debts.collect()
    };
    let history = context.log.read()?;
    let is_open = |(_, debt): &(_, OwedRestart)| {
        context.services.named(&debt.service).is_ok_and(|service| {
            !(freshness(context, service).fresh
                && process_of(context, service)
                    .is_ok_and(|it| is_paid(&debt.service, it.started, &history)))
        })
    };
    Ok(owed(&history)
        .into_iter()
        .filter(is_open)
        .map(|(time, debt)| Measurement::dated(debt, LOG_SOURCE, time, None))
        .collect())
}

fn hosting<'a>(context: &GuardContext, group: &[&'a str], caller: &Caller) -> Hosting<'a> {
    if let Some(host) = group.iter().find(|&name| caller.hosts.iter().any(|it| it == name)) {
        return Hosting::Yes { host, proof: format!("{HOST} says so") };
    }
    let mut doubts = Vec::new();
    for &name in group {
        match hosting_by_ancestry(context, name).unwrap_or_else(Hosting::Unknown) {
            Hosting::No => {}
            Hosting::Unknown(why) if group.len() == 1 => doubts.push(why.0),
            Hosting::Unknown(why) => doubts.push(format!("{name}: {why}")),
            proven => return proven,
        }
    }
    if doubts.is_empty() { Hosting::No } else { Hosting::Unknown(doubts.join("; ").into()) }
}

fn hosting_by_ancestry<'a>(
    context: &GuardContext,
    service: &'a str,
) -> Result<Hosting<'a>, Unknown> {
    let process = process_of(context, context.services.named(service)?)?;
    let pid = process.identity.pid;
    // A container's pidfile, read from outside it, says 1 as well.
    if pid == 1 {
        return Err("pid 1 is the ancestor of everything".into());
    }
    Ok(match context.processes.is_ancestor(&process).map_err(|it| it.to_string())? {
        true => Hosting::Yes { host: service, proof: format!("its process {pid} is an ancestor") },
        false => Hosting::No,
    })
}

/// Whether `command` is `pattern`, perhaps with more arguments after it, or by other paths.
fn is_instance(
    context: &GuardContext,
    (command, folder): &(Command, PathBuf),
    (pattern, wanted_folder): &(Command, PathBuf),
) -> bool {
    // An earlier call may have made the pattern's `cd`.
    if pattern.changes_folder() && folder == wanted_folder {
        return true;
    }
    let (Some((given, arguments)), Some((wanted, first))) =
        (command.words.split_first(), pattern.words.split_first())
    else {
        return false;
    };
    let is_same = |(given, wanted): (&Word, &Word)| {
        given.text == wanted.text
            || file_of(folder, &given.text) == file_of(wanted_folder, &wanted.text)
    };
    let root = &context.project.root;
    let same_program = is_same((given, wanted))
        || root.join(&given.text) == root.join(&wanted.text)
        || command.program() == wanted.text;
    same_program && arguments.len() >= first.len() && arguments.iter().zip(first).all(is_same)
}

/// The file that a word of a command names. Git's Bash on Windows writes `C:\work` as `/c/work`.
pub(super) fn file_of(folder: &Path, word: &str) -> PathBuf {
    match word.as_bytes() {
        [b'/', drive, b'/', ..] if cfg!(windows) && drive.is_ascii_alphabetic() => {
            under(folder, format!("{}:{}", &word[1..2], &word[2..]).as_ref())
        }
        _ => under(folder, word.as_ref()),
    }
}

/// Each command with the folder that it leaves the shell in. A subshell's `cd` is taken to last.
pub(super) fn located(line: &str, start: &Path) -> Vec<(Command, PathBuf)> {
    const MAX_PATH_BYTES: usize = 4_096;
    let (mut folder, mut previous) = (start.to_owned(), start.to_owned());
    let locate = |command: Command| {
        let next = match command.arguments().find(|it| *it == "-" || !it.starts_with('-')) {
            _ if command.program() == "popd" => Some(previous.clone()),
            _ if !command.changes_folder() => None,
            Some("-") => Some(previous.clone()),
            Some(path) if !path.starts_with('~') => Some(file_of(&folder, path)),
            path => std::env::home_dir()
                .map(|it| it.join(path.unwrap_or("").trim_start_matches(['~', '/']))),
        };
        if let Some(next) = next.filter(|it| it.as_os_str().len() <= MAX_PATH_BYTES) {
            previous = std::mem::replace(&mut folder, real_path(&next));
        }
        (command, folder.clone())
    };
    shell::commands(line).into_iter().map(locate).collect()
}
