//! Tells the files that are one person's from those that a team shares.

use std::path::Path;

use ignore::gitignore::Gitignore;

use crate::agents::user_folder;
use crate::arrival::Disk;
use crate::document::real_path;
use crate::project::{self, Facts, Project, UserFolders};
use crate::rules::agents::Agents;

/// Why the text of `source` is not for `target`, if the one is personal and the other shared.
pub(crate) fn exposure(
    source: &Path,
    target: &Path,
    agents: &Agents,
    user: &UserFolders,
) -> Option<String> {
    let personal = |path| why_personal(path, agents, user);
    let why = personal(source).filter(|_| personal(target).is_none())?;
    Some(format!("{} is {why}, and {} is not", source.display(), target.display()))
}

/// Why the file at `path`, which need not exist, is not for sharing.
pub(crate) fn why_personal(
    path: &Path,
    agents: &Agents,
    user: &UserFolders,
) -> Option<&'static str> {
    let (real, project, disk) = (real_path(path), Project::containing(path), Disk::new(user));
    let names = [project.name_of(path), path.file_name()?.to_string_lossy().into()];
    let mut own_folders = agents.all.iter().filter_map(|agent| user_folder(agent, &disk));
    if names.iter().any(|name| name.contains(".local.")) {
        Some("personal, by its name")
    } else if own_folders.any(|it| real.starts_with(real_path(&it))) {
        Some("in your own agent folder")
    } else {
        is_ignored(&real, &project).then_some("ignored by git")
    }
}

pub(super) fn is_ignored(real: &Path, project: &Project) -> bool {
    // Before `git init` the patterns already say what is not to be committed.
    project::git_ignores(real).unwrap_or_else(|| {
        let name = project.name_of(real);
        let tree = Facts::default().around(real, project).tree();
        tree.is_some_and(|it| it.0.is_ignored(&name))
            || Path::new(&name).is_relative()
                && Gitignore::global().0.matched_path_or_any_parents(&name, false).is_ignore()
    })
}
