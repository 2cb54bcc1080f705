//! Says of each restricting rule whether it is enforced, could be, or is advice only.

use std::cell::LazyCell;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::audience::Place;
use super::bans::{Ban, NO_COMMAND, Rule};
use super::narrowing::grants_of;
use super::safeguards::{AgentSafeguards, Safeguards};
use crate::arrival::FileArrival;
use crate::lints::SourceFile;
use crate::project::Facts;
use crate::rules::{Stance, named_enum};

/// Each is held against every permission, so a hostile file must not have thousands.
const MAX_RULES: usize = 300;

named_enum! {
    pub(crate) enum Standing {
        Advice = "advice_only",
        Enforceable = "enforceable",
        Enforced = "enforced",
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Enforcement {
    pub unit: usize,
    pub bans: Vec<Ban>,
    /// One for each agent that receives the rule, and whose permissions memcard knows.
    pub holds: Vec<Hold>,
    /// Why memcard writes nothing for it.
    pub obstacle: Option<&'static str>,
}

/// What keeps one agent to a rule.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Hold {
    pub agent: &'static str,
    #[serde(rename = "state")]
    pub standing: Standing,
    /// Settings files, and "the hook".
    pub by: Vec<String>,
    /// Some of the rule is beyond the agent's own permissions, and is not held yet.
    pub needs_hook: bool,
    /// The ways of breaking the rule that neither its permissions nor the hook can see.
    pub never_stopped: Vec<String>,
}

/// In the order of the file.
pub(crate) fn of_file(
    file: SourceFile,
    arrival: Option<&FileArrival>,
    facts: &Facts,
    safeguards: &Safeguards,
) -> Vec<Enforcement> {
    let place = LazyCell::new(|| Place::of(file, arrival?, facts));
    let (grants, mut all, mut count) = (LazyCell::new(|| grants_of(&file)), Vec::new(), 0);
    for (unit, read, gating) in file.gated_units().filter(|it| it.1.reading.status.is_followed()) {
        let has_acts = read.acts.iter().any(|it| it.ruling.restricts());
        let advice =
            |why| Enforcement { unit, bans: Vec::new(), holds: Vec::new(), obstacle: Some(why) };
        if !has_acts {
            all.extend((gating.stance == Stance::Restricts).then(|| advice(NO_COMMAND)));
            continue;
        }
        count += 1;
        let Some(place) = place.as_ref().filter(|_| count <= MAX_RULES) else {
            let why = if count > MAX_RULES {
                "the file has too many such rules"
            } else {
                "it is in no file of the project"
            };
            all.push(advice(why));
            continue;
        };
        let audience = place.audience(read);
        let rule =
            Rule { file: &file, unit, audience: &audience, tree: &place.tree, grants: &grants };
        let agents: Vec<_> = audience.agents.iter().filter_map(|it| safeguards.of(it)).collect();
        all.push(match rule.bans() {
            Err(why) => advice(why),
            Ok(_) if agents.is_empty() => {
                advice("it reaches no agent whose permissions memcard can write")
            }
            Ok(_) if file.rules.enforce.is_left_as_advice(&read.text) => {
                advice("the config leaves it so")
            }
            Ok(bans) => Enforcement {
                unit,
                holds: agents.iter().map(|it| Hold::of(&bans, it)).collect(),
                bans,
                obstacle: place
                    .is_personal()
                    .then_some("its file is yours alone, and the settings are shared"),
            },
        });
    }
    all
}

impl Hold {
    fn of(bans: &[Ban], agent: &AgentSafeguards) -> Self {
        let (mut by, mut needs_hook, mut groups) = (Vec::new(), false, Vec::new());
        for group in bans.chunk_by(|one, next| one.group == next.group) {
            let (mut is_held, mut is_missing, mut is_for_hook) = (false, false, false);
            for Ban { restriction, .. } in group.iter().filter(|it| it.is_likely) {
                let plain = restriction.plainest_example();
                let file = plain.and_then(|it| agent.stopping(&it)).map(|it| it.file.clone());
                let hook = agent.hook_holds(restriction).then(|| "the hook".to_owned());
                if file.is_some() || hook.is_some() {
                    is_held = true;
                } else if !agent.entries(restriction, "").is_empty() {
                    is_missing = true;
                } else {
                    is_for_hook |= agent.hook_could_hold(restriction);
                }
                by.extend(file.into_iter().chain(hook));
            }
            needs_hook |= is_for_hook;
            groups.push(match () {
                () if is_held && !is_missing => Standing::Enforced,
                () if is_missing || is_for_hook => Standing::Enforceable,
                () => Standing::Advice,
            });
        }
        by.sort();
        by.dedup();
        // What is partly beyond the agent is not enforced, and more can be done while a part is not.
        let is_open = groups.contains(&Standing::Enforceable);
        let standing = if is_open {
            Standing::Enforceable
        } else {
            groups.into_iter().min().unwrap_or(Standing::Advice)
        };
        let mut never_stopped: Vec<_> = bans.iter().filter_map(|it| it.misses.clone()).collect();
        never_stopped.dedup();
        Self { agent: agent.client.name(), standing, by, needs_hook, never_stopped }
    }

    /// "enforced by .claude/settings.json and the hook".
    pub fn in_words(&self) -> String {
        match self.standing {
            Standing::Enforced if !self.never_stopped.is_empty() => {
                format!("enforced by {}, for the known commands only", self.by.join(" and "))
            }
            Standing::Enforced => format!("enforced by {}", self.by.join(" and ")),
            Standing::Enforceable if self.needs_hook => "enforceable, with the hook".into(),
            Standing::Enforceable => "enforceable".into(),
            Standing::Advice if self.by.is_empty() => "its permissions cannot express this".into(),
            Standing::Advice => "its permissions can express only a part of this".into(),
        }
    }
}

impl Enforcement {
    /// It is enforced once every agent that could be held to it is.
    pub fn standing(&self) -> Standing {
        let has = |standing| self.holds.iter().any(|it| it.standing == standing);
        match (has(Standing::Enforceable), has(Standing::Enforced)) {
            (true, _) if self.obstacle.is_none() => Standing::Enforceable,
            (false, true) => Standing::Enforced,
            _ => Standing::Advice,
        }
    }

    pub fn why_advice(&self) -> Option<&'static str> {
        let why = self.obstacle.unwrap_or("no agent that receives it can express it");
        (self.standing() == Standing::Advice).then_some(why)
    }
}

