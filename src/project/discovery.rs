//! Finds the files that agents read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::document;

pub(crate) const CARD_ENDING: &str = ".card.md";
const FILE_NAMES: &[&str] = &[
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "MEMORY.md",
    "GEMINI.md",
    "copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
];
/// A folder, and how the names of the rule files anywhere under it end.
const RULE_FOLDERS: &[(&str, &str)] = &[
    (".claude/rules/", ".md"),
    (".cursor/rules/", ".mdc"),
    (".github/instructions/", ".instructions.md"),
    (".windsurf/rules/", ".md"),
    (".clinerules/", ".md"),
];
const DEPENDENCY_FOLDERS: &[&str] = &[
    ".git",
    "node_modules",
    "vendor",
    "target",
    ".venv",
    "venv",
    "site-packages",
    "third_party",
    ".cargo",
    ".cache",
    ".npm",
    ".rustup",
];

pub(crate) struct Found {
    /// Shallowest first, and each real file once.
    pub files: Vec<PathBuf>,
    /// Why the list may be incomplete.
    pub errors: Vec<String>,
}

/// The memory files under `folder` and, if wanted, its cards, as far as `deadline` allows.
pub(crate) fn search(folder: &Path, with_cards: bool, deadline: Option<Instant>) -> Found {
    let is_card = |path: &Path| with_cards && path.to_string_lossy().ends_with(CARD_ENDING);
    // Hidden and git-ignored files are wanted: `.claude/` and `CLAUDE.local.md` are both.
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        // Files before folders, so that a search cut short has the nearest ones.
        .sort_by_file_path(|one, other| one.is_dir().cmp(&other.is_dir()))
        .filter_entry(|entry| !DEPENDENCY_FOLDERS.iter().any(|name| entry.file_name() == *name))
        .build();
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for entry in walk {
        match entry {
            _ if deadline.is_some_and(|deadline| Instant::now() > deadline) => {
                errors.push("the search ran out of time".to_owned());
                break;
            }
            Ok(entry)
                if (is_memory_file(entry.path()) || is_card(entry.path()))
                    && !entry.path().is_dir() =>
            {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) => errors.push(error.to_string()),
        }
    }
    files.sort_by_cached_key(|path| (path.components().count(), path.is_symlink(), path.clone()));
    let mut seen = BTreeSet::new();
    files.retain(|path| seen.insert(document::real_path(path)));
    Found { files, errors }
}

fn is_memory_file(path: &Path) -> bool {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    path.file_name().is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
        || RULE_FOLDERS
            .iter()
            .any(|(folder, ending)| text.ends_with(ending) && text.contains(folder))
}

/// The real paths that `text`, the content of `file`, may import with `@path`, directly or not.
/// It errs towards too many: callers use it to keep from overwriting a source.
pub(crate) fn imports(file: &Path, text: &str) -> BTreeSet<PathBuf> {
    const MOST_FILES: usize = 500;
    let mut found = BTreeSet::new();
    let mut pending = vec![(document::real_path(file), text.to_owned())];
    while let Some((file, text)) = pending.pop().filter(|_| found.len() < MOST_FILES) {
        let folder = file.parent().unwrap_or(&file);
        for word in text.split_whitespace() {
            let Some(path) = word.trim_start_matches(['*', '_', '[']).strip_prefix('@') else {
                continue;
            };
            let path = path.split(['#', ']']).next().unwrap_or(path);
            let target = document::real_path(
                &folder.join(path.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '*', '_'])),
            );
            if found.insert(target.clone()) {
                pending.extend(document::read_text(&target).ok().map(|text| (target, text)));
            }
        }
    }
    found
}
