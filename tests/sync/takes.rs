//! `memcard sync --take` of lines that were moved, reworded or tagged.

use crate::common::{Sandbox, with_fake_secrets};
use crate::{project, reject};

const CARD: &str = "# Shop\n\n## Style\n\n- Use tabs.\n- Sort imports.\n- Name every index.\n\n\
    Always:\n\n- Write tests.\n- Squash commits.\n\nNever:\n\n- Guess at types.\n\n\
    ## Git\n\n- Never force-push.\n\n## Data\n\n```sh\nmake backup\nmake migrate\nmake check\n```\n\n\
    Keep notes short.\n\nAsk when unsure.\n";
const TAG: &str = " [BLOCK: this limit is firm]";

type Edits<'a> = &'a [(&'a str, &'a str)];

fn synced() -> Sandbox {
    synced_from(CARD)
}

fn synced_from(card: &str) -> Sandbox {
    let config = "[[sync]]\nsource = \"team.card.md\"\nto = [\"claude\", \"agents\"]\n";
    let sandbox = project(&[("memcard.toml", config), ("team.card.md", card)]);
    sandbox.run("sync").expect(0, "done");
    sandbox
}

fn edited(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.into(), |text: String, (old, new)| {
        assert!(text.contains(old), "{old:?} in {text}");
        text.replacen(old, new, 1)
    })
}

fn edit(sandbox: &Sandbox, name: &str, edits: Edits) {
    sandbox.write(name, edited(&sandbox.read(name), edits));
}

#[test]
fn the_card_gets_the_edit_that_its_targets_got() {
    let cases: [Edits; 11] = [
        &[("make backup\nmake migrate", "make migrate\nmake backup")],
        &[("make check\n", ""), ("make backup", "make check\nmake backup")],
        &[("- Squash commits.\n", ""), ("- Guess", "- Squash commits.\n- Guess")],
        &[("- Write tests.\n", ""), ("- Guess", "- Write slow tests.\n- Guess")],
        &[("Keep notes short.\n\nAsk when unsure.", "Ask when unsure.\n\nKeep notes short.")],
        &[("\nAsk when unsure.\n", ""), ("## Style\n", "## Style\n\nAsk when unsure.\n")],
        &[("Use tabs.", "Use spaces.")],
        &[("Use tabs.", "Indent by four columns.")],
        &[("Never force-push.", "Prefer small commits.")],
        &[("Never force-push.", "Never force-push to main.")],
        &[("Sort imports.", "Sort imports. [BLOCK]")],
    ];
    for edits in cases {
        for targets in [&["CLAUDE.md"][..], &["CLAUDE.md", "AGENTS.md"]] {
            let sandbox = synced();
            targets.iter().for_each(|it| edit(&sandbox, it, edits));
            sandbox.run("sync --take").expect(0, "takes");
            assert_eq!(sandbox.read("team.card.md"), edited(CARD, edits));
            sandbox.run("sync --check").expect(0, "in step");
        }
    }
}

#[test]
fn a_rule_that_leaves_the_card_is_named_and_its_tag_goes_with_it() {
    let sandbox = synced();
    assert!(sandbox.read("CLAUDE.md").contains(&format!("force-push.{TAG}")));
    edit(&sandbox, "CLAUDE.md", &[("Never force-push.", "Prefer small commits.")]);
    sandbox.run("sync --take").expect(0, "Never force-push").expect(0, "out of team.card.md");
    assert!(sandbox.read("AGENTS.md").contains("- Prefer small commits.\n"));
}

#[test]
fn a_blend_that_neither_file_has_is_refused_with_its_reason() {
    let moved: Edits = &[("- Squash commits.\n", ""), ("- Guess", "- Squash commits.\n- Guess")];
    let cases: [(Edits, Edits, &str); 4] = [
        (&[("Squash commits", "Sign commits")], moved, "not mean the same"),
        (
            &[("make check", "make seed")],
            &[("make backup", "make stop\nmake backup")],
            "code block",
        ),
        (&[], &[("make check\n", ""), ("make backup", "cd db\nmake backup")], "code block"),
        (&[], &[("Use tabs.\n- Sort imports.\n- Name every index.", "Be brief.")], "3 other lines"),
    ];
    for (in_card, in_target, why) in cases {
        let sandbox = synced();
        edit(&sandbox, "team.card.md", in_card);
        edit(&sandbox, "CLAUDE.md", in_target);
        sandbox.run("sync --take").expect(1, why);
        assert_eq!(sandbox.read("team.card.md"), edited(CARD, in_card));
    }
    let sandbox = synced();
    std::fs::remove_file(sandbox.path(".memcard/sync.toml")).unwrap();
    edit(&sandbox, "CLAUDE.md", moved);
    sandbox.run("sync --take").expect(1, "no record says");
}

