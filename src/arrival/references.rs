//! Finds the sentences that order an agent to read another file, as against those that only mention one.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use pulldown_cmark::{Event, Parser, Tag};
use serde::Deserialize;

use super::mentions::Reference;
use crate::language::Lead;
use crate::ledger::{Ledger, Origin, Reader, Unit};
use crate::rules::Tables;

/// A longer sentence is a run-on that the audit reports as a gap.
const MAX_WORDS: usize = 300;

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
struct Phrases(Vec<Vec<String>>);

impl From<Vec<String>> for Phrases {
    fn from(phrases: Vec<String>) -> Self {
        Self(phrases.iter().map(|it| it.split(' ').map(String::from).collect()).collect())
    }
}

impl Phrases {
    /// The length of a phrase with which `words` start.
    fn opening(&self, words: &[Word]) -> Option<usize> {
        let opens = |phrase: &&Vec<String>| {
            phrase.iter().eq(words.iter().take(phrase.len()).map(|it| &it.text))
        };
        self.0.iter().find(opens).map(Vec::len)
    }

    fn open(&self, words: &[Word]) -> bool {
        self.opening(words).is_some()
    }

    fn are_in(&self, words: &[Word]) -> bool {
        (0..words.len()).any(|at| self.open(&words[at..]))
    }
}

/// `rules/references.toml` explains each list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    verbs: Phrases,
    weak_verbs: Phrases,
    duties: Phrases,
    times: Phrases,
    offers: Phrases,
    openers: Phrases,
    negations: Phrases,
    conditions: Phrases,
    binding: Phrases,
    pointers: Phrases,
    procedures: Phrases,
    wholes: Phrases,
    other_verbs: Phrases,
    pages_for_people: Vec<String>,
}

static WORDING: LazyLock<Wording> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rules/references.toml")).expect("the table is tested")
});

/// Whether a file of this name speaks to people, whom it sends to all the rest of the documentation.
pub(super) fn is_for_people(path: &Path) -> bool {
    let is_it = |name: &String| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(name));
    WORDING.pages_for_people.iter().any(is_it)
}

/// A word in small letters, a mark that ends a clause, or a path.
struct Word {
    text: String,
    path: Option<Reference>,
}

impl Word {
    fn is_mark(&self) -> bool {
        self.path.is_none() && !self.text.starts_with(char::is_alphanumeric)
    }
}

/// Those of `mentions` that `text` orders an agent to read.
pub(super) fn orders(text: &str, mentions: &[Reference]) -> Vec<Reference> {
    static RULES: LazyLock<Arc<Tables>> = LazyLock::new(Tables::built_in);
    let ledger = Ledger::read(&sections_with(mentions, text), &mut Reader::new(RULES.clone()));
    let sentence = |index: usize| Sentence::new(text, &ledger.units[index], mentions);
    let is_in_force = |unit: &Unit| {
        let is_struck =
            |it: &Range<usize>| it.start <= unit.span.start + 2 && unit.span.end <= it.end + 1;
        unit.reading.status.is_followed()
            && unit.origin != Origin::FrontMatter
            && !matches!(unit.lead, Lead::Forbid | Lead::Example | Lead::Superseded)
            && !ledger.markup.struck.iter().any(is_struck)
    };
    let mut units: Vec<_> = mentions.iter().filter_map(|it| ledger.unit_at(&it.span)).collect();
    units.dedup();
    let mut found = Vec::new();
    for index in units.into_iter().filter(|&it| is_in_force(&ledger.units[it])) {
        let (unit, own) = (&ledger.units[index], sentence(index));
        let is_pointed_back_at = ledger
            .units
            .get(index + 1)
            .is_some_and(|next| next.block == unit.block && sentence(index + 1).points_back());
        let is_listed = || {
            let lead_in = |it: usize| sentence(it).opens_a_list(&ledger.units[it]);
            own.is_list_entry() && ledger.ancestors(index).take(2).any(lead_in)
        };
        let all = is_pointed_back_at || is_listed() || own.binds();
        let is_duty = own.has(&WORDING.duties);
        let is_whole = is_duty && own.has(&WORDING.wholes);
        let objects: Vec<_> = own.objects().collect();
        let is_ordered = |&at: &usize| all || own.orders(at, &objects);
        let paths = (0..own.0.len()).filter(|&at| own.0[at].path.is_some()).filter(is_ordered);
        let paths =
            paths.filter_map(|at| own.0[at].path.clone()).map(|it| Reference { is_duty, ..it });
        found.extend(paths.filter(|it| is_whole || !it.path.ends_with('/')));
    }
    found
}

