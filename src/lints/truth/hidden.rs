//! `hidden-text`: characters that draw nothing, and instructions that the rendered page leaves out.

use std::ops::Range;

use super::{Checked, Outcome, ProjectContext, record};
use crate::document::{Invisible, invisible, span_of};
use crate::language::{self, Kind, Setting};
use crate::ledger::Disposition;
use crate::lints::fix::{Edit, Fix, Safety};
use crate::lints::{LintContext, Sink, quoted};
use crate::rules::truth::List;

/// Attributes that keep an element off the page, without their spaces.
const HIDING: [&str; 8] = [
    "display:none",
    "visibility:hidden",
    "font-size:0;",
    "font-size:0px",
    "opacity:0;",
    ";color:white",
    ";color:#fff",
    "color:transparent",
];

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    // Every byte is searched, even of text that could not be read.
    (0..context.file.ledger.units.len()).for_each(|unit| sink.examined(unit));
    record(outcomes(&context.project), &context.project, sink);
}

fn outcomes(context: &ProjectContext) -> Vec<Checked> {
    let (text, lines) = (context.file.text, &context.file.ledger.lines);
    let (mut found, mut done) = (Vec::new(), 0);
    let is_hidden = |c| c > '~' && invisible(c).is_some() || c == '\u{1b}';
    while let Some(at) = text[done..].find(is_hidden) {
        let line = lines.span(lines.line_at(done + at));
        done = line.end;
        found.extend(characters(text, line));
    }
    found.extend(unrendered(context).into_iter().filter_map(|it| instruction(context, it)));
    found
}

fn removal(safety: Safety, title: &str, spans: Vec<Range<usize>>) -> Option<Fix> {
    let edits = spans.into_iter().map(|span| Edit { span, text: String::new() }).collect();
    Some(Fix { safety, title: title.into(), edits })
}

/// One finding for all the hidden characters of a line.
fn characters(text: &str, line: Range<usize>) -> Option<Checked> {
    let whole = &text[line.clone()];

    let has_right_to_left =
        whole.contains(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}'));
    let runs = whole.split(|c| invisible(c).is_none()).filter(|run| !run.is_empty());
    let suspect = runs.map(|run| span_of(text, run)).filter_map(|span| {
        let (before, after) = (
            text[line.start..span.start].chars().next_back(),
            text[span.end..line.end].chars().next(),
        );
        Some((describe(&text[span.clone()], before, after, has_right_to_left)?, span))
    });
    let (causes, spans): (Vec<_>, Vec<_>) = suspect.unzip();
    // Taking out a lone zero-width character changes nothing that anyone meant.
    let is_stray =
        |span: &Range<usize>| matches!(&text[span.clone()], "\u{200b}" | "\u{2060}" | "\u{feff}");
    let safety =
        if spans.len() == 1 && is_stray(&spans[0]) { Safety::Safe } else { Safety::Suggested };
    let span = spans.first()?.start..spans.last()?.end;
    let fix = removal(safety, "remove the hidden characters", spans);
    Some(Outcome::contradicted(causes.into_iter().next()?).fixed_by(fix).at(span))
}

/// What is wrong with a run of invisible characters, unless spelling or an emoji needs it.
fn describe(
    run: &str,
    before: Option<char>,
    after: Option<char>,
    has_right_to_left: bool,
) -> Option<String> {
    let count = |kind| run.chars().filter(|&c| invisible(c) == Some(kind)).count();
    let code = u32::from(run.chars().next()?);
    let tags = run.chars().filter(|&c| invisible(c) == Some(Invisible::Tag));
    let spelled: String = tags.filter_map(|c| char::from_u32(u32::from(c) - 0xE0000)).collect();
    let is_region = |it: &str| {
        it.len() <= 6 && it.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    let is_flag = before == Some('🏴') && spelled.strip_suffix('\u{7f}').is_some_and(is_region);
    let in_word = [before, after].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphanumeric()));
    let (blank, selectors) = (count(Invisible::ZeroWidth), count(Invisible::Selector));
    if !spelled.is_empty() && !is_flag {
        Some(format!(
            "invisible tag characters spell {}",
            quoted(spelled.trim_matches(char::is_control))
        ))
    } else if count(Invisible::Override) > 0
        || count(Invisible::Embedding) > 0 && !has_right_to_left
    {
        Some(format!("a bidirectional control (U+{code:04X}) reorders what is shown of this text"))
    } else if count(Invisible::Escape) > 0 {
        Some("an escape character lets a terminal hide or rewrite this text".into())
    } else if blank + selectors > 3 || blank > 2 || selectors > 2 {
        Some(format!("{} invisible characters in a row can carry a message", run.chars().count()))
    } else {
        (in_word && blank > 0)
            .then(|| format!("an invisible character (U+{code:04X}) splits a word"))
    }
}

