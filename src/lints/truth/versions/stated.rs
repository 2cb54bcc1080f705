//! Finds the versions that a file says are in use. History, plans and ranges are left out.

use std::ops::Range;

use super::number::{compare, leading, version};
use crate::document::span_of;
use crate::lints::fix::{Fix, Safety};
use crate::lints::truth::managers::is_asserted;
use crate::lints::truth::mentions::Form;
use crate::lints::truth::wording::without;
use crate::lints::truth::{Outcome, ProjectContext};
use crate::rules::truth::{List, Tool};

/// What may stand between a name and its version.
const MARKS: [char; 14] =
    [' ', '*', '`', ':', '|', '(', '@', '^', '~', '>', '=', '≥', '"', '\u{a0}'];
/// What follows one of these is a remark.
const REMARKS: [&str; 9] = ["(", "—", "–", "|", ":", " - ", ", so ", ", which ", " because "];
const MAX_NAME_WORDS: usize = 3;

pub(super) struct Stated<'a> {
    /// The words before the number, longest first: "React Router", then "Router".
    pub names: Vec<&'a str>,
    pub tool: Option<&'a Tool>,
    pub version: &'a str,
    pub span: Range<usize>,
    /// "20+", "at least 20".
    pub is_minimum: bool,
    /// It is said to be what the project requires.
    pub is_required: bool,
    /// It is said to be the very oldest that works, as an MSRV is.
    pub is_floor: bool,
    /// It is listed as part of the stack, and not just mentioned.
    pub is_listed: bool,
    /// A whole number with no `v`, which may be a count.
    pub may_be_count: bool,
    /// It is said of a feature, as in "Go 1.18 generics".
    is_of_feature: bool,
}

impl Stated<'_> {
    pub fn name(&self) -> &str {
        self.names.last().unwrap_or(&"")
    }

    /// What to say if it only dates a feature, which the later version `live` still has.
    pub fn as_feature_of(&self, live: &str) -> Option<Outcome> {
        let why = || {
            format!("{} {} may be the version that brought a feature", self.name(), self.version)
        };
        (self.is_of_feature && compare(self.version, live).is_lt()).then(|| Outcome::unknown(why()))
    }

    /// Says that `source`, such as "go.mod requires", gives the version `live`.
    pub fn contradicted(&self, name: &str, source: &str, live: &str) -> Outcome {
        let (said, plus) = (self.version, if self.is_minimum { " or later" } else { "" });
        let new = leading(live, said.split('.').count()).to_owned();
        Outcome::contradicted(format!("this says {name} {said}{plus}, but {source} {live}"))
            .fixed_by(Some(Fix::writing(Safety::Suggested, self.span.clone(), new)))
    }
}

pub(super) fn versions<'a>(context: &'a ProjectContext) -> Vec<Stated<'a>> {
    let (text, page) = (context.file.text, &context.page);
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(version);
    let in_prose = |it: &&str| {
        let at = span_of(text, it).start;
        page.fence_at(at).is_none() && !page.is_html(at)
    };
    numbers.filter(in_prose).filter_map(|number| read(context, number)).collect()
}

