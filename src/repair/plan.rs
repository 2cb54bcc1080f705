//! Decides which entries of an index go first, which are shortened and which move out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::outline::{Entry, Outline, Shape};
use super::shorten::{Shortened, Shortener};
use crate::arrival::topics::Topic;
use crate::arrival::{Budget, index_budgets};
use crate::audit::Audit;
use crate::report::counted;
use crate::rules::agents::{Limits, Measure};
use crate::rules::{Gate, Stance};

/// Takes what has no topic of its own, and the entries for which there is no room.
const OVERFLOW: &str = "more-notes.md";

#[derive(Clone)]
struct Item {
    entry: Entry,
    is_hard: bool,
    /// The lowest is the first to leave the index.
    worth: u8,
    short: Option<Shortened>,
    is_evicted: bool,
}

impl Item {
    /// A reference link works only in the file that defines it.
    fn is_pinned(&self) -> bool {
        self.entry.text.contains("][")
            || self.entry.text.lines().any(|it| it.starts_with('[') && it.contains("]: "))
    }
}

pub(super) struct Plan<'a> {
    outline: &'a Outline,
    limits: Limits,
    items: Vec<Item>,
}

pub(super) fn is_hard_rule(audit: &Audit, unit: usize) -> bool {
    let (gating, read) = (&audit.gates[unit], &audit.ledger.units[unit]);
    let is_marked = |word: &str| audit.rules.agents.hard_markers.iter().any(|it| it == word);
    read.is_instruction() && gating.gate == Gate::Block && gating.stance == Stance::Restricts
        || read.text.split(|c: char| !c.is_alphanumeric()).any(is_marked)
}

impl<'a> Plan<'a> {
    pub fn new(outline: &'a Outline, audit: &Audit, pointers: &[String], limits: Limits) -> Self {
        let all = &audit.ledger.units;
        let is_hard = |entry: &Entry| entry.units(audit).any(|unit| is_hard_rule(audit, unit));
        let hard_frames: Vec<_> = outline.frames.iter().map(is_hard).collect();
        let mut items = Vec::new();
        for (index, entry) in outline.entries.iter().enumerate() {
            let has_content = outline
                .entries
                .get(index + 1)
                .is_some_and(|next| next.under.starts_with(&entry.under));
            if entry.text.is_empty() && has_content {
                continue;
            }
            let is_hard = is_hard(entry) || entry.under.last().is_some_and(|&it| hard_frames[it]);
            let worth = |unit: usize| {
                u8::from(all[unit].is_instruction() || all[unit].unread().is_some())
                    + u8::from(audit.gates[unit].is_gated())
            };
            let worth = entry.units(audit).map(worth).max().unwrap_or(0);
            items.push(Item {
                entry: entry.clone(),
                is_hard,
                worth,
                short: None,
                is_evicted: false,
            });
        }
        items.extend(pointers.iter().map(|it| Item {
            entry: added(it),
            is_hard: false,
            worth: 3,
            short: None,
            is_evicted: false,
        }));
        items.sort_by_key(|item| !item.is_hard);
        Self { outline, limits, items }
    }

