//! Looks for a script, a target or a recipe in the manifests that could define it.

use std::ops::Range;
use std::sync::Arc;

use strsim::damerau_levenshtein;

use super::session::Shell;
use crate::document::span_of;
use crate::lints::fix::{Fix, Safety};
use crate::lints::truth::reference::is_placeholder;
use crate::lints::truth::shell::{Scope, Task};
use crate::lints::truth::{Outcome, Site};
use crate::project::tree::{join, split, upwards};
use crate::project::{MAX_MANIFESTS, Runner, Tasks};
use crate::rules::truth::List;

struct Manifest {
    path: String,
    tasks: Arc<Tasks>,
}

impl Manifest {
    fn all(site: &Site, runner: Runner, paths: Vec<String>) -> Vec<Self> {
        paths.into_iter().map(|path| Self { tasks: site.tree.tasks(runner, &path), path }).collect()
    }

    fn folder(&self) -> &str {
        split(&self.path).0
    }

    fn has(&self, task: &Task) -> Outcome {
        Outcome::confirmed(format!("{} has the {} `{}`", self.path, task.runner.noun(), task.name))
    }

    fn lacks(&self, &Task { runner, name, .. }: &Task, span: Range<usize>) -> Outcome {
        let nearest = self.tasks.names.iter().map(|it| (damerau_levenshtein(name, it), it)).min();
        let nearest = nearest.filter(|it| it.0 <= 1 + name.len() / 6).map(|it| it.1);
        let hint = nearest.map_or(String::new(), |it| format!("; did you mean `{it}`?"));
        Outcome::contradicted(format!("{} has no {} `{name}`{hint}", self.path, runner.noun()))
            .fixed_by(nearest.map(|it| Fix::writing(Safety::Suggested, span, it.clone())))
    }
}

fn is_name(word: &str) -> bool {
    const LONGEST: usize = 100;
    word.len() <= LONGEST
        && word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.ends_with(|c: char| c.is_ascii_alphanumeric())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || ":_-./".contains(c))
}

