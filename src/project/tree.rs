//! A project's files, read as they are asked for, and never from outside the project.
//!
//! A path here is relative to the root, with `/` between its parts. The root is "".

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::history::{History, Removal};
use super::listing::{Entry, Listing};
use super::old_code::OldCode;
use super::packages::Packages;
use super::tasks::Tasks;
use super::workflows::Workflow;
use super::{CONFIG_FILE, Project, Repository, discovery};
use crate::document::{self, EntryKind, FileError, span_of};
use crate::memo::Memo;

/// A search stops here, and can then prove no absence.
const MAX_ENTRIES: usize = 300_000;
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
struct Index {
    /// Paths by their last part in small letters, shallowest first.
    by_name: FxHashMap<String, Vec<String>>,
    /// The plain files, shallowest first.
    files: Vec<String>,
    is_complete: bool,
}

#[derive(Debug)]
pub(crate) struct Tree {
    project: Project,
    top: OnceLock<Option<Box<Listing>>>,
    texts: Memo<String, Result<Arc<str>, String>>,
    submodules: OnceLock<Vec<String>>,
    pub(super) tasks: Memo<String, Arc<Tasks>>,
    pub(super) code: OnceLock<Code>,
    pub(super) packages: OnceLock<Packages>,
    pub(super) workflows: OnceLock<Vec<Workflow>>,
    index: OnceLock<Index>,
    history: OnceLock<History>,
    old_code: OnceLock<OldCode>,
    /// Where git's answers may be kept.
    cache: Option<PathBuf>,
    git_timeout: Duration,
}

/// `path` as seen from `folder`, or `None` if it leaves the project.
pub(crate) fn join(folder: &str, path: &str) -> Option<String> {
    let mut joined = String::new();
    for part in parts(folder).chain(parts(path)) {
        match part {
            "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(joined.rfind('/').unwrap_or(0)),
            _ => joined.extend([if joined.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(joined)
}

/// Its parts that are not empty.
pub(crate) fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|it| !it.is_empty())
}

/// The folder and the last part.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `folder`, and each folder above it up to the root.
pub(crate) fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| split(it).0))
}

/// Whether `name` is `pattern`, which may hold one `*`.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    pattern.split_once('*').map_or(pattern == name, |(start, end)| {
        name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end.trim_start_matches('*')))
    })
}

impl Tree {
    pub fn new(project: Project, cache: Option<PathBuf>, git_timeout: Duration) -> Self {
        Self {
            project,
            cache,
            git_timeout,
            top: OnceLock::new(),
            texts: Memo::default(),
            submodules: OnceLock::new(),
            tasks: Memo::default(),
            code: OnceLock::new(),
            packages: OnceLock::new(),
            workflows: OnceLock::new(),
            index: OnceLock::new(),
            history: OnceLock::new(),
            old_code: OnceLock::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.project.root
    }

    pub(super) fn add_watch_set(&self, watch_set: &mut super::WatchSet) {
        let absolute = |path: String| self.root().join(path).components().collect::<PathBuf>();
        watch_set.folders.extend(self.top.get().map(|_| self.root().to_owned()));
        if let Some(Some(top)) = self.top.get() {
            top.each_visited(self.root(), &mut |it| watch_set.folders.extend([it.to_owned()]));
        }
        watch_set.files.extend(self.texts.keys().into_iter().map(absolute));
        let was_asked = self.history.get().is_some() || self.old_code.get().is_some();
        let asked = was_asked.then(|| Repository::around(self.root())).flatten();
        watch_set.files.extend(asked.iter().flat_map(Repository::changing_files));
    }

    /// Whether the root is a project's, and not just the folder that a file happens to lie in.
    pub fn is_project(&self) -> bool {
        self.listing("").is_some_and(|root| MARKERS.iter().any(|it| root.get(it).is_some()))
    }

    fn listing(&self, folder: &str) -> Option<&Listing> {
        let (reached, listing) = self.listings_down_to(folder).last()?;
        parts(&folder[reached.len()..]).next().is_none().then_some(listing)
    }

    /// Each folder from the root to `folder` with its listing, for as far as they can be listed.
    fn listings_down_to<'f>(&self, folder: &'f str) -> impl Iterator<Item = (&'f str, &Listing)> {
        let top = self.top.get_or_init(|| Listing::read(self.root())).as_deref();
        let mut parts = parts(folder);
        std::iter::successors(top.map(|it| ("", it)), move |(_, listing)| {
            let part = parts.next()?;
            let reached = &folder[..span_of(folder, part).end];
            Some((reached, self.open(listing.get(part)?, || reached.into())?))
        })
    }

