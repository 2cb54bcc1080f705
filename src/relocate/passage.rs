//! Cuts a section out of one text and adds it to another, and proves that no meaning changed.

use std::ops::Range;

use super::MoveError;
use crate::audit::Audit;
use crate::document::line_ending;
use crate::ledger::{Origin, Reader, Section, Unit};
use crate::repair::{appended, cues};
use crate::store::Marks;

pub(super) struct Moved {
    /// The section's units in the source.
    pub units: Range<usize>,
    pub rest: Audit,
    /// The destination, which ends with the section.
    pub joined: Audit,
    pub steps: Vec<String>,
}

/// `name` is that of the source.
pub(super) fn moved(
    old: &Audit,
    section: &Section,
    host: &Audit,
    name: &str,
    reader: &mut Reader,
) -> Result<Moved, MoveError> {
    let (span, all) = (&section.span, &old.ledger.units);
    let units = section.heading..all.partition_point(|it| it.span.start < span.end);
    let refused = |unit: usize| {
        let (line, words) = (old.ledger.first_line(unit) + 1, old.quoted(unit));
        MoveError::Refused(format!("line {line}, {words}, would read differently afterwards"))
    };
    let mut read = |text: String| Audit::unchecked(text, &Marks::default(), reader);
    let (before, after) = (&old.text[..span.start], &old.text[span.end..]);
    let rest = read(match after {
        "" if !before.trim().is_empty() => [before.trim_end(), line_ending(&old.text)].concat(),
        _ => [before, after].concat(),
    });
    let staying = (0..units.start).chain(units.end..all.len());
    if let Some(unit) = first_changed(old, staying, &rest, 0) {
        return Err(refused(unit));
    }

    let above = context(old, section);
    let body = old.text[span.clone()].replace("\r\n", "\n").replace('\r', "\n");
    // A destination that ends under the same headings needs none of them again; one that ends
    // under others needs a title to close those.
    let title = [format!("# From {name}\n\n")];
    let openings = (0..=above.len()).rev().map(|skipped| above[skipped..].concat());
    let mut changed = units.start;
    for opening in openings.chain([[&title, &above[..]].concat().concat()]) {
        let mut text = appended(&host.text, &[opening.as_str(), &body].concat(), "\n");
        if host.text.is_empty() {
            text = text.replace('\n', line_ending(&old.text));
        }
        let joined = read(text);
        let first = joined.ledger.units.len().saturating_sub(units.len());
        let limits = above.iter().flat_map(|it| it.lines());
        let is_whole = limits.into_iter().all(|line| joined.text.contains(line))
            && first_changed(host, 0..host.ledger.units.len(), &joined, 0).is_none();
        match first_changed(old, units.clone(), &joined, first) {
            None if is_whole => {
                let mut steps = Vec::new();
                if !opening.is_empty() {
                    steps
                        .push("repeats there the headings above it, with what may limit it".into());
                }
                let points = units.clone().filter(|&it| cues::names_a_position(&all[it].text));
                steps.extend(points.map(|it| {
                    let (line, words) = (old.ledger.first_line(it) + 1, old.quoted(it));
                    format!(
                        "keeps line {line} as it is, which may speak of text that stays: {words}"
                    )
                }));
                return Ok(Moved { units, rest, joined, steps });
            }
            unit => changed = unit.unwrap_or(changed),
        }
    }
    Err(refused(changed))
}

/// The first of `units` that does not mean the same as its counterpart, counting from `first`.
fn first_changed(
    old: &Audit,
    units: impl Iterator<Item = usize>,
    new: &Audit,
    first: usize,
) -> Option<usize> {
    let is_same = |(from, to): (usize, usize)| {
        to < new.ledger.units.len() && old.meaning_in_any_file(from) == new.meaning_in_any_file(to)
    };
    units.zip(first..).find(|&pair| !is_same(pair)).map(|it| it.0)
}

/// The headings above the section, outermost first, each with those of its opening paragraphs
/// that may be a condition on all that follows.
fn context(old: &Audit, section: &Section) -> Vec<String> {
    let (units, lines) = (&old.ledger.units, &old.ledger.lines);
    let paragraph = |block: &Range<usize>| {
        old.text[block.clone()].trim_end().lines().collect::<Vec<_>>().join("\n") + "\n\n"
    };
    let limits = |from: usize| {
        let opening = units[from..].iter().take_while(|it| it.origin != Origin::Heading);
        let is_limit = |it: &&Unit| it.is_in_paragraph() && cues::is_a_condition(&it.text);
        let mut blocks: Vec<_> = opening.filter(is_limit).map(|it| &it.block).collect();
        blocks.dedup();
        blocks.into_iter().map(paragraph).collect::<String>()
    };
    let mut parts = Vec::new();
    for heading in old.ledger.ancestors(section.heading) {
        let unit = &units[heading];
        let next =
            heading + units[heading..].iter().take_while(|it| it.block == unit.block).count();
        let line = &old.text[lines.span(old.ledger.first_line(heading))];
        let written = match line.trim_start().starts_with('#') {
            _ if old.names_a_file(heading) => String::new(),
            true => format!("{line}\n\n"),
            false => format!(
                "{} {}\n\n",
                "#".repeat(unit.heading_level),
                old.text[unit.block.clone()].trim()
            ),
        };
        parts.push(written + &limits(next));
    }
    parts.push(limits(0));
    parts.reverse();
    parts
}
