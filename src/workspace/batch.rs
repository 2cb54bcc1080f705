//! Audits many files on every core, and the files that they lead an agent to.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::companions::MAX_COMPANIONS;
use super::project::{AuditOptions, Audited, PlacedFile, Workspace};
use crate::arrival::{Counterpart, Disk, Role, Turn, discover};
use crate::audit::Audit;
use crate::document::real_path;
use crate::memo::Memo;
use crate::project::{Found, Ignored, Project, UserFolders, WatchSet, shown_path};
use crate::rules::agents::Agents;
use crate::store::Marks;

/// Files are audited and handed on so many at a time, which bounds the memory of a large run.
const CHUNK: usize = 250;

pub(crate) struct Batch<'a> {
    pub user: &'a UserFolders,
    options: AuditOptions,
    /// Files that are neither audited nor compared with.
    pub skipped: Ignored,
    /// An editor's buffer. The run then wants that file's findings, and follows no import.
    pub overlay: Option<(PathBuf, Vec<u8>)>,
    /// Each file gets the findings of a pair of copies, as if it were audited alone.
    pub reports_both_sides: bool,
    /// Each file as it is shown, with its audit, in the order in which they were added.
    pub audits: Vec<(String, Audit)>,
    pub errors: Vec<String>,
    /// Where an agent may find files that the run passed over, and why it did.
    pub unexamined: Vec<String>,
    workspaces: Memo<Project, Result<Arc<Workspace>, String>>,
    queue: Vec<Task>,
    queued: FxHashSet<PathBuf>,
    /// What each file is compared with, so that a conflict between two is reported once.
    compared: FxHashMap<PathBuf, Vec<PathBuf>>,
}

struct Task {
    path: PathBuf,
    real: PathBuf,
    /// Where the agent starts that was led here; `None` for a file that was asked for.
    start: Option<PathBuf>,
}

impl<'a> Batch<'a> {
    pub fn new(user: &'a UserFolders, options: AuditOptions) -> Self {
        let (skipped, overlay, audits, errors, unexamined, workspaces, queue, queued, compared) =
            Default::default();
        Self {
            user,
            options,
            skipped,
            overlay,
            reports_both_sides: false,
            audits,
            errors,
            unexamined,
            workspaces,
            queue,
            queued,
            compared,
        }
    }

    /// Each real file is audited once, under the first name given.
    pub fn add(&mut self, path: &Path) {
        self.enqueue(path, None);
    }

    fn enqueue(&mut self, path: &Path, start: Option<PathBuf>) {
        if self.skipped.has(path) {
            return log::debug!("skipped {}: git ignores it", path.display());
        }
        let real = real_path(path);
        if self.queued.insert(real.clone()) {
            self.queue.push(Task { path: shown_path(path), real, start });
        }
    }

    /// The memory files under `folder`.
    pub fn search(&self, folder: &Path) -> Found {
        // A broken config is reported with each file that needs it.
        let agents = Project::containing(folder).agents(self.user);
        discover(folder, &agents.unwrap_or_else(|_| Agents::built_in()), &Disk::new(self.user))
    }

    /// Adds what the agents load from the user's own folders when they start in `folder`.
    pub fn add_users_files(&mut self, folder: &Path) {
        let folder = real_path(folder);
        let workspace = match self.workspace(&Project::containing(&folder)) {
            Ok(workspace) => workspace,
            Err(error) => return self.errors.push(error),
        };
        for agent in &workspace.tables.agents.all {
            let load = workspace.survey.full_load(agent, &folder);
            let own = load
                .sources
                .iter()
                .filter(|it| it.base.is_none() && it.role != Role::Administrator);
            own.for_each(|it| self.enqueue(&it.path, Some(folder.clone())));
        }
    }

    /// Audits text that lies in no file, by the rules of the working folder.
    pub fn audit_text(&mut self, name: &str, text: String) -> Result<(), String> {
        let workspace = self.workspace(&Project::containing(Path::new(name)))?;
        self.audits.push((name.into(), workspace.audit_text(text, None, &Marks::default())));
        Ok(())
    }

    /// Audits what has been added, and keeps the audits.
    /// `progress` is told how many files are done, and of how many.
    pub fn run(&mut self, progress: impl Fn(usize, usize) + Sync) {
        let mut audits = std::mem::take(&mut self.audits);
        self.audit_each(|path, audit| (path, audit), |it| audits.push(it), progress);
        self.audits = audits;
    }

    /// Gives `take`, in order, what `digest` makes of each audit: those kept, then those yet to run.
    pub fn digest<T: Send>(
        &mut self,
        digest: impl Fn(&str, &Audit) -> T + Sync,
        mut take: impl FnMut(T),
        progress: impl Fn(usize, usize) + Sync,
    ) {
        self.audits.iter().for_each(|(path, audit)| take(digest(path, audit)));
        self.audit_each(|path, audit| digest(&path, &audit), take, progress);
    }

