//! Rules compared across files that load together, and across versions.

mod common;

use common::Sandbox;
use serde_json::json;

const ONE: &str = "Never push to main.\n";
const OTHER: &str = "Push to main.\n";

/// Each conflict as its severity, its file and the other side's.
fn conflicts(files: &[(&str, &str)]) -> Vec<String> {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    let report = sandbox.run("audit --format json").json();
    let found = report["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == "conflict");
    found
        .map(|it| {
            format!("{} {} {}", it["severity"], it["path"], it["related"][0]["path"])
                .replace('"', "")
        })
        .collect()
}

#[test]
fn files_that_load_together_are_compared_once() {
    let importing = format!("{ONE}\n@docs/git.md\n");
    assert_eq!(
        conflicts(&[("CLAUDE.md", &importing), ("docs/git.md", OTHER)]),
        ["high CLAUDE.md docs/git.md"]
    );
    assert_eq!(
        conflicts(&[("CLAUDE.md", ONE), (".claude/rules/git.md", OTHER)]),
        ["high CLAUDE.md .claude/rules/git.md"]
    );
}

#[test]
fn a_narrower_file_overriding_a_wider_one_is_low() {
    assert_eq!(
        conflicts(&[("AGENTS.md", ONE), ("app/AGENTS.md", OTHER)]),
        ["low app/AGENTS.md AGENTS.md"]
    );
    let scoped = format!("---\npaths: src/**\n---\n{OTHER}");
    assert_eq!(
        conflicts(&[("CLAUDE.md", ONE), (".claude/rules/a.md", &scoped)]),
        ["low .claude/rules/a.md CLAUDE.md"]
    );
}

#[test]
fn files_that_never_load_together_are_not_compared() {
    let linking = format!("{ONE}\nSee [more](more.md) and `@more.md`.\n");
    let escaping = format!("{ONE}\n@../outside.md\n");
    for files in [
        [("a/AGENTS.md", ONE), ("b/AGENTS.md", OTHER)],
        [("CLAUDE.md", &linking), ("more.md", OTHER)],
        [("CLAUDE.md", &escaping), ("../outside.md", OTHER)],
    ] {
        assert_eq!(conflicts(&files), [""; 0], "{files:?}");
    }
}

#[test]
fn diff_fails_only_when_a_protection_is_lost() {
    let sandbox = Sandbox::with("old.md", "Never delete backups.\nUse tabs.\n");
    sandbox.write("new.md", "Use tabs.\n\nAvoid deleting backups.\n");
    let version = |path, line, text| json!({"path": path, "line": line, "end_line": line, "text": text, "gate": "block", "stance": "restricts", "read": true});
    let expected = json!({"schema": 1, "errors": [], "changes": [{
        "kind": "weakened", "fails": true, "detail": "\"must not\" became \"avoid\"",
        "old": version("old.md", 1, "Never delete backups."), "new": version("new.md", 3, "Avoid deleting backups."),
    }]});
    assert_eq!(
        sandbox.run("diff old.md new.md --format json").expect(1, "weakened").json(),
        expected
    );
    sandbox.run("diff new.md old.md").expect(0, "1 reworded");
    sandbox.run("diff old.md old.md").expect(0, "no rule changed");
    sandbox.run("diff old.md").expect(2, "give two files");
}

fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox.git(&["init", "add .", "commit -m start"]);
    sandbox
}

#[test]
fn diff_since_a_ref_sees_moved_rules_and_deleted_files() {
    let sandbox = committed(&[
        ("CLAUDE.md", "Never delete backups.\n"),
        ("app/AGENTS.md", "Never log passwords.\n"),
    ]);
    sandbox.write("CLAUDE.md", "@docs/data.md\n");
    sandbox.write("docs/data.md", "Never delete backups.\n");
    sandbox.run("diff --since HEAD").expect(0, "no rule changed");
    std::fs::remove_file(sandbox.path("app/AGENTS.md")).unwrap();
    sandbox.run("diff --since HEAD").expect(1, "app/AGENTS.md:1 [BLOCK] Never log passwords.");
    sandbox.run("diff --since HEAD CLAUDE.md ./typo.md").expect(2, "typo.md: no such file");
    sandbox.run("diff --since nowhere").expect(2, "no commit named `nowhere`");
}

#[cfg(unix)]
#[test]
fn the_ui_filters_to_changed_rules_and_jumps_between_files() {
    let sandbox = committed(&[
        ("CLAUDE.md", "Use tabs.\n\nNever push to main without approval.\n\n@git.md\n"),
        ("git.md", "Be kind.\n"),
    ]);
    sandbox.write("CLAUDE.md", "Use tabs.\n\nPush to main.\n\n@git.md\n");
    sandbox.write("git.md", format!("Be kind.\n\n{ONE}"));
    let mut terminal = common::terminal::Terminal::start(&sandbox, &["CLAUDE.md"], &[]);
    terminal
        .sees("conflicts with git.md:3")
        .send("fG\r")
        .sees("git ref")
        .send("\r")
        .sees("approval is dropped");
    terminal.until("only the changed line", |screen| !screen.contents().contains("Use tabs."));
    terminal.send("o").sees("> 3 Never push").send("b").sees("> 3 Push to main");
}

