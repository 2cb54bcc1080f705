//! Takes rejected sentences out of a text, and nothing else.

use std::ops::Range;

use crate::audit::Audit;
use crate::document::LineIndex;
use crate::ledger::{Origin, Unit, marker_length};

pub(crate) fn without_rejected(audit: &Audit) -> String {
    without_units(audit, |unit| audit.is_rejected(unit))
}

pub(crate) fn without_units(audit: &Audit, is_cut: impl Fn(usize) -> bool) -> String {
    let units = &audit.ledger.units;
    let extent = |unit: &Unit| {
        let tags = unit.tags.iter().map(|tag| &tag.span);
        tags.fold(unit.span.clone(), |all, tag| all.start.min(tag.start)..all.end.max(tag.end))
    };
    let cuts = (0..units.len()).filter(|&unit| is_cut(unit)).map(|index| {
        let unit = &units[index];
        let mut cut = extent(unit);
        let beside = |other: &&Unit| other.block == unit.block && unit.origin != Origin::Table;
        // Take the space between this sentence and its neighbour too, and only that.
        let is_space = |span: Range<usize>| {
            audit.text.get(span).is_some_and(|it| it.chars().all(|c| c.is_whitespace() || c == '>'))
        };
        let next = units.get(index + 1).filter(beside).map(|it| extent(it).start);
        let previous =
            index.checked_sub(1).map(|it| &units[it]).filter(beside).map(|it| extent(it).end);
        match (next, previous) {
            (Some(next), _) if is_space(cut.end..next) => cut.end = next,
            (_, Some(previous)) if is_space(previous..cut.start) => cut.start = previous,
            _ => {}
        }
        if unit.origin == Origin::Heading && unit.span == unit.block {
            cut.end = underline_end(audit, unit).unwrap_or(cut.end);
        }
        cut
    });
    without(&audit.text, cuts)
}

/// The end of the `===` under a heading that has one.
fn underline_end(audit: &Audit, heading: &Unit) -> Option<usize> {
    let lines = &audit.ledger.lines;
    let (first, last) = lines.lines_of(&heading.span).into_inner();
    let is_hashed = audit.text[lines.span(first).start..heading.span.start].contains('#');
    (!is_hashed).then(|| lines.span(last + 1).end)
}

/// `text` less `cuts`, which are in order, and less any line that they leave with only a bullet.
pub(super) fn without(text: &str, cuts: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut shortened, mut seams, mut from) = (String::new(), Vec::new(), 0);
    for cut in cuts {
        shortened.push_str(&text[from..cut.start.max(from)]);
        seams.push(shortened.len());
        from = from.max(cut.end);
    }
    shortened.push_str(&text[from..]);

    let lines = LineIndex::new(&shortened);
    let touched: Vec<usize> = seams.iter().map(|&seam| lines.line_at(seam)).collect();
    let mut result = String::with_capacity(shortened.len());
    let (mut after_blank, mut after_removal) = (true, false);
    for line in 0..lines.count() {
        let content = &shortened[lines.span(line)];
        let is_husk = || {
            content[marker_length(content)..].chars().all(|c| c.is_whitespace() || "#|".contains(c))
        };
        let is_blank = content.trim().is_empty();
        if touched.binary_search(&line).is_ok() && is_husk() {
            after_removal = true;
        } else if !(is_blank && after_blank && std::mem::take(&mut after_removal)) {
            result.push_str(&shortened[lines.span_with_break(line)]);
            (after_blank, after_removal) = (is_blank, false);
        }
    }
    result
}
