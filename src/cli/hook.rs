//! `memcard hook`

use std::io::{self, IsTerminal, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::{Error, Outcome, print_bytes, print_lines, tell};
use crate::arrival::{Disk, user_folder};
use crate::document::Document;
use crate::export::diff_lines;
use crate::guard::hook::{self, HookEvent, install};
use crate::project::{Project, UserFolders, shown_path};
use crate::rules::agents::{Agents, Client};
use crate::store::StateFolder;

/// An event holds a file's text up to three times.
const LARGEST_EVENT: u64 = 64 << 20;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    step: Option<Step>,
    /// claude, codex or gemini; an event's own fields decide if this is left out
    #[arg(long, value_name = "NAME", global = true)]
    agent: Option<String>,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Add the hook to an agent's settings (Claude Code's, unless --agent says otherwise)
    Install(Options),
    /// Take it out again
    Uninstall(Options),
}

#[derive(clap::Args)]
struct Options {
    /// Edit your own settings instead of the project's
    #[arg(long)]
    user: bool,
    /// Show the change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// On a terminal, do not ask first
    #[arg(long, short)]
    yes: bool,
}

/// Whether this command line is a hook event. Agents read exit status 2 as "block".
pub(super) fn is_event() -> bool {
    let mut words = std::env::args_os().skip(1);
    let mut previous = None;
    let subcommand = words.find(|word| {
        let is_value = previous.replace(word.clone()).is_some_and(|it| it == "--config");
        !is_value && !word.as_encoded_bytes().starts_with(b"-")
    });
    subcommand.is_some_and(|it| it == "hook")
        && !words.any(|it| it == "install" || it == "uninstall")
}

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    let agent = arguments.agent.as_deref();
    match &arguments.step {
        Some(step) => edit_settings(step, agent.unwrap_or("claude"), user),
        None if io::stdin().is_terminal() => {
            tell(
                "`memcard hook` reads one event from an agent; `memcard hook install` sets that up",
            );
            Ok(Outcome::Passed)
        }
        None => {
            if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(|| answer(agent, user))) {
                tell(&format!("the hook could not check: {error}"));
            }
            Ok(Outcome::Passed)
        }
    }
}

fn answer(agent: Option<&str>, user: &UserFolders) -> Result<(), Error> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(LARGEST_EVENT).read_to_end(&mut bytes)?;
    if let Some(event) = HookEvent::parse(&bytes)
        && let Some(reply) = hook::answer(&event, agent, user)?
    {
        print_bytes(format!("{reply}\n").as_bytes())?;
    }
    Ok(())
}

fn edit_settings(step: &Step, name: &str, user: &UserFolders) -> Result<Outcome, Error> {
    let (Step::Install(options) | Step::Uninstall(options)) = step;
    let agents = Agents::built_in();
    let agent = agents.find(name).map_err(Error::Other)?;
    let no_hooks = || {
        Error::Other(format!(
            "memcard knows no hooks for {}; use claude, codex or gemini",
            agent.title
        ))
    };
    let (client, folder) = agent.settings.zip(agent.user_folder.as_ref()).ok_or_else(no_hooks)?;
    let path = match options.user {
        true => user_folder(agent, &Disk::new(user))
            .ok_or_else(|| Error::Other("there is no home folder".into()))?
            .join(install::settings_file(client)),
        false => Project::containing(Path::new("."))
            .own_file(&folder.join(install::settings_file(client)).to_string_lossy())?,
    };
    let path = shown_path(&path);
    let mut settings = Document::open_or_unsaved(&path)?;
    let (edited, state) = match step {
        Step::Install(_) => (install::installed(&settings.text, client, name), "installed"),
        Step::Uninstall(_) => (install::uninstalled(&settings.text, client), "not installed"),
    };
    let edited = edited
        .map_err(|why| Error::Other(format!("{}: {why}; it is left as it is", path.display())))?;
    if edited == settings.text {
        tell(&format!("{}: the hook is {state}; nothing to change", path.display()));
        return Ok(Outcome::Passed);
    }
    print_lines(&diff_lines(&settings.text, &edited))?;
    if options.dry_run || !options.yes && !agrees(&path)? {
        tell(&format!("{} is not changed", path.display()));
        return Ok(Outcome::passed_if(options.dry_run));
    }
    let backup = settings
        .bytes()
        .map(|old| StateFolder(user.state.clone()).back_up(&path, old))
        .transpose()?;
    settings.save(&edited)?;
    let kept =
        backup.map(|it| format!("; its old content is in {}", it.display())).unwrap_or_default();
    tell(&format!("wrote {}{kept}", path.display()));
    if matches!(step, Step::Install(_)) {
        advise(client);
    }
    Ok(Outcome::Passed)
}

/// A script has nobody to ask.
fn agrees(path: &Path) -> io::Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(true);
    }
    tell(&format!("write this to {}? [y/N]", path.display()));
    let answer = io::stdin().lines().next().transpose()?;
    Ok(answer.is_some_and(|it| it.trim().to_lowercase().starts_with('y')))
}

fn advise(client: Client) {
    let program = format!("memcard{}", std::env::consts::EXE_SUFFIX);
    if !std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|it| it.join(&program).is_file())
    {
        tell("memcard is not on PATH, so the agent will not find the hook");
    }
    if client == Client::Codex {
        tell("Codex runs a hook only after you approve it in /hooks, and does not say so");
    }
}