    /// `digest` runs on the core that made the audit, and `take` in order.
    fn audit_each<T: Send>(
        &mut self,
        digest: impl Fn(String, Audit) -> T + Sync,
        mut take: impl FnMut(T),
        progress: impl Fn(usize, usize) + Sync,
    ) {
        let mut files = self.read_all();
        let (done, total) = (AtomicUsize::new(0), files.len());
        let audit = |(workspace, file): (Arc<Workspace>, PlacedFile)| {
            let path = file.path.to_string_lossy().into_owned();
            let Audited { audit, errors } = workspace.audit_file(file, None);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            (digest(path, audit), errors)
        };
        while !files.is_empty() {
            let chunk: Vec<_> = files.drain(..CHUNK.min(files.len())).collect();
            for (digested, errors) in chunk.into_par_iter().map(audit).collect::<Vec<_>>() {
                take(digested);
                self.errors.extend(errors);
            }
        }
        let mut seen = FxHashSet::default();
        self.errors.retain(|error| seen.insert(error.clone()));
    }

    /// A file that cannot be read hides no other's result.
    fn read_all(&mut self) -> VecDeque<(Arc<Workspace>, PlacedFile)> {
        let mut files = VecDeque::new();
        while !self.queue.is_empty() {
            let tasks = std::mem::take(&mut self.queue);
            let read = |Task { path, start, .. }: &Task| {
                let workspace = self.workspace(&Project::containing(path))?;
                let file = workspace.read(path, start.as_deref()).map_err(|it| it.to_string())?;
                Ok((workspace, file))
            };
            let results: Vec<_> = tasks.par_iter().map(read).collect();
            for (task, result) in tasks.into_iter().zip(results) {
                match result {
                    Ok((workspace, mut file)) => {
                        self.compare_once(task.real, &mut file);
                        self.compare_with_definitions(&workspace, &mut file);
                        self.follow(&file, &workspace.project);
                        files.push_back((workspace, file));
                    }
                    Err(error) => self.errors.push(error),
                }
            }
        }
        self.take_turns(&mut files);
        files
    }

    /// Tells each file which of its counterparts are audited too, and leaves a pair to one of them.
    fn take_turns(&self, files: &mut VecDeque<(Arc<Workspace>, PlacedFile)>) {
        let has_any = files.iter().enumerate().filter(|(_, it)| !it.1.counterparts.is_empty());
        let order: FxHashMap<_, _> = has_any.map(|(at, it)| (real_path(&it.1.path), at)).collect();
        for (real, &own) in &order {
            let counterparts = &mut files[own].1.counterparts;
            counterparts.retain(|it| !self.skipped.has(&it.file.real));
            for Counterpart { file, is_peer, turn, .. } in counterparts {
                let other = order.get(&file.real).filter(|_| !self.reports_both_sides);
                let Some(&other) = other else { continue };
                *turn = if other < own { Turn::Earlier } else { Turn::Later };
                let loads_with = self.compared.get(&file.real).is_some_and(|it| it.contains(real));
                *is_peer &= *turn == Turn::Later && !loads_with;
            }
        }
    }

    fn workspace(&self, project: &Project) -> Result<Arc<Workspace>, String> {
        self.workspaces.get(project, || {
            let opened = Workspace::open(project, self.user, self.options.clone());
            let mut workspace = opened.map_err(|error| error.to_string())?;
            if let Some((path, bytes)) = &self.overlay {
                workspace.set_overlay(path, Some(bytes.clone()));
            }
            Ok(Arc::new(workspace))
        })
    }

    /// Leaves each pair of files to the first of the two.
    fn compare_once(&mut self, real: PathBuf, file: &mut PlacedFile) {
        let loaded_with = &mut file.arrival.loaded_with;
        loaded_with.retain(|(other, _)| !self.skipped.has(other));
        if loaded_with.len() <= MAX_COMPANIONS {
            loaded_with.retain(|(other, _)| {
                !self.compared.get(other).is_some_and(|it| it.contains(&real))
            });
            self.compared.insert(real, loaded_with.iter().map(|it| it.0.clone()).collect());
        }
    }

    /// A skill reports its conflict with a standing rule. If the run leaves the skill out, the
    /// rule's file does.
    fn compare_with_definitions(&self, workspace: &Workspace, file: &mut PlacedFile) {
        workspace.add_definitions(file, |real| {
            (self.reports_both_sides || !self.queued.contains(real)) && !self.skipped.has(real)
        });
    }

    /// Adds the files that `file` leads an agent to.
    fn follow(&mut self, file: &PlacedFile, project: &Project) {
        for next in &file.arrival.leads_to {
            if self.overlay.is_none() && !self.queued.contains(next) {
                self.enqueue(next, Some(file.start_in(project).into()));
            }
        }
    }

    /// All that the run has read.
    pub fn watch_set(&self) -> WatchSet {
        let mut watch_set =
            WatchSet { files: self.queued.iter().cloned().collect(), ..WatchSet::default() };
        watch_set.folders.extend(self.queued.iter().filter_map(|it| it.parent()).map(Into::into));
        for project in self.workspaces.keys() {
            // A config that is broken now may be mended.
            watch_set.add_project(&project, self.user);
            self.workspace(&project).iter().for_each(|it| it.add_to(&mut watch_set));
        }
        watch_set
    }
}
