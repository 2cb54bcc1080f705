//! Decides whether a sentence is an instruction, evidently context, or neither.

use std::ops::Range;

use super::frame::Guard;
use super::framing::Parsed;
use super::predicate::Mood;
use super::quantity::Bound;
use super::sentence::Sentence;
use super::setting::{Lead, Place, Tone};
use super::token::{Mark, Shape};
use crate::rules::{Cue, Word};

/// A title or a list entry of up to this many words can be cleared as a mere name.
const LONGEST_NAME: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Instruction,
    Context(Context),
    Unread(Unread),
}

/// The evidence that something is not an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    Description,
    Topic,
    LeadIn,
    Reference,
    Question,
    Code,
    Legend,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unread {
    NotEnglish,
    Unparsed,
    MaybeRule,
    TooLong,
}

impl Context {
    pub fn label(self) -> &'static str {
        match self {
            Self::Description => "description",
            Self::Topic => "topic",
            Self::LeadIn => "lead-in",
            Self::Reference => "reference",
            Self::Question => "question",
            Self::Code => "code",
            Self::Legend => "tag legend",
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Description => "a description",
            Self::Topic => "names a topic",
            Self::LeadIn => "introduces what follows",
            Self::Reference => "a reference entry",
            Self::Question => "a question",
            Self::Code => "code",
            Self::Legend => "the legend of the gate tags",
        }
    }
}

impl Unread {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NotEnglish => "not English, so not compared",
            Self::Unparsed => "not recognised as a rule or as context",
            Self::MaybeRule => "worded as a statement, but it may be meant as a rule",
            Self::TooLong => "too long to read as one sentence",
        }
    }
}

/// All that bears on the kind of one sentence.
pub(super) struct Clues<'a> {
    pub sentence: &'a Sentence<'a>,
    pub parsed: &'a [Parsed],
    pub label: Range<usize>,
    pub place: Place,
    pub lead: Lead,
    pub tone: Tone,
}

