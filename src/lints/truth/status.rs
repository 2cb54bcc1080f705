//! `status-divergence`: a plan's status against its checklist, and against the index that lists it.

use std::ops::Range;

use super::mentions::{Form, Mention};
use super::reference::{Reference, Whereabouts};
use super::{Checked, Outcome, ProjectContext, Site, record};
use crate::document::{LineIndex, span_of};
use crate::ledger::marker_length;
use crate::lints::{LintContext, RelatedLocation, Sink, quoted};
use crate::project::shown_path;
use crate::project::tree::{join, upwards};
use crate::rules::truth::{List, PlainWord, TruthRules};

const STAGES: [List; 5] = [List::Unstarted, List::Open, List::Underway, List::Dropped, List::Done];
const INDEXES: [&str; 6] =
    ["MEMORY.md", "INDEX.md", "index.md", "README.md", "CLAUDE.md", "AGENTS.md"];
/// A longer line is neither a header nor an entry of an index.
const LONGEST_LINE: usize = 1000;
/// The status of a whole document stands this near its top.
const TOP_LINES: usize = 20;

/// A status as it is written.
#[derive(Debug, Clone)]
struct Stated {
    stage: List,
    words: String,
    /// Counted from 0.
    line: usize,
    span: Range<usize>,
}

impl Stated {
    fn agrees_with(&self, other: &Self) -> bool {
        let is_vague = |one: List, other| {
            one == List::Open && matches!(other, List::Unstarted | List::Underway)
        };
        self.stage == other.stage
            || is_vague(self.stage, other.stage)
            || is_vague(other.stage, self.stage)
    }
}

/// A status header and the boxes in its section.
struct Plan {
    status: Stated,
    /// The level of the heading that it stands under.
    level: usize,
    ticked: usize,
    open: usize,
}

/// The stage that `text` names and all that it names, bar a date or a reference.
fn stage(text: &str, rules: &TruthRules) -> Option<(List, String)> {
    let words = rules.words(text);
    let words = &words[usize::from(words.first()? == "status")..];
    let lengths =
        STAGES.iter().filter_map(|&stage| Some((rules.list(stage).opening(words)?, stage)));
    let (length, stage) = lengths.max()?;
    let is_aside = |word: &PlainWord| {
        word.contains(char::is_numeric)
            || rules.list(List::DateFillers).has(word)
            || ["as", "since", "pr"].contains(&word.as_str())
    };
    words[length..].first().is_none_or(is_aside).then(|| {
        (stage, words[..length].iter().map(PlainWord::as_str).collect::<Vec<_>>().join(" "))
    })
}

fn segments(text: &str) -> impl Iterator<Item = &str> {
    text.split(['—', '–', ':', '(', ')', '[', ']', '|', ',', ';', '.', '·'])
        .flat_map(|it| it.split(" - "))
}

/// What follows the label, if `line` has one such as "Status:".
fn status_value<'a>(line: &'a str, rules: &TruthRules) -> Option<&'a str> {
    let (label, value) = line.trim_start_matches('|').split_once([':', '|']).unwrap_or((line, ""));
    let ending =
        label.trim_end_matches(|c: char| !c.is_alphanumeric()).as_bytes().last_chunk::<6>()?;
    let is_status = ending.eq_ignore_ascii_case(b"status")
        && matches!(&rules.words(label)[..], [last] | [_, last] if last == "status");
    is_status.then_some(value)
}

