//! When a rule file loads, by its front matter.

use serde_json::Value;

use super::{Content, Fate};
use crate::rules::agents::Activation;

/// `None` for a rule that loads at the start.
pub(super) fn condition(content: &Content, activation: Activation) -> Option<(Fate, String)> {
    let yaml = &content.text[content.stripped().settings.clone()];
    let on_demand = |why: String| Some((Fate::OnDemand, why));
    let matching = |globs: &str| on_demand(format!("when a file matches {globs}"));
    let by_request = || match plain_value(yaml, "description") {
        Some(_) => on_demand("when the model picks it by its description".into()),
        None => on_demand("only when someone mentions it".into()),
    };
    match activation {
        Activation::Always => None,
        Activation::Paths => {
            let globs = paths(yaml);
            globs.iter().any(|glob| glob != "**").then(|| matching(&globs.join(", ")))?
        }
        Activation::AlwaysApply if plain_value(yaml, "alwaysApply") == Some("true") => None,
        Activation::AlwaysApply => plain_value(yaml, "globs").map_or_else(by_request, matching),
        Activation::ApplyTo => match plain_value(yaml, "applyTo") {
            Some(globs) if globs.split(',').any(|glob| glob.trim() == "**") => None,
            globs => globs.map_or_else(by_request, matching),
        },
        Activation::Trigger => match plain_value(yaml, "trigger") {
            Some("always_on") => None,
            Some("glob") => matching(plain_value(yaml, "globs").unwrap_or("its globs")),
            Some("model_decision" | "manual") => by_request(),
            _ => Some((Fate::Unknown, "it has no `trigger` that the documentation names".into())),
        },
    }
}

/// The value on a key's own line. Globs are often written unquoted, which is not YAML.
pub(super) fn plain_value<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let value = yaml.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
    Some(value.trim().trim_matches(['"', '\''])).filter(|it| !it.is_empty())
}

fn paths(yaml: &str) -> Vec<String> {
    if !yaml.contains("paths") {
        return Vec::new();
    }
    let parse = |yaml: &str| serde_saphyr::from_str::<Value>(yaml).ok();
    let settings = parse(yaml).or_else(|| parse(&requoted(yaml))).unwrap_or_default();
    let values = match &settings["paths"] {
        Value::Array(values) => &values[..],
        value => std::slice::from_ref(value),
    };
    let mut depth = 0_i32;
    let mut separates = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    };
    let mut globs = Vec::new();
    for value in values.iter().filter_map(Value::as_str) {
        globs.extend(
            value
                .split(&mut separates)
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(String::from),
        );
    }
    globs
}

/// A second try, with the values of `key: value` lines quoted. List items get no such help.
fn requoted(yaml: &str) -> String {
    let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let needs_quotes = |value: &str| {
        !value.starts_with(['"', '\''])
            && (value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c)))
    };
    let line = |line: &str| match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value)) if is_key(key) && needs_quotes(value) => {
            format!("{key}: {}\n", Value::from(value))
        }
        _ => format!("{line}\n"),
    };
    yaml.lines().map(line).collect()
}
