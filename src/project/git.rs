//! Runs git, and reads files as they were at a ref.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::discovery::is_memory_file;
use super::{Repository, named_path, shown_path};
use crate::document;
use crate::rules::agents::Agents;

/// Git prints the newest commits first, so a long history is cut short and not waited for.
const PATIENCE: Duration = Duration::from_secs(2);

/// One commit of the repository that a folder lies in.
pub(crate) struct Revision {
    folder: PathBuf,
    commit: String,
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    // In a partial clone git would otherwise fetch missing objects over the network.
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .arg("--literal-pathspecs")
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null());
    // A hook is told of its own repository, and these would make git take any `folder` for its top.
    if let Some(repository) = Repository::around(&document::real_path(folder)) {
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_COMMON_DIR");
        match repository.hooks_index() {
            Some(index) => command.env("GIT_INDEX_FILE", index),
            None => command.env_remove("GIT_INDEX_FILE"),
        };
    }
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

/// A git command that is running, so that another can run beside it.
pub(super) struct Question {
    git: Option<Child>,
    output: mpsc::Receiver<Vec<u8>>,
}

impl Question {
    pub fn ask(root: &Path, arguments: &[&str]) -> Self {
        let mut command = command(root, &[&["-c", "core.fsmonitor=false"], arguments].concat());
        let mut git = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok();
        let (sender, output) = mpsc::channel();
        if let Some(mut stdout) = git.as_mut().and_then(|it| it.stdout.take()) {
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = stdout.read_to_end(&mut bytes);
                sender.send(bytes)
            });
        }
        Self { git, output }
    }

    /// The answer names files from `root`, each ended by a zero byte.
    pub fn about_files(root: &Path, verb: &[&str], options: &[&str], revision: &str) -> Self {
        Self::ask(root, &[verb, options, &["-z", "--relative", revision, "--"]].concat())
    }

    /// The output of git. If it fails or takes too long, the error holds what it had printed.
    pub fn answer(self) -> Result<String, String> {
        let mut git = self.git.ok_or_else(String::new)?;
        let bytes = self.output.recv_timeout(PATIENCE).or_else(|_| {
            let _ = git.kill();
            self.output.recv_timeout(PATIENCE)
        });
        let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        if git.wait().is_ok_and(|it| it.success()) { Ok(text) } else { Err(text) }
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

    /// Those that were in the folder which `link` now leads to, and that it would have made memory files.
    pub fn memory_files_behind(
        &self,
        link: &Path,
        agents: &Agents,
    ) -> Result<Vec<PathBuf>, String> {
        let target = document::real_path(link);
        let is_wanted = |path: &PathBuf| {
            let rest = named_path(path).strip_prefix(&target).map(|it| link.join(it));
            rest.is_ok_and(|it| is_memory_file(&it, agents))
        };
        let files = self.files(&target)?.into_iter().map(|(path, _)| path);
        Ok(files.filter(is_wanted).map(|it| shown_path(&it)).collect())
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
