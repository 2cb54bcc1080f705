//! Finds the lines of a card that a target has edited or moved, and that therefore leave their place.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{self, Edit, Line};
use crate::export::{FrontMatter, Rebase};
use crate::ledger::tag::LEGEND;

/// An added line that is this like one that has gone is a later form of it, wherever it stands.
const MIN_LIKENESS: f64 = 0.5;
/// Where more neighbouring lines than this give way to unlike ones, the text was not edited but lost.
const MAX_REWORDED: usize = 3;

/// Why a line, counted from 1, cannot be taken.
#[derive(Debug, thiserror::Error)]
pub(super) enum Obstacle {
    #[error("line {0} is front matter, which is made from the card's")]
    FrontMatter(usize),
    #[error("line {0} replaces or moves one that has changed in the card too")]
    ChangedTwice(usize),
    #[error("line {0} replaces or moves one that the card imports, or has in another form")]
    Imported(usize),
    #[error("line {0} stands where {1} other lines stood, and may or may not replace them")]
    Unclear(usize, usize),
    #[error("line {0} would not mean the same in the card, or would change a rule there")]
    Meaning(usize),
    #[error("line {0} would leave a code block as neither file has it")]
    Code(usize),
    #[error("line {0} stands elsewhere in the card, and no record says which file moved it")]
    Repeated(usize),
    #[error("line {0} holds a sentence that a review rejected, beside others")]
    Rejected(usize),
    #[error("that would bring back a sentence that a review of the card rejected")]
    Revived,
}

/// The forms of one text.
pub(super) struct Versions<'a> {
    /// The card.
    pub own: Vec<Line<'a>>,
    /// The target.
    pub theirs: Vec<Line<'a>>,
    /// For each line of the target, and of the export, the line of the card that it is.
    pub places: Vec<Option<usize>>,
    origins: Vec<Option<usize>>,
    exported: Vec<Line<'a>>,
    /// How many lines of the export are front matter.
    front: usize,
}

/// A line of the card that leaves.
pub(super) struct Departure {
    /// Its place among the card's lines.
    pub own: usize,
    exported: usize,
    /// It is among the added lines, word for word.
    pub is_moved: bool,
}

/// An added line that may be what a line of the record became.
struct Candidate<'v, 'a> {
    at: usize,
    new: &'v Line<'a>,
    is_same: bool,
    is_in_place: bool,
    score: f64,
}

impl<'a> Versions<'a> {
    /// `wanted` is the export of `card` for this target, which did `rebase` to its links.
    pub fn new(card: &'a str, target: &'a str, wanted: &'a str, rebase: &Rebase) -> Self {
        let [own, theirs, exported] = [card, target, wanted].map(edits::lines);
        let origins = edits::matched(&exported, &edits::lines(&rebase.text(card)));
        // By way of the export, so that it agrees with the edits on which line has moved.
        let places = edits::matched(&theirs, &exported).iter().map(|&it| origins[it?]).collect();
        let front = exported.len() - edits::lines(FrontMatter::of(wanted).body).len();
        Self { own, theirs, places, origins, exported, front }
    }

    /// By their place in the `written` record. A line that was only deleted in the target stays.
    pub fn departures(
        &self,
        written: &[String],
        edits: &[Edit],
    ) -> Result<BTreeMap<usize, Departure>, Obstacle> {
        let [in_target, in_export] =
            [&self.theirs, &self.exported].map(|it| edits::surviving(written, it));
        let legend = edits::fingerprints(LEGEND);
        let gone = Vec::from_iter((0..written.len()).filter(|&it| {
            let is_front = in_export[it].is_some_and(|it| it < self.front);
            in_target[it].is_none() && !is_front && !legend.contains(&written[it])
        }));
        let later_forms = self.later_forms(&gone, written, &in_export, edits);
        let mut departures = BTreeMap::new();
        for run in gone.chunk_by(|one, next| one + 1 == *next) {
            let here = edits.iter().filter(|it| run.iter().any(|at| it.replaced.contains(at)));
            let here = Vec::from_iter(here.flat_map(|it| self.added(it)));
            let forms = Vec::from_iter(run.iter().map(|it| later_forms.get(it).copied()));
            if here.is_empty() && !forms.iter().flatten().any(|it| it.has_words()) {
                continue;
            }
            let words: FxHashSet<_> =
                here.iter().flat_map(|it| it.bare.split_whitespace()).collect();
            let mut dropped = 0;
            for (&at, form) in run.iter().zip(forms) {
                let Some(new) = form.or(here.first().copied()) else { continue };
                let exported = in_export[at].ok_or(Obstacle::ChangedTwice(new.number + 1))?;
                let own = self.origins[exported].ok_or(Obstacle::Imported(new.number + 1))?;
                let old = &self.exported[exported];
                let is_wrapped = old.bare.split_whitespace().all(|it| words.contains(it));
                dropped += usize::from(form.is_none() && !is_wrapped && old.has_words());
                let is_moved = form.is_some_and(|it| it.fingerprint == written[at]);
                departures.insert(at, Departure { own, exported, is_moved });
            }
            if dropped > here.len().min(MAX_REWORDED) {
                return Err(Obstacle::Unclear(here[0].number + 1, dropped));
            }
        }
        Ok(departures)
    }

