//! Says which agents will no longer receive a moved section, and when they still do.

use std::ops::Range;
use std::path::Path;

use crate::arrival::{Disk, Fate, Load, is_in_use};
use crate::document::{Document, real_path};
use crate::export::scope_in;
use crate::project::{CARD_ENDING, Project, UserFolders, named_path, shown_path};
use crate::rules::Tables;
use crate::rules::agents::{Agent, Evidence, SKILL_FILE};

pub(super) struct Change<'a> {
    pub source: &'a Document,
    /// The section, in the source.
    pub span: &'a Range<usize>,
    pub rest: &'a str,
    pub destination: &'a Document,
    pub joined: &'a str,
}

impl Change<'_> {
    /// Says so if the section will apply to files that it did not apply to.
    pub fn new_scope(&self, project: &Project, rules: &Tables) -> Option<String> {
        let (from, to) = (named_path(&self.source.path), named_path(&self.destination.path));
        let [was, now] = [(&from, self.source.text.as_str()), (&to, self.joined)]
            .map(|(path, text)| scope_in(&project.root, path, text, &rules.agents));
        let verb = if now.covers(&was) { "widens" } else { "changes" };
        (rules.agents.read(&to, &Disk::default()) && !was.covers(&now))
            .then(|| format!("{verb} its scope: it applied {was}, and will apply {now}"))
    }

    /// A line for each outcome, for agents that start in the folder which the source is for.
    pub fn statement(&self, project: &Project, rules: &Tables, user: &UserFolders) -> Vec<String> {
        let (from, to) = (named_path(&self.source.path), named_path(&self.destination.path));
        let is_card =
            rules.cards.iter().any(|it| real_path(&project.root.join(it)) == real_path(&from));
        if from.to_string_lossy().ends_with(CARD_ENDING) {
            let when = if is_card { "at the next sync" } else { "when it is next exported" };
            return vec![format!("takes it from every file that is made from the card, {when}")];
        }
        let old = Disk::new(user);
        let new = Disk::new(user).with(&from, self.rest.into()).with(&to, self.joined.into());
        let folder = rules.agents.base_of(&from, &old).unwrap_or(&project.root);
        let load = |agent: &Agent, disk: &Disk| {
            let mut load = Load::at_start(agent, folder, disk);
            let mut files = vec![from.clone(), to.clone()];
            // A new CLAUDE.md hides these.
            files.extend(agent.fallback_files.iter().map(|it| to.with_file_name(it.name())));
            load.add_other_files(agent, &files, &rules.agents, disk);
            load
        };
        let last = self.joined.trim_end().len();
        let mut outcomes = Vec::<([String; 2], Vec<&str>)>::new();
        for agent in &rules.agents.all {
            let (before, after) = (load(agent, &old), load(agent, &new));
            let was = fate(&before, &from, &(self.span.start..self.span.start + 1)).0;
            let (fate, why) = fate(&after, &to, &(last.saturating_sub(1)..last));
            let is_unknown = to.ends_with(SKILL_FILE)
                && agent.evidence == Evidence::Docs
                && agent.definitions().next().is_none();
            let (fate, why) = match is_unknown {
                true => (Fate::Unknown, "whether it reads skills is not known".into()),
                false => (fate, why),
            };
            let is_used = [folder, &project.root].iter().any(|it| is_in_use(agent, it, &old));
            let means = |what: &str| {
                [
                    "means that".into(),
                    format!(" {what}: {}", why.replace(&agent.title, "the agent")),
                ]
            };
            let mut said = Vec::from_iter(match fate {
                _ if was.is_lost() && (fate.is_lost() || !is_used) => None,
                Fate::Loaded if was == Fate::Loaded => {
                    Some(["leaves it loading at the start for".into(), String::new()])
                }
                Fate::Loaded => Some(["makes it load at the start for".into(), String::new()]),
                Fate::OnDemand => Some(means("will receive it only on demand")),
                Fate::Unknown | Fate::NeedsApproval => Some(means("may no longer receive it")),
                _ => Some(means("will no longer receive it")),
            });
            for other in
                after.sources.iter().filter(|it| it.fate.is_lost() && it.real != real_path(&from))
            {
                if before.source(&other.real).is_some_and(|it| !it.fate.is_lost())
                    && after.source(&other.real).is_some_and(|it| it.fate.is_lost())
                {
                    let path = shown_path(&other.path);
                    said.push([
                        format!("also takes {} from", path.display()),
                        format!(": {}", other.why),
                    ]);
                }
            }
            for words in said {
                match outcomes.iter_mut().find(|it| it.0 == words) {
                    Some((_, titles)) => titles.push(&agent.title),
                    None => outcomes.push((words, vec![&agent.title])),
                }
            }
        }
        if outcomes.is_empty() {
            return vec!["changes what no agent is known to load from either file".into()];
        }
        outcomes
            .iter()
            .map(|([start, end], titles)| format!("{start} {}{end}", titles.join(", ")))
            .collect()
    }
}

fn fate(load: &Load, path: &Path, span: &Range<usize>) -> (Fate, String) {
    let found = load.source(&real_path(path)).map(|it| it.fate_of(span));
    found.map_or((Fate::NotLoaded, "it does not read that file".into()), |it| (it.0, it.1.into()))
}
