//! Where a file's links, code and HTML lie. It is noted while the blocks are found, to parse only once.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

#[derive(Debug, Clone)]
pub(crate) struct CodeBlock {
    /// In small letters, and empty if none is given.
    pub language: String,
    pub span: Range<usize>,
    pub is_fenced: bool,
}

/// Each list but `targets` is in the order of the file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Markup {
    /// Of links, images and link definitions.
    pub targets: Vec<Range<usize>>,
    /// With their backticks. These and `texts` leave out the labels of links.
    pub code_spans: Vec<Range<usize>>,
    pub texts: Vec<Range<usize>>,
    pub code_blocks: Vec<CodeBlock>,
    /// Blocks and tags, comments among them.
    pub html: Vec<Range<usize>>,
    pub struck: Vec<Range<usize>>,
    /// The end of the last link or code block.
    closed_until: usize,
    /// The parser splits text wherever markup might have begun.
    is_in_text: bool,
}

impl Markup {
    pub(super) fn note(&mut self, source: &str, event: &Event, span: Range<usize>) {
        let was_in_text = std::mem::take(&mut self.is_in_text);
        match event {
            Event::Start(
                Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. },
            ) => {
                self.closed_until = self.closed_until.max(span.end);
                if *link_type == LinkType::Inline {
                    self.note_target(source, span, dest_url);
                }
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.closed_until = span.end;
                let info = if let CodeBlockKind::Fenced(info) = kind { info } else { "" };
                let language = info.split([' ', ',', '{']).next().unwrap_or("").to_lowercase();
                self.code_blocks.push(CodeBlock { language, span, is_fenced: kind.is_fenced() });
            }
            Event::End(TagEnd::Strikethrough) => self.struck.push(span),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.html.push(span),
            Event::Code(_) if span.start >= self.closed_until => self.code_spans.push(span),
            Event::Text(_) if span.start >= self.closed_until => {
                match self.texts.last_mut().filter(|_| was_in_text) {
                    Some(text) => text.end = span.end,
                    None => self.texts.push(span),
                }
                self.is_in_text = true;
            }
            _ => {}
        }
    }

    /// `span` is that of the whole link or definition.
    pub(super) fn note_target(&mut self, source: &str, span: Range<usize>, target: &str) {
        let at = source[span.clone()].rfind(target).filter(|_| !target.is_empty());
        self.targets.extend(at.map(|at| span.start + at..span.start + at + target.len()));
    }
}
