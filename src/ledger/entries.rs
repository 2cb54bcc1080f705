//! The ledger: the units of a file, and an entry for each non-blank line.

use std::ops::Range;

use super::{Disposition, Markup, Origin, Reader, Unit, acts, markdown, units};
use crate::document::LineIndex;

#[derive(Debug, Clone)]
pub(crate) struct LedgerEntry {
    /// Counted from 0.
    pub line: usize,
    pub disposition: Disposition,
    /// The units that touch the line.
    pub units: Range<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Ledger {
    pub lines: LineIndex,
    /// In the order of the file.
    pub units: Vec<Unit>,
    /// One for each non-blank line, in order.
    pub entries: Vec<LedgerEntry>,
    pub markup: Markup,
}

impl Ledger {
    /// For a file of code or data, which has no sentences.
    pub fn of_code(text: &str) -> Self {
        let lines = LineIndex::new(text);
        let entry = |line| LedgerEntry { line, disposition: Disposition::CodeBlock, units: 0..0 };
        let entries = lines.non_blank(text).map(entry).collect();
        Self { lines, units: Vec::new(), entries, markup: Markup::default() }
    }

    pub fn read(text: &str, reader: &mut Reader) -> Self {
        let lines = LineIndex::new(text);
        let (parsed, markup) = markdown::parse(text, &lines);
        let (mut units, marked) = units::read_units(parsed, reader);
        acts::complete(&mut units, &markup.code_blocks, reader.rules());
        reader.end_pass();
        let mut regions = vec![None; lines.count()];
        for (span, disposition) in &marked {
            regions[lines.lines_of(span)].fill(Some(*disposition));
        }
        let mut ledger = Self { lines, units, entries: Vec::new(), markup };
        ledger.record_lines(text, &regions);
        ledger
    }

    pub fn entry(&self, line: usize) -> Option<&LedgerEntry> {
        let found = self.entries.binary_search_by_key(&line, |entry| entry.line);
        found.ok().map(|index| &self.entries[index])
    }

    /// Those that touch `line`, from 0. A blank line has none.
    pub fn units_on(&self, line: usize) -> Range<usize> {
        self.entry(line).map_or(0..0, |it| it.units.clone())
    }

    pub fn first_line(&self, unit: usize) -> usize {
        self.lines.line_at(self.units[unit].span.start)
    }

    /// The first unit that shares a byte with `span`.
    pub fn unit_at(&self, span: &Range<usize>) -> Option<usize> {
        let index = self.units.partition_point(|unit| unit.span.end <= span.start);
        self.units.get(index).filter(|unit| unit.span.start < span.end).map(|_| index)
    }

    /// The headings, lead-ins and bullets above `unit`, nearest first.
    pub fn ancestors(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.units[unit].parent, |&parent| self.units[parent].parent)
    }

    /// Deeper headings than these add nothing, and a hostile file nests thousands.
    pub fn near_ancestors(&self, unit: usize) -> impl Iterator<Item = usize> + '_ {
        self.ancestors(unit).take(12)
    }

    pub(super) fn record_lines(&mut self, text: &str, regions: &[Option<Disposition>]) {
        let mut is_item: Vec<bool> = self.units.iter().map(Unit::deserves_item).collect();
        let in_text =
            |unit: &Unit| matches!(unit.origin, Origin::Body | Origin::Heading | Origin::Table);
        let mut first = 0;
        for line in self.lines.non_blank(text) {
            let span = self.lines.span(line);
            first +=
                self.units[first..].iter().take_while(|unit| unit.span.end <= span.start).count();
            let count =
                self.units[first..].iter().take_while(|unit| unit.span.start < span.end).count();
            self.entries.push(LedgerEntry {
                line,
                disposition: Disposition::Markup,
                units: first..first + count,
            });
        }
        // Every word of a line that holds an item must lie in one, so its neighbours join it.
        for entry in self.entries.iter().chain(self.entries.iter().rev()) {
            if entry.units.clone().any(|unit| is_item[unit] && in_text(&self.units[unit])) {
                is_item[entry.units.clone()].fill(true);
            }
        }
        for entry in &mut self.entries {
            let (units, start) =
                (&self.units[entry.units.clone()], self.lines.span(entry.line).start);
            let holds_item = units.iter().any(in_text) && is_item[entry.units.start];
            entry.disposition = match (regions[entry.line], units.first()) {
                _ if holds_item && units.iter().any(|unit| unit.span.start >= start) => {
                    Disposition::BecameItem
                }
                _ if holds_item => Disposition::MergedIntoItem,
                (Some(region), _) => region,
                (None, Some(unit)) if unit.origin == Origin::Heading => {
                    Disposition::ConsumedAsSectionHeading
                }
                (None, Some(_)) => Disposition::DroppedBelowMinChars,
                (None, None) => Disposition::Markup,
            };
        }
        let items = self.units.iter_mut().zip(is_item).filter(|&(_, is_item)| is_item);
        for (index, (unit, _)) in items.enumerate() {
            unit.item = Some(index + 1);
        }
    }
}
