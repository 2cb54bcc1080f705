//! The log of the files that each commit deleted. A long one is kept, since git takes seconds over it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::git::Question;
use crate::document;

pub(super) const GONE: [&str; 3] = ["--no-renames", "--diff-filter=D", "--name-only"];
/// A log that git gives sooner than this is not worth a file.
const WORTH_KEEPING: Duration = Duration::from_millis(150);

/// Newest first. If git fails or takes too long, the error holds what it had printed.
pub(super) fn log(root: &Path, cache: Option<&Path>) -> Result<String, String> {
    let kept = cache.map(|folder| Kept::new(root, folder));
    if let Some(log) = kept.as_ref().and_then(Kept::brought_up_to_date) {
        return Ok(log);
    }
    let started = Instant::now();
    let log = ask(root, "HEAD")?;
    if let Some(kept) = kept.filter(|_| started.elapsed() > WORTH_KEEPING)
        && let Some(head) = head_unmoved_for(root, started.elapsed())
    {
        kept.write(&head, &log);
    }
    Ok(log)
}

/// The commit that is checked out, unless another was so long ago. A log begun then may lack it.
fn head_unmoved_for(root: &Path, time: Duration) -> Option<String> {
    let then = format!("HEAD@{{{}.seconds.ago}}", time.as_secs() + 2);
    let commits = Question::ask(root, &["rev-parse", "HEAD", &then]).answer().ok()?;
    let (now, then) = commits.trim_end().split_once('\n')?;
    (now == then).then(|| now.into())
}

fn ask(root: &Path, revisions: &str) -> Result<String, String> {
    let log = ["log", "--no-show-signature", "--format=%x01%H"];
    Question::about_files(root, &log, &GONE, revisions).answer()
}

/// A file that holds a heading, a commit, and the log up to that commit. It is only a cache.
struct Kept<'a> {
    root: &'a Path,
    path: PathBuf,
    heading: String,
}

impl<'a> Kept<'a> {
    fn new(root: &'a Path, folder: &Path) -> Self {
        let path = folder.join(&document::fingerprint(root.as_os_str().as_encoded_bytes())[..16]);
        Self { root, path, heading: format!("deletions 1 {root:?}\n") }
    }

    /// `None` unless it ends at an ancestor of the commit that is checked out.
    fn brought_up_to_date(&self) -> Option<String> {
        let text = String::from_utf8(document::read_bytes(&self.path).ok()?).ok()?;
        let (commit, older) = text.strip_prefix(&self.heading)?.split_once('\n')?;
        (commit.len() >= 40 && commit.bytes().all(|it| it.is_ascii_hexdigit())).then_some(())?;
        let apart = ["rev-list", "--left-right", "--topo-order", &format!("{commit}...HEAD"), "--"];
        let apart =
            Question::ask(self.root, &apart).answer().ok().filter(|it| !it.contains('<'))?;
        let Some(head) = apart.lines().next().map(|it| it.trim_start_matches('>')) else {
            return Some(older.to_owned());
        };
        let log = ask(self.root, &format!("{commit}..{head}")).ok()? + older;
        self.write(head, &log);
        Some(log)
    }

    /// If it cannot be written, the next run asks git again.
    fn write(&self, commit: &str, log: &str) {
        let _ = self.path.parent().map(std::fs::create_dir_all);
        let _ = document::write_atomically(
            &self.path,
            [&self.heading, commit, "\n", log].concat().as_bytes(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kept_log_follows_new_commits_and_is_dropped_when_history_is_rewritten() {
        let (project, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let root = project.path();
        let git = |command: &str| {
            let settings = "-c user.name=T -c user.email=t@example.com -c commit.gpgsign=false";
            let arguments: Vec<_> = settings.split(' ').chain(command.split(' ')).collect();
            Question::ask(root, &arguments).answer().expect(command)
        };
        ["one", "two"].iter().for_each(|name| std::fs::write(root.join(name), name).unwrap());
        let _ = ["init", "add .", "commit -m a"].map(git);
        let unmoved = || head_unmoved_for(root, Duration::from_secs(600));
        assert_eq!(unmoved().as_deref(), Some(git("rev-parse HEAD").trim()));
        let _ = ["rm one", "commit -m b"].map(git);
        assert_eq!(unmoved(), None);

        let (kept, logged) =
            (Kept::new(root, cache.path()), || log(root, Some(cache.path())).unwrap());
        kept.write(git("rev-parse HEAD").trim(), "as kept");
        assert_eq!(logged(), "as kept");

        let _ = ["rm two", "commit -m c"].map(git);
        assert!(logged().ends_with("two\0as kept"), "{:?}", logged());

        git("reset --hard HEAD~");
        assert_eq!(logged(), ask(root, "HEAD").unwrap());
        kept.write("--output=x", "as kept");
        assert_eq!(logged(), ask(root, "HEAD").unwrap());
    }
}
