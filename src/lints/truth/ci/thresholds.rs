//! The figure at which CI is said to fail.

use std::ops::Range;

use super::statement::Statement;
use crate::document::span_of;
use crate::lints::fix::{Fix, Safety};
use crate::lints::truth::{Outcome, ProjectContext, Site};
use crate::project::tree::{fits, split};
use crate::project::{PlainText, Workflow, is_comment};
use crate::rules::ecosystems::{CiThreshold, ECOSYSTEMS};
use crate::rules::truth::List;

pub(super) struct Threshold {
    pub span: Range<usize>,
    value: f64,
    rule: &'static CiThreshold,
}

/// The one figure that the statement gives for each threshold. With two, one may be a goal.
pub(super) fn named(context: &ProjectContext, statement: &Statement) -> Vec<Threshold> {
    let (text, list) = (context.file.text, |it| context.rules.list(it));
    let clause = &text[statement.span.clone()];
    let words = PlainText::of(clause);
    let is_a_gate =
        list(List::Gating).is_in(&statement.words) && !list(List::Aspiring).is_in(&statement.words);
    // "CI runs `pytest --cov-fail-under=90`."
    let quoted = |rule: &'static CiThreshold| {
        let object = Some(&text[statement.object.clone()]).filter(|it| it.contains("--"))?;
        let number =
            rule.pattern.captures(object).filter(|it| it[0].contains('-'))?.get(1)?.as_str();
        Some(Threshold { span: span_of(text, number), value: number.parse().ok()?, rule })
    };
    let figure = |rule: &'static CiThreshold| {
        let numbers = clause.split(|c: char| !c.is_ascii_digit() && c != '.');
        let mut figures = numbers
            .filter_map(|it| Some((span_of(text, it), it.parse().ok()?)))
            .filter(|(span, _)| {
                let rest = text[span.end..].trim_start_matches([' ', '-', '*', '`']);
                rest.starts_with(&rule.unit) || rule.unit == "%" && rest.starts_with("percent")
            });
        let (span, value) = figures.next().filter(|_| figures.next().is_none())?;
        // "Falls by 2%" gives no level.
        let is_change =
            text[..span.start].trim_end_matches([' ', '\n', '\r', '*', '>', '~']).ends_with(" by");
        (!is_change).then_some(Threshold { span, value, rule })
    };
    let said = |rule: &'static CiThreshold| {
        figure(rule)
            .filter(|_| is_a_gate && words.has_any(&rule.said) && !words.has_any(&rule.unless))
    };
    ECOSYSTEMS.ci.thresholds.iter().filter_map(|it| said(it).or_else(|| quoted(it))).collect()
}

impl Threshold {
    pub fn judge(&self, site: &Site, workflows: &[&Workflow]) -> Outcome {
        let (tree, rule) = (&site.tree, self.rule);
        let mut sources: Vec<_> =
            workflows.iter().map(|it| (it.path.as_str(), it.text.clone())).collect();
        for path in tree.files().filter(|it| rule.files.iter().any(|name| fits(name, split(it).1)))
        {
            match tree.read(path) {
                Ok(text) => sources.push((
                    path,
                    Vec::from_iter(text.lines().filter(|it| !is_comment(it))).join("\n"),
                )),
                Err(why) => return Outcome::unfinished(format!("{path} cannot be read: {why}")),
            }
        }
        let mut figures = Vec::new();
        for (path, text) in &sources {
            let values =
                rule.pattern.captures_iter(text).filter_map(|it| it[1].parse::<f64>().ok());
            // JaCoCo writes 80% as 0.8. Nobody gates on less than 10%, so those are other numbers.
            let in_unit = |it: f64| match it {
                _ if rule.unit != "%" => Some(it),
                0.1..1.0 => Some((it * 1000.0).round() / 10.0),
                _ => (10.0..=100.0).contains(&it).then_some(it),
            };
            figures.extend(values.filter_map(in_unit).map(|it| (path, it)));
        }
        let subject = rule.said.iter().next().unwrap_or("");
        match figures.iter().find(|it| it.1 == self.value).or(figures.first()) {
            Some((path, live)) if *live == self.value => {
                Outcome::confirmed(format!("{path} sets {live}"))
            }
            Some((path, live)) if !workflows.iter().any(|it| it.is_opaque) => {
                Outcome::contradicted(format!(
                    "this gives {} as the threshold for {subject}, but {path} sets {live}",
                    self.value
                ))
                .fixed_by(Some(Fix::writing(
                    Safety::Suggested,
                    self.span.clone(),
                    live.to_string(),
                )))
            }
            _ => {
                Outcome::unknown(format!("the threshold that CI sets for {subject} was not found"))
            }
        }
    }
}
