//! What a project has in place: each client's permissions, its hook, and the rules that the hook holds.

use std::fmt;
use std::path::Path;

use crate::agents::{CLIENTS, Client, Entry, Environment, Folder, PermissionRule};
use crate::agents::{deciding, install, read_setup, user_folder};
use crate::permission::{Call, Limit, Restriction, Tool};
use crate::rules::agents::{Agent, Agents};
use crate::store::Enforced;

#[derive(Debug, Default)]
pub(crate) struct Safeguards {
    pub agents: Vec<AgentSafeguards>,
}

pub(crate) struct AgentSafeguards {
    pub client: &'static dyn Client,
    pub title: String,
    pub rules: Vec<PermissionRule>,
    pub has_hook: bool,
    /// What the hook would hold it to.
    applied: Vec<Restriction>,
}

impl fmt::Debug for AgentSafeguards {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {:?}", self.title, self.rules)
    }
}

impl Safeguards {
    /// What cannot be read holds nothing. `memcard enforce` says why.
    pub fn read(root: &Path, agents: &Agents, disk: &dyn Environment) -> Self {
        let folder = Folder { path: root, disk };
        let record = folder.text(Enforced::FILE).and_then(|it| Enforced::parse("", &it).ok());
        let of_client = |client: &'static dyn Client| {
            let agent = agents.find(client.name()).ok()?;
            let applied = record.iter().flat_map(|it| it.restrictions(client.name()));
            Some(AgentSafeguards {
                client,
                title: agent.title.clone(),
                rules: client.permissions().read(folder),
                has_hook: record.is_some() && runs_hook(client, agent, folder),
                applied: applied.map(|it| it.1.clone()).collect(),
            })
        };
        Self { agents: CLIENTS.into_iter().filter_map(of_client).collect() }
    }

    pub fn of(&self, agent: &str) -> Option<&AgentSafeguards> {
        self.agents.iter().find(|it| it.client.name() == agent)
    }
}

fn runs_hook(client: &dyn Client, agent: &Agent, folder: Folder) -> bool {
    let Some((config, name)) = client.hook_config().zip(agent.user_folder.as_ref()) else {
        return false;
    };
    let own = [config.file]
        .into_iter()
        .chain(config.local_file)
        .map(|it| folder.path.join(name).join(it));
    let users = user_folder(agent, folder.disk).map(|it| it.join(config.file));
    let mut texts = own.chain(users).filter_map(|it| folder.disk.text(&it)?.ok());
    texts.any(|it| install::command_in(&it).is_some())
        && read_setup(agent, folder.path, folder.disk).hooks_off.is_none()
}

impl AgentSafeguards {
    /// The rule of its settings that denies `call` or asks about it.
    pub fn stopping(&self, call: &Call) -> Option<&PermissionRule> {
        deciding(&self.rules, call).filter(|it| it.limit.is_some())
    }

    /// The calls that its approvals spell out.
    pub fn named_approvals(&self) -> impl Iterator<Item = Call> {
        self.rules.iter().filter(|it| it.limit.is_none()).filter_map(PermissionRule::named_call)
    }

    pub fn entries(&self, restriction: &Restriction, reason: &str) -> Vec<Entry> {
        self.client.permissions().entries(restriction, reason)
    }

    /// Whether the hook could hold `restriction`, if the client's own settings cannot.
    pub fn hook_could_hold(&self, Restriction { limit, tool, .. }: &Restriction) -> bool {
        self.client.hook_config().is_some()
            && (*tool == Tool::Run || self.client.hook_sees_files())
            && (*limit == Limit::Deny || self.client.hook_can_ask())
    }

    pub fn hook_holds(&self, restriction: &Restriction) -> bool {
        let is_it = |it: &Restriction| {
            (it.tool, &it.pattern) == (restriction.tool, &restriction.pattern)
                && it.limit >= restriction.limit
        };
        self.has_hook && self.hook_could_hold(restriction) && self.applied.iter().any(is_it)
    }
}
