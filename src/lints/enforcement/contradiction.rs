//! `permission-contradicts`: the prose restricts what the settings approve, or orders what they deny.

use super::audience::Place;
use super::bans::Ban;
use super::paths::glob_of;
use super::rows::patterns_of;
use super::safeguards::AgentSafeguards;
use crate::agents::{PermissionRule, deciding};
use crate::language::{Act, Ruling};
use crate::lints::{LintContext, Sink};
use crate::permission::{Call, Limit, Tool, path_of};
use crate::rules::Gate;
use crate::shell::{Command, example_commands};

pub(in crate::lints) fn check(context: &LintContext, sink: &mut Sink) {
    let Some(safeguards) = context.safeguards else { return };
    if safeguards.agents.iter().all(|it| it.rules.is_empty()) {
        return;
    }
    let report = |sink: &mut Sink, unit: usize, cause| {
        let severity = sink.severity(context.file.gates[unit].gate == Gate::Block);
        sink.report(unit, cause).severity = severity;
    };
    for rule in context.enforcement.iter().filter(|it| !it.holds.is_empty()) {
        sink.examined(rule.unit);
        let groups = || rule.bans.chunk_by(|one, next| one.group == next.group);
        let agents = rule.holds.iter().filter_map(|it| safeguards.of(it.agent));
        let mut pairs = agents.flat_map(|agent| groups().map(move |it| (agent, it)));
        if let Some((agent, (call, by))) =
            pairs.find_map(|(agent, it)| Some((agent, approved(it, agent)?)))
        {
            let PermissionRule { written, file, .. } = by;
            let cause =
                format!("`{written}` in {file} approves {call}, so {} does not ask", agent.title);
            report(sink, rule.unit, cause);
        }
    }
    let Some(place) = context.arrival.and_then(|it| Place::of(context.file, it, context.facts))
    else {
        return;
    };
    for (index, unit, _) in
        context.file.gated_units().filter(|it| it.1.reading.status.is_followed())
    {
        let mut orders = unit.acts.iter().filter(|it| it.ruling == Ruling::Orders).peekable();
        let Some(audience) = orders.peek().map(|_| place.audience(unit)) else { continue };
        let agents: Vec<_> = audience.agents.iter().filter_map(|it| safeguards.of(it)).collect();
        let ways = orders.flat_map(|act| ways_to_do(act, context, &place, &audience.folder));
        let mut pairs = ways.flat_map(|calls| agents.iter().map(move |it| (it, calls.clone())));
        let denial = pairs.find_map(|(agent, calls)| {
            let denying = |call| agent.stopping(call).filter(|it| it.limit == Some(Limit::Deny));
            let PermissionRule { written, file, .. } =
                calls.iter().map(denying).collect::<Option<Vec<_>>>()?.first()?;
            Some(format!(
                "`{written}` in {file} denies {}, so {} cannot obey",
                calls[0], agent.title
            ))
        });
        denial.into_iter().for_each(|cause| report(sink, index, cause));
    }
}

/// A call that does what `bans` are about, with the rule that approves it.
fn approved<'a>(bans: &[Ban], agent: &'a AgentSafeguards) -> Option<(Call, &'a PermissionRule)> {
    let approving = |call: Call| {
        deciding(&agent.rules, &call).filter(|it| it.limit.is_none()).map(|it| (call, it))
    };
    let open: Vec<_> = bans.iter().filter(|it| !agent.hook_holds(&it.restriction)).collect();
    let is_banned = |call: &Call| open.iter().any(|it| it.is_broken_by(call));
    // A broad approval, unless the settings take the action out of it again.
    let broad = || {
        let calls: Vec<_> = open
            .iter()
            .filter(|it| it.is_likely && !it.is_wider)
            .filter_map(|it| it.restriction.plainest_example())
            .collect();
        let is_excepted = calls.iter().any(|it| agent.stopping(it).is_some());
        calls.into_iter().filter(|_| !is_excepted).find_map(approving)
    };
    agent.named_approvals().filter(is_banned).find_map(approving).or_else(broad)
}

/// For each thing that `act` orders, the calls of which any one would do it.
fn ways_to_do(act: &Act, context: &LintContext, place: &Place, folder: &str) -> Vec<Vec<Call>> {
    let (rules, run) = (context.file.rules, |text| Call { tool: Tool::Run, text });
    if !act.lines.is_empty() {
        let text = |line: &str, command: Command| {
            let start = command.prefix.iter().chain(&command.words).next()?.span.start;
            line.get(start..command.words.last()?.span.end).map(String::from)
        };
        let lines = act.lines.iter();
        let texts = lines.flat_map(|line| {
            example_commands(line).into_iter().filter_map(move |it| text(line, it))
        });
        return texts.map(|it| vec![run(it)]).collect();
    }
    let row = rules.enforce.row(&rules.actions[act.action].id, None);
    if let Some(tool) = row.and_then(|it| it.tool) {
        let globs = act.values.iter().filter_map(|it| glob_of(it, folder, &place.tree));
        return globs.map(|it| vec![Call { tool, text: path_of(&it) }]).collect();
    }
    let patterns = patterns_of(act, rules).unwrap_or_default();
    vec![patterns.iter().filter_map(|it| it.examples().into_iter().next()).map(run).collect()]
}