impl Clues<'_> {
    pub fn kind(&self) -> Kind {
        let sentence = self.sentence;
        if self.place == Place::Code {
            return Kind::Context(Context::Code);
        }
        if is_foreign(sentence) {
            return Kind::Unread(Unread::NotEnglish);
        }
        let has_content = self.parsed.iter().flat_map(|it| &it.frames).any(|it| !it.is_empty());
        if self.ends_with(Mark::Question)
            && self.place != Place::Given
            && self.mood() < Mood::Command
        {
            return Kind::Context(Context::Question);
        }
        if self.place == Place::Given || self.parsed.iter().any(|clause| self.instructs(clause)) {
            let guards = self.parsed.iter().any(|clause| clause.guard != Guard::None);
            return match has_content || guards {
                true => Kind::Instruction,
                false if self.introduces() => Kind::Context(Context::LeadIn),
                false => Kind::Unread(Unread::Unparsed),
            };
        }
        if self.place == Place::Heading && self.says_more_than_a_topic() {
            return Kind::Unread(Unread::MaybeRule);
        }
        self.context().map_or(Kind::Unread(Unread::Unparsed), Kind::Context)
    }

    /// "Passwords go in the vault", "Tabs, not spaces"; but not "How it works".
    fn says_more_than_a_topic(&self) -> bool {
        let sentence = self.sentence;
        let Some(first) = sentence.words(self.label.end..sentence.len()).next() else {
            return false;
        };
        let later = || (first + 1..sentence.len()).filter(|&at| sentence.in_main_text(at));
        let states = self.parsed.iter().any(|it| {
            matches!(it.predicate.mood, Mood::Description | Mood::Habit)
                && !it.predicate.subject.is_empty()
        });
        let has_grammar =
            later().any(|at| sentence.is_function_word(at) && !sentence.is(at, Word::Conjunction));
        let restricts =
            later().any(|at| sentence.is_any(at, &[Word::Negation, Word::Only, Word::Before]));
        let asks = sentence.is_any(first, &[Word::Relative, Word::Condition])
            || sentence.contains(first..sentence.len(), Word::Relative);
        !asks
            && sentence.lead(sentence.all()) == Lead::None
            && ((states && has_grammar) || restricts)
    }

    fn mood(&self) -> Mood {
        self.parsed.iter().map(|clause| clause.predicate.mood).max().unwrap_or(Mood::Fragment)
    }

    fn ends_with(&self, mark: Mark) -> bool {
        self.sentence.mark(self.sentence.len().wrapping_sub(1)) == Some(mark)
    }

    fn introduces(&self) -> bool {
        self.place == Place::Heading || self.ends_with(Mark::Colon)
    }

    fn prose_words(&self, range: Range<usize>) -> usize {
        let sentence = self.sentence;
        range
            .filter(|&at| {
                sentence.tokens[at].shape == Shape::Word
                    && sentence.in_main_text(at)
                    && !sentence.glued(at)
            })
            .count()
    }

    /// "`make test` - run the tests", "Build: `make`": says what a command does.
    fn is_reference(&self) -> bool {
        let (sentence, label) = (self.sentence, self.label.clone());
        if self.place == Place::LinkEntry {
            return true;
        }
        let body = label.end..sentence.len();
        let names_command = self.prose_words(label.clone()) == 1
            && !sentence.tokens[label.start].capital
            && sentence.mark(label.end) == Some(Mark::Dash);
        let only_code = |range: Range<usize>| {
            self.prose_words(range.clone()) == 0 && sentence.contains(range, Word::Code)
        };
        only_code(body) || (!label.is_empty() && (only_code(label) || names_command))
    }

    fn instructs(&self, clause: &Parsed) -> bool {
        let sentence = self.sentence;
        let (predicate, tokens) = (&clause.predicate, clause.tokens.clone());
        let guarded = !matches!(clause.guard, Guard::None | Guard::Standing);
        let prescribes = || sentence.has_cue(Cue::Prescribes, tokens.clone());
        let under_rules = self.tone == Tone::Rules || self.lead.force().is_some();
        let words = self.prose_words(tokens.clone());
        let first = self.parsed.first().is_some_and(|first| first.tokens == tokens);
        if predicate.mood == Mood::Explicit {
            let bare_denial = predicate.verbs.is_empty()
                && predicate.subject.is_empty()
                && !guarded
                && sentence.is_any(tokens.start, &[Word::NegativeSubject, Word::Negation])
                && sentence.opener(tokens.start).is_none();
            let titles =
                self.place == Place::Heading && words <= 2 && !predicate.subject.is_empty();
            return !titles
                && !(bare_denial
                    && (self.tone == Tone::Describes || !first || self.is_reference()));
        }
        let is_marked = sentence.lead_of_mark(0) != Lead::None && self.place != Place::Heading;
        if self.lead.force().is_some()
            && first
            && (predicate.mood == Mood::Command
                || sentence.lead(self.label.clone()).gives_force()
                || (is_marked && predicate.mood == Mood::Habit))
        {
            return true;
        }
        let sets_limit = clause
            .frames
            .iter()
            .flat_map(|it| &it.quantities)
            .any(|it| it.bound != Bound::Exactly && !it.selects);
        let sets_order = predicate.mood != Mood::Description
            && predicate.is_present
            && clause
                .frames
                .iter()
                .flat_map(|it| &it.orders)
                .any(|it| it.exclusive && !it.first.is_empty() && !it.then.is_empty());
        let about_code = sentence.contains(predicate.subject.clone(), Word::Code)
            || sentence.contains(self.label.clone(), Word::Code);
        if (sets_limit || sets_order)
            && self.tone != Tone::Describes
            && self.place != Place::Margin
            && !about_code
        {
            return true;
        }
        if self.is_reference() || (self.place == Place::TableRow && !under_rules && !guarded) {
            return false;
        }
        let risky = predicate.verbs.iter().any(|&verb| sentence.is(verb, Word::RiskyVerb));
        let waives = clause.guard.waives() && risky;
        match (predicate.mood, self.place) {
            (_, Place::Margin) => guarded || waives,
            (Mood::Command | Mood::PossibleCommand, Place::Heading) => {
                let is_sure = predicate.mood == Mood::Command;
                let has_grammar = predicate
                    .rest
                    .clone()
                    .any(|at| sentence.is_function_word(at) && !sentence.is(at, Word::Conjunction));
                guarded
                    || waives
                    || self.ends_with(Mark::Stop)
                    || (words > 1 && (is_sure || (has_grammar && tokens.len() > 3)))
            }
            (_, Place::Heading) => {
                words > 2
                    && (guarded
                        || (predicate.mood != Mood::Fragment
                            && clause.frames.iter().any(|it| it.restricts())))
            }
            (Mood::Command, _) => {
                words > 1 || sentence.contains(tokens, Word::Code) || !self.introduces()
            }
            (Mood::PossibleCommand, _) => {
                let has_grammar = predicate.rest.clone().any(|at| {
                    (sentence.is_function_word(at) && !sentence.is(at, Word::Conjunction))
                        || sentence.is(at, Word::Code)
                });
                let sentence_like = self.ends_with(Mark::Stop) && first && self.label.is_empty();
                guarded
                    || waives
                    || under_rules && words > 1
                    || sentence_like
                    || (has_grammar && first && self.tone != Tone::Describes)
                    || (risky
                        && words > 1
                        && first
                        && self.tone != Tone::Describes
                        && !self.introduces())
            }
            (Mood::Habit, _) => {
                let ours = !predicate.subject.is_empty()
                    && sentence.is_addressee(predicate.subject.clone());
                guarded
                    || (self.tone != Tone::Describes
                        && (prescribes()
                            || ours
                            || (!about_code
                                && (waives
                                    || (risky && predicate.passive)
                                    || (under_rules && first && self.place == Place::ListItem)))))
            }
            (Mood::Description, _) => guarded || (self.tone != Tone::Describes && prescribes()),
            (_, _) => {
                let listed =
                    under_rules && first && matches!(self.place, Place::ListItem | Place::TableRow);
                guarded
                    || (!self.introduces()
                        && self.tone != Tone::Describes
                        && (listed || prescribes()))
            }
        }
    }

    fn context(&self) -> Option<Context> {
        let sentence = self.sentence;
        let words = self.prose_words(sentence.all());
        let has_verb = matches!(self.mood(), Mood::Description | Mood::Habit)
            || self
                .parsed
                .iter()
                .any(|it| matches!(it.predicate.mood, Mood::Description | Mood::Habit));
        if self.place == Place::Heading && (self.is_reference() || words == 0) {
            Some(Context::Topic)
        } else if self.is_reference()
            || self.place == Place::TableRow
            || (words == 0 && sentence.len() > 0)
        {
            Some(Context::Reference)
        } else if has_verb {
            Some(Context::Description)
        } else if self.ends_with(Mark::Colon) {
            Some(Context::LeadIn)
        } else if self.place == Place::Margin {
            Some(Context::Code)
        } else if words > 3 && self.place != Place::Heading && !looks_english(sentence) {
            None
        } else if !self.label.is_empty() || self.tone == Tone::Describes {
            Some(Context::Reference)
        } else {
            // A full stop makes it a sentence, and we could not read it as one.
            let named = !self.ends_with(Mark::Stop) && self.place != Place::Paragraph || words <= 3;
            (named && words <= LONGEST_NAME).then_some(Context::Topic)
        }
    }
}