/// `text` at the same offsets, with all that stands under a heading blanked if it names no file.
/// The audit reads the whole text again, and a long file would otherwise cost twice as much.
fn sections_with(mentions: &[Reference], text: &str) -> String {
    let events = Parser::new(text).into_offset_iter();
    let headings = events.filter(|it| matches!(it.0, Event::Start(Tag::Heading { .. })));
    let headings: Vec<_> = headings.map(|it| it.1).collect();
    let ends = headings.iter().skip(1).map(|it| it.start).chain([text.len()]);
    let mut kept = String::with_capacity(text.len());
    for (heading, end) in headings.iter().zip(ends) {
        let next = mentions.get(mentions.partition_point(|it| it.span.end <= heading.start));
        if next.is_none_or(|it| it.span.start >= end) && heading.end <= end {
            kept += &text[kept.len()..heading.end];
            kept.extend((heading.end..end).map(|at| if at + 1 < end { ' ' } else { '\n' }));
        }
    }
    kept += &text[kept.len()..];
    kept
}

struct Sentence(Vec<Word>);

impl Sentence {
    fn new(text: &str, unit: &Unit, mentions: &[Reference]) -> Self {
        let first = mentions.partition_point(|it| it.span.end <= unit.span.start);
        let (mut words, mut rest) = (Vec::new(), unit.span.start);
        for mention in mentions[first..].iter().take_while(|it| it.span.start < unit.span.end) {
            words.extend(plain_words(&text[rest..mention.span.start.max(rest)]));
            words.push(Word { text: String::new(), path: Some(mention.clone()) });
            rest = mention.span.end.min(unit.span.end);
        }
        words.extend(plain_words(&text[rest..unit.span.end]));
        words.truncate(MAX_WORDS);
        Self(words)
    }

    fn has(&self, phrases: &Phrases) -> bool {
        phrases.are_in(&self.0)
    }

    /// Where the object begins, if the verb of an order to read stands at `at`.
    fn object_of_verb_at(&self, at: usize) -> Option<usize> {
        let (before, rest) = self.0.split_at(at);
        if let Some(length) = WORDING.conditions.opening(rest) {
            return Some(at + length);
        }
        let (strong, weak) = (WORDING.verbs.opening(rest), WORDING.weak_verbs.opening(rest));
        let length = strong.or(weak)?;
        let clause = before.rsplit(Word::is_mark).next().unwrap_or_default();
        // "Always test (see `a.md`)" is a pointer, but "Before a release, see `a.md`" is an order.
        let follows_opening = before.iter().filter(|it| it.is_mark()).count() == 1
            && before.last().is_some_and(|it| [",", ":"].contains(&&*it.text))
            && WORDING.times.open(before);
        let own_clause = &self.0[at - clause.len()..];
        let is_duty = match strong {
            Some(_) => self.has(&WORDING.duties) || !self.has(&WORDING.offers),
            None => follows_opening || WORDING.duties.are_in(own_clause),
        };
        let is_command = clause.last().is_none_or(|_| WORDING.openers.open(&self.0[at - 1..]))
            || WORDING.times.open(clause);
        (is_duty && is_command && !WORDING.negations.are_in(clause)).then_some(at + length)
    }

    fn objects(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter_map(|at| self.object_of_verb_at(at))
    }

    /// Whether the sentence orders the path at `at` to be read.
    fn orders(&self, at: usize, objects: &[usize]) -> bool {
        let reaches = |start: usize| !(start..at).any(|it| self.starts_other_act(it));
        let is_object = objects.iter().copied().rfind(|&it| it <= at).is_some_and(reaches);
        let is_pointed_at = objects.iter().any(|&it| it > at && self.is_pointer(it));
        is_object || is_pointed_at
    }

    fn starts_other_act(&self, at: usize) -> bool {
        let follows_joint = self.0[at - 1].is_mark() || WORDING.openers.open(&self.0[at - 1..]);
        [";", "|"].contains(&&*self.0[at].text)
            || follows_joint && WORDING.other_verbs.open(&self.0[at..])
    }

    /// Whether the object at `at` is missing, or only points at what is named elsewhere.
    fn is_pointer(&self, at: usize) -> bool {
        let rest = &self.0[at..];
        let points = WORDING.pointers.open(rest) || WORDING.duties.open(rest);
        (points || rest.first().is_none_or(Word::is_mark))
            && rest.iter().all(|it| it.path.is_none())
    }

    fn binds(&self) -> bool {
        self.has(&WORDING.binding) && !self.has(&WORDING.negations)
    }

    fn names_a_path(&self) -> bool {
        self.0.iter().any(|it| it.path.is_some())
    }

    /// "Read it first."
    fn points_back(&self) -> bool {
        let introduces = self.0.last().is_some_and(|it| it.text == ":");
        !self.names_a_path()
            && !introduces
            && (self.binds() || self.objects().any(|it| self.is_pointer(it)))
    }

    /// "At the start of every session, read:", or the title "Read first".
    fn opens_a_list(&self, unit: &Unit) -> bool {
        let reads = self.objects().next().is_some() && !self.has(&WORDING.procedures);
        match unit.origin {
            // "Review" and "Load testing" are topics.
            Origin::Heading if !unit.introduces() => {
                self.binds() || reads && self.has(&WORDING.duties)
            }
            _ => self.binds() || reads,
        }
    }

