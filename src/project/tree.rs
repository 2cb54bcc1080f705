//! A project's files, read as they are asked for, and never from outside the project.
//!
//! A path here is relative to the root, with `/` between its parts. The root is "".

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::history::{Fate, History};
use super::memo::Memo;
use super::tasks::{Runner, Tasks};
use super::{CONFIG_FILE, Project, discovery};
use crate::document::{self, FileError};

/// A search stops here, and can then prove no absence.
const MOST_ENTRIES: usize = 300_000;
const MARKERS: [&str; 8] = [
    ".git",
    CONFIG_FILE,
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "go.mod",
    "Makefile",
    "justfile",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Lookup {
    Found,
    /// It exists under this spelling, which differs only in letter case.
    OtherCase(String),
    /// Only so many of its leading parts exist.
    Missing {
        known: usize,
    },
    /// It lies behind a link that leaves the project, an unreadable folder or an absent submodule.
    OutOfSight,
}

#[derive(Debug, Default)]
struct Listing {
    /// Each name, and whether it is a folder and no link.
    entries: BTreeMap<String, bool>,
    by_lowercase: FxHashMap<String, String>,
}

#[derive(Debug, Default)]
struct Index {
    /// Paths by their last part in small letters, shallowest first.
    by_name: FxHashMap<String, Vec<String>>,
    is_complete: bool,
}

#[derive(Debug)]
pub(crate) struct Tree {
    project: Project,
    listings: Memo<String, Option<Arc<Listing>>>,
    texts: Memo<String, Result<Arc<str>, String>>,
    ignores: Memo<String, Option<Arc<Gitignore>>>,
    tasks: Memo<String, Arc<Tasks>>,
    index: OnceLock<Index>,
    history: OnceLock<History>,
    /// Where a long history may be kept.
    cache: Option<PathBuf>,
}

/// `path` as seen from `folder`, or `None` if it leaves the project.
pub(crate) fn join(folder: &str, path: &str) -> Option<String> {
    let mut joined = String::with_capacity(folder.len() + path.len() + 1);
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(joined.rfind('/').unwrap_or(0)),
            _ => joined.extend([if joined.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(joined)
}

/// The folder and the last part.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `folder`, and each folder above it up to the root.
pub(crate) fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| split(it).0))
}

impl Tree {
    pub(super) fn new(project: Project, cache: Option<PathBuf>) -> Self {
        Self {
            project,
            cache,
            listings: Memo::default(),
            texts: Memo::default(),
            ignores: Memo::default(),
            tasks: Memo::default(),
            index: OnceLock::new(),
            history: OnceLock::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.project.root
    }

    pub(super) fn add_footprint(&self, footprint: &mut super::Footprint) {
        let absolute = |path: String| self.root().join(path).components().collect::<PathBuf>();
        footprint.folders.extend(self.listings.keys().into_iter().map(absolute));
        footprint.files.extend(self.texts.keys().into_iter().map(absolute));
    }

    /// Whether the root is a project's, and not just the folder that a file happens to lie in.
    pub fn is_project(&self) -> bool {
        self.listing("").is_some_and(|root| MARKERS.iter().any(|it| root.entries.contains_key(*it)))
    }

    fn listing(&self, folder: &str) -> Option<Arc<Listing>> {
        self.listings.get(folder, || {
            let mut listing = Listing::default();
            for entry in fs::read_dir(self.project.own_file(folder).ok()?).ok()?.flatten() {
                let is_folder = entry.file_type().is_ok_and(|it| it.is_dir());
                listing.entries.insert(entry.file_name().to_string_lossy().into_owned(), is_folder);
            }
            let names = listing.entries.keys();
            listing.by_lowercase = names.map(|name| (name.to_lowercase(), name.clone())).collect();
            Some(Arc::new(listing))
        })
    }

    /// Names are compared with listings, so that the answer is the same on every file system.
    pub fn look(&self, path: &str) -> Lookup {
        let mut real = String::new();
        for (known, part) in path.split('/').filter(|it| !it.is_empty()).enumerate() {
            let Some(listing) = self.listing(&real) else {
                let is_file = self.project.own_file(&real).is_ok_and(|it| it.is_file());
                return if is_file { Lookup::Missing { known } } else { Lookup::OutOfSight };
            };
            let exact = listing.entries.get_key_value(part).map(|(name, _)| name);
            match exact.or_else(|| listing.by_lowercase.get(&part.to_lowercase())) {
                Some(name) => real.extend([if real.is_empty() { "" } else { "/" }, name]),
                None if listing.entries.is_empty() && self.is_submodule(&real) => {
                    return Lookup::OutOfSight;
                }
                None => {
                    let next = join(&real, part).unwrap_or_default();
                    return if self.is_submodule(&next) {
                        Lookup::OutOfSight
                    } else {
                        Lookup::Missing { known }
                    };
                }
            }
        }
        if real == path { Lookup::Found } else { Lookup::OtherCase(real) }
    }

    fn is_submodule(&self, folder: &str) -> bool {
        let names = |line: &str| line.split_once('=').is_some_and(|it| it.1.trim() == folder);
        self.read(".gitmodules").is_ok_and(|text| text.lines().any(names))
    }

    pub fn has(&self, path: &str) -> bool {
        self.look(path) == Lookup::Found
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.has(path) && self.listing(path).is_some()
    }

    /// The names in `folder` that start with `prefix`.
    pub fn names_from(&self, folder: &str, prefix: &str) -> Vec<String> {
        let Some(listing) = self.listing(folder) else { return Vec::new() };
        let names = listing.entries.range(prefix.to_owned()..).map(|(name, _)| name);
        names.take_while(|name| name.starts_with(prefix)).cloned().collect()
    }

    /// The text of a file, or why it cannot be had.
    pub fn read(&self, path: &str) -> Result<Arc<str>, String> {
        self.texts.get(path, || {
            let path = self.project.own_file(path).map_err(|_| "it lies outside the project")?;
            document::read_text(&path).map(Arc::from).map_err(|error| match error {
                FileError::Missing(_) => "there is no such file".into(),
                other => other.to_string().replace(&format!("{}: ", path.display()), ""),
            })
        })
    }

    /// Whether git would ignore `path`, be it a file or a folder.
    pub fn is_ignored(&self, path: &str) -> bool {
        // `logs/*` does not match `logs`, yet leaves no such folder in a checkout.
        self.ignores(path, false) || self.ignores(&format!("{path}/\u{1}"), false)
    }

    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let verdict = |folder: &str| {
            let rules = self.ignore_rules(folder)?;
            let found = rules.matched_path_or_any_parents(
                path[folder.len()..].trim_start_matches('/'),
                is_folder,
            );
            (!found.is_none()).then(|| found.is_ignore())
        };
        upwards(split(path).0).find_map(verdict).unwrap_or(false)
    }

