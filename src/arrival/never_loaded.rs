//! Proves that a file which was meant for an agent reaches none.

use std::path::{Path, PathBuf};

use super::activation::plain_value;
use super::resolution::Resolution;
use super::source::Fault;
use super::{Disk, Fate};
use crate::agents::Environment;
use crate::document::{is_link_as_text, real_path};
use crate::project::shown_path;
use crate::rules::agents::{
    Agents, DefinitionKind, FilePattern, Files, NearMiss, SKILL_FILE, Shelf,
};

pub(super) fn cause(
    path: &Path,
    resolutions: &[Resolution],
    agents: &Agents,
    disk: &Disk,
) -> Option<String> {
    let met = || resolutions.iter().filter(|it| it.is_in_load && !it.is_draft);
    if let Some(garbled) =
        met().find(|it| it.source.content.is_utf16 && it.source.fate == Fate::NotLoaded)
    {
        return Some(format!("{}; save it as UTF-8", garbled.source.why));
    }
    if let Some(link) = met().map(|it| &it.source.content.text).find(|it| is_link_as_text(path, it))
    {
        return Some(format!(
            "it holds only the path {link}, as git checks out a link on Windows, so that file does not \
             load through it; set git's core.symlinks, or commit a plain file that holds `@{link}`"
        ));
    }
    if let Some(shelf) = agents.shelf_of(path) {
        return skipped_definition(path, shelf, resolutions, agents, disk);
    }
    // A setting that turns a file off is somebody's decision, not a fault.
    let reaches = |it: &Resolution| it.source.fate != Fate::Shadowed;
    if let Some(hidden) =
        met().find(|it| it.agent.is_implied_by(path, disk) && it.source.fate == Fate::Shadowed)
    {
        let is_rival =
            |it: &&super::Source| it.base == hidden.source.base && it.fate == Fate::Loaded;
        let rival_is_empty =
            hidden.load.sources.iter().find(is_rival).is_some_and(|it| it.content.is_blank());
        let counts = |it: &&Resolution| it.is_relevant || !rival_is_empty;
        let even = if rival_is_empty { ", though it is empty" } else { "" };
        return (!met().filter(counts).any(reaches))
            .then(|| format!("in {}, {}{even}", hidden.agent.title, hidden.source.why));
    }
    let NearMiss { agent, base, right } =
        agents.near_miss(path, disk).filter(|_| met().next().is_none())?;
    let right_path = base.join(&right);
    let is_excused = match agents.shelf_of(&right_path) {
        Some(_) => is_page(path, base, resolutions, agents, disk),
        None => is_pointed_to(path, base, resolutions, agents, disk),
    };
    if is_excused {
        return None;
    }
    let is_in_other_case =
        path.to_string_lossy().eq_ignore_ascii_case(&right_path.to_string_lossy());
    let case = if is_in_other_case { " where letter case counts" } else { "" };
    Some(format!(
        "{} never loads it{case}: the name that works is {}",
        agent.title,
        shown_path(&right_path).display()
    ))
}

/// Why the agent that a skill, a subagent or a command is meant for skips it.
fn skipped_definition(
    path: &Path,
    shelf: Shelf,
    resolutions: &[Resolution],
    agents: &Agents,
    disk: &Disk,
) -> Option<String> {
    let is_skipped = |it: &&Resolution| it.is_implied && it.source.fate.is_lost();
    let Resolution { agent, source, .. } = resolutions.iter().find(is_skipped)?;
    // A skill may be kept in one agent's folder for another, which links to it.
    let is_taken = |it: &Resolution| it.is_relevant && it.source.fate <= Fate::OnDemand;
    let mut signs =
        agent.signs.iter().map(PathBuf::as_path).chain(agent.owns.iter().map(FilePattern::name));
    if resolutions.iter().any(is_taken) && !signs.any(|it| disk.exists(&shelf.base.join(it))) {
        return None;
    }
    let is_part_of_skill = || {
        let mut above = path
            .ancestors()
            .skip(2)
            .take_while(|it| *it != shelf.folder && it.starts_with(shelf.folder));
        shelf.kind == DefinitionKind::Skill && above.any(|it| disk.exists(&it.join(SKILL_FILE)))
    };
    let is_meant = match source.fault.as_ref()? {
        Fault::Misplaced if is_part_of_skill() => false,
        Fault::Bare if shelf.kind == DefinitionKind::Skill => {
            !is_part_of_skill() && !is_named_in_text(path, shelf.base, resolutions)
        }
        Fault::Bare | Fault::Misplaced => !is_page(path, shelf.base, resolutions, agents, disk),
        // A template or a draft, such as `_template.md`.
        Fault::Broken | Fault::FrontMatterIgnored(_) => {
            !shelf.inner(path).iter().any(|it| it.as_encoded_bytes().starts_with(b"_"))
        }
    };
    is_meant.then(|| format!("{} skips this {}: {}", agent.title, shelf.kind, source.why))
}

