//! `dead-command`: scripts, make targets, just recipes and script files.

use std::ops::Range;
use std::sync::Arc;

use super::mentions::{Form, Mention, span_of};
use super::reference::{Reference, Whereabouts, is_placeholder, untracked};
use super::shell::{self, Call, Scope, Task};
use super::wording::Wording;
use super::{Checked, Inquiry, Outcome, Site};
use crate::checks::fix::{Fix, Safety};
use crate::project::tree::{join, split, upwards};
use crate::project::{Runner, Tasks};
use crate::rules::FindingRule;
use crate::rules::truth::List;

const MOST_MANIFESTS: usize = 1000;

/// Whether a code span that has the shape of a path is there to be run: `./deploy.sh`.
pub(super) fn is_invocation(inquiry: &Inquiry, mention: &Mention) -> bool {
    let code = &inquiry.subject.text[mention.span.clone()];
    let is_run = || {
        let before = inquiry.wording(&mention.span).before;
        code.ends_with(".sh") || before.iter().rev().take(2).any(|it| it.starts_with("run"))
    };
    mention.form == Form::Code
        && code.starts_with("./")
        && matches!(shell::calls(code, inquiry.rules)[..], [Call::Script(_)])
        && is_run()
}

/// The command lines of the file, in groups that share a working folder.
pub(super) fn scripts(inquiry: &Inquiry) -> Vec<Vec<Range<usize>>> {
    let text = inquiry.subject.text;
    let is_command = |it: &&Mention| {
        it.form == Form::Code && (text[it.span.clone()].contains(' ') || is_invocation(inquiry, it))
    };
    let spans = inquiry.page.mentions.iter().filter(is_command).map(|it| vec![it.span.clone()]);
    let fences = inquiry.page.fences.iter();
    let shells =
        fences.filter(|it| it.language.is_empty() || inquiry.rules[List::Shells].has(&it.language));
    let lines = shells.map(|fence| {
        // After a backslash come arguments, whatever they look like.
        let mut goes_on = false;
        let opens = |line: &&Range<usize>| {
            !std::mem::replace(&mut goes_on, text[(*line).clone()].trim_end().ends_with('\\'))
        };
        fence.lines.iter().filter(opens).cloned().collect()
    });
    spans.chain(lines).collect()
}

pub(super) fn check(inquiry: &Inquiry) -> Vec<Checked> {
    let (text, mut checked) = (inquiry.subject.text, Vec::new());
    for lines in scripts(inquiry) {
        let mut shell = Shell { inquiry, folder: None, has_just_moved: false, is_lost: false };
        for line in lines {
            shell.has_just_moved = false;
            for call in shell::calls(&text[line.clone()], inquiry.rules) {
                let (name, outcome) = match call {
                    Call::Script(file) => (file, shell.script(span_of(text, file), &line)),
                    Call::Task(task) => (task.name, shell.task(&task, &line)),
                    other => {
                        shell.follow(&other);
                        continue;
                    }
                };
                checked
                    .extend(outcome.map(|it| it.at(FindingRule::DeadCommand, span_of(text, name))));
            }
        }
    }
    checked
}

struct Shell<'a> {
    inquiry: &'a Inquiry<'a>,
    /// Where the last `cd` led.
    folder: Option<String>,
    /// That `cd` is on this line. On later lines, writers often forget that they moved.
    has_just_moved: bool,
    /// The commands run somewhere that is not in the project.
    is_lost: bool,
}