    /// For each line of the record that has `gone`, the added line that it became. No added line
    /// with words stands for two, or a rule could leave the card for one that merely looks like it.
    fn later_forms(
        &self,
        gone: &[usize],
        written: &[String],
        in_export: &[Option<usize>],
        edits: &[Edit],
    ) -> FxHashMap<usize, &Line<'a>> {
        let copies: FxHashSet<_> =
            edits.iter().flat_map(|it| self.added(it)).map(|it| &it.fingerprint).collect();
        let mut pairs = Vec::new();
        for (&at, edit) in gone.iter().flat_map(|at| edits.iter().map(move |edit| (at, edit))) {
            // One that is there word for word needs no likeness.
            let old = in_export[at].filter(|_| !copies.contains(&written[at]));
            for new in self.added(edit) {
                let is_same = new.fingerprint == written[at];
                let score = old.map_or(0.0, |it| likeness(&self.exported[it], new));
                if is_same || score >= MIN_LIKENESS {
                    pairs.push(Candidate {
                        at,
                        new,
                        is_same,
                        is_in_place: edit.replaced.contains(&at),
                        score,
                    });
                }
            }
        }
        let rank = |it: &Candidate| (it.is_same, it.is_in_place);
        pairs.sort_by(|a, b| rank(b).cmp(&rank(a)).then(b.score.total_cmp(&a.score)));
        let (mut chosen, mut used) = (FxHashMap::default(), FxHashSet::default());
        for pair in &pairs {
            let is_shared = pair.is_same && !pair.new.has_words();
            if !chosen.contains_key(&pair.at) && (used.insert(pair.new.number) || is_shared) {
                chosen.insert(pair.at, pair);
            }
        }
        // A line from elsewhere that is like several may be none of them.
        let unpaired = pairs.iter().filter(|it| !chosen.contains_key(&it.at));
        let doubtful: FxHashSet<_> = unpaired.map(|it| it.new.number).collect();
        let is_sure =
            |it: &&Candidate| it.is_same || it.is_in_place || !doubtful.contains(&it.new.number);
        chosen.into_values().filter(is_sure).map(|it| (it.at, it.new)).collect()
    }

    /// An added line with the tags that the card gave its earlier form, in place of those that the
    /// export gave it. In the card, those would pass for a person's choice.
    pub fn with_own_tags(
        &self,
        new: &Line,
        edit: &Edit,
        departures: &BTreeMap<usize, Departure>,
    ) -> String {
        let mut text = new.text.to_owned();
        if new.text == new.bare {
            return text;
        }
        let scored = departures.values().map(|it| (likeness(&self.own[it.own], new), it));
        let likest = scored.filter(|it| it.0 >= MIN_LIKENESS).max_by(|a, b| a.0.total_cmp(&b.0));
        let in_place = departures.range(edit.replaced.clone()).map(|it| it.1);
        let earlier = Vec::from_iter(likest.map(|it| it.1).into_iter().chain(in_place));
        for (tag, written) in Vec::from_iter(new.tags()).into_iter().rev() {
            let gave_it =
                |it: &&&Departure| self.exported[it.exported].tags().any(|it| it.1 == written);
            let Some(earlier) = earlier.iter().find(gave_it) else { continue };
            let Range { start, end } = tag.span;
            match self.own[earlier.own].tags().find(|it| it.0.gate == tag.gate) {
                Some((_, own)) => text.replace_range(start..end, own),
                None => {
                    text.replace_range(start - usize::from(text[..start].ends_with(' '))..end, "")
                }
            }
        }
        text
    }

    pub fn added(&self, edit: &Edit) -> impl Iterator<Item = &Line<'a>> {
        edit.added.iter().map(|&it| &self.theirs[it])
    }
}

fn likeness(old: &Line, new: &Line) -> f64 {
    strsim::sorensen_dice(&old.bare, &new.bare)
}
