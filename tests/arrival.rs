//! Rules that are saved and never loaded: `context`, the findings, `repair` and the hook.

mod common;

use std::fs;

use common::{Run, Sandbox};
use serde_json::{Value, json};

const INDEX: &str = "memory/MEMORY.md";
const HARD_RULES: [&str; 3] = [
    "Never deploy to production without the owner's approval.",
    "Never paste an API key into a ticket.",
    "Do not delete customer records.",
];
const ORPHANS: [&str; 4] = ["billing", "caching", "oncall", "queues"];

/// An index of 28.5 KB, with its hard rules last and four topics that it does not mention.
fn overgrown(sandbox: &Sandbox) -> String {
    let rules: String = HARD_RULES
        .iter()
        .enumerate()
        .map(|(n, rule)| format!("- [Rule {n}](rule-{n}.md) - {rule}\n"))
        .collect();
    let mut index = "# Memory index\n\n## Notes\n\n".to_owned();
    for n in 0.. {
        let entry = format!(
            "- [Part {n}](part-{n}.md) - Part {n} is a small parser. It was written in week {n}, it has three stages, \
             and the second stage is the slow one because it holds the whole table in memory while the first one is still \
             running over the input.\n"
        );
        if index.len() + rules.len() >= 28_500 {
            break;
        }
        index += &entry;
        sandbox.write(&format!("memory/part-{n}.md"), format!("Part {n} is documented here.\n"));
    }
    (0..3).for_each(|n| sandbox.write(&format!("memory/rule-{n}.md"), "There was an incident.\n"));
    for name in ORPHANS {
        sandbox.write(
            &format!("memory/{name}.md"),
            format!("---\nname: {name}\ndescription: All about {name}\n---\nIt is small.\n"),
        );
    }
    index + "\n## Standing orders\n\n" + &rules
}

fn findings(run: &Run, rule: &str) -> Vec<Value> {
    run.json()["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["rule"] == rule)
        .cloned()
        .collect()
}

fn audit(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(&format!("audit --format json {arguments}"))
}

/// The hook's reply, or null if it is silent. It exits 0 whatever happens.
fn hook(sandbox: &Sandbox, name: &str, mut event: Value) -> Value {
    event["hook_event_name"] = name.into();
    event["session_id"] = "s1".into();
    event["cwd"] =
        event["cwd"].as_str().map_or(sandbox.path(""), |it| sandbox.path(it)).to_str().into();
    let run = sandbox.pipe(&["hook"], &event.to_string());
    assert_eq!(run.code, 0, "{run:?}");
    if run.stdout.is_empty() { Value::Null } else { run.json() }
}

/// Writes the file as Claude Code's Write tool would, and tells the hook.
fn write_as_agent(sandbox: &Sandbox, file: &str, text: &str) -> Value {
    let original = fs::read_to_string(sandbox.path(file)).ok();
    sandbox.write(file, text);
    let input = json!({"file_path": sandbox.path(file), "content": text});
    hook(
        sandbox,
        "PostToolUse",
        json!({"tool_name": "Write", "tool_input": input, "tool_response": {"originalFile": original}}),
    )
}

fn context_given(reply: &Value) -> &str {
    assert!(reply["decision"].is_null(), "{reply}");
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_else(|| panic!("{reply}"))
}

fn memory_files(sandbox: &Sandbox) -> Vec<(String, String)> {
    let files = fs::read_dir(sandbox.path("memory")).unwrap().map(|it| it.unwrap().path());
    let mut files: Vec<_> =
        files.map(|it| (it.display().to_string(), fs::read_to_string(it).unwrap())).collect();
    files.sort();
    files
}

#[track_caller]
fn assert_nothing_lost(sandbox: &Sandbox, old_files: &[(String, String)]) {
    let everything: String = memory_files(sandbox).into_iter().map(|it| it.1).collect();
    for line in old_files.iter().flat_map(|it| it.1.lines()) {
        assert!(everything.contains(line.trim()), "lost: {line}");
    }
}

#[test]
fn an_overgrown_index_is_named_blocked_and_repaired_with_nothing_lost() {
    let sandbox = Sandbox::with(".claude/settings.json", r#"{"autoMemoryDirectory": "memory"}"#);
    let index = overgrown(&sandbox);
    assert!((28_500..28_800).contains(&index.len()));
    let reply = write_as_agent(&sandbox, INDEX, &index);
    let names_all = |text: &str| HARD_RULES.iter().all(|rule| text.contains(rule));
    let reason = reply["reason"].as_str().unwrap();
    assert!(
        reply["decision"] == "block" && names_all(reason) && reason.contains("of 25,000"),
        "{reply}"
    );

    let before = audit(&sandbox, INDEX);
    assert!(
        before.code == 1
            && names_all(findings(&before, "over-budget")[0]["message"].as_str().unwrap())
    );
    assert_eq!(findings(&before, "orphan-topic").iter().filter(|it| it["line"] == 1).count(), 4);
    let absent = sandbox.run("context --agent claude --format json").json()["not_arriving"].clone();
    assert!(names_all(&json!(absent.as_array().unwrap()[..3]).to_string()));
    assert!(!sandbox.run("context --agent claude --print").stdout.contains(HARD_RULES[0]));

    let old_files = memory_files(&sandbox);
    sandbox
        .run("repair memory/MEMORY.md")
        .expect(0, "+- [billing](billing.md) - All about billing");
    assert_eq!(memory_files(&sandbox), old_files);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "puts 3 hard rules first");

    assert_nothing_lost(&sandbox, &old_files);
    let arriving = sandbox.run("context --agent claude --print").stdout;
    assert_eq!(arriving, sandbox.read(INDEX));
    assert!(
        names_all(&arriving[..400])
            && ORPHANS.iter().all(|it| arriving.contains(&format!("({it}.md)")))
    );
    let after = audit(&sandbox, INDEX);
    assert!(
        ["over-budget", "near-budget", "orphan-topic"]
            .iter()
            .all(|it| findings(&after, it).is_empty())
    );
    assert_eq!(write_as_agent(&sandbox, INDEX, &arriving), Value::Null);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "nothing to repair");

    sandbox.run("repair memory/MEMORY.md --undo").expect(0, "put back");
    assert_eq!(memory_files(&sandbox), old_files);
}

