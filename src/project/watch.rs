//! Says when something that an audit read has changed on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use notify::event::{EventKind, ModifyKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{CONFIG_FILE, Project, UserFolders};

/// Each folder takes one of the system's few thousand watches.
const MAX_FOLDERS: usize = 1_000;

/// What an audit read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct WatchSet {
    /// Their content matters.
    pub files: BTreeSet<PathBuf>,
    /// The names in them matter.
    pub folders: BTreeSet<PathBuf>,
}

impl WatchSet {
    /// The settings, the review marks, the baseline and the judgements.
    pub fn add_project(&mut self, project: &Project, user: &UserFolders) {
        self.folders.insert(project.root.clone());
        self.files.extend(
            [
                CONFIG_FILE,
                ".memcard/review.toml",
                ".memcard/baseline.toml",
                ".memcard/judgements.toml",
            ]
            .map(|name| project.root.join(name)),
        );
        self.files.extend(user.config.iter().map(|folder| folder.join(CONFIG_FILE)));
    }
}

pub(crate) struct Watcher {
    system: RecommendedWatcher,
    on_change: Arc<dyn Fn(Vec<PathBuf>) + Send + Sync>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    watch_set: WatchSet,
    /// The folders whose watches still work.
    watched: BTreeSet<PathBuf>,
}

fn locked(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// `on_change` is given the paths, on a thread of the watcher's.
    pub fn start(on_change: impl Fn(Vec<PathBuf>) + Send + Sync + 'static) -> Result<Self, String> {
        let on_change = Arc::new(on_change);
        let kept = on_change.clone();
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let handle = move |event: notify::Result<notify::Event>| {
            // Events were lost, so anything may have changed.
            let Some(mut event) = event.ok().filter(|it| !it.need_rescan()) else {
                return on_change(Vec::new());
            };
            let State { watch_set, watched } = &mut *locked(&shared);
            // A folder that is made again, as by a switch of branches, needs a new watch.
            if let EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) = event.kind {
                watched.retain(|folder| !event.paths.iter().any(|it| folder.starts_with(it)));
            }
            let changes_names = match event.kind {
                EventKind::Access(_) => return,
                EventKind::Modify(kind) => matches!(kind, ModifyKind::Name(_)),
                _ => true,
            };
            let is_listed =
                |path: &Path| path.parent().is_some_and(|it| watch_set.folders.contains(it));
            event
                .paths
                .retain(|path| watch_set.files.contains(path) || changes_names && is_listed(path));
            if !event.paths.is_empty() {
                on_change(event.paths);
            }
        };
        let system = notify::recommended_watcher(handle).map_err(|error| error.to_string())?;
        Ok(Self { system, on_change: kept, state })
    }

    /// Watches `watch_set` from now on, the shallowest folders first. Returns whether it covers all of it.
    pub fn follow(&mut self, watch_set: WatchSet) -> bool {
        // Editors save by renaming, so a file is watched through its folder.
        let parents = watch_set.files.iter().filter_map(|it| it.parent());
        let mut wanted: Vec<PathBuf> =
            parents.chain(watch_set.folders.iter().map(PathBuf::as_path)).map(Into::into).collect();
        wanted.sort_by_key(|folder| (folder.components().count(), folder.clone()));
        wanted.dedup();
        let mut is_whole = wanted.len() <= MAX_FOLDERS;
        wanted.truncate(MAX_FOLDERS);
        let wanted: BTreeSet<_> = wanted.into_iter().collect();
        // The lock is not held while the system is called, since that waits for the watcher's thread.
        let new = State { watch_set, watched: wanted.clone() };
        let old = std::mem::replace(&mut *locked(&self.state), new).watched;
        for folder in old.difference(&wanted) {
            let _ = self.system.unwatch(folder);
        }
        let mut added = Vec::new();
        for folder in wanted.difference(&old) {
            if self.system.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                added.push(folder.clone());
            } else {
                locked(&self.state).watched.remove(folder);
                is_whole &= !folder.is_dir();
            }
        }
        // A folder may have changed between being read and being watched.
        if !old.is_empty() && !added.is_empty() {
            (self.on_change)(added);
        }
        is_whole
    }
}
