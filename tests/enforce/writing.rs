//! What `--apply` does to each client's files.

use crate::common::with_fake_secrets;
use crate::{RECORD, SETTINGS, applied, project};

const RULES: &str = "- Never force-push.\n- Ask before pushing.\n- Never read `.env`.\n";
const STYLE: &str = "- Use tabs.\n";

#[test]
fn it_previews_applies_once_and_takes_out_only_its_own_entries() {
    let pretty = "{\n\t\"model\": \"é\",\n\t\"permissions\": {\n\t\t\"allow\": [\"Bash(ls)\"],\n\t\t\"deny\": [\n\t\t\t\"Read(.env)\"\n\t\t]\n\t}\n}";
    let variants = [
        pretty.to_owned(),
        format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n")),
        r#"{"permissions":{"deny":["Read(.env)"],"ask":[]}}"#.into(),
    ];
    for settings in variants {
        let sandbox = project(&[("CLAUDE.md", RULES), (SETTINGS, &settings)]);
        sandbox.run("enforce").expect(0, "slips past: `git -C . push --force`");
        sandbox.run("enforce --check").expect(1, "git push --force");
        assert!(sandbox.read(SETTINGS) == settings && !sandbox.path(RECORD).exists());

        sandbox.run("enforce --apply").expect(0, "3 enforced");
        let written = sandbox.read(SETTINGS);
        assert!(
            written.contains("\"Bash(git push origin +*)\"")
                && written.contains("\"Bash(git push *)\"")
        );
        assert_eq!(written.matches("Read(.env)").count(), 1);
        assert_eq!(sandbox.state("backups"), std::slice::from_ref(&settings));
        sandbox.write("CLAUDE.md", format!("# Moved down\n\n{RULES}"));
        sandbox.run("enforce --check").expect(0, "nothing to change");

        sandbox.write("CLAUDE.md", STYLE);
        sandbox.run("enforce --check").expect(1, "removes");
        sandbox.run("enforce --apply").expect(0, "removes");
        assert_eq!(sandbox.read(SETTINGS), settings);
        sandbox.run("enforce --undo").expect(0, "put back");
        assert_eq!(sandbox.read(SETTINGS), written);
    }
}

