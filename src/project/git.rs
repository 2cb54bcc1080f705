//! Reads files as they were at a git ref.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::discovery::is_memory_file;
use crate::document;
use crate::rules::agents::Agents;

/// One commit of the repository that a folder lies in.
pub(crate) struct Revision {
    folder: PathBuf,
    commit: String,
}

pub(super) fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    // In a partial clone git would otherwise fetch missing objects over the network.
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .arg("--literal-pathspecs")
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null());
    command
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let output =
        command(folder, arguments).output().map_err(|error| format!("cannot run git: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr)
            .trim()
            .trim_start_matches("fatal: ")
            .to_owned()),
    }
}

impl Revision {
    pub fn find(folder: &Path, name: &str) -> Result<Self, String> {
        let found = git(
            folder,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
        );
        let commit = found.map_err(|why| {
            if why.is_empty() { format!("git knows no commit named `{name}`") } else { why }
        })?;
        Ok(Self {
            folder: folder.into(),
            commit: String::from_utf8_lossy(&commit).trim().to_owned(),
        })
    }

    /// The regular files at or under `path`, relative to the folder, each with its object's name.
    fn files(&self, path: &Path) -> Result<Vec<(PathBuf, String)>, String> {
        let listing = git(
            &self.folder,
            &["ls-tree", "-r", "-z", &self.commit, "--", &path.to_string_lossy()],
        )?;
        let entry = |row: &str| {
            let (about, name) = row.split_once('\t')?;
            about
                .starts_with("100")
                .then(|| (PathBuf::from(name), about.rsplit(' ').next().unwrap_or("").to_owned()))
        };
        Ok(String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect())
    }

    /// The memory files that were under the folder.
    pub fn memory_files(&self, agents: &Agents) -> Result<Vec<PathBuf>, String> {
        let files = self.files(Path::new("."))?.into_iter().map(|(path, _)| path);
        Ok(files
            .filter(|path| {
                is_memory_file(path, agents) && !super::discovery::is_in_dependency(path)
            })
            .collect())
    }

    /// `None` if there was no such file.
    pub fn text(&self, path: &Path) -> Result<Option<String>, String> {
        let Some((_, object)) = self.files(path)?.into_iter().next() else { return Ok(None) };
        let bytes = git(&self.folder, &["cat-file", "blob", &object])?;
        let bytes = document::read_limited(&bytes[..], path).map_err(|error| error.to_string())?;
        let decoded = document::decode(&bytes)
            .map_err(|why| format!("{} as it was then: {why}", path.display()))?;
        Ok(Some(decoded.0))
    }
}
