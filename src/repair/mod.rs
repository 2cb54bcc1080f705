//! Brings a memory index under its budget by moving text, never by deleting it.

pub(crate) mod cues;
mod eviction;
mod layout;
mod order;
mod outline;
mod roles;
mod shorten;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::arrival::topics;
use crate::arrival::{Budget, Disk, index_budgets};
use crate::audit::{Audit, Strictness};
use crate::document::{self, Access, Document, FileError, line_ending};
use crate::ledger::Reader;
use crate::plan::Plan;
use crate::project::{Project, ProjectError, UserFolders, named_path};
use crate::report::counted;
use crate::rules::agents::Limits;
use crate::store::{Marks, ReviewFile};
use layout::Layout;
use outline::{Outline, Shape};

/// How far under the near-budget mark a repair aims, in percent, to leave room for new entries.
const HEADROOM: usize = 10;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RepairError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error("{0}: not a memory index, such as MEMORY.md")]
    NotAnIndex(PathBuf),
    #[error("{0}: links to a file outside the index's folder")]
    Escapes(PathBuf),
    #[error("line {0} could not be kept, so nothing is changed")]
    WouldLose(usize),
    #[error("the rule on line {0} would read differently afterwards, so nothing is changed")]
    WouldChange(usize),
}

/// A repair that has not been made yet.
#[derive(Debug, Clone)]
pub(crate) struct Repair {
    /// The index last, so that its text is in the topics before it leaves.
    pub plan: Plan,
    pub fits: bool,
}

impl Repair {
    /// What to say when it does not fit.
    pub const UNFIT: &str = "its instructions and hard rules alone, with the lines that may limit \
                             them, are over budget; only their author can shorten those";

    /// Of the index as it is on disk.
    pub fn of_file(file: &Path, user: &UserFolders) -> Result<Self, RepairError> {
        let (index, project) = (Document::open(file)?, Project::containing(file));
        let (marks, mut reader) =
            (ReviewFile::open(&project)?.marks(file), Reader::new(project.rules(user)?));
        let audit = Audit::run(index.text.clone(), &marks, Strictness::Normal, &mut reader);
        Self::plan(&index, &audit, &Disk::new(user))
    }

    /// `audit` is of the text of `index`.
    pub fn plan(index: &Document, audit: &Audit, disk: &Disk) -> Result<Self, RepairError> {
        let (path, agents) = (named_path(&index.path), &audit.rules.agents);
        let agent = agents.all.iter().find(|it| it.has_index(&path));
        let limits = agent.ok_or_else(|| RepairError::NotAnIndex(index.path.clone()))?.limits;
        let topics = topics::of(&path, &audit.text, disk);
        let pointers: Vec<_> =
            topics.iter().filter(|it| !it.is_indexed).map(|it| it.pointer(disk)).collect();
        let mut steps = Vec::from_iter(
            (!pointers.is_empty())
                .then(|| format!("adds {}", counted(pointers.len(), "missing pointer"))),
        );

        let outline = Outline::of(audit);
        let with_pointers = with_pointers(&audit.text, &outline, &pointers);
        let before = fullest(&audit.text, &limits);
        let mut moved = BTreeMap::new();
        let mut text = with_pointers.clone();
        if fullest(&with_pointers, &limits).is_some_and(|it| it.percent() >= agents.near_percent) {
            let mut layout = Layout::new(&outline, audit, &pointers, limits);
            layout.reduce(audit, &topics, agents.near_percent.min(100).saturating_sub(HEADROOM));
            // With no step to take, laying it out again would only change its blank lines.
            if !layout.steps().is_empty() {
                steps.extend(layout.steps());
                (text, moved) =
                    (layout.index().replace('\n', line_ending(&audit.text)), layout.moved());
            }
        }
        if let Some(lost) = lost_line(audit, moved.values().chain([&text])) {
            return Err(RepairError::WouldLose(lost + 1));
        }
        let mut reader = Reader::new(audit.rules.clone());
        let [old, new] = [&audit.text, &text]
            .map(|it| Audit::unchecked(it.into(), &Marks::default(), &mut reader));
        if let Some(unit) = changed_rule(&old, &new) {
            return Err(RepairError::WouldChange(audit.ledger.first_line(unit) + 1));
        } else if is_futile(&old, &new, &limits) {
            return Ok(Self { plan: Plan::default(), fits: false });
        }
        let after = fullest(&text, &limits);
        steps.extend(
            before
                .zip(after.as_ref())
                .map(|(before, after)| format!("takes the index from {before} to {after}")),
        );
        let mut plan = Plan { steps, ..Plan::default() };
        for (name, addition) in moved {
            let topic = open_topic(&path, &name)?;
            plan.write(&topic, &appended(&topic.text, &addition, "\n"), Access::of(&path))?;
        }
        plan.write(index, &text, Access::EVERYONE)?;
        Ok(Self { plan, fits: after.is_none_or(|it| it.excess() == 0) })
    }
}

