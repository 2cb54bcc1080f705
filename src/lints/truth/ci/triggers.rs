//! When CI is said to run.

use super::statement::Statement;
use super::subject::opens_with_an_event;
use crate::lints::truth::{Outcome, ProjectContext, Truth};
use crate::project::tree::fits;
use crate::project::{Workflow, scalars};
use crate::rules::truth::List;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Event {
    /// To any branch.
    EveryPush,
    Push,
    PullRequest,
    Tag,
    Daily,
    Weekly,
}

const EVENTS: [(List, Event); 6] = [
    (List::OnEveryPush, Event::EveryPush),
    (List::OnPush, Event::Push),
    (List::OnPull, Event::PullRequest),
    (List::OnTag, Event::Tag),
    (List::Daily, Event::Daily),
    (List::Weekly, Event::Weekly),
];

#[derive(Debug, Clone)]
pub(super) struct Trigger {
    event: Event,
    branch: Option<String>,
    /// CI is said not to run then.
    is_denied: bool,
}

pub(super) fn named(context: &ProjectContext, statement: &Statement) -> Vec<Trigger> {
    let (list, words) = (|it| context.rules.list(it), &statement.words);
    let (mut triggers, mut at, mut is_denied) = (Vec::<Trigger>::new(), 0, statement.is_negated);
    let mut is_introduced = opens_with_an_event(context, words);
    while statement.says_runs && at < words.len() {
        let word = &words[at];
        let longest = EVENTS
            .iter()
            .filter_map(|&(it, event)| Some((list(it).opening(&words[at..])?, event)))
            .max_by_key(|it| it.0);
        // "Before you push" is not about CI.
        if word.is(List::CiTriggerEnds) {
            break;
        }
        is_introduced |= word.is(List::CiWhen);
        is_denied |= word.is(List::Negation) && !triggers.is_empty();
        match (longest, triggers.last_mut()) {
            (Some((_, event)), _)
                if is_introduced || matches!(event, Event::Daily | Event::Weekly) =>
            {
                triggers.push(Trigger { event, branch: None, is_denied });
            }
            (_, Some(last)) if word.is(List::Branches) => {
                let event = if last.event == Event::EveryPush { Event::Push } else { last.event };
                let trigger = Trigger { event, branch: Some(word.to_string()), is_denied };
                match last.branch {
                    Some(_) => triggers.push(trigger),
                    None => *last = trigger,
                }
            }
            _ => {}
        }
        at += longest.map_or(1, |it| it.0);
    }
    if statement.says_runs && triggers.is_empty() && list(List::EveryBranch).is_in(words) {
        triggers.push(Trigger { event: Event::EveryPush, branch: None, is_denied });
    }
    let has = |triggers: &[Trigger], event| triggers.iter().any(|it| it.event == event);
    let (has_pull, has_tag) = (has(&triggers, Event::PullRequest), has(&triggers, Event::Tag));
    // "When a tag is pushed"; and "every push and pull request" is said loosely of the usual pair.
    triggers.retain(|it| {
        !(has_tag && it.branch.is_none() && matches!(it.event, Event::Push | Event::EveryPush))
    });
    let is_loose = !list(List::EveryBranch).is_in(words) && (has_pull || is_qualified(statement));
    for trigger in triggers
        .iter_mut()
        .filter(|it| it.branch.is_none() && matches!(it.event, Event::Push | Event::EveryPush))
    {
        trigger.event = match trigger.event {
            _ if is_loose => Event::Push,
            _ if list(List::EveryBranch).is_in(words) => Event::EveryPush,
            event => event,
        };
    }
    let is_only = words
        .windows(2)
        .any(|it| it[0].as_str() == "only" && (it[1].is(List::CiWhen) || it[1].is(List::CiRuns)));
    if is_only && !is_denied && !has_pull && !triggers.is_empty() {
        triggers.push(Trigger { event: Event::PullRequest, branch: None, is_denied: true });
    }
    triggers
}

/// "Every push to a release branch", "every push that touches the docs".
fn is_qualified(statement: &Statement) -> bool {
    let mut pairs = statement.words.windows(2);
    pairs.any(|it| {
        ["push", "commit"].iter().any(|word| it[0].starts_with(word))
            && matches!(it[1].as_str(), "to" | "on" | "that" | "of" | "in" | "touching")
    })
}

