//! The version of a tool, against the file that pins it and the one that sets its floor.

use std::cmp::Ordering;

use super::number::{compare, oldest};
use super::stated::Stated;
use crate::lints::truth::{Outcome, ProjectContext, Site};
use crate::project::tree::{join, parts, split, upwards};
use crate::rules::truth::{List, Tool};

const MAX_FOLDERS: usize = 200;

/// The first of `sources` in `folder` that gives a version: its path, and that version.
fn pinned(site: &Site, folder: &str, sources: &[String], tool: &Tool) -> Option<(String, String)> {
    sources.iter().find_map(|source| {
        let (file, key) =
            source.split_once('#').map_or((source.as_str(), None), |it| (it.0, Some(it.1)));
        let path = join(folder, file).filter(|it| site.tree.has(it))?;
        let value = site.tree.value(&path, key).ok().filter(|it| !it.contains(['\n', '|']))?;
        let value = tool.names.iter().find_map(|name| value.strip_prefix(name)).unwrap_or(&value);
        Some((path, oldest(value)?.to_owned()))
    })
}

/// `None` if no file gives its version.
pub(super) fn judge(
    context: &ProjectContext,
    site: &Site,
    stated: &Stated,
    tool: &Tool,
) -> Option<Outcome> {
    let shared = tool.names.iter().flat_map(|name| {
        [".tool-versions#", "mise.toml#tools.", ".mise.toml#tools."]
            .map(|file| format!("{file}{name}"))
    });
    let pins: Vec<_> = tool.pins.iter().cloned().chain(shared).collect();
    let files = || pins.iter().chain(&tool.floors).filter_map(|it| it.split('#').next());
    let seen_from = |start: &str| {
        let nearest =
            |sources| upwards(start).find_map(|folder| pinned(site, folder, sources, tool));
        weigh(stated, nearest(&pins), nearest(&tool.floors))
    };
    let own = seen_from(site.folder());
    if let Some(met) = own.as_ref().filter(|it| it.is_met) {
        return Some(Outcome::confirmed(format!("{} {}", met.source, met.live)));
    }
    let paths = upwards(site.folder()).flat_map(|at| files().filter_map(|it| join(at, it)));
    let fault = paths.filter(|it| site.tree.has(it)).find_map(|it| site.tree.fault(&it));
    if let Some(fault) = fault.filter(|_| own.is_none()) {
        return Some(Outcome::unfinished(fault));
    }
    // Another part of the project may be the one that is meant.
    let is_part = |folder: &&str| {
        folder.starts_with(site.home())
            && !parts(&folder[site.home().len()..])
                .any(|it| context.rules.list(List::SampleFolders).has(it))
    };
    let folders = files().flat_map(|it| site.tree.named(it)).map(|it| split(it).0);
    let folders: Vec<_> = folders.filter(is_part).take(MAX_FOLDERS).collect();
    let every_pin = folders.iter().flat_map(|folder| {
        pins.chunks(1).map(|it| weigh(stated, pinned(site, folder, it, tool), None))
    });
    let others: Vec<_> = folders.iter().map(|it| seen_from(it)).collect();
    let exact = every_pin.flatten().find(|it| compare(stated.version, &it.live).is_eq());
    Some(match (own.as_ref(), others.iter().flatten().find(|it| it.is_met).or(exact.as_ref())) {
        (Some(own), Some(other)) => Outcome::unknown(format!(
            "{} {}, and {} {}",
            other.source, other.live, own.source, own.live
        )),
        (None, Some(other)) => Outcome::confirmed(format!("{} {}", other.source, other.live)),
        (own, None) => {
            let unmet = own.or_else(|| others.iter().flatten().next())?;
            let denied = || stated.contradicted(stated.name(), &unmet.source, &unmet.live);
            stated.as_feature_of(&unmet.live).unwrap_or_else(denied)
        }
    })
}

struct Verdict {
    is_met: bool,
    /// "go.mod requires".
    source: String,
    live: String,
}

fn weigh(
    stated: &Stated,
    pin: Option<(String, String)>,
    floor: Option<(String, String)>,
) -> Option<Verdict> {
    let order = |source: &Option<(String, String)>| {
        source.as_ref().map(|it| compare(stated.version, &it.1))
    };
    let (is_met, (file, live), verb) = match (order(&pin), order(&floor), pin, floor) {
        (_, Some(Ordering::Equal), _, Some(floor)) if stated.is_minimum => {
            (true, floor, "requires")
        }
        (_, _, _, Some(floor)) if stated.is_floor => (false, floor, "requires"),
        (Some(Ordering::Equal), _, Some(pin), _) => (true, pin, "pins"),
        (_, Some(Ordering::Less), _, Some(floor)) => (false, floor, "requires"),
        (_, Some(Ordering::Equal), _, Some(floor)) => (true, floor, "requires"),
        (Some(order), _, Some(pin), _) => {
            (stated.is_minimum && order == Ordering::Less, pin, "pins")
        }
        _ => return None,
    };
    Some(Verdict { is_met, source: format!("{file} {verb}"), live })
}
