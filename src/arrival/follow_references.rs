//! Adds the files that an agent is told to read.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::mentions::Reference;
use super::references::is_for_people;
use super::{Fate, Role, Source, is_prose};
use crate::agents::Environment;
use crate::document::{LineIndex, under};
use crate::project::{CONFIG_FILE, is_in_dependency, shown_path};

/// Follows the orders to read in the sources from `first` on, and in the files that those name.
pub(super) fn follow_references(loader: &mut Loader, first: usize) {
    // The project's go first, so that what it asks for is not put down to the user.
    for is_projects in [true, false] {
        let mut index = first;
        while let Some(source) = loader.load.sources.get(index) {
            if source.base.is_some() == is_projects {
                follow_references_of(loader, index);
            }
            index += 1;
        }
    }
}

fn follow_references_of(loader: &mut Loader, index: usize) {
    let source = loader.load.sources[index].clone();
    let (content, is_there) = (&source.content, |it| !targets(loader, &source, it).is_empty());
    let is_data = source.role == Role::Import && !is_prose(&source.path);
    // Reading the sentences costs far more than looking for the files.
    if source.fate.is_lost()
        || source.role.is_definition()
        || is_data
        || !content.mentions().iter().any(is_there)
    {
        return;
    }
    let lines = LineIndex::new(&content.text);
    let needs_duty = source.role == Role::Referenced && is_for_people(&source.path);
    for reference in content.references().iter().filter(|it| it.is_duty || !needs_duty) {
        let fate = source.fate_of(&reference.span).0;
        let named = if fate.is_lost() { Vec::new() } else { targets(loader, &source, reference) };
        for real in named {
            loader.load.sources[index].references.push(real.clone());
            let fate = fate.max(Fate::OnDemand);
            // Of a file that a limit cuts, the limit is the thing to know.
            let stands = |it: &Source| it.fate <= fate || it.fate == Fate::Cut;
            if loader.load.source(&real).is_some_and(stands) {
                continue;
            }
            let Some(mut read) = loader.open(&real, Role::Referenced, source.base.as_deref())
            else {
                continue;
            };
            let (file, line) = (shown_path(&source.path), lines.line_at(reference.span.start));
            if read.content.error.is_none() {
                read.withhold(fate, format!("{}:{} says to read it", file.display(), line + 1));
            }
            // The agent's own tool reads it, and strips nothing.
            read.losses.clear();
            loader.seen.insert(real.clone());
            loader.load.sources.push(read);
        }
    }
}

/// The real paths that `reference` names. Those of a project's file lie inside the project.
fn targets(loader: &Loader, source: &Source, reference: &Reference) -> Vec<PathBuf> {
    let folder = &loader.load.folder;
    let root =
        loader.disk.git_root(folder).or_else(|| loader.disk.marked_root(folder, &[CONFIG_FILE]));
    let root = root.unwrap_or(folder);
    let path = reference.path.as_str();
    let mut places = Vec::new();
    match path.strip_prefix("~/").zip(loader.disk.home.as_ref()) {
        Some((rest, home)) => places.push(home.join(rest)),
        None => {
            let folders = [source.real.parent(), source.base.as_deref(), Some(folder)];
            places.extend(folders.into_iter().flatten().map(|it| under(it, Path::new(path))));
            places.push(under(root, Path::new(path.trim_start_matches('/'))));
        }
    }
    let is_users = source.base.is_none() && !source.real.starts_with(root);
    places.retain(|it| is_users || it.starts_with(root));
    let is_wanted = |real: &PathBuf| {
        let is_inside = real.strip_prefix(root).is_ok_and(|it| !is_in_dependency(it));
        (is_inside || is_users) && *real != source.real
    };
    let found = places.iter().map(|it| files_at(loader, it, path.ends_with('/')));
    found.into_iter().find(|it| !it.is_empty()).into_iter().flatten().filter(is_wanted).collect()
}

/// The file at `place`, or those that a folder or a name such as `rules/*.md` stands for.
fn files_at(loader: &Loader, place: &Path, is_folder: bool) -> Vec<PathBuf> {
    let name = place.file_name().and_then(|it| it.to_str()).unwrap_or_default();
    let (folder, ending) = match name.strip_prefix('*').zip(place.parent()) {
        Some((ending, folder)) => (folder, ending),
        None if is_folder => (place, ""),
        None => return loader.disk.file(place).into_iter().collect(),
    };
    let mut files = loader.disk.entries(folder);
    files.retain(|it| is_prose(it) && it.to_string_lossy().ends_with(ending));
    files.iter().filter_map(|it| loader.disk.file(it)).collect()
}
