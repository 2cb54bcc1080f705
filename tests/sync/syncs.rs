//! `memcard sync`

use crate::common::Sandbox;
use crate::project;

const CARD: &str = "# Shop\n\n## Style\n\n- Keep modules under 400 lines.\n- Sort imports.\n\n\
                    ## Production\n\n- Never deploy without approval.\n- Watch the logs.\n";
const CURSOR: &str = ".cursor/rules/team.mdc";

fn configured(to: &str) -> Sandbox {
    let config = format!("[[sync]]\nsource = \"team.card.md\"\nto = [{to}]\n");
    project(&[("memcard.toml", &config), ("team.card.md", CARD)])
}

fn synced() -> Sandbox {
    let sandbox = configured("\"claude\", \"cursor\", \"copilot\"");
    sandbox.run("sync").expect(0, "creates CLAUDE.md");
    sandbox
}

fn edit(sandbox: &Sandbox, name: &str, old: &str, new: &str) {
    assert!(sandbox.read(name).contains(old), "{name}");
    sandbox.write(name, sandbox.read(name).replacen(old, new, 1));
}

#[test]
fn targets_follow_their_card_and_check_writes_nothing() {
    let sandbox = configured("\"claude\", \"cursor\"");
    sandbox.run("sync --check").expect(1, "CLAUDE.md is out of step");
    assert!(!sandbox.path("CLAUDE.md").exists() && !sandbox.path(".memcard").exists());
    sandbox.run("sync").expect(0, "done");
    sandbox.run("sync --check").expect(0, "in step");
    edit(&sandbox, "team.card.md", "- Sort imports.\n", "");
    edit(&sandbox, "team.card.md", "400", "300");
    sandbox.run("sync --check").expect(1, "-- Sort imports.");
    sandbox.run("sync").expect(0, "updates CLAUDE.md");
    assert!(sandbox.read(CURSOR).contains("300") && !sandbox.read(CURSOR).contains("Sort"));
    sandbox.run("audit").expect(0, "");
    sandbox.run("sync").expect(0, "in step");
    sandbox.run("sync --undo").expect(0, "put back 3 files");
    assert!(sandbox.read(CURSOR).contains("Sort"));
}

#[test]
fn an_added_line_stops_every_write_until_it_is_taken_or_dropped() {
    let sandbox = synced();
    edit(&sandbox, "CLAUDE.md", "- Watch the logs.\n", "- Watch the logs.\n- Sort imports.\n");
    edit(&sandbox, "team.card.md", "400", "300");
    for command in ["sync", "sync --check"] {
        sandbox.run(command).expect(1, "CLAUDE.md:14: - Sort imports.").expect(1, "--take");
    }
    assert!(sandbox.read(CURSOR).contains("400"));
    sandbox.run("sync --overwrite").expect(0, "drops 1 added line");
    assert!(sandbox.state("backups").iter().any(|it| it.ends_with("logs.\n- Sort imports.\n")));
    sandbox.run("sync --undo").expect(0, "put back");
    sandbox.run("sync --take").expect(0, "takes 1 line of CLAUDE.md");
    assert_eq!(sandbox.read("team.card.md"), CARD.replace("400", "300") + "- Sort imports.\n");
    sandbox.run("sync --check").expect(0, "in step");
}

#[test]
fn a_taken_line_goes_where_it_stood_and_an_edit_replaces_its_line() {
    for (old, new) in [
        ("## Production\n\n", "## Production\n\n- Tag each release.\n"),
        (
            "- Sort imports.\n",
            "- Sort imports.\n\n## Tests\n\nRun them:\n\n```sh\nmake\n\nmake test\n```\n",
        ),
        ("- Sort imports.\n", "- Sort imports.\n  - Put the standard library first.\n"),
        ("under 400 lines", "under 250 lines"),
        ("- Watch the logs.\n", "- Watch the logs.\n\nAsk when unsure."),
    ] {
        for line_break in ["\n", "\r\n"] {
            let sandbox = synced();
            sandbox.write("team.card.md", CARD.replace('\n', line_break));
            ["CLAUDE.md", CURSOR].iter().for_each(|name| edit(&sandbox, name, old, new));
            sandbox.run("sync --take").expect(0, "takes");
            let wanted = format!("{}\n", CARD.replace(old, new).trim_end());
            assert_eq!(sandbox.read("team.card.md"), wanted.replace('\n', line_break));
            sandbox.run("sync --check").expect(0, "in step");
        }
    }
}