    /// It opens with a path, or with a label and then a path.
    fn is_list_entry(&self) -> bool {
        let before: Vec<_> = self.0.iter().take_while(|it| it.path.is_none()).collect();
        let is_labelled = before.last().is_none_or(|it| it.is_mark());
        let is_short = before.len() <= 4 && !WORDING.other_verbs.open(&self.0);
        (is_labelled || is_short) && !self.has(&WORDING.offers)
    }
}

fn plain_words(text: &str) -> Vec<Word> {
    let is_mark = |c: char| ",;:(|—–→".contains(c);
    let text = text.to_lowercase().replace(" - ", "—").replace(" -- ", "—");
    let mut words = Vec::new();
    for piece in text.split_inclusive(is_mark) {
        let letters = piece.split(|c: char| !c.is_alphanumeric() && c != '-');
        words.extend(letters.map(|it| it.trim_matches('-').to_owned()).filter(|it| !it.is_empty()));
        words.extend(piece.chars().last().filter(|&it| is_mark(it)).map(String::from));
    }
    words.into_iter().map(|text| Word { text, path: None }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arrival::mentions::mentions;

    fn ordered(text: &str) -> String {
        let paths: Vec<_> = orders(text, &mentions(text)).into_iter().map(|it| it.path).collect();
        paths.join(" ")
    }

    #[test]
    fn an_order_to_read_names_its_files() {
        let cases = [
            ("Read `docs/a.md` before doing anything.", "docs/a.md"),
            ("Before any change, read [the rules](rules/x.md#top).", "rules/x.md"),
            ("Before any change read a.md.", "a.md"),
            ("Read [the rules][r] first.\n\n[r]: a.md\n", "a.md"),
            ("Always follow SAFETY.md", "SAFETY.md"),
            ("**IMPORTANT:** You MUST read **@docs/a.md** and ./b.txt.", "docs/a.md ./b.txt"),
            ("Read “my_rules.md” first.", "my_rules.md"),
            ("Read `docs/House Rules.md` first.", "docs/House Rules.md"),
            (
                "At the start of every session, read:\n\n1. `a.md` - you\n2. Them: b.md\n",
                "a.md b.md",
            ),
            ("Read these first:\n\n```\na.md\nb.md\n```\n", "a.md b.md"),
            ("## Required reading\n\n| File | Why |\n|---|---|\n| a.md | Safety |\n", "a.md"),
            ("## Read first\n\n- [Safety](a.md)\n\n## Other\n\n- [Notes](b.md)\n", "a.md"),
            ("# É\n\nIt is é.\n\n## Read first\n\nNotes.\n\n### Safety\n\n- a.md\n", "a.md"),
            ("Never deploy without reading a.md.", "a.md"),
            ("Do not start until you have read a.md.", "a.md"),
            ("Don't forget to read a.md.", "a.md"),
            ("The safety rules are in a.md. Read them before you start.", "a.md"),
            ("- `a.md` — read this first", "a.md"),
            ("The rules in a.md must be followed.", "a.md"),
            ("Always check a.md before you push.", "a.md"),
            ("Before pushing, check a.md.", "a.md"),
            ("Before touching production, see a.md.", "a.md"),
            ("Read a.md, then update b.md.", "a.md"),
            ("Follow a.md; b.md is generated.", "a.md"),
            ("Read a.md, not b.md.", "a.md"),
            ("Always read every file in `rules/`.", "rules/"),
            ("Read `rules/*.md` first.", "rules/*.md"),
        ];
        let wrong: Vec<_> = cases.iter().filter(|it| ordered(it.0) != it.1).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn a_run_on_sentence_is_read_only_so_far() {
        let text = "read a.md, ".repeat(3_000);
        assert_eq!(orders(&text, &mentions(&text)).len(), MAX_WORDS / 3);
    }

    #[test]
    fn a_mention_is_no_order() {
        let cases = [
            "See also [the guide](a.md).",
            "See `a.md` for details.",
            "Always run the tests first (see a.md).",
            "Before merging, run the tests, see a.md.",
            "For more information, read a.md.",
            "You can read a.md.",
            "The build reads a.md.",
            "The tests will read a.md.",
            "Never read a.md.",
            "Don’t follow a.md.",
            "There is no need to read a.md.",
            "~~Read a.md first.~~",
            "Never read:\n\n- a.md\n",
            "## Further reading\n\n- a.md\n",
            "## Review\n\n- a.md\n",
            "Follow these steps:\n\n1. Update a.md\n2. `b.md` gets a line\n",
            "Read the diff and record it in a.md.",
            "Keep a.md in sync.",
            "| Skill | Use | File |\n|---|---|---|\n| `audit` | Review new checks | [SKILL.md](a.md) |\n",
            "Consult `docs/` before deciding.",
            "Always read every `//` comment first.",
            "Read https://example.com/a.md first.",
        ];
        let wrong: Vec<_> = cases.iter().filter(|it| !ordered(it).is_empty()).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
