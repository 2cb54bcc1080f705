//! Puts a file's imports into its text, for agents that follow none.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use rustc_hash::FxHashSet;

use super::removal;
use crate::arrival::imports::{self, Token};
use crate::arrival::{Content, is_prose};
use crate::audit::{Audit, Rigour};
use crate::checks::fix::{self, Edit};
use crate::document::{self, LineIndex, beside, line_ending, real_path};
use crate::ledger::{Reader, marker_length};
use crate::project::{Project, Tree, shown_path};
use crate::rules::agents::Imports;
use crate::store::ReviewFile;

pub(super) struct Inliner<'a> {
    pub rules: &'a Imports,
    pub project: &'a Project,
    pub tree: Option<Arc<Tree>>,
    /// The real path of the file being written.
    pub target: Option<PathBuf>,
    pub reader: &'a mut Reader,
    pub seen: FxHashSet<PathBuf>,
    pub notes: Vec<String>,
}

impl Inliner<'_> {
    /// `text`, the content of `file`, which is `hops` imports away from the source.
    pub fn inlined(&mut self, file: &Path, text: &str, hops: usize) -> String {
        self.seen.insert(real_path(file));
        let (content, lines, line_break) =
            (Content::new(text.into()), LineIndex::new(text), line_ending(text));
        let (mut edits, mut at_end) = (Vec::new(), String::new());
        for token in imports::tokens(&content).iter().filter(|it| !it.is_accidental) {
            let Some((name, body)) = self.body(file, token, hops + 1) else { continue };
            let body = body.trim().replace("\r\n", "\n").replace('\n', line_break);
            let line = own_line(text, &lines, token);
            let has_heading = body.starts_with('#') || body.contains("\n#");
            // An imported heading must not take over the rules that follow its import.
            let is_last = |line: &Range<usize>| {
                text[line.end..].trim_start().chars().next().is_none_or(|it| "#@".contains(it))
            };
            let is_in_place = line.as_ref().is_some_and(|line| !has_heading || is_last(line));
            if !is_in_place && !body.is_empty() && !holds(text, &body) {
                let title = if body.starts_with('#') {
                    String::new()
                } else {
                    format!("# From {name}{line_break}{line_break}")
                };
                at_end += &format!("{line_break}{title}{body}{line_break}");
            }
            edits.extend(line.map(|span| {
                let gap = |side: Option<&str>| {
                    if side.is_some_and(|it| !it.trim().is_empty()) { line_break } else { "" }
                };
                let (before, after) = (
                    gap(text[..span.start].lines().next_back()),
                    gap(text[span.end..].lines().next()),
                );
                let text = if is_in_place && !body.is_empty() {
                    format!("{before}{body}{line_break}{after}")
                } else {
                    String::new()
                };
                Edit { span, text }
            }));
        }
        let text = fix::apply(text, &edits).unwrap_or_else(|| text.into());
        if at_end.is_empty() { text } else { format!("{}{line_break}{at_end}", text.trim_end()) }
    }

    /// The name and text to put in for `token`; no text if it is there already. `None` leaves the token.
    fn body(&mut self, importer: &Path, token: &Token, hops: usize) -> Option<(String, String)> {
        let path = beside(&real_path(importer), &token.path);
        let (real, written) = (real_path(&path), &token.path);
        let name = self.project.name_of(&real);
        if self.target.as_ref() == Some(&real) {
            self.notes.push(format!("@{written} is the target itself, so it is not inlined"));
            return Some((name, String::new()));
        }
        if written.starts_with('~') || real.is_file() && !real.starts_with(&self.project.root) {
            self.notes.push(format!("@{written} lies outside the project, so it is not inlined, and Codex will not follow it"));
            return None;
        }
        if self.seen.contains(&real) {
            return Some((name, String::new()));
        }
        if !real.is_file()
            || !self.rules.accepts(&path)
            || self.rules.hops.is_some_and(|most| hops > most)
        {
            return None;
        }
        // AGENTS.md is committed, and such a file is kept out of git for a reason.
        if name.contains(".local.") || self.tree.as_ref().is_some_and(|it| it.is_ignored(&name)) {
            self.notes
                .push(format!("@{written} is personal or ignored by git, so it is not inlined"));
            return None;
        }
        match self.read(&real, hops) {
            Ok(body) => {
                self.notes.push(format!("inlined {}", shown_path(&real).display()));
                Some((name, body))
            }
            Err(why) => {
                self.notes.push(format!("@{written} is not inlined: {why}"));
                None
            }
        }
    }

    fn read(&mut self, real: &Path, hops: usize) -> Result<String, crate::project::ProjectError> {
        let text = document::read_text(real)?;
        if !is_prose(real) {
            self.seen.insert(real.into());
            let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let (fence, language) =
                ("`".repeat(longest.max(2) + 1), real.extension().unwrap_or_default().display());
            return Ok(format!("{fence}{language}\n{}\n{fence}", text.trim_end()));
        }
        let marks = ReviewFile::open(self.project)?.marks(real);
        let kept =
            removal::without_rejected(&Audit::run(text, &marks, Rigour::Normal, self.reader));
        let body = Content::new(kept.into());
        Ok(self.inlined(real, &with_fence_closed(body.after_front_matter()), hops))
    }
}

/// The token's line with its break, if nothing else is on it.
fn own_line(text: &str, lines: &LineIndex, token: &Token) -> Option<Range<usize>> {
    let number = lines.line_at(token.span.start);
    let line = &text[lines.span(number)];
    (line[marker_length(line)..].trim_end() == &text[token.span.clone()])
        .then(|| lines.span_with_break(number))
}

/// Whether an earlier export has put `body` in. Tags may have come between its sentences since.
fn holds(text: &str, body: &str) -> bool {
    body.split(['\n', '.'])
        .map(|part| part[marker_length(part)..].trim())
        .all(|part| text.contains(part))
}

/// A fence ends with its file; left open, it would swallow the rules that follow the import.
fn with_fence_closed(text: &str) -> String {
    let probe = format!("{text}\n\nend");
    let opens_to_end = |(event, span): &(Event, Range<usize>)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            && span.end == probe.len()
    };
    match Parser::new(&probe).into_offset_iter().find(opens_to_end) {
        Some((_, span)) => {
            let fence: String =
                probe[span].trim_start().chars().take_while(|c| "`~".contains(*c)).collect();
            format!("{}\n{fence}\n", text.trim_end())
        }
        None => text.into(),
    }
}
