//! `memcard context`

use std::path::PathBuf;

use super::{Error, Format, Outcome, print, print_json, print_text, tell};
use crate::arrival::{Disk, Load};
use crate::document::real_path;
use crate::ledger::Reader;
use crate::project::{self, Project, UserFolders};
use crate::report::context::ContextReport;
use crate::rules::agents::Agents;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// claude, codex, gemini, cursor, copilot, windsurf, cline, or one of your own
    #[arg(long, value_name = "NAME")]
    agent: String,
    /// Where the agent starts, instead of the working folder
    #[arg(long, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
    /// Print only the text that arrives at the start
    #[arg(long, conflicts_with = "format")]
    print: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    let folder = real_path(arguments.cwd.as_deref().unwrap_or(".".as_ref()));
    if !folder.is_dir() {
        return Err(Error::Other(format!("{}: no such folder", folder.display())));
    }
    let project = Project::containing(&folder);
    let agents = Agents::load(&project.configs(user)?)?;
    let (agent, disk) = (agents.find(&arguments.agent).map_err(Error::Other)?, Disk::new(user));
    let mut load = Load::at_start(agent, &folder, &disk);
    if arguments.print {
        load.doubts.iter().for_each(|doubt| tell(doubt));
        let texts: Vec<_> = load
            .delivered()
            .map(|text| format!("{}\n", text.trim_end_matches(['\r', '\n'])))
            .collect();
        print_text(&texts.join("\n"))?;
        return Ok(Outcome::Passed);
    }
    let found = project::search(&project.root, &agents, false, None);
    load.add_bystanders(agent, &found.files, &agents, &disk);
    load.doubts.extend(
        found
            .errors
            .iter()
            .map(|error| format!("no memory file lies where the search failed ({error})")),
    );
    let report = ContextReport::new(agent, &load, &mut Reader::new(project.rules(user)?));
    match arguments.format {
        Format::Text => print(|out| report.write(out))?,
        Format::Json => print_json(&report)?,
    }
    Ok(Outcome::Passed)
}
