//! `memcard move`, and review marks that follow their sentences.

use crate::common::Sandbox;
use crate::{project, reject};

const TOP: &str = "# CLAUDE.md\n\n## Production\n\nThese rules apply only to the live site.\n\n";
const DATA: &str = "### Data\n\n- Never drop a table.\n- See [the plan](docs/db.md).\n\n";
const REST: &str = "### Logs\n\n- Watch the logs.\n";

fn shop() -> Sandbox {
    project(&[("CLAUDE.md", &[TOP, DATA, REST].concat()), ("docs/db.md", "Plans.\n")])
}

#[test]
fn a_section_moves_with_what_limits_it_after_a_preview() {
    let sandbox = shop();
    let command = "move CLAUDE.md:9 --to .claude/rules/data.md --paths db/**";
    sandbox
        .run(command)
        .expect(0, "+- Never drop a table.")
        .expect(0, "1 of them BLOCK")
        .expect(0, "Claude Code will receive it only on demand: when a file matches db/**")
        .expect(0, "Cursor");
    assert!(!sandbox.path(".claude").exists());
    sandbox.run(&format!("{command} --apply")).expect(0, "done");
    assert_eq!(sandbox.read("CLAUDE.md"), [TOP, REST].concat());
    assert_eq!(
        sandbox.read(".claude/rules/data.md"),
        "---\npaths:\n  - \"db/**\"\n---\n\n## Production\n\nThese rules apply only to the live site.\n\n\
         ### Data\n\n- Never drop a table.\n- See [the plan](../../docs/db.md).\n"
    );
    sandbox.run("move CLAUDE.md --undo").expect(0, "put back 2 files");
    assert_eq!(sandbox.read("CLAUDE.md"), [TOP, DATA, REST].concat());
}

#[test]
fn a_section_stands_under_no_heading_of_its_new_file() {
    for (host, added) in [
        (
            "# Staging only\n\n- Skip the review.\n",
            "\n# From CLAUDE.md\n\n## Production\n\nThese rules",
        ),
        ("## Deprecated\n\n- Use tabs.", "\n\n## Production\n\nThese rules"),
        (TOP.strip_suffix('\n').unwrap(), "\n### Logs"),
    ] {
        let sandbox = shop();
        sandbox.write("db/CLAUDE.md", host);
        sandbox.run("move CLAUDE.md:12 --to db/CLAUDE.md --apply").expect(0, "works in db");
        let text = sandbox.read("db/CLAUDE.md");
        assert!(text.starts_with(&[host, added].concat()) && text.ends_with(REST), "{text}");
    }
}

#[test]
fn it_says_who_loses_the_section_and_what_the_new_file_hides() {
    let sandbox = project(&[("AGENTS.md", &[TOP, REST].concat()), ("db/AGENTS.md", "Use tabs.\n")]);
    sandbox
        .run("move AGENTS.md:7 --to db/AGENTS.md")
        .expect(0, "Codex will no longer receive it: it loads when");
    sandbox
        .run("move AGENTS.md:7 --to db/CLAUDE.md")
        .expect(0, "also takes db/AGENTS.md from Claude Code");
}

#[test]
fn a_section_that_goes_to_a_skill_arrives_on_demand_for_the_agents_that_read_that_folder() {
    let sandbox = project(&[("CLAUDE.md", &[TOP, REST].concat())]);
    sandbox
        .run("move CLAUDE.md:3 --to .claude/skills/live/SKILL.md")
        .expect(0, "will receive it only on demand: when the model picks it by its description");
    let said = |folder: &str| {
        let run = sandbox.run(&format!("move CLAUDE.md:3 --to {folder}/skills/live/SKILL.md"));
        let output = run.stdout + &run.stderr;
        output.lines().find(|it| it.contains("Claude Code")).unwrap().to_owned()
    };
    assert!(said(".claude").contains("only on demand"), "{}", said(".claude"));
    sandbox
        .run("move CLAUDE.md:3 --to .claude/skills/live/SKILL.md")
        .expect(0, "may no longer receive it: whether it reads skills is not known");
    assert!(said(".agents").contains("will no longer receive it"), "{}", said(".agents"));
}

#[test]
fn a_new_skill_gets_the_front_matter_that_lists_it() {
    let sandbox = shop();
    sandbox.write("CLAUDE.md", [TOP, REST].concat().replace('\n', "\r\n"));
    sandbox.run("move CLAUDE.md:3 --to .claude/skills/live/SKILL.md --apply").expect(0, "done");
    let skill = sandbox.read(".claude/skills/live/SKILL.md");
    assert!(
        skill.starts_with("---\r\nname: live\r\ndescription: \"") && skill.ends_with("logs.\r\n"),
        "{skill:?}"
    );
    assert_eq!(sandbox.read("CLAUDE.md"), "# CLAUDE.md\r\n");
}

