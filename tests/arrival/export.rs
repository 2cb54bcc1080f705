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
