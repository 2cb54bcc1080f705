//! Each export target, proved by what `context` says of the result.

use crate::{project, reject};

const SCOPED: &str =
    "---\npaths:\n  - \"*.sql\"\n  - \"db/**/*.{ts,py}\"\n---\nName every index.\n";

#[test]
fn each_target_loads_at_the_start_or_for_the_files_that_its_source_names() {
    let all = "**/*.sql, db/**/*.ts, db/**/*.py";
    let listed = "**/*.sql, db/**/*.{ts,py}";
    for (target, agent, always, patterns) in [
        ("gemini", "gemini", "GEMINI.md", None),
        ("cursor", "cursor", ".cursor/rules/all.mdc", Some(all)),
        ("copilot", "copilot", ".github/copilot-instructions.md", Some(&all.replace(' ', ""))),
        ("windsurf", "windsurf", ".windsurf/rules/all.md", Some(all)),
        ("cline", "cline", ".clinerules/all.md", Some(listed)),
        ("kiro", "kiro", ".kiro/steering/all.md", Some(listed)),
        ("claude-rules", "claude", ".claude/rules/all.md", Some(listed)),
    ] {
        let sandbox = project(&[
            ("all.card.md", "Use tabs.\n\n@more.md\n"),
            ("more.md", "Sort imports.\n"),
            ("db.card.md", SCOPED),
        ]);
        sandbox.run(&format!("export all.card.md --to {target}")).expect(0, always);
        let scoped = sandbox.run(&format!("export db.card.md --to {target} --overwrite"));
        let context = format!("context --agent {agent}");
        match patterns {
            Some(patterns) => sandbox.run(&context).expect(0, &format!("matches {patterns}")),
            None => scoped.expect(1, "would always apply"),
        };
        let arriving = sandbox.run(&format!("{context} --print")).stdout;
        let has = |words| arriving.contains(words);
        assert!(has("Use tabs.") && has("Sort imports.") && !has("index"), "{target}: {arriving}");
    }
}

#[test]
fn a_scope_matches_the_same_files_in_another_agents_words() {
    let sandbox = project(&[
        (".cursor/rules/top.mdc", "---\ndescription: Top\nglobs: *.ts,./src/**\n---\nUse tabs.\n"),
        ("a.card.md", "---\npaths: /lib/**, docs/\n---\nUse tabs.\n"),
        ("web/CLAUDE.md", "Use tabs.\n"),
        (".clinerules", "Be brief.\n"),
    ]);
    for (export, front) in [
        (
            ".cursor/rules/top.mdc --to claude-rules",
            "paths:\n  - \"/*.ts\"\n  - \"src/**\"\ndescription: Top",
        ),
        ("a.card.md --to cline", "paths:\n  - \"lib/**\"\n  - \"**/docs/**\""),
        ("web/CLAUDE.md --to copilot", "applyTo: \"web/**\""),
    ] {
        let text = sandbox.run(&format!("export {export} -o -")).stdout;
        assert!(text.starts_with(&format!("---\n{front}\n---\n")), "{export}: {text}");
    }
    sandbox.run("export a.card.md --to cline").expect(0, ".cline/rules/a.md");
}

#[test]
fn a_card_with_carriage_returns_alone_gives_what_a_clean_one_gives() {
    let card = "---\npaths:\n  - \"lib/**\"\n---\n\n# Library\n\n- Use tabs.\n";
    let config = "[[sync]]\nsource = \"a.card.md\"\nto = [\"cursor\"]\n";
    let [clean, odd] = ["\n", "\r"].map(|end| {
        let sandbox = project(&[("a.card.md", &card.replace('\n', end)), ("memcard.toml", config)]);
        let exports = ["cursor", "copilot", "claude-rules", "codex"].map(|to| {
            let run = sandbox.run(&format!("export a.card.md --to {to} -o -"));
            (run.code, run.stdout, run.stderr)
        });
        assert_eq!(["sync", "sync --check"].map(|it| sandbox.run(it).code), [0, 0]);
        (exports, sandbox.read(".cursor/rules/a.mdc"))
    });
    assert!(clean.1.starts_with("---\nglobs: lib/**\n"), "{}", clean.1);
    assert_eq!(odd, clean);
}