pub(super) fn ignored_front_matter(
    Resolution { agent, source, .. }: &Resolution,
) -> Option<String> {
    let Some(Fault::FrontMatterIgnored(why)) = &source.fault else { return None };
    Some(format!("{} never loads its description or its other settings: {why}", agent.title))
}

/// Whether a file among the definitions is, by its name or its use, just something to be read.
fn is_page(
    path: &Path,
    base: &Path,
    resolutions: &[Resolution],
    agents: &Agents,
    disk: &Disk,
) -> bool {
    let inner: PathBuf = path.strip_prefix(base).unwrap_or(path).iter().skip(2).collect();
    let is_side_word =
        |word: &str| agents.side_words.iter().any(|it| word.eq_ignore_ascii_case(it));
    let is_aside = |part: &str| {
        part.starts_with(['_', '.']) || part.split(['-', '_', '.', ' ']).any(is_side_word)
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_loud = !stem.contains(char::is_lowercase) && inner.components().count() == 1;
    let has_keys = plain_value(disk.read(&real_path(path)).front_matter(), "name").is_some();
    let folders = inner.parent().into_iter().flatten();
    folders.into_iter().any(|it| is_aside(&it.to_string_lossy()))
        || !has_keys && (is_loud || is_aside(&stem))
        || is_named_in_text(path, base, resolutions)
}

/// Whether a file that loads, at the start or later, gives the path of this one.
fn is_named_in_text(path: &Path, base: &Path, resolutions: &[Resolution]) -> bool {
    let tail: Vec<_> = path
        .strip_prefix(base)
        .unwrap_or(path)
        .iter()
        .skip(1)
        .map(|it| it.to_string_lossy())
        .collect();
    let tail = tail.join("/");
    let sources = resolutions.iter().filter(|it| it.is_relevant).flat_map(|it| &it.load.sources);
    let mut arriving = sources.filter(|it| !it.fate.is_lost() && it.path != path);
    arriving.any(|it| it.content.text.contains(&tail))
}

/// A file that loads, or a setting, may tell the agent to go and read this one.
fn is_pointed_to(
    path: &Path,
    base: &Path,
    resolutions: &[Resolution],
    agents: &Agents,
    disk: &Disk,
) -> bool {
    let name = path.strip_prefix(base).unwrap_or(path);
    let own_name =
        name.file_name().filter(|it| !it.to_string_lossy().starts_with(char::is_uppercase));
    let folder = name.parent().filter(|it| it.components().count() > 1);
    let spellings: Vec<_> = [Some(name), own_name.map(Path::new), folder]
        .into_iter()
        .flatten()
        .map(|it| it.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        .collect();
    let settings = agents.pointing_files.iter().filter_map(|it| disk.text(&base.join(it))?.ok());
    let settings: Vec<_> = settings.collect();
    let texts = resolutions.iter().flat_map(|it| it.load.delivered());
    let mut texts = texts.chain(settings.iter().map(|it| &**it));
    texts.any(|text| spellings.iter().any(|it| text.contains(it)))
}
