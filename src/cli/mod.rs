//! The command line: one file for each subcommand.

mod audit;
mod baseline;
mod ci_log;
mod context;
mod diff;
mod enforce;
mod export;
mod fix;
mod gate;
mod guard;
mod hook;
mod input;
mod judge;
mod logging;
mod lsp;
mod outcome;
mod output;
mod plan;
mod progress;
mod relocate;
mod repair;
mod rules;
mod setup;
mod status;
mod sync;
mod threads;
mod today;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::project::{ConfigChoice, UserFolders};
use input::{is_standard_stream, read_input};
use outcome::{Error, Outcome};
use output::{Format, print, print_bytes, print_json, print_lines, print_text, tell};
use today::Today;

/// Write, review and export the files that coding agents obey: CLAUDE.md, AGENTS.md, MEMORY.md.
#[derive(Parser)]
#[command(name = "memcard", version)]
#[command(override_usage = "memcard [OPTIONS] [FILE]\n       memcard [OPTIONS] <COMMAND>")]
#[command(
    after_help = "Exit status: 0 passed, 1 findings or a refusal, 2 could not run or finish.\n\
                  MEMCARD_LOG=debug shows what was discovered, loaded and skipped."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    ui: ui::Arguments,
    /// Use this file instead of the project's memcard.toml
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    /// Use the built-in rules alone
    #[arg(long, global = true, conflicts_with = "config")]
    no_config: bool,
}

impl CommandLine {
    /// Refuses the mixtures that clap cannot see, because they lie on both sides of a subcommand.
    fn checked(mut self) -> Result<Self, clap::Error> {
        let conflict = |why| Err(Self::command().error(ErrorKind::ArgumentConflict, why));
        match &mut self.command {
            _ if self.no_config && self.config.is_some() => {
                return conflict("'--no-config' cannot be used with '--config <FILE>'");
            }
            Some(_) if self.ui.file.is_some() => {
                return conflict("a file goes after the subcommand, not before it");
            }
            Some(Command::New(new)) => new.theme = new.theme.take().or(self.ui.theme.take()),
            Some(_) if self.ui.theme.is_some() => return conflict("'--theme' is only for the UI"),
            _ => {}
        }
        Ok(self)
    }
}

#[derive(Subcommand)]
enum Command {
    /// Write a new card in the terminal UI
    #[command(mut_arg("file", |it| it.help("Where to save the card")))]
    New(ui::Arguments),
    /// Report the findings, gaps and posture of memory files
    Audit(audit::Arguments),
    /// Show the gate of one instruction, and why
    Gate(gate::Arguments),
    /// Ask your own model for the conflicts and gates that the rules miss, and record them
    Judge(judge::Arguments),
    /// Write a file out for an agent, or copy it, with its gates as tags
    Export(export::Arguments),
    /// Write each agent's file from its card, and lose no line that was added there
    Sync(sync::Arguments),
    /// Move a section to a scoped rule, a nested file or a skill
    Move(relocate::Arguments),
    /// Show what a change did to the rules; fail if it weakens a block rule or adds a block grant
    Diff(diff::Arguments),
    /// Show what an agent loads when it starts here, and what it does not
    Context(context::Arguments),
    /// Bring a memory index under its budget, deleting nothing
    Repair(repair::Arguments),
    /// Write the restricting rules into the agents' permissions, so that they hold
    Enforce(enforce::Arguments),
    /// Answer one hook event from an agent, or install the hook
    Hook(hook::Arguments),
    /// Roll up every standing check; exit 1 if one is failing
    Status(status::Arguments),
    /// Prove that a file was updated, a restart is safe, code is live or a claim was checked
    Guard(guard::Arguments),
    /// List, explain or test the rules
    Rules(rules::Arguments),
    /// Serve an editor, over the Language Server Protocol on standard input and output
    Lsp(lsp::Arguments),
    /// Write a starting memcard.toml at the top of the project
    Init,
    /// Print the JSON Schema of memcard.toml or of an audit's report
    Schema {
        /// What it describes
        of: setup::Described,
    },
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

pub(crate) fn run() -> ExitCode {
    // Kept from clap, whose completion scripts offer even a hidden subcommand.
    #[cfg(target_os = "linux")]
    {
        use crate::export::clipboard::system::{SUBCOMMAND, serve};
        if std::env::args_os().skip(1).eq([SUBCOMMAND]) {
            return exit_code(serve().map(|()| Outcome::Passed).map_err(Error::Io));
        }
    }
    let arguments = match CommandLine::try_parse().and_then(CommandLine::checked) {
        Ok(arguments) => arguments,
        Err(error) if hook::is_event() => {
            output::tell_usage(&error);
            return ExitCode::SUCCESS;
        }
        Err(help) if !help.use_stderr() => {
            let printed = output::unless_closed(help.print());
            return exit_code(printed.map(|()| Outcome::Passed).map_err(Error::Io));
        }
        Err(error) => {
            output::tell_usage(&error);
            return exit_code(Ok(Outcome::CouldNotRun));
        }
    };
    threads::fit_to_memory();
    let choice = match arguments.config {
        Some(path) => ConfigChoice::File(path),
        None if arguments.no_config => ConfigChoice::None,
        None => ConfigChoice::Usual,
    };
    let user = UserFolders { choice, ..UserFolders::from_environment() };
    logging::start(matches!(arguments.command, None | Some(Command::New(_))), &user);
    let result = match arguments.command {
        None => ui::open(&arguments.ui, &CommandLine::command(), &user),
        Some(Command::New(arguments)) => ui::new_card(&arguments, &user),
        Some(Command::Audit(arguments)) => audit::run(&arguments, &user),
        Some(Command::Gate(arguments)) => gate::run(&arguments, &user),
        Some(Command::Judge(arguments)) => judge::run(&arguments, &user),
        Some(Command::Export(arguments)) => export::run(&arguments, &user),
        Some(Command::Sync(arguments)) => sync::run(&arguments, &user),
        Some(Command::Move(arguments)) => relocate::run(&arguments, &user),
        Some(Command::Diff(arguments)) => diff::run(&arguments, &user),
        Some(Command::Context(arguments)) => context::run(&arguments, &user),
        Some(Command::Guard(arguments)) => guard::run(&arguments, &user),
        Some(Command::Repair(arguments)) => repair::run(&arguments, &user),
        Some(Command::Enforce(arguments)) => enforce::run(&arguments, &user),
        Some(Command::Hook(arguments)) => hook::run(&arguments, &user),
        Some(Command::Status(arguments)) => status::run(&arguments, &user),
        Some(Command::Lsp(_)) => lsp::run(&user),
        Some(Command::Init) => setup::init(),
        Some(Command::Completions { shell }) => setup::completions(shell, CommandLine::command()),
        Some(Command::Schema { of }) => setup::schema(of),
        Some(Command::Man) => setup::man(CommandLine::command()),
        Some(Command::Rules(arguments)) => rules::run(&arguments, &user),
    };
    exit_code(result)
}

fn exit_code(result: Result<Outcome, Error>) -> ExitCode {
    let outcome = result.unwrap_or_else(|error| {
        tell(&error.to_string());
        Outcome::CouldNotRun
    });
    ExitCode::from(outcome as u8)
}