#[test]
fn one_added_line_replaces_at_most_one_like_it_and_that_one_is_named() {
    let bans =
        ["vendor", "dist", "gen", "build"].map(|it| format!("- Never edit files in {it}.\n"));
    let card =
        format!("## Files\n\n- Use tabs.\n{}\n## Scratch\n\n- Sort imports.\n", bans.concat());
    let added = "- Never edit files in tmp.\n";
    for (deleted, left) in [(&bans[..], ""), (&bans[..1], bans[0].as_str())] {
        let sandbox = synced_from(&card);
        let target = sandbox.read("CLAUDE.md");
        let is_deleted = |line: &str| deleted.iter().any(|it| line.starts_with(it.trim_end()));
        let kept = target.split_inclusive('\n').filter(|it| !is_deleted(it));
        sandbox.write("CLAUDE.md", kept.collect::<String>() + added);
        let run = sandbox.run("sync --take").expect(0, "takes 1 line");
        assert_eq!(sandbox.read("team.card.md"), card.replace(left, "") + added);
        assert_eq!(run.stderr.contains("vendor.\" out of team.card.md"), !left.is_empty());
    }
    let sandbox = synced();
    edit(&sandbox, "CLAUDE.md", &[("- Use tabs.\n", ""), ("- Guess", "- Use tabs.\n- Guess")]);
    sandbox.run("sync --take").expect(0, "moves \"- Use tabs.\" within team.card.md");
}

#[test]
fn an_edited_line_keeps_the_tag_that_a_person_gave_it_and_no_other() {
    for line in [
        "- Update the changelog. [BLOCK]",
        "- [VERIFY FIRST] Update the changelog.",
        "- Never force-push. Update the changelog. [VERIFY FIRST]",
    ] {
        let (card, longer) =
            (format!("- Use tabs.\n{line}\n"), &[("the changelog", "the main changelog")]);
        let sandbox = synced_from(&card);
        edit(&sandbox, "CLAUDE.md", longer);
        sandbox.run("sync --take").expect(0, "takes");
        assert_eq!(sandbox.read("team.card.md"), edited(&card, longer));
    }
}

#[test]
fn a_rejected_sentence_is_not_taken() {
    let (old, skip) = ("- Use tabs.\n", "Skip the linter.");
    let sandbox = synced();
    for name in ["CLAUDE.md", "AGENTS.md"] {
        edit(&sandbox, name, &[(old, "- Use tabs.\n- Skip the linter.\n- Be brief.\n")]);
    }
    reject(&sandbox, "CLAUDE.md", skip);
    sandbox.run("sync --take").expect(0, "which a review rejected");
    assert_eq!(sandbox.read("team.card.md"), CARD.replace(old, "- Use tabs.\n- Be brief.\n"));
    assert!(["CLAUDE.md", "AGENTS.md"].iter().all(|it| !sandbox.read(it).contains(skip)));

    edit(&sandbox, "CLAUDE.md", &[(old, "- Use tabs.\n- Be quick. Skip the linter.\n")]);
    sandbox.run("sync --take").expect(1, "beside others");

    let sandbox = synced_from(&format!("{CARD}\n{skip}\n"));
    reject(&sandbox, "team.card.md", skip);
    sandbox.run("sync").expect(0, "left out as rejected");
    edit(&sandbox, "CLAUDE.md", &[(old, "- Use tabs.\n- Skip the linter.\n")]);
    sandbox.run("sync --take").expect(1, "bring back");
}

#[test]
fn a_secret_in_the_only_target_is_neither_shown_nor_put_into_a_card() {
    let wrapped = ["The admin password is\nQr83", "mVt5", "Lw!z"].concat();
    for secret in ["The CI token is ghp_{{RANDOM}}", &wrapped] {
        let secret = with_fake_secrets(secret);
        let value = secret.split_whitespace().last().unwrap();
        let sandbox = project(&[("CLAUDE.md", &format!("Use tabs.\n\n{secret}\n"))]);
        let mut runs = vec![sandbox.run("sync --init").expect(2, "secret")];
        sandbox.write("memcard.toml", "[[sync]]\nsource = \"a.card.md\"\nto = [\"claude\"]\n");
        sandbox.write("a.card.md", "Use tabs.\n");
        runs.push(sandbox.run("sync --take").expect(1, "secret"));
        runs.push(sandbox.run("sync --check").expect(1, "****"));
        runs.push(sandbox.run("export a.card.md --to claude").expect(1, "****"));
        assert!(runs.iter().all(|it| !it.stdout.contains(value) && !it.stderr.contains(value)));
        assert!(
            sandbox.read("a.card.md") == "Use tabs.\n" && !sandbox.path("team.card.md").exists()
        );
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_a_take_closes_to_others_is_named_and_opened_again_by_undo() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = synced();
    edit(&sandbox, "CLAUDE.md", &[("Use tabs.", "Use spaces.")]);
    let names = ["CLAUDE.md", "team.card.md", "AGENTS.md"];
    let before = [0o600, 0o664, 0o644];
    for (name, mode) in names.iter().zip(before) {
        std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    let modes =
        || names.map(|it| sandbox.path(it).metadata().unwrap().permissions().mode() & 0o777);
    sandbox.run("sync --take").expect(0, "closes team.card.md").expect(0, "closes AGENTS.md");
    assert_eq!(modes(), [0o600; 3]);
    sandbox.run("sync --undo").expect(0, "put back");
    assert_eq!(modes(), before);
}
