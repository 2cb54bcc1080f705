//! What the headings, parent bullets and label of a sentence say about where it applies.

use super::claim::Terms;
use crate::checks::Subject;
use crate::language::{Kind, Place};
use crate::ledger::Ledger;
use crate::rules::{RuleSet, Word};

/// Deeper headings than this add nothing, and a hostile file has thousands.
const MOST_ANCESTORS: usize = 12;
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
    pub scope: Terms<'a>,
    /// The terms of each title above, which the sentence need not repeat.
    pub titles: Vec<&'a [String]>,
    scoping_titles: Vec<&'a [String]>,
    /// What "it" can stand for: the terms of the sentence before.
    pub antecedent: &'a [String],
    /// Every term of the sentence itself, unless it rejects some of them.
    pub sentence: &'a [String],
    /// The words before its own colon.
    pub label: &'a [String],
    /// The terms of a table's header, which only names its columns.
    columns: &'a [String],
}

/// A heading, lead-in, parent bullet or label.
struct Title<'a> {
    terms: &'a [String],
    is_situation: bool,
    /// Whether it can set its rules apart from others. The title of the whole file cannot.
    scopes: bool,
}

impl<'a> Title<'a> {
    fn scope(&self, rules: &RuleSet) -> impl Iterator<Item = &'a str> {
        let is = |class, term: &str| rules.lexicon.lists(class, term);
        let is_abstract = |term: &str| {
            self.terms.len() == 1
                && ABSTRACT_ENDINGS.iter().any(|it| term.len() > it.len() + 3 && term.ends_with(it))
        };
        self.terms.iter().map(String::as_str).filter(move |term| {
            let in_family = rules.relations.names_situation(term) && !is(Word::Topic, term);
            let names_subject = SUBJECT_WORDS.iter().any(|&it| is(it, term)) || is_abstract(term);
            self.scopes
                && !is(Word::Vague, term)
                && (self.is_situation || in_family || !names_subject)
        })
    }
}

impl<'a> Section<'a> {
    pub fn of(subject: &Subject<'a>, unit: usize) -> Self {
        let (ledger, rules) = (subject.ledger, subject.rules);
        let own = &ledger.units[unit].reading;
        let ancestors =
            || ledger.ancestors(unit).take(MOST_ANCESTORS).map(|parent| &ledger.units[parent]);
        let header = ancestors().find(|parent| parent.place == Place::TableRow);
        let in_subsection = ancestors().any(|parent| parent.heading_level > 1);
        let above = ancestors().filter(|parent| parent.place != Place::TableRow).map(|parent| {
            let reading = &parent.reading;
            // "Go files" reads as an order too, but a short heading that opens with a language is its name.
            let is_named_case = parent.place == Place::Heading
                && reading.topic.len() <= 2
                && reading.topic.first().is_some_and(|it| rules.relations.names_situation(it));
            let is_title = reading.kind != Kind::Instruction
                || is_named_case
                || reading.is_situation
                || (parent.introduces() && reading.topic.len() <= 2);
            let terms = if is_title { &reading.topic } else { &reading.label };
            // In a file of several chapters, one that is far above counts only if it is like "Python".
            let names_a_case =
                terms.len() <= 2 && terms.iter().any(|it| rules.relations.names_situation(it));
            let scopes = parent.heading_level != 1
                || (!subject.has_one_title && (!in_subsection || names_a_case));
            Title { terms, is_situation: reading.is_situation, scopes }
        });
        let label = Title { terms: &own.label, is_situation: own.is_situation, scopes: true };
        let mut section = Self {
            label: &own.label,
            sentence: if own.frames.iter().any(|it| it.force.forbids()) { &[] } else { &own.topic },
            columns: header.map_or(&[], |it| &it.reading.topic),
            antecedent: antecedent(ledger, unit),
            ..Self::default()
        };
        for title in [label].into_iter().chain(above).filter(|it| !it.terms.is_empty()) {
            section.scope.extend(title.scope(rules));
            section.titles.push(title.terms);
            section.scoping_titles.extend(title.scopes.then_some(title.terms));
        }
        section
    }

    /// The terms that can name a situation.
    pub fn scoping_terms(&self) -> impl Iterator<Item = &'a str> {
        self.scoping_titles.iter().flat_map(|&title| title).chain(self.columns).map(String::as_str)
    }

    pub fn terms(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.titles.iter().flat_map(|&title| title).chain(self.columns).map(String::as_str)
    }

    /// "Unit tests" and "Integration tests": two kinds of one thing.
    pub fn contrasts_with(&self, other: &Self) -> bool {
        let own = |section: &Self, other: &Self| -> Vec<&'a [String]> {
            section
                .scoping_titles
                .iter()
                .copied()
                .filter(|title| title.len() > 1 && !other.titles.contains(title))
                .collect()
        };
        let theirs = own(other, self);
        own(self, other).iter().any(|mine| theirs.iter().any(|it| it.last() == mine.last()))
    }
}

fn antecedent(ledger: &Ledger, unit: usize) -> &[String] {
    let own = &ledger.units[unit];
    let previous = unit.checked_sub(1).map(|it| &ledger.units[it]).filter(|it| {
        own.reading.frames.iter().any(|frame| frame.unresolved)
            && ledger.lines.lines_of(&it.span).contains(&ledger.first_line(unit))
            && it.reading.topic.len() <= LONGEST_ANTECEDENT
    });
    previous.map_or(&[], |it| &it.reading.topic)
}
