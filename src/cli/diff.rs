//! `memcard diff`

use std::path::{Path, PathBuf};

use super::{Error, Format, Outcome, is_standard_stream, print, print_json, read_input, tell};
use crate::arrival::Disk;
use crate::changes::{self, Change, Unenforced, Version, VersionPair};
use crate::document::{FileError, real_path};
use crate::ledger::Reader;
use crate::project::{Project, Revision, UserFolders, named_path};
use crate::report::changes::ChangeReport;
use crate::rules::agents::Agents;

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

pub(super) fn run(arguments: &Arguments, user: &UserFolders) -> Result<Outcome, Error> {
    let project =
        Project::containing(arguments.files.last().map_or(Path::new("."), PathBuf::as_path));
    let (rules, mut errors) = (project.rules(user)?, Vec::new());
    let mut reader = Reader::new(rules.clone());
    let (versions, unenforced) = match (&arguments.since, &arguments.files[..]) {
        (Some(name), files) => since(name, files, &mut reader, &mut errors)?,
        (None, [old, new]) => {
            ([of_file(old, &rules.agents)?, of_file(new, &rules.agents)?], Unenforced::default())
        }
        (None, _) => {
            return Err(Error::Other("give two files, OLD and NEW, or --since REF".into()));
        }
    };
    let pair = VersionPair::new(versions, &project, &mut reader);
    errors.extend_from_slice(&pair.errors);
    let changes = Vec::from_iter(unenforced.changes().chain(pair.changes()));
    let report = ChangeReport::new(&changes, &errors);
    match arguments.format {
        Format::Text => print(|out| report.write(out))?,
        Format::Json => print_json(&report)?,
    }
    errors.iter().for_each(|error| tell(error));
    if !errors.is_empty() {
        return Ok(Outcome::CouldNotRun);
    }
    Ok(Outcome::passed_if(!changes.iter().any(Change::fails)))
}

fn of_file(path: &Path, agents: &Agents) -> Result<Version, Error> {
    let (text, disk) = (read_input(path)?, Disk::default());
    let disk = if is_standard_stream(path) { disk.with(path, text.into()) } else { disk };
    Ok(Version::of_file(&named_path(path), disk, agents))
}

/// `errors` gets each named file that neither version has.
fn since(
    name: &str,
    named: &[PathBuf],
    reader: &mut Reader,
    errors: &mut Vec<String>,
) -> Result<([Version; 2], Unenforced), Error> {
    let here = real_path(Path::new("."));
    // Where letter case does not count, only the real path is spelled as git has it.
    let spelled = |it: &PathBuf| if it.is_symlink() { named_path(it) } else { real_path(it) };
    let paths: Vec<_> = named.iter().map(spelled).collect();
    let comparison = Revision::find(&here, name).and_then(|it| it.compare(&paths));
    let comparison = comparison.map_err(Error::Other)?;
    for (path, name) in paths.iter().zip(named) {
        let name = name.strip_prefix(".").unwrap_or(name).to_owned();
        if !path.starts_with(&comparison.old.root) {
            errors.push(format!("{}: lies outside the repository", name.display()));
        } else if [&comparison.old, &comparison.new].iter().all(|it| it.file(path).is_none()) {
            let error = if path.is_dir() { FileError::Folder } else { FileError::Missing };
            errors.push(error(name).to_string());
        }
    }
    let unenforced = Unenforced::between(&comparison, &here, &paths, reader);
    let versions = changes::since(comparison, &here, &paths, &reader.rules().agents);
    Ok((versions.map_err(Error::Other)?, unenforced))
}
