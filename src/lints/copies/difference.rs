//! Looks for each rule of one copy in the other, and tells a change from a rewording.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::statements::{Statement, Statements};
use super::words;
use crate::language::{Force, Precondition};
use crate::project::plain_words;
use crate::rules::Term;

/// Each rule that is not there word for word is held against each sentence of the other side.
const MAX_COMPARISONS: usize = 5_000_000;

pub(super) enum Difference<'a> {
    Missing,
    /// The other copy has this in its place.
    Changed(&'a Statement<'a>),
}

pub(super) struct TooDifferent;

/// A copy, and the other files that its agent gets with it.
pub(super) struct Side<'a> {
    pub own: &'a Statements<'a>,
    pub beside: &'a [Statements<'a>],
}

struct Candidate<'a> {
    statement: &'a Statement<'a>,
    terms: Vec<Term>,
    /// It is in the copy itself, and is not the twin of some other sentence.
    is_free: bool,
}

/// The rules of `one` that `other` lacks or has in another form, in order.
pub(super) fn between<'a>(
    one: &'a Statements<'a>,
    other: &Side<'a>,
) -> Result<Vec<(&'a Statement<'a>, Difference<'a>)>, TooDifferent> {
    let files = || [other.own].into_iter().chain(other.beside);
    let absent: Vec<_> = one.all.iter().filter(|it| !files().any(|file| file.has(it))).collect();
    let rules = absent.iter().filter(|it| it.is_rule()).count();
    if rules == 0 {
        return Ok(Vec::new());
    }
    if rules * files().map(|it| it.all.len()).sum::<usize>() > MAX_COMPARISONS {
        return Err(TooDifferent);
    }
    let candidates = files().enumerate().flat_map(|(number, file)| {
        file.all.iter().map(move |statement| {
            let is_free = number == 0 && !one.has(statement);
            Candidate { statement, terms: statement.terms(), is_free }
        })
    });
    let (candidates, own_sections) = (Vec::from_iter(candidates), one.own_sections(other.own));
    let mut found = Vec::new();
    for paragraph in absent.chunk_by(|one, next| one.unit.block == next.unit.block) {
        // "Claude Code has a plan mode. Use it for large changes."
        let mut is_deliberate = paragraph[0].above().any(|it| own_sections.contains(&it));
        for &rule in paragraph {
            is_deliberate |= words::is_about_an_agent(&rule.unit.text) || rule.is_about_the_file();
            let difference = rule.is_rule().then(|| difference(rule, &candidates)).flatten();
            found.extend(difference.filter(|_| !is_deliberate).map(|it| (rule, it)));
        }
    }
    Ok(found)
}

fn difference<'a>(rule: &Statement, candidates: &[Candidate<'a>]) -> Option<Difference<'a>> {
    let terms = rule.terms();
    let shared = |it: &Candidate| terms.iter().filter(|term| it.terms.contains(term)).count();
    let likeness = |it: &Candidate| match rule.words() == it.statement.words() {
        true => 1000,
        false => 200 * shared(it) / (terms.len() + it.terms.len()).max(1),
    };
    let free = || candidates.iter().filter(|it| it.is_free);
    if let Some(nearest) = free().max_by_key(|it| likeness(it)).filter(|it| likeness(it) >= 50) {
        // What one sentence adds may be the next sentence of the other copy.
        let block = &nearest.statement.unit.block;
        let neighbours = free().filter(|it| it.statement.unit.block == *block);
        let around: Vec<_> = neighbours.flat_map(|it| &it.terms).copied().collect();
        let is_changed = is_changed(rule, nearest.statement, &around);
        return is_changed.then_some(Difference::Changed(nearest.statement));
    }
    // The same may be said in other words, as part of a longer sentence, or in several short ones.
    let is_reworded = free().any(|it| shared(it) >= 2 && 2 * shared(it) >= terms.len());
    let is_covered = |paragraph: &[Candidate]| {
        let has = |term: &&Term| paragraph.iter().any(|it| it.terms.contains(term));
        let restricts = |it: &Candidate| restricts(it.statement) && shared(it) > 0;
        4 * terms.iter().filter(has).count() > 3 * terms.len()
            && (!self::restricts(rule) || paragraph.iter().any(restricts))
    };
    let mut paragraphs =
        candidates.chunk_by(|one, next| one.statement.unit.block == next.statement.unit.block);
    (!terms.is_empty() && !is_reworded && !paragraphs.any(is_covered))
        .then_some(Difference::Missing)
}

fn restricts(statement: &Statement) -> bool {
    statement.unit.reading.frames.iter().any(|it| it.restricts())
}

/// How firmly each clause asks. "Never without approval" and "only with approval" are one demand.
fn demands(statement: &Statement) -> Vec<(Option<Force>, Precondition)> {
    let frames = statement.unit.reading.frames.iter().filter(|it| !it.implied);
    frames
        .map(|it| (Some(it.force).filter(|_| !it.precondition.needs()), it.precondition))
        .collect()
}

/// Whether two versions of a rule ask for different things. Where that is not plain, they do not.
fn is_changed(one: &Statement, other: &Statement, around: &[Term]) -> bool {
    let (text, other_text) = (&one.unit.text, &other.unit.text);
    if one.words() == other.words() {
        return !other.key.2
            || !one.is_written_as(other)
            || demands(one) != demands(other) && other.unit.is_instruction();
    }
    let [mine, theirs] = [one, other].map(|it| Vec::from_iter(it.words().split(' ')));
    let mut edits = capture_diff_slices(Algorithm::Myers, &mine, &theirs);
    edits.retain(|it| it.tag() != DiffTag::Equal);

    let (numbers, other_numbers) = (words::numbers(text), words::numbers(other_text));
    let lacks_number = |all: &[String], from: &[String]| from.iter().any(|it| !all.contains(it));
    if lacks_number(&numbers, &other_numbers) && lacks_number(&other_numbers, &numbers) {
        return true;
    }
    if words::names_an_agent(text) || words::is_about_an_agent(other_text) {
        return false;
    }
    let lacks_code = |statement: &Statement, from: &str| {
        let spaced = format!(" {} ", statement.words());
        words::code_spans(from).any(|it| !spaced.contains(&format!(" {} ", plain_words(it))))
    };
    if lacks_code(one, other_text) && lacks_code(other, text)
        || words::respells_code(text, other_text)
    {
        return true;
    }

    // With more than one edit, it may be a rewording that the word lists do not know for one.
    let [edit] = edits[..] else { return false };
    let (terms, other_terms) = (one.terms(), other.terms());
    let (demands, other_demands) = (demands(one), demands(other));
    if terms == other_terms {
        return demands.len() == other_demands.len() && demands != other_demands;
    }
    // Verbs have too many synonyms.
    let is_new = |term: &Term, statement: &Statement, known: &[Term]| {
        let first = statement.unit.reading.frames.first();
        !known.contains(term) && first.is_none_or(|it| it.action != Some(*term))
    };
    let adds = terms.iter().any(|it| is_new(it, one, around));
    match edit.tag() {
        DiffTag::Delete => adds,
        DiffTag::Replace if edit.old_range().len() == 1 && edit.new_range().len() == 1 => {
            adds && other_terms.iter().any(|it| is_new(it, other, &terms))
        }
        DiffTag::Replace => {
            let asks = |it: &(Option<Force>, Precondition)| it.1.needs();
            demands.iter().any(asks) && other_demands.iter().any(|it| it.1.waives())
        }
        // The longer one is reported, from its own side.
        DiffTag::Insert | DiffTag::Equal => false,
    }
}
