//! What git remembers of files that are gone.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::git;
use super::memo::Memo;

/// Git prints the newest commits first, so a long history is cut short and not waited for.
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_RENAMES: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Fate {
    Deleted,
    /// It now exists under this name.
    Renamed(String),
}

#[derive(Debug, Default)]
pub(super) struct History {
    root: PathBuf,
    /// Each path that went, with the last commit that took it. "" stands for the staging area.
    removals: BTreeMap<String, String>,
    /// Every commit was read, so a path that is not among the removals was never there.
    pub is_whole: bool,
    renames: Memo<String, Arc<BTreeMap<String, String>>>,
}

/// A git command that is running, so that another can run beside it.
struct Question {
    git: Option<Child>,
    output: mpsc::Receiver<Vec<u8>>,
}

impl Question {
    /// The output of git. If it fails or takes too long, the error holds what it had printed.
    fn answer(self) -> Result<String, String> {
        let mut git = self.git.ok_or_else(String::new)?;
        let bytes = self.output.recv_timeout(PATIENCE).or_else(|_| {
            let _ = git.kill();
            self.output.recv_timeout(PATIENCE)
        });
        let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        if git.wait().is_ok_and(|it| it.success()) { Ok(text) } else { Err(text) }
    }
}

/// Whether `git` is the folder of a new repository, which has no history to ask about.
fn has_no_commit(git: &Path) -> bool {
    let head = crate::document::read_text(&git.join("HEAD")).unwrap_or_default();
    let branch = head.trim_end().strip_prefix("ref: ");
    branch.is_some_and(|it| [it, "packed-refs", "reftable"].iter().all(|it| !git.join(it).exists()))
}

impl History {
    pub fn read(root: &Path) -> Self {
        let mut history = Self { root: root.into(), ..Self::default() };
        let git = root.ancestors().map(|folder| folder.join(".git")).find(|it| it.exists());
        if git.is_none_or(|it| has_no_commit(&it)) {
            return history;
        }
        let gone = ["--no-renames", "--diff-filter=D", "--name-only"];
        let log = ["log", "--no-show-signature", "--format=%x01%H"];
        let logged = history.ask(&log, &gone, "HEAD");
        let staged = history.ask(&["diff-index", "--cached"], &gone, "HEAD");
        let (logged, staged) = (logged.answer(), staged.answer().unwrap_or_else(|part| part));
        history.is_whole =
            logged.as_ref().is_ok_and(|it| !it.is_empty()) && !root.join(".git/shallow").exists();
        let logged = logged.unwrap_or_else(|part| part);
        let mut commit = "";
        for field in
            staged.split('\0').chain(logged.split('\0')).map(|it| it.trim_start_matches('\n'))
        {
            match field.strip_prefix('\u{1}') {
                Some(next) => commit = next,
                None => drop(history.removals.entry(field.into()).or_insert(commit.into())),
            }
        }
        history
    }

    fn ask(&self, verb: &[&str], options: &[&str], revision: &str) -> Question {
        let arguments =
            [&["-c", "core.fsmonitor=false"], verb, options, &["-z", "--relative", revision, "--"]];
        let mut command = git::command(&self.root, &arguments.concat());
        let mut git = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok();
        let (sender, output) = mpsc::channel();
        if let Some(mut stdout) = git.as_mut().and_then(|it| it.stdout.take()) {
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = stdout.read_to_end(&mut bytes);
                sender.send(bytes)
            });
        }
        Question { git, output }
    }

    fn renamed(&self, path: &str) -> Option<String> {
        let commit = self.removals.get(path)?;
        let renames = self.renames.get(commit, || {
            let options = ["-M", "--diff-filter=R", "--name-status"];
            let listed = match commit.as_str() {
                "" => self.ask(&["diff-index", "--cached"], &options, "HEAD"),
                _ => self.ask(&["diff-tree", "-r", "--no-commit-id"], &options, commit),
            };
            let listed = listed.answer().unwrap_or_default();
            let fields: Vec<_> = listed.split('\0').collect();
            Arc::new(fields.chunks_exact(3).map(|it| (it[1].into(), it[2].into())).collect())
        });
        renames.get(path).cloned()
    }

    pub fn fate(&self, path: &str, exists: impl Fn(&str) -> bool) -> Option<Fate> {
        // `0` is the character after `/`.
        let contents =
            self.removals.range(format!("{path}/")..format!("{path}0")).map(|it| &it.0[..]);
        let ends = match self.removals.contains_key(path) {
            true => [path, path],
            false => [contents.clone().next()?, contents.max()?],
        };
        // A folder went where its first and last files both went.
        let [first, last] = ends.map(|file| {
            let names = std::iter::successors(self.renamed(file), |name| self.renamed(name));
            let now = names.take(MOST_RENAMES).find(|name| exists(name))?;
            now.strip_suffix(&file[path.len()..]).map(String::from)
        });
        Some(first.filter(|it| Some(it) == last.as_ref()).map_or(Fate::Deleted, Fate::Renamed))
    }
}
