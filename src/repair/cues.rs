//! The word lists of `rules/repair.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
struct Cues {
    openings: Vec<String>,
    positions: Vec<String>,
    limits: Vec<String>,
    idioms: Vec<String>,
    conditions: Vec<String>,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rules/repair.toml")).expect("the cues are tested")
});

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

fn says(text: &str, phrases: &[String]) -> bool {
    let spaced = words(text).fold(" ".to_owned(), |all, word| all + &word + " ");
    let spaced = CUES.idioms.iter().fold(spaced, |all, it| all.replace(&format!(" {it} "), " - "));
    phrases.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

/// Whether `text` limits or takes back what was said just before it.
pub(super) fn qualifies(text: &str) -> bool {
    let mut words = words(text).take(4).peekable();
    words.peek().is_some_and(|it| CUES.openings.contains(it))
        || words.any(|it| it.starts_with("exception"))
}

pub(crate) fn names_a_position(text: &str) -> bool {
    says(text, &CUES.positions)
}

/// Whether `text`, at the head of a section, may say when the whole section applies.
pub(crate) fn is_a_condition(text: &str) -> bool {
    says(text, &CUES.conditions)
}

pub(super) fn may_limit(text: &str) -> bool {
    says(text, &CUES.limits) || qualifies(text) || names_a_position(text)
}