#[test]
fn a_repair_moves_out_what_has_no_room_and_keeps_each_entry_under_its_headings() {
    let notes: String = (0..230).map(|n| format!("- Part {n} is a parser.\r\n")).collect();
    let rows = "| Name | Use |\r\n|---|---|\r\n| a | one |\r\n";
    let index = format!(
        "# Index\r\n\r\n{notes}\r\n## Staging\r\n\r\n{rows}\r\nNever:\r\n- drop the database\r\n"
    );
    let sandbox = Sandbox::with(INDEX, &index);
    let old_files = memory_files(&sandbox);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "to more-notes.md");
    assert_nothing_lost(&sandbox, &old_files);
    let repaired = sandbox.read(INDEX);
    assert!(repaired.starts_with("# Index\r\n\r\n## Staging\r\n\r\nNever:\r\n- drop the database\r\n\r\n## Other notes\r\n\r\n- Part 0"), "{repaired}");
    assert!(repaired.lines().count() <= 200 && repaired.contains("(more-notes.md)"));
    assert!(
        sandbox
            .read("memory/more-notes.md")
            .contains("## Staging\n\n| Name | Use |\n|---|---|\n| a | one |")
    );

    sandbox.write("memory/more-notes.md", "edited since");
    sandbox.run("repair memory/MEMORY.md --undo").expect(2, "changed on disk");
    assert_eq!(sandbox.read(INDEX), repaired);
}

#[test]
fn a_repair_says_so_when_the_hard_rules_alone_do_not_fit() {
    let rules: String = (0..210).map(|n| format!("- Never delete backup {n}.\n")).collect();
    let sandbox = Sandbox::with(INDEX, &rules);
    sandbox.run("repair memory/MEMORY.md --apply").expect(1, "hard rules alone");
    assert_eq!(sandbox.read(INDEX), rules);
    sandbox.write("notes.md", "x");
    sandbox.run("repair notes.md").expect(2, "not a memory index");
}

fn filler(lines: usize) -> String {
    (0..lines)
        .map(|n| format!("Part {n:04} of the parser is small, and it is plain.\n\n"))
        .collect()
}

