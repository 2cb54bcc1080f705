//! What the headings, parent bullets and label of a sentence say about where it applies.

use super::claim::Terms;
use crate::checks::Subject;
use crate::language::{Kind, Place};
use crate::rules::Word;

/// Deeper headings than this add nothing, and a hostile file has thousands.
const MOST_ANCESTORS: usize = 12;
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
    /// The words before its own colon.
    pub label: &'a [String],
    /// The terms of a table's header, which only names its columns.
    columns: &'a [String],
}

impl<'a> Section<'a> {
    pub fn of(subject: &Subject<'a>, unit: usize) -> Self {
        let (ledger, rules) = (subject.ledger, subject.rules);
        let own = &ledger.units[unit].reading;
        let ancestors =
            || ledger.ancestors(unit).take(MOST_ANCESTORS).map(|parent| &ledger.units[parent]);
        let header = ancestors().find(|parent| parent.place == Place::TableRow);
        let in_subsection = ancestors().any(|parent| parent.heading_level > 1);
        let names_a_case = |terms: &[String]| {
            terms.len() <= 2 && terms.iter().any(|it| rules.relations.names_situation(it))
        };
        let above = ancestors().filter(|parent| parent.place != Place::TableRow).map(|parent| {
            let reading = &parent.reading;
            let is_title = reading.kind != Kind::Instruction
                || reading.is_situation
                || (parent.introduces() && reading.topic.len() <= 2);
            // Every rule of a file shares its title, and the chapters of a joined file are far off.
            let is_chapter = parent.heading_level == 1 && (subject.has_one_title || in_subsection);
            let scopes = !is_chapter || (!subject.has_one_title && names_a_case(&reading.topic));
            (if is_title { &reading.topic } else { &reading.label }, reading.is_situation, scopes)
        });
        let mut section = Self {
            label: &own.label,
            columns: header.map_or(&[], |it| &it.reading.topic),
            ..Self::default()
        };
        for (terms, is_situation, scopes) in
            [(&own.label, own.is_situation, true)].into_iter().chain(above)
        {
            let is = |class, term: &str| rules.lexicon.lists(class, term);
            let names_situation = |term: &&str| {
                let in_family = rules.relations.names_situation(term) && !is(Word::Topic, term);
                let names_subject = SUBJECT_WORDS.iter().any(|&it| is(it, term))
                    || terms.len() == 1
                        && ABSTRACT_ENDINGS
                            .iter()
                            .any(|it| term.len() > it.len() + 3 && term.ends_with(it));
                !is(Word::Vague, term) && (is_situation || in_family || !names_subject)
            };
            section.scope.extend(
                terms.iter().map(String::as_str).filter(|it| scopes && names_situation(it)),
            );
            section.titles.extend((!terms.is_empty()).then_some(terms.as_slice()));
        }
        section
    }

    pub fn terms(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.titles.iter().flat_map(|&title| title).chain(self.columns).map(String::as_str)
    }

    /// "Unit tests" and "Integration tests": two kinds of one thing.
    pub fn contrasts_with(&self, other: &Self) -> bool {
        let own = |section: &Self, other: &Self| -> Vec<&'a [String]> {
            section
                .titles
                .iter()
                .copied()
                .filter(|title| title.len() > 1 && !other.titles.contains(title))
                .collect()
        };
        let theirs = own(other, self);
        own(self, other).iter().any(|mine| theirs.iter().any(|it| it.last() == mine.last()))
    }
}
