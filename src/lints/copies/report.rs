//! Words each difference as a finding, once however many copies there are.

use std::collections::BTreeMap;

use super::difference::{self, Difference, Side, TooDifferent};
use super::statements::{Statement, Statements};
use crate::arrival::Turn;
use crate::lints::context::Lookalike;
use crate::lints::{LintContext, RelatedLocation, Sink, SourceFile, directive, quoted};
use crate::rules::{FindingRule, Gate};

struct Copy<'a> {
    file: &'a Lookalike<'a>,
    statements: Statements<'a>,
    beside: Vec<Statements<'a>>,
}

/// A rule, the first copy's version of it if it has one, and the copies that do not have it as it is.
struct Drift<'a> {
    rule: &'a Statement<'a>,
    changed: Option<(&'a str, &'a Statement<'a>)>,
    lacking: Vec<&'a str>,
}

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    if context.lookalikes.is_empty() {
        return;
    }
    let own = Statements::of(context.file, &context.rejected);
    let copies = context.lookalikes.iter().filter_map(|file| {
        let statements = Statements::of(file.file, &file.rejected);
        own.is_copy_of(&statements).then(|| Copy { file, statements, beside: read(&file.beside) })
    });
    let copies: Vec<_> = copies.collect();
    if copies.is_empty() {
        return;
    }
    own.all.iter().filter(|it| it.is_rule()).for_each(|it| sink.examined(it.index));
    if report(context, &own, &copies, sink).is_err() {
        sink.unfinished(0, "it differs from its copy in too many rules to compare them".into());
    }
}

fn read<'a>(files: &[SourceFile<'a>]) -> Vec<Statements<'a>> {
    files.iter().map(|&it| Statements::of(it, &[])).collect()
}

fn report(
    context: &LintContext,
    own: &Statements,
    copies: &[Copy],
    sink: &mut Sink,
) -> Result<(), TooDifferent> {
    let beside = read(&context.beside);
    let mut drifts = BTreeMap::<usize, Drift>::new();
    let mut lacked = Vec::<&Statement>::new();
    for Copy { file, statements, beside: theirs } in copies {
        let is_reported = |rule: &Statement| {
            let mut earlier = copies.iter().filter(|it| it.file.turn == Turn::Earlier);
            earlier.any(|it| it.statements.has(rule) && it.statements.is_copy_of(statements))
        };
        let gained = difference::between(own, &Side { own: statements, beside: theirs })?;
        let lost = difference::between(statements, &Side { own, beside: &beside })?;
        let changes_to = |found: &[(&Statement, Difference)], unit: usize| {
            found.iter().any(|it| matches!(it.1, Difference::Changed(to) if to.index == unit))
        };
        for (rule, difference) in gained.iter().filter(|it| !is_reported(it.0)) {
            let changed = match *difference {
                Difference::Missing => None,
                _ if file.turn == Turn::Earlier && changes_to(&lost, rule.index) => continue,
                Difference::Changed(to) => Some((file.path, to)),
            };
            let drift = drifts.entry(rule.index);
            let drift = drift.or_insert(Drift { rule, changed, lacking: Vec::new() });
            drift.lacking.push(file.path);
        }
        // Where the copy is audited too, it reports its own rules.
        if file.turn == Turn::Never {
            let disabled = disabled_lines(file.file, context.ignores_comments);
            let mut news = Vec::new();
            for (rule, difference) in &lost {
                let is_known = changes_to(&gained, rule.index)
                    || lacked.iter().any(|it| it.key == rule.key)
                    || disabled.contains(&None)
                    || is_among(rule, &disabled);
                match *difference {
                    _ if is_known => {}
                    Difference::Missing => news.push(*rule),
                    Difference::Changed(to) => report_change(to, (file.path, rule), &[], sink),
                }
            }
            for rules in news.chunk_by(|one, next| one.section() == next.section()) {
                report_lack(rules, file.path, statements, own, sink);
            }
            lacked.extend(lost.iter().map(|it| it.0));
        }
    }

    // The rules that a section has gained are one finding, but a comment sets only its own aside.
    let disabled = disabled_lines(context.file, context.ignores_comments);
    let joins = |it: &Drift| it.changed.is_none() && !is_among(it.rule, &disabled);
    let drifts = Vec::from_iter(drifts.into_values());
    for run in drifts.chunk_by(|one, next| {
        joins(one)
            && joins(next)
            && one.rule.section() == next.rule.section()
            && one.lacking == next.lacking
    }) {
        match run[0].changed {
            Some(theirs) => report_change(run[0].rule, theirs, &run[0].lacking[1..], sink),
            None => {
                report_gain(&Vec::from_iter(run.iter().map(|it| it.rule)), &run[0].lacking, sink)
            }
        }
    }
    Ok(())
}

