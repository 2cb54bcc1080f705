//! Finds the patterns of a scope in front matter.

use std::ops::Range;

use crate::document::span_of;

/// Where each pattern stands in the value whose key is at `key`. Bare patterns are seldom YAML,
/// so the lines are read as they are: a list, one string with commas, or both.
pub(super) fn patterns(text: &str, key: usize) -> Vec<Range<usize>> {
    let goes_on = |line: &str| {
        line.starts_with([' ', '\t', '#', ']']) || line.starts_with("- ") || line.is_empty()
    };
    let value = text[key..].split_once(':').map_or("", |it| it.1);
    let lines =
        value.split(['\n', '\r']).enumerate().take_while(|(at, it)| *at == 0 || goes_on(it));
    let mut found = Vec::new();
    for line in lines.map(|it| it.1.trim()).filter(|it| !it.starts_with('#')) {
        let line = line.split(" #").next().unwrap_or(line);
        let mut depth = 0_i32;
        let separates = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth <= 0
        };
        for written in line.strip_prefix("- ").unwrap_or(line).split(separates) {
            let pattern = without_brackets(written.trim()).trim_matches(['"', '\'', ' ']);
            if !matches!(pattern, "" | "null" | "~") && !pattern.starts_with(['!', '|', '>', '&']) {
                found.push(span_of(text, pattern));
            }
        }
    }
    found
}

/// Less the brackets of a list, but not those of `[id]/*.ts` or `*.[ch]`.
fn without_brackets(item: &str) -> &str {
    let count = |text: &str, c| text.matches(c).count();
    let inner = item.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    match inner {
        Some(inner) => inner,
        None if count(item, '[') > count(item, ']') => item.strip_prefix('[').unwrap_or(item),
        None if count(item, '[') < count(item, ']') => item.strip_suffix(']').unwrap_or(item),
        None => item,
    }
}
