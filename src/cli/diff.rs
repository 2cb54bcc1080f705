//! `memcard diff`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Error, Format, Outcome, print, print_json, read_input, tell};
use crate::arrival::imports;
use crate::audit::{Audit, Rigour};
use crate::changes::{self, Change};
use crate::document;
use crate::ledger::Reader;
use crate::project::{self, Project, Revision, UserFolders, shown_path};
use crate::report::changes::ChangeReport;
use crate::store::Marks;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// OLD and NEW; or, with --since, the files to compare (default: all memory files here)
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Compare the working files with this git commit, branch or tag
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

/// Some files, each as its path and its text.
type Version = Vec<(PathBuf, String)>;

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    let mut errors = Vec::new();
    let versions = match (&arguments.since, &arguments.files[..]) {
        (Some(name), files) => since(name, files, user, &mut errors)?,
        (None, [old, new]) => {
            [vec![(old.clone(), read_input(old)?)], vec![(new.clone(), read_input(new)?)]]
        }
        (None, _) => {
            return Err(Error::Other("give two files, OLD and NEW, or --since REF".into()));
        }
    };
    let project =
        Project::containing(arguments.files.last().map_or(Path::new("."), PathBuf::as_path));
    let mut reader = Reader::new(project.rules(user)?);
    // Review marks are left out: they are of the present, and would hide what the text did.
    let audits = versions.map(|version| {
        let audit = |(path, text): (PathBuf, String)| {
            (
                shown_path(&path).to_string_lossy().into_owned(),
                Audit::run(text, &Marks::default(), Rigour::Normal, &mut reader),
            )
        };
        version.into_iter().map(audit).collect::<Vec<_>>()
    });
    let [old, new] = audits
        .each_ref()
        .map(|files| files.iter().map(|(path, audit)| (path.as_str(), audit)).collect::<Vec<_>>());
    let changes = changes::between(&old, &new);
    let report = ChangeReport::new(&changes, &errors);
    match arguments.format {
        Format::Text => print(|out| report.write(out))?,
        Format::Json => print_json(&report)?,
    }
    errors.iter().for_each(|error| tell(error));
    if !errors.is_empty() {
        return Ok(Outcome::CouldNotRun);
    }
    Ok(Outcome::passed_if(!changes.iter().any(Change::loses_protection)))
}

/// The files as they were at `name`, and as they are. `errors` says why any is left out.
fn since(
    name: &str,
    named: &[PathBuf],
    user: &UserFolders,
    errors: &mut Vec<String>,
) -> Result<[Version; 2], Error> {
    let here = Path::new(".");
    let revision = Revision::find(here, name).map_err(Error::Other)?;
    let named: BTreeSet<PathBuf> = named.iter().map(|path| shown_path(path)).collect();
    let (mut paths, project) = (named.clone(), Project::containing(here));
    let mut once_linked = Vec::new();
    if named.is_empty() {
        let agents = project.agents(user)?;
        let found = project::search(here, &agents, false, None);
        found.warnings().for_each(|it| tell(&it));
        errors.extend(found.errors);
        paths.extend(found.files.iter().map(|path| shown_path(path)));
        let then = revision.memory_files(&agents).map_err(Error::Other)?;
        paths.extend(then.by_name);
        once_linked = then.behind_links;
    }
    let (mut old, mut new, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    while let Some(path) = paths.pop_first() {
        if !seen.insert(path.clone()) {
            continue;
        }
        // Git stores a link, not its text: the file it leads to is compared instead.
        let target = path.is_symlink().then(|| document::real_path(&path));
        let now = match target {
            Some(_) => Ok(None),
            // Its folder has become a link, and the file is compared under its real name.
            None if shown_path(&path) != path => Ok(None),
            None => document::optional(document::read_text(&path)).map_err(|it| it.to_string()),
        };
        let then = revision.text(&path);
        let imported = [&now, &then]
            .into_iter()
            .flatten()
            .flatten()
            .flat_map(|text| imports::reachable(&path, text, Some(&project.root)));
        let followed = imported
            .filter(|it| it.extension().is_some_and(|it| it == "md"))
            .chain(target.clone().filter(|it| it.starts_with(&project.root)));
        paths.extend(followed.map(|it| shown_path(&it)).collect::<Vec<_>>());
        match (then, now) {
            (Ok(None), Ok(None)) if named.contains(&path) && target.is_none() => {
                errors.push(document::FileError::Missing(path).to_string())
            }
            (Ok(then), Ok(now)) => {
                old.extend(then.map(|text| (path.clone(), text)));
                new.extend(now.map(|text| (path, text)));
            }
            // One version alone would pass for rules added or removed.
            (_, Err(error)) | (Err(error), _) => errors.push(error),
        }
    }
    // These may still be there, but no link makes memory files of them now.
    for path in once_linked.into_iter().filter(|it| seen.insert(it.clone())) {
        match revision.text(&path) {
            Ok(then) => old.extend(then.map(|text| (path, text))),
            Err(error) => errors.push(error),
        }
    }
    if old.is_empty() && new.is_empty() && errors.is_empty() {
        return Err(Error::Other(format!("there are no memory files here, now or at `{name}`")));
    }
    Ok([old, new])
}
