//! Cuts a text's front matter into its entries, and puts it together again.

use crate::arrival::Content;
use crate::document::{line_ending, without_lone_returns};

/// An agent would miss front matter whose lines end in a carriage return alone.
pub(super) fn as_meant(text: &str) -> Content {
    Content::new(without_lone_returns(text).into())
}

/// A text, cut into the entries of its front matter and the rest.
pub(crate) struct FrontMatter<'a> {
    /// Each is a key's line and those indented under it, with line feeds.
    pub entries: Vec<String>,
    pub body: &'a str,
    /// The blank lines above the body.
    gap: &'a str,
    line_break: &'static str,
}

impl<'a> FrontMatter<'a> {
    pub fn of(text: &'a str) -> Self {
        let content = as_meant(text);
        let body = &text[text.len() - content.after_front_matter().len()..];
        let mut entries = Vec::<String>::new();
        for line in content.front_matter().lines().skip_while(|it| it.trim().is_empty()) {
            match entries.last_mut() {
                Some(entry) if !line.starts_with(char::is_alphabetic) => entry.push_str(line),
                _ => entries.push(line.into()),
            }
            entries.last_mut().into_iter().for_each(|it| it.push('\n'));
        }
        let (block, line_break) = (&text[..text.len() - body.len()], line_ending(text));
        let end = if line_break == "\r" { '\r' } else { '\n' };
        let gap = match block[block.trim_end().len()..].split_once(end) {
            _ if block.is_empty() => line_break,
            found => found.map_or("", |it| it.1),
        };
        Self { entries, body, gap, line_break }
    }

    pub fn key(entry: &str) -> &str {
        entry.split(':').next().unwrap_or(entry)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|it| Self::key(it) == key)
    }

    /// Whether it says when its file applies, in the words of any agent.
    pub fn is_scope(entry: &str) -> bool {
        ["paths", "globs", "applyTo", "alwaysApply", "trigger", "inclusion", "fileMatchPattern"]
            .contains(&Self::key(entry))
    }

    pub fn text(&self) -> String {
        if self.entries.is_empty() {
            return self.body.trim_start_matches(['\r', '\n']).into();
        }
        format!("---\n{}---\n", self.entries.concat()).replace('\n', self.line_break)
            + self.gap
            + self.body
    }
}
