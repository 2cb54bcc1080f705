//! The content of the help page, the card view and a diff.

use super::analysis::Analysis;
use super::command::Command;
use super::describe;
use super::dialog::Page;
use super::form::PURPOSE_LABEL;
use super::keymap::Keymap;
use super::rich::Rich;
use super::theme::Role;
use crate::audit::{Audit, CardPosture, NOT_CHECKED};
use crate::ledger::{Origin, Unit};
use crate::report::text::problem_counts;
use crate::rules::{Gate, Named};

pub(super) fn help(keymap: &Keymap) -> Page {
    let entry = |role, term: &str, meaning: &str| {
        Rich::of(role, format!("  {term:22}")).then(" ").hang().then(meaning)
    };
    let mut lines = Vec::new();
    for (group, commands) in Command::GROUPS {
        lines.push(Rich::of(Role::Heading, group));
        for &command in *commands {
            let keys: Vec<_> = keymap.keys(command).map(|key| key.to_string()).collect();
            lines.extend(
                (!keys.is_empty()).then(|| entry(Role::Key, &keys.join(" "), command.spec().about)),
            );
        }
        lines.push(Rich::default());
    }
    lines.push(Rich::of(Role::Heading, "The ledger"));
    lines.extend(
        Gate::ALL.iter().rev().map(|&gate| entry(gate.into(), gate.label(), meaning(gate))),
    );
    lines.extend([
        entry(Role::Gap, "? GAP", "Text that no check could read. Accepting it closes the gap."),
        entry(Role::Block, "!", "A finding. Only a change to the text clears it."),
        entry(Role::Text, "✓ ✗", "Accepted, rejected. A mark lapses when its text changes."),
        entry(
            Role::Answer,
            "confirmed, unknown",
            "How its paths, commands, dates and claims checked out.",
        ),
        entry(Role::Muted, "dimmed text", "It does not reach the agent named above the file."),
        entry(Role::Accent, "+1", "Another instruction starts on the same row."),
        Rich::default(),
        Rich::plain(format!("Not checked: {NOT_CHECKED}.")),
        Rich::plain(
            "While you type, letters are text. To rebind a key, see [keys] in memcard.toml.",
        ),
    ]);
    Page::new("Help", lines)
}

fn meaning(gate: Gate) -> &'static str {
    match gate {
        Gate::Block => {
            "Credentials, money, private data, access, safeguards, outside messages, or no way back."
        }
        Gate::VerifyFirst => {
            "Someone's word, a state that can go stale, or a reversible change to shared state."
        }
        Gate::Answer => "Information, style, and local work that can be undone.",
    }
}

pub(super) fn card_posture(audit: &Audit) -> Rich {
    let posture = audit.card_posture();
    let (role, why) = match posture {
        CardPosture::Safe => (Role::Answer, "every instruction is ANSWER"),
        CardPosture::Cautious => (Role::Verify, "some instructions are VERIFY FIRST"),
        CardPosture::Restricted => (Role::Block, "some instructions are BLOCK"),
        CardPosture::Unknown if audit.open_gaps().next().is_some() => {
            (Role::Gap, "some text could not be read")
        }
        CardPosture::Unknown => (Role::Gap, "there are no instructions yet"),
    };
    Rich::of(role, format!(" {posture} ")).all(Role::Badge).then(format!(" {why}"))
}

pub(super) fn title(audit: &Audit) -> Option<&str> {
    audit
        .ledger
        .units
        .iter()
        .find(|unit| unit.origin == Origin::Heading)
        .map(|unit| unit.text.as_str())
}

pub(super) fn card(analysis: &Analysis, file_name: &str) -> Page {
    let audit = &analysis.audit;
    let units = &audit.ledger.units;
    let mut intro = units
        .iter()
        .skip_while(|it| it.origin != Origin::Heading)
        .skip(1)
        .take_while(|it| it.origin != Origin::Heading);
    let opening = intro.find(|unit| unit.is_in_paragraph());
    let purpose =
        units.iter().filter(|unit| opening.is_some_and(|first| first.block == unit.block));
    let purpose = purpose.map(|unit: &Unit| unit.text.as_str()).collect::<Vec<_>>().join(" ");
    let purpose = if purpose.is_empty() {
        "none is stated"
    } else {
        purpose.trim_start_matches(PURPOSE_LABEL)
    };
    let field = |name: &str| Rich::of(Role::Muted, format!("{name:10}")).hang();
    let mut lines = vec![
        field("Name").and(Role::Heading, title(audit).unwrap_or(file_name)),
        field("Purpose").then(purpose),
        field("Posture").join(&card_posture(audit)),
        field("Audit").then(format!(
            "{}: {}",
            audit.posture().label(),
            problem_counts(audit).join(", ")
        )),
    ];
    let gated = |gate| (0..units.len()).filter(move |&it| analysis.is_listed_under(gate, it));
    let mut groups: Vec<(Role, &str, Vec<usize>)> =
        Gate::ALL.iter().rev().map(|&it| (it.into(), it.label(), gated(it).collect())).collect();
    groups.push((Role::Gap, "GAPS", audit.gaps.iter().map(|gap| gap.unit).collect()));
    for (role, label, members) in groups.into_iter().filter(|(_, _, members)| !members.is_empty()) {
        lines.extend([
            Rich::default(),
            Rich::of(role, label).and(Role::Muted, format!(" ({})", members.len())),
        ]);
        lines.extend(members.into_iter().map(|unit| {
            let text = if audit.is_rejected(unit) { Role::Rejected } else { Role::Text };
            let line = format!("{:>4} ", audit.ledger.first_line(unit) + 1);
            describe::marks(analysis, unit)
                .and(Role::Muted, line)
                .hang()
                .and(text, &units[unit].text)
        }));
    }
    Page::new("Card", lines)
}

pub(super) fn diff(lines: Vec<String>) -> impl Iterator<Item = Rich> {
    lines.into_iter().map(|line| match line.chars().next() {
        Some('+') => Rich::of(Role::Added, line),
        Some('-') => Rich::of(Role::Removed, line),
        Some('@') => Rich::of(Role::Muted, line),
        _ => Rich::plain(line),
    })
}
