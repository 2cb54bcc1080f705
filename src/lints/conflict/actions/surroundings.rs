//! What the text around an act says of it: where it holds, and what is excepted or approved.

use super::Claim;
use crate::language::{Lead, Place, Precondition, Ruling, Status, Tone};
use crate::ledger::Unit;
use crate::rules::{Term, Word};

/// This bounds the work that a hostile file can cause.
const MAX_NEIGHBOURS: usize = 40;
/// An exception follows its rule within so many sentences.
const EXCEPTION_REACH: usize = 3;

impl<'a> Claim<'a> {
    fn units(&self) -> &'a [Unit] {
        &self.file.ledger.units
    }

    fn ancestors(&self) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let units = self.units();
        self.file.ledger.near_ancestors(self.at.unit).map(|it| &units[it])
    }

    /// The nearest heading above it.
    fn heading(&self) -> Option<usize> {
        let mut above = self.file.ledger.near_ancestors(self.at.unit);
        above.find(|&it| self.units()[it].place == Place::Heading)
    }

    pub fn names_its_heading(&self) -> bool {
        let text = self.unit().text.to_lowercase();
        self.heading().is_some_and(|it| text.contains(&self.units()[it].text.to_lowercase()))
    }

    pub fn is_beside(&self, other: &Claim) -> bool {
        self.at.file == other.at.file && self.heading() == other.heading()
    }

    /// It is a line of code that shows how a job is done, and no entry in a list of commands.
    pub fn is_a_recipe(&self) -> bool {
        let is_of_a_job = |it: usize| self.units()[it].reading.tone != Tone::Describes;
        self.unit().place == Place::Code && self.heading().is_some_and(is_of_a_job)
    }

    /// It or one of its titles has the term.
    pub fn mentions(&self, term: Term) -> bool {
        let unit = self.unit();
        let mut words = unit.text.split(|c: char| !c.is_alphanumeric());
        self.ancestors().chain([unit]).any(|it| it.reading.topic.contains(&term))
            || unit.place == Place::Code && words.any(|it| it == self.file.rules.words.text(term))
    }

    /// The terms by which its titles and its label keep it to one case: a situation, a role or a
    /// part of the project. Most titles only name a topic.
    pub fn cases(&self) -> impl Iterator<Item = Term> + use<'a> {
        let (rules, has_one_title) = (self.file.rules, self.file.has_one_title);
        let own = &self.unit().reading;
        let can_scope = move |it: &&Unit| {
            it.place != Place::TableRow && !(it.heading_level == 1 && has_one_title)
        };
        let titles = self.ancestors().filter(can_scope).map(|unit| {
            let reading = &unit.reading;
            let is_title =
                !unit.is_instruction() || reading.is_situation || unit.place == Place::Heading;
            (reading, if is_title { &reading.topic } else { &reading.label })
        });
        let is = move |class, term| rules.lexicon.lists(class, term);
        let cases = titles.chain([(own, &own.label)]).flat_map(move |(reading, terms)| {
            let is_a_case = reading.is_situation && reading.timing.is_none()
                || terms.iter().any(|&it| is(Word::CaseNoun, it));
            terms.iter().copied().filter(move |&term| {
                let is_plain =
                    rules.lexicon.lists_any(&[Word::Topic, Word::Vague, Word::ActionNoun], term);
                is(Word::CaseNoun, term)
                    || is_a_case && !is_plain
                    || rules.words.text(term).ends_with('/')
            })
        });
        // A title that the sentence repeats is its topic.
        cases.filter(|it| own.label.contains(it) || !own.topic.contains(it))
    }

    /// It is a step, and holds at that point of its procedure. Numbered rules are no steps.
    pub fn is_in_a_procedure(&self) -> bool {
        let is_step = |it: &Unit| {
            it.step.is_some()
                && it.lead == Lead::None
                && it.parent.is_none_or(|parent| !self.units()[parent].reading.lists_rules())
        };
        self.ancestors().chain([self.unit()]).any(is_step)
    }

    /// Its own sentence, or one just after it, makes an exception.
    pub fn is_excepted(&self) -> bool {
        let later = self.units()[self.at.unit + 1..].iter().take(EXCEPTION_REACH);
        let mut later = later.take_while(|it| it.place != Place::Heading);
        self.act.has_exception || later.any(|it| it.reading.status == Status::Exception)
    }

    /// Its own item, or something before it under its heading, asks for an approval.
    pub fn is_behind_approval(&self, rule: &Claim) -> bool {
        let (units, own) = (self.units(), self.unit());
        let start = self.heading().unwrap_or(0).max(self.at.unit.saturating_sub(MAX_NEIGHBOURS));
        let end = self.at.unit
            + units[self.at.unit..]
                .iter()
                .take(MAX_NEIGHBOURS)
                .take_while(|it| it.block == own.block)
                .count();
        let is_about_it = |it: &Unit| {
            it.step.is_some()
                || it.block == own.block
                || it.parent != own.parent
                || it.reading.frames.iter().any(|it| it.is_empty())
        };
        let asks = |it: &Unit| {
            it.reading.turn.is_some() && it.step.is_some()
                || it.reading.lead == Lead::Ask
                || it.reading.frames.iter().any(|it| it.precondition == Precondition::NeedsApproval)
                || it.acts.iter().any(|it| it.ruling == Ruling::NeedsApproval)
                || it
                    .reading
                    .topic
                    .iter()
                    .any(|&it| self.file.rules.lexicon.lists(Word::Asking, it))
        };
        let is_the_rule = |it: &Unit| std::ptr::eq(it, rule.unit()) && it.step.is_none();
        units[start..end]
            .iter()
            .filter(|it| is_about_it(it))
            .chain(self.ancestors())
            .any(|it| !is_the_rule(it) && asks(it))
    }

    /// It or a line before it in its block leaves for another folder, which may have its own tools.
    pub fn is_run_elsewhere(&self) -> bool {
        let before = self.units()[..=self.at.unit].iter().rev().take(MAX_NEIGHBOURS);
        let mut lines = before
            .take_while(|it| it.origin == self.unit().origin && it.parent == self.unit().parent);
        lines.any(|it| it.acts.iter().flat_map(|it| &it.values).any(|it| it.starts_with("cd ")))
    }
}