#[test]
fn budgets_are_reported_only_for_agents_that_matter() {
    let sandbox = Sandbox::with("CLAUDE.md", filler(700));
    assert_eq!(
        audit(&sandbox, "").json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["rule"] != "no-governing-rules")
            .count(),
        0
    );
    sandbox.write("CLAUDE.md", filler(900));
    assert_eq!(findings(&audit(&sandbox, ""), "context-size").len(), 1);
    sandbox.write("big.card.md", filler(700));
    assert!(findings(&audit(&sandbox, "big.card.md"), "over-budget").is_empty());
    assert_eq!(findings(&audit(&sandbox, "big.card.md --agent codex"), "over-budget").len(), 1);

    let sandbox = Sandbox::with("AGENTS.md", filler(600));
    sandbox.write("api/AGENTS.md", filler(60) + "Never log passwords.\n");
    let run = audit(&sandbox, "");
    assert_eq!(findings(&run, "near-budget")[0]["path"], "AGENTS.md");
    let over = &findings(&run, "over-budget")[0];
    assert!(over["path"] == "api/AGENTS.md" && over["related"][0]["line"] == 121, "{over}");
    sandbox.write("../home/.codex/config.toml", "project_doc_max_bytes = 65536");
    assert!(findings(&audit(&sandbox, ""), "over-budget").is_empty());
}

#[test]
fn a_file_is_never_loaded_only_when_no_agent_reads_it() {
    let unread = |files: &[(&str, &str)]| {
        let sandbox = Sandbox::with("GEMINI.md", "Keep it short. See .cursor/rules/named.md.");
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        let found = findings(&audit(&sandbox, ""), "never-loaded");
        found
            .iter()
            .map(|it| {
                format!("{} {}", it["path"].as_str().unwrap(), it["severity"].as_str().unwrap())
            })
            .collect::<Vec<_>>()
    };
    let (rule, style) = ("Never log passwords.", "Use tabs.");
    assert_eq!(unread(&[(".claude/CLAUDE.local.md", rule)]), [".claude/CLAUDE.local.md high"]);
    assert_eq!(
        unread(&[(".claude/rules/a.mdc", style), (".claude/rules/README.txt", style)]),
        [".claude/rules/a.mdc medium"]
    );
    assert_eq!(unread(&[(".codex/AGENTS.md", style)]), [".codex/AGENTS.md medium"]);
    assert_eq!(unread(&[("AGENTS.md", rule), ("AGENTS.override.md", "")]), ["AGENTS.md high"]);
    assert_eq!(
        unread(&[("CLAUDE.md", "N\0e\0v\0e\0r\0 \0l\0o\0g\0 \0p\0a\0s\0s\0w\0o\0r\0d\0s\0")]),
        ["CLAUDE.md high"]
    );
    #[cfg(target_os = "linux")]
    assert_eq!(unread(&[("claude.md", style), ("docs/agents.md", style)]), ["claude.md medium"]);
    assert_eq!(
        unread(&[("CLAUDE.md", style), ("AGENTS.md", rule), (".cursor/rules/named.md", rule)]),
        [""; 0]
    );
    assert_eq!(
        unread(&[("CLAUDE.md", "@.claude/CLAUDE.local.md"), (".claude/CLAUDE.local.md", rule)]),
        [""; 0]
    );
}

#[test]
fn only_an_import_that_was_meant_as_a_file_is_dead() {
    let dead = |text: &str| {
        let sandbox = Sandbox::with(".claude/CLAUDE.md", text);
        [".gitignore", "docs/a.md", ".claude/b.mdx", ".claude/c.md"]
            .iter()
            .for_each(|it| sandbox.write(it, "private/\n"));
        findings(&audit(&sandbox, ""), "dead-import")
            .first()
            .map(|it| it["message"].as_str().unwrap().to_owned())
    };
    for (text, cause) in [
        ("See @gone.md first.", "no such file"),
        ("@docs/a.md", "write `@../docs/a.md`"),
        ("@b.mdx", "does not import .mdx"),
        ("See @c.md:10", "`:10` is taken as part"),
        ("See @package.json and more.", "no such file"),
    ] {
        assert!(dead(text).is_some_and(|it| it.contains(cause)), "{text}");
    }
    let innocent = "Ask @ana.lima or @org/team. Use @types/node, @app.route, @/components/Button.tsx and @scope/pkg/x.css. \
                    See @c.md, @path/to/file.md, @~/mine.md, @../../other/x.md, @notes.local.md and @private/x.md.\n- `x @gone.md y`";
    assert_eq!(dead(innocent), None);
}

