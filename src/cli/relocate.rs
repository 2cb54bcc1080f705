//! `memcard move`

use std::path::PathBuf;

use super::{Error, Outcome, plan, tell};
use crate::project::UserFolders;
use crate::relocate::{self, MoveError, Request};
use crate::store::{Journal, StateFolder};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The file, and any line of the section
    #[arg(value_name = "FILE:LINE")]
    section: String,
    /// A rule file, a memory file in another folder, or a skill's SKILL.md
    #[arg(long, value_name = "PATH", required_unless_present = "undo")]
    to: Option<PathBuf>,
    /// For a new rule file: load it only for files that match; repeat it for more
    #[arg(long, value_name = "GLOB")]
    paths: Vec<String>,
    /// For a new skill: when the agent should use it
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Move from a personal or git-ignored file to one that is shared
    #[arg(long)]
    share: bool,
    /// Make the changes; without this they are only shown
    #[arg(long)]
    apply: bool,
    /// Take back the last move out of this file
    #[arg(long, conflicts_with_all = ["apply", "to"])]
    undo: bool,
}

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    let given = &arguments.section;
    let place = given.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    let source = PathBuf::from(place.map_or(given.as_str(), |it| it.0));
    let journal = Journal { state: &StateFolder(user.state.clone()), subject: &source };
    let Some(destination) = arguments.to.clone() else {
        return plan::undo(&journal, "move").map(|()| Outcome::Passed);
    };
    let no_line =
        || Error::Other(format!("{given}: add the line of the section, as in CLAUDE.md:12"));
    let request = Request {
        source: source.clone(),
        line: place.ok_or_else(no_line)?.1,
        destination,
        paths: arguments.paths.clone(),
        description: arguments.description.clone(),
        shares: arguments.share,
    };
    plan::recover(&journal)?;
    match relocate::plan(&request, user) {
        Ok(plan) => plan::preview_or_apply(&plan, &journal, "move", arguments.apply)?,
        Err(refusal @ MoveError::Refused(_)) => {
            tell(&refusal.to_string());
            return Ok(Outcome::Failed);
        }
        Err(error) => return Err(Error::Other(error.to_string())),
    }
    Ok(Outcome::Passed)
}
