//! The files that `[[sync]]` names. A project's config is untrusted, so each path is checked.

use std::path::{Path, PathBuf};

use toml::Spanned;

use super::SyncError;
use crate::arrival::{Disk, Scope, imports, is_prose};
use crate::document::{Document, real_path};
use crate::export::{Agent, TagStyle, scope_in};
use crate::project::{Project, named_path, shown_path};
use crate::rules::agents::Agents;
use crate::rules::{Config, Named, SyncEntry, TableError, suggestion};

/// A card and its targets, as they were read.
pub(super) struct Group {
    pub card: Document,
    pub style: TagStyle,
    pub targets: Vec<Target>,
}

pub(super) struct Target {
    pub file: Document,
    pub agent: Option<Agent>,
}

pub(super) struct Resolver<'a> {
    pub project: &'a Project,
    pub agents: &'a Agents,
    pub config: &'a Config,
}

impl Resolver<'_> {
    pub fn groups(&self) -> Result<Vec<Group>, SyncError> {
        let entries = self.config.sync();
        let mut cards = Vec::new();
        for SyncEntry { source, .. } in entries {
            let path = self.inside(source, Path::new(source.get_ref()))?;
            if ![&path, &real_path(&path)].iter().all(|it| it.extension().is_some() && is_prose(it))
            {
                return Err(self.error(source, "it is not a Markdown file".into()).into());
            }
            if cards.iter().any(|it: &Document| real_path(&it.path) == real_path(&path)) {
                return Err(self
                    .error(source, "an earlier [[sync]] has this source".into())
                    .into());
            }
            cards.push(Document::open(&path)?);
        }
        let mut sources: Vec<_> = cards.iter().map(|it| real_path(&it.path)).collect();
        sources.extend(cards.iter().flat_map(|it| imports::reachable(&it.path, &it.text, None)));
        let (mut groups, mut written) = (Vec::new(), Vec::new());
        for (entry, card) in entries.iter().zip(cards) {
            let scope =
                scope_in(&self.project.root, &named_path(&card.path), &card.text, self.agents);
            let named = entry.to.iter().map(|name| Ok((name, self.target(name, &card, &scope)?)));
            let named = named.collect::<Result<Vec<_>, TableError>>()?;
            let mut targets = Vec::new();
            for (name, (path, agent)) in &named {
                let (real, shown) = (real_path(path), path.display());
                let is_it = |other: &PathBuf| !other.is_symlink() && real_path(other) == real;
                let cause = if path.is_symlink() {
                    // A link to the card, or to another of its targets, is in step by itself.
                    if is_it(&card.path) || named.iter().any(|it| is_it(&it.1.0)) {
                        continue;
                    }
                    let real = shown_path(&real);
                    format!(
                        "{shown} is a symlink to {}; name that file, or remove the link",
                        real.display()
                    )
                } else if sources.contains(&real) {
                    format!("{shown} is a source, or is imported by one")
                } else if written.contains(&real) {
                    format!("{shown} is a target already")
                } else {
                    written.push(real);
                    targets.push(Target { file: Document::open_or_unsaved(path)?, agent: *agent });
                    continue;
                };
                return Err(self.error(name, cause).into());
            }
            groups.push(Group { style: self.style(entry)?, card, targets });
        }
        Ok(groups)
    }

    fn target(
        &self,
        name: &Spanned<String>,
        card: &Document,
        scope: &Scope,
    ) -> Result<(PathBuf, Option<Agent>), TableError> {
        let written = name.get_ref();
        if let Some(agent) = Agent::all().find(|it| it.name() == *written) {
            // CLAUDE.md always applies.
            let is_scoped = agent == Agent::Claude && *scope != Scope::Always;
            let agent = if is_scoped { Agent::ClaudeRules } else { agent };
            let path = agent.path(&self.project.root, &card.path, scope);
            return Ok((self.inside(name, &path)?, Some(agent)));
        }
        let path = self.inside(name, Path::new(written))?;
        let (absolute, disk) = (self.project.root.join(written), Disk::default());
        let owner = self.agents.all.iter().find(|it| it.is_implied_by(&absolute, &disk));
        let Some(owner) = owner else {
            let names: Vec<_> = Agent::all().map(Agent::name).collect();
            let hint = suggestion(written, names.iter().map(String::as_str));
            let cause =
                format!("it is neither a target ({}) nor an agent's file{hint}", names.join(", "));
            return Err(self.error(name, cause));
        };
        let agent = Agent::of(&path).or_else(|| Agent::all().rfind(|it| it.reader() == owner.name));
        Ok((path, agent))
    }

    fn inside(&self, name: &Spanned<String>, path: &Path) -> Result<PathBuf, TableError> {
        let is_gits = |path: &PathBuf| {
            self.project.name_of(path).split('/').any(|it| it.eq_ignore_ascii_case(".git"))
        };
        let own = self.project.own_file(&path.to_string_lossy()).ok().filter(|it| !is_gits(it));
        let outside =
            || self.error(name, format!("{} leads out of the project's files", path.display()));
        own.map(|it| shown_path(&it)).ok_or_else(outside)
    }

    fn style(&self, entry: &SyncEntry) -> Result<TagStyle, TableError> {
        let Some(name) = &entry.style else { return Ok(TagStyle::default()) };
        TagStyle::from_name(name.get_ref())
            .ok_or_else(|| self.error(name, "a style is tags, plain or full".into()))
    }

    fn error(&self, name: &Spanned<String>, cause: String) -> TableError {
        self.config.source().error(name.span(), format!("sync: `{}`: {cause}", name.get_ref()))
    }
}
