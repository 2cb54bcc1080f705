//! Reads clauses that give something one value: a port, an owner, a price, a day or an amount.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::document::{LineIndex, span_of};
use crate::ledger::marker_length;
use crate::lints::truth::first_date;
use crate::project::tree::split;
use crate::rules::truth::{List, PlainWord, TruthRules};

const LONGEST_LINE: usize = 600;
/// A clause with more words than this says more than one plain fact.
const MAX_WORDS: usize = 6;
const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const CLAUSE_ENDS: [&str; 8] = [". ", "; ", ", ", " — ", " – ", " - ", " (", ") "];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Port,
    Owner,
    /// With the sign of its currency.
    Price(char),
    Day,
    Time,
    Address,
    Number,
    /// Such as a region or a branch, in backticks.
    Name,
}

type Words = BTreeSet<String>;

#[derive(Debug)]
pub(super) struct Fact {
    pub kind: Kind,
    /// Of its value.
    pub span: Range<usize>,
    value: String,
    /// The same for "$2k" and "$2,000", and for "9:00" and "09:00".
    amount: Option<f64>,
    /// What it is about.
    subject: Words,
    /// The words of the file name, headings and labels around it.
    setting: Words,
    /// The words of the name of the topic file that it is in or points to.
    topic: Words,
    /// Its subject has a proper name, which means the same in any file.
    is_proper: bool,
}

impl Fact {
    pub fn is_about_the_same(&self, other: &Self) -> bool {
        let covers = |one: &Self, other: &Self| {
            other.subject.iter().all(|it| one.subject.contains(it) || one.setting.contains(it))
        };
        // "The dev server" of one topic is not that of another.
        let names_topic = |one: &Self| {
            one.topic.is_empty()
                || one.is_proper
                || !one.topic.is_disjoint(&self.subject)
                || !one.topic.is_disjoint(&other.subject)
        };
        self.kind == other.kind
            && covers(self, other)
            && covers(other, self)
            && (self.topic == other.topic || names_topic(self) || names_topic(other))
    }

    /// "Priya" is "Priya Shah", and "3.12" is "3.12.1".
    pub fn agrees_with(&self, other: &Self) -> bool {
        let opens = |one: &Self, other: &Self| {
            let rest = one.value.strip_prefix(&other.value);
            rest.is_some_and(|it| {
                it.is_empty()
                    || it.starts_with([' ', '-', '/'])
                    || it.starts_with('.') && !matches!(self.kind, Kind::Price(_))
            })
        };
        opens(self, other)
            || opens(other, self)
            || self.amount.is_some() && self.amount == other.amount
    }
}

/// The words that tell one subject from another.
fn telling(words: &[PlainWord]) -> Words {
    let singular =
        |it: &PlainWord| it.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(it).to_owned();
    words
        .iter()
        .filter(|it| !it.is(List::FactFillers) && !it.is(List::Owning))
        .map(singular)
        .collect()
}

pub(super) fn facts(text: &str, path: &str, is_index: bool, rules: &TruthRules) -> Vec<Fact> {
    let name = split(path).1.trim_end_matches(".md");
    let is_past = |text: &str| {
        let words = rules.words(text);
        first_date(text).is_some()
            || [List::PastSection, List::UnrealSection]
                .iter()
                .any(|&it| rules.list(it).is_in(&words))
    };
    if is_past(name) {
        return Vec::new();
    }
    let own_topic = if is_index { Words::new() } else { telling(&rules.words(name)) };
    let (lines, mut facts) = (LineIndex::new(text), Vec::new());
    // The headings and bullets above, each with its depth.
    let mut above: Vec<(usize, &str)> = Vec::new();
    let (mut in_fence, mut in_comment, mut columns) = (false, false, Vec::new());
    for line in
        lines.non_blank(text).map(|it| &text[lines.span(it)]).filter(|it| it.len() < LONGEST_LINE)
    {
        let body = &line[marker_length(line)..];
        in_fence ^= body.starts_with("```") || body.starts_with("~~~");
        let is_hidden = in_fence || in_comment || body.starts_with("<!--") || body.contains("~~");
        in_comment = !in_fence && (in_comment || body.starts_with("<!--")) && !body.contains("-->");
        if is_hidden {
            continue;
        }
        let hashes = body.len() - body.trim_start_matches('#').len();
        let depth = if hashes > 0 { hashes } else { 7 + line.len() - body.len() };
        above.retain(|it| it.0 < depth);
        let linked = body
            .split(['(', ')', '`', ' ', '#'])
            .find_map(|it| it.strip_suffix(".md"))
            .filter(|_| is_index);
        let topic = linked.map_or(own_topic.clone(), |it| telling(&rules.words(split(it).1)));
        let mut labels: Vec<_> = above.iter().filter(|it| it.0 > 1).map(|it| it.1).collect();
        let title = above.first().filter(|it| it.0 == 1).map_or("", |it| it.1);
        if !body.starts_with('|') {
            columns.clear();
        }
        let cells: Vec<_> = body.trim_matches(['|', ' ']).split('|').map(str::trim).collect();
        let clauses = match cells[..] {
            _ if hashes > 0 => Vec::new(),
            [_] => clauses(body).into_iter().map(|it| (String::new(), it)).collect(),
            _ if columns.is_empty() => {
                columns = cells;
                Vec::new()
            }
            _ => cells
                .iter()
                .zip(&columns)
                .skip(1)
                .map(|(cell, column)| (format!("{} {column}:", cells[0]), *cell))
                .collect(),
        };
        let is_dated = clauses.len() > 1 && clauses.iter().any(|it| first_date(it.1).is_some());
        let clauses = if clauses.is_empty() || is_dated || labels.iter().any(|it| is_past(it)) {
            Vec::new()
        } else {
            clauses
        };
        for (index, (lead, clause)) in clauses.into_iter().enumerate() {
            let setting =
                Setting { topic: &topic, title, labels: &labels, is_linked: linked.is_some() };
            match read(text, &lead, clause, &setting, rules) {
                Some(fact) => facts.push(fact),
                None if index == 0 && lead.is_empty() => labels.push(clause),
                None => {}
            }
        }
        if hashes > 0 || body.trim_end_matches('*').ends_with(':') || body.len() < line.len() {
            above.push((depth, body));
        }
    }
    facts
}

