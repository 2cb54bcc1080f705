//! `copy-drift`, and opposite orders to two agents.

use crate::common::Sandbox;
use crate::project;

const BASE: &str = "\
## Style

- Keep modules under 400 lines.
- Write docstrings for public functions.
- Prefer dataclasses to dictionaries.
- Name tests after the behaviour they check.

## Git

- Work on a feature branch.
- Write commit subjects in the imperative.
- Link the issue in every pull request.
- Run the linter before you commit.
";
const GAINED: &str = "- Never edit a migration that has been merged.\n";
const ALWAYS: &str = "---\nalwaysApply: true\n---\n";

/// Each finding of `rule` as its severity, its place and its message.
fn found(sandbox: &Sandbox, rule: &str, paths: &str) -> Vec<String> {
    let report = sandbox.run(&format!("audit --format json {paths}")).json();
    let findings = report["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == rule);
    let text = |it: &serde_json::Value, key: &str| it[key].as_str().unwrap().to_owned();
    findings
        .map(|it| {
            let [severity, path, message] =
                ["severity", "path", "message"].map(|key| text(it, key));
            format!("{severity} {path}:{} {message}", it["line"])
        })
        .collect()
}

fn drift(claude: &str, agents: &str, paths: &str) -> Vec<String> {
    found(&project(&[("CLAUDE.md", claude), ("AGENTS.md", agents)]), "copy-drift", paths)
}

#[test]
fn a_gained_rule_is_named_once_with_every_side_that_lacks_it() {
    let gained = format!("{BASE}- Never deploy without approval.\n");
    let sandbox = project(&[
        ("CLAUDE.md", &gained),
        ("GEMINI.md", &gained),
        ("AGENTS.md", BASE),
        (".cursor/rules/all.mdc", &format!("{ALWAYS}{BASE}")),
    ]);
    assert_eq!(
        found(&sandbox, "copy-drift", ""),
        ["high CLAUDE.md:14 AGENTS.md and .cursor/rules/all.mdc, copies of this file, lack \
          \"Never deploy without approval.\""]
    );
    assert_eq!(
        found(&sandbox, "copy-drift", "AGENTS.md"),
        [
            "high AGENTS.md:13 this file lacks \"Never deploy without approval.\", which its copy has \
          at CLAUDE.md:14"
        ]
    );
}

#[test]
fn every_kind_of_twin_is_compared() {
    let gained = format!("{BASE}{GAINED}");
    for (name, front) in [
        ("GEMINI.md", ""),
        (".cursorrules", ""),
        (".windsurfrules", ""),
        (".clinerules", ""),
        (".github/copilot-instructions.md", ""),
        (".github/instructions/a.instructions.md", "---\napplyTo: \"**\"\n---\n"),
        (".cursor/rules/a.mdc", "---\ndescription: Use it for Python\nglobs: **/*.py\n---\n"),
        ("team.card.md", ""),
    ] {
        let sandbox = project(&[("CLAUDE.md", &gained), (name, &format!("{front}{BASE}"))]);
        for paths in ["CLAUDE.md", name, &format!("CLAUDE.md {name}")] {
            assert_eq!(found(&sandbox, "copy-drift", paths).len(), 1, "{name}, audit {paths}");
        }
    }
    let nested = project(&[("a/CLAUDE.md", &gained), ("a/AGENTS.md", BASE), ("b/GEMINI.md", BASE)]);
    assert_eq!(found(&nested, "copy-drift", "").len(), 1);
}

#[test]
fn a_rule_that_asks_for_something_else_is_reported_once_and_from_either_side() {
    let mut missed = Vec::new();
    for (one, other) in [
        ("Keep lines under 80 characters.", "Keep lines under 100 characters."),
        ("Run `make test` before you push.", "Run `just check` before you push."),
        ("Run `pytest` before you push.", "Run `pytest --runslow` before you push."),
        (
            "Delete branches only with `git branch -d`.",
            "Delete branches only with `git branch -D`.",
        ),
        ("Never run `git branch -d`.", "Do not run `git branch -D`."),
        ("Always compare with `===`.", "Always compare with ==."),
        ("Keep latency < 200 ms.", "Keep latency > 200 ms."),
        ("Write new modules in C++.", "Write new modules in C#."),
        ("Never run `rm -rf ./`.", "Never run `rm -rf ~/`."),
        ("Call the key `userId`.", "Call the key `userID`."),
        ("Install packages with pnpm.", "Install packages with npm."),
        ("Never push to main.", "Never push to main or a release branch."),
        ("Never squash commits.", "Always squash commits."),
        ("Never use global state.", "Avoid using global state."),
        ("You must update the changelog.", "You may update the changelog."),
        ("Never delete backups.", "Never delete backups unless the disk is full."),
        ("Deploy to staging after approval.", "Deploy to staging without approval."),
        ("Open pull requests against main.", "Open pull requests against develop."),
        (
            "Claude must keep lines under 80 characters.",
            "Codex must keep lines under 99 characters.",
        ),
        ("Never:\n  - Rebase shared branches", "Always:\n  - Rebase shared branches"),
        ("Claude must never force-push.", ""),
        ("Never edit generated files.", ""),
        ("Close every database cursor.", ""),
        ("Never commit on a Friday.", ""),
        ("Run the tests before you commit.", ""),
        ("Sort imports. Never use wildcard imports.", "Sort imports."),
    ] {
        let [one, other] = [one, other].map(|it| format!("{BASE}- {it}\n"));
        let counts = ["", "CLAUDE.md", "AGENTS.md"].map(|paths| drift(&one, &other, paths).len());
        missed.extend((counts != [1; 3]).then(|| format!("{counts:?} {}", &one[BASE.len()..])));
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn other_words_for_the_same_rule_and_rules_for_one_agent_are_no_drift() {
    let mut alarms = Vec::new();
    for (one, other) in [
        (
            "- Update CLAUDE.md when a convention changes.",
            "- Update AGENTS.md when a convention changes.",
        ),
        (
            "- Claude should ask before deleting files.",
            "- The agent should ask before deleting files.",
        ),
        ("- Put plans in `.claude/plans/`.", "- Put plans in `.codex/plans/`."),
        ("- Never commit secrets.", "- Do not commit secrets."),
        ("- Never commit secrets.", "* **NEVER** commit secrets"),
        ("- Never commit secrets.", "- Secrets must not be committed."),
        ("- Keep latency <= 200 ms.", "- Keep latency ≤200 ms"),
        ("- Name branches `feat/<name>`.", "- Name branches `feat/{name}`."),
        ("- Keep tests in `tests/**`.", "- Keep tests in `tests/`."),
        ("- Use Node 20+ here.", "- Use _Node 20+_ here."),
        ("- Run `git branch -d` on GitHub.", "- Run git branch -d on Github."),
        ("- Keep `parse()` in `./src/`.", "- Keep `parse` in `src`."),
        ("- Run `/tidy` -> 2 passes + a check.", "- Run `$tidy` → 2 passes & a check."),
        ("- Always sort imports.", "- Sort imports."),
        ("- Never deploy without approval.", "- Ask for approval before you deploy."),
        ("- Update the changelog before you merge.", "- Before merging, update the changelog."),
        ("- Add a test for every bug fix.", "- Every bug fix needs a test."),
        ("- Write a test for each new endpoint.", "- Add a test for every new endpoint."),
        ("- Sort imports and remove unused ones.", "- Sort imports.\n- Remove unused imports."),
        (
            "- Keep each pull request small enough\n  to review in one go.",
            "- Keep each pull\n  request small enough to review in one go.",
        ),
        ("- Use the Task tool for wide searches.", ""),
        ("- Run `/compact` after each task.", ""),
        ("- Hand reviews to a subagent.", "- In Codex, keep the sandbox on."),
        ("\n## Claude Code\n\n- Plan before large changes.\n- Keep the todo list current.", ""),
        (
            "\n## Notes for Claude only\n\n- Keep answers short.",
            "\n## Codex\n\n- Avoid the network.",
        ),
        ("\nThis file is generated. Do not edit it.", ""),
        ("\n<!-- Keep in step with the wiki. -->", ""),
        ("\nThe parser is in the core crate.", ""),
        ("\n@AGENTS.md\n\n- Never rebase.", ""),
    ] {
        let [one, other] = [one, other].map(|it| format!("{BASE}{it}\n"));
        alarms.extend(drift(&one, &other, ""));
    }
    let mut reordered: Vec<_> = BASE.lines().filter(|it| it.starts_with('-')).collect();
    reordered.reverse();
    alarms.extend(drift(BASE, &reordered.join("\r\n"), ""));
    assert_eq!(alarms, [""; 0]);
}

#[test]
fn files_that_are_not_copies_are_not_held_to_each_other() {
    let own =
        "- Work on a feature branch.\n- Run the linter before you commit.\n- Answer briefly.\n";
    for claude in ["@AGENTS.md\n", "Read AGENTS.md first.\n\n- Answer briefly.\n", own] {
        assert_eq!(drift(claude, BASE, ""), [""; 0], "{claude}");
    }
    let personal = project(&[("CLAUDE.local.md", &format!("{BASE}{GAINED}")), ("AGENTS.md", BASE)]);
    assert_eq!(found(&personal, "copy-drift", ""), [""; 0]);
}

#[test]
fn a_rule_that_reaches_the_other_agent_by_another_file_is_not_lacking() {
    let gained = format!("{BASE}{GAINED}");
    for (claude, other) in [("\n@docs/db.md\n", "docs/db.md"), ("", ".claude/rules/db.md")] {
        let claude = format!("{BASE}{claude}");
        let sandbox = project(&[("AGENTS.md", &gained), ("CLAUDE.md", &claude), (other, GAINED)]);
        assert_eq!(found(&sandbox, "copy-drift", ""), [""; 0]);
        sandbox.write(other, "- Use tabs.\n");
        assert_eq!(found(&sandbox, "copy-drift", "").len(), 1);
    }
}

#[test]
fn a_tagged_export_is_in_step_with_its_card_until_the_card_changes() {
    let card = format!("{BASE}- Never deploy without approval.\n");
    let sandbox = project(&[("team.card.md", &card)]);
    sandbox.run("export team.card.md --to claude --style full").expect(0, "wrote");
    assert_eq!(found(&sandbox, "copy-drift", "CLAUDE.md"), [""; 0]);
    sandbox.write("team.card.md", card + GAINED);
    assert!(found(&sandbox, "copy-drift", "CLAUDE.md")[0].contains("team.card.md:15"));
}

#[test]
fn a_comment_or_a_baseline_sets_a_drift_aside_from_both_sides_and_no_later_one() {
    let comment = "<!-- memcard-disable-next-line copy-drift -- only here -->\n";
    for paths in ["", "CLAUDE.md", "AGENTS.md"] {
        assert_eq!(drift(&format!("{BASE}\n{comment}{GAINED}"), BASE, paths), [""; 0]);
        let sandbox = project(&[("CLAUDE.md", &format!("{BASE}{GAINED}")), ("AGENTS.md", BASE)]);
        sandbox.run("audit --write-baseline").expect(0, "wrote");
        assert_eq!(found(&sandbox, "copy-drift", paths), [""; 0], "audit {paths}");
        sandbox.write("CLAUDE.md", format!("{BASE}{GAINED}- Sort imports.\n"));
        assert_eq!(found(&sandbox, "copy-drift", paths).len(), 1, "audit {paths}");
    }
}

#[test]
fn opposite_orders_to_two_agents_are_one_conflict() {
    let (one, other) = ("Never push to main.\n", "Push to main.\n");
    let cursor = format!("{ALWAYS}{other}");
    for theirs in [("AGENTS.md", other), ("GEMINI.md", other), (".cursor/rules/a.mdc", &cursor)] {
        let sandbox = project(&[("CLAUDE.md", one), theirs]);
        for paths in ["", "CLAUDE.md", theirs.0] {
            assert_eq!(found(&sandbox, "conflict", paths).len(), 1, "{theirs:?}, audit {paths}");
        }
    }
    let for_codex = format!("## Codex only\n\n{other}");
    for theirs in [("AGENTS.md", &*for_codex), ("app/AGENTS.md", other)] {
        assert_eq!(found(&project(&[("CLAUDE.md", one), theirs]), "conflict", ""), [""; 0]);
    }
    let reworded = project(&[
        (
            "CLAUDE.md",
            "All real work is done by the official print spooler service (`cupsd` daemon) running \
             on each host; Inkwell connects to it over TCP and renders state.\n",
        ),
        (
            "AGENTS.md",
            "It is a print *service* only — all real work is done by the official `cupsd` daemon \
             on each host; Inkwell connects over TCP and renders state.\n",
        ),
    ]);
    assert_eq!(found(&reworded, "conflict", ""), [""; 0]);
    // Each copy has the conflict itself, and the pair adds none.
    let [both, more] = ["", "Use tabs.\n"].map(|it| format!("{one}\n{other}\n{it}"));
    let sandbox = project(&[("CLAUDE.md", &both), ("AGENTS.md", &more)]);
    assert_eq!(found(&sandbox, "conflict", "").len(), 2);
}
