//! Finds the clauses that say what CI does.

use std::ops::Range;

use super::subject::{object_end, read_subject};
use crate::document::span_of;
use crate::ledger::Origin;
use crate::lints::truth::mentions::Form;
use crate::lints::truth::wording::without;
use crate::lints::truth::{ProjectContext, Site};
use crate::project::tree::split;
use crate::rules::truth::{List, PlainWord};

const CLAUSE_ENDS: [&str; 7] =
    [";", ", so ", ", but ", " because ", ", which ", " while ", ", whereas "];
/// A longer sentence is a paragraph's worth of provisos.
const LONGEST: usize = 600;

pub(super) struct Statement<'a> {
    /// Its clause.
    pub span: Range<usize>,
    /// The words of the clause, but for those of commands and paths, and where each is.
    pub words: Vec<PlainWord>,
    pub spans: Vec<Range<usize>>,
    /// The names of the workflow files that it is about.
    pub workflows: Vec<&'a str>,
    /// The part that says what is run. It is empty if CI is only mentioned.
    pub object: Range<usize>,
    /// CI is said to run, so the clause may say when.
    pub says_runs: bool,
    pub is_negated: bool,
}

impl Statement<'_> {
    /// The numbers of the words that lie in `span`.
    pub fn within(&self, span: &Range<usize>) -> Range<usize> {
        let from = |at| self.spans.partition_point(|it| it.start < at);
        from(span.start)..from(span.end)
    }
}

pub(super) fn statements<'a>(context: &ProjectContext<'a>) -> Vec<Statement<'a>> {
    let (text, ledger) = (context.file.text, context.file.ledger);
    let mut found: Vec<Statement> = Vec::new();
    // The sentences that end with "CI runs:", and the workflows that each is about.
    let mut lead_ins: Vec<(usize, Vec<&str>)> = Vec::new();
    for (index, unit) in ledger.units.iter().enumerate() {
        let lead_in = lead_ins.last().filter(|it| Some(it.0) == unit.parent).cloned();
        let may_speak = || {
            ["CI", "Actions", "orkflow", ".yml", ".yaml", "ontinuous", "overage"]
                .iter()
                .any(|it| unit.text.contains(it))
        };
        let opens_with_verb = || unit.text.starts_with("Runs ") || unit.text.starts_with("Trigger");
        if !matches!(unit.origin, Origin::Body | Origin::Table)
            || unit.span.len() > LONGEST
            || lead_in.is_none() && !may_speak() && !opens_with_verb()
        {
            continue;
        }
        let wording = context.wording(&unit.span);
        if wording.is_withdrawn
            || unit.text.ends_with('?')
            || context.rules.list(List::Unbuilt).is_in(&context.rules.words(&unit.text))
            || wording.is_under(List::UnrealSection)
            || wording.is_under(List::PastSection)
        {
            continue;
        }
        let (mut start, mut is_the_topic) = (unit.span.start, false);
        for end in clause_ends(context, &text[unit.span.clone()])
            .map(|it| unit.span.start + it)
            .chain([unit.span.end])
        {
            let mut statement = clause(context, std::mem::replace(&mut start, end)..end);
            // "CI only lints; it does not test."
            if let Some(last) = found.last().filter(|_| std::mem::take(&mut is_the_topic))
                && let Some(at) = statement.words.iter().take(2).position(|it| it == "it")
            {
                statement.words.splice(at..=at, context.rules.words("CI"));
                statement.workflows.extend(&last.workflows);
            }
            if let Some((_, workflows)) =
                lead_in.clone().filter(|_| statement.span.start == unit.span.start)
            {
                statement.object = statement.span.start..object_end(context, &statement, 0);
                statement.workflows.extend(workflows);
            } else if let Some(topic) = unit
                .parent
                .filter(|_| statement.span.start == unit.span.start && opens_with_verb())
                .and_then(|it| ci_topic(context, it))
            {
                // "Runs on every push", under the heading "CI".
                statement.object =
                    statement.span.start + "Runs".len()..object_end(context, &statement, 1);
                (statement.workflows, statement.says_runs) = (topic.workflows, true);
            } else if !read_subject(context, &mut statement) && !wording.is_under(List::Ci) {
                continue;
            }
            if unit.introduces()
                && statement.says_runs
                && !statement.is_negated
                && statement.object.end >= end - 1
            {
                lead_ins.push((index, statement.workflows.clone()));
            }
            is_the_topic = statement.says_runs && statement.object.start > statement.span.start;
            found.push(statement);
        }
    }
    found
}

