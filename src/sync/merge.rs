//! Adds to a new card all that one more agent file says.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{edits, take};
use crate::audit::{Audit, Meaning};
use crate::document::line_ending;
use crate::export::Rebase;
use crate::ledger::{Origin, Reader};
use crate::lints::{copies, quoted};
use crate::repair::appended;
use crate::report::counted;
use crate::store::Marks;

/// `card` with all that `other` says: among its own lines if that keeps every meaning, else below them.
pub(super) fn merged(
    card: &str,
    other: &str,
    name: &str,
    reader: &mut Reader,
    steps: &mut Vec<String>,
) -> String {
    if card.trim().is_empty() {
        return other.into();
    }
    let other = &with_names_of(card, other, name, steps);
    let mut read = |text: &str| Audit::unchecked(text.into(), &Marks::default(), reader);
    let theirs = read(other);
    let card = &with_tags_of(&read(card), &theirs, name, steps);
    let own = read(card);
    let mut said = FxHashMap::<_, Vec<_>>::default();
    take::sentences(&own)
        .for_each(|it| said.entry(own.meaning_in_any_file(it)).or_default().push(it));
    let is_said = |&unit: &usize| {
        let mut copies = said.get(&theirs.meaning_in_any_file(unit)).into_iter().flatten();
        copies.any(|&it| has_tags(&own, it, &theirs, unit))
    };
    let (known, new): (Vec<_>, Vec<_>) = take::sentences(&theirs).partition(is_said);
    let lines = edits::lines(other);
    let mut edits = edits::edits(&lines, None, &edits::lines(card));
    // A line that was only wrapped or placed otherwise is in the card already.
    let is_new = |at: &usize| {
        let units = theirs.ledger.units_on(lines[*at].number);
        units.is_empty() || units.into_iter().any(|it| new.binary_search(&it).is_ok())
    };
    edits.retain(|it| it.added.iter().any(is_new));
    let reordered = reordered_step(&theirs, &said);
    steps.extend(reordered.map(|it| {
        format!(
            "keeps both orders of the steps around {}, since {name} has another",
            theirs.quoted(it)
        )
    }));
    let taken = (known.len() >= new.len() && reordered.is_none())
        .then(|| take::take(card, other, card, &Rebase::default(), &[], &edits, reader).ok());
    taken.flatten().map(|it| it.text).unwrap_or_else(|| {
        steps.push(format!("puts all of {name} at the end of the card; remove what it repeats"));
        let other = other.replace(line_ending(other), "\n");
        let title =
            if other.starts_with("# ") { String::new() } else { format!("# From {name}\n\n") };
        appended(card, &(title + &other), "\n")
    })
}

/// Whether a unit of `own` has each gate tag of one of `theirs`, in whatever wording.
fn has_tags(own: &Audit, unit: usize, theirs: &Audit, other: usize) -> bool {
    theirs.ledger.units[other].tags.iter().all(|tag| {
        let mut tags = own.ledger.units[unit].tags.iter();
        tags.any(|it| it.gate == tag.gate && it.override_reason == tag.override_reason)
    })
}

/// The text of `own`, in which each sentence with no gate tag has those of its copy in `theirs`.
fn with_tags_of(own: &Audit, theirs: &Audit, name: &str, steps: &mut Vec<String>) -> String {
    let tagged = take::sentences(theirs).filter(|&it| !theirs.ledger.units[it].tags.is_empty());
    let tagged: FxHashMap<_, _> =
        tagged.map(|it| (theirs.meaning_in_any_file(it), &theirs.ledger.units[it].tags)).collect();
    let (mut text, mut count) = (own.text.clone(), 0);
    for (index, unit) in own.ledger.units.iter().enumerate().rev() {
        if unit.tags.is_empty()
            && unit.origin == Origin::Body
            && let Some(tags) = tagged.get(&own.meaning_in_any_file(index))
        {
            let written = tags.iter().map(|it| format!(" {}", &theirs.text[it.span.clone()]));
            text.insert_str(unit.span.end, &written.collect::<String>());
            count += 1;
        }
    }
    if count > 0 {
        steps.push(format!("gives {} the gate tag from {name}", counted(count, "sentence")));
    }
    text
}

/// A numbered step or a line of code that follows another in `theirs`, and does not in the card.
/// `said` gives the card's units for each meaning, in order.
fn reordered_step(theirs: &Audit, said: &FxHashMap<Meaning, Vec<usize>>) -> Option<usize> {
    let mut last = FxHashMap::default();
    take::sentences(theirs).find(|&index| {
        let unit = &theirs.ledger.units[index];
        let copies = said.get(&theirs.meaning_in_any_file(index));
        let is_ordered = unit.step.is_some() || unit.origin == Origin::Code;
        let Some(copies) = copies.filter(|_| is_ordered) else { return false };
        let previous = last.get(&unit.parent).copied();
        let next = copies.iter().copied().find(|&it| Some(it) > previous);
        next.map(|it| last.insert(unit.parent, it)).is_none()
    })
}

/// `other`, with the card's form of each line that differs from it only by the agent that it names.
fn with_names_of(card: &str, other: &str, name: &str, steps: &mut Vec<String>) -> String {
    let key = |line: &str| {
        let marker = line.split(char::is_alphanumeric).next().unwrap_or_default();
        Some(marker.to_owned() + &copies::for_any_agent(line)?)
    };
    let known: FxHashSet<_> = card.lines().map(str::trim_end).collect();
    let forms: FxHashMap<_, _> = card.lines().filter_map(|it| Some((key(it)?, it))).collect();
    let mut text = String::new();
    for line in other.split_inclusive('\n') {
        let words = line.trim_end();
        match key(words).filter(|_| !known.contains(words)).and_then(|it| forms.get(&it)) {
            Some(&form) => {
                let [old, new] = [words, form].map(quoted);
                steps.push(format!("keeps {new} for {old} of {name}, which names another agent"));
                text.extend([form, &line[words.len()..]]);
            }
            None => text.push_str(line),
        }
    }
    text
}
