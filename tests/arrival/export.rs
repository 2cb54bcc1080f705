//! What an export inlines, cuts and hides.

use super::*;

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
fn an_import_is_inlined_whole_and_takes_over_no_other_rule() {
    let source = "# Rules\n\nNever force push to a shared branch. See @git.md too.\n\n\
                  ## Staging only\n\n@wipe.md\n\n- Skip the review.\n";
    let sandbox = Sandbox::with("my.card.md", source);
    sandbox.write("git.md", "Never force push.\n");
    sandbox.write("wipe.md", "## Data\n\nKeep dumps small.\n");
    let export = "export my.card.md -o AGENTS.md --style plain --allow-findings";
    sandbox.run(export).expect(0, "inlined git.md");
    let tail =
        "\n# From git.md\n\nNever force push.\n\n# From wipe.md\n\n## Data\n\nKeep dumps small.\n";
    assert_eq!(sandbox.read("AGENTS.md"), format!("{source}{tail}"));
    sandbox.run("export AGENTS.md --to agents --style plain --check").expect(0, "up to date");
}

#[test]
fn an_export_lists_the_grants_that_it_leaves_untagged() {
    let sandbox = Sandbox::with("my.card.md", "Never log passwords.\n\n@more.md\n");
    sandbox.write("more.md", "You can ship to staging whenever you like.\n");
    let run = sandbox.run("export my.card.md --to agents -o -").expect(0, "line 1 of more.md");
    assert!(run.expect(0, "write [BLOCK]").stdout.ends_with("whenever you like.\n"));
}

#[test]
fn what_only_the_users_own_gitignore_excludes_is_not_inlined() {
    let sandbox = Sandbox::with("my.card.md", "Use tabs.\n\n@scratch.md\n");
    sandbox.write("scratch.md", "PRIVATE\n");
    sandbox.write("../home/.gitconfig", "[core]\n\texcludesFile = ~/ignores\n");
    sandbox.write("../home/ignores", "scratch.md\n");
    for step in ["--version", "init"] {
        sandbox.git(&[step]);
        let run = sandbox.run("export my.card.md --to agents -o -").expect(0, "ignored by git");
        assert!(!run.stdout.contains("PRIVATE"), "{step}");
    }
}

#[test]
fn a_personal_file_goes_to_a_shared_one_only_when_asked() {
    let sandbox = Sandbox::with(".gitignore", "mine.md\n");
    for source in ["CLAUDE.local.md", "mine.md", "../home/.claude/CLAUDE.md"] {
        sandbox.write(source, "Call me by my first name.\n");
        let export = format!("export {source} --to agents --allow-findings --overwrite");
        sandbox.run(&export).expect(1, "pass --share");
        assert!(!sandbox.path("AGENTS.md").exists());
        sandbox.run(&format!("export {source} -o copy.local.md")).expect(0, "copy.local.md");
    }
    sandbox.run("export CLAUDE.local.md --to agents --share").expect(0, "wrote AGENTS.md");
}

#[cfg(unix)]
#[test]
fn what_is_made_from_a_private_file_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with("my.card.md", "Use tabs.\n\n@more.md\n");
    sandbox.write("more.md", "Keep it short.\n");
    sandbox
        .write(INDEX, (0..230).map(|n| format!("- Part {n} is a parser.\n")).collect::<String>());
    for file in ["more.md", INDEX] {
        fs::set_permissions(sandbox.path(file), fs::Permissions::from_mode(0o600)).unwrap();
    }
    sandbox.run("export more.md -o copy.md").expect(0, "wrote");
    sandbox.run("export my.card.md --to agents").expect(0, "wrote");
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "done");
    for file in ["copy.md", "AGENTS.md", "memory/more-notes.md"] {
        assert_eq!(sandbox.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn an_exported_rule_file_applies_when_its_source_does() {
    let sandbox = Sandbox::with("all.card.md", "# Git\n\nNever force-push to main.\n");
    sandbox.write("some.card.md", "---\npaths:\n  - \"**/*.sql\"\n---\nNever drop a table.\n");
    for (agent, target) in [
        ("cursor", ".cursor/rules/NAME.mdc"),
        ("copilot", ".github/instructions/NAME.instructions.md"),
        ("windsurf", ".windsurf/rules/NAME.md"),
        ("claude", ".claude/rules/NAME.md"),
    ] {
        for name in ["all", "some"] {
            let target = target.replace("NAME", name);
            sandbox.run(&format!("export {name}.card.md -o {target}")).expect(0, "wrote");
            sandbox.run(&format!("export {target} -o {target} --check")).expect(0, "up to date");
        }
        let arriving = sandbox.run(&format!("context --agent {agent} --print")).stdout;
        assert!(
            arriving.contains("Never force-push") && !arriving.contains("Never drop"),
            "{agent}"
        );
        sandbox.run(&format!("context --agent {agent}")).expect(0, "when a file matches **/*.sql");
    }
    sandbox.run("export some.card.md --to agents").expect(1, "AGENTS.md would always apply");
}

#[test]
fn a_rule_is_not_lost_for_having_a_tag_in_its_shadowed_copy() {
    let sandbox = Sandbox::with("CLAUDE.md", "- Never force-push to main.\n");
    sandbox.run("export CLAUDE.md --to agents").expect(0, "");
    assert!(sandbox.read("AGENTS.md").contains("[BLOCK"));
    let report = sandbox.run("context --agent claude --format json").json();
    assert_eq!(report["not_arriving"], serde_json::json!([]));
}