/// `None` stands for the whole file.
fn disabled_lines(file: SourceFile, ignores_comments: bool) -> Vec<Option<usize>> {
    let comments = directive::read(&file).0.into_iter().filter(|_| !ignores_comments);
    comments.filter(|it| it.rules.contains(&FindingRule::CopyDrift)).map(|it| it.line).collect()
}

fn is_among(rule: &Statement, lines: &[Option<usize>]) -> bool {
    rule.file.ledger.lines.lines_of(&rule.unit.span).any(|it| lines.contains(&Some(it)))
}

fn is_block(rule: &Statement) -> bool {
    rule.file.gates[rule.index].gate == Gate::Block
}

/// The rule that matters most, and words for all of them.
fn summed_up<'a>(rules: &[&'a Statement<'a>]) -> (&'a Statement<'a>, String) {
    let by_weight = rules.iter().rev().max_by_key(|it| (is_block(it), it.file.weight(it.index)));
    let weightiest = by_weight.unwrap_or(&rules[0]);
    let more = match rules.len() - 1 {
        0 => String::new(),
        1 => " and 1 more rule of its section".into(),
        count => format!(" and {count} more rules of its section"),
    };
    (weightiest, quoted(&weightiest.unit.text) + &more)
}

fn location(path: &str, rule: &Statement) -> RelatedLocation {
    let region = rule.file.ledger.lines.region(rule.file.text, &rule.unit.span);
    RelatedLocation { path: path.into(), region, text: rule.unit.text.clone() }
}

fn report_gain(rules: &[&Statement], lacking: &[&str], sink: &mut Sink) {
    let (rule, words) = summed_up(rules);
    let cause = match lacking {
        [path] => format!("{path}, a copy of this file, lacks {words}"),
        paths => format!("{}, copies of this file, lack {words}", paths.join(" and ")),
    };
    let severity = sink.severity(is_block(rule));
    let finding = sink.report(rule.index, cause);
    finding.severity = severity;
    finding.related = rules.iter().map(|it| it.index).filter(|&it| it != rule.index).collect();
}

/// It is reported on the last sentence that both have above the missing rules.
fn report_lack(
    rules: &[&Statement],
    path: &str,
    theirs: &Statements,
    own: &Statements,
    sink: &mut Sink,
) {
    let (rule, words) = summed_up(rules);
    let above = theirs.all.iter().rev().find(|it| it.index < rules[0].index && own.has(it));
    let place = above.and_then(|above| own.all.iter().find(|it| it.key == above.key));
    let text = Vec::from_iter(rules.iter().map(|it| it.unit.text.as_str())).join(" ");
    let elsewhere = RelatedLocation { text, ..location(path, rule) };
    let severity = sink.severity(is_block(rule));
    let line = elsewhere.region.line;
    let cause = format!("this file lacks {words}, which its copy has at {path}:{line}");
    let finding = sink.report_at(place.map_or(0..0, |it| it.unit.span.clone()), cause);
    (finding.severity, finding.elsewhere) = (severity, Some(elsewhere));
}

fn report_change(
    rule: &Statement,
    (path, theirs): (&str, &Statement),
    others: &[&str],
    sink: &mut Sink,
) {
    let elsewhere = location(path, theirs);
    let (own, line) = (quoted(&rule.unit.text), elsewhere.region.line);
    let mut cause = match rule.is_written_as(theirs) {
        true => {
            format!("{own} stands under words that change its sense in the copy at {path}:{line}")
        }
        false => format!("{own} is {} in the copy at {path}:{line}", quoted(&theirs.unit.text)),
    };
    if !others.is_empty() {
        cause.push_str(&format!("; nor is it in {}", others.join(" or ")));
    }
    let severity = sink.severity(is_block(rule) || is_block(theirs));
    let finding = sink.report(rule.index, cause);
    (finding.severity, finding.elsewhere) = (severity, Some(elsewhere));
}
