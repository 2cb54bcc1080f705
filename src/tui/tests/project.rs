//! The project screen, the review of changes and the previews.

use crossterm::event::MouseButton;

use super::*;
use crate::store::ReviewFile;

const RULES: &str = "# Shop\n\n## Releases\n\n- Never deploy without approval.\n- Never force-push.\n\n## Style\n\n- Use tabs.\n";
const MEMORY: &str = "home/.claude/CLAUDE.md";

/// The project is `shop`, beside the user's `home`.
fn project(files: &[(&str, &str)]) -> Ui {
    let folder = tempfile::tempdir().unwrap();
    let top = crate::document::real_path(folder.path());
    let (root, home) = (top.join("shop"), top.join("home"));
    fs::create_dir_all(root.join(".git")).unwrap();
    for (name, text) in files {
        let path = if name.starts_with("home/") { top.join(name) } else { root.join(name) };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let user =
        UserFolders { state: Some(home.join("state")), home: Some(home), ..UserFolders::default() };
    let settings = Settings::load(Project { root: root.clone() }, &user, Some("terminal")).unwrap();
    let app = App::new(Start::Project, settings, mpsc::channel().0).unwrap();
    let mut ui = Ui { app, size: (100, 24), file: root.join("CLAUDE.md"), _folder: folder };
    ui.draw();
    ui
}

impl Ui {
    fn path(&self, name: &str) -> PathBuf {
        self.file.with_file_name(if name.starts_with("home/") { ".." } else { "." }).join(name)
    }

    fn write(&mut self, name: &str, text: &str) -> &mut Self {
        fs::write(self.path(name), text).unwrap();
        self.app.disk_changed(&[]);
        self.draw();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} is in\n{screen}");
        self
    }
}

fn conflicted() -> Ui {
    project(&[
        ("CLAUDE.md", RULES),
        (".claude/rules/ship.md", "# Shipping\n\nAuto-deploy the moment tests pass.\n"),
        ("a.card.md", "Be brief.\n"),
    ])
}

#[test]
fn it_shows_files_agents_enforcement_and_findings() {
    let mut ui = conflicted();
    ui.shows("NEEDS REVIEW").shows("Files 3").shows("a.card.md").shows("0/3").shows("all arrives");
    ui.shows("0 of 2 BLOCK rules enforced").shows("conflict").shows(".claude/rules/ship.md:3");
    ui.press("shift-tab enter").shows("What Claude Code loads").shows("loaded");
}

#[test]
fn an_agent_loses_a_file_that_is_hidden_from_it_but_not_one_that_is_anothers() {
    let mut ui = project(&[("CLAUDE.md", RULES), ("AGENTS.md", "Be brief.\n")]);
    let screen = ui.screen();
    let row = |agent: &str| screen.lines().find(|it| it.contains(agent)).unwrap();
    assert!(
        row("  claude").contains("1 rule lost") && row("  codex").contains("all arrives"),
        "{screen}"
    );
    ui.press("shift-tab j").shows("It does not get 3 rules");
}

#[test]
fn a_finding_opens_at_its_line_and_going_back_finds_it_still_chosen() {
    let mut ui = conflicted();
    ui.press("/").type_text("unguarded").press("enter tab").shows("Files 1").lacks("a.card.md");
    assert_eq!(ui.press("enter").line(), 3);
    assert!(ui.session().document.path.ends_with("ship.md"));
    ui.press("esc").shows("> high").shows("/unguarded").press("esc").shows("a.card.md");
    assert_eq!(ui.app.cx.exit, None);
}

#[test]
fn it_follows_the_disk_and_a_double_click_opens_a_file() {
    let mut ui = conflicted();
    ui.write(".claude/rules/ship.md", "Write short release notes.\n")
        .lacks("NEEDS REVIEW")
        .shows("●");
    let click = MouseEventKind::Down(MouseButton::Left);
    ui.app.handle(mouse_event(click, 5, 2));
    ui.point(click, 5, 2);
    assert!(ui.session().document.path.ends_with("ship.md"));
}