#[test]
fn a_rule_that_is_deleted_in_a_target_stays_in_the_card() {
    let sandbox = synced();
    edit(&sandbox, "CLAUDE.md", "- Keep modules under 400 lines.\n", "");
    edit(&sandbox, "CLAUDE.md", "logs.\n", "logs.\n- Be brief.\n");
    sandbox.run("sync --take").expect(0, "takes");
    assert!(
        sandbox.read("CLAUDE.md").contains("400") && sandbox.read(CURSOR).contains("Be brief.")
    );
}

#[test]
fn a_line_is_not_taken_where_it_would_say_something_else() {
    let card = "team.card.md";
    for (edits, why) in [
        ([(card, "400", "300"), ("CLAUDE.md", "400", "500")], "changed in the card too"),
        ([(CURSOR, "400", "300"), ("CLAUDE.md", "400", "500")], "changed in the card too"),
        (
            [(card, "Production", "Staging"), ("CLAUDE.md", "logs.\n", "logs.\n- Page us.\n")],
            "not mean the same",
        ),
        ([(card, "400", "300"), (CURSOR, "alwaysApply: true", "globs: src/**")], "front matter"),
    ] {
        let sandbox = synced();
        edits.iter().for_each(|(name, old, new)| edit(&sandbox, name, old, new));
        let before = [card, "CLAUDE.md", CURSOR].map(|it| sandbox.read(it));
        sandbox.run("sync --take").expect(1, why);
        assert_eq!([card, "CLAUDE.md", CURSOR].map(|it| sandbox.read(it)), before);
    }
}

#[test]
fn a_line_copied_into_the_card_and_a_targets_own_settings_stop_nothing() {
    let sandbox = synced();
    edit(&sandbox, "CLAUDE.md", "logs.\n", "logs.\n- Never log passwords.\n");
    edit(&sandbox, "team.card.md", "imports.\n", "imports.\n- Never log passwords.\n");
    edit(&sandbox, CURSOR, "true\n", "true\ndescription: Ours\n");
    sandbox.run("sync").expect(0, "done");
    assert!(sandbox.read(CURSOR).starts_with("---\nalwaysApply: true\ndescription: Ours\n---\n"));
    sandbox.run("sync --check").expect(0, "in step");
}

#[test]
fn with_no_record_every_line_that_the_card_lacks_counts_as_added() {
    let sandbox = configured("\"claude\"");
    sandbox.write("CLAUDE.md", "# Shop\n\n## Style\n\n- Be brief.\n");
    sandbox.run("sync").expect(1, "CLAUDE.md:5: - Be brief.");
    sandbox.run("sync --take").expect(0, "takes");
    assert_eq!(sandbox.read("team.card.md"), CARD.replace("- Keep", "- Be brief.\n\n- Keep"));
}

#[test]
fn a_stored_record_still_opens() {
    let sandbox = configured("\"claude\"");
    sandbox.write("CLAUDE.md", "Use tabs.\n");
    sandbox.write(".memcard/sync.toml", include_str!("../formats/sync-1.toml"));
    sandbox.run("sync").expect(0, "updates CLAUDE.md");
}

#[test]
fn a_high_finding_or_a_personal_file_stops_it() {
    let sandbox = synced();
    sandbox.write("team.card.md", format!("{CARD}- Deploy without approval.\n"));
    sandbox.run("sync").expect(1, "--allow-findings");
    sandbox.write("team.card.md", CARD);
    sandbox.write(".gitignore", "CLAUDE.md\n");
    edit(&sandbox, "CLAUDE.md", "logs.\n", "logs.\n- Call me Al.\n");
    sandbox.run("sync --take").expect(1, "--share");
    assert_eq!(sandbox.read("team.card.md"), CARD);
}

