//! Codex: its `config.toml` files, hooks and transcripts.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::claude::Claude;
use super::client::Client;
use super::permissions::{CodexRules, Permissions};
use super::protocol::{EventKind, HookConfig, Reply, Subscription};
use super::setup::{Setup, Trust, entry_of, file_names, strings};
use super::tool_call::{Change, FileWrite, ToolCall};
use super::transcript::{LoadRecord, TranscriptEvent, run, string, text, tool};
use crate::rules::agents::FilePattern;
use crate::rules::guards::{GuardList, GuardWords};
use crate::shell::from_native;

const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::new("SessionStart", EventKind::SessionStart),
    Subscription::new("PreToolUse", EventKind::BeforeTool).for_tools("Bash|apply_patch"),
    Subscription::new("PostToolUse", EventKind::AfterTool).for_tools("apply_patch|Edit|Write|Bash"),
    Subscription::new("Stop", EventKind::Stop),
];

pub(super) struct Codex;

impl Client for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn read_settings(&self, setup: &mut Setup, folder: &Path) {
        let user = setup.user_table("config.toml");
        let repository = setup.disk.main_checkout(&setup.root).unwrap_or(setup.root.clone());
        if user["project_root_markers"].is_array() {
            let markers: Vec<_> = strings(&user["project_root_markers"]).collect();
            setup.root = setup.disk.marked_root(folder, &markers).unwrap_or(folder).into();
        }
        let level = |path: &Path| entry_of(&user["projects"], path)?["trust_level"].as_str();
        let trust = [folder, &setup.root, &repository].into_iter().find_map(level);
        let mut layers = Vec::new();
        match trust {
            Some("untrusted") => {
                setup.trust = Trust::Refused;
                setup.project_off = Some("the project is marked `untrusted`");
            }
            Some("trusted") => {
                let root = setup.root.clone();
                let folders = folder.ancestors().take_while(|it| it.starts_with(&root));
                layers.extend(folders.map(|it| setup.table(&it.join(".codex/config.toml"))));
            }
            _ => setup.trust = Trust::Undecided,
        }
        layers.push(user);
        if layers.iter().find_map(|layer| layer["features"]["hooks"].as_bool()) == Some(false) {
            setup.hooks_off = Some("`features.hooks` is false");
        }
        match layers.iter().find_map(|layer| layer["project_doc_max_bytes"].as_u64()) {
            Some(0) => setup.project_off = Some("`project_doc_max_bytes` is 0"),
            Some(bytes) => setup.agent.to_mut().limits.shared_bytes = usize::try_from(bytes).ok(),
            None => {}
        }
        if let Some(names) = layers.iter().find_map(|it| it.get("project_doc_fallback_filenames")) {
            // A name with a folder in it is passed over.
            let is_bare =
                |it: &FilePattern| !it.name().to_string_lossy().contains(std::path::is_separator);
            setup.agent.to_mut().files.extend(file_names(names).filter(is_bare));
        }
    }

    fn hook_config(&self) -> Option<&'static HookConfig> {
        Some(&HookConfig {
            file: "hooks.json",
            local_file: None,
            timeout: 30,
            allows_comments: false,
            applies_in_subfolders: true,
            notice: Some(
                "Codex runs a hook only after you approve it in /hooks; `codex exec` skips it in silence",
            ),
        })
    }

    fn permissions(&self) -> &'static dyn Permissions {
        &CodexRules
    }

    fn subscriptions(&self) -> &'static [Subscription] {
        SUBSCRIPTIONS
    }

    /// It reads through the shell, and edits with `apply_patch`.
    fn hook_sees_files(&self) -> bool {
        true
    }

    fn has_sent(&self, event: &Value) -> bool {
        event.get("turn_id").is_some()
            || event.get("timestamp").is_none()
                && string(&event["transcript_path"]).contains(".codex")
    }

    fn tool_call(&self, event: &Value, folder: &Path) -> Option<ToolCall> {
        let input = &event["tool_input"];
        match event["tool_name"].as_str()? {
            "Bash" => ToolCall::shell(&input["command"], folder, &input["workdir"]),
            "apply_patch" => {
                let places = [
                    input,
                    &input["command"],
                    &input["command"][1],
                    &input["input"],
                    &input["patch"],
                ];
                let patch = places.into_iter().find_map(Value::as_str)?;
                Some(ToolCall::Write(patched_files(patch, folder)))
            }
            _ => None,
        }
    }

    /// It takes the replies of Claude Code.
    fn reply(&self, to: &Subscription, reply: Reply) -> Value {
        match reply {
            Reply::Ask(text) => Claude.reply(to, Reply::Block(text)),
            reply => Claude.reply(to, reply),
        }
    }

    fn transcript_events(&self, row: &Value, words: &GuardWords) -> Vec<TranscriptEvent> {
        let payload = &row["payload"];
        match (string(&row["type"]), string(&payload["type"])) {
            ("event_msg", "item_completed") => item_events(&payload["item"], words),
            ("event_msg", "mcp_tool_call_end") => {
                let (call, result) = (&payload["call_id"], &payload["result"]);
                let has_run = result["Err"].is_null();
                mcp_events(call, &payload["invocation"], has_run, &result["Ok"], words)
            }
            ("response_item", _) => response_event(payload, words).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn load_record(&self, row: &Value) -> LoadRecord {
        let payload = &row["payload"];
        let meta = |key| payload[key].as_str().filter(|_| row["type"] == "session_meta");
        let text = payload["state"]["agents_md"]["text"].as_str();
        LoadRecord {
            folder: meta("cwd").map(PathBuf::from),
            version: meta("version").or(meta("cli_version")).map(String::from),
            // All the files are one text, with no path.
            texts: text.or_else(|| instructions_in(payload)).map(|it| vec![(None, it.into())]),
        }
    }
}

fn patched_files(patch: &str, folder: &Path) -> Vec<FileWrite> {
    let mut files = Vec::new();
    for line in patch.lines() {
        let path = |verb: &str| Some(folder.join(line.strip_prefix(verb)?.trim()));
        if let Some(path) = path("*** Add File:").or_else(|| path("*** Update File:")) {
            let is_whole = line.starts_with("*** Add");
            files.push(FileWrite { path, is_whole, change: Change::Patch(Vec::new()) });
        } else if let Some(FileWrite { path: last, change: Change::Patch(lines), .. }) =
            files.last_mut()
        {
            match path("*** Move to:") {
                Some(moved) => *last = moved,
                None => lines.push(line.into()),
            }
        }
    }
    files
}

/// The text of the memory files, if `message` is the one that hands them to the model.
fn instructions_in(message: &Value) -> Option<&str> {
    let parts = message["content"].as_array().filter(|_| message["role"] == "user")?;
    let opening = "# AGENTS.md instructions for";
    let rest = parts.iter().find_map(|it| it["text"].as_str()?.strip_prefix(opening))?;
    let text = rest.split_once('\n')?.1.trim();
    Some(text.trim_start_matches("<INSTRUCTIONS>").trim_end_matches("</INSTRUCTIONS>"))
}

fn item_events(item: &Value, words: &GuardWords) -> Vec<TranscriptEvent> {
    let call = string(&item["id"]).to_owned();
    match string(&item["type"]) {
        "UserMessage" => vec![TranscriptEvent::Prompt(text(&item["content"]))],
        "CommandExecution" => {
            let succeeded = item["exit_code"].as_i64().map(|code| code == 0);
            let output = string(&item["aggregated_output"]).into();
            vec![
                native_run(&item["id"], &item["command"]),
                TranscriptEvent::Result { call, succeeded, output },
            ]
        }
        "FileChange" => {
            let succeeded = Some(!matches!(string(&item["status"]), "failed" | "declined"));
            let edit = TranscriptEvent::Edit { call: call.clone(), what: "a file change".into() };
            vec![edit, TranscriptEvent::Result { call, succeeded, output: String::new() }]
        }
        "McpToolCall" => {
            let has_run = item["status"] != "failed" && item["error"].is_null();
            mcp_events(&item["id"], item, has_run, &item["result"], words)
        }
        _ => Vec::new(),
    }
}

fn native_run(call: &Value, command: &Value) -> TranscriptEvent {
    run(call, &command.as_str().map_or_else(|| command.clone(), |it| from_native(it).into()))
}

fn mcp_events(
    call: &Value,
    invocation: &Value,
    has_run: bool,
    result: &Value,
    words: &GuardWords,
) -> Vec<TranscriptEvent> {
    let name = format!("mcp__{}__{}", string(&invocation["server"]), string(&invocation["tool"]));
    let (call, output) = (string(call).to_owned(), text(&result["content"]));
    let succeeded = Some(has_run && result["isError"] != true);
    vec![
        tool(&call, &name, &invocation["arguments"], words),
        TranscriptEvent::Result { call, succeeded, output },
    ]
}

fn response_event(payload: &Value, words: &GuardWords) -> Option<TranscriptEvent> {
    let (call, name) = (string(&payload["call_id"]).to_owned(), string(&payload["name"]));
    match string(&payload["type"]) {
        "message" if payload["role"] == "assistant" => {
            Some(TranscriptEvent::Message(text(&payload["content"])))
        }
        "function_call" | "custom_tool_call" => {
            let input = payload["input"].as_str().unwrap_or(string(&payload["arguments"]));
            // The `exec` tool takes JavaScript. Its commands get rows of their own; its patches may not.
            if words.has(GuardList::EditingTools, name)
                || (name == "exec" && input.contains("apply_patch("))
            {
                let file = input
                    .split_once(" File: ")
                    .and_then(|(_, rest)| rest.lines().next()?.split("\\n").next());
                return Some(TranscriptEvent::Edit {
                    call,
                    what: format!("apply_patch {}", file.unwrap_or_default()),
                });
            }
            let arguments: Value = serde_json::from_str(input).ok()?;
            Some(match arguments.get("cmd").or(arguments.get("command")) {
                Some(command) => native_run(&payload["call_id"], command),
                None => tool(&call, name, &arguments, words),
            })
        }
        "function_call_output" => {
            let output = text(&payload["output"]);
            let header = output.lines().take_while(|line| *line != "Output:");
            let code =
                header.filter_map(|line| line.strip_prefix("Process exited with code ")).next();
            Some(TranscriptEvent::Result { call, succeeded: code.map(|it| it == "0"), output })
        }
        _ => None,
    }
}