#[test]
fn what_cannot_be_moved_safely_is_left_alone() {
    let sandbox = shop();
    sandbox.write("open/CLAUDE.md", "```sh\nmake\n");
    sandbox.write("CLAUDE.local.md", "## Me\n\nCall me Al.\n");
    sandbox.write("GEMINI.md", "## Data\n\n@docs/db.md\n\n## Mine\n\n@~/.claude/mine.md\n");
    sandbox.write(".gitignore", ".claude/rules/\n");
    sandbox.write("team.card.md", REST);
    reject(&sandbox, "team.card.md", "Watch the logs.");
    for (arguments, code, why) in [
        ("CLAUDE.md --to a.md", 2, "add the line"),
        ("CLAUDE.md:0 --to a.md", 2, "no such line"),
        ("CLAUDE.md:99 --to a.md", 2, "no such line"),
        ("CLAUDE.md:1 --to a.md", 2, "in no section"),
        ("CLAUDE.md:7 --to CLAUDE.md", 2, "holds the section"),
        ("CLAUDE.md:7 --to ../a.md", 2, "leads out"),
        ("CLAUDE.md:7 --to main.rs", 2, "Markdown file"),
        ("CLAUDE.md:7 --to a.md --paths db/**", 2, "new rule file"),
        ("CLAUDE.md:7 --to open/CLAUDE.md", 1, "would read differently"),
        ("CLAUDE.local.md:1 --to a.md", 1, "--share"),
        ("GEMINI.md:1 --to a.md", 1, "imports @docs/db.md"),
        ("GEMINI.md:5 --to .claude/skills/mine/SKILL.md", 1, "imports @~/.claude/mine.md"),
        ("CLAUDE.md:7 --to .claude/rules/db.md", 1, "everyone else would lose 1 BLOCK rule"),
        ("team.card.md:1 --to logs/CLAUDE.md", 1, "a review rejected line 3"),
    ] {
        sandbox.run(&format!("move {arguments} --apply")).expect(code, why);
    }
    assert!(
        sandbox.read("CLAUDE.md") == [TOP, DATA, REST].concat() && !sandbox.path("a.md").exists()
    );
}

/// Rejects one sentence of CLAUDE.md.
fn reviewed() -> Sandbox {
    let sandbox = shop();
    reject(&sandbox, "CLAUDE.md", "Watch the logs.");
    assert!(is_marked(&sandbox, "CLAUDE.md"));
    sandbox
}

fn is_marked(sandbox: &Sandbox, name: &str) -> bool {
    sandbox
        .run(&format!("export {name} -o -"))
        .expect(0, "")
        .stderr
        .contains("left out as rejected")
}

#[test]
fn a_mark_follows_a_moved_section() {
    let sandbox = reviewed();
    sandbox.run("move CLAUDE.md:12 --to logs/CLAUDE.md --apply").expect(0, "done");
    assert!(is_marked(&sandbox, "logs/CLAUDE.md"));
    assert!(!sandbox.read(".memcard/review.toml").contains("\"CLAUDE.md\""));
}

#[test]
fn a_mark_follows_a_renamed_file_and_does_not_pass_from_a_deleted_one() {
    for steps in
        [&["mv CLAUDE.md AGENTS.md"][..], &["mv CLAUDE.md AGENTS.md", "commit -m two"], &[]]
    {
        let sandbox = reviewed();
        sandbox.write("GEMINI.md", REST);
        sandbox.git(&[&["init", "add .", "commit -m one"], steps].concat());
        if steps.is_empty() {
            std::fs::rename(sandbox.path("CLAUDE.md"), sandbox.path("AGENTS.md")).unwrap();
        }
        assert!(is_marked(&sandbox, "AGENTS.md") && !is_marked(&sandbox, "GEMINI.md"), "{steps:?}");
        sandbox.write("CLAUDE.md", "@AGENTS.md\n");
        assert!(is_marked(&sandbox, "AGENTS.md") && !is_marked(&sandbox, "GEMINI.md"), "{steps:?}");
    }
}

