//! Claude Code: its `settings.json` files, hooks and transcripts.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::client::Client;
use super::environment::Environment;
use super::permissions::{ClaudePermissions, Permissions};
use super::protocol::{EventKind, HookConfig, Reply, Subscription};
use super::setup::{Fallback, Setup, SkillOverride, strings};
use super::tool_call::ToolCall;
use super::transcript::{LoadRecord, TranscriptEvent, members, run, string, text, tool};
use crate::rules::globs;
use crate::rules::guards::{GuardList, GuardWords};

const DISABLE_MEMORY: &str = "CLAUDE_CODE_DISABLE_AUTO_MEMORY";
const SUBSCRIPTIONS: &[Subscription] = &[
    Subscription::new("SessionStart", EventKind::SessionStart),
    Subscription::new("PreToolUse", EventKind::BeforeTool).for_tools("Bash|PowerShell"),
    Subscription::new("PostToolUse", EventKind::AfterTool)
        .for_tools("Write|Edit|MultiEdit|Bash|PowerShell"),
    Subscription::new("Stop", EventKind::Stop),
    Subscription::new("SessionEnd", EventKind::SessionEnd),
];

pub(super) struct Claude;

impl Client for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn read_settings(&self, setup: &mut Setup, folder: &Path) {
        let user = setup.user_table("settings.json");
        let top = self.local_settings_folder(folder, setup.disk).filter(|it| it != folder);
        let mut read = |folder: &Path, name| setup.table(&folder.join(".claude").join(name));
        // The `settings.json` at the top of the repository has no effect in a subfolder.
        let [shared, local] = ["settings.json", "settings.local.json"].map(|it| read(folder, it));
        let top = top.map_or(Value::Null, |it| read(&it, "settings.local.json"));
        let layers = [&top, &local, &shared, &user];
        if layers.iter().find_map(|layer| layer["disableAllHooks"].as_bool()) == Some(true) {
            setup.hooks_off = Some("`disableAllHooks` is true");
        }
        for glob in layers.iter().flat_map(|layer| strings(&layer["claudeMdExcludes"])) {
            match globs::compile([glob], true) {
                Ok(glob) => setup.excludes.push((glob, "`claudeMdExcludes` names it")),
                Err(why) => setup.doubts.push(format!(
                    "a pattern of `claudeMdExcludes` that cannot be read excludes nothing ({why})"
                )),
            }
        }
        read_skill_settings(setup, &layers);

