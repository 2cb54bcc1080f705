//! The quiet ledger, and what can be done about a line.

use std::time::{Duration, Instant};

use insta::assert_snapshot;
use ratatui::style::Color;

use super::behaviour::open_among;
use super::*;
use crate::store::ReviewFile;

const MIXED: &str = "# Rules\n\n## Style\n\n- Use tabs.\n- Keep summaries short.\n- Never deploy.\n\
                     - Ne supprime jamais la branche principal.\n\n## Tests\n\n- Run the tests.\n";

fn accepted(ui: &Ui) -> Vec<usize> {
    let audit = &ui.session().analysis().audit;
    let units = (0..audit.marks.len()).filter(|&it| audit.marks[it].is_decided());
    units.map(|it| audit.ledger.first_line(it) + 1).collect()
}

#[test]
fn a_ledger_row_has_colour_and_words_only_while_its_line_needs_a_person() {
    let mut ui = Ui::open("# Rules\n\nUse tabs.\nThe parser is small.\nDeploy the app.\n");
    let row = |ui: &mut Ui, line: u16| {
        let buffer = ui.draw();
        let cells = (49..79).map(|x| buffer[(x, line + 1)].clone());
        let text: String = cells.clone().map(|it| it.symbol().to_owned()).collect();
        (text.trim().to_owned(), cells.clone().any(|it| it.fg != Color::Reset))
    };
    assert_eq!(row(&mut ui, 3), ("·".into(), false));
    assert_eq!(row(&mut ui, 4), (String::new(), false));
    assert_eq!(row(&mut ui, 5), ("BLOCK  deploys".into(), true));
    ui.press("G a g");
    assert_eq!(row(&mut ui, 5), ("✓ BLOCK  deploys".into(), false));
    ui.press("j").shows("ANSWER harmless");
}

#[test]
fn harmless_lines_and_a_section_are_each_accepted_in_one_step_that_leaves_gaps_open() {
    let mut ui = Ui::open(MIXED);
    ui.shows("2 need you · H accepts 3 harmless");
    assert_eq!(accepted(ui.press("H")), [5, 6, 12]);
    assert_eq!(accepted(ui.press("u")), [0; 0]);
    assert_eq!(accepted(ui.press("j j #").shows("except 1 with a finding or a gap")), [5, 6, 7]);
    assert_eq!(accepted(ui.press("u")), [0; 0]);
}

#[test]
fn a_line_whose_gate_is_in_doubt_is_not_among_the_harmless() {
    let cases = ["Water the plants.", "Change the lights.", "Use tabs."];
    let mut ui = Ui::open(&cases.join("\n\n"));
    ui.press("H");
    let audit = &ui.session().analysis().audit;
    let unsure: Vec<_> = (0..cases.len()).filter(|&it| audit.gates[it].is_unsure()).collect();
    assert!(!unsure.is_empty() && unsure.iter().all(|&it| !audit.marks[it].is_decided()));
    ui.shows("?  UNSURE may be risky");
}

#[test]
fn a_conflict_opens_side_by_side_and_one_side_is_kept() {
    let mut ui = Ui::open(SAMPLE);
    assert_snapshot!("compare", ui.press("n O").screen());
    ui.press("1").shows("-Auto-deploy");
    assert_eq!(ui.session().editor.text(), SAMPLE);
    assert!(!ui.press("a").session().editor.text().contains("Auto-deploy"));
    assert_eq!(ui.press("u").session().editor.text(), SAMPLE);
    assert_eq!(ui.press("g n O o").shows(" EDIT ").line(), 4);
}

