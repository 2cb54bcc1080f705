//! The `[agent]` and `[arrival]` tables: what each agent loads, and its limits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::{Config, TableError, named_enum, suggestion};

named_enum! {
    /// How a row's facts are known.
    #[derive(Default)]
    pub(crate) enum Evidence {
        Observed = "observed",
        Source = "source",
        #[default]
        Docs = "docs",
    }
}

named_enum! {
    /// What a limit counts.
    pub(crate) enum Measure {
        Bytes = "bytes",
        Utf16Units = "utf16_units",
        Lines = "lines",
    }
}

/// Whose settings files change the answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Client {
    Claude,
    Codex,
    Gemini,
}

/// Where the walk down to the working folder starts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Walk {
    Disk,
    #[default]
    Repository,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pick {
    #[default]
    All,
    First,
}

/// What becomes of files below the working folder.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Below {
    OnDemand,
    NotLoaded,
    #[default]
    Unknown,
}

/// The front matter key that decides when a rule file loads.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Activation {
    #[default]
    Always,
    Paths,
    AlwaysApply,
    ApplyTo,
    Trigger,
}

/// What becomes of front matter and block comments.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Treatment {
    Stripped,
    Verbatim,
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Repeats {
    #[default]
    SameFileOnce,
    SameTextOnce,
    Kept,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Links {
    #[default]
    Yes,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ImportSyntax {
    /// Read from Markdown prose; the target is added as a file of its own.
    Markdown,
    /// Read from anywhere outside backticks; the target replaces the token.
    Inline,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Within {
    /// Anything beyond needs the user's approval.
    WorkingFolder,
    Repository,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Imports {
    pub syntax: ImportSyntax,
    pub within: Within,
    pub hops: Option<usize>,
    /// The extensions accepted, separated by spaces. A name with none always is.
    types: Option<String>,
    /// The only file names that may import.
    pub from: Option<Vec<String>>,
}

impl Imports {
    pub fn accepts(&self, target: &Path) -> bool {
        let (Some(types), Some(extension)) = (&self.types, target.extension()) else { return true };
        types.split_whitespace().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Limits {
    /// A larger file is skipped.
    pub file_bytes: Option<usize>,
    /// Spent by the project's files in load order.
    pub shared_bytes: Option<usize>,
    pub index_lines: Option<usize>,
    pub index_utf16_units: Option<usize>,
    /// What becomes of a file's text beyond this is not known.
    pub certain_characters: Option<usize>,
}

/// A file name, or the rule files of a folder, relative to where an agent looks.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub(crate) enum Slot {
    File(PathBuf),
    Rules { folder: PathBuf, ending: String },
}

impl From<String> for Slot {
    fn from(text: String) -> Self {
        match text.split_once("/**/*") {
            Some((folder, ending)) => Self::Rules { folder: folder.into(), ending: ending.into() },
            None => Self::File(text.into()),
        }
    }
}

impl Slot {
    /// The folder from which this slot names `path`.
    pub fn home_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let (named, part) = match self {
            Self::File(name) => (path.ends_with(name).then_some(path)?, name),
            Self::Rules { folder, ending } => {
                path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()).then_some(())?;
                (path.ancestors().skip(1).find(|it| it.ends_with(folder))?, folder)
            }
        };
        named.ancestors().nth(part.components().count())
    }

    /// The same for a name that is right but for its letter case.
    pub fn home_in_any_case<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let name = path.file_name()?;
        let corrected = match self {
            Self::File(right) => {
                right.file_name().filter(|it| name.eq_ignore_ascii_case(it))?.to_owned()
            }
            Self::Rules { .. } => name.to_ascii_lowercase(),
        };
        let depth = self.home_of(&path.with_file_name(corrected))?.components().count();
        path.ancestors().nth(path.components().count() - depth)
    }
}

/// The folder from which one of `slots` names `path`. `.claude/CLAUDE.md` belongs to the outer one.
pub(crate) fn home_among<'a, 'p>(
    slots: impl IntoIterator<Item = &'a Slot>,
    path: &'p Path,
) -> Option<&'p Path> {
    slots.into_iter().filter_map(|slot| slot.home_of(path)).min_by_key(|it| it.as_os_str().len())
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Agent {
    #[serde(skip)]
    pub name: String,
    pub title: String,
    pub evidence: Evidence,
    pub source: String,
    pub settings: Option<Client>,
    /// What shows, at a project's root, that the agent is in use.
    pub signs: Vec<PathBuf>,
    /// The files whose name implies this agent.
    pub owns: Vec<Slot>,
    /// Names that look as if it read them.
    pub passes_over: Vec<Slot>,
    pub admin_files: Vec<PathBuf>,
    pub user_folder: Option<PathBuf>,
    pub user_folder_variable: Option<String>,
    pub user_files: Vec<Slot>,
    pub walk: Walk,
    pub root_files: Vec<Slot>,
    /// Root files whose fate is unknown once there are rule files.
    pub legacy_files: Vec<Slot>,
    pub files: Vec<Slot>,
    /// Read only if no file named in `files` yields text anywhere on the walk.
    pub fallback_files: Vec<Slot>,
    pub pick: Pick,
    pub below: Below,
    pub activation: Activation,
    pub content: Treatment,
    pub repeats: Repeats,
    pub follows_links: Links,
    pub imports: Option<Imports>,
    /// The name of its memory index.
    pub index: Option<String>,
    pub limits: Limits,
}

impl Agent {
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        [&self.root_files, &self.legacy_files, &self.files, &self.fallback_files]
            .into_iter()
            .flatten()
    }

    pub fn has_index(&self, path: &Path) -> bool {
        self.index.as_ref().is_some_and(|name| path.ends_with(name))
    }

    pub fn is_implied_by(&self, path: &Path) -> bool {
        self.has_index(path) || home_among(&self.owns, path).is_some()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ArrivalEntry {
    hard_markers: Option<Vec<String>>,
    context_bytes: Option<usize>,
    near_percent: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Agents {
    /// The best known first.
    pub all: Vec<Agent>,
    pub context_bytes: usize,
    pub near_percent: usize,
    /// Words, in this case, by which an author marks an entry as a hard rule.
    pub hard_markers: Vec<String>,
    /// How the names in `all` end, from their last dot.
    endings: BTreeSet<String>,
}

impl Agents {
    pub fn built_in() -> Arc<Self> {
        static AGENTS: LazyLock<Arc<Agents>> =
            LazyLock::new(|| Arc::new(Agents::merge(&[]).expect("the built-in table is tested")));
        AGENTS.clone()
    }

    /// The built-in table with `configs` laid over it, key by key.
    pub fn load(configs: &[Config]) -> Result<Arc<Self>, TableError> {
        let changes =
            |config: &Config| !config.tables.agent.is_empty() || config.tables.arrival.is_some();
        match configs.iter().any(changes) {
            true => Self::merge(configs).map(Arc::new),
            false => Ok(Self::built_in()),
        }
    }

    fn merge(configs: &[Config]) -> Result<Self, TableError> {
        let text = include_str!("../../rules/agents.toml");
        let built_in = Config::parse("rules/agents.toml", text)?.trusted();
        let (mut agents, mut tables) = (Self::default(), Vec::<toml::Table>::new());
        for config in [&built_in].into_iter().chain(configs) {
            let arrival = config.tables.arrival.clone().unwrap_or_default();
            agents.hard_markers.extend(arrival.hard_markers.into_iter().flatten());
            agents.context_bytes = arrival.context_bytes.unwrap_or(agents.context_bytes);
            agents.near_percent = arrival.near_percent.unwrap_or(agents.near_percent);
            let mut rows: Vec<_> = config.tables.agent.iter().collect();
            rows.sort_by_key(|(name, _)| name.span().start);
            for (name, changes) in rows {
                let error = |cause: String| {
                    config.source().error(name.span(), format!("agent.{name}: {cause}"))
                };
                let known = agents.all.iter().position(|it| &it.name == name.get_ref());
                // File names lead out of the project: to the home folder, and to every parent.
                if !config.is_trusted
                    && (known.is_none() || changes.keys().any(|key| key != "limits"))
                {
                    let hint =
                        suggestion(name.get_ref(), agents.names().filter(|_| known.is_none()));
                    return Err(error(format!(
                        "a project may set only the `limits` of a known agent; the rest belongs in your own memcard.toml{hint}"
                    )));
                }
                let index = known.unwrap_or_else(|| {
                    agents.all.push(Agent::default());
                    tables.push(toml::Table::from_iter([(
                        "title".into(),
                        name.get_ref().as_str().into(),
                    )]));
                    tables.len() - 1
                });
                lay_over(&mut tables[index], changes);
                let row = Agent::deserialize(tables[index].clone())
                    .map_err(|it| error(super::source::with_suggestion(it.message())))?;
                agents.all[index] = Agent { name: name.get_ref().clone(), ..row };
            }
        }
        for agent in &agents.all {
            let names = agent.slots().chain(&agent.passes_over).map(|slot| match slot {
                Slot::File(name) => {
                    name.file_name().unwrap_or_default().to_string_lossy().into_owned()
                }
                Slot::Rules { ending, .. } => ending.clone(),
            });
            let endings = names
                .chain(agent.index.clone())
                .map(|name| name[name.rfind('.').unwrap_or(0)..].to_owned());
            agents.endings.extend(endings);
        }
        Ok(agents)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|agent| agent.name.as_str())
    }

    pub fn find(&self, name: &str) -> Result<&Agent, String> {
        self.all.iter().find(|agent| agent.name == name).ok_or_else(|| {
            let known = self.names().collect::<Vec<_>>().join(", ");
            format!("no agent is named `{name}` (known: {known}){}", suggestion(name, self.names()))
        })
    }

    /// A quick test that rules out most of a project's files.
    pub fn may_name(&self, path: &Path) -> bool {
        let name = path.as_os_str().as_encoded_bytes();
        let tail = |ending: &String| name.len().checked_sub(ending.len()).map(|at| &name[at..]);
        self.endings
            .iter()
            .any(|ending| tail(ending).is_some_and(|it| it.eq_ignore_ascii_case(ending.as_bytes())))
    }

    /// Whether some agent reads a file of this name, somewhere.
    pub fn read(&self, path: &Path) -> bool {
        self.all
            .iter()
            .any(|agent| agent.has_index(path) || home_among(agent.slots(), path).is_some())
    }

    /// The agent for which `path` was evidently meant, though it is misnamed or misplaced, and its folder.
    pub fn resembled<'p>(&self, path: &'p Path) -> Option<(&Agent, &'p Path)> {
        let stem = path.file_stem().filter(|it| !it.eq_ignore_ascii_case("readme"))?;
        // `docs/agents.md` is a page about agents; the same name at a repository's top is not.
        let is_meant = |home: &&Path| {
            Some(*home) != path.parent()
                || stem == stem.to_ascii_uppercase()
                || home.join(".git").exists()
        };
        let misspelt =
            |slot: &Slot| slot.home_in_any_case(path).filter(is_meant).filter(|_| !self.read(path));
        self.all.iter().find_map(|agent| {
            let passed_over = home_among(&agent.passes_over, path)
                .filter(|&it| home_among(agent.slots(), path) != Some(it));
            Some((agent, passed_over.or_else(|| agent.owns.iter().find_map(misspelt))?))
        })
    }
}

fn lay_over(table: &mut toml::Table, changes: &toml::Table) {
    for (key, change) in changes {
        match (table.get_mut(key), change) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(change)) => {
                lay_over(inner, change)
            }
            _ => drop(table.insert(key.clone(), change.clone())),
        }
    }
}