fn looks_english(sentence: &Sentence) -> bool {
    sentence.all().any(|at| sentence.is_function_word(at) || sentence.is(at, Word::Verb))
        || sentence.all().filter(|&at| sentence.tokens[at].capital).count() > 1
}

fn is_foreign(sentence: &Sentence) -> bool {
    let prose = || {
        sentence
            .all()
            .filter(|&at| sentence.tokens[at].shape == Shape::Word && !sentence.tokens[at].quoted)
    };
    let letters = || prose().flat_map(|at| sentence.text(at).chars()).filter(|c| c.is_alphabetic());
    let other_script = letters().filter(|&c| c > '\u{24f}').count();
    let english =
        prose().filter(|&at| sentence.is_function_word(at) && sentence.text(at).len() > 2).count();
    let foreign = prose()
        .filter(|&at| {
            let accented = sentence.text(at).chars().any(|c| !c.is_ascii() && !"€£".contains(c));
            sentence.is(at, Word::Foreign)
                || (accented && (at == 0 || !sentence.tokens[at].capital))
        })
        .count();
    let verbs = prose().filter(|&at| sentence.is(at, Word::Verb)).count();
    // One character of most other scripts says as much as several Latin letters.
    other_script * 6 > letters().count() || (foreign > english && foreign >= verbs)
}
