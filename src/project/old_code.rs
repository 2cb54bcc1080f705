//! Finds names in the code as git remembers it.
//!
//! Searching a whole history takes minutes. A name is looked for where it is likely to be: in the
//! commit that first wrote it into the memory file, and in what the latest commits removed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::cache::DiskCache;
use super::code::names_in;
use super::git::git_within;
use super::history::{Head, is_commit};
use crate::document::{fingerprint, span_of};
use crate::memo::Memo;
use crate::rules::ecosystems::ECOSYSTEMS;

const LATEST_COMMITS: &str = "-50";
/// A longer line is minified code, or data.
const LONGEST_LINE: usize = 400;
/// Keeps a command line short enough for any system.
const NAMES_AT_ONCE: usize = 100;
/// Each commit opens with U+0001. No program that git's settings name is run.
const PATCHES: &str = "-c core.quotepath=false log --no-show-signature --no-ext-diff --no-textconv \
                       --no-color --no-prefix --relative --root --format=%x01%H -p";
const GREP: &str = "grep --no-color --no-textconv --no-line-number --no-column --no-full-name \
                    --no-recurse-submodules -z -I -F -w -B1";

/// A line of code that once held a name.
#[derive(Debug, Clone, Default)]
pub(crate) struct OldLine {
    revision: String,
    pub path: String,
    pub text: String,
    pub above: String,
}

#[derive(Debug, Default)]
pub(crate) struct OldLines {
    pub by_name: BTreeMap<String, Vec<OldLine>>,
    /// Why the search was cut short. With no git or a shallow clone, there is just less to read.
    pub fault: Option<String>,
}

#[derive(Debug)]
pub(crate) struct OldCode {
    root: PathBuf,
    cache: Option<PathBuf>,
    timeout: Duration,
    head: Head,
    /// By the arguments given to git. `None` if it ran out of time.
    answers: Memo<String, Option<Arc<str>>>,
    /// Every memory file asks about the same latest commits.
    removed: OnceLock<Removed>,
}

/// The lines that some patches remove.
#[derive(Debug, Default)]
struct Removed {
    /// The commit, path and text of each, and the line above it, as bytes of the patches.
    lines: Vec<[Range<usize>; 4]>,
    by_name: FxHashMap<CompactString, Vec<usize>>,
}

impl Removed {
    fn of(patches: &str) -> Self {
        let (mut removed, mut above) = (Self::default(), &patches[..0]);
        for line in patch_lines(patches).filter(|it| it.sign != '+') {
            if line.sign == '-' && line.text.len() < LONGEST_LINE {
                for name in names_in(line.text) {
                    removed.by_name.entry(name.into()).or_default().push(removed.lines.len());
                }
                let parts = [line.commit, line.path, line.text, above];
                removed.lines.push(parts.map(|it| span_of(patches, it)));
            }
            above = line.text;
        }
        removed
    }
}

impl OldCode {
    pub(super) fn open(root: &Path, cache: Option<&Path>, timeout: Duration) -> Self {
        let head = Head::of(root, timeout);
        let cache = cache.filter(|_| !head.is_shallow).map(Path::to_owned);
        Self {
            root: root.into(),
            cache,
            timeout,
            head,
            answers: Memo::default(),
            removed: OnceLock::new(),
        }
    }

    pub fn is_shallow(&self) -> bool {
        self.head.is_shallow
    }

    /// The lines that held each of `names`. Without the memory `file` that has them, only the
    /// latest commits are searched.
    pub fn search(&self, names: &BTreeSet<&str>, file: Option<&str>) -> OldLines {
        let mut found = OldLines::default();
        let is_whole = match &self.head.commit {
            Some(head) => self.search_from(head, names, file, &mut found).is_some(),
            None => !self.head.has_failed,
        };
        found.fault = (!is_whole).then(|| {
            let seconds = self.timeout.as_secs();
            format!(
                "git failed to search the history within {seconds} s (see `audit --git-timeout`)"
            )
        });
        found
    }

