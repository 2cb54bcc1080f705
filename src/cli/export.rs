//! `memcard export`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::{print_verbatim, tell_lines};
use super::{Error, Outcome, Today, is_standard_stream, read_input, tell};
use crate::document::{optional, read_bytes, real_path, text_of};
use crate::export::{Agent, Placement, Rendered, TagStyle, Target, clipboard, scope_in};
use crate::project::{Facts, Project, UserFolders, named_path, shown_path};
use crate::report::counted;
use crate::rules::Named;
use crate::store::{ReviewFile, StateFolder};
use crate::workspace::{AuditOptions, Workspace};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The card or memory file, or - for standard input
    file: PathBuf,
    /// Which file to write in the working folder, unless -o or --clipboard is given
    #[arg(long, value_enum, value_name = "AGENT")]
    to: Option<Agent>,
    /// Write here instead; - is standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Copy to the clipboard
    #[arg(long)]
    clipboard: bool,
    /// How gates are written: short tags, none, or full metadata
    #[arg(long, default_value = "tags", value_parser = style_parser())]
    style: TagStyle,
    /// Replace a target that differs, after backing it up
    #[arg(long)]
    overwrite: bool,
    /// Export despite high findings
    #[arg(long)]
    allow_findings: bool,
    /// Export a personal or git-ignored file to one that is shared
    #[arg(long)]
    share: bool,
    /// Start CLAUDE.md with an import of the AGENTS.md that it would hide
    #[arg(long)]
    import_agents: bool,
    /// Write nothing; exit 1 if the target is out of date
    #[arg(long, conflicts_with = "clipboard")]
    check: bool,
    #[command(flatten)]
    today: Today,
}

fn style_parser() -> impl TypedValueParser<Value = TagStyle> {
    PossibleValuesParser::new(TagStyle::ALL.iter().map(|style| style.name()))
        .map(|name| TagStyle::from_name(&name).unwrap_or_default())
}

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    if arguments.to.is_none() && arguments.output.is_none() && !arguments.clipboard {
        return Err(Error::Other(
            "say where to export: --to claude, --to agents or another agent, -o PATH or --clipboard".into(),
        ));
    }
    let project = Project::containing(&arguments.file);
    let text = read_input(&arguments.file)?;
    let scope = scope_in(
        &real_path(Path::new(".")),
        &named_path(&arguments.file),
        &text,
        &*project.agents(user)?,
    );
    let named = arguments.to.map(|it| it.path(Path::new(""), &arguments.file, &scope));
    let path = arguments.output.as_deref().or(named.as_deref().filter(|_| !arguments.clipboard));
    let file = path.filter(|path| !is_standard_stream(path));
    // The target may be the source or an import, and must not change after those are read.
    let existing = file.map(|path| optional(read_bytes(path))).transpose()?.flatten();
    let is_source = file.is_some_and(|it| real_path(it) == real_path(&arguments.file));
    let text = match existing.as_ref().filter(|_| is_source) {
        Some(bytes) => text_of(bytes, &arguments.file)?,
        None => text,
    };
    let options = AuditOptions { facts: Facts::new(arguments.today.date), ..Default::default() };
    let workspace = Workspace::open(&project, user, options)?;
    let marks = ReviewFile::open(&project)?.marks(&arguments.file);
    let place = Some(arguments.file.as_path()).filter(|it| !is_standard_stream(it));
    let source = workspace.audit_text(text, place, &marks);

    let placement = file.or(named.as_deref()).map(|target| Placement {
        source: &arguments.file,
        target,
        agent: arguments.to.or(Agent::of(target)),
        imports_hidden: arguments.import_agents,
        user,
    });
    let rendered = Rendered::placed(&source, arguments.style, placement);
    let target = file.map(|path| Target::new(path, existing, &arguments.file, &source.text));
    if arguments.check {
        return check(target.as_ref(), &rendered);
    }
    if let Some(target) = &target {
        refuse_unnamed(target, arguments)?;
    }
    if !confirmed(arguments, &rendered, target.as_ref()) {
        return Ok(Outcome::Failed);
    }
    rendered.notes.iter().for_each(|note| tell(note));
    list_grants(&arguments.file, &rendered.grants);
    if let Some(hiding) = rendered.hiding().filter(|_| target.is_some()) {
        tell(&format!(
            "warning: {hiding}; --import-agents writes a CLAUDE.md that imports the one beside it"
        ));
    }
    match &target {
        Some(target) => write_file(target, &rendered, user)?,
        None if path.is_some() => print_verbatim(rendered.text())?,
        None => {}
    }
    if arguments.clipboard {
        let route = clipboard::route(&project.configs(user)?);
        let delivery = clipboard::copy(rendered.text(), route);
        tell(
            delivery.map_err(|why| Error::Other(format!("{why}; use -o FILE or -o -")))?.describe(),
        );
    }
    Ok(Outcome::Passed)
}