impl Trigger {
    /// Whether it starts `workflow`.
    fn starts(&self, workflow: &Workflow) -> Truth {
        let Some(events) = &workflow.events else { return Truth::Unknown };
        let filter = |event: &str, key: &str| {
            events.get(event).map(|it| scalars(&it[key])).unwrap_or_default()
        };
        let narrows = |event: &str, key: &str| {
            !filter(event, key).is_empty() || !filter(event, &format!("{key}-ignore")).is_empty()
        };
        let is_for_branches = |event: &str| {
            events.contains_key(event) && (narrows(event, "branches") || !narrows(event, "tags"))
        };
        let allows = |event: &str| {
            let (branches, ignored) = (filter(event, "branches"), filter(event, "branches-ignore"));
            is_for_branches(event)
                && match (&self.branch, self.event) {
                    (Some(branch), _) => admits(&branches, &ignored, branch),
                    (None, Event::EveryPush) => {
                        branches.is_empty() || branches.iter().any(|it| it.starts_with('*'))
                    }
                    (None, _) => true,
                }
        };
        let is_scheduled = |daily: bool| {
            let crons = events.get("schedule").map(scalars).unwrap_or_default();
            let is_often = |field: &str| field.contains(['*', '-', ',']);
            crons.iter().any(|cron| match Vec::from_iter(cron.split_whitespace())[..] {
                [_, _, day, month, weekday] => {
                    is_often(day) && is_often(month) && is_often(weekday) == daily
                }
                _ => false,
            })
        };
        let starts = match self.event {
            // Each push to a pull request starts it too, so only a claim about a branch is disproved.
            Event::Push if self.branch.is_none() && !self.is_denied => {
                allows("push") || allows("pull_request")
            }
            // It is said loosely where only a few branches are left out.
            Event::EveryPush if allows("push") && !filter("push", "branches-ignore").is_empty() => {
                return Truth::Unknown;
            }
            Event::EveryPush | Event::Push => allows("push"),
            Event::PullRequest if allows("pull_request") || allows("pull_request_target") => true,
            // A push to any branch is a check on its pull request.
            Event::PullRequest
                if is_for_branches("push") && filter("push", "branches").is_empty() =>
            {
                return Truth::Unknown;
            }
            Event::PullRequest => false,
            Event::Tag => {
                events.contains_key("release")
                    || events.contains_key("create")
                    || events.contains_key("push")
                        && (narrows("push", "tags") || !narrows("push", "branches"))
                        && !filter("push", "tags-ignore").iter().any(|it| it == "*" || it == "**")
            }
            Event::Daily | Event::Weekly => is_scheduled(self.event == Event::Daily),
        };
        if starts { Truth::Confirmed } else { Truth::Contradicted }
    }

    fn in_words(&self) -> String {
        let event = match self.event {
            Event::EveryPush => "on every push",
            Event::Push => "on pushes",
            Event::PullRequest => "on pull requests",
            Event::Tag => "on tags",
            Event::Daily => "daily",
            Event::Weekly => "weekly",
        };
        self.branch.as_ref().map_or(event.into(), |branch| format!("{event} to `{branch}`"))
    }

    pub fn judge(&self, workflows: &[&Workflow]) -> Outcome {
        let when = self.in_words();
        let with = |truth| workflows.iter().find(|it| self.starts(it) == truth);
        // A job's own condition can narrow what starts its workflow.
        let always_starts =
            |it: &&Workflow| self.starts(it) == Truth::Confirmed && !it.text.contains("if:");
        match (with(Truth::Confirmed), with(Truth::Unknown)) {
            (Some(it), _) if !self.is_denied => {
                Outcome::confirmed(format!("{} runs {when}", it.path))
            }
            (Some(it), _) if workflows.iter().all(always_starts) => Outcome::contradicted(format!(
                "this says that CI does not run {when}, but {} does",
                it.path
            )),
            (Some(it), _) | (_, Some(it)) => {
                Outcome::unknown(format!("{} may run {when}", it.path))
            }
            (None, None) if self.is_denied => {
                Outcome::confirmed(format!("no such workflow runs {when}"))
            }
            (None, None) => {
                let fact = match workflows {
                    [one] => format!("{} runs on {}", one.path, events_of(one)),
                    _ => "no such workflow does".into(),
                };
                Outcome::contradicted(format!("this says that CI runs {when}, but {fact}"))
            }
        }
    }
}

/// Whether the filters let `branch` through. Of `branches`, the last that fits decides.
fn admits(branches: &[String], ignored: &[String], branch: &str) -> bool {
    let verdict = |pattern: &String| match pattern.strip_prefix('!') {
        Some(excluded) => fits(excluded, branch).then_some(false),
        None => (fits(pattern, branch) || pattern.to_lowercase().contains(branch)).then_some(true),
    };
    branches.iter().rev().find_map(verdict).unwrap_or(branches.is_empty())
        && !ignored.iter().any(|it| fits(it, branch))
}

/// "push (main), pull_request".
fn events_of(workflow: &Workflow) -> String {
    let events = workflow.events.iter().flatten().map(|(event, filters)| {
        let mut shown =
            [&filters["branches"], &filters["tags"], &filters[0]["cron"]].map(scalars).concat();
        shown.extend(scalars(&filters["branches-ignore"]).iter().map(|it| format!("not {it}")));
        if shown.is_empty() { event.clone() } else { format!("{event} ({})", shown.join(", ")) }
    });
    Vec::from_iter(events).join(", ")
}
