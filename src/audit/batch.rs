//! Audits files from disk on every core, and the files that they lead an agent to.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::companions::MOST_COMPANIONS;
use super::{Audit, Companions, Leniency, Rigour, Site, Surroundings};
use crate::arrival::{Disk, Role, Standing, Survey, is_prose};
use crate::document::{self, FileError, real_path};
use crate::ledger::Reader;
use crate::project::{Facts, Footprint, Memo, Project, ProjectError, UserFolders, shown_path};
use crate::rules::{FindingRule, RuleSet};
use crate::store::{Baseline, Marks, ReviewFile};

/// How a run judges.
#[derive(Debug, Clone, Default)]
pub(crate) struct Terms {
    pub rigour: Rigour,
    pub facts: Facts,
    /// Agents whose budgets are wanted even if the project does not use them.
    pub named_agents: Vec<String>,
    pub with_user: bool,
    /// Comments, review marks and the project's baseline count for nothing.
    pub ignores_suppressions: bool,
    /// In place of the project's own.
    pub baseline: Option<Arc<Baseline>>,
    /// A file to take as holding these bytes, whatever is on disk.
    pub stand_in: Option<(PathBuf, Vec<u8>)>,
}

pub(crate) struct Batch<'a> {
    pub user: &'a UserFolders,
    terms: Terms,
    /// Each file as it is shown, with its audit, in the order in which they were added.
    pub audits: Vec<(String, Audit)>,
    pub errors: Vec<String>,
    projects: Memo<Project, Result<Arc<Workspace>, String>>,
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

struct Workspace {
    project: Project,
    rules: Arc<RuleSet>,
    review: Option<ReviewFile>,
    baseline: Arc<Baseline>,
    survey: Survey,
    companions: Companions,
}

/// A file that has been read, and whose company is known.
struct Opened {
    task: Task,
    text: String,
    standing: Standing,
    workspace: Arc<Workspace>,
}

/// One file needs no other thread.
pub(crate) fn each<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    match items.len() {
        0 | 1 => items.into_iter().map(work).collect(),
        _ => items.into_par_iter().with_max_len(1).map(work).collect(),
    }
}

impl<'a> Batch<'a> {
    pub fn new(user: &'a UserFolders, terms: Terms) -> Self {
        let (audits, errors, projects, queue, queued, compared) = Default::default();
        Self { user, terms, audits, errors, projects, queue, queued, compared }
    }

    /// Each real file is audited once, under the first name given.
    pub fn add(&mut self, path: &Path) {
        self.enqueue(path, None);
    }

    fn enqueue(&mut self, path: &Path, start: Option<PathBuf>) {
        if self.queued.contains(path) {
            return;
        }
        let real = real_path(path);
        if self.queued.insert(real.clone()) {
            self.queue.push(Task { path: shown_path(path), real, start });
        }
    }

    /// Adds what the agents load from the user's own folders when they start in `folder`.
    pub fn add_users_files(&mut self, folder: &Path) {
        let folder = real_path(folder);
        let workspace = match self.workspace(&Project::containing(&folder)) {
            Ok(workspace) => workspace,
            Err(error) => return self.errors.push(error),
        };
        for agent in &workspace.rules.agents.all {
            let load = workspace.survey.load(agent, &folder);
            let own = load
                .sources
                .iter()
                .filter(|it| it.home.is_none() && it.role != Role::Administrator);
            own.filter(|it| is_prose(&it.path))
                .for_each(|it| self.enqueue(&it.path, Some(folder.clone())));
        }
    }

    /// Audits text that lies in no file, by the rules of the working folder.
    pub fn audit_text(&mut self, name: &str, text: String) -> Result<(), String> {
        let mut reader =
            Reader::new(self.workspace(&Project::containing(Path::new(name)))?.rules.clone());
        let leniency =
            Leniency { ignores_comments: self.terms.ignores_suppressions, ..Leniency::default() };
        let around =
            Surroundings { facts: self.terms.facts.clone(), leniency, ..Surroundings::default() };
        let audit =
            Audit::run_among(text, &Marks::default(), self.terms.rigour, &mut reader, &around);
        self.audits.push((name.into(), audit));
        Ok(())
    }

    /// Audits what has been added. A file that cannot be read hides no other's result.
    /// `progress` is told how many files are done, and of how many.
    pub fn run(&mut self, progress: impl Fn(usize, usize) + Sync) {
        let mut opened = Vec::new();
        while !self.queue.is_empty() {
            let tasks = std::mem::take(&mut self.queue);
            for result in each(tasks, |task| self.open(task)) {
                match result {
                    Ok(file) => opened.push(self.note_company(file)),
                    Err(error) => self.errors.push(error),
                }
            }
        }
        let (done, total) = (AtomicUsize::new(0), opened.len());
        let results = each(opened, |file| {
            let result = self.audit(file);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            result
        });
        for (audit, unread) in results {
            self.audits.push(audit);
            self.errors.extend(unread.iter().map(ToString::to_string));
        }
        let mut seen = FxHashSet::default();
        self.errors.retain(|error| seen.insert(error.clone()));
    }