#[test]
fn what_cannot_be_checked_is_listed_and_is_no_pass() {
    let mut ui = project(&[("CLAUDE.md", "Use tabs.\n"), ("AGENTS.md", "\0\0\0")]);
    ui.shows("2 unchecked").lacks("NOTHING FOUND");
    ui.write("memcard.toml", "not toml")
        .shows("None could be checked")
        .press("c")
        .shows("is not known");
}

#[test]
fn a_days_changes_come_riskiest_first_and_each_is_decided_with_a_key() {
    let mut ui = project(&[("CLAUDE.md", RULES), (MEMORY, "- Be brief.\n")]);
    ui.press("c").shows("No change waits").press("esc");
    let edited = RULES
        .replace("Never deploy", "Deploy")
        .replace("- Use tabs.\n", "- Use tabs.\n- Sort imports.\n");
    ui.write("CLAUDE.md", &edited).write(MEMORY, "- Be brief.\n- Push your branch daily.\n");
    ui.shows("3 changes to review")
        .press("c")
        .shows("> risky weakened")
        .shows("~/.claude/CLAUDE.md:2");
    let screen = ui.screen();
    assert!(
        screen
            .lines()
            .any(|it| it.contains("- Never deploy without") && it.contains("- Deploy without")),
        "{screen}"
    );

    ui.press("v").shows("Reverted in CLAUDE.md").shows("> check added");
    assert_eq!(ui.read("CLAUDE.md"), format!("{RULES}- Sort imports.\n"));
    assert_eq!(ui.press("u").shows("> risky").read("CLAUDE.md"), edited);
    ui.press("v r").shows("the agent still reads it").press("A enter").shows("No change waits");
    ui.press("esc").lacks("to review").shows("1/4");
}

#[test]
fn a_change_that_conflicts_with_another_file_says_so() {
    let mut ui = project(&[("CLAUDE.md", RULES), (".claude/rules/style.md", "Be brief.\n")]);
    ui.write(".claude/rules/style.md", "Be brief.\n\nNever use tabs.\n")
        .press("c")
        .shows("Conflict with");
}

#[test]
fn what_a_person_saves_in_memcard_is_not_put_up_for_review() {
    let mut ui = project(&[("CLAUDE.md", "Use tabs.\n")]);
    ui.press("enter i")
        .type_text("Be brief. ")
        .press("ctrl-s esc p")
        .shows("0/2")
        .lacks("to review");
}

#[test]
fn enforcing_is_previewed_applied_and_taken_back() {
    let mut ui = project(&[("CLAUDE.md", RULES)]);
    ui.size = (120, 40);
    let settings = ui.path(".claude/settings.json");
    assert!(!ui.press("E").shows("Bash(npm run deploy *)").press("c").path(".claude").exists());
    ui.press("E a").lacks("0 of 2 BLOCK");
    assert!(settings.exists());
    ui.press("u").shows("0 of 2 BLOCK");
    assert!(!settings.exists());
}

#[test]
fn a_section_is_moved_to_a_rule_file_after_a_preview() {
    let mut ui = project(&[("CLAUDE.md", RULES)]);
    ui.size = (120, 40);
    ui.press("m j enter").shows(".claude/rules/style.md").press("enter").type_text("src/**");
    assert_eq!(ui.press("enter").shows("-- Use tabs.").read("CLAUDE.md"), RULES);
    ui.press("a").shows("Files 2").lacks("to review");
    assert!(
        ui.read(".claude/rules/style.md").contains("src/**")
            && !ui.read("CLAUDE.md").contains("tabs")
    );
}

