//! What limits a rule from outside its own clause: a heading, the next sentence, or a permission nearby.

use super::rows::patterns_of;
use crate::language::{Act, Lead, Ruling, Status};
use crate::ledger::Unit;
use crate::lints::SourceFile;
use crate::shell::Pattern;

/// An exception follows its rule within so many sentences.
const EXCEPTION_REACH: usize = 12;
/// Each ban is held against each grant.
const MAX_GRANTS: usize = 400;

/// Whether the rule stands under a situation, or is followed by an exception.
pub(super) fn is_narrowed_by_context(file: &SourceFile, index: usize) -> bool {
    let (units, rules) = (&file.ledger.units, &file.rules.enforce);
    let names_situation = |title: &Unit| {
        let mut words = title.text.split(|c: char| !c.is_alphanumeric());
        let is_title = title.heading_level != 1 || !file.has_one_title;
        is_title && (title.reading.is_situation || words.any(|it| rules.is_situation(it)))
    };
    let is_exception = |next: &Unit| {
        let text = next.text.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        next.reading.status == Status::Exception
            || rules.exception_openings().any(|it| text.starts_with(it))
    };
    let own = &units[index];
    let mut above = file.ledger.near_ancestors(index).map(|it| &units[it]);
    let is_near = |it: &&Unit| it.block == own.block || it.parent == Some(index);
    let mut after = units[index + 1..].iter().take(EXCEPTION_REACH).take_while(is_near);
    let next = units.get(index + 1).filter(|it| it.parent == own.parent);
    above.any(names_situation) || after.any(is_exception) || next.is_some_and(is_exception)
}

/// "Never add a dependency without running `sync`" forbids only the omission.
pub(super) fn forbids_an_omission(unit: &Unit, act: &Act) -> bool {
    let rest = unit.text.get(act.span.end..).unwrap_or_default().to_lowercase();
    let clause = rest.split([';', '—']).next().unwrap_or_default();
    act.ruling == Ruling::Forbids
        && clause.split(" without ").skip(1).any(|it| !it.starts_with("exception"))
}

/// "Files in `src/` that are generated" are some of them, and "do not just run it" asks for more.
pub(super) fn is_partial(unit: &Unit, act: &Act) -> bool {
    let text = unit.text.to_lowercase();
    let rest = unit.text.get(act.span.start..).unwrap_or_default().to_lowercase();
    let clause = rest.split([';', '—', ',', '(']).next().unwrap_or_default();
    [" that ", " which ", " whose "].iter().any(|it| clause.contains(it))
        || ["just", "only", "merely", "simply", "blindly"].iter().any(|word| {
            ["not ", "n't ", "never "].iter().any(|it| text.contains(&[it, *word, " "].concat()))
        })
}

/// The paths that the file allows for `action`, which are exceptions to a ban on their folder.
pub(super) fn allowed_paths<'a>(
    file: &'a SourceFile,
    action: usize,
) -> impl Iterator<Item = &'a String> {
    let acts = file.ledger.units.iter().flat_map(|it| &it.acts);
    let allowed = acts.filter(move |it| it.action == action && it.ruling == Ruling::Allows);
    allowed.flat_map(|it| &it.values).take(MAX_GRANTS)
}

/// "Use `make dev` unless the user asks for another" needs no approval for `make dev`.
pub(super) fn is_a_default(unit: &Unit) -> bool {
    let text = unit.text.to_lowercase();
    unit.lead != Lead::Ask
        && text.contains(" unless ")
        && !text.contains(" before ")
        && unit.reading.frames.iter().filter(|it| !it.implied).all(|it| !it.force.forbids())
}

/// A command that the file orders, allows or shows.
pub(super) struct Grant {
    pub action: usize,
    pub line: String,
    /// It is only listed, as in a reference of commands.
    pub is_listed: bool,
}

pub(super) fn grants_of(file: &SourceFile) -> Vec<Grant> {
    let units = file.ledger.units.iter().filter(|it| it.reading.status.is_followed());
    let acts = units.flat_map(|it| &it.acts).filter(|it| !it.ruling.restricts());
    let grant = |act: &Act| {
        let (action, is_listed) = (act.action, act.ruling == Ruling::Shows);
        // Prose that only mentions an action grants nothing.
        let patterns = (act.lines.is_empty() && !is_listed).then(|| patterns_of(act, file.rules));
        let plain =
            patterns.flatten().and_then(|it| it.first().map(Pattern::examples)?.into_iter().next());
        act.lines.clone().into_iter().chain(plain).map(move |line| Grant {
            action,
            line,
            is_listed,
        })
    };
    acts.flat_map(grant).take(MAX_GRANTS).collect()
}
