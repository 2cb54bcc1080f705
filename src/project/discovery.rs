//! Finds the files that agents read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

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

pub(super) fn is_memory_file(path: &Path) -> bool {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    path.file_name().is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
        || RULE_FOLDERS
            .iter()
            .any(|(folder, ending)| text.ends_with(ending) && text.contains(folder))
}

pub(super) fn is_in_dependency(path: &Path) -> bool {
    path.iter().any(|part| DEPENDENCY_FOLDERS.iter().any(|name| part == *name))
}

/// The real paths that `text`, the content of `file`, imports with `@path`, directly or not.
/// With `bounds`, nothing outside that folder is read or listed.
pub(crate) fn imports(file: &Path, text: &str, bounds: Option<&Path>) -> BTreeSet<PathBuf> {
    const MOST_FILES: usize = 500;
    let mut found = BTreeSet::new();
    let mut pending = vec![(document::real_path(file), text.to_owned())];
    while let Some((file, text)) = pending.pop() {
        let folder = file.parent().unwrap_or(&file);
        for target in import_paths(&text).iter().map(|path| document::real_path(&folder.join(path)))
        {
            if found.len() < MOST_FILES
                && bounds.is_none_or(|it| target.starts_with(it))
                && found.insert(target.clone())
            {
                pending.extend(document::read_text(&target).ok().map(|text| (target, text)));
            }
        }
    }
    found
}

/// The `@path` words of Markdown prose. Code and comments import nothing.
fn import_paths(text: &str) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    let mut in_code = false;
    for event in TextMergeStream::new(Parser::new(if text.contains('@') { text } else { "" })) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(prose) if !in_code => {
                let words = prose
                    .split_whitespace()
                    .filter_map(|word| word.strip_prefix('@')?.split('#').next());
                paths.extend(words.map(|path| {
                    path.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '}']).to_owned()
                }));
            }
            _ => {}
        }
    }
    paths
}