fn clauses(mut line: &str) -> Vec<&str> {
    let mut clauses = Vec::new();
    // A pointer is a clause of its own, whatever follows it.
    if let Some(end) = line.find(".md)") {
        let start = line[..end].rfind('[').unwrap_or(0);
        clauses = self::clauses(&line[..start]);
        clauses.push(&line[start..end]);
        line = line[end + 4..].trim_start_matches([':', '*']);
    }
    while let Some((at, end)) = CLAUSE_ENDS.iter().filter_map(|it| Some((line.find(it)?, it))).min()
    {
        clauses.push(&line[..at]);
        line = &line[at + end.len()..];
    }
    clauses.push(line);
    clauses.retain(|it| it.contains(char::is_alphanumeric));
    clauses
}

struct Setting<'a> {
    topic: &'a Words,
    title: &'a str,
    /// Nearest last.
    labels: &'a [&'a str],
    /// Its line points to the topic.
    is_linked: bool,
}

/// `lead` is what a table's row and column say of `clause`, which is a slice of `text`.
fn read(
    text: &str,
    lead: &str,
    clause: &str,
    setting: &Setting,
    rules: &TruthRules,
) -> Option<Fact> {
    let (kind, value) = only_value(lead, clause, rules)?;
    let place = span_of(clause, value);
    let rest = format!("{lead} {} {}", &clause[..place.start], &clause[place.end..]);
    let words = rules.words(&rest);
    // "Are kept" is not past.
    let is_past = (0..words.len()).any(|at| {
        rules.list(List::Past).opening(&words[at..]).is_some()
            && words[..at].last().is_none_or(|it| it != "is" && it != "are")
    });
    let doubts = [
        List::Change,
        List::Negation,
        List::Hypothetical,
        List::Example,
        List::Stamp,
        List::Aspiring,
    ];
    if is_past || doubts.iter().any(|&it| rules.list(it).is_in(&words)) || clause.ends_with('?') {
        return None;
    }
    let mut subject = telling(&words);
    let is_particular =
        |words: &Words| words.iter().any(|it| !rules.list(List::Attributes).has(it));
    let labels: Vec<_> = setting.labels.iter().map(|it| telling(&rules.words(it))).collect();
    if subject.len() > MAX_WORDS
        || subject.is_empty() && !matches!(kind, Kind::Port | Kind::Owner | Kind::Price(_))
    {
        return None;
    }
    // A bare "Port: 80" is about what it stands under.
    if !is_particular(&subject) {
        let nearest =
            labels.iter().rev().find(|it| is_particular(it)).filter(|_| !setting.is_linked);
        subject.extend(
            Some(nearest.unwrap_or(setting.topic)).filter(|it| !it.is_empty())?.iter().cloned(),
        );
    }
    let mut around: Words =
        labels.into_iter().flatten().chain(setting.topic.iter().cloned()).collect();
    subject.extend(around.iter().filter(|it| rules.list(List::Stages).has(it)).cloned());
    around.extend(telling(&rules.words(setting.title)));
    let is_proper = rest
        .split_whitespace()
        .skip(1)
        .any(|it| it.starts_with(char::is_uppercase) && it.contains(char::is_lowercase));
    let mut plain = value.trim_start_matches('@').to_lowercase().replace(',', "");
    if kind == Kind::Day {
        plain = plain.trim_end_matches('s').into();
    }
    // 3.10 is not 3.1.
    let is_version = kind == Kind::Number
        && words.iter().any(|word| {
            word == "version"
                || rules.tools.values().flat_map(|it| &it.names).any(|it| *word == **it)
        });
    Some(Fact {
        kind,
        span: span_of(text, value),
        value: plain,
        amount: amount(value).filter(|_| !is_version),
        subject,
        setting: around,
        topic: setting.topic.clone(),
        is_proper,
    })
}

