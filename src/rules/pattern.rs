//! The word patterns of rule rows. `docs/rules.md` describes the syntax.

use super::lexicon::{ClassId, Lexicon};

/// Matching backtracks over gaps, so the length of a pattern bounds its cost.
const MAX_STEPS: usize = 12;
const MAX_GAPS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    /// `a|b|@class`
    Word(ClassId),
    /// `^a`: the word is something done, not the name of a thing.
    Action(ClassId),
    /// `!a`: not followed by this or, before any word of the run, not preceded by it.
    Not(ClassId),
    /// `..`: a few words of the same clause.
    Gap,
    /// `<`
    ClauseStart,
    /// `>`
    ClauseEnd,
}

/// Runs of steps that must all be found somewhere in one sentence.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub runs: Vec<Vec<Step>>,
    /// The classes a sentence must hold for a search to be worth making.
    pub needs: Vec<ClassId>,
}

impl Pattern {
    pub(super) fn compile(source: &str, lexicon: &mut Lexicon) -> Result<Self, String> {
        let runs = source
            .split(" + ")
            .map(|run| compile_run(run, lexicon))
            .collect::<Result<Vec<_>, _>>()
            .map_err(|cause| format!("in the pattern \"{source}\": {cause}"))?;
        let needs = runs.iter().flatten().filter_map(|step| step.consumes()).collect();
        Ok(Self { runs, needs })
    }
}

impl Step {
    pub fn consumes(self) -> Option<ClassId> {
        match self {
            Self::Word(class) | Self::Action(class) => Some(class),
            _ => None,
        }
    }
}

fn compile_run(run: &str, lexicon: &mut Lexicon) -> Result<Vec<Step>, String> {
    let steps = run
        .split_whitespace()
        .map(|step| {
            Ok(match step {
                ".." => Step::Gap,
                "<" => Step::ClauseStart,
                ">" => Step::ClauseEnd,
                _ if step.starts_with('^') => Step::Action(choices(&step[1..], lexicon)?),
                _ if step.starts_with('!') => Step::Not(choices(&step[1..], lexicon)?),
                _ => Step::Word(choices(step, lexicon)?),
            })
        })
        .collect::<Result<Vec<_>, String>>()?;
    if steps.iter().all(|step| step.consumes().is_none()) {
        return Err("there is no word to match".into());
    }
    if steps.len() > MAX_STEPS || steps.iter().filter(|&&it| it == Step::Gap).count() > MAX_GAPS {
        return Err(format!("a run holds at most {MAX_STEPS} steps and {MAX_GAPS} gaps"));
    }
    Ok(steps)
}

fn choices(step: &str, lexicon: &mut Lexicon) -> Result<ClassId, String> {
    if let Some(name) = step.strip_prefix('@').filter(|name| !name.contains('|')) {
        return lexicon.find(name);
    }
    let class = lexicon.unlisted("");
    for choice in step.split('|') {
        if choice.is_empty() {
            return Err("a word is missing beside `|`, `^` or `!`".into());
        }
        if choice.len() > 1 && choice.contains(['(', ')', '[', ']', '*', '\\']) {
            return Err(format!("`{choice}` is not a word; regular expressions go in `regex`"));
        }
        lexicon.add(class, choice)?;
    }
    Ok(class)
}