impl Shell<'_> {
    /// `None` for what turns out to be no command.
    pub(super) fn task(&self, task: &Task, line: &Range<usize>) -> Option<Outcome> {
        let Task { runner, name, .. } = *Some(task).filter(|it| is_name(it.name))?;
        let Some(site) = &self.context.site else {
            return self.is_meant(task, line).then(Outcome::no_project);
        };
        let meant = Manifest::all(site, runner, self.manifests(site, task));
        if let Some(manifest) = meant.iter().find(|it| it.tasks.defines(name)) {
            return Some(manifest.has(task));
        }
        if !self.is_meant(task, line) {
            return None;
        }
        let span = span_of(self.context.file.text, name);
        let is_placed = task.scope != Scope::Here || self.has_just_moved;
        let others = if is_placed { Vec::new() } else { every_manifest(site, runner) };
        let others = Manifest::all(site, runner, others);
        let mut defining = others.iter().filter(|it| it.tasks.defines(name));
        if let Some(named) = defining.clone().find(|it| self.names(it.folder(), &span, line)) {
            return Some(named.has(task));
        }
        let why = if let Some(other) = defining.find(|it| it.path.starts_with(site.home())) {
            format!("{} has one", other.path)
        } else if meant.is_empty() {
            "neither was the file that would define it".into()
        } else if let Some(fault) = meant.iter().find_map(|it| it.tasks.fault.clone()) {
            return Some(self.excuse(&span, line).unwrap_or_else(|| Outcome::unfinished(fault)));
        } else if let Some(doubt) = meant.iter().find_map(|it| it.tasks.doubt.clone()) {
            doubt
        } else if self.is_implicit(site, task, &meant.iter().chain(&others).collect::<Vec<_>>()) {
            "it may be a program or a file".into()
        } else if meant.len().max(others.len()) == MAX_MANIFESTS {
            let limit = format!("only {MAX_MANIFESTS} of the project's manifests are read");
            return Some(self.excuse(&span, line).unwrap_or_else(|| Outcome::unfinished(limit)));
        } else {
            return Some(self.excuse(&span, line).unwrap_or_else(|| meant[0].lacks(task, span)));
        };
        Some(Outcome::unknown(format!("the {} `{name}` was not found, but {why}", runner.noun())))
    }

    /// It is no placeholder, and no English such as "make small commits" in a plain block.
    fn is_meant(&self, task: &Task, line: &Range<usize>) -> bool {
        let (context, rules) = (self.context, self.context.rules);
        let language = context.page.fence_at(line.start).map(|it| it.language.as_str());
        let plain = context.file.text[line.clone()].split(['#', '-', '=', '&']).next();
        let may_be_prose = task.runner != Runner::Node
            && matches!(language, Some("" | "text" | "txt"))
            && plain.is_some_and(|it| it.split_whitespace().nth(2).is_some());
        !may_be_prose
            && !rules.list(List::NotTargets).has(task.name)
            && !task.name.split(':').any(|it| is_placeholder(it, rules))
    }

    /// The text around the command names `folder`.
    fn names(&self, folder: &str, name: &Range<usize>, line: &Range<usize>) -> bool {
        let units = &self.context.file.ledger.units;
        self.wording(name, line).names(split(folder).1)
            || self.context.units_above(name).any(|it| units[it].text.contains(folder))
    }

    /// It can run though none of `manifests`, nearest first, lists it.
    fn is_implicit(&self, site: &Site, task: &Task, manifests: &[&Manifest]) -> bool {
        let (rules, name) = (self.context.rules, task.name);
        let has =
            |path: &str| join(manifests[0].folder(), path).is_some_and(|it| site.tree.has(&it));
        match task.runner {
            Runner::Just => name.contains('/'),
            Runner::Make => {
                name.contains(['.', '/'])
                    || [".c", ".cc", ".cpp"].iter().any(|it| has(&format!("{name}{it}")))
            }
            Runner::Node if name == "start" => has("server.js"),
            Runner::Node if !task.may_be_program => false,
            Runner::Node => {
                let mut scripts = manifests.iter().flat_map(|it| &it.tasks.names);
                let is_like_a_script = name.contains(':')
                    || name.split('-').any(|it| rules.list(List::UsualScripts).has(it))
                    || scripts.any(|it| damerau_levenshtein(name, it) == 1);
                // Only an installed project shows which programs its dependencies bring.
                let any_may_bring_it = !is_like_a_script && !has("node_modules/.bin");
                let is_namesake =
                    |it: &str| matches!(it.strip_prefix(name), Some("" | "js" | "-cli"));
                let mut packages = manifests.iter().flat_map(|it| &it.tasks.dependencies);
                rules.list(List::Binaries).has(name)
                    || has(&format!("node_modules/.bin/{name}"))
                    || packages.any(|it| any_may_bring_it || it.split(['@', '/']).any(is_namesake))
            }
        }
    }

    /// The manifests that the command would be run with, nearest first.
    fn manifests(&self, site: &Site, task: &Task) -> Vec<String> {
        let (tree, runner) = (&site.tree, task.runner);
        let own = |folder: &str| {
            runner.manifests().iter().filter_map(|name| join(folder, name)).find(|it| tree.has(it))
        };
        let moved = self.folder.as_deref();
        match task.scope {
            Scope::Here if self.has_just_moved => {
                moved.into_iter().flat_map(upwards).find_map(own).into_iter().collect()
            }
            Scope::Here => {
                moved.into_iter().chain(upwards(site.folder())).filter_map(own).collect()
            }
            Scope::Folder(folder) => {
                self.find(site, folder).and_then(|it| own(&it)).into_iter().collect()
            }
            Scope::Manifest(file) => self.find(site, file).into_iter().collect(),
            Scope::Workspace(name)
                if !name.contains(['*', '.', '!', '{', '['])
                    || name.starts_with("./") && !name.contains('*') =>
            {
                let fits = |path: &String| {
                    let package = tree.tasks(runner, path).package.clone().unwrap_or_default();
                    let folder = split(path).0;
                    [&package, split(&package).1, folder, split(folder).1]
                        .contains(&name.trim_start_matches("./"))
                };
                every_manifest(site, runner).into_iter().filter(fits).collect()
            }
            Scope::Workspace(_) | Scope::AnyWorkspace => every_manifest(site, runner),
        }
    }
}

fn every_manifest(site: &Site, runner: Runner) -> Vec<String> {
    let named = runner.manifests().iter().flat_map(|name| site.tree.named(name));
    named.take(MAX_MANIFESTS).cloned().collect()
}