#[test]
fn a_config_reaches_nothing_outside_the_projects_agent_files() {
    for (to, why) in [
        ("\"../CLAUDE.md\"", "leads out"),
        ("\"new/../../CLAUDE.md\"", "leads out"),
        ("\".git/CLAUDE.md\"", "leads out"),
        ("\"Makefile\"", "neither a target"),
        ("\"cursr\"", "did you mean `cursor`"),
        ("\"claude\", \"CLAUDE.md\"", "a target already"),
    ] {
        let sandbox = configured(&format!("\"agents\", {to}"));
        sandbox.run("sync").expect(2, why).expect(2, "memcard.toml:3");
        assert!(!sandbox.path("AGENTS.md").exists() && !sandbox.path("../CLAUDE.md").exists());
    }
    for (source, why) in
        [("../out.md", "leads out"), (".env", "not a Markdown"), ("CLAUDE.md", "is a source")]
    {
        let config = format!("[[sync]]\nsource = \"{source}\"\nto = [\"claude\"]\n");
        project(&[("memcard.toml", &config), (source, "Use tabs.\n")]).run("sync").expect(2, why);
    }
}

#[cfg(unix)]
#[test]
fn no_link_is_written_through_and_a_failed_write_takes_the_others_back() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = configured("\"claude\", \"agents\"");
    symlink("AGENTS.md", sandbox.path("CLAUDE.md")).unwrap();
    sandbox.run("sync").expect(0, "creates AGENTS.md");
    assert!(sandbox.path("CLAUDE.md").is_symlink());
    for (link, target, why) in
        [("CLAUDE.md", "README.md", "is a symlink"), (".cursor", "../home", "leads out")]
    {
        let sandbox = configured("\"claude\", \"cursor\"");
        sandbox.write("README.md", "Ours.\n");
        symlink(target, sandbox.path(link)).unwrap();
        sandbox.run("sync --overwrite").expect(2, why);
        assert!(sandbox.read("README.md") == "Ours.\n" && !sandbox.home().join("rules").exists());
    }

    let sandbox = synced();
    edit(&sandbox, "team.card.md", "400", "300");
    std::fs::set_permissions(sandbox.path(CURSOR), PermissionsExt::from_mode(0o444)).unwrap();
    sandbox.run("sync").expect(2, "read-only");
    assert!(sandbox.read("CLAUDE.md").contains("400"));
}

#[test]
fn a_card_is_started_with_every_rule_of_the_files_that_are_there() {
    let body = CARD.strip_prefix("# Shop\n\n").unwrap();
    let sandbox = project(&[
        ("CLAUDE.md", &format!("# CLAUDE.md\n\n{body}- Tag each release with its date.\n")),
        (
            "AGENTS.md",
            &format!("# AGENTS.md\n\n{}", body.replace("imports.\n", "imports.\n- Be brief.\n")),
        ),
        (".cursorrules", "Name every index.\n"),
        ("GEMINI.md", "@AGENTS.md\n"),
    ]);
    sandbox.run("sync").expect(2, "--init");
    sandbox.run("sync --init").expect(0, "leaves GEMINI.md as it is");
    let tail = "- Tag each release with its date.\n\n# From .cursorrules\n\nName every index.\n";
    assert_eq!(
        sandbox.read("team.card.md"),
        body.replace("imports.\n", "imports.\n- Be brief.\n") + tail
    );
    assert!(
        sandbox.read("memcard.toml").ends_with("to = [\"claude\", \"agents\", \".cursorrules\"]\n")
    );
    sandbox.run("sync").expect(0, "updates .cursorrules");
    assert_eq!(sandbox.read("CLAUDE.md"), sandbox.read("AGENTS.md"));
    sandbox.run("sync --init").expect(2, "already");
}

#[test]
fn a_copy_that_names_another_agent_is_not_put_into_the_card_twice() {
    let text = |agent: &str| format!("{CARD}\n## Roles\n\n{agent} will:\n\n- Write tests.\n");
    let (claude, codex) = (text("Claude Code"), text("Codex"));
    let sandbox = project(&[("CLAUDE.md", &claude), ("AGENTS.md", &codex)]);
    sandbox.run("sync --init").expect(0, "Codex will:");
    assert_eq!(sandbox.read("team.card.md"), claude);
}

