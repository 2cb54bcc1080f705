//! Puts the lines that were added to a target into its card, where they mean what they meant there.

use std::collections::{BTreeMap, BTreeSet};

use pulldown_cmark::{Event, Parser, Tag};
use rustc_hash::FxHashSet;

use super::departures::{Obstacle, Versions};
use super::edits::{self, Edit, Line};
use crate::audit::Audit;
use crate::document::{LineIndex, line_ending};
use crate::export::{FrontMatter, Rebase};
use crate::language::{Context, Kind};
use crate::ledger::{Disposition, Origin, Reader};
use crate::store::Marks;

pub(super) struct Taken {
    /// The new card.
    pub text: String,
    /// The lines that others have replaced in it, and those that stand elsewhere now.
    pub replaced: Vec<String>,
    pub moved: Vec<String>,
}

/// `wanted` is the export of `card` for this target, which did `rebase` to its links. `written` is
/// the record of the last export.
pub(super) fn take(
    card: &str,
    target: &str,
    wanted: &str,
    rebase: &Rebase,
    written: &[String],
    edits: &[Edit],
    reader: &mut Reader,
) -> Result<Taken, Obstacle> {
    let versions = Versions::new(card, target, wanted, rebase);
    let Versions { own, theirs, places, .. } = &versions;
    let departures = versions.departures(written, edits)?;
    let (mut target, starts) = (target.to_owned(), LineIndex::new(target));
    for edit in edits.iter().rev() {
        for line in edit.added.iter().rev().map(|&it| &theirs[it]) {
            let start = starts.span(line.number).start;
            let retagged = versions.with_own_tags(line, edit, &departures);
            target.replace_range(start..start + line.text.len(), &retagged);
        }
    }
    let target = rebase.reversed().text(&target);
    let (index, target_index) = (LineIndex::new(card), LineIndex::new(&target));
    let line_break = line_ending(card);
    let edited = Audit::unchecked(target.clone(), &Marks::default(), reader);
    let body_start = index.line_at(card.len() - FrontMatter::of(card).body.len());
    let mut removed: BTreeSet<_> = departures.values().map(|it| own[it.own].number).collect();
    let mut inserted = BTreeMap::<usize, String>::new();
    for edit in edits {
        let (first, last) = (edit.added[0], edit.added[edit.added.len() - 1]);
        let (from, to) = (theirs[first].number, theirs[last].number);
        if edited.ledger.entry(from).is_some_and(|it| it.disposition == Disposition::FrontMatter) {
            return Err(Obstacle::FrontMatter(from + 1));
        }
        let replaced = departures.range(edit.replaced.clone()).map(|it| own[it.1.own].number);
        let replaced = Vec::from_iter(replaced);
        let in_body =
            |place: &Option<usize>| place.map(|it| own[it].number).filter(|&it| it >= body_start);
        let above = places[..first].iter().rev().find_map(in_body).map_or(body_start, |it| it + 1);
        let joins_above = first > 0 && theirs[first - 1].number + 1 == from;
        let joins_below = theirs.get(last + 1).is_some_and(|it| it.number == to + 1);
        let below = places.get(last + 1).and_then(in_body).filter(|_| joins_below && !joins_above);
        let at = replaced.first().copied().or(below).unwrap_or(above);
        let has_text = |line: usize| own.binary_search_by_key(&line, |it| it.number).is_ok();
        let next = replaced.last().map_or(at, |it| it + 1);
        let text = inserted.entry(at).or_default();
        let follows_text = !text.is_empty() || at > body_start && has_text(at - 1);
        if !joins_above && follows_text && !text.ends_with(&line_break.repeat(2)) {
            text.push_str(line_break);
        }
        (from..=to).for_each(|it| text.extend([&target[target_index.span(it)], line_break]));
        if !joins_below && has_text(next) && last + 1 < theirs.len() {
            text.push_str(line_break);
        }
    }

    // Lines that the target has brought together keep no blank line between them.
    for (pair, lines) in places.windows(2).zip(theirs.windows(2)) {
        if let [Some(one), Some(next)] = *pair
            && lines[0].number + 1 == lines[1].number
            && one + 1 < next
            && own[one + 1..next].iter().all(|it| removed.contains(&it.number))
        {
            removed.extend(own[one].number + 1..own[next].number);
        }
    }
    let mut taken = String::new();
    for line in 0..=index.count() {
        if let Some(text) = inserted.get(&line) {
            let is_open = !taken.is_empty() && !taken.ends_with(['\n', '\r']);
            taken.extend([if is_open { line_break } else { "" }, text]);
        }
        // The blank lines among and after those that leave go with them.
        let next = own.partition_point(|it| it.number < line);
        let leaves = |at: usize| own.get(at).is_some_and(|it| removed.contains(&it.number));
        let is_spare = own.get(next).is_none_or(|it| it.number != line)
            && next.checked_sub(1).is_some_and(leaves)
            && (leaves(next) || taken.is_empty() || taken.ends_with(&line_break.repeat(2)));
        if line < index.count() && !removed.contains(&line) && !is_spare {
            taken.push_str(&card[index.span_with_break(line)]);
        }
    }
    if own.last().is_some_and(|it| removed.contains(&it.number)) {
        taken = [taken.trim_end(), line_break].concat();
    }
    let added: Vec<_> =
        edits.iter().flat_map(|it| &it.added).map(|&it| theirs[it].number).collect();
    let [old, new] =
        [card, &taken].map(|it| Audit::unchecked(it.into(), &Marks::default(), reader));
    if let Some(line) = changed_line(&old, &new, &edited, &added) {
        return Err(Obstacle::Meaning(line + 1));
    }
    let [replaced, moved] = [false, true].map(|is_moved| {
        let lines = departures.values().filter(|it| it.is_moved == is_moved).map(|it| &own[it.own]);
        lines.filter(|it| it.has_words()).map(|it| it.text.to_owned()).collect()
    });
    Ok(Taken { text: taken, replaced, moved })
}

