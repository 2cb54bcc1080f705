//! The names that a project's code and settings hold today.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::tree::{Tree, split};
use crate::document::{self, span_of};
use crate::rules::ecosystems::ECOSYSTEMS;

/// The search stops here, and can then prove no absence.
const MAX_MEGABYTES: u64 = 64;
/// A larger file that is not source code is data.
const MAX_SETTINGS_BYTES: u64 = 128 << 10;

#[derive(Debug, Default)]
pub(crate) struct Code {
    files: Vec<String>,
    /// Each name, with the first of `files` that holds it outside a remark, if any does.
    names: FxHashMap<CompactString, Option<usize>>,
    /// One whose files are not among them, as when it was never fetched.
    pub unread_submodule: Option<String>,
    /// Why some of the code was not read.
    pub fault: Option<String>,
}

impl Code {
    /// A file that holds `name` outside a comment.
    pub fn find(&self, name: &str) -> Option<&str> {
        Some(&self.files[(*self.names.get(name)?)?])
    }

    /// The same, or it stands in a remark. Those are found by a pattern, which may be wrong.
    pub fn may_hold(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    fn read(tree: &Tree) -> Self {
        let (mut code, mut total) = (Self { fault: tree.limit(), ..Self::default() }, 0);
        let is_read = |folder: &&String| {
            tree.files().any(|it| it.strip_prefix(*folder).is_some_and(|it| it.starts_with('/')))
        };
        code.unread_submodule = tree.submodules().iter().find(|it| !is_read(it)).cloned();
        let (sources, others): (Vec<_>, Vec<_>) = tree.files().partition(|it| is_source(it));
        for path in sources.into_iter().chain(others.into_iter().filter(|it| may_be_settings(it))) {
            let (file, is_source) = (tree.root().join(path), is_source(path));
            let size = file.metadata().map_or(0, |it| it.len());
            if !is_source && size > MAX_SETTINGS_BYTES || tree.ignores(path, false) {
                continue;
            }
            total += size;
            if total > MAX_MEGABYTES << 20 {
                code.fault = Some(format!("only {MAX_MEGABYTES} MB of the code is searched"));
                break;
            }
            let bytes = document::read_bytes(&file);
            match bytes.as_ref().map(|it| (it, document::decode(it))) {
                Ok((_, Ok((text, _)))) => code.add(path, &text, is_source),
                // Names are ASCII, so a zero byte in a string, or the like, hides none.
                Ok((bytes, Err(_))) if is_source => {
                    code.add(path, &String::from_utf8_lossy(bytes).replace('\0', ""), true)
                }
                Err(why) if is_source => code.fault = Some(format!("{path} cannot be read: {why}")),
                _ => {}
            }
        }
        code
    }

    fn add(&mut self, path: &str, text: &str, is_source: bool) {
        let syntax = ECOSYSTEMS.code.remarks.iter().find(|it| it.0.has(ending(path)));
        let is_string = |it: &str| {
            it.starts_with(['"', '\'', '`']) && !it.starts_with("\"\"\"") && !it.starts_with("'''")
        };
        let found = syntax.into_iter().flat_map(|it| it.1.find_iter(text));
        let mut remarks = found.filter(|it| !is_string(it.as_str())).peekable();
        for name in text.lines().filter(|it| !is_source || !is_comment(it)).flat_map(names_in) {
            let known = self.names.get_mut(name);
            if known.as_ref().is_some_and(|it| it.is_some()) {
                continue;
            }
            let at = span_of(text, name).start;
            while remarks.next_if(|it| it.end() <= at).is_some() {}
            let file = remarks.peek().is_none_or(|it| at < it.start()).then_some(self.files.len());
            match known {
                Some(known) => *known = file,
                None => _ = self.names.insert(name.into(), file),
            }
        }
        self.files.push(path.into());
    }
}

impl Tree {
    /// It reads all of the code, once.
    pub fn code(&self) -> &Code {
        self.code.get_or_init(|| Code::read(self))
    }
}

fn ending(path: &str) -> &str {
    split(path).1.rsplit('.').next().unwrap_or("")
}

pub(crate) fn is_source(path: &str) -> bool {
    ECOSYSTEMS.code.source.has(ending(path))
}

/// Memcard's own records quote the memory files, so they do not count.
fn may_be_settings(path: &str) -> bool {
    let not_code = &ECOSYSTEMS.code.not_code;
    !not_code.has(ending(path)) && !not_code.has(split(path).1) && !path.contains(".memcard/")
}

pub(crate) fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "# ", "-- "].iter().any(|it| line.trim_start().starts_with(it))
}

/// The identifiers of `text`, and also whole each run of them with hyphens, such as `--dry-run`.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    let with_parts = runs.filter(|it| it.len() > 2).flat_map(|run| {
        let parts = run.contains('-').then(|| run.split('-'));
        [run].into_iter().chain(parts.into_iter().flatten())
    });
    with_parts.filter(|it| (3..100).contains(&it.len()))
}
