//! The gate tags that an export writes into a file, such as `[BLOCK: this limit is firm]`.
//!
//! Files keep these for good, so a wording may be added but never dropped from `PATTERN`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::rules::{Gate, Named, Stance};

pub(crate) const LEGEND: &str = "Gate tags: BLOCK marks a risky action, and VERIFY FIRST marks something to confirm. \
Each tag says what it asks for, and no tag permits what its line forbids.";

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let wording =
        "this limit is firm|needs a person's go-ahead|this limit stands|confirm before acting";
    let field = r"; (?:category|authority|reason|override): [^\[\];\n]+";
    Regex::new(&format!(r"\[(BLOCK|VERIFY FIRST|ANSWER)(?:: (?:{wording}))?((?:{field})*)\]"))
        .expect("the tag pattern is tested")
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tag {
    pub span: Range<usize>,
    pub gate: Gate,
    /// Why a person chose this gate over the computed one.
    pub override_reason: Option<String>,
}

/// The tags in `text`, which starts at byte `offset` of its file.
pub(super) fn find(text: &str, offset: usize) -> Vec<Tag> {
    // Most files have no tag, and need not pay for compiling the pattern.
    if !text.contains('[') || !["[BLOCK", "[VERIFY", "[ANSWER"].iter().any(|it| text.contains(it)) {
        return Vec::new();
    }
    let tag = |found: regex::Captures| {
        let span = found.get_match().range();
        let reason = found[2].split("; ").find_map(|field| field.strip_prefix("override: "));
        Some(Tag {
            span: offset + span.start..offset + span.end,
            gate: Gate::ALL.iter().copied().find(|gate| gate.label() == &found[1])?,
            override_reason: reason.map(str::trim).filter(|it| !it.is_empty()).map(String::from),
        })
    };
    PATTERN.captures_iter(text).filter_map(tag).collect()
}

/// A tag whose wording follows the stance: a limit stays a limit, and a risky step is not a ban.
pub(crate) fn write(gate: Gate, stance: Stance, fields: &[(&str, &str)]) -> String {
    let wording = match (gate, stance) {
        (Gate::Block, Stance::Restricts) => ": this limit is firm",
        (Gate::Block, Stance::Grants) => ": needs a person's go-ahead",
        (Gate::VerifyFirst, Stance::Restricts) => ": this limit stands",
        (Gate::VerifyFirst, Stance::Grants) => ": confirm before acting",
        (Gate::Answer, _) => "",
    };
    let fields: String =
        fields.iter().map(|(key, value)| format!("; {key}: {}", plain(value))).collect();
    format!("[{}{wording}{fields}]", gate.label())
}

/// `value` with nothing left that would end the tag or that Markdown would act on.
fn plain(value: &str) -> String {
    let words = value
        .replace(';', ",")
        .replace('[', "(")
        .replace(']', ")")
        .replace(|c: char| c.is_control() || "`*~<>|\\@".contains(c), " ");
    let chars: Vec<char> = words.chars().collect();
    let inside_word = |at: usize| {
        at > 0
            && chars[at - 1].is_alphanumeric()
            && chars.get(at + 1).is_some_and(|c| c.is_alphanumeric())
    };
    let words: String = chars
        .iter()
        .enumerate()
        .filter(|&(at, &c)| c != '_' || inside_word(at))
        .map(|(_, c)| c)
        .collect();
    match words.split_whitespace().collect::<Vec<_>>().join(" ") {
        nothing if nothing.is_empty() => "given in review".to_owned(),
        words => words,
    }
}