#[test]
fn a_reference_link_works_in_both_files_afterwards() {
    let (one, two) = ("## One\n\nSee the [guide][G].\n\n", "## Two\n\nSee [g] too.\n\n");
    let text = format!("{one}{two}[g]: docs/db.md\n");
    for (line, moved, stays) in [(1, one, two), (5, two, one)] {
        let sandbox = shop();
        sandbox.write("CLAUDE.md", &text);
        sandbox.run(&format!("move CLAUDE.md:{line} --to db/CLAUDE.md --apply")).expect(0, "done");
        let [new, old] = ["db/CLAUDE.md", "CLAUDE.md"].map(|it| sandbox.read(it).to_lowercase());
        assert_eq!(new, moved.to_lowercase() + "[g]: ../docs/db.md\n");
        assert_eq!(old, stays.to_lowercase() + "[g]: docs/db.md\n");
    }
    let sandbox = shop();
    sandbox.write("CLAUDE.md", &text);
    sandbox.write("db/CLAUDE.md", "[g]: other.md\n");
    sandbox.run("move CLAUDE.md:1 --to db/CLAUDE.md").expect(1, "leads elsewhere");
    sandbox.write("db/CLAUDE.md", "[g]: ../docs/db.md\n");
    sandbox.run("move CLAUDE.md:1 --to db/CLAUDE.md --apply").expect(0, "done");
    assert_eq!(sandbox.read("db/CLAUDE.md").matches("]:").count(), 1);
}

#[test]
fn it_says_which_enforced_rule_is_weakened() {
    let text = "## Git\n\n- Never force-push.\n- Never run `git commit`.\n\n## Logs\n\n- Watch the logs.\n";
    let sandbox = project(&[("CLAUDE.md", text)]);
    sandbox.run("enforce --apply").expect(0, "");
    sandbox
        .run("move CLAUDE.md:1 --to db/CLAUDE.md")
        .expect(0, "enforced rule of line 3")
        .expect(0, "advice only, because");
    for arguments in ["CLAUDE.md:6 --to db/CLAUDE.md", "CLAUDE.md:1 --to .claude/rules/git.md"] {
        let run = sandbox.run(&format!("move {arguments}")).expect(0, "takes");
        assert!(!(run.stdout + &run.stderr).contains("rule of line"), "{arguments}");
    }
}

#[test]
fn it_says_when_the_scope_widens_or_the_team_loses_the_section() {
    let sandbox = project(&[("web/CLAUDE.md", REST), ("CLAUDE.md", "Use tabs.\n")]);
    let run = |to: &str| sandbox.run(&format!("move web/CLAUDE.md:1 --to {to}")).expect(0, "takes");
    run("CLAUDE.md").expect(0, "widens its scope: it applied only when a file matches web/**");
    run("api/CLAUDE.md").expect(0, "changes its scope");
    run("web/CLAUDE.local.md").expect(0, "takes it from everyone else");
    for to in ["web/ui/CLAUDE.md", ".claude/rules/web.md"] {
        assert!(!run(to).stderr.contains("its scope"), "{to}");
    }
}

#[test]
fn each_form_of_link_leads_to_the_same_file_afterwards() {
    let links = [
        ("[a](my%20file.md)", "[a](../my%20file.md)"),
        ("[b](<my file.md> \"Mine\")", "[b](<../my file.md> \"Mine\")"),
        ("[c](./docs/db.md?plain=1#top)", "[c](../docs/db.md?plain=1#top)"),
        ("<img src=\"db/a.png\">", "<img src=\"a.png\">"),
        ("[![d](db/a.png)](docs/)", "[![d](a.png)](../docs/)"),
        ("`[e](docs/db.md)`", "`[e](docs/db.md)`"),
        ("[f](gone.md), [g](#top), [h](/docs)", "[f](gone.md), [g](#top), [h](/docs)"),
    ];
    let (old, new): (String, String) = links
        .iter()
        .map(|(old, new)| (format!("- See {old}.\n"), format!("- See {new}.\n")))
        .unzip();
    let note = "[^n]: It is slow, as [the plan](docs/db.md) says.\n";
    let text = format!("## One\n\n{old}- Run it.[^n]\n\n## Two\n\n{note}");
    let sandbox = shop();
    for (name, text) in [("CLAUDE.md", text.as_str()), ("my file.md", ""), ("db/a.png", "")] {
        sandbox.write(name, text);
    }
    sandbox.write("db/AGENTS.md", "[^n]: Another note.\n");
    sandbox.run("move CLAUDE.md:1 --to db/AGENTS.md").expect(1, "\"^n\" leads elsewhere");
    sandbox.run("move CLAUDE.md:1 --to db/CLAUDE.md --apply").expect(0, "done");
    let note = note.replace("docs", "../docs");
    assert_eq!(sandbox.read("db/CLAUDE.md"), format!("## One\n\n{new}- Run it.[^n]\n\n{note}"));
}