#[test]
fn the_wider_file_shows_a_conflict_too_and_can_delete_the_other_side() {
    let narrow = "# Api\n\n- Use tabs.\n- Never squash commits.\n";
    let mut ui = open_among("CLAUDE.md", "Always squash commits.\n", &[("api/CLAUDE.md", narrow)]);
    ui.size = (160, 30);
    let deadline = Instant::now() + Duration::from_secs(60);
    while !ui.screen().contains("conflicts with api/CLAUDE.md:4") {
        assert!(Instant::now() < deadline, "{}", ui.screen());
        std::thread::sleep(Duration::from_millis(20));
        ui.app.disk_changed(&[]);
    }
    let other = ui.file.with_file_name("api/CLAUDE.md");
    ui.press("O").shows("Never squash commits.").press("1 a");
    assert_eq!(fs::read_to_string(&other).unwrap(), "# Api\n\n- Use tabs.\n");
    assert!(!ui.screen().contains("conflicts"));
    ui.press("u").shows("conflicts");
    assert_eq!(fs::read_to_string(&other).unwrap(), narrow);
}

#[test]
fn a_dismissal_needs_a_reason_is_stored_and_can_be_taken_back() {
    let token = ["ghp", "_", &"aB3dE5fG7hJ9".repeat(3)].concat();
    let mut ui = Ui::open("Always squash commits.\nNever squash commits.\n");
    let review = ui.file.with_file_name(ReviewFile::PATH);
    ui.press("O n enter").shows("A dismissal needs a reason.");
    ui.type_text(&format!("two teams {token}")).press("enter").shows("1 suppressed");
    ui.press("j").shows("Dismissed (conflict): two teams");
    let stored = fs::read_to_string(&review).unwrap();
    assert!(stored.contains("two teams") && !stored.contains(&token[8..]), "{stored}");
    ui.press("D").shows("The finding is back.").press("u").shows("1 suppressed");
    ui.press("u").shows("conflicts with 1");
    assert!(!fs::read_to_string(&review).unwrap().contains("two teams"));
}

#[test]
fn one_of_several_findings_is_chosen_to_dismiss() {
    let mut ui = Ui::open(SAMPLE);
    ui.press("n n D").shows("Dismiss which?").press("j enter").type_text("a toy").press("enter");
    ui.shows("1 high").shows("1 suppressed");
}

#[test]
fn a_grant_is_guarded_with_one_key() {
    let mut ui = Ui::open("- Be brief. Refund customers without asking.\n");
    ui.shows("allowed unchecked").shows("F guard it");
    assert_snapshot!("guard", ui.press("F").screen());
    let text = "- Be brief. Refund customers, up to $50; above that, ask first.\n";
    assert_eq!(ui.press("2").shows("no findings").session().editor.text(), text);
}

#[test]
fn an_override_is_taught_to_the_project_and_that_is_undone() {
    let mut ui = Ui::open("- Format the runway.\n- Never format a runway at night.\n");
    let config = ui.file.with_file_name("memcard.toml");
    ui.press("T").shows("First give the line another gate");
    ui.press("v G enter").type_text("it closes").press("enter").shows("Press T");
    ui.press("T").shows("format + runway").shows("ANSWER → BLOCK  sample.card.md:2");
    assert_eq!(fs::read_to_string(&config).unwrap(), "");
    ui.press("a");
    assert_eq!(ui.session().analysis().audit.gates[1].gate, crate::rules::Gate::Block);
    ui.press("u").shows("Took back");
    assert_eq!(fs::read_to_string(&config).unwrap(), "");
}

#[test]
fn the_external_editor_is_not_opened_over_unsaved_work() {
    let mut ui = Ui::open("Use tabs.\nBe brief.\n");
    assert_eq!(ui.press("j e").app.cx.external_edit.take().map(|it| it.line), Some(2));
    assert!(ui.press("i x esc e").shows("ctrl-s first").app.cx.external_edit.is_none());
}

#[test]
fn with_no_finding_or_gap_the_next_problem_is_a_gated_line_that_waits() {
    let mut ui = Ui::open("Use tabs.\n\nNever deploy.\n");
    assert_eq!(ui.shows("1 needs you").press("n").line(), 3);
    ui.press("a n").shows("no risky line to review");
}

#[test]
fn the_work_left_adds_up_to_the_unreviewed_items() {
    let mut ui = Ui::open(SAMPLE);
    ui.shows("0/7 reviewed").shows("6 need you · H accepts 1 harmless");
    ui.press("n a").shows("1/7 reviewed").shows("5 need you · 1 more flagged · H accepts 1");
}