/// `text` with `pointers` at its end, clear of its last heading, which may be "Deprecated" or "Never".
fn with_pointers(text: &str, outline: &Outline, pointers: &[String]) -> String {
    let last = outline.entries.last();
    let needs_heading = last.is_some_and(|it| !it.under.is_empty() || it.shape != Shape::Item);
    if needs_heading && !pointers.is_empty() {
        appended(text, &format!("## More topics\n\n{}", pointers.join("\n")), "\n")
    } else {
        appended(text, &pointers.join("\n"), "")
    }
}

/// The first line of the audited index that is in none of `texts`.
fn lost_line<'a>(audit: &Audit, texts: impl Iterator<Item = &'a String>) -> Option<usize> {
    let kept: FxHashSet<_> = texts.flat_map(|it| it.split(['\r', '\n'])).map(str::trim).collect();
    let lines = &audit.ledger.lines;
    lines.non_blank(&audit.text).find(|&it| !kept.contains(audit.text[lines.span(it)].trim()))
}

/// Whether an index that is over budget would be no less so, and would lose as many hard rules.
fn is_futile(old: &Audit, new: &Audit, limits: &Limits) -> bool {
    let excess =
        |text: &str| Vec::from_iter(index_budgets(text, limits).iter().map(Budget::excess));
    let fits = |text: &str| excess(text).iter().all(|&it| it == 0);
    let hard_rules_arriving = |audit: &Audit| {
        let count = audit.ledger.units.partition_point(|it| fits(&audit.text[..it.span.end]));
        (0..count).filter(|&it| roles::of_unit(audit, it) == roles::Role::HardRule).count()
    };
    !fits(&old.text)
        && excess(&new.text).iter().zip(excess(&old.text)).all(|(&after, before)| after >= before)
        && hard_rules_arriving(new) <= hard_rules_arriving(old)
}

/// The first instruction of the `old` index that the `new` one lacks, or reads in another way.
fn changed_rule(old: &Audit, new: &Audit) -> Option<usize> {
    let kept: FxHashSet<_> = new.instructions().map(|it| new.meaning(it)).collect();
    let mut rules = old.instructions().filter(|&it| roles::of_unit(old, it).is_rule());
    rules.find(|&it| !kept.contains(&old.meaning(it)))
}

fn open_topic(index: &Path, name: &str) -> Result<Document, RepairError> {
    let path = index.with_file_name(name);
    if !index.parent().is_some_and(|folder| document::real_path(&path).starts_with(folder)) {
        return Err(RepairError::Escapes(path));
    }
    Ok(Document::open_or_unsaved(&path)?)
}

/// `text`, then `gap`, then `addition`, with the line ends of `text`.
pub(crate) fn appended(text: &str, addition: &str, gap: &str) -> String {
    if addition.is_empty() {
        return text.into();
    }
    let lead = match text {
        "" => String::new(),
        _ if text.ends_with(['\n', '\r']) => gap.into(),
        _ => format!("\n{gap}"),
    };
    text.to_owned() + &format!("{lead}{}\n", addition.trim_end()).replace('\n', line_ending(text))
}

fn fullest(text: &str, limits: &Limits) -> Option<Budget> {
    index_budgets(text, limits).into_iter().max_by_key(Budget::percent)
}

#[cfg(test)]
mod tests;
