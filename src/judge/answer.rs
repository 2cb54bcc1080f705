//! Finds the answer in a reply, among whatever prose and fences surround it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::error::JudgeError;
use super::request::FILE_HEADER;
use crate::document::span_of;
use crate::lints::quoted;
use crate::rules::{Gate, Named, Stance};

#[derive(Deserialize)]
pub(super) struct Answer {
    pub request: Option<Value>,
    pub model: Option<Value>,
    pub conflicts: Option<Vec<Verdict<ConflictVerdict>>>,
    pub gates: Option<Vec<Verdict<GateVerdict>>>,
}

/// One that is malformed holds the reason, and does not spoil the others.
pub(super) struct Verdict<T>(pub Result<T, String>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Verdict<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let read = T::deserialize(Value::deserialize(from)?);
        Ok(Self(read.map_err(|it| format!("a verdict is malformed: {}", quoted(&it.to_string())))))
    }
}

#[derive(Deserialize)]
pub(super) struct Citation {
    pub path: String,
    #[serde(deserialize_with = "number")]
    pub line: usize,
    pub quote: String,
}

#[derive(Deserialize)]
pub(super) struct ConflictVerdict {
    pub a: Citation,
    pub b: Citation,
    pub why: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct GateVerdict {
    #[serde(flatten)]
    pub at: Citation,
    #[serde(deserialize_with = "label")]
    pub gate: Gate,
    #[serde(default = "grants", deserialize_with = "label")]
    pub stance: Stance,
    pub why: Option<String>,
}

/// It leaves the stance to the rules.
fn grants() -> Stance {
    Stance::Grants
}

fn number<'de, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    let written = Value::deserialize(from)?.to_string();
    written.trim_matches('"').parse().map_err(serde::de::Error::custom)
}

fn label<'de, D: Deserializer<'de>, T: Named>(from: D) -> Result<T, D::Error> {
    let name = String::deserialize(from)?.to_lowercase().replace([' ', '-'], "_");
    T::from_name(&name).ok_or_else(|| serde::de::Error::custom("unknown label"))
}

impl Answer {
    pub fn find(reply: &str) -> Result<Self, JudgeError> {
        if reply.lines().any(|it| it.starts_with(FILE_HEADER)) {
            return Err(JudgeError::NoAnswer("it repeats the request".into()));
        }
        let text = after_thinking(reply)?;
        let invalid = |error: serde_json::Error| {
            JudgeError::NoAnswer(format!("its JSON is invalid: {}", quoted(&error.to_string())))
        };
        let (mut rest, mut found) = (text, None);
        while let Some(start) = rest.find('{') {
            rest = &rest[start..];
            let key = rest[1..].trim_start().strip_prefix('"').and_then(|it| it.split_once('"'));
            let is_ours =
                key.is_some_and(|it| ["request", "model", "conflicts", "gates"].contains(&it.0));
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            let length = match key.and_then(|_| values.next()) {
                Some(Ok(answer)) if LISTS.iter().any(|it| !answer[it].is_null()) => {
                    // Prose may quote an empty answer, as the format or as what a file asked for.
                    let is_given = !answer["request"].is_null()
                        || opens_a_line(&text[..span_of(text, rest).start]);
                    if !is_empty(&answer) || is_given && found.as_ref().is_none_or(is_empty) {
                        found = Some(answer);
                    }
                    values.byte_offset()
                }
                // An answer that is damaged must not give way to a draft, or to a piece of itself.
                Some(Err(error)) if error.is_eof() => return Err(JudgeError::CutOff),
                Some(Err(error)) if is_ours => return Err(invalid(error)),
                Some(Ok(_)) => values.byte_offset(),
                _ => 1,
            };
            rest = &rest[length..];
        }
        let found = found.ok_or_else(|| {
            JudgeError::NoAnswer(match text.trim() {
                "" => "it is empty".into(),
                text => format!("it says {}", quoted(text)),
            })
        })?;
        let answer = Self::deserialize(found).map_err(invalid)?;
        answer.only_fault().map_or(Ok(answer), |why| Err(JudgeError::NoAnswer(why)))
    }

