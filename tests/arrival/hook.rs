//! `memcard hook`

use super::*;

#[test]
fn shrinking_an_oversized_file_is_never_punished() {
    let sandbox = Sandbox::with(INDEX, filler(150));
    assert_eq!(write_as_agent(&sandbox, INDEX, &filler(140)), Value::Null);
    assert_eq!(write_as_agent(&sandbox, INDEX, &filler(141))["decision"], "block");
    let edit = |old: &str, new: &str| json!({"tool_name": "replace", "tool_input": {"file_path": INDEX, "old_string": old, "new_string": new}});
    assert_eq!(hook(&sandbox, "AfterTool", edit("A line that was removed.\n", "")), Value::Null);
    assert_eq!(hook(&sandbox, "AfterTool", edit("", "Part 0007"))["decision"], "deny");
}

#[test]
fn a_patch_that_pushes_a_lower_file_out_of_the_chain_is_blocked() {
    let sandbox = Sandbox::with("AGENTS.md", filler(630));
    sandbox.write("api/AGENTS.md", filler(20) + "Never log passwords.\n");
    let patch = |sign: &str| {
        let lines: String = filler(40).lines().map(|line| format!("{sign}{line}\n")).collect();
        let command =
            format!("*** Begin Patch\n*** Update File: ../AGENTS.md\n@@\n{lines}*** End Patch\n");
        hook(
            &sandbox,
            "PostToolUse",
            json!({"cwd": "api", "turn_id": "t", "tool_name": "apply_patch", "tool_input": {"command": command}}),
        )
    };
    assert!(patch("+")["reason"].as_str().unwrap().contains("Never log passwords."));
    assert_eq!(patch("-"), Value::Null);
}

#[test]
fn stop_blocks_once_for_an_overflow_that_arose_in_the_session() {
    let sandbox = Sandbox::with(INDEX, filler(10));
    let stop = |has_blocked: bool| hook(&sandbox, "Stop", json!({"stop_hook_active": has_blocked}));
    let start = |source: &str| hook(&sandbox, "SessionStart", json!({"source": source}));
    assert_eq!([start("startup"), stop(false)], [Value::Null, Value::Null]);
    sandbox.write(INDEX, filler(150));
    assert_eq!([&stop(false)["decision"], &stop(true)], [&json!("block"), &Value::Null]);
    start("compact");
    assert_eq!(stop(false)["decision"], "block");

    assert!(context_given(&start("startup")).contains("Trim first"));
    assert!(sandbox.state("logs").concat().contains("\"used\":299"));
    assert_eq!(stop(false), Value::Null);
    sandbox.write(INDEX, filler(160));
    assert_eq!(stop(false)["decision"], "block");
}

#[test]
fn a_write_that_adds_a_high_finding_is_reported_once() {
    let sandbox = Sandbox::with("CLAUDE.md", "Never deploy without approval.\n");
    let conflicting = "Never deploy without approval.\n\nAuto-deploy when tests pass.\n";
    assert!(
        context_given(&write_as_agent(&sandbox, "CLAUDE.md", conflicting)).contains("conflict")
    );
    assert_eq!(
        write_as_agent(&sandbox, "CLAUDE.md", &format!("Use tabs.\n\n{conflicting}")),
        Value::Null
    );
    assert_eq!(write_as_agent(&sandbox, "docs/story.md", conflicting), Value::Null);
    assert!(
        context_given(&hook(&sandbox, "SessionStart", json!({}))).contains("- audit: needs_review")
    );
}

#[test]
fn the_hooks_own_troubles_never_block_the_agent() {
    let sandbox = Sandbox::with(INDEX, filler(150));
    let odd = r#"{"hook_event_name": "PostToolUse", "cwd": 3, "tool_name": "Write", "tool_input": {"file_path": "no/CLAUDE.md"}}"#;
    for input in
        ["", "{", "[]", r#"{"hook_event_name": "Novel"}"#, r#"{"hook_event_name": "Stop"}"#, odd]
    {
        let run = sandbox.pipe(&["hook"], input);
        assert_eq!((run.code, run.stdout.as_str()), (0, ""), "{input}");
    }
    assert_eq!(sandbox.run("hook --no-such-flag").code, 0);
    assert_eq!(hook(&sandbox, "Stop", json!({})), Value::Null);
    sandbox.write("memcard.toml", "broken");
    assert_eq!(write_as_agent(&sandbox, INDEX, &filler(160)), Value::Null);
}

#[test]
fn installing_the_hook_keeps_everything_else_and_can_be_undone() {
    const SETTINGS: &str = ".claude/settings.json";
    let theirs = "{\n    \"z\": 1.50,\n    \"hooks\": {\n        \"Stop\": [\n            {\"hooks\": [{\"type\": \"command\", \"command\": \"mine\"}]}\n        ]\n    }\n}\n";
    let sandbox = Sandbox::with(SETTINGS, theirs);
    sandbox.run("hook install --dry-run").expect(0, "memcard hook --agent claude");
    assert_eq!(sandbox.read(SETTINGS), theirs);
    sandbox.run("hook install").expect(0, "its old content is in");
    let installed = sandbox.read(SETTINGS);
    let hooks = serde_json::from_str::<Value>(&installed).unwrap()["hooks"].clone();
    assert!(
        hooks["Stop"].as_array().unwrap().len() == 2
            && hooks["PostToolUse"][0]["matcher"].is_string()
    );
    sandbox.run("hook install").expect(0, "nothing to change");
    sandbox.run("hook uninstall").expect(0, "wrote");
    assert_eq!(sandbox.read(SETTINGS), theirs);

    sandbox.write(".gemini/settings.json", "// mine\n{}\n");
    sandbox.run("hook install --agent gemini").expect(0, "\"timeout\": 30000");
    assert!(sandbox.read(".gemini/settings.json").starts_with("// mine\n"));
    sandbox.run("hook install --agent codex --user").expect(0, "approve it in /hooks");
    assert!(sandbox.home().join(".codex/hooks.json").is_file());
    for broken in ["{", "[]", "{\"hooks\": 1}"] {
        sandbox.write(SETTINGS, broken);
        sandbox.run("hook install").expect(2, "left as it is");
        assert_eq!(sandbox.read(SETTINGS), broken);
    }
}

#[test]
fn a_secret_is_masked_in_the_context_and_in_the_hooks_reply() {
    let secret = ["gh", "p_", "k3Vq9ZtB7mWd2RxL5n", "Hc8YfJ4sGa6PeU1oTi"].concat();
    let (sandbox, text) = (Sandbox::new(), format!("Always push with the token {secret}.\n"));
    let reply = write_as_agent(&sandbox, "CLAUDE.md", &text);
    let shown = ["claude --print", "codex", "codex --format json"]
        .map(|it| sandbox.run(&format!("context --agent {it}")).stdout);
    assert!(
        context_given(&reply).contains("secret")
            && shown.iter().all(|it| it.contains("Always push"))
    );
    assert!(!format!("{reply}{shown:?}{:?}", sandbox.state("logs")).contains(&secret[8..]));
}

#[test]
fn a_file_that_was_trimmed_is_no_longer_excused_by_its_size_at_the_start() {
    let sandbox = Sandbox::with(INDEX, filler(150));
    hook(&sandbox, "SessionStart", json!({}));
    write_as_agent(&sandbox, INDEX, &filler(50));
    sandbox.write(INDEX, filler(120));
    assert_eq!(hook(&sandbox, "Stop", json!({}))["decision"], "block");
}