#[test]
fn context_gives_the_size_of_each_section_as_it_arrives() {
    let text = "# Shop\n\n## Git\n\nRebase.\n\n<!-- for people -->\n### Tags\n\nSign.\n\n## Été\n\n```\n# no\n```\n";
    let sandbox = project(&[("CLAUDE.md", text), ("AGENTS.md", text)]);
    let rows = |agent: &str| {
        let report = sandbox.run(&format!("context --agent {agent} --format json")).json();
        let row = |it: &serde_json::Value| {
            ["title", "line", "depth", "bytes", "estimated_tokens"]
                .map(|key| it[key].to_string())
                .join(" ")
        };
        Vec::from_iter(report["sections"].as_array().unwrap().iter().map(row))
    };
    assert_eq!(
        rows("codex"),
        ["\"\" 1 0 8 2", "\"Git\" 3 0 54 14", "\"Tags\" 8 1 17 5", "\"Été\" 12 0 23 7"]
    );
    assert_eq!(rows("claude")[1], "\"Git\" 3 0 34 9");
    sandbox.run("context --agent codex").expect(0, "54 B      14 tokens  AGENTS.md:3 Git");
}

#[test]
fn a_subfolders_file_goes_to_one_that_always_applies_only_when_asked() {
    let config = "[[sync]]\nsource = \"web/AGENTS.md\"\nto = [\"gemini\"]\n";
    let sandbox = project(&[("web/AGENTS.md", "Use pnpm.\n"), ("memcard.toml", config)]);
    for command in
        ["sync", "export web/AGENTS.md --to claude", "export web/AGENTS.md -o .cursorrules"]
    {
        sandbox.run(command).expect(1, "matches web/**").expect(1, "would always apply");
    }
    sandbox.run("export web/AGENTS.md -o web/GEMINI.md").expect(0, "wrote");
    sandbox.run("sync --allow-findings").expect(0, "creates GEMINI.md");
}

#[test]
fn another_agents_file_gets_the_imports_with_their_links_and_marks() {
    let guide = "Follow [the style](style.md).\n\nSkip [the style](style.md) on Fridays.\n";
    let sandbox =
        project(&[("CLAUDE.md", "@d/guide.md\n"), ("d/guide.md", guide), ("d/style.md", "")]);
    reject(&sandbox, "d/guide.md", "Skip [the style](style.md) on Fridays.");
    for (target, text) in [
        (".cursorrules", "Follow [the style](d/style.md)."),
        ("GEMINI.md", "Follow [the style](d/style.md)."),
        (".github/copilot-instructions.md", "Follow [the style](../d/style.md)."),
        ("copy.md", "@d/guide.md"),
    ] {
        sandbox.run(&format!("export CLAUDE.md -o {target}")).expect(0, "wrote");
        assert_eq!(sandbox.read(target).trim_end(), text);
    }
}

#[test]
fn a_master_in_a_hidden_folder_is_for_the_project_and_gives_one_text_in_every_checkout() {
    let config = "[[sync]]\nsource = \".ai/AGENTS.md\"\nto = [\"gemini\"]\n";
    let sandbox = project(&[
        ("memcard.toml", config),
        (".ai/AGENTS.md", "- Take the port from [the settings](../.env).\n"),
        (".gitignore", ".env\n"),
        (".env", ""),
    ]);
    sandbox.run("sync").expect(0, "GEMINI.md");
    assert!(sandbox.read("GEMINI.md").contains("(.env)"));
    std::fs::remove_file(sandbox.path(".env")).unwrap();
    sandbox.run("sync --check").expect(0, "");
}
