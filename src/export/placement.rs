//! Adapts a text to the agents that read an export's target.

use std::path::{Path, PathBuf};

use super::inlining::{Inlined, Inliner};
use super::privacy::exposure;
use super::{Agent, Rebase, scopes};
use crate::arrival::{Content, Disk, Fate, Load, Scope, rule_file_reader};
use crate::document::{line_ending, real_path, without_lone_returns};
use crate::ledger::Reader;
use crate::project::{Project, UserFolders, named_path};
use crate::rules::agents;

#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub source: &'a Path,
    /// The file that is written or, for text that goes elsewhere, the one that it is meant to become.
    pub target: &'a Path,
    pub agent: Option<Agent>,
    /// Start a CLAUDE.md by importing the AGENTS.md that it would hide.
    pub imports_hidden: bool,
    pub user: &'a UserFolders,
}

/// A text as the target's agent needs it.
pub(super) struct Adapted {
    pub text: String,
    /// What was done to it.
    pub notes: Vec<String>,
    pub inlined: Vec<Inlined>,
    /// An import of the source stands in place of its text.
    pub is_only_imports: bool,
    /// Says that the target cannot be limited as the source is.
    pub lost_scope: Option<String>,
}

impl Adapted {
    pub fn unchanged(text: String) -> Self {
        Self {
            text,
            notes: Vec::new(),
            inlined: Vec::new(),
            is_only_imports: false,
            lost_scope: None,
        }
    }
}

impl Placement<'_> {
    pub(super) fn adapted(&self, text: String, reader: &mut Reader) -> Adapted {
        // An agent finds no front matter in lines that end in a carriage return alone.
        let (text, agents) = (without_lone_returns(&text), reader.rules().agents.clone());
        let Ok(claude) = agents.find("claude") else { return Adapted::unchanged(text) };
        let target = named_path(self.target);
        // A file that no agent reads is written as the one that `--to` names would be.
        let (is_read, scope) = (self.is_read(&agents), self.scope(&text, &agents));
        let like =
            self.agent.filter(|_| !is_read).map(|it| it.path(&self.folder(), self.source, &scope));
        let owner = rule_file_reader(like.as_ref().unwrap_or(&target), &agents);
        // Some reader of every other agent's file follows none.
        let follows_no_imports = self.agent.is_some_and(|it| it != Agent::Claude)
            || is_read && !claude.is_implied_by(&target, &self.disk(None));
        let mut adapted = match &claude.imports {
            Some(rules) if follows_no_imports => self.inlining(&text, rules, reader),
            _ if self.agent == Some(Agent::Claude) && self.imports_hidden => {
                self.importing_hidden(text, claude)
            }
            _ => Adapted::unchanged(text),
        };
        if self.agent.is_some() || is_read {
            let activation = owner.map(|it| it.activation).unwrap_or_default();
            match scopes::with_scope(&adapted.text, &scope, activation) {
                Some(text) => adapted.text = text,
                None => {
                    let target = self.target.display();
                    adapted.lost_scope = Some(format!(
                        "the source applies {scope}, but {target} would always apply"
                    ));
                }
            }
        }
        adapted
    }

    fn is_read(&self, agents: &agents::Agents) -> bool {
        agents.read(&named_path(self.target), &self.disk(None))
    }

    /// When the source applies. For an agent's file, that includes the folder that the source is for.
    fn scope(&self, text: &str, agents: &agents::Agents) -> Scope {
        let source = named_path(self.source);
        match self.is_read(agents) {
            true => scopes::scope_in(&self.folder(), &source, text, agents),
            false => scopes::scope_of(&source, text, agents),
        }
    }

    /// A text for another project, or for no agent's file, may mean the files that it finds there.
    pub(super) fn rebase(&self, agents: &agents::Agents) -> Rebase {
        let [from, to] = [self.source, self.target].map(|it| Project::containing(it).root);
        match from == to && self.source.is_file() && self.is_read(agents) {
            true => Rebase::between(self.source, self.target),
            false => Rebase::default(),
        }
    }

    fn inlining(&self, text: &str, rules: &agents::Imports, reader: &mut Reader) -> Adapted {
        let mut inliner = Inliner {
            rules,
            project: &Project::containing(self.source),
            user: self.user,
            source: self.source,
            target: real_path(self.target),
            reader,
            seen: Default::default(),
            inlined: Vec::new(),
            notes: Vec::new(),
        };
        let text = inliner.inlined(self.source, text, 0);
        Adapted { notes: inliner.notes, inlined: inliner.inlined, ..Adapted::unchanged(text) }
    }

    /// `text` under an import of each file beside the target that it would hide from `claude`.
    fn importing_hidden(&self, text: String, claude: &agents::Agent) -> Adapted {
        let shadowed = self.with_fate(Fate::Shadowed, claude, Some(&text));
        let (folder, line_break) = (self.folder(), line_ending(&text));
        let beside = shadowed.iter().filter_map(|it| it.strip_prefix(&folder).ok());
        let lines: String = beside.map(|it| format!("@{}{line_break}", it.display())).collect();
        if lines.is_empty() {
            return Adapted::unchanged(text);
        }
        // The source would arrive twice: once as this text, and once by the import.
        if shadowed.iter().any(|it| real_path(it) == real_path(self.source)) {
            let note = "the export only imports its source, with no tags and nothing left out";
            return Adapted {
                notes: vec![note.into()],
                is_only_imports: true,
                ..Adapted::unchanged(lines)
            };
        }
        let content = Content::new(text.as_str().into());
        let (front, body) = text.split_at(text.len() - content.after_front_matter().len());
        Adapted::unchanged(format!("{front}{lines}{line_break}{body}"))
    }

    fn folder(&self) -> PathBuf {
        let (target, agents) = (named_path(self.target), agents::Agents::built_in());
        let base = agents::base_among(agents.all.iter().flat_map(|it| it.patterns()), &target);
        base.or(target.parent()).unwrap_or(&target).into()
    }

    fn disk(&self, text: Option<&str>) -> Disk {
        text.into_iter()
            .fold(Disk::new(self.user), |disk, text| disk.with(self.target, text.into()))
    }

    /// The files that meet `fate`, were the target to hold `text`.
    pub(super) fn with_fate(
        &self,
        fate: Fate,
        agent: &agents::Agent,
        text: Option<&str>,
    ) -> Vec<PathBuf> {
        let load = Load::at_start(agent, &self.folder(), &self.disk(text));
        load.sources.into_iter().filter(|it| it.fate == fate).map(|it| it.path).collect()
    }

    /// Why the source is not for sharing, if the target is shared.
    pub(super) fn exposure(&self, agents: &agents::Agents) -> Option<String> {
        exposure(self.source, self.target, agents, self.user)
    }
}