fn plans(text: &str, rules: &TruthRules) -> Vec<Plan> {
    let (lines, mut plans) = (LineIndex::new(text), Vec::<Plan>::new());
    let (mut level, mut in_fence, mut is_announced) = (0, false, false);
    // The level of the heading under which boxes do not count; 7 for a label.
    let (mut later, mut is_open) = (None, false);
    for line in lines.non_blank(text).filter(|&it| lines.span(it).len() < LONGEST_LINE) {
        let whole = &text[lines.span(line)];
        let (marker, body) = whole.split_at(marker_length(whole));
        in_fence ^= body.starts_with("```") || body.starts_with("~~~");
        if in_fence {
            continue;
        }
        let depth = body.len() - body.trim_start_matches('#').len();
        let value = status_value(body, rules);
        let said = if std::mem::take(&mut is_announced) { body } else { value.unwrap_or("") };
        is_announced = value.is_some_and(|it| rules.words(it).is_empty());
        let is_later = || rules.list(List::LaterSection).is_in(&rules.words(body));
        if depth > 0 && value.is_none() {
            level = depth;
            is_open &=
                plans.last().is_some_and(|plan| depth > plan.level.max(1) || plan.level == 0);
            later = later.filter(|&it| it < depth).or(is_later().then_some(depth));
        } else if marker.trim().is_empty()
            && body.trim_end_matches(['*', ' ']).ends_with(':')
            && later.is_none_or(|it| it == 7)
        {
            later = is_later().then_some(7);
        }
        if !said.is_empty()
            && let Some((stage, words)) = segments(said)
                .find(|it| it.contains(char::is_alphabetic))
                .and_then(|it| stage(it, rules))
        {
            let status = Stated { stage, words, line, span: span_of(text, body.trim_end()) };
            plans.push(Plan { status, level, ticked: 0, open: 0 });
            is_open = true;
        } else if let Some(plan) = plans.last_mut().filter(|_| is_open && later.is_none()) {
            plan.ticked += usize::from(marker.contains("[x]") || marker.contains("[X]"));
            let is_excused = || {
                body.starts_with("~~")
                    || segments(body).any(|it| rules.list(List::LaterSection).has(it.trim()))
            };
            plan.open += usize::from(marker.contains("[ ]") && !is_excused());
        }
    }
    plans
}

impl Plan {
    /// The plan that a whole document is.
    fn of_document(text: &str, rules: &TruthRules) -> Option<Self> {
        plans(text, rules)
            .into_iter()
            .next()
            .filter(|it| it.level <= 1 && it.status.line < TOP_LINES)
    }

    fn against_checklist(&self) -> Option<Outcome> {
        let Self { status, ticked, open, .. } = self;
        let diverges = match status.stage {
            _ if ticked + open == 0 || status.stage == List::Dropped => return None,
            List::Done => *open > 0,
            _ if status.words == "not started" => *ticked > 0,
            _ => *open == 0 && *ticked > 1,
        };
        let (words, all) = (quoted(&status.words), ticked + open);
        Some(match diverges {
            true => Outcome::contradicted(format!(
                "the status is {words}, but the checklist has {ticked} of {all} ticked"
            )),
            false => Outcome::confirmed(format!(
                "the status is {words}, and the checklist has {ticked} of {all} ticked"
            )),
        })
    }
}

/// The status that a line of an index gives to the file that it names at `target`.
fn listed(
    text: &str,
    lines: &LineIndex,
    target: &Range<usize>,
    rules: &TruthRules,
) -> Option<Stated> {
    let line = lines.line_at(target.start);
    let span =
        Some(lines.span(line)).filter(|it| it.len() < LONGEST_LINE && it.end >= target.end)?;
    let (before, after) = (&text[span.start..target.start], &text[target.end..span.end]);
    // The title of a link is no status, and with two links it is unclear whose the status is.
    let before =
        before.strip_suffix("](").and_then(|it| it.rsplit_once('[')).map_or(before, |it| it.0);
    if [before, after].iter().any(|it| it.contains(".md")) {
        return None;
    }
    let mut stages = segments(after).chain(segments(before)).filter_map(|it| stage(it, rules));
    let (stage, words) = stages.next()?;
    stages.all(|it| it.0 == stage).then_some(Stated { stage, words, line, span })
}

fn against(own: &Stated, other: &Stated, site: &Site, path: &str, text: &str) -> Outcome {
    let path = shown_path(&site.tree.root().join(path)).to_string_lossy().into_owned();
    let (line, said) = (other.line + 1, quoted(&other.words));
    if own.agrees_with(other) {
        return Outcome::confirmed(format!("{path}:{line} says {said}"));
    }
    let outcome = Outcome::contradicted(format!(
        "this says {}, but {path}:{line} says {said}",
        quoted(&own.words)
    ));
    let region = LineIndex::new(text).region(text, &other.span);
    let text = text[other.span.clone()].to_owned();
    Outcome { elsewhere: Some(RelatedLocation { path, region, text }), ..outcome }
}

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    record(outcomes(&context.project), &context.project, sink);
}