impl Shell<'_> {
    fn follow(&mut self, call: &Call) {
        match (call, &self.inquiry.site) {
            (Call::ChangeFolder(folder), Some(site)) => {
                self.folder = self.find(site, folder);
                (self.has_just_moved, self.is_lost) = (true, self.folder.is_none());
            }
            (Call::Leave, _) => self.is_lost = true,
            _ => {}
        }
    }

    /// The file or folder that `name` names from the working folder.
    fn find(&self, site: &Site, name: &str) -> Option<String> {
        let bases = self.folder.as_deref().into_iter().chain(upwards(site.folder()));
        let found = bases.filter_map(|base| join(base, name)).find(|it| site.tree.has(it));
        found.filter(|_| !name.starts_with('/'))
    }

    /// The wording around a code span, or around the command within a line of a block.
    fn wording(&self, name: &Range<usize>, line: &Range<usize>) -> Wording<'_> {
        let in_fence = self.inquiry.page.fence_at(line.start).is_some();
        let mut wording = self.inquiry.wording(if in_fence { name } else { line });
        if in_fence {
            // The words of the command itself say nothing about it.
            wording.before.clear();
        }
        wording
    }

    fn excuse(&self, name: &Range<usize>, line: &Range<usize>) -> Option<Outcome> {
        let written = &self.inquiry.subject.text[name.clone()];
        let lost =
            || Outcome::unknown(format!("`{written}` is run somewhere that is not in the project"));
        self.is_lost.then(lost).or_else(|| self.wording(name, line).excuse_for_command(written))
    }

    fn script(&self, span: Range<usize>, line: &Range<usize>) -> Option<Outcome> {
        let Inquiry { subject, rules, site, .. } = self.inquiry;
        let reference = Reference::read(subject.text, span.clone(), Form::Code, rules)?;
        let Some(site) = site else { return Some(Outcome::no_project()) };
        let absence = match reference.locate(site, self.folder.as_slice()) {
            _ if reference.is_absolute() => return None,
            Whereabouts::At(path) => return Some(Outcome::confirmed(format!("`{path}` exists"))),
            Whereabouts::OtherCase { base, real } => {
                return self
                    .excuse(&span, line)
                    .or_else(|| Some(reference.wrong_case(&base, &real)));
            }
            Whereabouts::OutOfSight => {
                return Some(Outcome::unknown(
                    "the script lies outside what can be read of the project",
                ));
            }
            Whereabouts::Missing(absence) => absence,
        };
        let parts = reference.parts();
        let lacking = &parts[absence.known..];
        let stands_for_any = |it: &&str| {
            is_placeholder(it, rules)
                || parts.len() == 1
                    && rules[List::NotTargets].has(it.split('.').next().unwrap_or(it))
        };
        if lacking.iter().any(stands_for_any) {
            return None;
        }
        let doubt = || {
            let why = match reference.namesakes(site).first() {
                Some(other) if site.tree.fate(&absence.path).is_none() => {
                    format!("it may be short for `{other}`")
                }
                _ if !site.tree.is_searched() => {
                    "there is no project that could be searched in full".into()
                }
                _ if !reference.is_file
                    && absence.known == 0
                    && site.tree.fate(&absence.path).is_none() =>
                {
                    "it may be a program that is built".into()
                }
                _ if absence.known == 0
                    && parts.len() > 1
                    && !reference.is_explicit()
                    && !rules[List::UsualFolders].has(parts[0])
                    && site.tree.fate(&absence.path).is_none() =>
                {
                    "nothing shows that it is meant to be in this project".into()
                }
                _ => return None,
            };
            Some(Outcome::unknown(format!("`{}` was not found, but {why}", reference.written)))
        };
        let excuse = self.excuse(&span, line).or_else(|| untracked(site, &absence, lacking, rules));
        Some(excuse.or_else(doubt).unwrap_or_else(|| reference.dead(site, &absence)))
    }

    fn task(&self, task: &Task, line: &Range<usize>) -> Option<Outcome> {
        let Inquiry { subject, rules, site, page, .. } = self.inquiry;
        let Task { runner, name, .. } = *task;
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.ends_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || ":_-./".contains(c));
        let filler = |it: &str| rules[List::NotTargets].has(it);
        // In a plain block, "make small commits" may be English.
        let may_be_prose = runner != Runner::Node
            && page
                .fence_at(line.start)
                .is_some_and(|it| matches!(it.language.as_str(), "" | "text" | "txt"))
            && subject.text[line.clone()]
                .split(['#', '-', '=', '&'])
                .next()?
                .split_whitespace()
                .nth(2)
                .is_some();
        if !is_name {
            return None;
        }
        let Some(site) = site else {
            return (!filler(name) && !may_be_prose).then(Outcome::no_project);
        };
        let noun = runner.noun();
        let read = |paths: Vec<String>| -> Vec<(String, Arc<Tasks>)> {
            paths.into_iter().map(|path| (path.clone(), site.tree.tasks(runner, &path))).collect()
        };
        let meant = read(self.manifests(site, task));
        let defining = |it: &&(String, Arc<Tasks>)| it.1.defines(name);
        if let Some((path, _)) = meant.iter().find(defining) {
            return Some(Outcome::confirmed(format!("{path} has the {noun} `{name}`")));
        }
        if may_be_prose || filler(name) || name.split(':').any(|it| is_placeholder(it, rules)) {
            return None;
        }
        let span = span_of(subject.text, name);
        let unknown = |why: String| {
            Some(Outcome::unknown(format!("the {noun} `{name}` was not found, but {why}")))
        };
        let is_placed = task.scope != Scope::Here || self.has_just_moved;
        let others = read(if is_placed { Vec::new() } else { every_manifest(site, runner) });
        let wording = self.wording(&span, line);
        let is_named = |path: &str| {
            wording.names(split(split(path).0).1)
                || self
                    .inquiry
                    .units_above(&span)
                    .iter()
                    .any(|&it| subject.ledger.units[it].text.contains(split(path).0))
        };
        let mut defined_elsewhere = others.iter().filter(defining);
        if let Some((path, _)) = defined_elsewhere.clone().find(|it| is_named(&it.0)) {
            return Some(Outcome::confirmed(format!("{path} has the {noun} `{name}`")));
        }
        if let Some((path, _)) = defined_elsewhere.find(|it| it.0.starts_with(site.home())) {
            return unknown(format!("{path} has one"));
        }
        let Some((path, tasks)) = meant.first() else {
            return unknown(format!(
                "neither was the {} that it is run with",
                runner.manifests().last()?.trim_start_matches('.')
            ));
        };
        if let Some(doubt) = meant.iter().find_map(|it| it.1.doubt.clone()) {
            return unknown(doubt);
        }
        if self.is_implicit(site, task, split(path).0, meant.iter().chain(&others).map(|it| &*it.1))
        {
            return unknown("it may be a program or a file".into());
        }
        let nearest =
            tasks.names.iter().map(|it| (strsim::damerau_levenshtein(name, it), it)).min();
        let nearest =
            nearest.filter(|&(distance, _)| distance <= 1 + name.len() / 6).map(|it| it.1);
        let hint = nearest.map_or(String::new(), |it| format!("; did you mean `{it}`?"));
        let fix = nearest.map(|it| Fix::writing(Safety::Suggested, span.clone(), it.clone()));
        self.excuse(&span, line).or_else(|| {
            Some(
                Outcome::contradicted(format!("{path} has no {noun} `{name}`{hint}")).fixed_by(fix),
            )
        })
    }

    /// It can run though nothing lists it.
    fn is_implicit<'t>(
        &self,
        site: &Site,
        task: &Task,
        folder: &str,
        manifests: impl Iterator<Item = &'t Tasks>,
    ) -> bool {
        let (tree, name) = (&site.tree, task.name);
        let has = |path: &str| join(folder, path).is_some_and(|it| tree.has(&it));
        match task.runner {
            Runner::Just => name.contains('/'),
            Runner::Make => {
                name.contains(['.', '/'])
                    || [".c", ".cc", ".cpp"].iter().any(|it| has(&format!("{name}{it}")))
            }
            Runner::Node if name == "start" => has("server.js"),
            Runner::Node => {
                let installs = |package: &String| {
                    package.trim_start_matches('@').split('/').any(|it| {
                        it == name
                            || it
                                .strip_prefix(name)
                                .is_some_and(|rest| matches!(rest, "js" | "-cli"))
                    })
                };
                let (rules, manifests) = (self.inquiry.rules, manifests.collect::<Vec<_>>());
                let is_usual = name.contains(':')
                    || name.split('-').any(|it| rules[List::UsualScripts].has(it))
                    || manifests
                        .iter()
                        .flat_map(|it| &it.names)
                        .any(|it| strsim::damerau_levenshtein(name, it) == 1);
                // Only an installed project shows which programs its dependencies bring.
                let may_be_brought = !is_usual
                    && !has("node_modules/.bin")
                    && manifests.iter().any(|it| !it.dependencies.is_empty());
                task.may_be_program
                    && (may_be_brought
                        || rules[List::Binaries].has(name)
                        || has(&format!("node_modules/.bin/{name}"))
                        || manifests.iter().flat_map(|it| &it.dependencies).any(installs))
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
    named.take(MOST_MANIFESTS).cloned().collect()
}
