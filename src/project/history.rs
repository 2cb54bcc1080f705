//! What git remembers of files that are gone.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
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

impl History {
    pub fn read(root: &Path) -> Self {
        let mut history = Self { root: root.into(), ..Self::default() };
        if !root.ancestors().any(|folder| folder.join(".git").exists()) {
            return history;
        }
        let gone = ["--no-renames", "--diff-filter=D", "--name-only"];
        let staged =
            history.ask(&["diff-index", "--cached"], &gone, "HEAD").unwrap_or_else(|part| part);
        let log = ["log", "--no-show-signature", "--format=%x01%H"];
        let logged = history.ask(&log, &gone, "HEAD");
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

    /// The output of git. If it fails or takes too long, the error holds what it had printed.
    fn ask(&self, verb: &[&str], options: &[&str], revision: &str) -> Result<String, String> {
        let arguments =
            [&["-c", "core.fsmonitor=false"], verb, options, &["-z", "--relative", revision, "--"]];
        let mut command = git::command(&self.root, &arguments.concat());
        let Ok(mut child) = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn() else {
            return Err(String::new());
        };
        let ((sender, answer), stdout) = (mpsc::channel(), child.stdout.take());
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stdout.map(|mut it| it.read_to_end(&mut bytes));
            sender.send(bytes)
        });
        let bytes = answer.recv_timeout(PATIENCE).or_else(|_| {
            let _ = child.kill();
            answer.recv_timeout(PATIENCE)
        });
        let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        if child.wait().is_ok_and(|it| it.success()) { Ok(text) } else { Err(text) }
    }

    fn renamed(&self, path: &str) -> Option<String> {
        let commit = self.removals.get(path)?;
        let renames = self.renames.get(commit, || {
            let options = ["-M", "--diff-filter=R", "--name-status"];
            let listed = match commit.as_str() {
                "" => self.ask(&["diff-index", "--cached"], &options, "HEAD"),
                _ => self.ask(&["diff-tree", "-r", "--no-commit-id"], &options, commit),
            };
            let listed = listed.unwrap_or_default();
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