fn outcomes(context: &ProjectContext) -> Vec<Checked> {
    let (text, rules) = (context.file.text, context.rules);
    let lines = &context.file.ledger.lines;
    let places =
        ["tatus", "TATUS"].iter().flat_map(|it| memchr::memmem::find_iter(text.as_bytes(), it));
    let has_status = places.map(|at| &text[lines.span(lines.line_at(at))]).any(|line| {
        line.len() < LONGEST_LINE && status_value(&line[marker_length(line)..], rules).is_some()
    });
    let own = if has_status { plans(text, rules) } else { Vec::new() };
    let mut outcomes: Vec<_> = own
        .iter()
        .filter_map(|it| Some((it.against_checklist()?, it.status.span.clone())))
        .collect();
    if let Some((site, plan)) = context
        .site
        .as_ref()
        .filter(|_| !own.is_empty())
        .and_then(|site| Some((site, Plan::of_document(text, rules)?)))
    {
        outcomes.extend(against_index(site, &plan, rules).map(|it| (it, plan.status.span)));
    }
    let may_be_page = |it: &&Mention| {
        it.form != Form::Bare && text[it.span.clone()].trim_end_matches('/').ends_with("md")
    };
    for mention in context.page.mentions.iter().filter(may_be_page) {
        let reference = Reference::read(text, mention.span.clone(), mention.form, rules);
        // With an anchor it points at one part, whose status may differ from the whole's.
        let reference = reference.filter(|it| it.path.ends_with(".md") && it.span == mention.span);
        let outcome = reference.and_then(|it| against_plan(context, &it));
        outcomes.extend(outcome.map(|it| (it, mention.span.clone())));
    }
    outcomes.into_iter().map(|(outcome, span)| outcome.at(span)).collect()
}

/// An entry of the audited index, against the plan that it points to.
fn against_plan(context: &ProjectContext, reference: &Reference) -> Option<Outcome> {
    let (file, rules) = (context.file, context.rules);
    let own = listed(file.text, &file.ledger.lines, &reference.span, rules)?;
    let Some(site) = &context.site else { return Some(Outcome::no_project()) };
    let Whereabouts::At(path) = reference.locate(site, &[]) else { return None };
    let text = match site.tree.read(&path) {
        Ok(text) => text,
        Err(why) => {
            let outcome = Outcome::unknown(format!("{path}: {why}"));
            return Some(outcome.stopped_by(site.tree.fault(&path)));
        }
    };
    let top = &text[..text.floor_char_boundary(LONGEST_LINE * 4)];
    Some(match Plan::of_document(top, rules) {
        Some(plan) => against(&own, &plan.status, site, &path, &text),
        None => Outcome::unknown(format!("{path} has no status header")),
    })
}

/// The audited plan, against the nearest index that gives it a status.
fn against_index(site: &Site, plan: &Plan, rules: &TruthRules) -> Option<Outcome> {
    let mut indexes = upwards(site.folder()).flat_map(|folder| INDEXES.map(|name| (folder, name)));
    indexes.find_map(|(folder, name)| {
        let path = join(folder, name).filter(|it| *it != site.file && site.tree.has(it))?;
        let Ok(text) = site.tree.read(&path) else {
            return site.tree.fault(&path).map(Outcome::unfinished);
        };
        let (lines, name) =
            (LineIndex::new(&text), site.file[folder.len()..].trim_start_matches('/'));
        let is_whole = |at: usize| {
            text[..at].strip_suffix("./").unwrap_or(&text[..at]).ends_with(['(', '`', ' '])
        };
        let mut places = text.match_indices(name).filter(|it| is_whole(it.0));
        let entry =
            places.find_map(|(at, _)| listed(&text, &lines, &(at..at + name.len()), rules))?;
        Some(against(&plan.status, &entry, site, &path, &text))
    })
}
