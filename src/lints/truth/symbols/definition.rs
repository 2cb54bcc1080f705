//! Tells a line that defines a name from one that only uses it, and finds what took its place.

use rustc_hash::FxHashSet;
use strsim::sorensen_dice;

use super::named::Kind;
use crate::document::span_of;
use crate::project::{OldLine, Removal, Tree, is_comment, is_source, names_in};
use crate::rules::ecosystems::{ECOSYSTEMS, Entries};

/// How alike two names must be for one to pass for the other's new name.
const ALIKE: f64 = 0.55;

fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty())
}

fn has_any(code: &str, list: &Entries) -> bool {
    words(code).any(|it| list.has(it))
}

/// Whether `line`, which stands under `above`, shows that `name` is the project's own.
pub(super) fn defines(kind: Kind, name: &str, line: &str, above: &str) -> bool {
    let Some(found) = names_in(line).find(|it| *it == name).filter(|_| !is_comment(line)) else {
        return false;
    };
    let place = span_of(line, found);
    let (before, after) = (&line[..place.start], &line[place.end..]);
    let code = &ECOSYSTEMS.code;
    match kind {
        Kind::Name => declares(before, after),
        Kind::Variable => {
            declares(before, after)
                || has_any(before, &code.reads_environment)
                || before.trim().len() <= 1 && has_any(above, &code.reads_environment)
                || before.contains('{') && has_any(after, &code.reads_environment)
                || before.ends_with('$')
                || before.ends_with("${")
                || before.ends_with("(\"") && has_any(before, &code.reads_settings)
                || before.ends_with("('") && has_any(before, &code.reads_settings)
                // A field of a class or a schema of settings.
                || before.trim().is_empty()
                    && after.strip_prefix(": ").is_some_and(|it| it.starts_with(char::is_lowercase))
        }
        Kind::Flag => {
            let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
            let is_first = before.trim().len() <= 1;
            let is_shell_case = after.starts_with([')', '|', '='])
                && !before.trim().contains(' ')
                && after.contains(')');
            let is_field = after.starts_with(": ") && matches!(before.trim(), "" | "pub");
            let is_declared = has_any(before, &code.declares_flag)
                || is_first
                    && above.trim_end().ends_with('(')
                    && has_any(above, &code.declares_flag);
            match name.starts_with('-') {
                true => is_declared || is_shell_case || is_quoted && before.contains("$1"),
                false => {
                    is_quoted && is_declared
                        || is_field && above.contains("(long")
                        || is_field && above.contains(", long")
                }
            }
        }
    }
}

/// Whether a name between these is that of a function, a type or a global being declared.
fn declares(before: &str, after: &str) -> bool {
    let code = &ECOSYSTEMS.code;
    let is_import =
        after.contains("require(") || after.contains("import(") || after.contains(" from ");
    if is_import
        || words(before).next().is_some_and(|it| code.not_defining.has(it))
        || words(before).any(|it| it == "override")
    {
        return false;
    }
    let (lead, next) =
        (before.trim_end_matches("self.").trim_end_matches([' ', '*', '!']), after.trim_start());
    let keyword = words(lead).next_back().filter(|it| lead.ends_with(it));
    let is_plain = !before.contains(['=', '(', '.', '"', '\'', ':', '`']);
    let is_global = !before.starts_with([' ', '\t']);
    let has_modifier = is_plain && has_any(before, &code.modifiers);
    let opens_body =
        after.trim_end().ends_with('{') && !after.contains("=>") && !after.contains("func");
    keyword.is_some_and(|it| code.defining.has(it) && !lead.contains(['"', '\'', '`', '=', '{']))
        || keyword.is_some_and(|it| code.binding.has(it)) && (is_global || has_modifier || after.contains("=>"))
        // Go's methods, and Kotlin's extensions.
        || before.starts_with("func (") && before.ends_with(") ") && after.starts_with('(')
        || before.contains("fun ") && before.ends_with('.') && !before.contains('(')
        || is_plain && after.starts_with('(') && (has_modifier || opens_body)
        || has_modifier && next.starts_with(['=', '{'])
        || before.is_empty() && next.starts_with('=')
        // One of Go's `var ( ... )`.
        || before == "\t" && next.starts_with("= errors.New(")
}

/// Whether `line` made `name` a field or a variant, in the file that declared the type `owner`.
pub(super) fn defines_member(tree: &Tree, owner: &str, name: &str, line: &OldLine) -> bool {
    let code = &ECOSYSTEMS.code;
    let first = words(&line.text).find(|it| !code.binding.has(it) && !code.modifiers.has(it));
    let declares_owner = |text: String| text.lines().any(|it| defines(Kind::Name, owner, it, ""));
    first == Some(name)
        && !is_comment(&line.text)
        && !line.text.trim_start().starts_with('.')
        && tree.old_code().text_around(line).is_some_and(declares_owner)
}

/// The name that the same file defines in place of `name`, which `line` defined.
pub(super) fn successor(tree: &Tree, kind: Kind, name: &str, line: &OldLine) -> Option<String> {
    let path = match (!tree.has(&line.path)).then(|| tree.fate(&line.path)).flatten() {
        Some(Removal::Renamed(now)) => now,
        _ => line.path.clone(),
    };
    let (new, old) = (tree.read(&path).ok()?, tree.old_code().text_around(line)?);
    let known: FxHashSet<_> = names_in(&old).collect();
    let below = |text: &'_ str, line: &str| {
        text.lines().skip_while(|it| *it != line).nth(1).map(String::from)
    };
    let likeness = |(above, text, candidate): &(&str, &str, &str)| {
        let is_in_place = line.text.replace(name, candidate) == *text
            && is_source(&path)
            && (*above == line.above && above.trim().len() > 2
                || below(&new, text)
                    .filter(|it| it.trim().len() > 2)
                    .is_some_and(|it| Some(it) == below(&old, &line.text)));
        sorensen_dice(&name.to_lowercase(), &candidate.to_lowercase())
            + if is_in_place { ALIKE } else { 0.0 }
    };
    let lines = [""].into_iter().chain(new.lines()).zip(new.lines());
    let candidates = lines
        .flat_map(|(above, text)| names_in(text).map(move |it| (above, text, it)))
        .filter(|it| !known.contains(it.2) && it.2.starts_with('-') == name.starts_with('-'))
        .filter(|(above, text, candidate)| defines(kind, candidate, text, above));
    let scored = candidates.map(|it| (likeness(&it), it.2)).filter(|it| it.0 >= ALIKE);
    scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_is_told_from_a_use() {
        let is_defined = |line: &str| defines(Kind::Name, "doIt", line, "");
        for line in [
            "pub(crate) async fn doIt<T>(a: T) {",
            "    def self.doIt",
            "export const doIt = 1;",
            "  const doIt = async () => {",
            "func (s *Store) doIt(a int) error {",
            "    public static Task<int> doIt(int a)",
            "  doIt(a: string): void {",
            "fun String.doIt() = 1",
            "export interface doIt {",
            "doIt = Literal['a']",
        ] {
            assert!(is_defined(line), "{line}");
        }
        for line in [
            "import { doIt } from 'a';",
            "import type doIt from 'a';",
            "const doIt = require('a');",
            "    return doIt(a);",
            "    doIt(a);",
            "  doIt('a', () => {",
            "    if (doIt(a)) {",
            "    let doIt = 1;",
            "    public override void doIt() {",
            "// fn doIt() {",
            "fn other(a: doIt) {",
        ] {
            assert!(!is_defined(line), "{line}");
        }
    }
}
