//! Adds `memcard hook` to an agent's settings, or takes it out, leaving every other byte alone.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use crate::rules::agents::Client;

/// The name of the file that holds the hooks, in the agent's folder.
pub(crate) fn settings_file(client: Client) -> &'static str {
    match client {
        Client::Claude | Client::Gemini => "settings.json",
        Client::Codex => "hooks.json",
    }
}

/// Each event, with the tools that it is wanted for.
fn events(client: Client) -> Vec<(&'static str, Option<&'static str>)> {
    let (before, after, stop) = match client {
        Client::Claude => (("PreToolUse", "Bash"), ("PostToolUse", "Write|Edit|MultiEdit"), "Stop"),
        Client::Codex => {
            (("PreToolUse", "Bash"), ("PostToolUse", "apply_patch|Edit|Write"), "Stop")
        }
        Client::Gemini => {
            (("BeforeTool", "run_shell_command"), ("AfterTool", "write_file|replace"), "AfterAgent")
        }
    };
    let mut events = vec![
        ("SessionStart", None),
        (before.0, Some(before.1)),
        (after.0, Some(after.1)),
        (stop, None),
    ];
    events.extend((client == Client::Claude).then_some(("SessionEnd", None)));
    events
}

fn parse(text: &str, client: Client) -> Result<(CstRootNode, CstObject), String> {
    // The editor forgives more than the agents do, and only Gemini CLI takes comments.
    if client != Client::Gemini && !text.trim().is_empty() {
        serde_json::from_str::<serde::de::IgnoredAny>(text)
            .map_err(|error| format!("not valid JSON: {error}"))?;
    }
    let root = CstRootNode::parse(text, &ParseOptions::default())
        .map_err(|error| format!("not valid JSON: {error}"))?;
    let settings = root.object_value_or_create().ok_or("not a JSON object")?;
    Ok((root, settings))
}

fn handlers(group: &CstNode) -> Vec<CstNode> {
    group
        .as_object()
        .and_then(|it| it.array_value("hooks"))
        .map(|it| it.elements())
        .unwrap_or_default()
}

/// Only a command that does nothing but run the hook; a user's wrapper around it is theirs.
fn is_ours(handler: &CstNode) -> bool {
    let value = handler.to_serde_value().unwrap_or_default();
    let words: Vec<_> = value["command"].as_str().unwrap_or_default().split_whitespace().collect();
    let (&[program, "hook"] | &[program, "hook", "--agent", _]) = &words[..] else { return false };
    std::path::Path::new(program.trim_matches(['"', '\'']))
        .file_stem()
        .is_some_and(|it| it == "memcard")
}

pub(crate) fn installed(text: &str, client: Client, agent: &str) -> Result<String, String> {
    let (root, settings) = parse(text, client)?;
    let hooks = settings.object_value_or_create("hooks").ok_or("`hooks` is not an object")?;
    // Gemini CLI counts in milliseconds.
    let timeout = if client == Client::Gemini { 30_000 } else { 30 };
    for (event, matcher) in events(client) {
        let groups = hooks
            .array_value_or_create(event)
            .ok_or_else(|| format!("`hooks.{event}` is not a list"))?;
        if !groups.elements().iter().flat_map(handlers).any(|it| is_ours(&it)) {
            let command = format!("memcard hook --agent {agent}");
            let handler = json!([{"type": "command", "command": command, "timeout": timeout}]);
            let fields = matcher
                .map(|it| ("matcher".to_owned(), it.into()))
                .into_iter()
                .chain([("hooks".to_owned(), handler)]);
            groups.append(CstInputValue::Object(fields.collect()));
        }
    }
    Ok(root.to_string())
}

pub(crate) fn uninstalled(text: &str, client: Client) -> Result<String, String> {
    let (root, settings) = parse(text, client)?;
    let Some(hooks) = settings.object_value("hooks") else { return Ok(text.into()) };
    let mut has_emptied = false;
    for event in hooks.properties() {
        if event
            .array_value()
            .is_some_and(|groups| remove_ours(&groups) && groups.elements().is_empty())
        {
            event.remove();
            has_emptied = true;
        }
    }
    if let Some(empty) =
        settings.get("hooks").filter(|_| has_emptied && hooks.properties().is_empty())
    {
        empty.remove();
    }
    Ok(root.to_string())
}

/// Returns whether there was anything of ours.
fn remove_ours(groups: &CstArray) -> bool {
    let mut was_there = false;
    for group in groups.elements() {
        let (ours, theirs): (Vec<_>, Vec<_>) = handlers(&group).into_iter().partition(is_ours);
        was_there |= !ours.is_empty();
        match !ours.is_empty() && theirs.is_empty() {
            true => group.remove(),
            false => ours.into_iter().for_each(CstNode::remove),
        }
    }
    was_there
}