    /// The listing of `entry`, which lies at `path`.
    fn open<'t>(&self, entry: &'t Entry, path: impl Fn() -> String) -> Option<&'t Listing> {
        let read = || match entry.kind {
            EntryKind::Link => Listing::read(&self.project.own_file(&path()).ok()?),
            EntryKind::Folder => Listing::read(&self.root().join(path())),
            _ => None,
        };
        entry.listing.get_or_init(read).as_deref()
    }

    /// Names are compared with listings, so that the answer is the same on every file system.
    pub fn look(&self, path: &str) -> Lookup {
        let (mut names, mut last) = (Vec::<&str>::new(), None);
        for (known, part) in parts(path).enumerate() {
            let Some(listing) =
                last.map_or_else(|| self.listing(""), |it| self.open(it, || names.join("/")))
            else {
                let is_file = self.project.own_file(&names.join("/")).is_ok_and(|it| it.is_file());
                return if is_file { Lookup::Missing { known } } else { Lookup::OutOfSight };
            };
            last = listing.get(part).or_else(|| listing.in_any_case(part));
            let Some(Entry { name, .. }) = last else {
                let is_absent = |it: &String| {
                    let real = names.join("/");
                    listing.entries.is_empty() && *it == real
                        || *it == join(&real, part).unwrap_or_default()
                };
                return match self.submodules().iter().any(is_absent) {
                    true => Lookup::OutOfSight,
                    false => Lookup::Missing { known },
                };
            };
            names.push(name);
        }
        let real = names.join("/");
        if real == path { Lookup::Found } else { Lookup::OtherCase(real) }
    }

    /// Their folders.
    pub fn submodules(&self) -> &[String] {
        self.submodules.get_or_init(|| {
            let text = self.read(".gitmodules").unwrap_or_default();
            let paths =
                text.lines().filter_map(|it| it.split_once('=')).filter(|it| it.0.trim() == "path");
            paths.filter_map(|it| join("", it.1.trim().trim_matches('"'))).collect()
        })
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
        let names = listing.from(prefix).iter().map(|it| &it.name);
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

    /// Whether the project has something at `path`, or may have and does not let us look.
    pub fn is_there(&self, path: &str) -> bool {
        self.project.own_file(path).is_ok_and(|it| it.exists()) || self.is_forbidden(path)
    }

    /// Whether `path` lies in one of the project's folders that we may not enter.
    pub fn is_forbidden(&self, path: &str) -> bool {
        let error = self.project.own_file(path).ok().and_then(|it| it.metadata().err());
        error.is_some_and(|it| it.kind() == ErrorKind::PermissionDenied)
    }

    /// Whether git would ignore `path`, be it a file or a folder.
    pub fn is_ignored(&self, path: &str) -> bool {
        // `logs/*` does not match `logs`, yet leaves no such folder in a checkout.
        self.ignores(path, false) || self.ignores(&format!("{path}/\u{1}"), false)
    }

    pub(super) fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let verdict = |&(folder, rules): &(&str, &Gitignore)| {
            let below = path[folder.len()..].trim_start_matches('/');
            let found = rules.matched_path_or_any_parents(below, is_folder);
            (!found.is_none()).then(|| found.is_ignore())
        };
        self.ignore_rules_down_to(split(path).0).iter().rev().find_map(verdict).unwrap_or(false)
    }

    /// Each folder that has rules, from the root to `folder`.
    fn ignore_rules_down_to<'f>(&self, folder: &'f str) -> Vec<(&'f str, &Gitignore)> {
        let with_rules = |(folder, listing)| Some((folder, self.ignore_rules(folder, listing)?));
        self.listings_down_to(folder).filter_map(with_rules).collect()
    }

    fn ignore_rules<'t>(&self, folder: &str, listing: &'t Listing) -> Option<&'t Gitignore> {
        let rules = listing.ignore_rules.get_or_init(|| {
            let own = listing.get(".gitignore").and_then(|it| join(folder, &it.name));
            let files =
                folder.is_empty().then(|| ".git/info/exclude".to_owned()).into_iter().chain(own);
            let texts: Vec<_> = files.filter_map(|file| self.read(&file).ok()).collect();
            texts.first()?;
            let mut rules = GitignoreBuilder::new(".");
            for line in texts.iter().flat_map(|text| text.lines()) {
                // Git passes over a bad pattern too.
                let _ = rules.add_line(None, line);
            }
            rules.build().ok().filter(|it| !it.is_empty()).map(Box::new)
        });
        rules.as_deref()
    }

    /// The paths whose last part is `name` in any letter case, shallowest first.
    pub fn named(&self, name: &str) -> &[String] {
        self.index().by_name.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The plain files outside dependencies and ignored folders, shallowest first.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.index().files.iter().map(String::as_str)
    }

    /// The limit that kept some of a project's files from being seen, if one did.
    pub fn limit(&self) -> Option<String> {
        (!self.is_searched() && self.is_project())
            .then(|| format!("only {MAX_ENTRIES} of the project's files are searched"))
    }

    /// Every file and folder that [`Self::named`] can find, in no order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.index().by_name.values().flatten().map(String::as_str)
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
            while let Some(folder) = folders.pop_front().filter(|_| count < MAX_ENTRIES) {
                for Entry { name, kind, .. } in
                    self.listing(&folder).iter().flat_map(|it| &it.entries)
                {
                    let path = join(&folder, name).unwrap_or_default();
                    if *kind == EntryKind::Folder
                        && !discovery::is_in_dependency(Path::new(name))
                        && !self.ignores(&path, true)
                    {
                        folders.push_back(path.clone());
                    }
                    index.files.extend((*kind == EntryKind::File).then(|| path.clone()));
                    index.by_name.entry(name.to_lowercase()).or_default().push(path);
                    count += 1;
                }
            }
            index.is_complete = count < MAX_ENTRIES;
            index
        })
    }

    /// What git says became of a path that is no longer there.
    pub fn fate(&self, path: &str) -> Option<Removal> {
        self.history().fate(path, |it| self.has(it))
    }

    /// Whether git shows that a missing path was never in the project.
    pub fn never_had(&self, path: &str) -> bool {
        self.history().is_whole && self.fate(path).is_none()
    }

    /// What cut short the search for a missing path, among the files or in git's history.
    pub fn search_fault(&self, path: &str) -> Option<String> {
        if !self.is_searched() {
            return self.limit();
        }
        (self.history().is_cut && self.fate(path).is_none()).then(|| {
            let seconds = self.git_timeout.as_secs();
            format!("git failed to list the deleted files within {seconds} s (see `audit --git-timeout`)")
        })
    }

    pub fn old_code(&self) -> &OldCode {
        self.old_code
            .get_or_init(|| OldCode::open(self.root(), self.cache.as_deref(), self.git_timeout))
    }

    fn history(&self) -> &History {
        self.history
            .get_or_init(|| History::read(self.root(), self.cache.as_deref(), self.git_timeout))
    }
}
