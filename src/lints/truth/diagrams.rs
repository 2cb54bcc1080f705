//! `dead-path`: the entries of a drawn folder tree.

use super::mentions::{Fence, Form, words_in};
use super::reference::{Reference, Whereabouts, is_placeholder, untracked};
use super::{Checked, Outcome, ProjectContext, Site};
use crate::document::span_of;
use crate::project::tree::{join, split};

const BRANCHES: [&str; 5] = ["├─", "└─", "|--", "`--", "+--"];
const DEEPEST: usize = 12;

struct Entry {
    reference: Reference,
    /// The path of the entry that it hangs from.
    parent: String,
}

pub(super) fn outcomes(context: &ProjectContext) -> Vec<Checked> {
    let is_drawn = |fence: &&Fence| {
        BRANCHES.iter().any(|it| context.file.text[fence.span.clone()].contains(it))
    };
    let fences = context.page.fences.iter().filter(is_drawn);
    fences.flat_map(|fence| check_fence(context, fence)).collect()
}

fn check_fence(context: &ProjectContext, fence: &Fence) -> Vec<Checked> {
    let entries = entries(context, fence);
    let Some(site) = &context.site else {
        let first = entries.into_iter().take(1);
        return first.map(|it| Outcome::no_project().at(it.reference.span)).collect();
    };
    let Some((top, base)) = placement(&entries, site) else {
        let why = "too little of this tree exists to tell which folder it draws";
        let first = entries.into_iter().take(1);
        return first.map(|it| Outcome::unknown(why).at(it.reference.span)).collect();
    };
    let judged = entries
        .iter()
        .filter(|it| it.reference.path != top || !it.parent.is_empty())
        .filter_map(|entry| {
            let outcome =
                judge(context, site, &entry.reference, &placed(&entry.parent, top, &base)?)?;
            Some(outcome.at(entry.reference.span.clone()))
        });
    judged.collect()
}

fn entries(context: &ProjectContext, fence: &Fence) -> Vec<Entry> {
    let text = context.file.text;
    // Each open entry with its column. One that is no path hides all that hangs from it.
    let (mut entries, mut open) = (Vec::new(), Vec::<(usize, Option<String>)>::new());
    for line in &fence.lines {
        let whole = &text[line.clone()];
        let named = whole.trim_start_matches(is_drawing);
        let Some(name) = words_in(text, span_of(text, named))
            .next()
            .filter(|it| !text[it.clone()].starts_with('#'))
        else {
            continue;
        };
        let column = text[line.start..name.start].chars().count();
        open.retain(|(other, _)| other + 1 < column);
        let parent = open.last().map_or(Some(String::new()), |(_, path)| path.clone());
        let reference = Reference::read(text, name.clone(), Form::Code, context.rules);
        let word = Some(&text[name])
            .filter(|it| it.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c)));
        let own = reference.as_ref().map(|it| it.path.as_str()).or(word);
        let path = parent.as_ref().zip(own).and_then(|(parent, own)| join(parent, own));
        open.push((column, path.filter(|_| open.len() < DEEPEST)));
        entries
            .extend(reference.zip(parent).map(|(reference, parent)| Entry { reference, parent }));
    }
    entries
}

/// A line, a space or an icon.
fn is_drawing(c: char) -> bool {
    c.is_whitespace() || "│├└─|`+->".contains(c) || c > '\u{2600}' && !c.is_alphabetic()
}

/// Where a drawn path is, when `top` is the drawing's name for `base`.
fn placed(path: &str, top: &str, base: &str) -> Option<String> {
    join(base, path.strip_prefix(top)?)
}

/// The reading under which most entries exist, if at least half do.
fn placement<'a>(entries: &'a [Entry], site: &Site) -> Option<(&'a str, String)> {
    const MAX_PLACES: usize = 8;
    let first = entries.first()?;
    // The top line is often the project's name, and no folder in it.
    let top = if first.parent.is_empty() { &first.reference.path } else { &first.parent };
    let folders = [site.home(), site.folder(), ""];
    let mut readings: Vec<_> =
        ["", top].iter().flat_map(|top| folders.map(|it| (*top, it.to_owned()))).collect();
    let named = site.tree.named(split(top).1).iter().filter(|it| it.ends_with(top));
    readings.extend(named.take(MAX_PLACES).map(|it| (top.as_str(), it.clone())));
    let found = |(top, base): &(&str, String)| {
        let path = |it: &Entry| join(&placed(&it.parent, top, base)?, &it.reference.path);
        entries.iter().filter_map(path).filter(|it| site.tree.has(it)).count()
    };
    let best = readings.into_iter().rev().max_by_key(found)?;
    (found(&best) * 2 >= entries.len().max(3)).then_some(best)
}

fn judge(
    context: &ProjectContext,
    site: &Site,
    reference: &Reference,
    folder: &str,
) -> Option<Outcome> {
    // Only the topmost missing entry is reported.
    if !site.tree.is_folder(folder) {
        return None;
    }
    let absence = match reference.locate_under(site, &[folder]) {
        Whereabouts::At(path) => return Some(Outcome::exists(path)),
        Whereabouts::OtherCase { base, real } => return Some(reference.wrong_case(&base, &real)),
        Whereabouts::OutOfSight => return None,
        Whereabouts::Missing(absence) => absence,
    };
    let parts = reference.parts();
    let is_named = reference.is_file || reference.written.ends_with('/');
    if !is_named || parts.iter().any(|part| is_placeholder(part, context.rules)) {
        return None;
    }
    let excuse = context.wording(&reference.span).excuse(&absence.path);
    let excuse = excuse.or_else(|| untracked(site, &absence, &parts, context.rules));
    let invented = || {
        Outcome::unknown(format!(
            "`{}` was never in the project, so it may be an illustration",
            absence.path
        ))
    };
    let excuse = excuse.or_else(|| site.tree.never_had(&absence.path).then(invented));
    // A new name in the old place would draw a file where it is not, so no fix is offered.
    Some(excuse.unwrap_or_else(|| reference.dead(site, &absence).fixed_by(None)))
}