    fn ignore_rules(&self, folder: &str) -> Option<Arc<Gitignore>> {
        self.ignores.get(folder, || {
            let own = join(folder, ".gitignore").filter(|it| self.has(it));
            let files =
                folder.is_empty().then(|| ".git/info/exclude".to_owned()).into_iter().chain(own);
            let texts: Vec<_> = files.filter_map(|file| self.read(&file).ok()).collect();
            let mut rules = GitignoreBuilder::new(".");
            for line in texts.iter().flat_map(|text| text.lines()) {
                // Git passes over a bad pattern too.
                let _ = rules.add_line(None, line);
            }
            rules.build().ok().filter(|it| !it.is_empty()).map(Arc::new)
        })
    }

    /// The paths whose last part is `name` in any letter case, shallowest first.
    pub fn named(&self, name: &str) -> &[String] {
        self.index().by_name.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Whether [`Self::named`] has seen every file.
    pub fn is_searched(&self) -> bool {
        self.index().is_complete
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            // A loose file may lie in a home folder, which is not ours to walk.
            if !self.is_project() {
                return index;
            }
            let (mut folders, mut count) = (VecDeque::from([String::new()]), 0);
            while let Some(folder) = folders.pop_front().filter(|_| count < MOST_ENTRIES) {
                for (name, &is_folder) in self.listing(&folder).iter().flat_map(|it| &it.entries) {
                    let path = join(&folder, name).unwrap_or_default();
                    if is_folder
                        && !discovery::is_in_dependency(Path::new(name))
                        && !self.ignores(&path, true)
                    {
                        folders.push_back(path.clone());
                    }
                    index.by_name.entry(name.to_lowercase()).or_default().push(path);
                    count += 1;
                }
            }
            index.is_complete = count < MOST_ENTRIES;
            index
        })
    }

    /// The scripts, targets or recipes of the manifest at `path`.
    pub fn tasks(&self, runner: Runner, path: &str) -> Arc<Tasks> {
        self.tasks.get(path, || Arc::new(Tasks::read(runner, path, self)))
    }

    /// What git says became of a path that is no longer there.
    pub fn fate(&self, path: &str) -> Option<Fate> {
        self.history().fate(path, |it| self.has(it))
    }

    /// Whether git shows that a missing path was never in the project.
    pub fn never_had(&self, path: &str) -> bool {
        self.history().is_whole && self.fate(path).is_none()
    }

    fn history(&self) -> &History {
        self.history.get_or_init(|| History::read(self.root(), self.cache.as_deref()))
    }
}