/// The heading or bullet `unit`, if it names CI or a workflow and nothing else.
fn ci_topic<'a>(context: &ProjectContext<'a>, unit: usize) -> Option<Statement<'a>> {
    let span = context.file.ledger.units[unit].span.clone();
    let topic = (span.len() <= LONGEST).then(|| clause(context, span))?;
    let rest = without(&topic.words, context.rules.list(List::Ci));
    (rest.len() < topic.words.len() && rest.iter().all(|it| it.is(List::CiAsides))).then_some(topic)
}

fn clause_ends(context: &ProjectContext, text: &str) -> impl Iterator<Item = usize> {
    // "CI runs the tests and the hook runs clippy."
    let has_own_subject = |rest: &str| {
        let words = context.rules.words(rest);
        let verb = words.iter().take(5).position(|it| it.is(List::CiRuns) && it.ends_with('s'));
        verb.is_some_and(|it| it > 0 && words[0].as_str() == "the")
    };
    text.char_indices().map(|it| it.0).filter(move |&at| {
        CLAUSE_ENDS.iter().any(|it| text[at..].starts_with(it))
            || text[at..].strip_prefix(" and ").is_some_and(has_own_subject)
    })
}

fn is_workflow(context: &ProjectContext, path: &str) -> bool {
    let is_listed = |site: &Site| site.tree.has(&format!(".github/workflows/{path}"));
    (path.ends_with(".yml") || path.ends_with(".yaml"))
        && (path.contains("workflows/")
            || path == ".gitlab-ci.yml"
            || context.site.as_ref().is_some_and(is_listed))
}

fn clause<'a>(context: &ProjectContext<'a>, span: Range<usize>) -> Statement<'a> {
    let (text, page) = (context.file.text, &context.page);
    let (mut words, mut spans, mut workflows) = (Vec::new(), Vec::new(), Vec::new());
    for piece in text[span.clone()].split(|c: char| !c.is_alphanumeric() && !"'’".contains(c)) {
        let (mut place, mut piece) = (span_of(text, piece), piece);
        let is_a_workflows_name = || {
            text[place.end..].trim_start_matches(['`', '*']).starts_with(" workflow")
                && !piece.eq_ignore_ascii_case("ci")
                && !text[..place.start].ends_with(['-', '.'])
                && is_workflow(context, &format!("{}.yml", piece.to_lowercase()))
        };
        if is_a_workflows_name() {
            workflows.push(piece);
            piece = "CI";
        } else if let Some(mention) = page.mention_at(place.start) {
            let code = &text[mention.span.clone()];
            if is_workflow(context, code)
                && spans.last().is_none_or(|it: &Range<usize>| it.start < mention.span.start)
            {
                // The file stands for CI, as the subject of its sentence.
                workflows.push(split(code).1);
                (place, piece) = (mention.span.clone(), "CI");
            } else if mention.form != Form::Bare && *code != *piece
                || code.contains('.')
                || piece == "ci"
            {
                continue;
            }
        }
        for word in context.rules.words(piece) {
            words.push(word);
            spans.push(place.clone());
        }
    }
    Statement {
        object: span.start..span.start,
        span,
        words,
        spans,
        workflows,
        says_runs: false,
        is_negated: false,
    }
}
