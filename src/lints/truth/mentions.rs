//! Finds the places where a file may name a path or a command.

use std::ops::Range;

use crate::document::span_of;
use crate::ledger::CodeBlock;
use crate::lints::SourceFile;
use crate::lints::secret::{self, Secret};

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
    pub secrets: Vec<Secret>,
    /// The text with code spans and paths blanked, at the same offsets.
    pub prose: String,
}

/// The whitespace-separated words of `span`, as spans.
pub(super) fn words_in(text: &str, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text[span].split_whitespace().map(|word| span_of(text, word))
}

fn covers<T>(sorted: &[T], span: impl Fn(&T) -> &Range<usize>, at: usize) -> Option<&T> {
    sorted.get(sorted.partition_point(|it| span(it).end <= at)).filter(|it| span(it).start <= at)
}

impl Page {
    pub fn read(file: &SourceFile) -> Self {
        let (text, markup) = (file.text, &file.ledger.markup);
        let mut page =
            Self { html: markup.html.clone(), struck: markup.struck.clone(), ..Self::default() };
        let link = |span: &Range<usize>| Mention { form: Form::Link, span: span.clone() };
        let code = |span: &Range<usize>| Mention {
            form: Form::Code,
            span: span_of(text, text[span.clone()].trim_matches('`').trim()),
        };
        page.mentions
            .extend(markup.targets.iter().map(link).chain(markup.code_spans.iter().map(code)));
        markup.texts.iter().for_each(|span| page.add_bare(text, span.clone()));
        markup.code_blocks.iter().for_each(|block| page.add_fence(file, block));
        page.mentions.sort_by_key(|it| it.span.start);
        let mut prose = text.as_bytes().to_vec();
        page.mentions.iter().for_each(|it| prose[it.span.clone()].fill(b' '));
        page.prose = String::from_utf8(prose)
            .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
        page.secrets = secret::find(text);
        // A secret is no path or command, whatever it looks like.
        page.mentions.retain(|it| covers(&page.secrets, |it| &it.span, it.span.start).is_none());
        page
    }

    fn add_bare(&mut self, text: &str, span: Range<usize>) {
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

    fn add_fence(
        &mut self,
        file: &SourceFile,
        CodeBlock { language, span, is_fenced }: &CodeBlock,
    ) {
        let lines = &file.ledger.lines;
        let lines =
            lines.lines_of(span).skip(usize::from(*is_fenced)).map(|it| lines.span(it)).collect();
        self.fences.push(Fence { language: language.clone(), span: span.clone(), lines });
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
