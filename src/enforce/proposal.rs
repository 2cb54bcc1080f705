//! What `memcard enforce` would do to a project: a plan, and what it means for each rule.

use std::path::PathBuf;

use super::error::EnforceError;
use super::rules::{self, Rule};
use super::settings;
use crate::agents::{CLIENTS, Client};
use crate::arrival::Disk;
use crate::document::{Access, Document, line_ending};
use crate::lints::enforcement::{Safeguards, rows};
use crate::plan::Plan;
use crate::project::{Project, UserFolders};
use crate::rules::suggestion;
use crate::store::{Enforced, EnforcedRule};

/// Making one touches no file.
pub(crate) struct Proposal {
    pub plan: Plan,
    pub(super) rules: Vec<Rule>,
    /// The agents that it is for.
    pub(super) clients: Vec<&'static dyn Client>,
    /// What would be in place once the plan is applied.
    pub(super) after: Safeguards,
}

/// The file under whose name a step is kept for undoing.
pub(crate) fn journal_subject(project: &Project) -> PathBuf {
    project.root.join(Enforced::FILE)
}

impl Proposal {
    /// With no agent `named`, it is for those that the project uses.
    pub fn new(
        project: &Project,
        user: &UserFolders,
        named: &[String],
    ) -> Result<Self, EnforceError> {
        let (tables, old) = (project.rules(user)?, Enforced::of_project(project)?);
        if let Some(failure) = tables.enforce.own_rows().flat_map(rows::failures).next() {
            return Err(EnforceError::BadRow(failure));
        }
        let clients = match named {
            [] => CLIENTS.to_vec(),
            _ => named.iter().map(|it| client_named(it)).collect::<Result<_, _>>()?,
        };
        let applied = old.rules.iter().flat_map(|it| &it.agents);
        let rules =
            rules::of_project(project, user, named.iter().chain(applied).cloned().collect())?;

        let (mut plan, mut record, mut disk) = (Plan::default(), old.clone(), Disk::new(user));
        for &client in &clients {
            for edit in settings::edits(client, &rules, &old.written, project)? {
                record.written.remove(edit.file.name);
                record.written.extend(edit.written().map(|it| (edit.file.name.into(), it)));
                let Some((path, text)) = edit.new_text() else { continue };
                plan.write(&edit.document, text, Access::EVERYONE)?;
                disk = disk.with(path, text.into());
                let counts = [("adds", edit.added, "to"), ("removes", edit.removed, "from")];
                for (verb, count, to) in counts.into_iter().filter(|it| it.1 > 0) {
                    let noun = if count == 1 { "entry" } else { "entries" };
                    plan.steps
                        .push(format!("{verb} {count} {noun} {to} {}", project.name_of(path)));
                }
            }
            set_rules(&mut record, client.name(), &rules);
        }
        if record != old {
            // Last, so that it never claims an entry that was not written.
            let file = Document::open_or_unsaved(&project.own_file(Enforced::FILE)?)?;
            let text = record.to_text().replace('\n', line_ending(&file.text));
            plan.write(&file, &text, Access::EVERYONE)?;
            plan.steps.push(format!("records the rules in {}", Enforced::FILE));
            disk = disk.with(&file.path, text.into());
        }
        let after = Safeguards::read(&project.root, &tables.agents, &disk);
        Ok(Self { plan, rules, clients, after })
    }

    /// A line for each rule whose entry would lose to one of the user's, which memcard never edits.
    pub fn outranked(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for agent in self.clients.iter().filter_map(|it| self.after.of(it.name())) {
            for rule in &self.rules {
                let bans = rule.bans_for(agent.client.name()).iter().filter(|it| it.is_likely);
                let written = bans.filter(|it| !agent.entries(&it.restriction, "").is_empty());
                let mut calls = written.flat_map(|ban| {
                    let approved = agent.named_approvals().filter(|it| ban.is_broken_by(it));
                    ban.restriction.plainest_example().into_iter().chain(approved)
                });
                lines.extend(calls.find(|it| agent.stopping(it).is_none()).map(|call| {
                    let Rule { file, line, .. } = rule;
                    format!("{file}:{line} is not enforced: an entry of yours for {} lets {call} through", agent.title)
                }));
            }
        }
        lines
    }
}

fn client_named(name: &str) -> Result<&'static dyn Client, EnforceError> {
    CLIENTS.into_iter().find(|it| it.name() == name).ok_or_else(|| {
        let known = CLIENTS.map(|it| it.name());
        let hint = suggestion(name, known);
        EnforceError::Agent(format!(
            "memcard knows the permissions of {}, and not of `{name}`{hint}",
            known.join(", ")
        ))
    })
}

/// Makes `rules` the ones that the hook holds `agent` to.
fn set_rules(record: &mut Enforced, agent: &str, rules: &[Rule]) {
    record.rules.retain_mut(|it| {
        it.agents.remove(agent);
        !it.agents.is_empty()
    });
    for rule in rules.iter().filter(|it| !it.bans_for(agent).is_empty()) {
        let restrictions = rule.bans_for(agent).iter().map(|it| it.restriction.clone()).collect();
        let (file, text) = (rule.file.clone(), rule.text.clone());
        let new = EnforcedRule { file, text, restrictions, agents: [agent.into()].into() };
        match record.rules.iter_mut().find(|it| key(it) == key(&new)) {
            Some(known) => known.agents.extend(new.agents),
            None => record.rules.push(new),
        }
    }
    record.rules.sort_by(|one, other| key(one).cmp(&key(other)));
}

fn key(rule: &EnforcedRule) -> impl Ord {
    (&rule.file, &rule.text, &rule.restrictions)
}
