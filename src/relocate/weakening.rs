//! Says which rules `memcard enforce` can hold less firmly once their section has moved.

use std::ops::Range;

use super::MoveError;
use crate::document::Document;
use crate::lints::enforcement::{Enforcement, Standing};
use crate::permission::Limit;
use crate::project::{Project, UserFolders};
use crate::workspace::{AuditOptions, Workspace};

/// `units` are the section's in the source, and `first` is where they start in the destination.
/// Each file comes with its text after the move.
pub(super) fn statement(
    units: Range<usize>,
    first: usize,
    [source, destination]: [(&Document, &str); 2],
    project: &Project,
    user: &UserFolders,
) -> Result<Vec<String>, MoveError> {
    let options = AuditOptions { skips_lints: true, ..AuditOptions::default() };
    let mut workspace = Workspace::open(project, user, options)?;
    let old = workspace.audit(&source.0.path, None)?.audit;
    for (file, text) in [source, destination] {
        workspace.set_overlay(&file.path, Some(text.into()));
    }
    let new = workspace.audit(&destination.0.path, None)?.audit;
    let is_held = |it: &&Enforcement| it.obstacle.is_none() && it.standing() != Standing::Advice;
    let denies = |it: &Enforcement| it.bans.iter().any(|it| it.restriction.limit == Limit::Deny);
    let weakened = units.zip(first..).filter_map(|(from, to)| {
        let (before, after) = (old.enforcement_of(from).filter(is_held)?, new.enforcement_of(to));
        let outcome = match after.filter(is_held) {
            Some(after) if denies(before) && !denies(after) => "ask, and no longer deny".into(),
            Some(_) => return None,
            None => {
                let why = after.and_then(|it| it.obstacle.or(it.why_advice()));
                format!(
                    "advice only{}",
                    why.map(|it| format!(", because {it}")).unwrap_or_default()
                )
            }
        };
        let (line, words) = (old.ledger.first_line(from) + 1, old.quoted(from));
        let (standing, when) = match before.standing() {
            Standing::Enforced => ("enforced", "; the next `memcard enforce` applies that"),
            _ => ("enforceable", ""),
        };
        Some(format!("makes the {standing} rule of line {line}, {words}, {outcome}{when}"))
    });
    Ok(weakened.collect())
}