        match user["pluginConfigs"]["agents-md@builtin"]["options"]["instructionFiles"].as_str() {
            Some("claude-md-and-agents-md") => setup.fallback = Some(Fallback::Always),
            Some("claude-md") => {
                setup.fallback = Some(Fallback::Off("`instructionFiles` is `claude-md`"))
            }
            Some("managed-only") => {
                setup.project_off = Some("`instructionFiles` is `managed-only`");
                setup.user_off = setup.project_off;
            }
            _ => {}
        }
        if !has_auto_memory(setup, &layers) {
            setup.is_index_off = true;
            return;
        }
        let chosen = layers.iter().find_map(|layer| layer["autoMemoryDirectory"].as_str());
        let memory = match chosen.map(|path| (path, path.strip_prefix("~/"))) {
            Some((_, Some(rest))) => setup.disk.home().map(|home| home.join(rest)),
            Some((path, None)) if Path::new(path).is_absolute() => Some(path.into()),
            ignored => {
                setup.doubts.extend(ignored.map(|_| {
                    "`autoMemoryDirectory` is ignored, being neither absolute nor under `~/`".into()
                }));
                let slug =
                    slug(&setup.disk.main_checkout(&setup.root).unwrap_or(setup.root.clone()));
                setup.user_folder.as_ref().map(|it| it.join("projects").join(slug).join("memory"))
            }
        };
        setup.index =
            memory.zip(setup.agent.index.as_ref()).map(|(folder, name)| folder.join(name));
    }

    fn local_settings_folder(&self, folder: &Path, disk: &dyn Environment) -> Option<PathBuf> {
        let root = disk.git_root(folder).filter(|_| !cfg!(windows))?;
        Some(disk.main_checkout(root).unwrap_or_else(|| root.into()))
    }

    fn hook_config(&self) -> Option<&'static HookConfig> {
        Some(&HookConfig {
            file: "settings.json",
            local_file: Some("settings.local.json"),
            timeout: 30,
            allows_comments: false,
            applies_in_subfolders: false,
            notice: None,
        })
    }

    fn permissions(&self) -> &'static dyn Permissions {
        &ClaudePermissions
    }

    fn subscriptions(&self) -> &'static [Subscription] {
        SUBSCRIPTIONS
    }

    fn hook_can_ask(&self) -> bool {
        true
    }

    fn has_sent(&self, event: &Value) -> bool {
        string(&event["transcript_path"]).contains(".claude")
    }

    fn start_folder_variable(&self) -> Option<&'static str> {
        Some("CLAUDE_PROJECT_DIR")
    }

    fn tool_call(&self, event: &Value, folder: &Path) -> Option<ToolCall> {
        let (input, original) = (&event["tool_input"], event["tool_response"].get("originalFile"));
        match event["tool_name"].as_str()? {
            name @ ("Bash" | "PowerShell") => Some(ToolCall::posix(line_of(name, input)?, folder)),
            "Write" => ToolCall::write(input, original, true, folder),
            "Edit" | "MultiEdit" => ToolCall::write(input, original, false, folder),
            _ => None,
        }
    }

    fn reply(&self, to: &Subscription, reply: Reply) -> Value {
        let permission = |decision, text| {
            json!({"hookSpecificOutput": {
                "hookEventName": to.name, "permissionDecision": decision, "permissionDecisionReason": text,
            }})
        };
        match reply {
            Reply::Inform(text) => {
                json!({"hookSpecificOutput": {"hookEventName": to.name, "additionalContext": text}})
            }
            Reply::Ask(text) => permission("ask", text),
            Reply::Block(text) if to.kind == EventKind::BeforeTool => permission("deny", text),
            Reply::Block(text) => json!({"decision": "block", "reason": text}),
        }
    }

    fn transcript_events(&self, row: &Value, words: &GuardWords) -> Vec<TranscriptEvent> {
        match string(&row["type"]) {
            "user" => user_events(row),
            "assistant" => assistant_events(&row["message"]["content"], words),
            _ => Vec::new(),
        }
    }

    fn is_subagent_row(&self, row: &Value) -> bool {
        row["isSidechain"] == true
    }

    fn load_record(&self, row: &Value) -> LoadRecord {
        let file = |file: &Value| {
            Some((Some(file["path"].as_str()?.into()), file["content"].as_str()?.to_owned()))
        };
        let attachment = &row["attachment"];
        let files = attachment["files"].as_array().filter(|_| attachment["type"] == "instructions");
        LoadRecord {
            folder: row["cwd"].as_str().map(PathBuf::from),
            version: row["version"].as_str().map(String::from),
            texts: files.map(|it| it.iter().filter_map(file).collect()),
        }
    }
}

/// A variable's value in a settings file outranks that of the shell.
fn variable(name: &str, setup: &Setup, layers: &[&Value]) -> String {
    match layers.iter().find_map(|layer| layer["env"].get(name)) {
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
        None => setup.disk.variable(name).unwrap_or_default().to_string_lossy().into(),
    }
}

fn read_skill_settings(setup: &mut Setup, layers: &[&Value]) {
    const USUAL_FRACTION: f64 = 0.01;
    let number = |key: &str| layers.iter().find_map(|layer| layer[key].as_f64());
    let scaled = number("skillListingBudgetFraction")
        .zip(setup.agent.limits.listing_characters)
        .map(|(fraction, usual)| (usual as f64 * fraction / USUAL_FRACTION).round() as usize);
    let given = variable("SLASH_COMMAND_TOOL_CHAR_BUDGET", setup, layers).trim().parse().ok();
    if let Some(limit) = given.or(scaled).filter(|&it| it > 0) {
        setup.agent.to_mut().limits.listing_characters = Some(limit);
    }
    if let Some(limit) = number("skillListingMaxDescChars") {
        setup.agent.to_mut().limits.description_characters = Some(limit as usize);
    }
    for (name, value) in layers.iter().filter_map(|it| it["skillOverrides"].as_object()).flatten() {
        let left = match string(value) {
            "off" => Some(SkillOverride::Off),
            "user-invocable-only" => Some(SkillOverride::Manual),
            "name-only" => Some(SkillOverride::NameOnly),
            _ => None,
        };
        setup.skill_overrides.push((name.clone(), left));
    }
}

