//! `placeholder`: a blank of a template that nobody filled in.

use std::ops::Range;

use super::ProjectContext;
use super::mentions::Form;
use crate::document::span_of;
use crate::ledger::{Origin, marker_length};
use crate::lints::{LintContext, Sink, quoted};
use crate::rules::truth::{List, PlainWord, TruthRules};

const BRACKETS: [(&str, &str); 3] = [("{{", "}}"), ("<", ">"), ("[", "]")];
const MARKS: [&str; 4] = ["TODO", "TBD", "FIXME", "XXX"];
const LONGEST: usize = 160;

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    let project = &context.project;
    let (text, ledger) = (project.file.text, project.file.ledger);
    let is_template =
        |name: &str| project.rules.words(name).iter().any(|it| it.is(List::TemplateFolders));
    if project.site.as_ref().is_some_and(|it| {
        it.is_template || it.file.contains("{{") || is_template(&it.file[it.folder().len()..])
    }) {
        return;
    }
    (0..ledger.units.len()).for_each(|unit| sink.examined(unit));
    for line in ledger.lines.non_blank(text).map(|it| &text[ledger.lines.span(it)]) {
        let body = &line[marker_length(line)..];
        let bracketed =
            bracketed(body, project.rules).filter(|it| is_left_blank(project, body, it));
        let blank = bracketed.chain(marked(project, body)).next();
        if let Some(blank) = blank {
            sink.report_at(span_of(text, blank), format!("{} was never filled in", quoted(blank)));
        }
    }
}

/// The `{{name}}`, `<your team>` and `[Describe the stack]` of `line`.
fn bracketed<'a>(line: &'a str, rules: &'a TruthRules) -> impl Iterator<Item = &'a str> {
    let opened =
        BRACKETS.iter().flat_map(|pair| line.match_indices(pair.0).map(move |it| (it.0, pair)));
    opened.filter_map(move |(start, (open, close))| {
        let rest = &line[start + open.len()..];
        let inside = &rest[..rest[..rest.floor_char_boundary(LONGEST)].find(close)?];
        let words = rules.words(inside);
        let is_prompt = rules.list(List::Prompting).opening(&words).is_some() && words.len() > 1
            || words.last().is_some_and(|it| it == "here") && words.len() > 1;

        let is_blank = match *open {
            "{{" => {
                let is_name =
                    inside.trim().chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c));
                // `.Values.image` is looked up when a program renders it.
                let is_lookup = inside.rsplit_once('.').is_some_and(|(_, last)| {
                    !is_prompt && !is_field(&words) && !is_field(&rules.words(last))
                });
                is_name
                    && !is_lookup
                    && words.iter().any(|it| it.contains(char::is_alphabetic))
                    && !words.iter().any(|it| it.is(List::RunTimeBlanks))
            }
            _ => {
                (is_prompt || is_field(&words) || MARKS.contains(&inside) && *open == "<")
                    && !inside.contains(['=', '@', '<', '['])
                    && !inside.starts_with(['/', '!'])
                    && !inside.contains("://")
            }
        };
        is_blank.then(|| &line[start..start + open.len() + inside.len() + close.len()])
    })
}

/// "Project name", "test command".
fn is_field(words: &[PlainWord]) -> bool {
    words.len() > 1 && words.iter().all(|it| it.is(List::Blanks))
}