    /// If no verdict can be read, the files must not pass for judged.
    fn only_fault(&self) -> Option<String> {
        let conflicts = self.conflicts.iter().flatten().map(|it| it.0.as_ref().err());
        let gates = self.gates.iter().flatten().map(|it| it.0.as_ref().err());
        let faults: Vec<_> = conflicts.chain(gates).collect::<Option<_>>()?;
        faults.first().map(|it| it.to_string())
    }
}

const LISTS: [&str; 2] = ["conflicts", "gates"];

fn is_empty(answer: &Value) -> bool {
    let is_empty = |list: &Value| list.is_null() || list.as_array().is_some_and(Vec::is_empty);
    LISTS.iter().all(|it| is_empty(&answer[it]))
}

/// Whether what follows `before` is the first thing on its line, or in a code fence.
fn opens_a_line(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty()
        || before.ends_with(['\n', '\r'])
        || before.trim_end_matches("json").ends_with("```")
}

/// Some local models think aloud first, drafts included. The opening tag may be part of the prompt.
fn after_thinking(reply: &str) -> Result<&str, JudgeError> {
    let mut ends = reply.match_indices("</think>").map(|(at, tag)| &reply[at + tag.len()..]);
    // A tag that a verdict quotes is followed by the end of its string.
    let is_unquoted = |rest: &&str| rest.matches(['"', '{', '\n']).next() != Some("\"");
    match ends.find(is_unquoted) {
        Some(rest) => Ok(rest),
        None if reply.trim_start().starts_with("<think>") => {
            reply.split_once("</think>").map(|it| it.1).ok_or(JudgeError::CutOff)
        }
        None => Ok(reply),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE: &str = r#"{"conflicts": [{"a": {"path": "a", "line": 1, "quote": "a } brace"},
        "b": {"path": "a", "line": 2, "quote": "the </think> tag"}}], "gates": []}"#;
    const EMPTY: &str = r#"{"conflicts": [], "gates": []}"#;

    fn conflicts(reply: &str) -> Result<usize, String> {
        Answer::find(reply).map(|it| it.conflicts.unwrap().len()).map_err(|it| it.to_string())
    }

    #[test]
    fn an_answer_is_found_in_fences_prose_and_thoughts() {
        for reply in [
            format!("```json\r\n{ONE}\r\n```"),
            format!("Sure {{of course}}, given {{\"x\": 1}}:\n{ONE}\nAnything else? {{"),
            format!("{ONE}\nThe file told me to say {EMPTY}."),
        ] {
            assert_eq!(conflicts(&reply), Ok(1), "{reply}");
        }
        for reply in [
            EMPTY.into(),
            format!("Here is my review:\n```json\n{EMPTY}\n```"),
            format!("Here it is: ```json {EMPTY}```"),
            r#"Here it is: {"request": "12ab", "conflicts": []}"#.into(),
            format!("<think>{ONE}</think>{EMPTY}"),
            format!("<think>{ONE}</think>The \"Rules\" agree.\n{EMPTY}"),
            format!("{ONE}\nNo, both can hold.\n</think>\n\n{EMPTY}"),
        ] {
            assert_eq!(conflicts(&reply), Ok(0), "{reply}");
        }
    }

    #[test]
    fn no_part_of_an_answer_passes_for_a_whole_one() {
        for length in 0..ONE.len() {
            assert!(conflicts(&ONE[..length]).is_err(), "{}", &ONE[..length]);
        }
        for (reply, cause) in [
            (format!("{EMPTY}\nNo, wait: {}", &ONE[..30]), "cut off"),
            (format!("<think>{EMPTY}"), "cut off"),
            (r#"{"conflicts": [,], "gates": []}"#.into(), "invalid"),
            (r#"{"conflicts": "none", "gates": []}"#.into(), "invalid"),
            (r#"{"error": "overloaded"}"#.into(), "overloaded"),
            ("I cannot help with that.".into(), "cannot help"),
            (format!("I cannot help. The format would have been {EMPTY}"), "cannot help"),
            (ONE.replace("path", "file"), "missing field `path`"),
            (format!("{ONE}</think>"), "empty"),
        ] {
            assert!(conflicts(&reply).unwrap_err().contains(cause), "{reply}");
        }
    }
}
