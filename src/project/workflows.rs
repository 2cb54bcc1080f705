//! A project's CI: what starts each workflow, and all the text that it leads to.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::code::{is_comment, is_source};
use super::plain_text::PlainText;
use super::tasks::Runner;
use super::tree::{Tree, fits, join, split};
use super::values::parsed;
use crate::rules::ecosystems::ECOSYSTEMS;

const FOLDER: &str = ".github/workflows";
/// A workflow that leads to more scripts and tasks than this may run anything.
const MAX_REACHED: usize = 500;

#[derive(Debug)]
pub(crate) struct Workflow {
    pub path: String,
    /// `Null` for a file that is not YAML.
    pub data: Value,
    /// Each event with its filters. `None` if that is not known, as when another workflow calls it.
    pub events: Option<BTreeMap<String, Value>>,
    /// Its own text and that of the scripts, tasks and settings that it runs, without comments.
    pub text: String,
    /// The same, as plain words.
    pub words: PlainText,
    /// The same, less what is only installed, and the titles and prompts of the workflow itself.
    pub commands: PlainText,
    /// It runs more than `text` shows.
    pub is_opaque: bool,
    /// Why it, or something that it runs, cannot be read.
    pub fault: Option<String>,
}

impl Tree {
    pub fn workflows(&self) -> &[Workflow] {
        self.workflows.get_or_init(|| {
            let files_at = |place: &str| match self.is_folder(place) {
                true => {
                    let names = self.names_from(place, "").into_iter();
                    let own = names.filter(|it| it.ends_with(".yml") || it.ends_with(".yaml"));
                    own.filter_map(|it| join(place, &it)).collect()
                }
                false => Vec::from_iter(self.has(place).then(|| place.to_owned())),
            };
            let paths = [FOLDER].into_iter().chain(ECOSYSTEMS.ci.files.iter()).flat_map(files_at);
            paths.map(|path| Workflow::read(self, path)).collect()
        })
    }
}

impl Workflow {
    fn read(tree: &Tree, path: String) -> Self {
        let data = tree.read(&path).and_then(|it| parsed(&path, &it)).ok().flatten();
        let data = data.unwrap_or_default();
        // Other systems have YAML tags of their own, so only their text is relied on.
        let is_githubs = path.starts_with(FOLDER);
        let fault = is_githubs.then(|| tree.fault(&path)).flatten();
        let mut reach = Reach { tree, seen: BTreeSet::new(), pending: Vec::new(), fault };
        reach.add_file(&path);
        let mut texts = Vec::new();
        while let Some(next) = reach.pending.pop().filter(|_| reach.seen.len() < MAX_REACHED) {
            reach.follow(&next);
            texts.push(next);
        }
        let text = texts.join("\n");
        let includes = |own: &String| ECOSYSTEMS.ci.inclusions.iter().any(|it| own.contains(it));
        let includes_more = !is_githubs && texts.first().is_some_and(includes);
        if let Some(own) = texts.first_mut().filter(|_| is_githubs) {
            *own = scalars(&without_prose(&data["jobs"])).join("\n");
        }
        let words = PlainText::of(&text);
        let commands = PlainText::of(&without_installs(&texts.join("\n")));
        let mut actions = text.split("uses: ").skip(1).filter_map(|it| arguments(it).next());
        Self {
            is_opaque: reach.seen.len() >= MAX_REACHED
                || words.has_any(&ECOSYSTEMS.ci.opaque)
                || includes_more
                || actions.any(|it| may_run_anything(tree, it)),
            events: events(&data["on"]).filter(|_| is_githubs),
            fault: reach.fault,
            path,
            data,
            text,
            words,
            commands,
        }
    }
}

/// Whether neither its files nor its name show what the action, or the called workflow, does.
fn may_run_anything(tree: &Tree, action: &str) -> bool {
    let ci = &ECOSYSTEMS.ci;
    match action.split('@').next().and_then(|it| it.split_once('/')) {
        Some((".", path)) => join("", path).is_none_or(|it| !tree.has(&it)),
        Some((owner, name)) => {
            let words = PlainText::of(name);
            let is_plain = ci.plain_owners.has(owner)
                || words.has_any(&ci.plain_actions)
                || ci.checks.iter().flat_map(|it| it.tools.keys()).any(|it| words.has(it));
            name.contains(FOLDER) || !is_plain
        }
        None => false,
    }
}

/// `pip install mypy` does not run mypy.
fn without_installs(text: &str) -> String {
    let text = text.replace("\\\n", " ");
    let installs = |it: &&str| it.split_whitespace().any(|it| ECOSYSTEMS.ci.installing.has(it));
    Vec::from_iter(text.split(['\n', '&', ';', '|']).filter(|it| !installs(it))).join("\n")
}

