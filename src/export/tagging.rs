//! Writes gate tags and their legend into a text.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use super::{TagStyle, removal};
use crate::audit::Audit;
use crate::checks::gate::Decider;
use crate::document::line_ending;
use crate::language::{Context, Kind};
use crate::ledger::tag::{self, LEGEND};
use crate::ledger::{Disposition, Origin, Unit};
use crate::rules::{Gate, Named};

pub(super) fn tagged(audit: &Audit, style: TagStyle) -> String {
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut any_tag = false;
    for (index, unit) in audit.ledger.units.iter().enumerate() {
        if !takes_tag(audit, index) {
            any_tag |= !unit.tags.is_empty();
            continue;
        }
        let mut wanted = tag_for(audit, index, style);
        any_tag |= wanted.is_some();
        for written in &unit.tags {
            edits.push(match wanted.take() {
                Some(tag) => (written.span.clone(), tag),
                None => erasure(&audit.text, unit, written.span.clone()),
            });
        }
        let at = tag_place(audit, unit);
        edits.extend(wanted.map(|tag| (at..at, format!(" {tag}"))));
    }
    let legend =
        audit.ledger.units.iter().find(|it| it.reading.kind == Kind::Context(Context::Legend));
    if any_tag && legend.is_none() {
        edits.push(new_legend(audit));
    }
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut text, mut from) = (String::new(), 0);
    for (span, replacement) in edits {
        text.push_str(&audit.text[from..span.start.max(from)]);
        text.push_str(&replacement);
        from = from.max(span.end);
    }
    text.push_str(&audit.text[from..]);
    match legend.filter(|_| !any_tag).and_then(|_| text.find(LEGEND)) {
        Some(at) => removal::without(&text, Some(at..at + LEGEND.len())),
        None => text,
    }
}

/// Gated lines that carry no tag, because code must not change and comments may not arrive.
pub(super) fn untaggable(audit: &Audit) -> usize {
    let units = audit.ledger.units.iter().zip(&audit.gates);
    units
        .filter(|(unit, gating)| {
            !is_visible_prose(unit) && unit.unread().is_none() && gating.is_gated()
        })
        .count()
}

fn is_visible_prose(unit: &Unit) -> bool {
    matches!(unit.origin, Origin::Body | Origin::Heading | Origin::Table)
}

fn takes_tag(audit: &Audit, index: usize) -> bool {
    let unit = &audit.ledger.units[index];
    // "Needs a go-ahead" on a withdrawn rule or a wrong example would bring it to life.
    let in_force = unit.reading.status.is_followed();
    let chosen = matches!(audit.gates[index].decider, Decider::Override(_));
    is_visible_prose(unit)
        && unit.text.contains(char::is_alphabetic)
        && ((unit.is_instruction() && in_force) || chosen)
}

fn tag_for(audit: &Audit, index: usize, style: TagStyle) -> Option<String> {
    let (unit, gating) = (&audit.ledger.units[index], &audit.gates[index]);
    let wanted = match style {
        TagStyle::Plain => gating.decider != Decider::Rules && !unit.tags.is_empty(),
        TagStyle::Tags => gating.gate > Gate::Answer || gating.decider != Decider::Rules,
        TagStyle::Full => true,
    };
    let reason = match gating.matched(&unit.reading) {
        Some(_) => gating.rule_reason(&unit.reading, &unit.text, &audit.rules),
        None => "no gate rule matched".to_owned(),
    };
    let mut fields = Vec::new();
    if style == TagStyle::Full {
        fields.extend([
            ("category", gating.category.name()),
            ("authority", gating.authority.name()),
            ("reason", &reason),
        ]);
    }
    if let Decider::Override(why) = &gating.decider {
        fields.push(("override", why));
    }
    wanted.then(|| tag::write(gating.gate, gating.stance, &fields))
}

/// The end of the unit's last line of words. After a bare `1.` below it, a tag would start a list.
fn tag_place(audit: &Audit, unit: &Unit) -> usize {
    let lines = &audit.ledger.lines;
    let last_letter =
        audit.text[unit.span.clone()].rfind(char::is_alphabetic).map(|at| unit.span.start + at);
    match last_letter.map(|at| lines.span(lines.line_at(at)).end).filter(|&end| end < unit.span.end)
    {
        Some(end) => audit.text[..end].trim_end().trim_end_matches('\\').len(),
        None => unit.span.end,
    }
}

/// The edit that removes `tag` and leaves one space between the words on either side.
fn erasure(text: &str, unit: &Unit, tag: Range<usize>) -> (Range<usize>, String) {
    let (before, after) = (&text[..tag.start], &text[tag.end..]);
    if tag.start <= unit.span.start && opens_a_block(&text[tag.end.max(unit.span.start)..]) {
        // Only the tag keeps these words a sentence, so it stays.
        return (tag.start..tag.start, String::new());
    }
    let up_to_words = text.get(tag.end..unit.span.start);
    if up_to_words.is_some_and(|it| it.chars().all(|c| c.is_whitespace() || c == '>')) {
        return (tag.start..unit.span.start, String::new());
    }
    // A tag that opens a line takes the break with it if what is left could end the paragraph:
    // nothing at all, or a fence, bullet or heading mark.
    let above = before.trim_end_matches([' ', '\t', '>']).strip_suffix(['\n', '\r']);
    let rest = after.trim_start_matches(' ');
    if let Some(above) =
        above.filter(|_| tag.start > unit.span.start && !rest.starts_with(char::is_alphabetic))
    {
        let joint = if after.starts_with(|c: char| !c.is_whitespace()) { " " } else { "" };
        return (above.strip_suffix('\r').unwrap_or(above).len()..tag.end, joint.into());
    }
    let touches = |c: char| !c.is_whitespace();
    let span = match (before.ends_with(touches), after.starts_with(touches)) {
        (true, true) => return (tag, " ".into()),
        (false, false) if tag.start <= unit.span.start => {
            tag.start..tag.end + usize::from(after.starts_with(' '))
        }
        (false, false) => tag.start - usize::from(before.ends_with(' '))..tag.end,
        _ => tag,
    };
    (span, String::new())
}

fn opens_a_block(text: &str) -> bool {
    let line = text.split(['\n', '\r']).next().unwrap_or("").trim_start();
    Parser::new(line)
        .next()
        .is_some_and(|first| first != Event::Start(pulldown_cmark::Tag::Paragraph))
}

/// At the top, where no loader cuts it off, but under the front matter and the title.
fn new_legend(audit: &Audit) -> (Range<usize>, String) {
    let (text, lines) = (&audit.text, &audit.ledger.lines);
    let end = line_ending(text);
    let mut body =
        audit.ledger.entries.iter().filter(|it| it.disposition != Disposition::FrontMatter);
    let first = body.next().map_or(0, |entry| entry.line);
    let below_title = body.next().filter(|_| text[lines.span(first)].starts_with("# "));
    let line = below_title.map_or(first, |entry| entry.line);
    let at = lines.span(line).start;
    let gap = if below_title.is_some() && line == first + 1 { end } else { "" };
    (at..at, format!("{gap}{LEGEND}{end}{end}"))
}