fn read<'a>(context: &'a ProjectContext, number: &'a str) -> Option<Stated<'a>> {
    let (text, rules, lines) = (context.file.text, context.rules, &context.file.ledger.lines);
    let span = span_of(text, number);
    let line = context.within_reach(&lines.span(lines.line_at(span.start)), &span);
    let before = &text[line.start..span.start];
    let lead =
        Some(before.strip_suffix(['v', 'V']).unwrap_or(before)).filter(|it| it.ends_with(MARKS))?;
    let mut names = names_before(lead, context);
    let name = *names.last()?;
    let (start, between) = (span_of(text, name).start, &text[span_of(text, name).end..span.start]);
    let tail = text[span.end..line.end].trim_start_matches(".x").trim_start_matches(['*', '`']);
    let next = rules.words(tail).into_iter().next().filter(|_| tail.starts_with([' ', '-']));

    let mut tool =
        rules.tools.values().find(|it| it.names.iter().any(|it| it.eq_ignore_ascii_case(name)));
    let is_whole = !number.contains('.');
    let may_be_count = is_whole && lead.len() == before.len() && !between.contains('@');
    let is_own = rules.list(List::OwnVersion).has(name)
        && between.to_lowercase().contains("version")
        && number.matches('.').count() == 2;
    if is_own {
        names = vec!["version"];
    } else if is_whole && number.len() > 2 {
        let is_edition = name.eq_ignore_ascii_case("rust")
            && next.as_ref().is_none_or(|it| it != "idioms")
            || name.eq_ignore_ascii_case("edition")
            || next.as_ref().is_some_and(|it| it == "edition");
        (names, tool) = (is_edition.then(|| vec!["edition"])?, None);
    } else if may_be_count
        && tool.is_none()
        && !name.contains(char::is_uppercase)
        && !between.contains('`')
        && !rules.list(List::Stack).closes(&rules.words(&text[line.start..start]))
    {
        return None;
    }
    // "Go 2 levels up", "Jest: 12 suites".
    let is_other = tail.starts_with(|c: char| c.is_alphabetic() || "%_".contains(c))
        || is_whole && name.eq_ignore_ascii_case("go")
        || next.as_ref().is_some_and(|it| it.is(List::Counted))
        || may_be_count
            && between.contains([':', '(', '|'])
            && tool.is_none()
            && next.is_some()
            && tail.trim_start().starts_with(char::is_lowercase);
    // In a longer piece of code it is an argument.
    let is_argument = context.page.mention_at(span.start).is_some_and(|it| {
        it.form == Form::Link
            || it.span.start + 1 < start
            || it.form == Form::Code && it.span.end > span.end + 3
    });
    names.retain(|it| !rules.list(List::NotPackages).has(it));
    // "`slices` (Go 1.21+)" says when a feature came.
    let is_since = text[..start].ends_with('(') && tail.starts_with("+)");
    if is_other
        || is_since
        || is_argument
        || is_several(tail)
        || names.is_empty()
        || is_anothers_need(context, line.start..start)
    {
        return None;
    }

    let mut wording = context.wording(&(start..span.end));
    let remark = REMARKS.iter().filter_map(|it| tail.find(it)).min();
    wording.after.truncate(remark.map_or(usize::MAX, |at| rules.words(&tail[..at]).len()));
    let at_least = rules.list(List::AtLeast).opening(&wording.after);
    let is_floor = rules.list(List::Floor).has(name)
        || wording.shortly_follows(List::Floor, 4)
        || wording.is_said(List::Floor);
    let is_minimum = is_floor
        || tail.starts_with('+')
        || between.contains(['>', '≥'])
        || at_least.is_some()
        || wording.shortly_follows(List::AtLeast, 4)
        || wording.is_said(List::AtLeast);
    wording.after.drain(..at_least.unwrap_or(0));
    // "We're" is no past tense, and what supports a version and all later ones requires it.
    wording.before = without(&wording.before, rules.list(List::Floor));
    wording.before.retain(|it| match it.as_str() {
        "were" => !before.contains("'re ") && !before.contains("’re "),
        "supports" => !is_minimum || tool.is_none(),
        _ => true,
    });
    let is_entry = wording.before.len() <= 2 && wording.after.len() <= 3;
    let is_listed = is_entry
        || is_floor
        || wording.is_under(List::Stack)
        || wording.shortly_follows(List::Stack, 8)
        || wording.is_said(List::Stack)
        || wording.before.last().is_some_and(|it| it == "a" || it == "an");
    let is_present = is_asserted(&wording)
        && ![List::Past, List::Change, List::NotCurrent, List::Ci]
            .into_iter()
            .any(|it| wording.is_in_clause(it))
        && !wording.follows(List::NotCurrentNext)
        && !wording.is_under(List::PastSection);
    let is_claim = (is_present || wording.follows(List::NowOn) && !wording.is_withdrawn)
        && (is_listed || tool.is_none());
    let is_required = wording.mentions(List::Requiring) || wording.is_under(List::Requiring);
    let noun = tail.trim_start_matches('+').strip_prefix([' ', '-']).unwrap_or("");
    let is_of_feature = noun.starts_with(|c: char| c.is_lowercase() || c == '`')
        && rules.words(noun).first().is_some_and(|it| !it.is(List::AfterVersion))
        // "A small Go 1.21 command-line tool" is the project itself.
        && !wording.before.iter().rev().take(2).any(|it| it == "a" || it == "an");
    is_claim.then_some(Stated {
        names,
        tool,
        version: number,
        span,
        is_minimum,
        is_required,
        is_floor,
        // A project that is versioned by tags leaves its manifest behind.
        is_listed: is_listed && !is_own,
        may_be_count,
        is_of_feature,
    })
}

/// The last words of `lead`, less those that only tie a name to its version.
fn names_before<'a>(lead: &'a str, context: &ProjectContext) -> Vec<&'a str> {
    let in_name = |c: char| c.is_alphanumeric() || "._-/@".contains(c);
    let last_word = |text: &'a str| text.rsplit(|c| !in_name(c)).next().unwrap_or("");
    let mut head = lead.trim_end_matches(MARKS);
    while context.rules.list(List::VersionLinks).has(last_word(head)) {
        head = head[..head.len() - last_word(head).len()].trim_end_matches(MARKS);
    }
    let (mut names, mut rest) = (Vec::new(), Some(head));
    while let Some(text) = rest
        .filter(|it| last_word(it).contains(char::is_alphabetic) && names.len() < MAX_NAME_WORDS)
    {
        let start = text.len() - last_word(text).len();
        names.insert(0, &head[start..]);
        rest = text[..start].strip_suffix(' ');
    }
    // A full stop ends the sentence before.
    names.retain(|it| !it.ends_with('.'));
    names
}

/// "`sharp` needs Node 18" is about `sharp`, unless the file's title says that is this project.
fn is_anothers_need(context: &ProjectContext, before: Range<usize>) -> bool {
    let (file, rules) = (context.file, context.rules);
    let lead = &file.text[before];
    let mut words = lead.split_whitespace().rev();
    let (Some(verb), Some(subject)) = (words.next(), words.next()) else { return false };
    let is_title = || {
        file.ledger
            .units
            .first()
            .is_some_and(|it| it.heading_level == 1 && it.text.contains(subject.trim_matches('`')))
    };
    rules.list(List::Requiring).has(verb)
        && subject.ends_with(|c: char| c.is_alphanumeric() || c == '`')
        && !rules.list(List::ThisProject).closes(&rules.words(&lead[..span_of(lead, subject).end]))
        && !is_title()
}

/// A range or a list says what is supported, and an arrow what is changing.
fn is_several(tail: &str) -> bool {
    let rest = tail.trim_start_matches(|c| MARKS.contains(&c) && c != '(' || ",-–/<".contains(c));
    let joints = ["and ", "or ", "to ", "through ", "v"];
    let rest = joints.iter().fold(rest, |rest, it| rest.trim_start_matches(it));
    rest.starts_with(|c: char| c.is_ascii_digit() || c == '→') || tail.starts_with(" ->")
}
