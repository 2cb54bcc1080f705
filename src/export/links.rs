//! Keeps each relative link leading to the same file when its text goes to another folder.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use regex::{Captures, Regex};

use super::privacy::is_ignored;
use crate::audit::Audit;
use crate::document::{real_path, under};
use crate::ledger::{Ledger, Reader};
use crate::project::Project;
use crate::store::Marks;

/// In both, the group that matches is the path, without any query or anchor.
static DESTINATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:<([^>#?\n]+)|([^\s<#?]+))").expect("the pattern is tested")
});
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r##"(?i)\s(?:src|href)\s*=\s*(?:"([^"#?\n]+)|'([^'#?\n]+)|([^\s>"'#?]+))"##)
        .expect("the pattern is tested")
});

/// The folder that a text comes from, and the one that it goes to. The default changes nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rebase {
    from: PathBuf,
    to: PathBuf,
}

impl Rebase {
    pub fn between(source: &Path, destination: &Path) -> Self {
        let [from, to] = [source, destination].map(|file| {
            let mut folder = real_path(file);
            folder.pop();
            folder
        });
        Self { from, to }
    }

    pub fn reversed(&self) -> Self {
        Self { from: self.to.clone(), to: self.from.clone() }
    }

    /// Only a link to something that exists, or that git ignores, is changed, and each line keeps its number.
    pub fn text(&self, text: &str) -> String {
        self.text_after(text, 0)
    }

    /// The same, for the part of `text` from `start` on.
    pub fn text_after(&self, text: &str, start: usize) -> String {
        let mut new = text.to_owned();
        let spans = if self.from == self.to { Vec::new() } else { paths(text) };
        for span in spans.into_iter().rev().filter(|it| it.start >= start) {
            if let Some(path) = self.path(&text[span.clone()]) {
                new.replace_range(span, &path);
            }
        }
        new
    }

    /// A mark goes by its sentence's words, so it would lapse with the link unless it were carried.
    pub fn audit(&self, old: Audit, reader: &mut Reader) -> Audit {
        let text = self.text(&old.text);
        if text == old.text {
            return old;
        }
        let marks = Marks::of_units(&Ledger::read(&text, reader), &old.marks);
        let mut new = Audit::unchecked(text, &marks, reader);
        new.facts = old.facts;
        new
    }

    fn path(&self, written: &str) -> Option<String> {
        let unescaped = written.replace('\\', "");
        let decoded = percent_decode_str(&unescaped).decode_utf8().ok()?;
        let file = under(&self.from, Path::new(&*decoded));
        // A file that git ignores is in some checkouts only, and each must give the same text.
        let is_real = || file.exists() || is_ignored(&file, &Project::containing(&self.from));
        if Path::new(&*decoded).has_root() || decoded.contains(':') || !is_real() {
            return None;
        }
        let (up, shared) = self.to.ancestors().enumerate().find(|it| file.starts_with(it.1))?;
        let down = file.strip_prefix(shared).ok()?.iter().map(|it| it.to_string_lossy());
        let parts = Vec::from_iter(std::iter::repeat_n("..".into(), up).chain(down));
        let path = if parts.is_empty() { ".".into() } else { parts.join("/") };
        // What the link could hold as it is, it still can.
        let encoded =
            |c: char| match "%#?<>".contains(c) || " ()\"'".contains(c) && !written.contains(c) {
                true => format!("%{:02X}", c as u8),
                false => c.into(),
            };
        let end = if written.ends_with('/') { "/" } else { "" };
        Some(path.chars().map(encoded).collect::<String>() + end)
    }
}

/// Where the links, images, definitions and HTML tags of `text` name a path, in order.
fn paths(text: &str) -> Vec<Range<usize>> {
    let group = |found: Captures, start: usize| {
        let path = found.iter().skip(1).flatten().next()?;
        Some(start + path.start()..start + path.end())
    };
    let destination =
        |start: usize, end: usize| group(DESTINATION.captures(text.get(start..end)?)?, start);
    let (parser, mut spans) = (Parser::new_ext(text, Options::ENABLE_FOOTNOTES), Vec::new());
    for (_, definition) in parser.reference_definitions().iter() {
        let (span, colon) = (&definition.span, text[definition.span.clone()].find("]:"));
        spans.extend(colon.and_then(|at| destination(span.start + at + 2, span.end)));
    }
    for (event, span) in parser.into_offset_iter() {
        let written = &text[span.clone()];
        match event {
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, .. }
                | Tag::Image { link_type: LinkType::Inline, .. },
            ) => spans.extend(
                written.rfind("](").and_then(|at| destination(span.start + at + 2, span.end - 1)),
            ),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => spans
                .extend(ATTRIBUTE.captures_iter(written).filter_map(|it| group(it, span.start))),
            _ => {}
        }
    }
    spans.sort_by_key(|it| it.start);
    spans.dedup_by(|next, kept| next.start < kept.end);
    spans
}
