//! `claim-contradicted`: the package manager that a file names, against the lock file.

use std::ops::Range;

use super::commands::Line;
use super::mentions::Page;
use super::shell::Call;
use super::wording::Wording;
use super::{Checked, Outcome, ProjectContext, Site};
use crate::document::span_of;
use crate::lints::fix::{Fix, Safety};
use crate::project::tree::{join, upwards};
use crate::rules::truth::{List, PlainWord, TruthRules};

pub(super) fn outcomes(
    context: &ProjectContext,
    scripts: &[Vec<Line>],
    names: &[Range<usize>],
) -> Vec<Checked> {
    let text = context.file.text;
    let lines = scripts.iter().flat_map(|lines| {
        let calls = lines.iter().flat_map(|line| &line.calls);
        // After a `cd` it is some other folder's lock file that counts.
        calls.take_while(|it| !matches!(it, Call::ChangeFolder(_) | Call::Leave))
    });
    let installs = lines.filter_map(|call| match call {
        Call::Install(manager) => Some(span_of(text, manager)),
        _ => None,
    });
    let installs = installs.filter(|span| is_asserted(&context.wording(span)));
    let named = names.iter().filter(|span| is_claim(context, span)).cloned();
    let mut spans: Vec<_> = installs.chain(named).collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    let judged = spans.into_iter().map(|span| {
        let outcome = context
            .site
            .as_ref()
            .map_or_else(Outcome::no_project, |site| judge(context, site, &span));
        outcome.at(span)
    });
    judged.collect()
}

/// The words outside code blocks that start with the name of a package manager,
/// without the punctuation around them.
pub(super) fn naming_words(text: &str, page: &Page, rules: &TruthRules) -> Vec<Range<usize>> {
    let names: Vec<_> =
        rules.managers.keys().map(String::as_bytes).filter(|it| !it.is_empty()).collect();
    let opens_with_a_name = |word: &Range<usize>| {
        let rest = &text.as_bytes()[word.start..];
        names
            .iter()
            .any(|name| rest.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name)))
    };
    let bare = text.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut words: Vec<_> = bare
        .filter(|it| !it.is_empty())
        .map(|it| span_of(text, it))
        .filter(opens_with_a_name)
        .collect();
    words.retain(|it| page.fence_at(it.start).is_none() && !page.is_html(it.start));
    words
}

/// The sentence says how things are, and not how they were, may be, or must not be.
pub(super) fn is_asserted(wording: &Wording) -> bool {
    let is_alternative =
        wording.before.last().into_iter().chain(wording.after.first()).any(|it| it == "or");
    !wording.is_in_clause(List::NoClaim)
        && !is_alternative
        && !wording.is_forbidden()
        && !wording.shortly_follows(List::Negation, 6)
        && !wording.is_said(List::Negation)
        && wording.excuse_for_command("").is_none()
}

fn is_claim(context: &ProjectContext, span: &Range<usize>) -> bool {
    let (text, rules) = (context.file.text, context.rules);
    let is_manager = rules.managers.keys().any(|it| it.eq_ignore_ascii_case(&text[span.clone()]));
    // In `npm view x` it is a tool for one job.
    if !is_manager || context.page.mention_at(span.start).is_some_and(|it| it.span != *span) {
        return false;
    }
    let wording = context.wording(span);
    let is_managing =
        |words: &[PlainWord]| rules.list(List::Managing).is_in(&words[..words.len().min(4)]);
    let is_for_packages = match wording.after.first().map(PlainWord::as_str) {
        Some("for" | "to" | "as" | "with" | "in") => is_managing(&wording.after),
        Some(next) => {
            next.starts_with(char::is_numeric)
                || rules.list(List::Exclusive).has(next)
                || is_managing(&wording.after[..1])
        }
        None => true,
    };
    let is_called_one = wording
        .after
        .iter()
        .take(5)
        .collect::<Vec<_>>()
        .windows(2)
        .any(|it| it[0] == "package" && it[1].starts_with("manage"));
    (wording.follows(List::Uses) && is_for_packages || is_called_one) && is_asserted(&wording)
}

fn judge(context: &ProjectContext, site: &Site, span: &Range<usize>) -> Outcome {
    let (tree, managers) = (&site.tree, &context.rules.managers);
    let said = context.file.text[span.clone()].to_ascii_lowercase();
    let Some(claimed) = managers.get(&said) else {
        return Outcome::unknown("no lock file is known for it");
    };
    let family = managers.iter().filter(|(_, it)| it.family == claimed.family);
    let signs_in = |folder: &str| {
        let manifest = join(folder, "package.json")?;
        let field = tree.value(&manifest, Some("packageManager")).unwrap_or_default();
        let declared = family.clone().find(|(name, _)| field.split('@').next() == Some(name));
        let locks = family.clone().flat_map(|(name, it)| {
            it.locks.iter().filter_map(move |lock| Some((name, join(folder, lock)?)))
        });
        let signs = locks
            .filter(|(_, lock)| tree.has(lock))
            .chain(declared.map(|(name, _)| (name, manifest)));
        Some(signs.collect::<Vec<_>>()).filter(|it| !it.is_empty())
    };
    let signs = upwards(site.folder()).find_map(signs_in).unwrap_or_default();
    let own = signs.iter().find(|(name, _)| **name == said);
    let Some((rival, file)) = signs.iter().find(|(name, _)| **name != said) else {
        return own.map_or_else(
            || {
                let fault =
                    upwards(site.folder()).find_map(|it| tree.fault(&join(it, "package.json")?));
                Outcome::unknown("there is no lock file to compare it with").stopped_by(fault)
            },
            |(_, file)| Outcome::confirmed(format!("{file} is for {said}")),
        );
    };
    let further = || {
        claimed
            .locks
            .iter()
            .flat_map(|lock| tree.named(lock))
            .find(|it| it.starts_with(site.home()))
    };
    if let Some(other) = own.map(|it| &it.1).or_else(further) {
        return Outcome::unknown(format!("{other} is for {said}, and {file} is for {rival}"));
    }
    let is_word = context.page.fence_at(span.start).is_none()
        && context.page.mention_at(span.start).is_none_or(|it| it.span == *span);
    Outcome::contradicted(format!("this says {said}, but the project uses {rival} ({file})"))
        .fixed_by(is_word.then(|| Fix::writing(Safety::Suggested, span.clone(), (*rival).clone())))
}