    /// Shortens long entries; then, only if it still does not fit, moves entries out, and last of all trims hard rules.
    pub fn reduce(&mut self, audit: &Audit, topics: &[Topic], aim: usize) {
        let shortener = Shortener { audit, topics, overflow: OVERFLOW };
        let short_forms = |plan: &Self, hard: bool| {
            let items = plan.items.iter().enumerate().filter(|(_, it)| it.is_hard == hard);
            let shorten = |(index, item): (usize, &Item)| {
                let short = shortener.shorten(&item.entry, hard).filter(|_| !item.is_pinned());
                short.map(|short| (index, short))
            };
            let mut forms: Vec<_> = items.filter_map(shorten).collect();
            forms.sort_by_key(|(index, short)| {
                (short.topic.is_none(), Reverse(plan.items[*index].entry.text.len()))
            });
            forms
        };
        let shorten = |items: &mut [Item], (index, short): &(usize, Shortened)| {
            items[*index].short = Some(short.clone())
        };
        self.fewest(&short_forms(self, false), shorten, |it| {
            it.measure == Measure::Lines || it.percent() <= aim
        });
        if !self.holds(|it| it.excess() == 0) {
            let mut soft: Vec<_> = (0..self.items.len())
                .rev()
                .filter(|&it| !self.items[it].is_hard && !self.items[it].is_pinned())
                .collect();
            soft.sort_by_key(|&it| self.items[it].worth);
            self.fewest(
                &soft,
                |items, &index| items[index].is_evicted = true,
                |it| it.percent() <= aim,
            );
        }
        self.fewest(&short_forms(self, true), shorten, |it| it.excess() == 0);
    }

    /// Takes the first of `steps`, as few as it needs for every budget to be `good`.
    fn fewest<T>(
        &mut self,
        steps: &[T],
        take: impl Fn(&mut [Item], &T),
        good: impl Fn(&Budget) -> bool,
    ) {
        let after = |count: usize| {
            let mut items = self.items.clone();
            steps[..count].iter().for_each(|step| take(&mut items, step));
            Self { items, ..*self }
        };
        let count =
            Vec::from_iter(0..steps.len()).partition_point(|&count| !after(count).holds(&good));
        *self = after(count);
    }

    fn holds(&self, good: impl Fn(&Budget) -> bool) -> bool {
        index_budgets(&self.index(), &self.limits).iter().all(good)
    }

    pub fn index(&self) -> String {
        let staying = self.items.iter().filter(|it| !it.is_evicted);
        let as_shown = |item: &Item| Entry {
            text: item.short.as_ref().map_or(&item.entry.text, |it| &it.text).clone(),
            ..item.entry.clone()
        };
        let mut entries: Vec<_> = staying.map(as_shown).collect();
        let link = format!("- [More entries]({OVERFLOW})");
        if self.items.iter().any(|it| it.is_evicted)
            && !entries.iter().any(|it| it.text.starts_with(&link))
        {
            entries.push(added(&format!(
                "{link} - the rest of this index; read it when nothing here answers"
            )));
        }
        self.outline.render(&self.outline.head, &entries)
    }

    /// What to add to each topic, by its name.
    pub fn moved(&self) -> BTreeMap<String, String> {
        let mut by_topic: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for item in self.items.iter().filter(|it| it.is_evicted || it.short.is_some()) {
            let topic =
                item.short.as_ref().filter(|_| !item.is_evicted).and_then(|it| it.topic.as_deref());
            by_topic.entry(topic.unwrap_or(OVERFLOW)).or_default().push(&item.entry);
        }
        by_topic
            .into_iter()
            .map(|(name, entries)| (name.into(), self.outline.render("## From the index", entries)))
            .collect()
    }

    pub fn steps(&self) -> Vec<String> {
        let count =
            |is_counted: fn(&Item) -> bool| self.items.iter().filter(|it| is_counted(it)).count();
        let entries =
            |count: usize| format!("{count} entr{}", if count == 1 { "y" } else { "ies" });
        let (hard, short, evicted) = (
            count(|it| it.is_hard),
            count(|it| it.short.is_some() && !it.is_evicted),
            count(|it| it.is_evicted),
        );
        let steps = [
            (hard, format!("puts {} first", counted(hard, "hard rule"))),
            (short, format!("moves the detail of {} into topic files", entries(short))),
            (evicted, format!("moves {} to {OVERFLOW}", entries(evicted))),
        ];
        steps.into_iter().filter(|(count, _)| *count > 0).map(|(_, step)| step).collect()
    }
}

fn added(line: &str) -> Entry {
    Entry { shape: Shape::Item, span: 0..0, text: line.into(), under: Vec::new() }
}
