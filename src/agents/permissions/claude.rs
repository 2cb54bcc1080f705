//! Claude Code: `permissions` in `.claude/settings.json`.

use super::interface::{Entry, Folder, Layout, Permissions, SettingsFile, limit_of};
use super::rule::{Matcher, PermissionRule, strictest_first, tool_and_argument};
use crate::agents::setup::strings;
use crate::permission::{Limit, Restriction, Tool};
use crate::shell::Form;

const FILES: &[SettingsFile] = &[SettingsFile {
    name: ".claude/settings.json",
    layout: Layout::Lists { allows_comments: false },
    empty: "{}\n",
}];

pub(in crate::agents) struct ClaudePermissions;

impl Permissions for ClaudePermissions {
    fn files(&self) -> &'static [SettingsFile] {
        FILES
    }

    fn read(&self, folder: Folder) -> Vec<PermissionRule> {
        let (mut rules, mut mode) = (Vec::new(), None);
        for file in [FILES[0].name, ".claude/settings.local.json"] {
            let settings = &folder.json(file, false)["permissions"];
            let lists = [("deny", Some(Limit::Deny)), ("ask", Some(Limit::Ask)), ("allow", None)];
            for (list, limit) in lists {
                rules.extend(strings(&settings[list]).flat_map(|it| rules_of(it, limit, file)));
            }
            mode = settings["defaultMode"]
                .as_str()
                .map(|it| (it == "bypassPermissions", file))
                .or(mode);
        }
        if let Some((true, file)) = mode {
            let all = ["Bash", "Read", "Edit"].into_iter().flat_map(|it| rules_of(it, None, file));
            rules
                .extend(all.map(|it| PermissionRule { written: "bypassPermissions".into(), ..it }));
        }
        strictest_first(rules)
    }

    fn entries(&self, restriction: &Restriction, _reason: &str) -> Vec<Entry> {
        let entry =
            |text, limit| Entry::new(&FILES[0], format!("permissions.{limit}"), text, limit);
        let Some(pattern) = restriction.command() else {
            let tool = if restriction.tool == Tool::Read { "Read" } else { "Edit" };
            let glob = restriction.pattern.as_str();
            let path = match glob.strip_prefix("**/") {
                Some(name) if !name.contains('/') => name.into(),
                _ if glob.starts_with('~') || glob.starts_with("**/") => glob.into(),
                _ => format!("/{glob}"),
            };
            return vec![entry(format!("{tool}({path})"), restriction.limit)];
        };
        let of_form = |form: Form| patterns_of(&form, limit_of(&form, restriction));
        let patterns = pattern.forms().into_iter().flat_map(of_form);
        patterns.map(|(text, limit)| entry(format!("Bash({text})"), limit)).collect()
    }

    fn caveat(&self) -> &'static str {
        "a session that starts in a subfolder does not read .claude/settings.json, and the entries are \
         not for its PowerShell tool; the hook covers both"
    }
}

/// Claude Code also tries a pattern on the whole line, and on each command without its quotes.
fn patterns_of(
    Form { text, is_open, spans_text, .. }: &Form,
    limit: Limit,
) -> Vec<(String, Limit)> {
    match text.contains('*') {
        // After a closing quote, so that a message may end with the option's name.
        _ if *spans_text => ["*\" ", "*' "].map(|it| (text.replacen("* ", it, 1), limit)).into(),
        _ if !is_open || text.ends_with('*') => vec![(text.clone(), limit)],
        // A final ` *` may be nothing only as the one wildcard. With it, `git push && rm -f x` matches.
        true => vec![(text.clone(), limit), (format!("{text} *"), Limit::Ask)],
        false => vec![(format!("{text} *"), limit)],
    }
}

fn rules_of(written: &str, limit: Option<Limit>, file: &str) -> Vec<PermissionRule> {
    let (name, argument) = tool_and_argument(written);
    let tools: &[Tool] = match name {
        "Bash" => &[Tool::Run],
        "Read" if limit == Some(Limit::Deny) => &[Tool::Read, Tool::Edit],
        "Read" => &[Tool::Read],
        "Edit" => &[Tool::Edit],
        _ => &[],
    };
    let matcher = match argument {
        None => Matcher::Text("*".into()),
        Some(text) if name == "Bash" => {
            Matcher::Text(text.strip_suffix(":*").map_or(text.into(), |it| format!("{it} *")))
        }
        Some(path) => {
            let path = path.trim_end_matches('/');
            Matcher::Glob(match path.strip_prefix("./").or(path.strip_prefix('/')) {
                Some(anchored) => anchored.into(),
                None if path.contains('/') => path.into(),
                None => format!("**/{path}"),
            })
        }
    };
    let rule = |&tool| PermissionRule {
        limit,
        file: file.into(),
        written: written.into(),
        tool,
        matcher: matcher.clone(),
    };
    tools.iter().map(rule).collect()
}