fn events(on: &Value) -> Option<BTreeMap<String, Value>> {
    let events: BTreeMap<_, _> = match on {
        Value::Object(events) => events.clone().into_iter().collect(),
        _ => scalars(on).into_iter().map(|it| (it, Value::Null)).collect(),
    };
    let is_called = ["workflow_call", "workflow_run"].iter().any(|it| events.contains_key(*it));
    (!is_called && !events.is_empty()).then_some(events)
}

fn without_prose(value: &Value) -> Value {
    match value {
        Value::Array(values) => values.iter().map(without_prose).collect(),
        Value::Object(entries) => {
            let kept = entries.iter().filter(|it| !ECOSYSTEMS.ci.prose_keys.has(it.0));
            Value::Object(kept.map(|(key, it)| (key.clone(), without_prose(it))).collect())
        }
        _ => value.clone(),
    }
}

/// Every string and number in `value`, however deep.
pub(crate) fn scalars(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        Value::Array(values) => values.iter().flat_map(scalars).collect(),
        Value::Object(values) => values.values().flat_map(scalars).collect(),
        _ => Vec::new(),
    }
}

/// Gathers what a workflow runs. It errs towards too much, so that an absence means something.
struct Reach<'a> {
    tree: &'a Tree,
    seen: BTreeSet<String>,
    pending: Vec<String>,
    fault: Option<String>,
}

impl Reach<'_> {
    fn add_file(&mut self, path: &str) {
        if !self.seen.insert(path.into()) {
            return;
        }
        match self.tree.read(path) {
            Ok(text) => {
                let lines = text.lines().filter(|it| !is_comment(it));
                let code = lines.map(|it| it.split(" # ").next().unwrap_or(it));
                self.pending.push(Vec::from_iter(code).join("\n"));
            }
            Err(why) => self.fault = Some(format!("{path} cannot be read: {why}")),
        }
    }

    fn follow(&mut self, text: &str) {
        let (tree, ci, words) = (self.tree, &ECOSYSTEMS.ci, PlainText::of(text));
        let settings =
            ci.follows.iter().filter(|it| words.has_any(it.0)).flat_map(|it| it.1.iter());
        settings.flat_map(|name| tree.named(name)).for_each(|path| self.add_file(path));
        for word in arguments(text).map(|it| it.trim_start_matches("./")) {
            let name = split(word).1;
            let is_script = is_source(word) || word.starts_with(FOLDER) || !name.contains('.');
            if is_script && word.contains(['/', '.']) && !name.ends_with("gradlew") {
                let files =
                    tree.named(name).iter().filter(|it| it.ends_with(word) || word.ends_with(*it));
                files.filter(|it| !tree.is_folder(it)).for_each(|it| self.add_file(it));
                let actions =
                    ["action.yml", "action.yaml"].into_iter().filter_map(|it| join(word, it));
                actions.filter(|it| tree.has(it)).for_each(|it| self.add_file(&it));
            }
        }
        for line in text.replace("\\\n", " ").lines() {
            let words = PlainText::of(line);
            // The matrix may name the task anywhere in the file.
            let names: Vec<_> = arguments(if words.has("matrix") { text } else { line }).collect();
            let runners = [
                (Runner::Node, words.has_any(&ci.node_runners)),
                (Runner::Make, words.has("make")),
                (Runner::Just, words.has("just")),
            ];
            runners.into_iter().filter(|it| it.1).for_each(|it| self.add_tasks(it.0, &names));
        }
    }

    fn add_tasks(&mut self, runner: Runner, names: &[&str]) {
        let tree = self.tree;
        // With no target, make and just run one that the file chooses.
        let is_bare = matches!(names.last(), Some(&("make" | "just")));
        let is_named = |task: &str| {
            let hooked = task.strip_prefix("pre").or(task.strip_prefix("post")).unwrap_or(task);
            let names = names.iter().map(|it| it.trim_start_matches("npm:"));
            is_bare || names.filter(|it| *it != "*").any(|it| fits(it, task) || it == hooked)
        };
        for path in runner.manifests().iter().flat_map(|name| tree.named(name)) {
            let tasks = tree.tasks(runner, path);
            if !path.contains('/') && tasks.fault.is_some() {
                self.fault.clone_from(&tasks.fault);
            }
            for (task, body) in tasks.bodies.iter().filter(|it| is_named(it.0)) {
                if self.seen.insert(format!("{path}#{task}")) {
                    self.pending.push(format!("{task}\n{body}"));
                }
            }
        }
    }
}

fn arguments(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'`;&|()[],=".contains(c))
        .filter(|it| !it.is_empty())
}