#[test]
fn each_agent_in_use_gets_its_own_syntax_and_no_allow() {
    let sandbox =
        project(&[("AGENTS.md", RULES), ("GEMINI.md", "@AGENTS.md\n"), (".cursor/x", "")]);
    sandbox.write("opencode.jsonc", "{\n  // Ours.\n  \"model\": \"m\"\n}\n");
    sandbox.run("enforce --apply --agent codex").expect(0, "done");
    assert!(!sandbox.path(".cursor/cli.json").exists());
    sandbox.run("enforce --apply").expect(0, "no sandbox");
    for (file, entry) in [
        (
            ".codex/rules/memcard.rules",
            r#"["git", "push", "-f"], decision = "forbidden", justification = "AGENTS.md says: Never force-push.""#,
        ),
        (".codex/rules/memcard.rules", r#"["git", "push"], decision = "prompt""#),
        (".gemini/policies/memcard.toml", "decision = \"ask_user\""),
        (
            ".gemini/policies/memcard.toml",
            "toolName = \"run_shell_command\"\ncommandRegex = \"git push --force[ \\\"]|",
        ),
        (".gemini/settings.json", "~/.gemini/policies"),
        (".cursor/cli.json", "Shell(git:push --force *)"),
        ("opencode.jsonc", "\"*/.env\": \"deny\""),
    ] {
        let text = sandbox.read(file);
        assert!(text.contains(entry), "{text}");
        assert!(!text.replace("\"allow\": []", "").contains("allow"), "{text}");
    }
    assert!(!sandbox.path(SETTINGS).exists() && !sandbox.path("opencode.json").exists());
    sandbox.run("enforce --check").expect(0, "nothing to change");
    sandbox.write("AGENTS.md", STYLE);
    sandbox.run("enforce --apply").expect(0, "removes");
    assert_eq!(sandbox.read("opencode.jsonc"), "{\n  // Ours.\n  \"model\": \"m\"\n}\n");
    assert_eq!(sandbox.read(".gemini/settings.json"), "{}\n");
    assert_eq!(sandbox.read(".codex/rules/memcard.rules").lines().count(), 1);
    sandbox.run("enforce --agent kodex").expect(2, "did you mean `codex`?");
}

#[test]
fn an_ask_never_loosens_a_deny_where_the_last_rule_wins() {
    let after = |settings: &str| {
        let sandbox =
            project(&[("AGENTS.md", "Ask before pushing.\n"), ("opencode.json", settings)]);
        sandbox.run("enforce --apply --agent opencode").expect(0, "done");
        sandbox.run("enforce --check --agent opencode").expect(0, "nothing");
        sandbox.read("opencode.json")
    };
    let narrower = r#"{"permission": {"bash": {"*": "allow", "git push -f*": "deny"}}}"#;
    assert!(after(narrower).contains(r#""allow", "git push *": "ask", "git push -f*": "deny""#));
    let wider = r#"{"permission": {"bash": "deny"}}"#;
    assert_eq!(after(wider), wider);

    let bare = r#"{"permission": {"bash": {"*": "deny", "git push": "allow"}}}"#;
    let sandbox = project(&[("AGENTS.md", "Ask before pushing.\n"), ("opencode.json", bare)]);
    sandbox.run("enforce --apply --agent opencode").expect(0, "lets `git push` through");
    assert_eq!(sandbox.read("opencode.json"), bare);
}

#[test]
fn settings_get_the_programs_that_the_project_uses_and_spare_a_dry_run() {
    let sandbox = project(&[("CLAUDE.md", "Never publish.\n"), ("Cargo.toml", "")]);
    sandbox.run("enforce --apply").expect(0, "1 enforced");
    let settings: serde_json::Value = serde_json::from_str(&sandbox.read(SETTINGS)).unwrap();
    let expected =
        serde_json::json!({"deny": ["Bash(cargo publish)"], "ask": ["Bash(cargo publish *)"]});
    assert_eq!(settings["permissions"], expected);
}

#[test]
fn what_cannot_be_read_is_named_and_nothing_is_changed() {
    let utf16 =
        Vec::from_iter(format!("\u{feff}{RULES}").encode_utf16().flat_map(u16::to_le_bytes));
    for (name, text, cause) in [
        (SETTINGS, &b"{ // mine\n}"[..], "it has a comment"),
        (SETTINGS, b"{\"permissions\": {\"deny\": 1}}", "`permissions.deny` is not a list"),
        (SETTINGS, b"[]", "not a JSON object"),
        (SETTINGS, b"\xff\xfe{\0}\0", "not UTF-8"),
        (RECORD, b"version = 2\n", "format version 2 is unknown"),
        (RECORD, b"<<<<<<< HEAD\n", "merge conflict"),
        ("CLAUDE.md", &utf16, "cannot read UTF-16"),
        ("CLAUDE.md", b"\0\x01\x02\0\0\0", "would pass for removed"),
    ] {
        let sandbox = applied(RULES);
        let rules = sandbox.read(".codex/rules/memcard.rules");
        sandbox.write("AGENTS.md", STYLE);
        sandbox.write(name, text);
        sandbox.run("enforce --apply").expect(2, cause);
        assert_eq!(sandbox.read(".codex/rules/memcard.rules"), rules);
    }
}

#[test]
fn a_secret_in_a_rule_reaches_no_file() {
    let secret = with_fake_secrets("ghp_{{RANDOM}}");
    let sandbox = applied(&format!(
        "Never force-push; the token is {secret}.\nNever run `tq login --as {secret}`.\n"
    ));
    for file in [RECORD, SETTINGS, ".codex/rules/memcard.rules"] {
        let text = sandbox.read(file);
        assert!(text.contains("--force") && !text.contains(&secret), "{text}");
    }
}

#[test]
fn the_stored_record_of_version_1_opens() {
    let sandbox = project(&[
        ("CLAUDE.md", "Ask before pushing.\n"),
        (RECORD, include_str!("../formats/enforced-1.toml")),
    ]);
    sandbox.write(SETTINGS, r#"{"permissions": {"ask": ["Bash(git push *)"]}}"#);
    sandbox.run("enforce --check").expect(0, "nothing to change");
    sandbox.write("CLAUDE.md", STYLE);
    sandbox.run("enforce --apply").expect(0, "removes 1 entry");
    assert_eq!(sandbox.read(SETTINGS), "{}");
}

#[test]
fn a_check_fails_while_the_users_own_entry_defeats_a_rule() {
    for (rule, entries, call) in [
        ("Never force-push.", r#""git push --force *": "allow""#, "git push --force"),
        ("Never force-push.", r#""git push -f *": "allow""#, "git push -f"),
        ("Ask before pushing.", r#""*": "deny", "git push origin*": "allow""#, "git push origin"),
    ] {
        let settings = format!(r#"{{"permission": {{"bash": {{{entries}}}}}}}"#);
        let sandbox = project(&[("AGENTS.md", rule), ("opencode.json", &settings)]);
        sandbox.run("enforce --apply --agent opencode").expect(0, "AGENTS.md:1 is not enforced");
        sandbox
            .run("enforce --check --agent opencode")
            .expect(1, &format!("lets `{call}` through"));
    }
}

#[test]
fn an_entry_that_was_made_into_a_comment_is_written_again_and_the_comment_stays() {
    let (sandbox, file) = (applied("Never force-push.\n"), ".codex/rules/memcard.rules");
    let commented = sandbox.read(file).replace("\nprefix_rule", "\n# prefix_rule");
    sandbox.write(file, &commented);
    sandbox.run("enforce --apply").expect(0, "adds");
    sandbox.run("enforce --check").expect(0, "nothing to change");
    sandbox.write("AGENTS.md", STYLE);
    sandbox.run("enforce --apply").expect(0, "removes");
    assert_eq!(sandbox.read(file), commented);
}

#[test]
fn a_glob_for_the_top_folder_is_anchored_there() {
    assert!(applied("Never edit `./*.json`.\n").read(SETTINGS).contains("Edit(/*.json)"));
}

#[test]
fn a_preview_counts_the_files_that_are_yet_to_be_written() {
    for agent in ["claude", "codex", "gemini", "cursor", "opencode"] {
        let files = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map(|it| (it, "Never force-push.\n"));
        let run = project(&files).run(&format!("enforce --agent {agent}"));
        assert!(run.stdout.contains("deny") && !run.stderr.contains("not enforced"), "{run:?}");
    }
}
