//! Audits files from disk, and the files that they lead an agent to.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Audit, Companions, Rigour, Site, Surroundings};
use crate::arrival::{Disk, Role, Survey, is_prose};
use crate::document::{self, real_path};
use crate::ledger::Reader;
use crate::project::{Facts, Project, ProjectError, UserFolders, shown_path};
use crate::rules::FindingRule;
use crate::store::{Marks, ReviewFile};

/// What a run has found so far, and what it remembers between files.
pub(crate) struct Batch<'a> {
    pub user: &'a UserFolders,
    pub rigour: Rigour,
    pub facts: Facts,
    /// Agents whose budgets are wanted even if the project does not use them.
    pub named_agents: Vec<String>,
    pub with_user: bool,
    /// Each file as it is shown, with its audit.
    pub audits: Vec<(String, Audit)>,
    pub errors: Vec<String>,
    projects: FxHashMap<Project, Workspace>,
    queue: VecDeque<Task>,
    queued: FxHashSet<PathBuf>,
    /// Pairs of real paths already compared, so that a conflict between them is reported once.
    compared: FxHashSet<(PathBuf, PathBuf)>,
}

struct Task {
    path: PathBuf,
    /// Where the agent starts that was led here; `None` for a file that was asked for.
    start: Option<PathBuf>,
}

struct Workspace {
    reader: Reader,
    review: ReviewFile,
    survey: Survey,
    companions: Companions,
}

impl<'a> Batch<'a> {
    pub fn new(user: &'a UserFolders, facts: Facts) -> Self {
        Self {
            user,
            rigour: Rigour::Normal,
            facts,
            named_agents: Vec::new(),
            with_user: false,
            audits: Vec::new(),
            errors: Vec::new(),
            projects: FxHashMap::default(),
            queue: VecDeque::new(),
            queued: FxHashSet::default(),
            compared: FxHashSet::default(),
        }
    }

    /// Each real file is audited once, under the first name given.
    pub fn add(&mut self, path: &Path) {
        self.enqueue(path, None);
    }

    fn enqueue(&mut self, path: &Path, start: Option<PathBuf>) {
        if self.queued.insert(real_path(path)) {
            self.queue.push_back(Task { path: shown_path(path), start });
        }
    }

    /// Adds what the agents load from the user's own folders when they start in `folder`.
    pub fn add_users_files(&mut self, folder: &Path) -> Result<(), ProjectError> {
        self.with_user = true;
        let folder = real_path(folder);
        let survey = &self.workspace(&Project::containing(&folder))?.survey;
        let loads: Vec<_> =
            survey.agents.all.iter().map(|agent| survey.load(agent, &folder)).collect();
        let sources = loads.iter().flat_map(|load| &load.sources);
        for source in sources
            .filter(|it| it.home.is_none() && it.role != Role::Administrator && is_prose(&it.path))
        {
            self.enqueue(&source.path, Some(folder.clone()));
        }
        Ok(())
    }

    /// Audits text that lies in no file, by the rules of the working folder.
    pub fn audit_text(&mut self, name: &str, text: String) -> Result<(), ProjectError> {
        let (rigour, around) =
            (self.rigour, Surroundings { facts: self.facts.clone(), ..Surroundings::default() });
        let reader = &mut self.workspace(&Project::containing(Path::new(name)))?.reader;
        let audit = Audit::run_among(text, &Marks::default(), rigour, reader, &around);
        self.audits.push((name.into(), audit));
        Ok(())
    }

    /// Audits what has been added. A file that cannot be read hides no other's result.
    pub fn run(&mut self) {
        while let Some(task) = self.queue.pop_front() {
            match self.audit(&task) {
                Ok(audit) => self.audits.push((task.path.to_string_lossy().into_owned(), audit)),
                Err(error) => self.errors.push(error.to_string()),
            }
        }
        let mut seen = FxHashSet::default();
        self.errors.retain(|error| seen.insert(error.clone()));
    }

    fn workspace(&mut self, project: &Project) -> Result<&mut Workspace, ProjectError> {
        Ok(match self.projects.entry(project.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let rules = project.rules(self.user)?;
                let mut survey = Survey::new(rules.agents.clone(), Disk::new(self.user));
                (survey.named, survey.with_user) = (self.named_agents.clone(), self.with_user);
                let (reader, review) = (Reader::new(rules), ReviewFile::open(project)?);
                new.insert(Workspace { reader, review, survey, companions: Companions::default() })
            }
        })
    }

    fn audit(&mut self, Task { path, start }: &Task) -> Result<Audit, ProjectError> {
        let (text, project) = (document::read_text(path)?, Project::containing(path));
        let site =
            Site { start: start.as_deref().unwrap_or(&project.root), ..Site::new(path, &project) };
        let (facts, rigour, real) = (self.facts.clone(), self.rigour, real_path(path));
        let Workspace { reader, survey, companions, .. } = self.workspace(&project)?;
        let mut around = companions.around(site, &text, survey, &facts, reader);
        self.errors.extend(around.unread.iter().map(ToString::to_string));
        around
            .companions
            .retain(|other| !self.compared.contains(&(other.real_path.clone(), real.clone())));
        self.compared
            .extend(around.companions.iter().map(|other| (real.clone(), other.real_path.clone())));
        if let Some(standing) = &around.standing {
            let folder = standing.views.first().map_or(site.start, |view| &view.folder);
            standing.leads_to.iter().for_each(|next| self.enqueue(next, Some(folder.into())));
        }
        let Workspace { reader, review, .. } = self.workspace(&project)?;
        let mut audit = Audit::run_among(text, &review.marks(path), rigour, reader, &around);
        // A topic or an imported page may well hold facts alone.
        audit.findings.retain(|it| start.is_none() || it.rule != FindingRule::NoGoverningRules);
        Ok(audit)
    }
}
