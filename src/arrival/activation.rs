//! When a rule file loads, by its front matter.

use std::ops::Range;

use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::{Content, Fate};
use crate::document::span_of;
use crate::rules::agents::Activation;

/// `None` for a rule that loads at the start.
pub(super) fn condition(content: &Content, activation: Activation) -> Option<(Fate, String)> {
    let yaml = content.front_matter();
    let on_demand = |why: String| Some((Fate::OnDemand, why));
    let unknown = |why: &str| Some((Fate::Unknown, why.to_owned()));
    let matching = |globs: &str| on_demand(format!("when a file matches {globs}"));
    let by_request = || match plain_value(yaml, "description") {
        Some(_) => on_demand("when the model picks it by its description".into()),
        None => on_demand("only when someone mentions it".into()),
    };
    match activation {
        Activation::Always => None,
        Activation::Paths => {
            let globs = globs(yaml, "paths");
            globs
                .iter()
                .any(|glob| !covers_everything(glob))
                .then(|| matching(&globs.join(", ")))?
        }
        Activation::PathList => match parse(yaml)?["paths"].as_array()?.as_slice() {
            [] => unknown("what an empty `paths` does is not established"),
            globs => {
                matching(&globs.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "))
            }
        },
        Activation::AlwaysApply if plain_value(yaml, "alwaysApply") == Some("true") => None,
        Activation::AlwaysApply if is_list(yaml, "globs") => {
            unknown("`globs` as a list is not documented")
        }
        Activation::AlwaysApply => plain_value(yaml, "globs").map_or_else(by_request, matching),
        Activation::ApplyTo if is_list(yaml, "applyTo") => {
            unknown("`applyTo` as a list is not documented")
        }
        Activation::ApplyTo => match plain_value(yaml, "applyTo") {
            Some(globs) if globs.split(',').any(|glob| matches!(glob.trim(), "**" | "**/*")) => {
                None
            }
            globs => globs.map_or_else(by_request, matching),
        },
        Activation::Trigger => match plain_value(yaml, "trigger") {
            Some("always_on") => None,
            Some("glob") => matching(plain_value(yaml, "globs").unwrap_or("its globs")),
            Some("model_decision" | "manual") => by_request(),
            _ => unknown("it has no `trigger` that the documentation names"),
        },
        Activation::Inclusion => match plain_value(yaml, "inclusion") {
            None | Some("always") => None,
            Some("fileMatch") => match globs(yaml, "fileMatchPattern").as_slice() {
                [] => unknown("what `fileMatch` does with no `fileMatchPattern` is not documented"),
                globs => matching(&globs.join(", ")),
            },
            Some("auto") => by_request(),
            Some("manual") => on_demand("only when someone mentions it".into()),
            Some(_) => unknown("it has no `inclusion` that the documentation names"),
        },
    }
}

/// The key whose patterns decide when a rule file loads, if there is one.
pub(super) fn scope_key(content: &Content, activation: Activation) -> Option<&'static str> {
    let says = |key, value| plain_value(content.front_matter(), key) == Some(value);
    condition(content, activation)?;
    match activation {
        Activation::Always => None,
        Activation::Paths | Activation::PathList => Some("paths"),
        Activation::AlwaysApply => Some("globs"),
        Activation::ApplyTo => Some("applyTo"),
        Activation::Trigger => says("trigger", "glob").then_some("globs"),
        Activation::Inclusion => says("inclusion", "fileMatch").then_some("fileMatchPattern"),
    }
}

/// The value on a key's own line. Globs are often written unquoted, which is not YAML.
pub(super) fn plain_value<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let value = yaml.lines().find_map(|line| after_key(line, key))?;
    Some(value.trim().trim_matches(['"', '\''])).filter(|it| !it.is_empty())
}

/// The first line of `text` that sets `key`, without its line break.
pub(crate) fn key_line(text: &str, key: &str) -> Option<Range<usize>> {
    let line = text.split(['\n', '\r']).find(|it| after_key(it, key).is_some())?;
    Some(span_of(text, line))
}

/// What follows the colon, if `line` sets `key`.
fn after_key<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (name, value) = line.split_once(':')?;
    (name.trim_end().trim_matches(['"', '\'']) == key).then_some(value)
}

fn is_list(yaml: &str, key: &str) -> bool {
    let mut lines = yaml.lines().filter(|it| !it.trim().is_empty() && !it.trim().starts_with('#'));
    match lines.find_map(|line| after_key(line, key)).map(str::trim) {
        Some("") => lines.next().is_some_and(|it| it.trim_start().starts_with(['-', '['])),
        Some(value) => value == "[" || value.starts_with('[') && value.ends_with([']', ',']),
        None => false,
    }
}

/// Claude Code drops one `/**` from the end of a pattern, and takes `**` or nothing for no scope.
fn covers_everything(glob: &str) -> bool {
    let choices = glob.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(glob);
    choices.split(',').all(|it| matches!(it.strip_suffix("/**").unwrap_or(it), "" | "**"))
}

fn parse(yaml: &str) -> Option<Value> {
    try_parse(yaml).ok()
}

pub(super) fn try_parse(yaml: &str) -> Result<Value, serde_saphyr::Error> {
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
    serde_saphyr::from_str_with_options(yaml, options)
}

/// A string, or the strings of a list and of the lists in it.
fn flattened(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(values) => values.iter().flat_map(flattened).collect(),
        _ => value.as_str().into_iter().collect(),
    }
}

/// The patterns under `key`, be they a list or one string with commas.
pub(super) fn globs(yaml: &str, key: &str) -> Vec<String> {
    if !yaml.contains(key) {
        return Vec::new();
    }
    let settings = parse(yaml).or_else(|| parse(&requoted(yaml))).unwrap_or_default();
    let mut depth = 0_i32;
    let mut separates = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    };
    let mut globs = Vec::new();
    for value in flattened(&settings[key]) {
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

/// A second try, with the values of `key: value` lines quoted and indenting tabs made spaces.
/// List items get no quotes.
pub(super) fn requoted(yaml: &str) -> String {
    let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let needs_quotes = |value: &str| {
        !value.starts_with(['"', '\''])
            && (value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c)))
    };
    let line = |line: &str| match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value)) if is_key(key) && needs_quotes(value) => {
            format!("{key}: {}\n", Value::from(value))
        }
        _ => {
            let rest = line.trim_start_matches('\t');
            format!("{}{rest}\n", "  ".repeat(line.len() - rest.len()))
        }
    };
    yaml.lines().map(line).collect()
}
