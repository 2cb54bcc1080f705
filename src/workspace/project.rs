//! One project as memcard sees it: its settings, its files with any unsaved text, and what has been read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::arrival::{
    AgentFile, Content, Counterpart, Counterparts, Disk, FileArrival, Surroundings, Survey,
};
use crate::audit::{Audit, FileContext, Strictness, Suppressions};
use crate::document::{self, FileError, real_path};
use crate::ledger::Reader;
use crate::lints::enforcement::Safeguards;
use crate::project::{Facts, Project, ProjectError, UserFolders, WatchSet, named_path};
use crate::rules::{FindingRule, Tables};
use crate::store::{Baseline, Judged, Judgements, Marks, ReviewFile};

#[derive(Debug, Clone, Default)]
pub(crate) struct AuditOptions {
    pub strictness: Strictness,
    pub facts: Facts,
    /// Agents whose budgets are wanted even if the project does not use them.
    pub named_agents: Vec<String>,
    /// Whether to say what becomes of a file for agents that the project does not use.
    pub every_agent: bool,
    /// Whether the user's own files count towards the size of the context.
    pub with_user: bool,
    /// Comments, review marks and the project's baseline count for nothing.
    pub ignores_suppressions: bool,
    /// Only the gates, the arrival and the enforcement are wanted.
    pub skips_lints: bool,
    /// In place of the project's own.
    pub baseline: Option<Arc<Baseline>>,
}

/// A file's text and its place among the others, not yet audited.
pub(crate) struct PlacedFile {
    pub path: PathBuf,
    text: String,
    pub arrival: FileArrival,
    /// `None` if it is neither a card nor an agent's own file.
    own: Option<AgentFile>,
    pub counterparts: Vec<Counterpart>,
    /// A topic or an imported page may well hold facts alone.
    needs_rules: bool,
}

impl PlacedFile {
    /// Where the agent starts that reads it.
    pub(super) fn start_in<'a>(&'a self, project: &'a Project) -> &'a Path {
        self.arrival.views.first().map_or(&project.root, |view| &view.folder)
    }
}

pub(crate) struct Audited {
    pub audit: Audit,
    /// Why each file that bears on the audit, and is missing from it, could not be read.
    pub errors: Vec<String>,
}

/// A file's bytes, and what was read from them.
pub(super) type ReadFile = (Arc<Content>, Arc<Audit>);

/// It reads each thing once, until [`Self::invalidate`] is called. Threads can share it.
pub(crate) struct Workspace {
    pub project: Project,
    pub tables: Arc<Tables>,
    /// What each agent loads.
    pub survey: Survey,
    counterparts: Counterparts,
    user: UserFolders,
    options: AuditOptions,
    /// The text of the configs behind `tables`.
    settings: Vec<String>,
    /// Unsaved text, by real path.
    overlays: BTreeMap<PathBuf, Vec<u8>>,
    review: OnceLock<Result<ReviewFile, ProjectError>>,
    baseline: OnceLock<Result<Baseline, ProjectError>>,
    judged: OnceLock<Judged>,
    safeguards: OnceLock<Arc<Safeguards>>,
    /// Files as they were read for the sake of others. One is read again only if its bytes change.
    pub(super) companions: Mutex<FxHashMap<PathBuf, ReadFile>>,
    /// Those not in use. Each remembers the last text that it read, so an edit costs one sentence.
    readers: Mutex<Vec<Reader>>,
}

impl Workspace {
    pub fn open(
        project: &Project,
        user: &UserFolders,
        options: AuditOptions,
    ) -> Result<Self, ProjectError> {
        let settings = settings_of(project, user)?;
        Ok(Self { settings, ..Self::with_tables(project, user, project.rules(user)?, options) })
    }

    pub fn with_tables(
        project: &Project,
        user: &UserFolders,
        tables: Arc<Tables>,
        options: AuditOptions,
    ) -> Self {
        log::debug!("opened the project at {}", project.root.display());
        let options = AuditOptions { facts: options.facts.kept_for(user), ..options };
        let (settings, overlays, review, baseline, companions, readers) = Default::default();
        Self {
            project: project.clone(),
            survey: survey(&tables, user, &options, &overlays),
            counterparts: Counterparts::default(),
            tables,
            user: user.clone(),
            options,
            settings,
            overlays,
            review,
            baseline,
            judged: OnceLock::new(),
            safeguards: OnceLock::new(),
            companions,
            readers,
        }
    }

    /// From now on the file at `path`, which need not exist, holds `bytes`. `None` ends that.
    pub fn set_overlay(&mut self, path: &Path, bytes: Option<Vec<u8>>) {
        match bytes {
            Some(bytes) => self.overlays.insert(real_path(path), bytes),
            None => self.overlays.remove(&real_path(path)),
        };
        self.survey_again();
    }