fn amount(value: &str) -> Option<f64> {
    /// A longer number is an id, and would be rounded.
    const MAX_LENGTH: usize = 15;
    const SCALES: [(&str, &str); 4] = [("k", "e3"), ("m", "e6"), ("bn", "e9"), ("b", "e9")];
    let value = value.trim_start_matches(CURRENCIES).to_lowercase().replace(':', ".");
    let number = match value.rsplit_once(',') {
        Some((whole, cents)) if cents.len() < 3 => format!("{}.{cents}", whole.replace('.', "")),
        _ => value.replace(',', ""),
    };
    let scaled = SCALES.iter().find_map(|it| Some([number.strip_suffix(it.0)?, it.1].concat()));
    scaled.unwrap_or(number).parse().ok().filter(|_| value.len() <= MAX_LENGTH)
}

/// The value that `clause` gives, if it gives just one.
fn only_value<'a>(lead: &str, clause: &'a str, rules: &TruthRules) -> Option<(Kind, &'a str)> {
    let tokens: Vec<_> = clause.split_whitespace().collect();
    let bare = |token: &'a str| token.trim_matches(['*', '`', '"', '.', ',', ')', '(', '!']);
    let has_word = |text: &str, list| rules.list(list).is_in(&rules.words(text));
    let is_port = rules.words(&[lead, " ", clause].concat()).iter().any(|it| it.is(List::Ports));
    let mut values = Vec::new();
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        let (word, previous) = (bare(token), at.checked_sub(1).map_or(lead, |it| tokens[it]));
        let is_assigned = previous.trim_end_matches('*').ends_with([':', '='])
            || rules.list(List::Assigning).has(previous);
        let number =
            word.split(|c: char| !c.is_ascii_digit() && !".,".contains(c)).next().unwrap_or("");
        let address = word.rsplit("](").next().unwrap_or(word).trim_matches(['<', '>']);
        let is_name =
            |it: &str| it.starts_with(|c: char| c.is_uppercase() || c == '@') && !it.ends_with(':');
        let names = tokens[at..].iter().take_while(|it| is_name(bare(it))).count();
        let before = [lead, " ", &clause[..span_of(clause, token).start]].concat();
        let is_owner = names > 0
            && (is_assigned && has_word(&before, List::Owning)
                || at == 0
                    && !rules.list(List::FactFillers).has(word)
                    && rules
                        .list(List::Owns)
                        .opening(&rules.words(&tokens[names..].join(" ")))
                        .is_some());
        at += if is_owner { names } else { 1 };
        values.extend(match word.chars().next() {
            _ if is_owner => Some((
                Kind::Owner,
                &clause[span_of(clause, word).start..span_of(clause, bare(tokens[at - 1])).end],
            )),
            Some(sign)
                if CURRENCIES.contains(&sign)
                    && word[sign.len_utf8()..].starts_with(char::is_numeric) =>
            {
                word.split('/').next().map(|it| (Kind::Price(sign), it))
            }
            _ if word.contains("localhost:") => address
                .rsplit(':')
                .next()
                .and_then(|it| it.split('/').next())
                .filter(|it| !it.is_empty())
                .map(|it| (Kind::Port, it)),
            _ if rules.list(List::Weekdays).has(word)
                || word.len() == 10 && first_date(word).is_some() =>
            {
                Some((Kind::Day, word))
            }
            _ if word.contains("://") || word.contains('@') && word.contains('.') => {
                Some((Kind::Address, address))
            }
            _ if number.is_empty() => {
                let is_code = token.starts_with('`')
                    && token.matches('`').count() == 2
                    && !word.contains(['/', '(', '.']);
                (is_code && is_assigned && at == tokens.len()).then_some((Kind::Name, word))
            }
            _ if number.len() <= 2
                && word.len() == number.len() + 3
                && word[number.len()..].starts_with(':') =>
            {
                Some((Kind::Time, word))
            }
            _ if is_port && word == number => Some((Kind::Port, word)),
            _ if is_assigned && !word.contains(['-', '–', ':']) => Some((Kind::Number, number)),
            // Some other number, so the clause says more than one thing.
            _ => return None,
        });
    }
    values.first().copied().filter(|it| values.len() == 1 && !it.1.is_empty())
}
