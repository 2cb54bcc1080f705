//! Compares the prediction of what loads with what a transcript says was loaded.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::Value;

use super::GuardError;
use super::rows::Rows;
use crate::arrival::{Load, Source};
use crate::checks::quoted;
use crate::document::real_path;
use crate::project::shown_path;
use crate::rules::agents::Client;

/// What a client wrote down about its start.
#[derive(Debug)]
pub(crate) struct Recorded {
    pub client: Client,
    pub folder: Option<PathBuf>,
    pub version: Option<String>,
    /// Codex records one text and no path.
    texts: Vec<(Option<PathBuf>, String)>,
    unreadable_rows: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Comparison {
    pub agrees: bool,
    pub client_version: Option<String>,
    pub lines_compared: usize,
    pub differences: Vec<Difference>,
    pub unreadable_rows: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Difference {
    pub path: String,
    pub message: String,
}

impl Recorded {
    pub fn read(transcript: &Path) -> Result<Self, GuardError> {
        let (mut folder, mut version, mut unreadable_rows) = (None, None, 0);
        for row in Rows::open(transcript)? {
            let Some(row) = row?.value else {
                unreadable_rows += 1;
                continue;
            };
            let about = if row["type"] == "session_meta" { &row["payload"] } else { &row };
            folder = folder.or_else(|| about["cwd"].as_str().map(PathBuf::from));
            version = version.or_else(|| {
                about["version"].as_str().or(about["cli_version"].as_str()).map(String::from)
            });
            if let Some((client, texts)) = loaded(&row) {
                return Ok(Self { client, folder, version, texts, unreadable_rows });
            }
        }
        Err(GuardError::Unknown(format!(
            "{}: no row says what was loaded, so nothing can be verified; is it a Claude Code or Codex transcript?",
            transcript.display()
        )))
    }

    pub fn compare(&self, load: &Load) -> Comparison {
        let is_for = |path: &Option<PathBuf>, source: &Source| {
            path.as_ref().is_none_or(|it| real_path(it) == source.real)
        };
        let predicted: FxHashSet<_> = load.delivered().flat_map(lines).collect();
        let (mut differences, mut lines_compared) = (Vec::new(), 0);
        let mut differ = |path: &Path, message| {
            differences
                .push(Difference { path: shown_path(path).to_string_lossy().into_owned(), message })
        };
        for source in &load.sources {
            let texts = self.texts.iter().filter(|(path, _)| is_for(path, source));
            let arrived: FxHashSet<_> = texts.flat_map(|(_, text)| lines(text)).collect();
            let missing: Vec<_> =
                lines(&source.delivered).filter(|it| !arrived.contains(it)).collect();
            let surprises: Vec<_> = lines(&source.content.text)
                .filter(|it| arrived.contains(it) && !predicted.contains(it))
                .collect();
            lines_compared += lines(&source.delivered).count();
            match missing[..] {
                [] => {}
                _ if arrived.is_empty() => differ(
                    &source.path,
                    "was predicted to load, and is not in the transcript".into(),
                ),
                [first, ..] => differ(
                    &source.path,
                    format!(
                        "predicted to arrive, and not in the transcript: {}",
                        from(first, missing.len())
                    ),
                ),
            }
            if let Some(first) = surprises.first() {
                differ(
                    &source.path,
                    format!("arrived, though predicted not to: {}", from(first, surprises.len())),
                );
            }
        }
        for (path, text) in &self.texts {
            match path {
                Some(path) if !load.sources.iter().any(|it| it.real == real_path(path)) => {
                    differ(path, "was loaded, and not predicted".into())
                }
                None => {
                    let known: FxHashSet<_> =
                        load.sources.iter().flat_map(|it| lines(&it.content.text)).collect();
                    let is_separator =
                        |line: &str| line.starts_with("---") && line.ends_with("---");
                    let strange: Vec<_> = lines(text)
                        .filter(|it| {
                            !known.contains(it) && !predicted.contains(it) && !is_separator(it)
                        })
                        .collect();
                    if let Some(first) = strange.first() {
                        differ(
                            &load.folder,
                            format!(
                                "arrived, and is in no predicted file: {}",
                                from(first, strange.len())
                            ),
                        );
                    }
                }
                Some(_) => {}
            }
        }
        let (client_version, unreadable_rows) = (self.version.clone(), self.unreadable_rows);
        Comparison {
            agrees: differences.is_empty(),
            client_version,
            lines_compared,
            differences,
            unreadable_rows,
        }
    }
}

fn from(first: &str, count: usize) -> String {
    format!("{} from {}", crate::report::counted(count, "line"), quoted(first))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim())
        .filter(|line| !line.is_empty())
}

type Texts = Vec<(Option<PathBuf>, String)>;

fn loaded(row: &Value) -> Option<(Client, Texts)> {
    if row["attachment"]["type"] == "instructions" {
        let file = |file: &Value| {
            Some((Some(file["path"].as_str()?.into()), file["content"].as_str()?.to_owned()))
        };
        return Some((
            Client::Claude,
            row["attachment"]["files"].as_array()?.iter().filter_map(file).collect(),
        ));
    }
    let payload = &row["payload"];
    let in_message = || {
        let parts = payload["content"].as_array().filter(|_| payload["role"] == "user")?;
        let message = parts
            .iter()
            .find_map(|it| it["text"].as_str()?.strip_prefix("# AGENTS.md instructions for"))?;
        let text = message.split_once('\n')?.1.trim();
        Some(text.trim_start_matches("<INSTRUCTIONS>").trim_end_matches("</INSTRUCTIONS>"))
    };
    let text = payload["state"]["agents_md"]["text"].as_str().or_else(in_message)?;
    Some((Client::Codex, vec![(None, text.to_owned())]))
}
