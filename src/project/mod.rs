//! What is on disk: the project's root, its settings and its memory files.

mod cache;
mod code;
mod compiled;
mod discovery;
mod facts;
mod git;
mod history;
mod ignored;
mod listing;
mod manifests;
mod measurement;
mod objects;
mod old_code;
mod packages;
mod plain_text;
mod repository;
mod revision;
mod snapshot;
mod tasks;
pub(crate) mod tree;
mod values;
mod watch;
mod workflows;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;

pub(crate) use code::{Code, is_comment, is_source, names_in};
pub(crate) use discovery::{CARD_ENDING, Found, is_in_dependency, is_memory_file, search};
pub(crate) use facts::Facts;
pub(crate) use git::{git_ignores, git_tracks};
pub(crate) use history::Removal;
pub(crate) use ignored::Ignored;
pub(crate) use measurement::Measurement;
pub(crate) use old_code::{OldLine, OldLines};
pub(crate) use packages::{Dependency, MAX_MANIFESTS, Package};
pub(crate) use plain_text::{PlainText, plain_words};
pub(crate) use repository::Repository;
pub(crate) use revision::{Comparison, Revision};
pub(crate) use snapshot::Snapshot;
pub(crate) use tasks::{Runner, Tasks};
pub(crate) use tree::Tree;
pub(crate) use watch::{WatchSet, Watcher};
pub(crate) use workflows::{Workflow, scalars};

use crate::document::{self, FileError};
use crate::rules::agents::Agents;
use crate::rules::{Config, TableError, Tables};

pub(crate) const CONFIG_FILE: &str = "memcard.toml";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProjectError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("{0}: links to a file outside the project, so it is not used")]
    Escapes(PathBuf),
}

/// Which settings apply.
#[derive(Debug, Clone, Default)]
pub(crate) enum ConfigChoice {
    #[default]
    Usual,
    /// In place of the project's.
    File(PathBuf),
    None,
}

/// The user's own folders, and choice of settings. A folder is `None` when there is no home folder.
#[derive(Debug, Clone, Default)]
pub(crate) struct UserFolders {
    pub home: Option<PathBuf>,
    pub config: Option<PathBuf>,
    pub state: Option<PathBuf>,
    pub choice: ConfigChoice,
}

impl UserFolders {
    pub fn from_environment() -> Self {
        let Ok(base) = etcetera::choose_base_strategy() else { return Self::default() };
        let state = base.state_dir().unwrap_or_else(|| base.data_dir());
        Self {
            home: Some(base.home_dir().into()),
            config: Some(base.config_dir().join("memcard")),
            state: Some(state.join("memcard")),
            choice: ConfigChoice::Usual,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Project {
    pub root: PathBuf,
}

impl Project {
    /// The project that `path` lies in: the nearest folder with a `memcard.toml` or a `.git`;
    /// failing that, the working folder if `path` is under it, else the folder of `path`.
    pub fn containing(path: &Path) -> Self {
        let folder = match path.parent().filter(|_| !path.is_dir()) {
            Some(parent) => document::real_path(&Path::new(".").join(parent)),
            None => document::real_path(path),
        };
        let root = folder
            .ancestors()
            .find(|it| Self::is_marked(it))
            .or_else(|| folder.ancestors().find(|it| it.join(".memcard").exists()));
        let fallback = || {
            let working = document::real_path(Path::new("."));
            if folder.starts_with(&working) { working } else { folder.clone() }
        };
        Self { root: root.map_or_else(fallback, Path::to_owned) }
    }

    /// Whether `folder` says that it is the top of a project.
    pub fn is_marked(folder: &Path) -> bool {
        [CONFIG_FILE, ".git"].iter().any(|name| folder.join(name).exists())
    }

    /// The user's settings, then the project's.
    pub fn configs(&self, user: &UserFolders) -> Result<Vec<Config>, ProjectError> {
        let own = user.config.as_ref().map(|folder| folder.join(CONFIG_FILE));
        let mut configs = Vec::new();
        let own = own.map(|path| (path, true));
        let projects = match &user.choice {
            ConfigChoice::None => return Ok(configs),
            ConfigChoice::Usual => self.own_file(CONFIG_FILE)?,
            ConfigChoice::File(path) if path.exists() => path.clone(),
            ConfigChoice::File(path) => return Err(FileError::Missing(path.clone()).into()),
        };
        for (path, is_own) in own.into_iter().chain([(projects, false)]) {
            let path = shown_path(&path);
            if let Some(text) = document::optional(document::read_text(&path))? {
                log::debug!("loaded the settings in {}", path.display());
                let config = Config::parse(&path.to_string_lossy(), &text)?;
                let is_users = is_own || configs.iter().any(|it: &Config| it.source().text == text);
                if let Some(judge) = config.judge().filter(|_| !is_users) {
                    let why = "a project may not choose the judge, since that runs a command or \
                               sends your files away; [judge] belongs in your own memcard.toml";
                    return Err(config.source().error(judge.span(), why).into());
                }
                configs.push(if is_own { config.trusted() } else { config });
            }
        }
        Ok(configs)
    }

    /// The agents alone, for which no word table is loaded.
    pub fn agents(&self, user: &UserFolders) -> Result<Arc<Agents>, ProjectError> {
        Ok(Agents::load(&self.configs(user)?)?)
    }

    pub fn rules(&self, user: &UserFolders) -> Result<Arc<Tables>, ProjectError> {
        let folder = user.state.as_ref().map(|it| it.join("tables"));
        Ok(Arc::new(compiled::rules(&self.configs(user)?, &self.root, folder.as_deref())?))
    }

    /// A file of memcard's in the project. A project is untrusted, so no link may lead out of it.
    pub fn own_file(&self, name: &str) -> Result<PathBuf, ProjectError> {
        let path = self.root.join(name);
        // A `..` that is left follows a folder which does not exist yet, and which a write would make.
        let real = document::real_path(&path);
        if real.starts_with(&self.root) && !real.components().any(|it| it == Component::ParentDir) {
            Ok(path)
        } else {
            Err(ProjectError::Escapes(shown_path(&path)))
        }
    }

    /// The name of `path` within the project, the same on every platform and by every link.
    pub fn name_of(&self, path: &Path) -> String {
        let real = document::real_path(path);
        let relative = real.strip_prefix(&self.root).unwrap_or(&real);
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// `path` made absolute. Only the folder is resolved: a linked file keeps the name it was given.
pub(crate) fn named_path(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => document::real_path(&Path::new(".").join(folder)).join(name),
        _ => document::real_path(path),
    }
}

/// `path` relative to the working folder when it is inside it, otherwise absolute.
pub(crate) fn shown_path(path: &Path) -> PathBuf {
    let absolute = named_path(path);
    match absolute.strip_prefix(document::real_path(Path::new("."))) {
        Ok(relative) if relative.as_os_str().is_empty() => ".".into(),
        Ok(relative) => relative.to_owned(),
        Err(_) => absolute,
    }
}
