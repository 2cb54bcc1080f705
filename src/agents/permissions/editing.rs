//! Adds entries to a settings file and takes them out, changing no other byte.

use std::collections::BTreeSet;
use std::ops::Range;

use jsonc_parser::ast::Value;

use super::interface::{Layout, SettingsFile};
use crate::agents::jsonc::{Json, get, named, require_plain_json, span};
use crate::document::{Document, Encoding, line_ending};

pub(crate) struct SettingsText {
    layout: Layout,
    pub text: String,
    /// The lists and objects that were made to hold entries. They go with the last of those.
    pub created: BTreeSet<String>,
}

impl SettingsText {
    /// Fails, and says why, if the client could not read `document`.
    pub fn new(
        file: &SettingsFile,
        document: &Document,
        created: BTreeSet<String>,
    ) -> Result<Self, String> {
        if document.format.encoding != Encoding::Utf8 {
            return Err("it is not UTF-8, which the agent needs".into());
        }
        let text = if document.text.trim().is_empty() { file.empty } else { &document.text };
        if file.layout == (Layout::Lists { allows_comments: false }) {
            require_plain_json(text)?;
        }
        Ok(Self { layout: file.layout, text: text.into(), created })
    }

    /// The keys that lead to the container, and for [`Layout::Names`] the value.
    fn place<'k>(&self, key: &'k str) -> (Vec<&'k str>, Option<&'k str>) {
        let mut path: Vec<_> = key.split('.').collect();
        let value = path.pop_if(|_| self.layout == Layout::Names);
        (path, value)
    }

    fn paragraph(&self, entry: &str) -> String {
        format!("\n{entry}\n").replace('\n', line_ending(&self.text))
    }

    /// The bytes of `entry`, with the line breaks that were added around it. One that was made into
    /// a comment is not there.
    fn find_paragraph(&self, entry: &str) -> Option<Range<usize>> {
        let paragraph = self.paragraph(entry);
        let opens_line =
            |at: usize| self.text[..at].trim_end_matches(' ').ends_with('\n') || at == 0;
        let mut bare = self.text.match_indices(paragraph.trim()).filter(|it| opens_line(it.0));
        let (at, found) = self.text.match_indices(&paragraph).next().or_else(|| bare.next())?;
        Some(at..at + found.len())
    }

    /// Returns `false`, and changes nothing, if the file has the entry or a rule of its name.
    pub fn add(&mut self, key: &str, entry: &str) -> Result<bool, String> {
        if self.layout == Layout::Paragraphs {
            let (paragraph, is_new) = (self.paragraph(entry), self.find_paragraph(entry).is_none());
            self.text += if is_new { &paragraph } else { "" };
            return Ok(is_new);
        }
        let (path, value) = self.place(key);
        (1..=path.len()).try_for_each(|depth| self.make(&path[..depth], depth == path.len()))?;
        let json = Json::parse(&self.text)?;
        let container = at(&json, &path).ok_or("not a JSON object")?;
        self.text = match (container, value) {
            (Value::Array(list), None) if list.elements.iter().any(|it| is(it, entry)) => {
                return Ok(false);
            }
            (Value::Array(_), None) => json.with(container, None, &entry),
            (Value::Object(_), Some(_)) if get(container, entry).is_some() => return Ok(false),
            (Value::Object(rules), Some(value)) => {
                // The last match wins, so an ask after a deny could loosen it.
                let mut denies = rules.properties.iter().filter(|it| is(&it.value, "deny"));
                match denies.find(|it| value == "ask" && it.name.as_str() != "*") {
                    Some(deny) => json.with_before(deny, entry, value),
                    None => json.with(container, Some(entry), &value),
                }
            }
            (_, None) => return Err(format!("`{key}` is not a list")),
            (_, Some(_)) => return Err(format!("`{}` is not an object", path.join("."))),
        };
        Ok(true)
    }

    /// Makes the container at `path`, whose parent exists, unless something is there.
    fn make(&mut self, path: &[&str], is_last: bool) -> Result<(), String> {
        let json = Json::parse(&self.text)?;
        let (name, above) = (path[path.len() - 1], &path[..path.len() - 1]);
        let parent =
            at(&json, above).filter(|it| it.as_object().is_some()).ok_or_else(|| match above {
                [] => "not a JSON object".into(),
                _ => format!("`{}` is not an object", above.join(".")),
            })?;
        self.text = match get(parent, name) {
            // One value for every call is short for a rule on `*`.
            Some(all @ Value::StringLit(_)) if self.layout == Layout::Names => {
                json.replacing(all, &format!("{{\"*\": {}}}", &self.text[span(all)]))
            }
            Some(_) => return Ok(()),
            None => {
                self.created.insert(path.join("."));
                let is_list = is_last && self.layout != Layout::Names;
                let empty = if is_list { serde_json::json!([]) } else { serde_json::json!({}) };
                json.with(parent, Some(name), &empty)
            }
        };
        Ok(())
    }

    /// Returns `false` if the entry is gone, or someone has changed it.
    pub fn remove(&mut self, key: &str, entry: &str) -> Result<bool, String> {
        if self.layout == Layout::Paragraphs {
            let Some(found) = self.find_paragraph(entry) else { return Ok(false) };
            self.text.replace_range(found, "");
            return Ok(true);
        }
        let ((path, value), json) = (self.place(key), Json::parse(&self.text)?);
        let member = match (at(&json, &path), value) {
            (Some(Value::Array(list)), None) => {
                list.elements.iter().rfind(|it| is(it, entry)).map(span)
            }
            (Some(Value::Object(rules)), Some(value)) => {
                named(rules, entry).rfind(|it| is(&it.value, value)).map(span)
            }
            _ => None,
        };
        let Some(member) = member else { return Ok(false) };
        self.text = json.without(member);
        Ok(true)
    }

    /// Removes the containers that were made for entries, and hold none.
    pub fn prune(&mut self) -> Result<(), String> {
        for key in self.created.clone().iter().rev().filter(|_| self.layout != Layout::Paragraphs) {
            let (json, mut path) = (Json::parse(&self.text)?, key.split('.').collect::<Vec<_>>());
            let name = path.pop().unwrap_or_default();
            let found = at(&json, &path).and_then(|it| named(it.as_object()?, name).next_back());
            let is_empty = |value: &Value| {
                self.text[span(value)].trim_matches(['[', ']', '{', '}']).trim().is_empty()
            };
            match found {
                Some(property) if is_empty(&property.value) => {
                    self.text = json.without(span(property))
                }
                Some(_) => continue,
                None => {}
            }
            self.created.remove(key);
        }
        Ok(())
    }
}

fn at<'j, 'a>(json: &'j Json<'a>, path: &[&str]) -> Option<&'j Value<'a>> {
    path.iter().try_fold(json.root.as_ref()?, |value, name| get(value, name))
}

fn is(value: &Value, text: &str) -> bool {
    value.as_string_lit().is_some_and(|it| it.value == text)
}
