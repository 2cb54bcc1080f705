//! Words each conflict as a finding on the audited file.

use std::path::Path;

use super::compare::{Conflict, compare};
use super::judged;
use crate::arrival::RelativeScope;
use crate::lints::secret::masked_after;
use crate::lints::{
    Companion, Finding, LintContext, RelatedLocation, Sink, SourceFile, copies, procedure, quoted,
};
use crate::rules::Severity;
use crate::store::Opinion;

const CROWDED: &str = "not compared with every rule: too many are like it, there are over 20,000, \
                       or it has too many amounts or steps";

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    let mut files = vec![context.file];
    files.extend(context.companions.iter().chain(&context.peers).map(|it| it.file));
    debug_assert!(
        files.iter().all(|it| std::ptr::eq(it.rules, files[0].rules)),
        "terms would differ"
    );
    let is_page = context.arrival.is_some_and(|it| it.is_only_referenced || it.is_definition);
    let comparison = compare(&files, is_page);
    let judged = judged::beyond(&comparison.conflicts, context);
    for conflict in comparison.conflicts {
        let file = conflict.sides[1][0].file;
        if file <= context.companions.len() {
            if !is_misread_procedure(&conflict, context) {
                report(conflict, context, sink);
            }
            continue;
        }
        let [own, theirs] = conflict.sides.each_ref().map(|it| it[0].unit);
        if copies::are_at_odds((context.file, own), (files[file], theirs)) {
            let peer = &context.peers[file - 1 - context.companions.len()];
            let cause = format!("{}; two agents get opposite orders", conflict.cause);
            report_across(Conflict { cause, ..conflict }, &context.file, peer, sink);
        }
    }
    for (conflict, pair) in judged {
        let opinion = Opinion { dismissed: pair.is_dismissed, ..pair.opinion.clone() };
        report(conflict, context, sink).judged = Some(opinion);
    }
    comparison.examined.into_iter().for_each(|unit| sink.examined(unit));
    comparison.crowded.into_iter().for_each(|unit| sink.skipped(unit, CROWDED));
    context.uncompared.iter().for_each(|cause| sink.unfinished(0, cause.clone()));
}

/// Whether a skill, a subagent or a command is one side, and only seems to oppose the other.
fn is_misread_procedure(conflict: &Conflict, context: &LintContext) -> bool {
    let [own, theirs] = conflict.sides.each_ref().map(|it| it[0]);
    let Some(companion) = theirs.file.checked_sub(1).map(|it| &context.companions[it]) else {
        return context.is_definition() && conflict.is_a_guess;
    };
    let (own, theirs) = ((context.file, own.unit), (companion.file, theirs.unit));
    let (step, rule) = if context.is_definition() {
        (own, theirs)
    } else if context.file.rules.agents.shelf_of(Path::new(companion.path)).is_some() {
        (theirs, own)
    } else {
        return false;
    };
    conflict.is_a_guess || procedure::is_for_another_case(rule, step)
}

fn report<'s>(conflict: Conflict, context: &LintContext, sink: &'s mut Sink) -> &'s mut Finding {
    match conflict.sides[1][0].file {
        0 => report_within(conflict, sink),
        file => report_across(conflict, &context.file, &context.companions[file - 1], sink),
    }
}

fn report_within<'s>(
    Conflict { sides: [earlier, later], cause, .. }: Conflict,
    sink: &'s mut Sink,
) -> &'s mut Finding {
    let related = earlier.iter().chain(&later[1..]).map(|it| it.unit);
    sink.report_against(later[0].unit, related.collect(), cause)
}

fn report_across<'s>(
    Conflict { sides: [own, theirs], mut cause, .. }: Conflict,
    file: &SourceFile,
    &Companion { path, relative_scope, file: other }: &Companion,
    sink: &'s mut Sink,
) -> &'s mut Finding {
    let (unit, opposed) = (own[0].unit, &other.ledger.units[theirs[0].unit]);
    let mut severity =
        sink.severity(file.gates[unit].is_gated() || other.gates[theirs[0].unit].is_gated());
    if relative_scope == RelativeScope::Wider {
        severity = Severity::Low;
        cause.push_str("; the narrower file may be meant to override the other");
    }
    let region = other.ledger.lines.region(other.text, &opposed.span);
    let text = quoted(&file.ledger.units[unit].text);
    let finding = sink.report(unit, masked_after(&cause, &opposed.text));
    finding.severity = severity;
    finding.message = format!(
        "{text} conflicts with {} at {path}:{}: {}",
        quoted(&opposed.text),
        region.line,
        finding.cause
    );
    finding.related = own[1..].iter().map(|it| it.unit).collect();
    finding.elsewhere =
        Some(RelatedLocation { path: path.to_owned(), region, text: opposed.text.clone() });
    finding
}