    /// Forgets what was read of the disk and the clock. If the settings have become invalid, the
    /// earlier ones stay.
    pub fn invalidate(&mut self) -> Result<(), ProjectError> {
        let reloaded = self.reload_settings();
        (self.review, self.baseline, self.judged) = Default::default();
        self.options.facts = self.options.facts.afresh();
        self.survey_again();
        reloaded
    }

    /// Frees the words that the tables have met in texts. No result changes.
    pub fn renew_tables(&mut self) {
        if let Ok(tables) = self.project.rules(&self.user) {
            (self.tables, self.companions, self.readers) =
                (tables, Mutex::default(), Mutex::default());
        }
    }

    fn survey_again(&mut self) {
        self.safeguards.take();
        self.survey = survey(&self.tables, &self.user, &self.options, &self.overlays);
        self.counterparts = Counterparts::default();
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        let Tables { agents, cards, .. } = &*self.tables;
        Surroundings { agents, cards, disk: &self.survey.disk, root: &self.project.root }
    }

    fn reload_settings(&mut self) -> Result<(), ProjectError> {
        let settings = settings_of(&self.project, &self.user)?;
        if settings != self.settings {
            (self.tables, self.settings) = (self.project.rules(&self.user)?, settings);
            (self.companions, self.readers) = Default::default();
        }
        Ok(())
    }

    /// All that has been read, a change to which calls for [`Self::invalidate`].
    pub fn add_to(&self, watch_set: &mut WatchSet) {
        watch_set.add_project(&self.project, &self.user);
        watch_set.files.extend(self.survey.disk.files_read());
        self.options.facts.add_watch_set(watch_set);
    }

    /// `start` is where the agent starts that was led to the file, if one was.
    pub fn audit(&self, path: &Path, start: Option<&Path>) -> Result<Audited, FileError> {
        Ok(self.audit_file(self.read(path, start)?, None))
    }

    pub fn read(&self, path: &Path, start: Option<&Path>) -> Result<PlacedFile, FileError> {
        Ok(self.place(path, self.text_of(path)?, start))
    }

    pub fn text_of(&self, path: &Path) -> Result<String, FileError> {
        let content = self.survey.disk.read(&real_path(path));
        match content.error {
            // A second try gives the error its type, and the name that was asked for.
            Some(_) => document::read_text(path),
            None => document::text_of(content.bytes(), path),
        }
    }

    /// For a caller that has decoded the file, or its overlay, already.
    pub fn place(&self, path: &Path, text: String, start: Option<&Path>) -> PlacedFile {
        let root = &self.project.root;
        let arrival = self.survey.arrival(path, &text, root, start.unwrap_or(root));
        let needs_rules = start.is_none() && !arrival.may_hold_only_facts;
        let own = self.surroundings().agent_file(&named_path(path));
        let found = own.as_ref().map(|it| self.counterparts.of(it, self.surroundings()));
        let mut counterparts = found.unwrap_or_default();
        for Counterpart { file, is_peer, .. } in &mut counterparts {
            *is_peer &= !arrival.loaded_with.iter().any(|it| it.0 == file.real);
        }
        PlacedFile { path: path.into(), text, arrival, own, counterparts, needs_rules }
    }

    /// `marks` stand in for those of the review file.
    pub fn audit_file(&self, file: PlacedFile, marks: Option<&Marks>) -> Audited {
        let PlacedFile { path, text, arrival, own, counterparts, needs_rules } = file;
        let mut errors = Vec::new();
        let marks = marks.cloned().unwrap_or_else(|| self.marks(&path, &mut errors));
        let mut context = self.context(Some(&path));
        context.suppressions.baseline = self
            .baseline(&mut errors)
            .map(|it| it.fingerprints(&self.project, &path))
            .unwrap_or_default();
        if let Some(Ok(review)) = self.review() {
            context.suppressions.dismissed_elsewhere = review.conflicts_dismissed_elsewhere(&path);
        }
        self.add_companions(&mut context, &arrival, &mut errors);
        if let Some(own) = &own {
            self.add_counterparts(&mut context, own, &text, &counterparts);
        }
        (context.arrival, context.skips_lints) = (Some(arrival), self.options.skips_lints);
        let read = || Safeguards::read(&self.project.root, &self.tables.agents, &self.survey.disk);
        context.safeguards = self.safeguards.get_or_init(|| Arc::new(read())).clone();
        let mut audit = self.run(text, &marks, &context);
        audit.findings.retain(|it| needs_rules || it.rule != FindingRule::NoGoverningRules);
        log::debug!(
            "audited {} beside {} other files: {} findings, {} suppressed, {} gaps",
            path.display(),
            context.companions.len(),
            audit.findings.len(),
            audit.suppressed.len(),
            audit.gaps.len()
        );
        Audited { audit, errors }
    }

    /// Audits text that no agent loads. Its paths and commands are taken from `path`, if there is one.
    pub fn audit_text(&self, text: String, path: Option<&Path>, marks: &Marks) -> Audit {
        self.run(text, marks, &self.context(path))
    }

