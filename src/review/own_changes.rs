//! Keeps a person's own changes out of their review.

use std::path::Path;

use crate::arrival::Disk;
use crate::document::FileError;
use crate::project::{CARD_ENDING, Project, is_memory_file, named_path};
use crate::rules::agents::Agents;
use crate::store::{MarkKey, Reviewed, StateFolder};

/// What a person wrote or confirmed in memcard needs no second look, unless the file had other
/// changes waiting. Each file comes with its text before and after; `None` is no file.
pub(crate) fn note_own_changes(
    state: &StateFolder,
    project: &Project,
    changes: &[(&Path, [Option<String>; 2])],
) -> Result<(), FileError> {
    Reviewed::update(state, project, |reviewed| {
        for (path, [before, after]) in changes {
            let name = project.name_of(path);
            // One that no survey would list would pass for a file that has gone.
            let is_found = name.ends_with(CARD_ENDING)
                || is_memory_file(&named_path(path), &Agents::built_in(), &Disk::default());
            let is_listed =
                before.is_some() || is_found && named_path(path).starts_with(&project.root);
            if reviewed.files.get(&name) == before.as_ref() && is_listed {
                reviewed.set(&name, after.clone());
            }
        }
    })
}

/// A new sentence that a person accepts on the file's own screen needs no second look either.
pub(crate) fn note_own_marks(
    state: &StateFolder,
    path: &Path,
    keys: impl Iterator<Item = MarkKey>,
) -> Result<(), FileError> {
    let project = Project::containing(path);
    Reviewed::update(state, &project, |reviewed| {
        reviewed.marked.entry(project.name_of(path)).or_default().extend(keys);
    })
}
