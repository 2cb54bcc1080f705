//! Removes front matter and block comments as Claude Code does, which is not as Markdown does.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::glance::may_have_tokens;
use super::imports::{self, Token};

#[derive(Debug)]
pub(super) struct Stripped {
    /// What lies between the dashes.
    pub settings: Range<usize>,
    /// With its dashes and the white space after them.
    pub front_matter: Range<usize>,
    pub comments: Vec<Range<usize>>,
    pub body: Arc<str>,
    pub tokens: Vec<Token>,
}

impl Stripped {
    pub fn new(text: &Arc<str>, has_bom: bool) -> Self {
        let (settings, start) = front_matter(text).unwrap_or_default();
        let body = &text[start..];
        let (mut comments, mut tokens) = (Vec::new(), Vec::new());
        if body.contains("<!--") || if has_bom { body.contains('@') } else { may_have_tokens(body) }
        {
            // To the agent a byte order mark is white space that no block may start after.
            let lead = if has_bom && start == 0 { "\u{a0}" } else { "" };
            let markdown = [lead, body].concat();
            let place =
                |span: Range<usize>| span.start + start - lead.len()..span.end + start - lead.len();
            let events = outline(&markdown);
            comments = block_comments(&markdown, &events).into_iter().map(place).collect();
            tokens = imports::in_markdown(&markdown, &events);
            tokens.iter_mut().for_each(|token| token.span = place(token.span.clone()));
        }
        let mut stripped =
            Self { settings, front_matter: 0..start, comments, body: text.clone(), tokens };
        if start > 0 || !stripped.comments.is_empty() {
            let mut body = String::with_capacity(text.len());
            body.extend(stripped.kept(text).map(|span| &text[span]));
            stripped.body = body.into();
        }
        stripped
    }

    /// What is left, each character with its place in `text`.
    pub fn characters<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, char)> + 'a {
        self.kept(text).flat_map(|span| {
            text[span.clone()].char_indices().map(move |(at, c)| (span.start + at, c))
        })
    }

    fn kept<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let starts =
            [self.front_matter.end].into_iter().chain(self.comments.iter().map(|it| it.end));
        let ends = self.comments.iter().map(|it| it.start).chain([text.len()]);
        starts.zip(ends).flat_map(move |(mut start, end)| {
            // Removing a comment makes the agent rewrite the line ends too.
            let returns =
                memchr::memchr_iter(b'\r', &text.as_bytes()[start..end]).map(move |at| start + at);
            let dropped = returns
                .filter(move |&at| !self.comments.is_empty() && text[at..].starts_with("\r\n"));
            dropped.chain([end]).map(move |at| std::mem::replace(&mut start, at + 1)..at)
        })
    }
}

/// The events that can bear on a comment or an import: those of the outermost blocks that may have one.
fn outline(markdown: &str) -> Vec<(Event<'_>, Range<usize>)> {
    let (mut depth, mut is_wanted) = (0, false);
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
    let wanted = events.filter(|(event, span)| {
        if depth == 0 {
            is_wanted = memchr::memchr2(b'@', b'<', &markdown.as_bytes()[span.clone()]).is_some();
        }
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        is_wanted
    });
    wanted.collect()
}

/// The settings, and where the body starts. Any three dashes close it, even in mid-line.
fn front_matter(text: &str) -> Option<(Range<usize>, usize)> {
    let (first, rest) = text.split_once('\n')?;
    (first.trim_end() == "---").then_some(())?;
    let (settings, body) = rest.split_once("---")?;
    let start = first.len() + 1;
    Some((start..start + settings.len(), text.len() - body.trim_start().len()))
}

fn block_comments(text: &str, events: &[(Event, Range<usize>)]) -> Vec<Range<usize>> {
    let (mut depth, mut comments) = (0, Vec::<Range<usize>>::new());
    for (event, span) in events {
        match event {
            Event::Start(Tag::HtmlBlock) if depth == 0 => {
                let inside = comments_opening(text, span);
                if !inside.is_empty() && between(span, &inside).all(|it| text[it].trim().is_empty())
                {
                    let start = text[..span.start].trim_end_matches(' ').len();
                    let end = text.len() - text[span.end..].trim_start_matches(['\r', '\n']).len();
                    comments.push(start.max(comments.last().map_or(0, |it| it.end))..end);
                } else {
                    comments.extend(inside);
                }
                depth += 1;
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    comments
}

/// The closed comments of an HTML block, if the block starts with one.
pub(super) fn comments_opening(text: &str, block: &Range<usize>) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    if !text[block.clone()].trim_start().starts_with("<!--") {
        return comments;
    }
    let mut from = block.start;
    while let Some(start) = text[from..block.end].find("<!--").map(|at| from + at)
        && let Some(length) = text[start + 4..block.end].find("-->")
    {
        from = start + 4 + length + 3;
        comments.push(start..from);
    }
    comments
}

/// The parts of `whole` outside `parts`.
pub(super) fn between<'a>(
    whole: &Range<usize>,
    parts: &'a [Range<usize>],
) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let starts = [whole.start].into_iter().chain(parts.iter().map(|it| it.end));
    starts.zip(parts.iter().map(|it| it.start).chain([whole.end])).map(|(start, end)| start..end)
}
