//! Gives each file the definitions of the reference links and footnotes that it uses.

use pulldown_cmark::{Event, Options, Parser, Tag};
use rustc_hash::FxHashMap;

use super::MoveError;
use crate::document::{Document, beside, real_path};
use crate::lints::quoted;
use crate::repair::appended;

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_FOOTNOTES)
}

/// `text`, with the definitions in `source` that its part after `start` needs and lacks.
pub(super) fn with_definitions(text: &str, start: usize, source: &str) -> String {
    // Footnotes first, since they may hold links.
    let own = footnotes(text);
    let notes = cited(&text[start..], source).into_iter().filter(|it| !own.contains_key(&it.0));
    let text = appended(text, &Vec::from_iter(notes.map(|it| it.1)).join("\n\n"), "\n");
    let parser = parser(&text);
    let mut missing = references(&text[start..], source);
    missing.retain(|it| parser.reference_definitions().get(&it.0).is_none());
    // Without its title, which would be one more sentence.
    let definitions =
        missing.iter().map(|(label, url)| match url.is_empty() || url.contains(' ') {
            true => format!("[{label}]: <{url}>\n"),
            false => format!("[{label}]: {url}\n"),
        });
    appended(&text, &definitions.collect::<String>(), "\n")
}

/// Each footnote's definition, with line feeds, by its label in lower case.
fn footnotes(text: &str) -> FxHashMap<String, String> {
    let definition = |(event, span): (Event, std::ops::Range<usize>)| {
        let Event::Start(Tag::FootnoteDefinition(label)) = event else { return None };
        Some((label.to_lowercase(), text[span].trim().replace("\r\n", "\n").replace('\r', "\n")))
    };
    parser(text).into_offset_iter().filter_map(definition).collect()
}

/// The [`footnotes`] of `source` that `part` cites, each once.
fn cited(part: &str, source: &str) -> Vec<(String, String)> {
    let (whole, mut all) = (format!("{part}\n\n{source}"), footnotes(source));
    let events = parser(&whole).into_offset_iter().filter(|it| it.1.start < part.len());
    let definition = |(event, _): (Event, _)| {
        let Event::FootnoteReference(label) = event else { return None };
        all.remove_entry(&label.to_lowercase())
    };
    events.filter_map(definition).collect()
}

/// Refuses a label of `moved` that the destination defines otherwise, since its definition would win.
pub(super) fn check_labels(
    moved: &str,
    source: &Document,
    destination: &Document,
) -> Result<(), MoveError> {
    let place = |file: &Document, url: &str| {
        let (path, anchor) = url.split_once('#').unwrap_or((url, ""));
        let found = beside(&real_path(&file.path), path);
        let is_file = !path.is_empty() && found.exists();
        (if is_file { real_path(&found) } else { path.into() }, anchor.to_owned())
    };
    let (host, notes) = (parser(&destination.text), footnotes(&destination.text));
    let links = references(moved, &source.text).into_iter().filter(|(label, url)| {
        let other = host.reference_definitions().get(label);
        other.is_some_and(|it| place(destination, &it.dest) != place(source, url))
    });
    let cited = cited(moved, &source.text).into_iter();
    let others = cited.filter(|(label, note)| notes.get(label).is_some_and(|it| it != note));
    let Some(label) = links.map(|it| it.0).chain(others.map(|it| format!("^{}", it.0))).next()
    else {
        return Ok(());
    };
    Err(MoveError::Refused(format!(
        "the link label {} leads elsewhere in {}; rename it in one of the files",
        quoted(&label),
        destination.path.display()
    )))
}

/// The labels that the links and images of `part` use, each once, with where `source` says they lead.
fn references(part: &str, source: &str) -> Vec<(String, String)> {
    let (whole, source) = (format!("{part}\n\n{source}"), parser(source));
    let mut found = Vec::new();
    for (event, _) in parser(&whole).into_offset_iter().filter(|it| it.1.start < part.len()) {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = event
            && let Some(definition) = source.reference_definitions().get(&id)
        {
            found.push((id.to_string(), definition.dest.to_string()));
        }
    }
    found.sort_by_key(|it| it.0.to_lowercase());
    found.dedup_by_key(|it| it.0.to_lowercase());
    found
}
