//! `memcard repair`

use std::path::PathBuf;

use super::{Error, Outcome, plan, tell};
use crate::project::UserFolders;
use crate::repair::Repair;
use crate::store::{Journal, StateFolder};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The memory index
    #[arg(default_value = "MEMORY.md")]
    file: PathBuf,
    /// Make the changes; without this they are only shown
    #[arg(long)]
    apply: bool,
    /// Take back the last repair of this index
    #[arg(long, conflicts_with = "apply")]
    undo: bool,
}

pub(super) fn run(
    Arguments { file, apply, undo }: &Arguments,
    user: &UserFolders,
) -> Result<Outcome, Error> {
    let journal = Journal { state: &StateFolder(user.state.clone()), subject: file };
    if *undo {
        return plan::undo(&journal, "repair").map(|()| Outcome::Passed);
    }
    plan::recover(&journal)?;
    let repair = Repair::of_file(file, user).map_err(|it| Error::Other(it.to_string()))?;
    if repair.plan.is_empty() {
        let why = if repair.fits { "nothing to repair" } else { "nothing is written" };
        tell(&format!("{}: {why}", file.display()));
    } else {
        plan::preview_or_apply(&repair.plan, &journal, "repair", *apply)?;
    }
    if !repair.fits {
        tell(Repair::UNFIT);
    }
    Ok(Outcome::passed_if(repair.fits))
}