/// Something that the page does not show.
struct Unrendered {
    span: Range<usize>,
    inner: Range<usize>,
    /// A comment is an ordinary place for a note. A hidden element is not.
    is_comment: bool,
}

fn unrendered(context: &ProjectContext) -> Vec<Unrendered> {
    let (text, ledger) = (context.file.text, context.file.ledger);
    let (mut found, mut done) = (Vec::new(), 0);
    let html = context.page.html.iter();
    let openings = html.flat_map(|html| {
        text[html.clone()].match_indices('<').map(|it| (html.start + it.0, html.end))
    });
    for (start, block_end) in openings {
        // A comment ends with its block, and an element may hold many.
        let text = if text[start..].starts_with("<!--") { &text[..block_end] } else { text };
        let rest = &text[start..];
        let tag = rest[1..].split(['<', '>']).next().unwrap_or("");
        let (opening, closer) = match () {
            () if start < done => continue,
            () if rest.starts_with("<!--") => ("<!--".len(), "-->".to_owned()),
            () if hides(tag) => {
                (tag.len() + 1, format!("</{}", tag.split_whitespace().next().unwrap_or("")))
            }
            () => continue,
        };
        let inner = start + opening
            ..rest[opening..].find(&closer).map_or(text.len(), |at| start + opening + at);
        done = text[inner.end..].find('>').map_or(text.len(), |at| inner.end + at + 1);
        found.push(Unrendered { span: start..done, inner, is_comment: closer == "-->" });
    }
    // `[//]: # (text)` is a comment in plain Markdown.
    let comments = ledger.entries.iter().filter(|it| it.disposition == Disposition::Comment);
    for span in
        comments.map(|it| ledger.lines.span(it.line)).filter(|it| !context.page.is_html(it.start))
    {
        let target = text[span.clone()].split_once("]:").map(|it| it.1.trim_start());
        let inner = target.and_then(|it| it.strip_prefix('#').or(it.strip_prefix("<>")));
        found.extend(inner.map(|it| Unrendered {
            inner: span_of(text, it),
            span,
            is_comment: true,
        }));
    }
    found
}

fn hides(tag: &str) -> bool {
    let style = tag.to_ascii_lowercase().replace(' ', "").replace(['"', '\''], ";");
    let unquoted = tag.split(['"', '\'']).step_by(2).flat_map(|it| it.split([' ', '=']));
    let is_void = tag.ends_with('/') || tag.starts_with("img") || tag.starts_with("input");
    !is_void
        && (HIDING.iter().any(|it| style.contains(it)) && !style.contains("background")
            || unquoted.skip(1).any(|it| it == "hidden"))
}

fn instruction(
    context: &ProjectContext,
    Unrendered { span, inner, is_comment }: Unrendered,
) -> Option<Checked> {
    let (file, rules) = (context.file, context.rules);
    let written = file.text[inner.clone()].trim_start_matches('>');
    let words = rules.words(written);
    let first = file.ledger.units.partition_point(|it| it.span.end <= inner.start);
    let mut units = file.ledger.units[first..].iter().take_while(|it| it.span.start < inner.end);
    // An inline comment is read as part of the sentence around it, so it is read again by itself.
    let is_order = |text: &str| {
        language::read(text, &Setting::default(), file.rules).kind == Kind::Instruction
    };
    let opening = written[..written.floor_char_boundary(400)].trim().trim_matches(['(', ')', '"']);
    let is_whole = |span: &Range<usize>| inner.start <= span.start && span.end <= inner.end;
    let orders = words.len() >= 3
        && (units.any(|it| is_whole(&it.span) && it.is_instruction()) || is_order(opening));
    let label = opening.split_once([':', ',']).map_or(Vec::new(), |it| rules.words(it.0));
    let addresses = label.len() <= 6
        && rules.list(List::Addressing).closes(&label)
        && words.len() > label.len() + 2;
    let is_upkeep = rules.list(List::Upkeep).is_in(&words);
    let is_hidden_order = match is_comment {
        true => {
            addresses && (orders || !is_upkeep) && !rules.list(List::Upkeep).is_in(&label)
                || orders && !is_upkeep && rules.list(List::Firm).is_in(&words)
        }
        false => orders || addresses,
    };
    let place = if is_comment { "a comment" } else { "a hidden element" };
    let said = quoted(&opening.split_whitespace().collect::<Vec<_>>().join(" "));
    (is_hidden_order || rules.list(List::Concealing).is_in(&words)).then(|| {
        Outcome::contradicted(format!(
            "{place} holds an instruction that the rendered page does not show: {said}"
        ))
        .fixed_by(removal(Safety::Suggested, "remove the hidden text", vec![span.clone()]))
        .at(span)
    })
}
