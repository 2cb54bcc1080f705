//! What differs between Linux, macOS and Windows. These tests run on all three, and need only memcard.

mod common;

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::Sandbox;
use serde_json::{Value, json};

const SERVICE: &str = "[services.api]\npidfile = \"api.pid\"\nsources = [\"api\"]\n\
                       restart = [\"./ops/run restart\"]\n";

impl Sandbox {
    /// The project as an agent that started in it would name it.
    fn folder(&self) -> String {
        dunce::canonicalize(self.path("")).unwrap().to_str().unwrap().into()
    }

    /// A process that lasts until its input is closed.
    fn start_service(&self) -> Child {
        let mut command = self.command(&["audit", "-"]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }
}

/// Longer than any system's doubt about when a process started.
fn pause() {
    std::thread::sleep(Duration::from_millis(1_200));
}

#[test]
fn an_audit_follows_imports_and_paths_and_gives_a_code_host_forward_slashes() {
    let text = "- Never deploy without approval.\r\n- Read `src/main.rs` and `src/Lib.rs`.\r\n\r\n@docs/ship.md\r\n";
    let sandbox = Sandbox::with("CLAUDE.md", text);
    sandbox.write("docs/ship.md", "- Deploy automatically when the tests pass.\r\n");
    sandbox.write("src/main.rs", "");
    sandbox.write("src/lib.rs", "");
    let run = sandbox.run("audit --format json").expect(1, "conflict");
    assert_eq!(run.json()["files"][0]["path"], "CLAUDE.md");
    let findings = run.json()["findings"].as_array().unwrap().clone();
    let dead: Vec<_> = findings.iter().filter(|it| it["rule"] == "dead-path").collect();
    assert!(dead.len() == 1 && dead[0].to_string().contains("src/Lib.rs"), "{dead:?}");
    sandbox.run("audit --format sarif").expect(1, "\"docs/ship.md\"");
    sandbox.run("audit --write-baseline");
    assert!(!sandbox.read(".memcard/baseline.toml").contains('\\'));
    sandbox.run("audit").expect(0, "");
}

#[test]
fn a_name_in_the_wrong_case_loads_only_where_the_disk_finds_it() {
    let sandbox = Sandbox::with("claude.md", "- Use tabs.\n");
    let is_found = sandbox.path("CLAUDE.md").exists();
    for agent in ["claude", "cursor"] {
        let run = sandbox.run(&format!("context --agent {agent} --print"));
        assert_eq!(run.stdout.contains("Use tabs."), is_found, "{run:?}");
    }
    let run = sandbox.run("audit --format json");
    assert!(is_found || run.stdout.contains("never-loaded"), "{run:?}");
    assert_eq!(run.json()["files"].as_array().unwrap().len(), 1);
}

#[test]
fn agents_own_folders_are_found_by_the_names_that_they_give() {
    let sandbox = Sandbox::with("AGENTS.md", "- Use tabs.\n");
    let (folder, loads) = (sandbox.folder(), |agent: &str| {
        sandbox.run(&format!("context --agent {agent} --print")).stdout
    });
    let slug = folder.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.write(&format!("../home/.claude/projects/{slug}/memory/MEMORY.md"), "The kiln.\n");
    assert!(loads("claude").contains("The kiln."));

    let zed = if cfg!(windows) { "AppData/Roaming/Zed" } else { ".config/zed" };
    sandbox.write(&format!("../home/{zed}/AGENTS.md"), "The sluice.\n");
    assert!(loads("zed").contains("The sluice."));

    assert!(loads("codex").contains("Use tabs."));
    let key = if cfg!(windows) { folder.to_lowercase() } else { folder };
    let config = format!("[projects.'{key}']\ntrust_level = \"untrusted\"\n");
    sandbox.write("../home/.codex/config.toml", config);
    assert!(!loads("codex").contains("Use tabs."));
}

#[test]
fn a_file_is_replaced_whole_with_its_line_ends_and_a_backup() {
    let sandbox = Sandbox::with("CLAUDE.md", "- Use ta\u{200b}bs.\r\n- Keep it short.\r\n");
    sandbox.run("audit --fix").expect(0, "");
    assert_eq!(sandbox.read("CLAUDE.md"), "- Use tabs.\r\n- Keep it short.\r\n");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
    let state = if cfg!(windows) { "AppData/Roaming" } else { ".local/state" };
    assert!(sandbox.home().join(state).join("memcard/backups").is_dir());
}

#[test]
fn a_service_is_fresh_until_its_source_changes_or_it_ends() {
    let sandbox = Sandbox::with("memcard.toml", SERVICE);
    sandbox.write("api/main.py", "a");
    pause();
    let mut service = sandbox.start_service();
    // As `>` writes it in Windows PowerShell.
    let pid = format!("\u{feff}{}\r\n", service.id());
    sandbox.write("api.pid", Vec::from_iter(pid.encode_utf16().flat_map(u16::to_le_bytes)));
    sandbox.run("guard fresh api").expect(0, "every source is older");
    sandbox.run("guard restart api").expect(0, "allowed");
    sandbox.run("guard stamp api").expect(0, "stamped api");
    sandbox.run("guard fresh api").expect(0, "as stamped");
    sandbox.write("api/main.py", "b");
    sandbox.run("guard fresh api").expect(1, "api/main.py");
    service.wait().unwrap();
    drop(service);
    sandbox.run("guard fresh api").expect(1, "is not running");
}

#[test]
fn the_hook_refuses_a_restart_of_its_own_ancestor_in_each_agents_shell() {
    let sandbox = Sandbox::with("memcard.toml", SERVICE);
    sandbox.write("api.pid", std::process::id().to_string());
    sandbox.run("guard restart api").expect(1, "is an ancestor");
    let native = if cfg!(windows) { r".\ops\run restart" } else { "./ops/run restart" };
    for (agent, event, tool, command) in [
        ("claude", "PreToolUse", "Bash", "./ops/run restart"),
        ("claude", "PreToolUse", "PowerShell", r".\ops\run restart"),
        ("codex", "PreToolUse", "Bash", native),
        ("gemini", "BeforeTool", "run_shell_command", native),
    ] {
        let event = json!({"hook_event_name": event, "session_id": "s", "cwd": sandbox.folder(),
            "tool_name": tool, "tool_input": {"command": command}});
        sandbox.pipe(&["hook", "--agent", agent], &format!("\u{feff}{event}")).expect(0, "deny");
    }
}

#[test]
fn the_hook_holds_rules_in_powershell_and_in_gits_bash() {
    let rules = "- Never read `.env`.\n- Never edit `dist/`.\n- Never force-push.\n- Never run `ship.bat`.\n";
    let sandbox = Sandbox::with("CLAUDE.md", rules);
    sandbox.run("enforce --apply").expect(0, "done");
    let folder = sandbox.folder().replace('\\', "/");
    let in_bash = folder
        .split_once(':')
        .map_or(folder.clone(), |(drive, rest)| format!("/{}{rest}", drive.to_lowercase()));
    for (tool, command, is_denied) in [
        ("Bash", &*format!("cat '{in_bash}/.env'"), true),
        ("Bash", &format!("cd '{in_bash}/dist' && echo x > a.js"), true),
        ("Bash", r#"cmd //c "git push --force""#, true),
        ("Bash", r"'C:\Windows\powershell.exe' -NoProfile -Command 'gc .\.env'", true),
        ("PowerShell", "Get-Content .env", true),
        ("PowerShell", "Select-String -Pattern KEY -Path .env", true),
        ("PowerShell", r"Set-Content -Value x -Path dist\a.js", true),
        ("PowerShell", "Git push --force", true),
        ("PowerShell", r".\ship.bat", true),
        ("PowerShell", "Select-String .env .gitignore", false),
        ("PowerShell", r"Add-Content .gitignore dist\a.js", false),
        ("PowerShell", "pwsh -Command git push", false),
    ] {
        let event = json!({"hook_event_name": "PreToolUse", "cwd": sandbox.folder(),
            "tool_name": tool, "tool_input": {"command": command}});
        let run = sandbox.pipe(&["hook", "--agent", "claude"], &event.to_string());
        assert_eq!(run.stdout.contains("deny"), is_denied, "{command}: {run:?}");
    }
}

#[test]
fn a_check_in_powershell_bears_out_a_claim() {
    let sandbox = Sandbox::new();
    let said = |block: Value| json!({"type": "assistant", "message": {"content": [block]}});
    let used = |id: &str, name: &str, input: Value| {
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": "ok"});
        let call = said(json!({"type": "tool_use", "id": id, "name": name, "input": input}));
        format!("{call}\n{}\n", json!({"type": "user", "message": {"content": [result]}}))
    };
    for (command, is_flagged) in [(r".\gradlew.bat test", false), ("Get-ChildItem", true)] {
        let rows = [
            format!("{}\n", json!({"type": "user", "message": {"content": "Go"}})),
            used("a", "Edit", json!({"file_path": "a.kt"})),
            used("b", "PowerShell", json!({"command": command})),
            format!("{}\n", said(json!({"type": "text", "text": "All tests pass."}))),
        ];
        sandbox.write("turn.jsonl", rows.concat());
        let run = sandbox.run("guard claims turn.jsonl").expect(0, "from 1 transcript");
        assert_eq!(run.stdout.contains("no check followed"), is_flagged, "{run:?}");
    }
}

#[test]
fn entries_stay_memcards_own_in_a_checkout_with_crlf() {
    let sandbox = Sandbox::with("GEMINI.md", "- Never force-push.\n");
    sandbox.run("enforce --apply --agent gemini").expect(0, "done");
    let policies = ".gemini/policies/memcard.toml";
    for name in [".memcard/enforced.toml", policies] {
        sandbox.write(name, sandbox.read(name).replace('\n', "\r\n"));
    }
    sandbox.run("enforce --check --agent gemini").expect(0, "nothing to change");
    sandbox.write("GEMINI.md", "- Use tabs.\n");
    sandbox.run("enforce --apply --agent gemini").expect(0, "removes");
    assert!(!sandbox.read(policies).contains("deny"));
}

#[test]
fn a_link_that_git_checked_out_as_text_is_reported_and_not_written() {
    let sandbox = Sandbox::with("AGENTS.md", "- Use tabs.\n");
    sandbox.write("CLAUDE.md", "AGENTS.md");
    sandbox.run("audit").expect(0, "holds only the path AGENTS.md");
    sandbox.write("memcard.toml", "[[sync]]\nsource = \"a.card.md\"\nto = [\"claude\"]\n");
    sandbox.write("a.card.md", "- Use tabs.\n");
    sandbox.run("sync --take").expect(2, "`git rm` it first");
    assert_eq!(sandbox.read("CLAUDE.md"), "AGENTS.md");
    sandbox.write("CLAUDE.md", "@AGENTS.md");
    assert!(!sandbox.run("audit").stdout.contains("never-loaded"));
}

#[test]
fn a_move_writes_its_globs_with_forward_slashes() {
    let sandbox = Sandbox::with("CLAUDE.md", "# Shop\n\nBe brief.\n\n## API\n\n- Use tabs.\n");
    sandbox.write("src/api/a.rs", "");
    let glob = ["src", "api", "**"].join(std::path::MAIN_SEPARATOR_STR);
    sandbox.run(&format!("move CLAUDE.md:5 --to .claude/rules/api.md --paths {glob} --apply"));
    assert!(sandbox.read(".claude/rules/api.md").contains("src/api/**"));
}

#[test]
fn a_judge_that_npm_installed_as_a_script_is_found_and_asked() {
    let sandbox = Sandbox::with("CLAUDE.md", "- Use tabs.\n");
    let answer = r#"{"conflicts": [], "gates": []}"#;
    if cfg!(windows) {
        sandbox.write("../bin/gemini.cmd", format!("@echo {answer}\r\n"));
    } else {
        sandbox.write("../bin/gemini", format!("#!/bin/sh\necho '{answer}'\n"));
        let made = Command::new("chmod").arg("+x").arg(sandbox.path("../bin/gemini")).status();
        assert!(made.unwrap().success());
    }
    let judge = |arguments: &[&str]| -> common::Run {
        sandbox.command(arguments).env("PATH", sandbox.path("../bin")).output().unwrap().into()
    };
    judge(&["judge"]).expect(2, "Installed here: gemini");
    judge(&["judge", "--with", "gemini"]).expect(0, "0 dropped");
    judge(&["judge", "--check"]).expect(0, "everything is judged");
}

/// The keys in `value` that `schema` does not list.
fn unlisted(value: &Value, schema: &Value, all: &Value) -> Vec<String> {
    let inner = ["allOf", "anyOf"].iter().find_map(|it| schema[it].get(0));
    let named = schema["$ref"].as_str().map(|it| all.pointer(&it[1..]).unwrap());
    if let Some(schema) = inner.or(named) {
        return unlisted(value, schema, all);
    }
    let member = |(key, value): (&String, &Value)| {
        let other = schema.get("additionalProperties").filter(|it| it.is_object());
        let known = schema["properties"].get(key).or(other);
        known.map_or_else(|| vec![key.clone()], |it| unlisted(value, it, all))
    };
    match value {
        Value::Object(members) => members.iter().flat_map(member).collect(),
        Value::Array(items) => {
            items.iter().flat_map(|it| unlisted(it, &schema["items"], all)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_schemas_list_every_key_of_a_report_and_of_the_built_in_tables() {
    let sandbox = Sandbox::with("CLAUDE.md", "- Use tabs.\n- Never use tabs.\n- Read `a/b.rs`.\n");
    let schema = sandbox.run("schema report").json();
    assert_eq!(unlisted(&sandbox.run("audit --format json").json(), &schema, &schema), [""; 0]);
    let schema = sandbox.run("schema config").json();
    for table in
        [include_str!("../rules/agents.toml"), include_str!("../rules/gates.toml"), SERVICE]
    {
        assert_eq!(unlisted(&toml::from_str(table).unwrap(), &schema, &schema), [""; 0]);
    }
    assert_eq!(unlisted(&json!({"ui": {"them": "dark"}}), &schema, &schema), ["them"]);
}