    /// `None` if time ran out.
    fn search_from(
        &self,
        head: &str,
        names: &BTreeSet<&str>,
        file: Option<&str>,
        found: &mut OldLines,
    ) -> Option<()> {
        let deadline = Instant::now() + self.timeout;
        let mut note = |name: &str, parts: [&str; 4]| {
            let [revision, path, text, above] = parts.map(String::from);
            let lines = found.by_name.entry(name.into()).or_default();
            lines.push(OldLine { revision, path, text, above });
        };
        let rest = [LATEST_COMMITS, "-U1", "--no-renames", "--diff-filter=DM", head];
        let patches = self.ask("latest", in_sources(PATCHES, &rest), deadline)?;
        let removed = self.removed.get_or_init(|| Removed::of(&patches));
        for &name in names {
            for &line in removed.by_name.get(name).into_iter().flatten() {
                let [commit, path, text, above] =
                    removed.lines[line].clone().map(|it| &patches[it]);
                note(name, [&format!("{commit}^"), path, text, above]);
            }
        }
        let Some(file) = file else { return Some(()) };
        for (commit, written) in self.first_written(head, names, file, deadline)? {
            for some in written.chunks(NAMES_AT_ONCE) {
                let rest: Vec<_> =
                    some.iter().flat_map(|it| ["-e", it]).chain([&*commit]).collect();
                let topic = format!("{commit} {file} {}", some[0]);
                let mut above = "";
                for line in self.ask(&topic, in_sources(GREP, &rest), deadline)?.lines() {
                    let (place, text) = line.split_once('\0').unwrap_or_default();
                    let path = place.get(commit.len() + 1..).unwrap_or("");
                    if text.len() < LONGEST_LINE {
                        let held = names_in(text).filter(|it| names.contains(it));
                        held.for_each(|name| note(name, [&commit, path, text, above]));
                    }
                    above = text;
                }
            }
        }
        Some(())
    }

    /// `names`, by the commit that first wrote each into `file`, or `head` if none has yet.
    fn first_written<'a>(
        &self,
        head: &str,
        names: &BTreeSet<&'a str>,
        file: &str,
        deadline: Instant,
    ) -> Option<BTreeMap<String, Vec<&'a str>>> {
        let arguments = PATCHES.split_whitespace().chain(["-U0", "--follow", head, "--", file]);
        let patches = self.ask(file, arguments.map(String::from).collect(), deadline)?;
        // `--dry-run` in the file stands for `dry_run` in the code too.
        let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        let mut oldest: BTreeMap<_, _> = names.iter().map(|it| (plain(it), head)).collect();
        for line in patch_lines(&patches).filter(|it| it.sign == '+') {
            for name in names_in(line.text) {
                oldest.entry(plain(name)).and_modify(|it| *it = line.commit);
            }
        }
        let mut groups = BTreeMap::<String, Vec<_>>::new();
        names.iter().for_each(|&it| groups.entry(oldest[&plain(it)].into()).or_default().push(it));
        Some(groups)
    }

    /// The whole file that `line` was in.
    pub fn text_around(&self, line: &OldLine) -> Option<String> {
        let object = format!("{}:./{}", line.revision, line.path);
        let output = git_within(&self.root, &["cat-file", "blob", &object], self.timeout).ok()?;
        output.is_complete().then_some(output.text)
    }

    /// Every question names its commit, so the answer is kept, in place of the last on that `topic`.
    /// A partial clone gives what it has, and then fails.
    fn ask(&self, topic: &str, arguments: Vec<String>, deadline: Instant) -> Option<Arc<str>> {
        let key = fingerprint(arguments.join("\0").as_bytes());
        self.answers.get(&key, || {
            let topic = fingerprint(topic.as_bytes());
            let cache = self.cache.as_ref().map(|it| DiskCache::new(it, &self.root, &topic));
            if let Some(text) = cache.as_ref().and_then(|it| it.text_for(&key)) {
                return Some(text.into());
            }
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            let time_left = deadline.checked_duration_since(Instant::now())?;
            let output = git_within(&self.root, &arguments, time_left).ok()?;
            // With 1, `grep` says that it found nothing.
            if let (Some(cache), 0 | 1) = (cache, output.code?) {
                cache.write(&key, &output.text);
            }
            Some(output.text.into())
        })
    }
}

/// A command that is limited to the files that can define a name.
fn in_sources(command: &str, rest: &[&str]) -> Vec<String> {
    let code = &ECOSYSTEMS.code;
    let endings = code.source.iter().map(|it| format!("*.{it}"));
    let files = endings.chain(code.samples.iter().map(|it| format!("*{it}")));
    let words = command.split_whitespace().chain(rest.iter().copied()).chain(["--"]);
    ["--no-literal-pathspecs"].into_iter().chain(words).map(String::from).chain(files).collect()
}

struct PatchLine<'a> {
    commit: &'a str,
    /// Before the change.
    path: &'a str,
    sign: char,
    text: &'a str,
}

fn patch_lines(patches: &str) -> impl Iterator<Item = PatchLine<'_>> {
    let (mut commit, mut path, mut in_header) = (&patches[..0], &patches[..0], false);
    patches.lines().filter_map(move |line| {
        if let Some(next) = line.strip_prefix('\u{1}').filter(|it| is_commit(it)) {
            commit = next;
        } else if line.starts_with("diff ") || line.starts_with("@@") {
            in_header = line.starts_with('d');
        } else if in_header {
            path = line.strip_prefix("--- ").map_or(path, str::trim_end);
        } else if let Some(sign @ ('+' | '-' | ' ')) = line.chars().next() {
            return Some(PatchLine { commit, path, sign, text: &line[1..] });
        }
        None
    })
}