/// It is no link, and no part of a command's usage, a naming pattern or a form to be filled in later.
fn is_left_blank(context: &ProjectContext, line: &str, blank: &str) -> bool {
    let (text, page, rules) = (context.file.text, &context.page, context.rules);
    let (span, place) = (span_of(text, blank), span_of(line, blank));
    let (before, after) = (&line[..place.start], &line[place.end..]);
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST))..];
    let is_joined = before.ends_with(|c: char| c.is_alphanumeric() || "/-.@$[]{=#\\".contains(c))
        || after.starts_with(|c: char| c.is_alphanumeric() || "/-([]}".contains(c))
        || after.starts_with(['.', '_'])
            && after[1..].starts_with(|c: char| c.is_alphanumeric() || "<{".contains(c));
    let is_link = blank.starts_with('[')
        && text.contains(&format!("{blank}: "))
        && text.lines().any(|it| {
            it.strip_prefix(blank).is_some_and(|it| it.starts_with(": ") && it.contains('/'))
        });
    let is_quoted = before.matches(['"', '“', '”']).count() % 2 == 1;
    // In code, only a template's own field that stands alone is not usage.
    let is_whole_field = blank.starts_with("{{") && is_field(&rules.words(blank));
    let is_usage = match (page.fence_at(span.start), page.mention_at(span.start)) {
        (Some(fence), _) => {
            !(is_whole_field && before.is_empty() && rules.list(List::Shells).has(&fence.language))
        }
        (_, Some(code)) if code.form == Form::Code => {
            !(is_whole_field && code.span == span && before.len() > 1)
        }
        _ => before.contains("<!--") || page.is_html(span.start) && !blank.starts_with('<'),
    };
    !is_joined && !is_link && !is_quoted && !is_usage && !is_explained(context, &span)
}

/// The text around says that it is a pattern.
fn is_explained(context: &ProjectContext, span: &Range<usize>) -> bool {
    let (wording, patterning) = (context.wording(span), context.rules.list(List::Patterning));
    let is_form = |words: &[_]| context.rules.list(List::FormSection).is_in(words);
    wording.is_withdrawn
        || patterning.is_in(&wording.sentence)
        || wording.above.iter().any(|it| is_form(it))
        || wording
            .unit
            .is_some_and(|it| it.origin == Origin::FrontMatter && it.text.contains("hint"))
}

/// A TODO that stands for the text: alone, after a label, or with an order to write it.
fn marked<'a>(context: &ProjectContext, line: &'a str) -> Option<&'a str> {
    let (text, rules) = (context.file.text, context.rules);
    let mark = MARKS.iter().find_map(|it| line.match_indices(it).next())?;
    let (before, after) = (&line[..mark.0], &line[mark.0 + mark.1.len()..]);
    let (lead, rest, span) = (rules.words(before), rules.words(after), span_of(text, mark.1));
    let is_labelled = before.trim_end_matches([' ', '*', '_', '[', '(']).ends_with(':')
        || lead.last().is_some_and(|it| it == "is" || it == "are");
    let is_alone = lead.is_empty()
        && !before.contains(['#', '|', '<'])
        && !after.contains(':')
        && !before.contains("**");
    let is_status = lead.iter().any(|it| it == "status" || it == "state");
    let is_blank = match rest.is_empty() {
        true => (is_labelled || is_alone && !is_one_of_a_list(context, &span)) && !is_status,
        false => {
            (lead.is_empty() || is_labelled)
                && !after.starts_with(char::is_alphanumeric)
                && rules.list(List::FillingIn).opening(&rest).is_some()
        }
    };
    let is_code = context.page.fence_at(span.start).is_some()
        || context.page.mention_at(span.start).is_some()
        || before.contains('"');
    (is_blank && !is_code && !is_explained(context, &span)).then_some(mark.1)
}

/// The item beside it in its list is another name, such as FIXME or "In progress".
fn is_one_of_a_list(context: &ProjectContext, mark: &Range<usize>) -> bool {
    let (text, lines) = (context.file.text, &context.file.ledger.lines);
    let item = |line: usize| {
        let line = &text[lines.span(line)];
        let (marker, body) = line.split_at(marker_length(line));
        (!marker.trim().is_empty()).then(|| (marker.len(), context.rules.words(body)))
    };
    let line = lines.line_at(mark.start);
    item(line).is_some_and(|(depth, own)| {
        let mut beside = [line.saturating_sub(1), line + 1].into_iter().filter_map(item);
        beside.any(|it| it.0 == depth && it.1 != own && (1..=2).contains(&it.1.len()))
    })
}
