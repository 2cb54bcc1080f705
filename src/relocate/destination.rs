//! The front matter that a new rule file or skill needs.

use super::{MoveError, Request};
use crate::arrival::{Disk, Scope, is_prose, rule_file_reader};
use crate::document::{Document, line_ending, without_lone_returns};
use crate::export::{scope_in, with_scope};
use crate::project::named_path;
use crate::rules::agents::Agents;
use crate::rules::globs;

/// What the section is added to: the file's own text or, for a new one, its front matter.
pub(super) fn starting_text(
    request: &Request,
    source: &Document,
    destination: &Document,
    title: &str,
    agents: &Agents,
) -> Result<String, MoveError> {
    let invalid = |why: &str| MoveError::Invalid(format!("{}: {why}", destination.path.display()));
    let (from, to) = (named_path(&source.path), named_path(&destination.path));
    let (is_new, is_skill) = (destination.text.trim().is_empty(), to.ends_with("SKILL.md"));
    let owner = rule_file_reader(&to, agents).filter(|_| !is_skill);
    if !is_prose(&to) || to.extension().is_none() && !agents.read(&to, &Disk::default()) {
        return Err(invalid("give the name of a Markdown file, such as pkg/CLAUDE.md"));
    } else if !request.paths.is_empty() && (!is_new || owner.is_none()) {
        return Err(invalid("--paths is for a new rule file, such as .claude/rules/NAME.md"));
    } else if request.description.is_some() && !(is_new && is_skill) {
        return Err(invalid(
            "--description is for a new skill, such as .claude/skills/NAME/SKILL.md",
        ));
    } else if !is_new {
        return Ok(destination.text.clone());
    }
    let text = if let Some(owner) = owner {
        // Agents take a backslash in a glob for an escape, on Windows too.
        let paths = request.paths.iter().map(|it| it.replace(std::path::MAIN_SEPARATOR, "/"));
        let paths: Vec<_> = paths.collect();
        globs::compile(paths.iter().map(String::as_str), true).map_err(|it| invalid(&it))?;
        let folder = agents.base_of(&to, &Disk::default()).unwrap_or(&to);
        let scope = match paths.is_empty() {
            true => scope_in(folder, &from, &source.text, agents),
            false => Scope::Files(paths),
        };
        let cannot =
            || invalid(&format!("the section applies {scope}, which it cannot say; give --paths"));
        with_scope("", &scope, owner.activation).ok_or_else(cannot)?
    } else if is_skill {
        let name = to.parent().and_then(|it| it.file_name()).unwrap_or_default().to_string_lossy();
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        if name.len() > 64
            || !name.split('-').all(|it| !it.is_empty() && it.chars().all(is_allowed))
        {
            return Err(invalid(
                "a skill's folder is named in lower-case letters, digits and hyphens",
            ));
        }
        let usual = || format!("This project's instructions on: {title}");
        // Claude Code ends the front matter at any three dashes.
        let description = request.description.clone().unwrap_or_else(usual).replace("---", "—");
        format!("---\nname: {name}\ndescription: {}\n---\n", serde_json::Value::from(description))
    } else {
        String::new()
    };
    let text = if text.is_empty() { text } else { format!("{}\n", text.trim_end()) };
    Ok(text.replace('\n', line_ending(&without_lone_returns(&source.text))))
}
