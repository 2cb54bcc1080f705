//! `claim-contradicted`: one fact with two values, in an index and its topic files.

mod fact;

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::mentions::Form;
use super::reference::{Reference, Whereabouts};
use super::{Checked, Outcome, ProjectContext, Site};
use crate::document::LineIndex;
use crate::lints::{RelatedLocation, quoted, secret};
use crate::project::shown_path;
use crate::project::tree::{join, split, upwards};
use fact::{Fact, Kind};

const INDEXES: [&str; 4] = ["MEMORY.md", "CLAUDE.md", "AGENTS.md", "GEMINI.md"];

/// `leads_to` are the files that the audited one imports, says to read, or has as topics.
pub(super) fn outcomes(context: &ProjectContext, leads_to: &[PathBuf]) -> Vec<Checked> {
    let Some(site) = &context.site else { return Vec::new() };
    let peers = peers(context, site, leads_to);
    if peers.is_empty() {
        return Vec::new();
    }
    let mut own = fact::facts(context.file.text, &site.file, is_index(&site.file), context.rules);
    // A project's documents are full of numbers and names that only look alike. An agent's notes are not.
    let is_memory = peers.iter().chain([&site.file]).any(|it| split(it).1 == INDEXES[0]);
    own.retain(|it| is_memory || matches!(it.kind, Kind::Port | Kind::Owner | Kind::Price(_)));
    let Some(first) = own.first() else { return Vec::new() };
    let (mut checked, mut theirs) = (Vec::new(), Vec::new());
    for path in &peers {
        match site.tree.read(path) {
            Ok(text) => {
                let facts = fact::facts(&text, path, is_index(path), context.rules);
                // A value is quoted without the name that shows it to be a secret.
                let shown = Rc::new(LazyCell::new(move || secret::masked(&text).into_owned()));
                theirs.extend(facts.into_iter().map(|it| (path, shown.clone(), it)));
            }
            Err(_) => checked.extend(
                site.tree.fault(path).map(|it| Outcome::unfinished(it).at(first.span.clone())),
            ),
        }
    }
    let shown = LazyCell::new(|| secret::masked(context.file.text));
    for fact in &own {
        let same: Vec<_> = theirs.iter().filter(|it| fact.is_about_the_same(&it.2)).collect();
        // A file that gives several values, this one among them, is making a distinction.
        let agrees = |path: &String| same.iter().any(|it| it.0 == path && fact.agrees_with(&it.2));
        let is_own_too = |other: &Fact| {
            own.iter().any(|it| it.is_about_the_same(other) && it.agrees_with(other))
        };
        let opposed = same.iter().find(|it| !agrees(it.0) && !is_own_too(&it.2));
        // Two files that agree may both be wrong, so agreement confirms nothing.
        let Some((path, text, other)) = opposed else { continue };
        let path = shown_path(&site.tree.root().join(path)).to_string_lossy().into_owned();
        let lines = LineIndex::new(text);
        let (line, region) =
            (lines.span(lines.line_at(other.span.start)), lines.region(text, &other.span));
        let [here, there] = [&shown[fact.span.clone()], &text[other.span.clone()]].map(quoted);
        let outcome = Outcome::contradicted(format!(
            "this says {here}, but {path}:{} says {there}",
            region.line
        ));
        let outcome = Outcome {
            elsewhere: Some(RelatedLocation { path, region, text: text[line].into() }),
            ..outcome
        };
        checked.push(outcome.at(fact.span.clone()));
    }
    checked
}

fn is_index(path: &str) -> bool {
    INDEXES.contains(&split(path).1)
}

/// For an index, the pages that it leads to. For a topic, its index and the other topics beside it.
fn peers(context: &ProjectContext, site: &Site, leads_to: &[PathBuf]) -> BTreeSet<String> {
    let (tree, (folder, name)) = (&site.tree, split(&site.file));
    let mut peers = BTreeSet::new();
    if is_index(name) {
        let inside = leads_to.iter().filter_map(|it| it.strip_prefix(tree.root()).ok());
        peers.extend(inside.map(|it| it.to_string_lossy().replace('\\', "/")));
        for link in context.page.mentions.iter().filter(|it| it.form == Form::Link) {
            let reference =
                Reference::read(context.file.text, link.span.clone(), link.form, context.rules);
            if let Some(Whereabouts::At(path)) = reference.map(|it| it.locate(site, &[])) {
                peers.insert(path);
            }
        }
    }
    let indexes = upwards(folder).take(2).filter_map(|it| join(it, INDEXES[0]));
    for index in indexes.filter(|it| !is_index(name) && tree.has(it)) {
        if let Some(listing) = tree.read(&index).ok().filter(|it| it.contains(name)) {
            let topics = tree.names_from(folder, "").into_iter().filter(|it| listing.contains(it));
            peers.extend(topics.filter_map(|it| join(folder, &it)).chain([index]));
        }
    }
    peers.retain(|it| it.ends_with(".md") && *it != site.file);
    peers
}