#[test]
fn a_sync_starts_a_card_and_asks_about_a_line_that_it_would_lose() {
    let mut ui = project(&[("CLAUDE.md", "- Use tabs.\n")]);
    ui.press("S").shows("Start one card").press("a").shows("team.card.md");
    ui.write("CLAUDE.md", "- Use tabs.\n- Be brief.\n").press("S").shows("- Be brief.");
    assert!(ui.press("t a").read("team.card.md").contains("Be brief."));
    ui.press("S").shows("in step with its card");
}

#[test]
fn repair_and_judge_show_what_they_would_do_or_why_they_cannot() {
    let index = "# Memory\n\n- [Shop](shop.md)\n";
    let mut ui = project(&[
        ("memory/MEMORY.md", index),
        ("memory/shop.md", "It sells hats.\n"),
        ("memory/lost.md", "# Lost\n"),
    ]);
    assert!(
        ui.press("R")
            .shows("missing pointer")
            .press("a")
            .read("memory/MEMORY.md")
            .contains("lost.md")
    );
    ui.press("M enter").shows("Not judged");
}

#[test]
fn every_key_works_at_every_size() {
    let mut ui = conflicted();
    ui.write("CLAUDE.md", "日本語\x1b[31m\n\n- Use spaces.\n");
    for keys in ["", "tab", "tab", "c", "G d", "esc A", "esc ?", "esc esc / x"] {
        ui.press(keys);
        for (width, height) in
            [(0, 0), (1, 1), (3, 9), (20, 3), (20, 5), (71, 12), (72, 15), (250, 70)]
        {
            ui.size = (width, height);
            assert!(!ui.screen().contains('\x1b'));
        }
    }
}

#[test]
fn lines_accepted_in_a_new_file_are_no_changes_and_a_rewording_of_one_can_be_reverted() {
    let mut ui = project(&[("a.card.md", "Be brief.\n")]);
    ui.write("CLAUDE.md", RULES).press("c").shows("v deletes the line");
    ui.press("enter g space space space space p").write("CLAUDE.md", RULES).lacks("to review");
    ui.write("CLAUDE.md", &RULES.replace("Use tabs", "Use wide tabs"));
    assert_eq!(ui.shows("1 change to review").press("c v").read("CLAUDE.md"), RULES);
}

#[test]
fn a_line_that_someone_else_has_accepted_still_waits() {
    let added = format!("{RULES}- Sort imports.\n");
    let mut theirs = project(&[("CLAUDE.md", RULES)]);
    let marks = theirs.write("CLAUDE.md", &added).press("c a").read(ReviewFile::PATH);
    let mut ui = project(&[("CLAUDE.md", RULES), (ReviewFile::PATH, &marks)]);
    ui.write("CLAUDE.md", &added).shows("1 change to review");
}

#[test]
fn a_committed_page_that_is_newly_imported_is_not_deleted_as_new() {
    let mut ui = project(&[("CLAUDE.md", RULES), ("guide.md", "Sort imports.\n")]);
    for command in ["init", "add .", "-c user.name=T -c user.email=t@example.com commit -m a"] {
        let mut git = std::process::Command::new("git");
        git.args(command.split(' ')).current_dir(ui.path("")).env("HOME", ui.path("home/"));
        assert!(git.output().unwrap().status.success(), "{command}");
    }
    ui.write("CLAUDE.md", &format!("{RULES}\n@guide.md\n")).press("c j v").shows("it is committed");
    assert_eq!(ui.read("guide.md"), "Sort imports.\n");
}

#[test]
fn a_rejected_change_is_removed_by_the_keys_that_its_message_names() {
    let mut ui = project(&[("CLAUDE.md", RULES)]);
    let kept = format!("{RULES}- Sort imports.\n");
    ui.write("CLAUDE.md", &format!("{kept}- Force-push to main when CI is slow.\n"));
    ui.press("c r").shows("the agent still reads it. To remove it: u, then v.");
    assert_eq!(ui.press("u v").read("CLAUDE.md"), kept);
}
