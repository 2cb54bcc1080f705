//! Finds the places where a file may name a path or a command.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{
    CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};

use crate::checks::Subject;
use crate::ledger::Disposition;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Code,
    /// The target of a link or an image.
    Link,
    /// A word of prose with a slash or a dot in it.
    Bare,
}

#[derive(Debug)]
pub(super) struct Mention {
    pub form: Form,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Fence {
    /// In small letters, and empty if none is given.
    pub language: String,
    pub span: Range<usize>,
    pub lines: Vec<Range<usize>>,
}

/// Each list is in the order of the file.
#[derive(Debug, Default)]
pub(super) struct Page {
    pub mentions: Vec<Mention>,
    pub fences: Vec<Fence>,
    /// HTML blocks and tags, comments among them.
    pub html: Vec<Range<usize>>,
    struck: Vec<Range<usize>>,
    /// The text with code spans and paths blanked, at the same offsets.
    pub prose: String,
}

/// The whitespace-separated words of `span`, as spans.
pub(super) fn words_in(text: &str, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text[span].split_whitespace().map(|word| span_of(text, word))
}

/// Where `part`, a slice of `text`, lies in it.
pub(super) fn span_of(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn covers<T>(sorted: &[T], span: impl Fn(&T) -> &Range<usize>, at: usize) -> Option<&T> {
    sorted.get(sorted.partition_point(|it| span(it).end <= at)).filter(|it| span(it).start <= at)
}

impl Page {
    pub fn read(subject: &Subject) -> Self {
        let (text, ledger) = (subject.text, subject.ledger);
        let front =
            ledger.entries.iter().take_while(|it| it.disposition == Disposition::FrontMatter);
        let body = front.last().map_or(0, |it| ledger.lines.span_with_break(it.line).end);
        let source = match body == 0 && memchr::memchr(b'\r', text.as_bytes()).is_none() {
            true => Cow::Borrowed(text),
            false => {
                let parts: Vec<_> =
                    text[body..].split("\r\n").map(|it| it.replace('\r', "\n")).collect();
                Cow::Owned("\n".repeat(body) + &parts.join("\r\n"))
            }
        };

        let mut page = Self::default();
        let events =
            Parser::new_ext(&source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
                .into_offset_iter();
        for (_, definition) in events.reference_definitions().iter() {
            page.add_link(text, definition.span.clone(), &definition.dest);
        }
        // The label of a link is no path of its own, and a code block is read whole.
        let mut skip_until = 0;
        for (event, span) in TextMergeWithOffset::new(events) {
            match event {
                Event::Start(
                    Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. },
                ) => {
                    skip_until = skip_until.max(span.end);
                    if link_type == LinkType::Inline {
                        page.add_link(text, span, &dest_url);
                    }
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    skip_until = span.end;
                    page.add_fence(subject, span, &kind);
                }
                Event::End(TagEnd::Strikethrough) => page.struck.push(span),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => page.html.push(span),
                Event::Code(_) if span.start >= skip_until => {
                    let span = span_of(text, text[span].trim_matches('`').trim());
                    page.mentions.push(Mention { form: Form::Code, span });
                }
                Event::Text(_) if span.start >= skip_until => page.add_bare(text, span),
                _ => {}
            }
        }
        page.mentions.sort_by_key(|it| it.span.start);
        let mut prose = text.as_bytes().to_vec();
        page.mentions.iter().for_each(|it| prose[it.span.clone()].fill(b' '));
        page.prose = String::from_utf8(prose)
            .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
        page
    }

    fn add_link(&mut self, text: &str, span: Range<usize>, target: &str) {
        if let Some(at) = text[span.clone()].rfind(target).filter(|_| !target.is_empty()) {
            let start = span.start + at;
            self.mentions.push(Mention { form: Form::Link, span: start..start + target.len() });
        }
    }

    fn add_bare(&mut self, text: &str, span: Range<usize>) {
        let bytes = text[span.clone()].as_bytes();
        if !memchr::memchr2_iter(b'/', b'.', bytes)
            .any(|at| bytes[at] == b'/' || bytes[at..].starts_with(b".md"))
        {
            return;
        }
        let apart = |c: char| c.is_whitespace() || c >= '\u{2000}';
        for word in
            text[span].split(apart).filter(|word| word.contains('/') || word.contains(".md"))
        {
            let word = word
                .trim_start_matches(['(', '"', '\''])
                .trim_end_matches(['.', ',', ';', ':', ')', '"', '\'', '!', '?']);
            self.mentions.push(Mention { form: Form::Bare, span: span_of(text, word) });
        }
    }

    fn add_fence(&mut self, subject: &Subject, span: Range<usize>, kind: &CodeBlockKind) {
        let lines = &subject.ledger.lines;
        let (language, opening) = match kind {
            CodeBlockKind::Fenced(info) => (info.split([' ', ',', '{']).next().unwrap_or(""), 1),
            CodeBlockKind::Indented => ("", 0),
        };
        let lines = lines.lines_of(&span).skip(opening).map(|line| lines.span(line)).collect();
        self.fences.push(Fence { language: language.to_lowercase(), span, lines });
    }

    pub fn fence_at(&self, at: usize) -> Option<&Fence> {
        covers(&self.fences, |it| &it.span, at)
    }

    pub fn mention_at(&self, at: usize) -> Option<&Mention> {
        covers(&self.mentions, |it| &it.span, at)
    }

    pub fn is_struck(&self, at: usize) -> bool {
        covers(&self.struck, |it| it, at).is_some()
    }

    pub fn is_html(&self, at: usize) -> bool {
        covers(&self.html, |it| it, at).is_some()
    }
}