/// How many restricting rules have each standing.
#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub(crate) struct Counts {
    pub enforced: usize,
    pub enforceable: usize,
    pub advice_only: usize,
}

impl Counts {
    pub fn total(self) -> usize {
        self.enforced + self.enforceable + self.advice_only
    }

    /// The counts of all restricting rules, and of the `block` rules among them.
    pub fn in_words(all: Self, blocks: Self) -> String {
        let rules = if all.total() == 1 { "rule" } else { "rules" };
        match (all.total(), blocks.total()) {
            (0, _) => "no restricting rules".into(),
            (total, 0) => format!("{total} restricting {rules}: {all}"),
            (total, count) => {
                format!("{total} restricting {rules}: {all}; of the {count} BLOCK: {blocks}")
            }
        }
    }
}

impl<'a> FromIterator<&'a Enforcement> for Counts {
    fn from_iter<T: IntoIterator<Item = &'a Enforcement>>(rules: T) -> Self {
        let mut counts = Self::default();
        for rule in rules {
            *match rule.standing() {
                Standing::Enforced => &mut counts.enforced,
                Standing::Enforceable => &mut counts.enforceable,
                Standing::Advice => &mut counts.advice_only,
            } += 1;
        }
        counts
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { enforced, enforceable, advice_only } = self;
        write!(out, "{enforced} enforced, {enforceable} enforceable, {advice_only} advice only")
    }
}
