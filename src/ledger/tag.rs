//! The gate tags that an export writes into a file, such as `[BLOCK: this limit is firm]`.
//!
//! Files keep these for good, so a wording may be added but never dropped from `PATTERN`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::rules::{Gate, Named, Stance};

pub(crate) const LEGEND: &str = "Gate tags: BLOCK marks a risky action, and VERIFY FIRST marks something to confirm. \
Each tag says what it asks for, and no tag permits what its line forbids.";

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let wording =
        "this limit is firm|needs a person's go-ahead|this limit stands|confirm before acting";
    let text = r"[^\[\];\n]";
    // Only a reason of our own making: a person's words there would go unexamined, and be replaced.
    let reason = format!(r"no gate rule matched|{text}+ \(rule {text}+ matched {text}+\)");
    let metadata = format!(r"; category: [a-z_]+; authority: [a-z_]+; reason: (?:{reason})");
    Regex::new(&format!(r"\[(BLOCK|VERIFY FIRST|ANSWER)(?:: (?:{wording}))?(?:{metadata})?(?:; override: ({text}+))?\]"))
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
pub(crate) fn find(text: &str, offset: usize) -> Vec<Tag> {
    // Most files have no tag, and need not pay for compiling the pattern.
    if !["[BLOCK", "[VERIFY", "[ANSWER"].iter().any(|it| text.contains(it)) {
        return Vec::new();
    }
    let found: Vec<_> = PATTERN.captures_iter(text).collect();
    let span = |found: &Captures| found.get_match().range();
    let group = |found: &Captures, number| found.get(number).map_or("", |it| &text[it.range()]);
    let mut tags = Vec::new();
    // Neighbours are judged together, so that adding or removing one changes nothing for the rest.
    for run in found.chunk_by(|one, next| {
        text[span(one).end..span(next).start].trim_matches(is_markup).is_empty()
    }) {
        let are_words =
            is_a_word(&text[..span(&run[0]).start], &text[span(&run[run.len() - 1]).end..]);
        for found in run.iter().filter(|it| !are_words || group(it, 0).contains([':', ';'])) {
            let gate = Gate::ALL.iter().copied().find(|gate| gate.label() == group(found, 1));
            let reason = Some(group(found, 2).trim()).filter(|it| !it.is_empty());
            let span = offset + span(found).start..offset + span(found).end;
            tags.extend(gate.map(|gate| Tag {
                span,
                gate,
                override_reason: reason.map(String::from),
            }));
        }
    }
    tags
}

/// A line as it was before an export tagged it.
pub(crate) fn without_tags(line: &str) -> String {
    let (mut bare, mut from) = (String::new(), 0);
    for Tag { span, .. } in find(line, 0) {
        let before = &line[from..span.start];
        bare.push_str(before.strip_suffix(' ').unwrap_or(before));
        from = span.end;
    }
    bare + &line[from..]
}

fn is_markup(c: char) -> bool {
    "*_ \t".contains(c)
}

/// Whether a bare `[BLOCK]` between these two texts is a word of the sentence: "prefix it with [BLOCK]".
fn is_a_word(before: &str, after: &str) -> bool {
    const TAKE_A_WORD: [&str; 12] =
        ["with", "as", "to", "by", "and", "or", "the", "a", "an", "tag", "label", "prefix"];
    let opens_line = before.trim_end_matches(is_markup).ends_with('\n');
    let (before, after) = (
        before.trim_end_matches(|c| is_markup(c) || c == '\n'),
        after.trim_start_matches(is_markup),
    );
    let last_word = before.rsplit(char::is_whitespace).next().unwrap_or("");
    let mid_sentence = before.ends_with(|c: char| c.is_alphanumeric() || c == ',');
    mid_sentence
        && (TAKE_A_WORD.contains(&last_word)
            || !(opens_line || after.is_empty() || after.starts_with(['\n', '|'])))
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