    fn context(&self, path: Option<&Path>) -> FileContext {
        let AuditOptions { facts, ignores_suppressions, .. } = &self.options;
        let facts = path.map_or_else(|| facts.clone(), |path| facts.around(path, &self.project));
        let suppressions =
            Suppressions { ignores_comments: *ignores_suppressions, ..Suppressions::default() };
        let judged = path.map(|it| self.judged(it)).unwrap_or_default();
        FileContext { facts, suppressions, judged, ..FileContext::default() }
    }

    pub(super) fn judged(&self, path: &Path) -> Judged {
        let judged = self.judged.get_or_init(|| {
            let stored = Judgements::open(&self.project);
            Judged {
                broken: stored.as_ref().err().map(ToString::to_string),
                all: Arc::new(stored.unwrap_or_default()),
                ignores_dismissals: self.options.ignores_suppressions,
                name: None,
            }
        });
        let name = (!judged.all.is_empty()).then(|| self.project.name_of(path));
        Judged { name, ..judged.clone() }
    }

    fn run(&self, text: String, marks: &Marks, context: &FileContext) -> Audit {
        self.with_reader(|it| Audit::run_among(text, marks, self.options.strictness, it, context))
    }

    pub(super) fn with_reader<T>(&self, read: impl FnOnce(&mut Reader) -> T) -> T {
        let idle = || self.readers.lock().unwrap_or_else(PoisonError::into_inner);
        let mut reader = idle().pop().unwrap_or_else(|| Reader::new(self.tables.clone()));
        let result = read(&mut reader);
        idle().push(reader);
        result
    }

    /// `None` if marks count for nothing.
    fn review(&self) -> Option<&Result<ReviewFile, ProjectError>> {
        let open = || self.review.get_or_init(|| ReviewFile::open(&self.project));
        (!self.options.ignores_suppressions).then(open)
    }

    pub(super) fn marks(&self, path: &Path, errors: &mut Vec<String>) -> Marks {
        let review = self.review().and_then(|it| noting(it, errors));
        review.map(|it| it.marks(path)).unwrap_or_default()
    }

    fn baseline(&self, errors: &mut Vec<String>) -> Option<&Baseline> {
        match &self.options.baseline {
            Some(given) => Some(given),
            None if self.options.ignores_suppressions => None,
            None => {
                noting(self.baseline.get_or_init(|| Baseline::of_project(&self.project)), errors)
            }
        }
    }
}

fn settings_of(project: &Project, user: &UserFolders) -> Result<Vec<String>, ProjectError> {
    Ok(project.configs(user)?.iter().map(|it| it.source().text.to_owned()).collect())
}

fn survey(
    tables: &Tables,
    user: &UserFolders,
    options: &AuditOptions,
    overlays: &BTreeMap<PathBuf, Vec<u8>>,
) -> Survey {
    let overlaid = |disk: Disk, (path, bytes): (&PathBuf, &Vec<u8>)| disk.with(path, bytes.clone());
    let mut survey =
        Survey::new(tables.agents.clone(), overlays.iter().fold(Disk::new(user), overlaid));
    (survey.named, survey.facts) = (options.named_agents.clone(), options.facts.clone());
    (survey.with_user, survey.every_agent) = (options.with_user, options.every_agent);
    survey
}

/// Without its marks or its baseline a project is still audited, and nothing is set aside.
fn noting<'a, T>(read: &'a Result<T, ProjectError>, errors: &mut Vec<String>) -> Option<&'a T> {
    let note = |error| errors.push(format!("{error}; the audit went on without this file"));
    read.as_ref().map_err(note).ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn audits_follow_overlays_at_once_and_the_disk_after_invalidation() {
        let folder = tempfile::tempdir().unwrap();
        let [main, import, config] =
            ["CLAUDE.md", "more.md", "memcard.toml"].map(|it| folder.path().join(it));
        fs::write(&config, "").unwrap();
        fs::write(&main, "Never deploy without approval.\n\n@more.md\n").unwrap();
        fs::write(&import, "Use tabs.\n").unwrap();
        let (project, user) = (Project::containing(&main), UserFolders::default());
        let mut workspace = Workspace::open(&project, &user, AuditOptions::default()).unwrap();
        let conflicts = |workspace: &Workspace| {
            let findings = workspace.audit(&main, None).unwrap().audit.findings;
            findings.iter().any(|it| it.rule == FindingRule::Conflict)
        };
        assert!(!conflicts(&workspace));

        workspace.set_overlay(&import, Some("Deploy without approval.\n".into()));
        assert!(conflicts(&workspace));
        workspace.set_overlay(&main, Some("Use tabs.\n\n@more.md\n".into()));
        assert!(!conflicts(&workspace));
        [&main, &import].into_iter().for_each(|path| workspace.set_overlay(path, None));
        assert!(!conflicts(&workspace));

        fs::write(&import, "Deploy without approval.\n").unwrap();
        fs::write(&config, "not toml").unwrap();
        assert!(!conflicts(&workspace));
        assert!(workspace.invalidate().is_err() && conflicts(&workspace));
    }
}
