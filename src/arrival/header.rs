//! The front matter of a skill, a subagent or a command, as each client reads it.

use serde_json::{Map, Value};

use super::Content;
use super::activation::{requoted, try_parse};
use crate::document::span_of;
use crate::rules::agents::{Definitions, FrontMatterReader};

/// Why a client gets no keys from a file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum Unread {
    #[error("it has no front matter")]
    Absent,
    #[error("its front matter does not start on line 1")]
    Late,
    #[error("a byte order mark stands before its front matter")]
    Marked,
    #[error("its front matter is not closed by a `---` line")]
    Unclosed,
    #[error("its front matter is not valid YAML (see line {0})")]
    Invalid(u64),
    #[error("its front matter has no `key: value` lines")]
    NoKeys,
    #[error("its front matter has `{0}` twice")]
    Repeated(&'static str),
    #[error("its `metadata` is not a list of keys and values")]
    Metadata,
}

#[derive(Debug, Default)]
pub(super) struct Header {
    keys: Map<String, Value>,
    /// A number does for text.
    takes_numbers: bool,
}

impl Header {
    pub fn read(content: &Content, reader: FrontMatterReader) -> Result<Self, Unread> {
        use FrontMatterReader::*;
        let yaml = block(content, reader)?;
        let parsed = try_parse(yaml);
        let parsed = match reader {
            Mended | Unknown => parsed.or_else(|first| try_parse(&requoted(yaml)).or(Err(first))),
            Strict if content.has_bom => return Err(Unread::Marked),
            Strict => parsed.or_else(|_| try_parse(&narrowly_requoted(yaml))),
            ByLine => Ok(by_line(yaml)),
        };
        let line = |error: serde_saphyr::Error| error.location().map_or(1, |it| it.line() + 1);
        let keys = match parsed.map_err(|it| Unread::Invalid(line(it)))? {
            Value::Object(keys) => keys,
            Value::Null => Map::new(),
            _ => return Err(Unread::NoKeys),
        };
        if reader == Strict {
            let is_repeated = |key: &&str| {
                yaml.lines().filter(|it| it.split_once(':').is_some_and(|it| it.0 == *key)).count()
                    > 1
            };
            if let Some(key) = ["name", "description"].into_iter().find(is_repeated) {
                return Err(Unread::Repeated(key));
            }
            if keys.get("metadata").is_some_and(|it| it.is_string()) {
                return Err(Unread::Metadata);
            }
        }
        Ok(Self { keys, takes_numbers: reader == Strict })
    }

    pub fn text(&self, key: &str) -> Option<String> {
        let text = match self.keys.get(key)? {
            Value::String(text) => text.trim().to_owned(),
            // The clients' YAML has no `yes` and `no`, so those are words.
            word @ Value::Bool(_) => word.to_string(),
            Value::Number(number) if self.takes_numbers => number.to_string(),
            _ => return None,
        };
        Some(text).filter(|it| !it.is_empty())
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.text(key).is_some_and(|it| it == "true")
    }

    /// What is wrong with the keys, if `rules` ask for something that they lack.
    pub fn lack(&self, rules: &Definitions) -> Option<String> {
        if let Some(key) = rules.requires.iter().find(|it| self.text(it).is_none()) {
            let written = self.keys.iter().find(|it| it.0.eq_ignore_ascii_case(key));
            return Some(match written {
                Some((other, _)) if other != key => format!("`{other}` must be spelt `{key}`"),
                Some((_, Value::Array(_) | Value::Object(_) | Value::Number(_))) => {
                    format!("its `{key}` is not read as text; put it in quotes")
                }
                _ => format!("its front matter has no `{key}`"),
            });
        }
        let name = self.text("name")?;
        if rules.plain_names && (name.contains(':') || name.starts_with('-')) {
            return Some("its `name` holds a colon or starts with a hyphen".into());
        }
        let longest = rules.longest_name.filter(|&it| name.chars().count() > it)?;
        Some(format!("its `name` is longer than {longest} characters"))
    }
}

/// What lies between the dashes.
fn block(content: &Content, reader: FrontMatterReader) -> Result<&str, Unread> {
    let text = &*content.text;
    let is_dashes = |line: &str| line.trim() == "---";
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    if !is_dashes(first) {
        let mut lines = text.lines().take(10).skip_while(|it| !is_dashes(it)).skip(1);
        let has_keys = lines.any(|it| it.starts_with("name:") || it.starts_with("description:"));
        let is_example =
            text.lines().take_while(|it| !is_dashes(it)).any(|it| it.starts_with("```"));
        return Err(if has_keys && !is_example { Unread::Late } else { Unread::Absent });
    }
    let end = match reader {
        FrontMatterReader::Mended => rest.find("---"),
        _ => {
            let closing = rest.lines().find(|it| is_dashes(it));
            closing.map(|it| span_of(rest, it).start)
        }
    };
    end.map(|end| &rest[..end]).ok_or(Unread::Unclosed)
}

/// Quotes each value, at any indent, that holds a colon or opens as only a quoted one may.
fn narrowly_requoted(yaml: &str) -> String {
    let needs_quotes = |value: &str| {
        !value.starts_with(['"', '\'', '|', '>'])
            && (value.contains(": ")
                || value.ends_with(':')
                || value.starts_with(['[', '{', '`', '@', '%']))
    };
    let line = |line: &str| match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value)) if needs_quotes(value) && try_parse(line.trim()).is_err() => {
            format!("{key}: {}\n", Value::from(value))
        }
        _ => format!("{line}\n"),
    };
    yaml.lines().map(line).collect()
}

/// A key is there if a line starts with it, whatever follows.
fn by_line(yaml: &str) -> Value {
    let keys = yaml.lines().filter_map(|line| Some((line.split_once(':')?.0, line)));
    keys.map(|(key, line)| (key.trim().to_lowercase(), Value::from(line))).collect()
}