/// The variable outranks the setting.
fn has_auto_memory(setup: &Setup, layers: &[&Value]) -> bool {
    let value = variable(DISABLE_MEMORY, setup, layers);
    match value.trim().to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => false,
        "0" | "false" | "no" | "off" => true,
        _ => layers.iter().find_map(|layer| layer["autoMemoryEnabled"].as_bool()) != Some(false),
    }
}

/// The name of a project's folder under `~/.claude/projects`.
pub(crate) fn slug(project: &Path) -> String {
    const MAX_LENGTH: usize = 200;
    let path = project.to_string_lossy();
    let plain =
        |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let slug: String = path.encode_utf16().map(plain).collect();
    if slug.len() <= MAX_LENGTH {
        return slug;
    }
    let hash = path
        .encode_utf16()
        .fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    let remainders =
        std::iter::successors(Some(hash.unsigned_abs()), |it| Some(it / 36).filter(|&it| it > 0));
    let digits: Vec<_> = remainders.filter_map(|it| char::from_digit(it % 36, 36)).collect();
    format!("{}-{}", &slug[..MAX_LENGTH], digits.iter().rev().collect::<String>())
}

/// What a shell tool was given, for a POSIX shell. On Windows, Bash is that of Git.
fn line_of(tool: &str, input: &Value) -> Option<String> {
    let line = input["command"].as_str()?;
    Some(if tool == "PowerShell" { crate::shell::from_powershell(line) } else { line.into() })
}

fn user_events(row: &Value) -> Vec<TranscriptEvent> {
    let (content, detail) = (&row["message"]["content"], &row["toolUseResult"]);
    let results = members(content).filter(|block| block["type"] == "tool_result").map(|block| {
        let failed = block["is_error"] == true || detail["interrupted"] == true;
        TranscriptEvent::Result {
            call: string(&block["tool_use_id"]).into(),
            succeeded: detail["backgroundTaskId"].is_null().then_some(!failed),
            output: text(&block["content"]),
        }
    });
    let mut found: Vec<_> = results.collect();
    // The client writes some rows of its own in the user's name, in the middle of a turn.
    if found.is_empty()
        && !content.is_null()
        && row["isMeta"] != true
        && row["isCompactSummary"] != true
    {
        found.push(TranscriptEvent::Prompt(text(content)));
    }
    found
}

fn assistant_events(content: &Value, words: &GuardWords) -> Vec<TranscriptEvent> {
    let blocks = members(content).filter_map(|block| {
        let (name, input) = (string(&block["name"]), &block["input"]);
        match string(&block["type"]) {
            "text" => Some(TranscriptEvent::Message(string(&block["text"]).into())),
            "tool_use" if name == "Bash" || name == "PowerShell" => {
                // Its result only says that it began, so it is never matched with one.
                let is_background = input["run_in_background"] == true;
                let call = if is_background { &"background".into() } else { &block["id"] };
                Some(run(call, &line_of(name, input).into()))
            }
            "tool_use" if words.has(GuardList::EditingTools, name) => {
                let file = input["file_path"].as_str().unwrap_or(string(&input["notebook_path"]));
                Some(TranscriptEvent::Edit {
                    call: string(&block["id"]).into(),
                    what: format!("{name} {file}"),
                })
            }
            "tool_use" => Some(tool(string(&block["id"]), name, input, words)),
            _ => None,
        }
    });
    content
        .as_str()
        .map(|it| TranscriptEvent::Message(it.into()))
        .into_iter()
        .chain(blocks)
        .collect()
}