fn list_grants(file: &Path, grants: &[String]) {
    grants.iter().for_each(|grant| tell(&format!("unreviewed grant, left untagged: {grant}")));
    if !grants.is_empty() {
        tell(&format!(
            "{} exported as written. To tag one, so that the agent asks first, accept it in \
             `memcard {}`, or write [BLOCK] or [VERIFY FIRST] after it",
            counted(grants.len(), "grant"),
            file.display()
        ));
    }
}

fn check(target: Option<&Target>, rendered: &Rendered) -> Result<Outcome, Error> {
    let target =
        target.ok_or_else(|| Error::Other("--check needs a file to compare with".into()))?;
    if target.holds(rendered.text()) {
        tell(&format!("{} is up to date", target.path.display()));
        return Ok(Outcome::Passed);
    }
    let state = if show_diff(target, rendered) { "is out of date" } else { "does not exist" };
    tell(&format!("{} {state}", target.path.display()));
    Ok(Outcome::Failed)
}

/// Some targets are written only when the person has typed their real name.
fn refuse_unnamed(target: &Target, arguments: &Arguments) -> Result<(), Error> {
    let path = target.path.display();
    if let Some(real) = &target.links_to {
        let real = real.display();
        return Err(Error::Other(format!(
            "{path} is a symlink to {real}; to write that file, name it: -o {real}"
        )));
    }
    if (target.is_source || target.is_import) && arguments.output.is_none() {
        let relation =
            if target.is_source { "is the source itself" } else { "is imported by the source" };
        return Err(Error::Other(format!(
            "{path} {relation}; to write it anyway, name it: -o {path}"
        )));
    }
    Ok(())
}

/// Says what still needs a flag, if anything does.
fn confirmed(arguments: &Arguments, rendered: &Rendered, target: Option<&Target>) -> bool {
    let mut confirmed = true;
    if arguments.allow_findings {
        rendered.changed_meanings.iter().for_each(|change| tell(change));
    } else if let Some(objection) = rendered.objection() {
        rendered.grounds(&arguments.file).iter().for_each(|it| tell(it));
        tell(&format!("not exported: {objection}; resolve that, or pass --allow-findings"));
        confirmed = false;
    }
    if let Some(exposure) =
        rendered.exposure.as_ref().filter(|_| target.is_some() && !arguments.share)
    {
        tell(&format!("not exported: {exposure}; pass --share if others may read it"));
        confirmed = false;
    }
    if let Some(target) =
        target.filter(|target| !arguments.overwrite && show_diff(target, rendered))
    {
        tell(&format!(
            "not exported: {} exists and differs; pass --overwrite to replace it",
            target.path.display()
        ));
        confirmed = false;
    }
    confirmed
}

fn show_diff(target: &Target, rendered: &Rendered) -> bool {
    let Some(diff) = target.diff(rendered.text()) else { return false };
    tell_lines(&diff);
    true
}

fn write_file(target: &Target, rendered: &Rendered, user: &UserFolders) -> Result<(), Error> {
    // Through a linked folder, this names the real file.
    let real = shown_path(&target.path);
    let path = real.display();
    match target.write(rendered, &StateFolder(user.state.clone()))? {
        Some(backup) => tell(&format!("wrote {path}; its old content is in {}", backup.display())),
        None if target.holds(rendered.text()) => tell(&format!("{path} is already up to date")),
        None => tell(&format!("wrote {path}")),
    }
    Ok(target.keep_marks(rendered)?)
}
