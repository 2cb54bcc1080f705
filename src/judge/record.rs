//! Checks each verdict of an answer against the files, and stores those that hold.

use std::cell::LazyCell;
use std::fmt;

use super::answer::{Answer, Citation, ConflictVerdict, GateVerdict};
use super::quote;
use super::request::{File, Request};
use crate::export::why_personal;
use crate::lints::quoted;
use crate::lints::secret::{masked, masked_after};
use crate::project::{ProjectError, UserFolders};
use crate::report::counted;
use crate::rules::Gate;
use crate::store::{JudgedConflict, JudgedGate, JudgedSide, Judgements, LastRead, Opinion};

const LONGEST_REASON: usize = 300;
const LONGEST_MODEL: usize = 80;

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub conflicts: usize,
    pub gates: usize,
    /// Why each verdict that was dropped was.
    pub dropped: Vec<String>,
}

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.conflicts += other.conflicts;
        self.gates += other.gates;
        self.dropped.extend(other.dropped);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [conflicts, gates] = [counted(self.conflicts, "conflict"), counted(self.gates, "gate")];
        write!(out, "{conflicts} and {gates} recorded, {} dropped", self.dropped.len())
    }
}

/// With `is_current`, the files count as judged from now on.
pub(super) fn record(
    request: &Request,
    answer: &Answer,
    model: &str,
    is_current: bool,
    user: &UserFolders,
) -> Result<Tally, ProjectError> {
    let (model, date) = (short(model, LONGEST_MODEL), request.files[0].audit.facts.today());
    let is_personal = LazyCell::new(|| {
        let mut files = request.files.iter();
        files.any(|it| why_personal(it.shown.as_ref(), &it.audit.rules.agents, user).is_some())
    });
    // A reason may retell any file of the request, and not only those that it cites.
    let opinion = |why: &Option<String>| {
        let why = match why.clone().filter(|it| !it.trim().is_empty()) {
            _ if *is_personal => "the reason is not kept, as the judge read a personal file".into(),
            Some(why) => {
                let why =
                    request.files.iter().fold(why, |why, it| masked_after(&why, &it.audit.text));
                short(&why, LONGEST_REASON)
            }
            None => "no reason was given".into(),
        };
        Opinion { why, model: model.clone(), date, dismissed: false }
    };
    let conflict = |ConflictVerdict { a, b, why }: &ConflictVerdict| {
        let [(one, first), (other, second)] = [locate(request, a, why)?, locate(request, b, why)?];
        let place = format!("{}:{} against {}:{}", one.shown, a.line, other.shown, b.line);
        let are_paired = |pair: &[std::sync::Arc<File>; 2]| {
            pair.iter().all(|it| it.name == one.name || it.name == other.name)
        };
        if one.name == other.name && first[0] == second[0] {
            return Err(format!("{place}: both quotes are of one sentence"));
        } else if one.name != other.name && !request.pairs.iter().any(are_paired) {
            return Err(format!("{place}: the request did not have these files load together"));
        }
        let sides = [side(one, &first), side(other, &second)];
        Ok(JudgedConflict { sides, opinion: opinion(why) })
    };
    let gate = |&GateVerdict { ref at, gate, stance, ref why }| {
        let (file, units) = locate(request, at, why)?;
        Ok((side(file, &units), JudgedGate { gate, stance, opinion: opinion(why) }))
    };

    let mut dropped = Vec::new();
    let conflicts = answer.conflicts.iter().flatten().map(|it| conflict(it.0.as_ref()?));
    let conflicts: Vec<_> =
        conflicts.filter_map(|it| it.map_err(|why| dropped.push(why)).ok()).collect();
    let gates = answer.gates.iter().flatten().map(|it| gate(it.0.as_ref()?));
    let gates = gates.filter_map(|it| it.map_err(|why| dropped.push(why)).ok());
    // `answer` could only loosen.
    let gates: Vec<_> = gates.filter(|it| it.1.gate > Gate::Answer).collect();
    let tally = Tally { conflicts: conflicts.len(), gates: gates.len(), dropped };
    Judgements::update(request.project(), |stored| {
        if is_current {
            mark_judged(stored, request, &model, date);
        }
        conflicts.into_iter().for_each(|it| stored.add_conflict(it));
        gates.into_iter().for_each(|(at, gate)| stored.add_gate(&at.path, at.key, gate));
    })?;
    Ok(tally)
}

fn mark_judged(stored: &mut Judgements, request: &Request, model: &str, date: jiff::civil::Date) {
    for file in &request.singles {
        let read = LastRead { model: model.into(), date, sentences: file.sentences.clone() };
        stored.set_read(&file.name, read, &file.keys);
    }
    for [one, later] in &request.pairs {
        let record = stored.files.entry(one.name.clone()).or_default();
        record.compared.insert(later.name.clone(), one.digest_with(later));
    }
}

fn locate<'a>(
    request: &'a Request,
    at: &Citation,
    why: &Option<String>,
) -> Result<(&'a File, Vec<usize>), String> {
    let path = at.path.trim_start_matches("./");
    let file = request.files.iter().find(|it| it.name == path || it.label() == path);
    let file = file.ok_or_else(|| format!("{} is not in the request", quoted(path)))?;
    let missing = || format!("{}:{}: {} is not there", file.shown, at.line, quoted(&at.quote));
    let units = quote::units(&file.audit, at.line, &at.quote, why.as_deref().unwrap_or_default());
    Ok((file, units.ok_or_else(missing)?))
}

fn side(file: &File, units: &[usize]) -> JudgedSide {
    let also = units[1..].iter().map(|&it| file.keys[it].clone()).collect();
    JudgedSide { path: file.name.clone(), key: file.keys[units[0]].clone(), also }
}

/// A judge's words as one line that is safe to commit.
fn short(text: &str, longest: usize) -> String {
    let line = Vec::from_iter(masked(text).split_whitespace()).join(" ");
    line.trim_end_matches('.').chars().take(longest).collect()
}