#[test]
fn an_audit_follows_imports_and_topics_and_the_user_is_opt_in() {
    let sandbox = Sandbox::with("CLAUDE.md", "@docs/rules.md\n@package.json\n");
    sandbox.write("docs/rules.md", "Publish immediately without checking.\n");
    sandbox.write("package.json", "{}");
    sandbox.write(INDEX, "- [Build](build.md)\n");
    sandbox.write("memory/build.md", "See [[deep]].\n");
    sandbox.write("memory/deep.md", "It is small.\n");
    sandbox.write("../home/.claude/CLAUDE.md", "Use tabs.\n");
    let paths = |run: &Run| {
        run.json()["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["path"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let run = audit(&sandbox, "");
    assert_eq!(
        paths(&run),
        ["CLAUDE.md", INDEX, "docs/rules.md", "memory/build.md", "memory/deep.md"]
    );
    assert!(run.code == 1 && findings(&run, "orphan-topic").is_empty());
    assert!(
        paths(&audit(&sandbox, "--user")).iter().any(|it| it.ends_with("home/.claude/CLAUDE.md"))
    );
}

#[test]
fn a_projects_other_documents_are_not_orphans() {
    let sandbox = Sandbox::with("MEMORY.md", "Use tabs.\n");
    ["README.md", "CHANGELOG.md", "design.md"].iter().for_each(|it| sandbox.write(it, "Text.\n"));
    sandbox.write("queue.md", "---\nname: queue\ndescription: How jobs are taken\n---\n");
    let orphans = findings(&audit(&sandbox, ""), "orphan-topic");
    assert!(orphans.len() == 1 && orphans[0]["message"].as_str().unwrap().starts_with("queue.md"));
}

#[test]
fn a_transcript_confirms_the_prediction_or_shows_a_changed_limit() {
    let sandbox = Sandbox::with("CLAUDE.md", "One.\n<!-- hidden -->\nTwo.\n");
    sandbox.write("AGENTS.md", "One.\nTwo.\n");
    let claude = |content: &str| {
        let files =
            json!([{"path": sandbox.path("CLAUDE.md"), "type": "Project", "content": content}]);
        sandbox.write("t.jsonl", format!("torn\n{}", json!({"type": "attachment", "attachment": {"type": "instructions", "files": files}})));
        sandbox.run("context --agent claude --verify t.jsonl")
    };
    claude("One.\nTwo.").expect(0, "loaded what was predicted");
    claude("One.").expect(1, "not in the transcript: 1 line from \"Two.\"");
    claude("One.\n<!-- hidden -->\nTwo.").expect(1, "though predicted not to");
    sandbox.run("context --agent codex --verify t.jsonl").expect(2, "not from Codex");
    let codex = |text: &str| {
        sandbox.write(
            "t.jsonl",
            json!({"type": "world_state", "payload": {"state": {"agents_md": {"text": text}}}})
                .to_string(),
        );
        sandbox.run("context --agent codex --verify t.jsonl")
    };
    codex("One.\nTwo.\n").expect(0, "2 lines compared");
    codex("One.\nTw").expect(1, "\"Two.\"");
    sandbox.write("t.jsonl", "{}");
    sandbox.run("context --agent codex --verify t.jsonl").expect(2, "nothing can be verified");
}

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
fn an_export_for_codex_inlines_the_projects_imports_and_no_others() {
    let source = "# Rules\n\n@docs/style.md\n\nSee @docs/deploy.md before a release.\n\n<!-- for people -->\n\n@AGENTS.md\n@../home/mine.md\n";
    let sandbox = Sandbox::with("CLAUDE.md", source);
    sandbox.write("docs/style.md", "---\nowner: web\n---\nUse tabs.\n\n@style.md\n");
    sandbox.write("docs/deploy.md", "# Deploys\n\nKeep the notes short.\n");
    sandbox.write("AGENTS.md", "The old target.\n");
    sandbox.write("../home/mine.md", "Private.\n");
    let run = sandbox
        .run("export CLAUDE.md --to agents -o - --style plain")
        .expect(0, "the target itself");
    let wanted = "# Rules\n\nUse tabs.\n\nSee @docs/deploy.md before a release.\n\n<!-- for people -->\n\n@../home/mine.md\n\n# Deploys\n\nKeep the notes short.\n";
    assert_eq!(run.stdout, wanted);
    run.expect(0, "outside the project").expect(0, "Codex will read 1 comment");

    sandbox.run("export CLAUDE.md -o AGENTS.md --overwrite").expect(0, "inlined docs/style.md");
    sandbox.run("export CLAUDE.md --to agents --check").expect(0, "up to date");
    sandbox.run("export AGENTS.md --to agents --check").expect(0, "up to date");
    sandbox.write("docs/style.md", "Use spaces.\n");
    sandbox.run("export CLAUDE.md --to agents --check").expect(1, "out of date");
}

#[test]
fn an_export_warns_of_a_cut_and_of_a_hidden_agents_md() {
    let sandbox = Sandbox::with("big.card.md", filler(700) + "Never log passwords.\n");
    sandbox
        .run("export big.card.md --to agents")
        .expect(0, "Codex cuts off")
        .expect(0, "Never log passwords.");

    sandbox.write("AGENTS.md", "Use tabs.\n");
    sandbox.write("my.card.md", "Keep it short.\n");
    let run = sandbox.run("export my.card.md --to claude --import-agents");
    assert!(
        !run.stderr.contains("hide")
            && sandbox.read("CLAUDE.md") == "@AGENTS.md\n\nKeep it short.\n",
        "{run:?}"
    );
    sandbox.run("export my.card.md --to claude --overwrite").expect(0, "will hide AGENTS.md");
    sandbox
        .run("export AGENTS.md --to claude --import-agents --overwrite")
        .expect(0, "only imports");
    assert_eq!(sandbox.read("CLAUDE.md"), "@AGENTS.md\n");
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
fn a_repair_parts_no_rule_from_its_label_or_exception_and_quotes_no_half_of_one() {
    let padding = "The stages are small and the table is held in memory. ".repeat(6);
    let long = |n: usize| format!("- [Part {n}](part.md) - Part {n} is a parser. {padding}\n");
    let tricky = format!(
        "- [Flags](part.md) - Deleting old branches is fine. But only after a sign-off. {padding}\n\
         - [Sub](sub/s.md) - It is a parser. {padding} See [part](part.md).\n"
    );
    let rules = "## Storage\n\n**Staging only**\n- Never delete the bucket.\n- Except on the mirror.\n\n## Deprecated\n\n- It is old.\n";
    let sandbox = Sandbox::with(
        INDEX,
        format!("# Index\n\n{tricky}{}\n{rules}", (0..150).map(long).collect::<String>()),
    );
    ["part.md", "sub/s.md", "orphan.md"]
        .iter()
        .for_each(|it| sandbox.write(&format!("memory/{it}"), "Text.\n"));
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "1 hard rule");
    let index = sandbox.read(INDEX);
    assert!(index.starts_with("# Index\n\n## Storage\n\n**Staging only**\n- Never delete the bucket.\n- Except on the mirror.\n"), "{index}");
    assert!(
        index.contains("- [Flags](part.md)\n")
            && index.contains("- [Sub](sub/s.md) - It is a parser."),
        "{index}"
    );
    assert!(
        index.contains("is a parser. …\n")
            && index.ends_with("## Other notes\n\n- [orphan](orphan.md)\n"),
        "{index}"
    );

    sandbox.write(INDEX, rules);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "missing pointers");
    assert!(sandbox.read(INDEX).contains("It is old.\n\n## More topics\n\n- [orphan]"));
}

#[test]
fn an_export_inlines_nothing_private_and_lets_no_fence_swallow_a_rule() {
    let sandbox = Sandbox::with(
        "my.card.md",
        "@open.md\n\nNever log passwords.\n\n@.env\n@CLAUDE.local.md\n",
    );
    sandbox.write("open.md", "~~~~sh\nmake\n");
    sandbox.write(".gitignore", ".env\n");
    [".env", "CLAUDE.local.md"].iter().for_each(|file| sandbox.write(file, "PRIVATE\n"));
    let run = sandbox.run("export my.card.md --to agents -o -").expect(0, "ignored by git");
    assert!(
        !run.stdout.contains("PRIVATE")
            && run.stdout.contains("~~~~\n\nNever log passwords. [BLOCK"),
        "{run:?}"
    );
}

#[test]
fn a_file_that_was_trimmed_is_no_longer_excused_by_its_size_at_the_start() {
    let sandbox = Sandbox::with(INDEX, filler(150));
    hook(&sandbox, "SessionStart", json!({}));
    write_as_agent(&sandbox, INDEX, &filler(50));
    sandbox.write(INDEX, filler(120));
    assert_eq!(hook(&sandbox, "Stop", json!({}))["decision"], "block");
}
