//! What one file says, in the form in which it is looked for in another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{self, LISTS};
use crate::language::{Context, Kind, Lead};
use crate::ledger::{Origin, Unit};
use crate::lints::SourceFile;
use crate::project::plain_words;
use crate::rules::{Term, Word};

/// A sentence's words, and whether what it stands under forbids it or withdraws it.
type Key = (String, bool, bool);

pub(super) struct Statement<'a> {
    pub file: SourceFile<'a>,
    pub index: usize,
    pub unit: &'a Unit,
    pub key: Key,
}

impl<'a> Statement<'a> {
    fn new(file: SourceFile<'a>, index: usize) -> Self {
        let unit = &file.ledger.units[index];
        let is_forbidden = unit.lead == Lead::Forbid;
        let key = (plain_words(&unit.text), is_forbidden, unit.reading.status.is_followed());
        Self { file, index, unit, key }
    }

    pub fn words(&self) -> &str {
        &self.key.0
    }

    /// It has the same words, and the same symbols wherever they matter.
    pub fn is_written_as(&self, other: &Statement) -> bool {
        let (text, other_text) = (&self.unit.text, &other.unit.text);
        text == other_text
            || self.words() == other.words()
                && words::signs(text) == words::signs(other_text)
                && !words::respells_code(text, other_text)
    }

    pub fn is_rule(&self) -> bool {
        let is_risky = self.unit.unread().is_some() && self.file.gates[self.index].is_gated();
        self.unit.origin != Origin::Code
            && (self.unit.is_instruction() || is_risky)
            && self.unit.reading.status.is_followed()
    }

    /// What it is about, each term once.
    pub fn terms(&self) -> Vec<Term> {
        let rules = self.file.rules;
        let is_telling = |term: &Term| {
            !term.has_spaces()
                && !rules.lexicon.lists_any(
                    &[Word::HollowVerb, Word::Vague, Word::OpensAvoid, Word::OpensPrefer],
                    *term,
                )
        };
        let mut terms: Vec<_> =
            self.unit.reading.topic.iter().copied().filter(is_telling).collect();
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    pub fn above(&self) -> impl Iterator<Item = usize> + use<'a> {
        // A hostile file nests thousands deep.
        self.file.ledger.near_ancestors(self.index)
    }

    /// The nearest heading above it.
    pub fn section(&self) -> Option<usize> {
        let units = &self.file.ledger.units;
        [self.index].into_iter().chain(self.above()).find(|&it| units[it].heading_level > 0)
    }

    pub fn is_about_the_file(&self) -> bool {
        let units = &self.file.ledger.units;
        let is_preamble = self.unit.is_in_paragraph()
            && self.section().is_none_or(|it| units[it].heading_level == 1);
        words::says(&self.unit.text, &LISTS.about_the_file)
            || is_preamble && self.index < 6 && words::says(&self.unit.text, &LISTS.in_a_preamble)
    }
}

pub(super) struct Statements<'a> {
    pub all: Vec<Statement<'a>>,
    /// The places in `all` of those with each key.
    by_key: FxHashMap<Key, Vec<usize>>,
}

impl<'a> Statements<'a> {
    /// `rejected` is in order. Comments and front matter are about the file, and are left out too.
    pub fn of(file: SourceFile<'a>, rejected: &[usize]) -> Self {
        let counts = |&(index, unit): &(usize, &Unit)| {
            !matches!(unit.origin, Origin::Comment | Origin::FrontMatter)
                && unit.reading.kind != Kind::Context(Context::Legend)
                && unit.text.contains(char::is_alphanumeric)
                && rejected.binary_search(&index).is_err()
        };
        let units = file.ledger.units.iter().enumerate().filter(counts);
        let all: Vec<_> = units.map(|(index, _)| Statement::new(file, index)).collect();
        let mut by_key = FxHashMap::<_, Vec<_>>::default();
        all.iter()
            .enumerate()
            .for_each(|(at, it)| by_key.entry(it.key.clone()).or_default().push(at));
        Self { all, by_key }
    }

    pub fn has(&self, statement: &Statement) -> bool {
        /// So many with the same words are a table of symbols, and too many to compare.
        const MAX_ALIKE: usize = 16;
        self.by_key.get(&statement.key).is_some_and(|alike| {
            alike.len() > MAX_ALIKE || alike.iter().any(|&it| self.all[it].is_written_as(statement))
        })
    }

    /// Most of each is in the other, word for word. Headings prove nothing: templates share them.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let [one, other] = [(self, other), (other, self)].map(|(one, other)| {
            let body = one.all.iter().filter(|it| it.unit.heading_level == 0);
            let (shared, own): (Vec<_>, Vec<_>) = body.partition(|it| other.has(it));
            let own = own.iter().filter(|it| !words::names_an_agent(&it.unit.text)).count();
            let sentences = shared.iter().filter(|it| it.unit.origin != Origin::Code).count();
            (sentences, own, 100 * shared.len() / (shared.len() + own).max(1))
        });
        // Where each has many sentences of its own, one was rewritten from the other.
        let least = if one.1.min(other.1) > 10 { 85 } else { 60 };
        one.0.min(other.0) >= 3 && one.2.max(other.2) >= least && one.2.min(other.2) >= 50
    }

    /// The titles that name an agent or its features, over text that `other` mostly lacks.
    pub fn own_sections(&self, other: &Self) -> FxHashSet<usize> {
        let mut balance = FxHashMap::<usize, isize>::default();
        for statement in &self.all {
            let vote = if other.has(statement) { -1 } else { 1 };
            statement.above().for_each(|title| *balance.entry(title).or_default() += vote);
        }
        let is_own = |it: &&Statement| {
            balance.get(&it.index).is_some_and(|&votes| votes >= 0) && titles_an_agent(it.unit)
        };
        self.all.iter().filter(is_own).map(|it| it.index).collect()
    }
}

fn titles_an_agent(unit: &Unit) -> bool {
    words::is_about_an_agent(&unit.text)
        || unit.heading_level > 0 && words::says(&unit.text, &LISTS.feature_titles)
}

/// Whether opposed rules in the files of two agents are a fault of the pair. They are not if one
/// file holds both, and so has the conflict itself, or if either is meant for one agent.
pub(crate) fn are_at_odds(one: (SourceFile, usize), other: (SourceFile, usize)) -> bool {
    let [mine, theirs] = [one, other].map(|(file, it)| words::numbers(&file.ledger.units[it].text));
    // "70% in all, 90% for payments", said twice.
    let is_restated = mine.len() > 1 && mine == theirs;
    let gives_an_order =
        [one, other].iter().any(|(file, it)| file.ledger.units[*it].is_instruction());
    gives_an_order
        && !is_restated
        && [(one, other.0), (other, one.0)].into_iter().all(|((file, index), opposite)| {
            let (own, units) = (Statement::new(file, index), &file.ledger.units);
            let is_same =
                |it: &Unit| it.lead == own.unit.lead && plain_words(&it.text) == own.words();
            let mut titles = own.above().map(|it| &units[it]).filter(|it| it.heading_level != 1);
            let is_quotation =
                own.unit.text.starts_with(['"', '“']) && own.unit.text.ends_with(['"', '”']);
            !is_quotation
                && !words::is_about_an_agent(&own.unit.text)
                && !titles.any(titles_an_agent)
                && !opposite.ledger.units.iter().any(is_same)
        })
}