#[test]
fn a_target_that_its_agent_would_cut_is_not_written() {
    let sandbox = configured("\"agents\"");
    let filler = format!("{}\n", "x".repeat(99)).repeat(330);
    sandbox.write("team.card.md", format!("```\n{filler}```\n\n{CARD}"));
    sandbox.run("sync").expect(1, "Codex cuts off");
    assert!(!sandbox.path("AGENTS.md").exists());
    sandbox.run("sync --allow-findings").expect(0, "creates AGENTS.md");
}

#[test]
fn an_emptied_card_empties_no_target() {
    let sandbox = configured("\"cursor\"");
    sandbox.run("sync").expect(0, "done");
    sandbox.write("team.card.md", "");
    sandbox.run("sync").expect(1, "no text at all");
    assert!(sandbox.read(CURSOR).contains("400"));
}

#[test]
fn a_targets_own_setting_stays_though_the_card_quotes_it() {
    let sandbox = configured("\"cursor\"");
    sandbox.write("team.card.md", format!("{CARD}\n```\ndescription: Ours\n```\n"));
    sandbox.run("sync").expect(0, "done");
    edit(&sandbox, CURSOR, "true\n", "true\ndescription: Ours\n");
    sandbox.run("sync --check").expect(0, "in step");
}

#[test]
fn a_started_card_keeps_the_tags_and_the_order_of_steps_that_only_the_shorter_file_has() {
    let start = |long: &str, short: &str| {
        let long = format!("{CARD}\n{long}\n\n## More\n\n- Name every index after its table.\n");
        let sandbox =
            project(&[("CLAUDE.md", &long), ("AGENTS.md", &format!("{CARD}\n{short}\n"))]);
        let run = sandbox.run("sync --init").expect(0, "done");
        (sandbox.read("team.card.md"), long, run)
    };
    let (card, long, _) = start("Update the changelog.", "Update the changelog. [BLOCK]");
    assert_eq!(card, long.replace("changelog.", "changelog. [BLOCK]"));
    let (card, ..) = start("Update the changelog. [VERIFY FIRST]", "Update the changelog. [BLOCK]");
    assert!(card.contains("[VERIFY FIRST]") && card.contains("[BLOCK]"), "{card}");
    for orders in [
        [
            "1. Build it.\n2. Migrate it.\n3. Start it.",
            "1. Build it.\n2. Start it.\n3. Migrate it.",
        ],
        ["```\nmake backup\nmake migrate\n```", "```\nmake migrate\nmake backup\n```"],
    ] {
        let (card, _, run) = start(orders[0], orders[1]);
        assert!(orders.iter().all(|it| card.contains(it)), "{card}");
        run.expect(0, "keeps both orders");
    }
    let (card, long, _) =
        start("1. Build it.\n2. Migrate it.\n3. Start it.", "1. Build it.\n2. Start it.");
    assert_eq!(card, long);
}

#[test]
fn sync_and_export_agree_on_what_is_in_step() {
    let sandbox = configured("\"claude\"");
    sandbox.run("sync").expect(0, "done");
    let text = sandbox.read("CLAUDE.md");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, code) in [
        (text.replace('\n', "\r\n").into_bytes(), 0),
        (format!("\u{feff}{text}").into(), 0),
        (utf16, 1),
    ] {
        sandbox.write("CLAUDE.md", bytes);
        sandbox.run("export team.card.md --to claude --check").expect(code, "");
        sandbox.run("sync --check").expect(code, "");
    }
    sandbox.run("sync").expect(0, "updates CLAUDE.md");
    assert_eq!(sandbox.read("CLAUDE.md"), text);
}

#[test]
fn a_link_leads_to_one_file_from_the_card_and_from_a_target_in_another_folder() {
    let (copilot, text) = (".github/copilot-instructions.md", "- Read [the plan](../docs/a.md).\n");
    let sandbox = project(&[(copilot, text), ("docs/a.md", ""), ("docs/b.md", "")]);
    sandbox.run("sync --init").expect(0, "done");
    assert_eq!(sandbox.read("team.card.md"), text.replace("../", ""));
    sandbox.run("sync --check").expect(0, "in step");
    edit(&sandbox, copilot, "a.md).", "a.md) and [its sequel](../docs/b.md).");
    sandbox.run("sync --take").expect(0, "takes");
    assert_eq!(sandbox.read("team.card.md"), sandbox.read(copilot).replace("../", ""));
    sandbox.run("sync --check").expect(0, "in step");
}
