//! What counts as reviewed on the first visit to a project.

use std::collections::BTreeMap;
use std::path::Path;

use super::changed_file::Present;
use crate::arrival::Disk;
use crate::document::{real_path, text_of};
use crate::project::{Project, Revision, is_in_dependency, is_memory_file, named_path};
use crate::rules::agents::Agents;

/// The last commit. What git does not follow, or cannot give, is taken as it stands.
pub(super) fn texts(
    project: &Project,
    files: &[Present],
    agents: &Agents,
) -> BTreeMap<String, String> {
    let text_now = |it: &Present| Some((project.name_of(&it.path), it.text.as_deref()?.to_owned()));
    let mut texts: BTreeMap<_, _> = files.iter().filter_map(text_now).collect();
    let Ok(comparison) = Revision::find(&project.root, "HEAD").and_then(|it| it.compare(&[]))
    else {
        return texts;
    };
    let was_one = |path: &Path| {
        let is_ours = path.strip_prefix(&project.root).is_ok_and(|it| !is_in_dependency(it));
        is_ours && !path.exists() && is_memory_file(path, agents, &Disk::default())
    };
    for path in comparison.changed.iter().filter(|it| real_path(it) == **it) {
        let name = project.name_of(path);
        if !texts.contains_key(&name) && !was_one(path) {
            continue;
        }
        match comparison.old.file(path) {
            Some(then) => {
                let text = comparison.old.read(&then).and_then(|it| text_of(&it, path));
                texts.extend(text.ok().map(|it| (name, it)));
            }
            None => drop(texts.remove(&name)),
        }
    }
    texts
}

/// A page that an import has brought in may have been in the project all along.
pub(super) fn is_committed_page(project: &Project, file: &Present) -> bool {
    let path = named_path(&file.path);
    let committed = || Revision::find(&project.root, "HEAD")?.text(&path);
    !is_memory_file(&path, &file.rules.agents, &Disk::default())
        && committed().is_ok_and(|it| it.is_some() && it.as_deref() == file.text.as_deref())
}
