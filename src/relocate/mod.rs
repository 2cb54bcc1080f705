//! Moves a section to another file, where it says what it said and stands under what it stood under.

mod destination;
mod labels;
mod passage;
mod receivers;
mod weakening;

use std::path::{Path, PathBuf};

use crate::arrival::{Content, Disk, imports};
use crate::audit::Audit;
use crate::document::{Access, Document, FileError, beside, real_path};
use crate::export::{Rebase, exposure, without_rejected};
use crate::ledger::{Reader, Section};
use crate::lints::quoted;
use crate::plan::Plan;
use crate::project::{CARD_ENDING, Project, ProjectError, UserFolders, named_path};
use crate::report::counted;
use crate::rules::{Gate, Tables};
use crate::store::{Mark, MarkKey, Marks, ReviewFile, SyncRecord};

#[derive(Debug, thiserror::Error)]
pub(crate) enum MoveError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Project(#[from] ProjectError),
    /// The request cannot be carried out as it is given.
    #[error("{0}")]
    Invalid(String),
    /// It could be, but would do harm.
    #[error("not moved: {0}")]
    Refused(String),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Request {
    pub source: PathBuf,
    /// Any line of the section, from 1.
    pub line: usize,
    pub destination: PathBuf,
    /// The scope of a new rule file, in patterns from the folder that it is for.
    pub paths: Vec<String>,
    /// When a new skill is to be used.
    pub description: Option<String>,
    /// Text may go from a personal file to a shared one.
    pub shares: bool,
}

/// Its steps end with who will no longer receive the section.
pub(crate) fn plan(request: &Request, user: &UserFolders) -> Result<Plan, MoveError> {
    let (source, project) =
        (Document::open(&request.source)?, Project::containing(&request.source));
    let rules = project.rules(user)?;
    check_files(request, &project, &rules, user)?;
    let destination = Document::open_or_unsaved(&request.destination)?;
    let (mut review, mut reader) = (ReviewFile::open(&project)?, Reader::new(rules.clone()));
    let old = Audit::unchecked(source.text.clone(), &review.marks(&source.path), &mut reader);
    let section = section_at(&old, request)?;
    let (span, title) = (&section.span, &old.ledger.units[section.heading].text);
    let content = Content::new(old.text.as_str().into());
    let mut tokens = imports::tokens(&content).iter().filter(|it| span.contains(&it.span.start));
    // A file in the home folder may exist on another machine only.
    let is_file =
        |path: &str| path.starts_with("~/") || beside(&real_path(&source.path), path).is_file();
    if let Some(import) = tokens.find(|it| is_file(&it.path)) {
        return Err(MoveError::Refused(format!(
            "the section imports @{}, which would not load in the same way from another file",
            import.path
        )));
    }

    let start = destination::starting_text(request, &source, &destination, title, &rules.agents)?;
    let host = Audit::unchecked(start, &review.marks(&destination.path), &mut reader);
    let moved = passage::moved(&old, &section, &host, &project.name_of(&source.path), &mut reader)?;
    check_rejected(&old, &moved, &host, request, &project)?;
    labels::check_labels(&moved.joined.text[host.text.len()..], &source, &destination)?;
    let text =
        labels::with_definitions(&moved.joined.text, host.text.len(), &without_rejected(&old));
    let text = Rebase::between(&source.path, &destination.path).text_after(&text, host.text.len());
    let rest = labels::with_definitions(&moved.rest.text, 0, &source.text);
    let joined = Audit::unchecked(text, &Marks::default(), &mut reader);

    let units = moved.units.clone();
    let (stay, leave) =
        ([&old.marks[..units.start], &old.marks[units.end..]].concat(), &old.marks[units.clone()]);
    let headings = moved.joined.marks.len().saturating_sub(host.marks.len() + leave.len());
    let arrive = [&host.marks, &vec![Mark::default(); headings], leave].concat();
    review.change(&source.path, mark_changes(&old, &moved.rest, stay));
    review.change(&destination.path, mark_changes(&host, &joined, arrive));

    let mut plan = Plan::default();
    let instructions = Vec::from_iter(old.instructions().filter(|it| units.contains(it)));
    let blocks = instructions.iter().filter(|&&it| old.gates[it].gate == Gate::Block).count();
    let hiding = exposure(&destination.path, &source.path, &rules.agents, user);
    if let Some(why) = hiding.as_ref().filter(|_| blocks > 0) {
        return Err(MoveError::Refused(format!(
            "{why}, so everyone else would lose {}",
            counted(blocks, "BLOCK rule")
        )));
    }
    plan.steps.push(format!(
        "takes {} from {} to {}: {}, with {}{}",
        quoted(title),
        source.path.display(),
        destination.path.display(),
        counted(span.len(), "byte"),
        counted(instructions.len(), "rule"),
        if blocks > 0 { format!(", {blocks} of them BLOCK") } else { String::new() },
    ));
    plan.steps.extend(moved.steps);
    plan.steps.extend(hiding.map(|why| format!("takes it from everyone else: {why}")));
    plan.write(&destination, &joined.text, Access::of(&source.path))?;
    plan.keep_marks(&review)?;
    // Last, so that the section is in its new place before it leaves.
    plan.write(&source, &rest, Access::EVERYONE)?;
    let files = [(&source, rest.as_str()), (&destination, joined.text.as_str())];
    plan.steps.extend(weakening::statement(
        units,
        host.marks.len() + headings,
        files,
        &project,
        user,
    )?);
    let change = receivers::Change {
        source: &source,
        span,
        rest: &rest,
        destination: &destination,
        joined: &joined.text,
    };
    plan.steps.extend(change.new_scope(&project, &rules));
    plan.steps.extend(change.statement(&project, &rules, user));
    Ok(plan)
}

fn check_files(
    request: &Request,
    project: &Project,
    rules: &Tables,
    user: &UserFolders,
) -> Result<(), MoveError> {
    let Request { source, destination, .. } = request;
    let invalid =
        |path: &Path, why: &str| Err(MoveError::Invalid(format!("{}: {why}", path.display())));
    if real_path(source) == real_path(destination) {
        return invalid(destination, "it is the file that holds the section");
    } else if destination.is_symlink() {
        return invalid(destination, "it is a symlink; name the file that it leads to");
    }
    let (record, _) = SyncRecord::open(project)?;
    for path in [source, destination] {
        let name = project.name_of(path);
        if project.own_file(&name).is_err() || name.split('/').any(|it| it == ".git") {
            return invalid(path, "it leads out of the project's files");
        } else if record.targets.contains_key(&name) && !rules.cards.is_empty() {
            return invalid(
                path,
                "`memcard sync` writes it, and would undo the move; name its card",
            );
        }
    }
    match exposure(source, destination, &rules.agents, user).filter(|_| !request.shares) {
        Some(why) => Err(MoveError::Refused(format!("{why}; pass --share if others may read it"))),
        None => Ok(()),
    }
}

/// Only an export leaves a card's rejected sentences out. Any other file would deliver them.
fn check_rejected(
    old: &Audit,
    moved: &passage::Moved,
    host: &Audit,
    Request { source, destination, .. }: &Request,
    project: &Project,
) -> Result<(), MoveError> {
    let is_card =
        old.rules.cards.iter().any(|it| real_path(&project.root.join(it)) == real_path(source))
            || !old.rules.agents.read(&named_path(source), &Disk::default());
    if !is_card || destination.to_string_lossy().ends_with(CARD_ENDING) {
        return Ok(());
    }
    // Among them are the headings and limits that are repeated.
    let arriving = moved.joined.ledger.units.iter().skip(host.marks.len());
    let arrives = |unit: usize| arriving.clone().any(|it| it.text == old.ledger.units[unit].text);
    match (0..moved.units.end).rfind(|&it| old.is_rejected(it) && arrives(it)) {
        Some(unit) => Err(MoveError::Refused(format!(
            "a review rejected line {}, {}, which agents would read in {}; delete it first",
            old.ledger.first_line(unit) + 1,
            old.quoted(unit),
            destination.display()
        ))),
        None => Ok(()),
    }
}

/// The innermost section that holds the line.
fn section_at(audit: &Audit, Request { source, line, .. }: &Request) -> Result<Section, MoveError> {
    let invalid = |why: &str| MoveError::Invalid(format!("{}:{line}: {why}", source.display()));
    let start = audit.ledger.lines.span(line.saturating_sub(1)).start;
    if !(1..=audit.ledger.lines.count()).contains(line) || start == audit.text.len() {
        return Err(invalid("the file has no such line"));
    }
    let section =
        audit.ledger.sections(&audit.text).into_iter().rfind(|it| it.span.contains(&start));
    section
        .ok_or_else(|| invalid("it is in no section; give the line of a heading below the title"))
}

/// Takes the marks off the units of `old`, and puts `marks` on those of `new`.
fn mark_changes(
    old: &Audit,
    new: &Audit,
    marks: Vec<Mark>,
) -> impl Iterator<Item = (MarkKey, Mark)> + use<> {
    let cleared = MarkKey::of_units(&old.ledger).into_iter().map(|key| (key, Mark::default()));
    cleared.chain(MarkKey::of_units(&new.ledger).into_iter().zip(marks))
}
