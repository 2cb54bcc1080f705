//! Cuts a file at its titles into parts that can be read at the same time, and joins their units.

use std::ops::Range;

use super::{MOST_READ, UnitBuilder};
use crate::cores::Sharing;
use crate::ledger::block::{Block, Origin};
use crate::ledger::markdown::Parsed;
use crate::ledger::outline::BOLD_TITLE;
use crate::ledger::prose::{FinishedProse, Prose};
use crate::ledger::tag::{self, Tag};
use crate::ledger::{Disposition, Reader, Unit};

/// Each part may read up to the limit, so the parts of a longer text could take too much memory.
const LONGEST_SHARED: usize = 400_000;
/// So much is read in under a millisecond, which is as long as a core waits for the last part.
const BYTES_PER_PART: usize = 4_000;

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// Of this level.
    Title(usize),
    Row,
    Prose,
    /// Tags with no sentence to belong to, which are just text.
    StrayTags,
}

pub(super) struct Tagged {
    pub block: Block,
    pub role: Role,
    pub tags: Vec<Tag>,
}

impl Tagged {
    /// Takes the gate tags out of the block's prose, so that they are never read as rules.
    fn new(block: Block, prose: &mut Prose, code: &[Range<usize>]) -> Self {
        let may_be_tagged = !matches!(block.origin, Origin::Code | Origin::FrontMatter)
            && memchr::memchr(b'[', &prose.source.as_bytes()[block.span.clone()]).is_some();
        let mut tags = match may_be_tagged {
            true => tag::find(prose.get(block.span.clone()), block.span.start),
            false => Vec::new(),
        };
        tags.retain(|tag| {
            let next = code.partition_point(|span| span.end <= tag.span.start);
            let is_escaped = prose.source[..tag.span.start].ends_with('\\');
            !is_escaped && code.get(next).is_none_or(|span| span.start >= tag.span.end)
        });
        tags.iter().for_each(|tag| prose.erase(tag.span.clone()));
        let text = || prose.get(block.span.clone()).trim();
        let role = match block.origin {
            _ if !tags.is_empty() && text().is_empty() => {
                tags.iter().for_each(|tag| prose.keep(tag.span.clone()));
                Role::StrayTags
            }
            Origin::Heading => Role::Title(block.heading_level),
            Origin::Table => Role::Row,
            Origin::Body
                if block.depth == 0
                    && prose.may_open_with_star(block.span.clone())
                    && is_bold_title(text()) =>
            {
                Role::Title(BOLD_TITLE)
            }
            _ => Role::Prose,
        };
        Self { block, role, tags }
    }

    fn level(&self) -> Option<usize> {
        if let Role::Title(level) = self.role { Some(level) } else { None }
    }
}

fn is_bold_title(text: &str) -> bool {
    let inner = text.strip_prefix("**").and_then(|it| it.strip_suffix("**"));
    inner.is_some_and(|it| !it.contains(['*', '\n']) && !it.ends_with(['.', '!', ':']))
}

/// The units of some blocks. The first `borrowed` are those of the titles above, read again.
struct Part {
    units: Vec<Unit>,
    borrowed: usize,
    /// How much of the limit on reading it took.
    spent: usize,
    imports: Vec<Range<usize>>,
}

impl Part {
    /// Nothing but the titles above it bears on a part that opens with a title.
    fn read(
        blocks: &[Tagged],
        own: Range<usize>,
        prose: &FinishedProse,
        reader: &mut Reader,
    ) -> Self {
        let mut builder = UnitBuilder::new(prose, reader, own.len());
        let mut deepest = blocks.get(own.start).and_then(Tagged::level).unwrap_or(0);
        let mut above = Vec::new();
        for title in blocks[..own.start].iter().rev() {
            if let Some(level) = title.level().filter(|&level| level < deepest) {
                deepest = level;
                above.push(title);
            }
        }
        above.into_iter().rev().for_each(|title| builder.add(title));
        let borrowed = builder.units.len();
        blocks[own].iter().for_each(|block| builder.add(block));
        Self {
            units: builder.units,
            borrowed,
            spent: MOST_READ - builder.room,
            imports: builder.imports,
        }
    }

    fn append_to(mut self, all: &mut Vec<Unit>) {
        let place = |copy: Unit| all.partition_point(|it| it.span.start < copy.span.start);
        let originals: Vec<_> = self.units.drain(..self.borrowed).map(place).collect();
        for parent in self.units.iter_mut().filter_map(|unit| unit.parent.as_mut()) {
            *parent = originals
                .get(*parent)
                .copied()
                .unwrap_or_else(|| all.len() + *parent - self.borrowed);
        }
        all.append(&mut self.units);
    }
}

/// The units, and the regions whose lines have a disposition whatever they hold.
pub(in crate::ledger) fn read_units(
    Parsed { mut prose, blocks, mut regions, code_spans }: Parsed,
    reader: &mut Reader,
    sharing: Sharing,
) -> (Vec<Unit>, Vec<(Range<usize>, Disposition)>) {
    let blocks: Vec<_> =
        blocks.into_iter().map(|it| Tagged::new(it, &mut prose, &code_spans)).collect();
    let prose = prose.finish();
    let mut parts = Vec::new();
    if sharing == Sharing::AllCores && reader.is_fresh() && prose.source.len() <= LONGEST_SHARED {
        // A part takes the titles that start within its share of the text.
        let title_from = |offset| {
            let from = blocks.partition_point(|it| it.block.span.start < offset);
            let is_start = |&at: &usize| at == 0 || blocks[at].level().is_some();
            (from..blocks.len()).find(is_start).unwrap_or(blocks.len())
        };

        let mut cuts: Vec<_> =
            (0..prose.source.len()).step_by(BYTES_PER_PART).map(title_from).collect();
        cuts.push(blocks.len());
        cuts.dedup();
        let bytes = |own: &Range<usize>| {
            blocks[own.end - 1].block.span.start - blocks[own.start].block.span.start
        };
        let read = sharing.longest_first(
            cuts.array_windows().map(|&[start, end]| start..end).collect(),
            bytes,
            |own| {
                let mut reader = reader.sibling();
                (Part::read(&blocks, own, &prose, &mut reader), reader)
            },
        );
        for (part, other) in read {
            parts.push(part);
            reader.learn_from(other);
        }
    }
    // The limit must fall at the same place however the text was cut.
    if parts.is_empty() || parts.iter().map(|it| it.spent).sum::<usize>() >= MOST_READ {
        parts = vec![Part::read(&blocks, 0..blocks.len(), &prose, reader)];
    }
    regions.extend(
        parts.iter().flat_map(|it| &it.imports).map(|it| (it.clone(), Disposition::Import)),
    );
    let (count, mut parts) =
        (parts.iter().map(|it| it.units.len()).sum::<usize>(), parts.into_iter());
    let mut units = parts.next().map(|first| first.units).unwrap_or_default();
    units.reserve_exact(count - units.len());
    parts.for_each(|part| part.append_to(&mut units));
    (units, regions)
}