    fn workspace(&self, project: &Project) -> Result<Arc<Workspace>, String> {
        self.projects
            .get(project, || self.set_up(project).map(Arc::new).map_err(|it| it.to_string()))
    }

    fn set_up(&self, project: &Project) -> Result<Workspace, ProjectError> {
        let Terms { named_agents, with_user, ignores_suppressions, baseline, stand_in, .. } =
            &self.terms;
        let rules = project.rules(self.user)?;
        let disk = stand_in
            .iter()
            .fold(Disk::new(self.user), |disk, (path, bytes)| disk.with(path, bytes.clone()));
        let mut survey = Survey::new(rules.agents.clone(), disk);
        (survey.named, survey.with_user) = (named_agents.clone(), *with_user);
        let baseline = match baseline {
            Some(given) => given.clone(),
            None if *ignores_suppressions => Arc::default(),
            None => Arc::new(Baseline::of_project(project)?),
        };
        let review = (!ignores_suppressions).then(|| ReviewFile::open(project)).transpose()?;
        Ok(Workspace {
            project: project.clone(),
            rules,
            review,
            baseline,
            survey,
            companions: Companions::default(),
        })
    }

    fn open(&self, task: Task) -> Result<Opened, String> {
        let text = match &self.terms.stand_in {
            Some((path, bytes)) if real_path(path) == task.real => document::decode(bytes)
                .map(|it| it.0)
                .map_err(|cause| FileError::Decode(task.path.clone(), cause)),
            _ => document::read_text(&task.path),
        };
        let text = text.map_err(|error| error.to_string())?;
        let workspace = self.workspace(&Project::containing(&task.path))?;
        let root = &workspace.project.root;
        let standing = workspace.survey.standing(
            &task.path,
            &text,
            root,
            task.start.as_deref().unwrap_or(root),
        );
        Ok(Opened { task, text, standing, workspace })
    }

    /// In order, so that the result is the same however the work is shared out.
    fn note_company(&mut self, mut file: Opened) -> Opened {
        let Opened { task, standing, workspace, .. } = &mut file;
        if standing.company.len() <= MOST_COMPANIONS {
            let has_compared = |other: &PathBuf| {
                self.compared.get(other).is_some_and(|it| it.contains(&task.real))
            };
            standing.company.retain(|(other, _)| !has_compared(other));
            self.compared.insert(
                task.real.clone(),
                standing.company.iter().map(|it| it.0.clone()).collect(),
            );
        }
        let folder = standing.views.first().map_or(&workspace.project.root, |view| &view.folder);
        // An editor that sends one buffer wants that buffer's findings.
        for next in
            standing.leads_to.iter().filter(|_| self.terms.stand_in.is_none()).collect::<Vec<_>>()
        {
            self.enqueue(next, Some(folder.clone()));
        }
        file
    }

    fn audit(
        &self,
        Opened { task, text, standing, workspace }: Opened,
    ) -> ((String, Audit), Vec<ProjectError>) {
        let Workspace { project, rules, review, baseline, survey, companions } = &*workspace;
        let (mut reader, site) = (Reader::new(rules.clone()), Site::new(&task.path, project));
        let mut around = companions.of(standing, site, survey, &self.terms.facts, &mut reader);
        around.leniency = Leniency {
            ignores_comments: self.terms.ignores_suppressions,
            baseline: baseline.fingerprints(project, &task.path),
        };
        let marks = review.as_ref().map(|it| it.marks(&task.path)).unwrap_or_default();
        let mut audit = Audit::run_among(text, &marks, self.terms.rigour, &mut reader, &around);
        // A topic or an imported page may well hold facts alone.
        audit
            .findings
            .retain(|it| task.start.is_none() || it.rule != FindingRule::NoGoverningRules);
        ((task.path.to_string_lossy().into_owned(), audit), around.unread)
    }

    /// All that the run has read.
    pub fn footprint(&self) -> Footprint {
        let mut footprint =
            Footprint { files: self.queued.iter().cloned().collect(), ..Footprint::default() };
        footprint.folders.extend(self.queued.iter().filter_map(|it| it.parent()).map(Into::into));
        for project in self.projects.keys() {
            footprint.add_project(&project, self.user);
            footprint
                .files
                .extend(self.workspace(&project).iter().flat_map(|it| it.survey.disk.files_read()));
        }
        self.terms.facts.add_footprint(&mut footprint);
        footprint
    }
}
