//! What can be done with the line that a person is on, and how much of the review is left.

use super::state::FileScreen;
use crate::lints::enforcement::Standing;
use crate::revise::can_be_guarded;
use crate::tui::command::{Command, Scope};
use crate::tui::context::Context;
use crate::tui::rich::Rich;
use crate::tui::theme::ThemeRole;

impl FileScreen {
    pub(super) fn grant_here(&self) -> Option<usize> {
        let analysis = self.session.analysis();
        let grants = self.selected().filter(|&it| can_be_guarded(&analysis.audit, it));
        grants.rev().max_by_key(|&it| analysis.risk(it))
    }

    /// The commands that apply here and not everywhere, most useful first.
    pub(super) fn offers(&self) -> Vec<(Command, &'static str)> {
        let audit = &self.session.analysis().audit;
        let has_fix = self.findings_here().any(|it| it.fix.is_some());
        let has_finding = !self.findings_touching().is_empty();
        let is_overridden = self.selected().any(|it| audit.marks[it].gate.is_some());
        let is_heading = self.selected().any(|it| audit.ledger.units[it].heading_level > 0);
        let is_doubtful = self.selected().any(|it| self.session.analysis().has_open_gap(it));
        let mut held = self.selected().filter_map(|it| audit.enforcement_of(it));
        let is_enforceable = held.any(|it| it.standing() == Standing::Enforceable);
        let offers = [
            (!self.pairs_here().is_empty(), Command::Compare, "compare"),
            (has_fix, Command::Fix, "fix"),
            (!has_fix && self.grant_here().is_some(), Command::Fix, "guard it"),
            (has_finding, Command::Dismiss, "dismiss"),
            (!has_finding && self.dismissed_here().next().is_some(), Command::Dismiss, "restore"),
            (is_doubtful, Command::Override, "set its gate"),
            (is_overridden && self.lesson().is_some(), Command::Teach, "make it a rule"),
            (is_enforceable, Command::Enforce, "enforce"),
            (is_heading, Command::AcceptSection, "accept section"),
            (has_finding, Command::ExternalEditor, "$EDITOR"),
        ];
        offers.into_iter().filter(|it| it.0).map(|it| (it.1, it.2)).collect()
    }

    /// "3 need you · H accepts 40 harmless", which add up to the unreviewed items. A problem on
    /// any other line is counted apart, as flagged.
    pub(super) fn work_left(&self, cx: &Context) -> Rich {
        let analysis = self.session.analysis();
        let units = 0..analysis.audit.gates.len();
        let (waiting, others): (Vec<_>, Vec<_>) = units.partition(|&it| analysis.is_unreviewed(it));
        let harmless = waiting.iter().filter(|&&it| analysis.is_waiting_and_harmless(it)).count();
        let pressing = waiting.len() - harmless;
        let waits = |line| waiting.iter().any(|&it| analysis.audit.ledger.first_line(it) == line);
        let flagged = others.iter().filter(|&&it| analysis.is_problem(it)).count()
            + analysis.loose_lines().filter(|&it| !waits(it)).count();
        let line = match pressing {
            0 => Rich::default(),
            1 => Rich::of(ThemeRole::Title, " 1 needs you "),
            count => Rich::of(ThemeRole::Title, format!(" {count} need you ")),
        };
        let line = match (flagged, pressing) {
            (0, _) => line,
            (_, 0) => Rich::of(ThemeRole::Title, format!(" {flagged} flagged ")),
            _ => line.and(ThemeRole::Title, format!("· {flagged} more flagged ")),
        };
        let (command, effect) = match harmless {
            0 if pressing == 0 => return line,
            0 => (Command::Queue, " lists the unreviewed ".into()),
            count => (Command::AcceptHarmless, format!(" accepts {count} harmless ")),
        };
        match cx.settings.keymap.key_in(command, Scope::Review) {
            Some(key) => {
                let dot = if line.text.is_empty() { " " } else { "· " };
                let line = line.and(ThemeRole::Muted, dot).and(ThemeRole::Key, key.to_string());
                line.and(ThemeRole::Muted, effect)
            }
            None => line,
        }
    }
}