/// Refuses a `new` card in which each sentence is as one side had it, but the whole is not.
pub(super) fn check_blend(
    [card, target, new]: [&str; 3],
    edits: &[Edit],
    has_record: bool,
) -> Result<(), Obstacle> {
    let [own, theirs, now] = [card, target, new].map(edits::lines);
    let added = || edits.iter().flat_map(|it| &it.added).map(|&it| &theirs[it]);
    let count = |all: &[Line], line: &Line| all.iter().filter(|it| it.bare == line.bare).count();
    let is_repeated = |it: &&Line| {
        !has_record && it.has_words() && count(&now, it) > count(&own, it).max(count(&theirs, it))
    };
    if let Some(line) = added().find(is_repeated) {
        return Err(Obstacle::Repeated(line.number + 1));
    }
    let known: FxHashSet<_> = code_blocks(card).chain(code_blocks(target)).collect();
    let Some(block) = code_blocks(new).find(|it| !known.contains(it)) else { return Ok(()) };
    let line = added().find(|it| block.contains(&it.text.trim())).or(added().next());
    Err(Obstacle::Code(line.map_or(1, |it| it.number + 1)))
}

fn code_blocks(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let events = Parser::new(text).into_offset_iter();
    events
        .filter(|it| matches!(it.0, Event::Start(Tag::CodeBlock(_))))
        .map(|it| text[it.1].lines().map(str::trim).filter(|it| !it.is_empty()).collect())
}

/// Each added sentence must mean in the `new` card what it did in the target, and the card must say
/// nothing that neither it nor the target said.
fn changed_line(old: &Audit, new: &Audit, target: &Audit, added: &[usize]) -> Option<usize> {
    let said = |audit| sentences(audit).map(move |it| audit.meaning_in_any_file(it));
    let now: FxHashSet<_> = said(new).collect();
    let added_line = |unit: usize| {
        let mut lines = target.ledger.lines.lines_of(&target.ledger.units[unit].span);
        lines.find(|it| added.binary_search(it).is_ok())
    };
    let lost = sentences(target).filter(|&it| !now.contains(&target.meaning_in_any_file(it)));
    let before: FxHashSet<_> = said(old).chain(said(target)).collect();
    lost.filter_map(added_line)
        .next()
        .or(added.first().copied().filter(|_| !now.is_subset(&before)))
}

pub(super) fn sentences(audit: &Audit) -> impl Iterator<Item = usize> + '_ {
    (0..audit.ledger.units.len()).filter(|&it| {
        let unit = &audit.ledger.units[it];
        unit.origin != Origin::FrontMatter && unit.reading.kind != Kind::Context(Context::Legend)
    })
}
