//! A call of a shell or writing tool, and what a written file held before.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::document::{MAX_BYTES, real_path};
use crate::shell;

#[derive(Debug)]
pub(crate) enum ToolCall {
    Shell {
        /// In the syntax of a POSIX shell.
        line: String,
        /// Where it runs.
        folder: PathBuf,
    },
    Write(Vec<FileWrite>),
}

#[derive(Debug)]
pub(crate) struct FileWrite {
    pub path: PathBuf,
    /// The call gave the whole of the new text.
    pub is_whole: bool,
    pub(super) change: Change,
}

#[derive(Debug)]
pub(super) enum Change {
    /// The client says what was there; a new file held nothing.
    From(String),
    Edits(Vec<Edit>),
    /// The lines of a patch, with their signs.
    Patch(Vec<String>),
    Unknown,
}

#[derive(Debug)]
pub(super) struct Edit {
    old: String,
    new: String,
    replaces_all: bool,
}

impl ToolCall {
    /// `command` is a list of words, or a line for the system's shell: PowerShell on Windows.
    /// The call may choose a `subfolder` to run it in.
    pub(super) fn shell(command: &Value, folder: &Path, subfolder: &Value) -> Option<Self> {
        let folder = folder.join(subfolder.as_str().unwrap_or_default());
        Some(match command {
            Value::Array(words) => {
                Self::posix(shell::quote_all(words.iter().filter_map(Value::as_str)), &folder)
            }
            line => Self::posix(shell::from_native(line.as_str()?), &folder),
        })
    }

    pub(super) fn posix(line: String, folder: &Path) -> Self {
        Self::Shell { line, folder: real_path(folder) }
    }

    /// For an `input` with a `file_path`, and perhaps `edits` or the fields of one edit.
    /// `original` is what the client says that the file held: null if it is new.
    pub(super) fn write(
        input: &Value,
        original: Option<&Value>,
        is_whole: bool,
        folder: &Path,
    ) -> Option<Self> {
        let edit = |it: &Value| {
            let (old, new) = (it["old_string"].as_str()?.into(), it["new_string"].as_str()?.into());
            Some(Edit { old, new, replaces_all: it["replace_all"] == true })
        };
        let edits = |all: &[Value]| {
            all.iter().map(edit).collect::<Option<_>>().map_or(Change::Unknown, Change::Edits)
        };
        let change = match (original.map(Value::as_str), input["edits"].as_array()) {
            (Some(Some(text)), _) => Change::From(text.into()),
            (_, Some(all)) => edits(all),
            _ if input["old_string"].is_string() => edits(std::slice::from_ref(input)),
            (Some(None), _) => Change::From(String::new()),
            (None, _) => Change::Unknown,
        };
        let path = folder.join(input["file_path"].as_str()?);
        Some(Self::Write(vec![FileWrite { path, is_whole, change }]))
    }
}

impl Edit {
    /// `None` if `text` cannot have come of this edit, or was larger than a file may be.
    fn undo(&self, text: &str) -> Option<String> {
        let Self { old, new, replaces_all } = self;
        let at = text.rfind(new)?;
        if !replaces_all || new.is_empty() {
            return Some([&text[..at], old, &text[at + new.len()..]].concat());
        }
        // Each such edit can multiply the text.
        let added = text.matches(new).count().saturating_mul(old.len().saturating_sub(new.len()));
        (added.saturating_add(text.len()) as u64 <= MAX_BYTES).then(|| text.replace(new, old))
    }
}

impl FileWrite {
    /// What the file held, if the call leaves no doubt of it.
    pub fn certainly_before(&self, text: &str) -> Option<String> {
        let is_unique =
            |Edit { new, .. }: &Edit| !new.is_empty() && text.find(new) == text.rfind(new);
        match &self.change {
            Change::From(_) => self.before(text),
            Change::Edits(edits) if edits.len() == 1 && is_unique(&edits[0]) => self.before(text),
            _ => None,
        }
    }

    /// What the file held, now that it holds `text`. For a patch the lines are right, but not their order.
    pub fn before(&self, text: &str) -> Option<String> {
        match &self.change {
            Change::From(original) => Some(original.clone()),
            Change::Edits(edits) => {
                edits.iter().rev().try_fold(text.to_owned(), |text, edit| edit.undo(&text))
            }
            Change::Patch(patch) => {
                let mut added = rustc_hash::FxHashMap::<_, usize>::default();
                patch
                    .iter()
                    .filter_map(|it| it.strip_prefix('+'))
                    .for_each(|line| *added.entry(line).or_default() += 1);
                let was_there = |line: &&str| {
                    added.get_mut(*line).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
                };
                let removed = patch.iter().filter_map(|it| it.strip_prefix('-'));
                Some(
                    text.lines()
                        .filter(was_there)
                        .chain(removed)
                        .flat_map(|line| [line, "\n"])
                        .collect(),
                )
            }
            Change::Unknown => None,
        }
    }
}
