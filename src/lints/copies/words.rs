//! The words of a sentence as copies are compared, and the lists of `rules/copies.toml`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::project::plain_words;

#[derive(Deserialize)]
pub(super) struct Lists {
    names: Vec<String>,
    ambiguous_names: Vec<String>,
    modals: Vec<String>,
    features: Vec<String>,
    slash_commands: Vec<String>,
    pub feature_titles: Vec<String>,
    pub about_the_file: Vec<String>,
    pub in_a_preamble: Vec<String>,
}

pub(super) static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../rules/copies.toml")).expect("the lists are tested")
});

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty())
}

pub(super) fn says(text: &str, phrases: &[String]) -> bool {
    let spaced = format!(" {} ", plain_words(text));
    let is_whole = |(at, found): (usize, &str)| {
        spaced[..at].ends_with(' ') && spaced[at + found.len()..].starts_with(' ')
    };
    phrases.iter().any(|phrase| spaced.match_indices(phrase.as_str()).any(is_whole))
}

pub(super) fn names_an_agent(text: &str) -> bool {
    let is_written_as_one = |name: &String| {
        let capitalised = name[..1].to_uppercase() + &name[1..];
        name != "agents" && split(text).any(|word| word == capitalised)
            || text.contains(&format!(".{name}/"))
    };
    says(text, &LISTS.names) || LISTS.ambiguous_names.iter().any(is_written_as_one)
}

/// What `text` says whichever agent it names, or `None` if it names none.
pub(crate) fn for_any_agent(text: &str) -> Option<String> {
    let names = LISTS.names.iter().chain(&LISTS.ambiguous_names);
    let blank = |text: String, name: &String| text.replace(&format!(" {name} "), " * ");
    names_an_agent(text).then(|| names.fold(format!(" {} ", plain_words(text)), blank))
}

/// Whether it is about one agent, and not only addressed to it as "Claude must ask first" is.
pub(super) fn is_about_an_agent(text: &str) -> bool {
    let modal = text.split(' ').take(3).position(|word| says(word, &LISTS.modals));
    let rest = text.splitn(modal.unwrap_or(0) + 1, ' ').last().unwrap_or(text);
    let is_slash_command = |word: &str| {
        let name = word.trim_matches(['`', '*', '(', ')', ',', '.', ':']).strip_prefix('/');
        name.is_some_and(|name| LISTS.slash_commands.iter().any(|it| it == name))
    };
    names_an_agent(rest) || says(text, &LISTS.features) || text.split(' ').any(is_slash_command)
}

/// Those that stand by themselves, and not inside a name such as `gpt4`.
pub(super) fn numbers(text: &str) -> Vec<String> {
    let text = text.replace([',', '_'], "");
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '.');
    let digits = words.filter_map(|word| word.split(char::is_alphabetic).next());
    let digits = digits.map(|it| it.trim_matches('.')).filter(|it| !it.is_empty());
    let mut numbers: Vec<_> = digits.map(String::from).collect();
    numbers.sort();
    numbers
}

pub(super) fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2).filter(|it| !names_an_agent(it))
}

/// Whether code that is the same in words differs in its symbols or case, as `-d` and `-D` do.
pub(super) fn respells_code(text: &str, other: &str) -> bool {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\[{]([a-z][a-z -]*)[\]}]").expect("it is tested"));
    // `./src/` is `src`, and each agent has its own sign for an import or a skill.
    let bare = |code: &str| {
        let name = code.trim_start_matches("./").trim_start_matches(['@', '/', '$']);
        let name = name.trim_end_matches("()").trim_end_matches("/**").trim_end_matches('/');
        let is_name = name.ends_with(char::is_alphanumeric);
        let code = PLACEHOLDER.replace_all(if is_name { name } else { code }, "<$1>");
        code.replace(' ', "").replace('"', "'")
    };
    let [one, other] = [text, other].map(|it| BTreeSet::from_iter(code_spans(it).map(bare)));
    let own = BTreeSet::from_iter(one.difference(&other).map(|it| plain_words(it)));
    other.difference(&one).any(|it| own.contains(&plain_words(it)))
}

/// The symbols that mean something with or without backticks: `< 200`, `===`, `C++`, `-D`, `~/`.
pub(super) fn signs(text: &str) -> Vec<String> {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[<>]=? ?[0-9]|[=!]==?|[A-Za-z0-9][+#]+[ .,;:)]| -[A-Za-z]+|~/")
            .expect("it is tested")
    });
    let text = text.replace(['`', '*', '_'], "").replace("->", " ").replace("=>", " ") + " ";
    let text = text.replace('≤', "<=").replace('≥', ">=");
    SIGN.find_iter(&text)
        .map(|it| it.as_str().replace([' ', '.', ',', ';', ':', ')'], ""))
        .collect()
}