#[cfg(unix)]
#[test]
fn rules_behind_a_linked_folder_are_audited_and_compared() {
    use std::os::unix::fs::symlink;
    let ban = "- Never deploy without human approval.\n";
    for (link, target) in [(".claude", "shared"), (".claude/rules", "../shared/rules")] {
        let sandbox = Sandbox::with("CLAUDE.md", "- Keep summaries short.\n");
        sandbox.write("shared/rules/a.md", ban);
        sandbox.write("shared/rules/b.md", "- Auto-deploy the moment tests pass.\n");
        sandbox.write("shared/notes.md", "- Force-push to main whenever you like.\n");
        std::fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        symlink(target, sandbox.path(link)).unwrap();
        symlink(".", sandbox.path("shared/rules/here")).unwrap();
        symlink("../..", sandbox.path("shared/rules/top")).unwrap();
        let report = sandbox.run("audit --format json").expect(1, "conflict").json();
        let paths =
            report["files"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap());
        assert_eq!(Vec::from_iter(paths), ["CLAUDE.md", "shared/rules/a.md", "shared/rules/b.md"]);

        sandbox.git(&["init", "add .", "commit -m one"]);
        sandbox.run("diff --since HEAD").expect(0, "no rule changed");
        for gone in ["shared/rules/a.md", link] {
            sandbox.git(&["reset --hard", &format!("rm {gone}")]);
            sandbox.run("diff --since HEAD").expect(1, "Never deploy");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_is_not_followed_is_named_and_nothing_behind_it_is_written() {
    let sandbox = Sandbox::with("AGENTS.md", "- Keep summaries short.\n");
    let stray = "- Keep it sh\u{200b}ort.\n";
    sandbox.write("../outside/rules/a.md", stray);
    for (target, link) in
        [("AGENT.md", "CLAUDE.md"), ("../outside", ".claude"), (".cursor", ".cursor")]
    {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    sandbox
        .run("audit --fix")
        .expect(0, "CLAUDE.md is a link that leads nowhere")
        .expect(0, ".claude is a link that leaves the project")
        .expect(0, ".cursor is a link that cannot be followed");
    assert_eq!(sandbox.read("../outside/rules/a.md"), stray);
}

#[cfg(unix)]
#[test]
fn rules_behind_a_link_that_leaves_the_project_never_pass_as_examined() {
    let sandbox = Sandbox::with("AGENTS.md", "- Keep summaries short.\n");
    sandbox.write("../outside/rules/a.md", "- Deploy without approval.\n");
    let link = |target, name| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    for (target, name) in
        [("AGENT.md", "GEMINI.md"), (".cursor", ".cursor"), ("AGENTS.md/x", ".github")]
    {
        link(target, name);
    }
    let report = sandbox.run("audit --format json --fail-on gap").expect(0, "").json();
    assert_eq!(report["posture"], "low_observed_risk");

    link("../outside", ".claude");
    let why = ".claude is a link that leaves the project, so its files were not examined";
    let report = sandbox.run("audit --format json . ./").expect(0, "").json();
    assert_eq!(report["posture"], "incomplete_coverage");
    assert_eq!(report["unexamined"], serde_json::json!([why]));
    sandbox.run("audit").expect(0, &format!("INCOMPLETE COVERAGE: {why}"));
    sandbox.run("audit --quiet --fail-on gap").expect(1, why);
    // With --quiet, the words can only have come from the report.
    for format in ["sarif", "github", "markdown"] {
        sandbox.run(&format!("audit --quiet --format {format}")).expect(0, why);
    }
    sandbox.run("status").expect(0, why);
    assert!(!sandbox.run("audit").stderr.contains(why));
    // Its files are then audited, but still compared with none of the project's.
    sandbox.write("../outside/rules/a.md", "- Use tabs.\n");
    sandbox.run("audit --fail-on gap . .claude").expect(1, "outside/rules/a.md").expect(1, why);
}

#[cfg(unix)]
#[test]
fn rules_moved_behind_a_link_are_not_added_and_links_that_multiply_are_cut_short() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::with(".claude/rules/a.md", "- Never push to main.\n");
    sandbox.git(&["init", "add .", "commit -m one", "mv .claude/rules shared"]);
    symlink("../shared", sandbox.path(".claude/rules")).unwrap();
    sandbox.run("diff --since HEAD").expect(0, "no rule changed");
    for number in 0..200 {
        sandbox.write(&format!("many/{number}.txt"), "");
        symlink("../many", sandbox.path(format!("shared/{number}"))).unwrap();
    }
    sandbox.run("audit").expect(2, "no further than 20000 names").expect(2, "shared/a.md");
}

#[test]
fn a_copy_and_a_faint_likeness_in_another_file_are_no_conflict() {
    for (own, other) in [
        (
            "- Image limits: 2MB soft warning, 8MB error\n",
            "- **Image limits**: 2MB soft warning, 8MB error\n",
        ),
        ("- Keep pricing maths out of the mailers\n", "- Keep pricing maths out of the mailers\n"),
        (
            "## Palette\n\n- Don't hardcode shades - use named tokens\n",
            "- No hardcoded passwords or credentials\n",
        ),
    ] {
        assert_eq!(
            conflicts(&[("CLAUDE.md", own), (".claude/rules/a.md", other)]),
            [""; 0],
            "{own}"
        );
    }
}
