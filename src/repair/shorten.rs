//! The short form of an index entry, whose full text then goes to a topic file.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::outline::{Entry, Shape};
use crate::arrival::topics::Topic;
use crate::audit::Audit;
use crate::ledger::{Unit, marker_length};

/// An entry of up to this many characters is left as it is.
const SHORT_ENOUGH: usize = 130;
const LONGEST_HOOK: usize = 80;

#[derive(Debug, Clone)]
pub(super) struct Shortened {
    pub text: String,
    /// The topic that takes the detail; `None` for the overflow file.
    pub topic: Option<String>,
}

pub(super) struct Shortener<'a> {
    pub audit: &'a Audit,
    pub topics: &'a [Topic],
    pub overflow: &'a str,
}

impl Shortener<'_> {
    /// `keep` chooses sentences that must stay whole. `None` if too little would be saved.
    pub fn shorten(&self, entry: &Entry, keep: impl Fn(usize) -> bool) -> Option<Shortened> {
        if !matches!(entry.shape, Shape::Item | Shape::Line | Shape::Other)
            || entry.text.chars().count() <= SHORT_ENOUGH
        {
            return None;
        }
        let units = &self.audit.ledger.units;
        let first = units.partition_point(|unit| unit.span.start < entry.span.start);
        let inside = first..units.partition_point(|unit| unit.span.start < entry.span.end);
        let (link, topic) = self.link(entry);
        let without_link = |unit: &Unit| {
            let text = unit.text.strip_prefix(&link).unwrap_or(&unit.text);
            text.trim_start_matches([' ', '-', '–', '—', ':']).to_owned()
        };
        let kept: Vec<_> = inside
            .clone()
            .filter(|&unit| keep(unit))
            .map(|unit| without_link(&units[unit]))
            .collect();
        let hook = match units[inside]
            .iter()
            .map(|it| (it, without_link(it)))
            .find(|(_, text)| !text.is_empty())
        {
            _ if !kept.is_empty() => Some(kept.join(" ")),
            Some((_, text)) if text.chars().count() <= LONGEST_HOOK => Some(text),
            // Half a rule may say the opposite of the whole; half a description only says less.
            Some((unit, text)) if !unit.is_instruction() && unit.unread().is_none() => {
                Some(opening(&text))
            }
            _ => None,
        };
        let marker = if entry.shape == Shape::Item {
            entry.text[..marker_length(&entry.text)].trim_start()
        } else {
            ""
        };
        let text = match (hook, &topic) {
            (Some(hook), _) if hook.contains(&link) => format!("{marker}{hook}"),
            (Some(hook), Some(_)) => format!("{marker}{link} - {hook}"),
            (Some(hook), None) => format!("{marker}{hook} ({link})"),
            (None, Some(_)) => format!("{marker}{link}"),
            (None, None) => return None,
        };
        (text.len() + 20 < entry.text.len()).then_some(Shortened { text, topic })
    }

    /// The entry's first pointer to a topic beside the index, or else one to the overflow file.
    fn link(&self, entry: &Entry) -> (String, Option<String>) {
        // Relative links in the entry would break in another folder.
        let beside = || self.topics.iter().map(|it| &it.name).filter(|name| !name.contains('/'));
        let linked = Parser::new(&entry.text).into_offset_iter().find_map(|(event, span)| {
            let Event::Start(Tag::Link { dest_url, .. }) = event else { return None };
            let target = dest_url.split('#').next()?.trim_start_matches("./").replace("%20", " ");
            Some((entry.text[span].to_owned(), beside().find(|&name| *name == target)?))
        });
        let named = || {
            let mut words =
                entry.text.split(|c: char| c.is_whitespace() || "`()[],:;*".contains(c));
            let name =
                words.find_map(|word| beside().find(|name| *name == word.trim_end_matches('.')))?;
            Some((format!("[{}]({name})", Path::new(name).file_stem()?.display()), name))
        };
        match linked.or_else(named) {
            Some((link, name)) => (link, Some(name.clone())),
            None => (format!("[more]({})", self.overflow), None),
        }
    }
}

/// The first words of `text`, with no code span or link left open.
fn opening(text: &str) -> String {
    let part = &text[..text.char_indices().nth(LONGEST_HOOK).map_or(text.len(), |(at, _)| at)];
    let part = part.rsplit_once(' ').map_or(part, |(words, _)| words);
    let part = &part[..part.find(['[', '<', '*']).unwrap_or(part.len())];
    let part = if part.matches('`').count() % 2 == 1 {
        part.rsplit_once('`').map_or(part, |it| it.0)
    } else {
        part
    };
    format!("{}…", part.trim_end_matches([' ', ',', ';', ':', '(']))
}
