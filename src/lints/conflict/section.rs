//! What the headings, parent bullets and label of a sentence say about where it applies.

use std::sync::Arc;

use crate::language::{Kind, Place};
use crate::ledger::Ledger;
use crate::lints::SourceFile;
use crate::rules::{Tables, Term, Terms, Word};

/// A longer sentence has too many things that a pronoun could stand for.
const LONGEST_ANTECEDENT: usize = 5;
/// A title word in one of these names a subject, not a situation.
const SUBJECT_WORDS: [Word; 5] =
    [Word::Topic, Word::PlainVerb, Word::NounVerb, Word::NeutralLabel, Word::Measure];
/// So does one that ends like "reliability" or "governance".
const ABSTRACT_ENDINGS: [&str; 6] = ["ity", "ness", "ance", "ence", "ship", "ics"];

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Section<'a> {
    /// Terms that name a situation: a language, a path, "when reviewing".
    pub scope: Terms,
    /// Terms that name a part of the work: "Scripts", "Sales". By itself one is only a topic, but
    /// two keep their rules apart.
    pub areas: Terms,
    /// The terms of each title above, which the sentence need not repeat.
    pub titles: Arc<[&'a [Term]]>,
    scoping_titles: Arc<[&'a [Term]]>,
    /// What "it" can stand for: the terms of the sentence before.
    pub antecedent: &'a [Term],
    /// Every term of the sentence itself, unless it rejects some of them.
    pub sentence: &'a [Term],
    /// The words before its own colon.
    pub label: &'a [Term],
    /// The terms of a table's header, which only names its columns.
    columns: &'a [Term],
}

/// A heading, lead-in, parent bullet or label.
struct Title<'a> {
    terms: &'a [Term],
    is_situation: bool,
    /// Whether it can set its instructions apart from others. The title of the whole file cannot.
    scopes: bool,
}

impl<'a> Title<'a> {
    fn scope(&self, rules: &Tables) -> impl Iterator<Item = Term> {
        let is_abstract = |term| {
            let word = rules.words.text(term);
            self.terms.len() == 1
                && ABSTRACT_ENDINGS.iter().any(|it| word.len() > it.len() + 3 && word.ends_with(it))
        };
        self.terms.iter().copied().filter(move |&term| {
            let is = |classes| rules.lexicon.lists_any(classes, term);
            let in_family = || rules.relations.names_situation(term) && !is(&[Word::Topic]);
            let names_subject = || is(&SUBJECT_WORDS) || is_abstract(term);
            !is(&[Word::Vague]) && (self.is_situation || in_family() || !names_subject())
        })
    }
}

/// Gives each unit its section. Neighbours mostly stand under the same titles, which are read once.
pub(crate) struct Sections<'a> {
    file: SourceFile<'a>,
    parent: Option<usize>,
    /// What the titles from `parent` upwards say.
    above: Section<'a>,
}

impl<'a> Sections<'a> {
    pub fn of(file: &SourceFile<'a>) -> Self {
        Self { file: *file, parent: None, above: Section::default() }
    }

    pub fn at(&mut self, unit: usize) -> Section<'a> {
        let SourceFile { ledger, rules, .. } = self.file;
        let (parent, own) = (ledger.units[unit].parent, &ledger.units[unit].reading);
        if parent != self.parent {
            (self.parent, self.above) = (parent, Section::above(&self.file, unit));
        }
        let mut section = Section {
            label: &own.label,
            sentence: if own.frames.iter().any(|it| it.force.forbids()) { &[] } else { &own.topic },
            antecedent: antecedent(ledger, unit),
            ..self.above.clone()
        };
        section.add_nearer(
            &Title { terms: &own.label, is_situation: own.is_situation, scopes: true },
            rules,
        );
        section
    }
}

impl<'a> Section<'a> {
    fn above(file: &SourceFile<'a>, unit: usize) -> Self {
        let (ledger, rules) = (file.ledger, file.rules);
        let ancestors = || ledger.near_ancestors(unit).map(|parent| &ledger.units[parent]);
        let header = ancestors().find(|parent| parent.place == Place::TableRow);
        let in_subsection = ancestors().any(|parent| parent.heading_level > 1);
        let above = ancestors().filter(|parent| parent.place != Place::TableRow).map(|parent| {
            let reading = &parent.reading;
            // "Go files" reads as an order too, but a short heading that opens with a language is
            // its name.
            let is_named_case = parent.place == Place::Heading
                && reading.topic.len() <= 2
                && reading.topic.first().is_some_and(|&it| rules.relations.names_situation(it));
            let is_title = reading.kind != Kind::Instruction
                || is_named_case
                || reading.is_situation
                || (parent.introduces() && reading.topic.len() <= 2);
            let terms = if is_title { &reading.topic } else { &reading.label };
            // In a file of several chapters, one that is far above counts only if it is like
            // "Python".
            let names_a_case =
                terms.len() <= 2 && terms.iter().any(|&it| rules.relations.names_situation(it));
            let scopes = parent.heading_level != 1
                || (!file.has_one_title && (!in_subsection || names_a_case));
            Title { terms, is_situation: reading.is_situation, scopes }
        });
        let mut section =
            Self { columns: header.map_or(&[], |it| &it.reading.topic), ..Self::default() };
        above.collect::<Vec<_>>().iter().rev().for_each(|title| section.add_nearer(title, rules));
        section
    }

    fn add_nearer(&mut self, title: &Title<'a>, rules: &Tables) {
        if title.terms.is_empty() {
            return;
        }
        let before = |titles: &[&'a [Term]]| {
            [title.terms].into_iter().chain(titles.iter().copied()).collect()
        };
        self.titles = before(&self.titles);
        if title.scopes {
            title.scope(rules).enumerate().for_each(|(at, term)| self.scope.insert(at, term));
            self.areas.extend(
                title.terms.iter().copied().filter(|&it| rules.lexicon.lists(Word::Area, it)),
            );
            self.scoping_titles = before(&self.scoping_titles);
        }
    }

    /// The terms that can name a situation.
    pub fn scoping_terms(&self) -> impl Iterator<Item = Term> {
        self.scoping_titles.iter().flat_map(|&title| title).chain(self.columns).copied()
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> + Clone {
        self.titles.iter().flat_map(|&title| title).chain(self.columns).copied()
    }

    /// "Unit tests" and "Integration tests": two kinds of one thing.
    pub fn contrasts_with(&self, other: &Self) -> bool {
        let is_own = |title: &[Term], other: &Self| !other.titles.contains(&title);
        self.scoping_titles.iter().filter(|it| it.len() > 1).any(|mine| {
            other.scoping_titles.iter().any(|theirs| {
                theirs.len() > 1
                    && theirs.last() == mine.last()
                    && is_own(mine, other)
                    && is_own(theirs, self)
            })
        })
    }
}

fn antecedent(ledger: &Ledger, unit: usize) -> &[Term] {
    let own = &ledger.units[unit];
    let previous = unit.checked_sub(1).map(|it| &ledger.units[it]).filter(|it| {
        own.reading.frames.iter().any(|frame| frame.unresolved)
            && ledger.lines.lines_of(&it.span).contains(&ledger.first_line(unit))
            && it.reading.topic.len() <= LONGEST_ANTECEDENT
    });
    previous.map_or(&[], |it| &it.reading.topic)
}
