//! Highlights one line of Markdown, with no need to wait for the audit.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::ledger::{Disposition, marker_length};
use crate::tui::rich::Layers;
use crate::tui::theme::Role;

/// Highlighting a longer line would slow typing in it.
const LONGEST_LINE: usize = 20_000;

/// The disposition tells what the line cannot: that it lies inside a fence or a comment.
pub(in crate::tui) fn highlight(line: &str, disposition: Option<Disposition>) -> Layers {
    match disposition {
        Some(Disposition::CodeBlock) => return vec![(0..line.len(), Role::Code)],
        Some(Disposition::Comment | Disposition::FrontMatter) => {
            return vec![(0..line.len(), Role::Comment)];
        }
        Some(Disposition::Markup) => return vec![(0..line.len(), Role::Muted)],
        Some(Disposition::Import) => return vec![(0..line.len(), Role::Link)],
        _ if line.len() > LONGEST_LINE => return Vec::new(),
        _ => {}
    }
    let start = marker_length(line);
    let mut layers = vec![(0..start, Role::Marker)];
    for (event, span) in
        Parser::new_ext(&line[start..], Options::ENABLE_STRIKETHROUGH).into_offset_iter()
    {
        let role = match event {
            Event::Start(Tag::Heading { .. }) => Role::Heading,
            Event::Start(Tag::Strong) => Role::Strong,
            Event::Start(Tag::Emphasis) => Role::Emphasis,
            Event::Start(Tag::Strikethrough) => Role::Rejected,
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => Role::Link,
            Event::Code(_) => Role::Code,
            Event::InlineHtml(_) => Role::Muted,
            _ => continue,
        };
        layers.push((start + span.start..start + span.end, role));
    }
    layers
}
