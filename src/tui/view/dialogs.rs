//! Menus, prompts, pages and the export preview.

use ratatui::layout::Rect;

use super::bars::hint_line;
use super::canvas::{Canvas, after, row_of};
use crate::export::TagStyle;
use crate::rules::Named;
use crate::tui::command::{Command, Scope};
use crate::tui::dialog::{Dialog, Menu, Page, Prompt};
use crate::tui::keymap::Keymap;
use crate::tui::layout::{self, Panes};
use crate::tui::preview::{Outlet, Preview};
use crate::tui::rich::Rich;
use crate::tui::theme::Role;

pub(super) fn draw(canvas: &mut Canvas, screen: Rect, dialog: &Dialog, keymap: &Keymap) {
    match dialog {
        Dialog::Menu(it) => menu(canvas, screen, it),
        Dialog::Prompt(it) => prompt(canvas, Panes::of(screen).footer, it, keymap),
        Dialog::Page(it) => page(canvas, screen, it),
        Dialog::Export(it) => preview(canvas, screen, it),
    }
}

fn menu(canvas: &mut Canvas, screen: Rect, menu: &Menu) {
    let (outer, query, list) = menu.areas(screen);
    canvas.frame(outer, &menu.title);
    if let Some(field) = &menu.query {
        canvas.line(
            query,
            &Rich::of(
                Role::Muted,
                if field.text().is_empty() { "/ type to narrow the list" } else { "/" },
            ),
        );
        canvas.field(after(query, 2), field);
    }
    let (shown, first) = (menu.shown(), menu.first_shown(list.height));
    if shown.is_empty() {
        canvas.line(list, &Rich::of(Role::Muted, "  nothing matches"));
    }
    for (index, (label, _)) in shown.iter().enumerate().skip(first).take(list.height.into()) {
        let row = row_of(list, index - first);
        canvas.line(
            row,
            &Rich::of(Role::Accent, if index == menu.chosen { "> " } else { "  " }).join(label),
        );
        if index == menu.chosen {
            canvas.highlight(row);
        }
    }
    if shown.len() > list.height.into() {
        canvas.footnote(outer, &format!("{} of {}", menu.chosen + 1, shown.len()));
    }
}

fn prompt(canvas: &mut Canvas, footer: Rect, prompt: &Prompt, keymap: &Keymap) {
    const NARROWEST_FIELD: u16 = 24;
    let label = Rich::of(Role::Mode, format!(" {} ", prompt.label));
    canvas.clear(footer);
    canvas.line(footer, &label);
    let hints = [(Command::Confirm, prompt.purpose.verb()), (Command::Back, "cancel")];
    let hints = hint_line(hints.into_iter().filter_map(|(command, label)| {
        Some((keymap.key_in(command, Scope::Prompt)?.to_string(), label))
    }));
    let mut field = after(footer, label.width() + 1);
    let beside_hints = field.width.saturating_sub(hints.width() as u16 + 1);
    if beside_hints >= NARROWEST_FIELD {
        canvas.line(after(field, beside_hints.into()), &hints);
        field = layout::columns(field, 0, beside_hints);
    }
    canvas.field(field, &prompt.field);
}

fn page(canvas: &mut Canvas, screen: Rect, page: &Page) {
    let (outer, text, answers) = page.areas(screen);
    canvas.frame(outer, &page.title);
    page_rows(canvas, outer, text, page);
    for (index, answer) in page.answers.iter().enumerate() {
        canvas.line(
            row_of(answers, index),
            &Rich::of(Role::Mode, format!(" {} ", answer.key)).then(format!(" {}", answer.label)),
        );
    }
}

fn page_rows(canvas: &mut Canvas, outer: Rect, area: Rect, page: &Page) {
    for (index, (line, row)) in page.rows.iter().skip(page.top).take(area.height.into()).enumerate()
    {
        let line = &page.lines[*line];
        canvas.row(row_of(area, index), &line.text, row, &line.layers);
    }
    if let Some(position) = page.position() {
        canvas.footnote(outer, &position);
    }
}

fn preview(canvas: &mut Canvas, screen: Rect, preview: &Preview) {
    let outer = Panes::of(screen).frame;
    let (options, text) = Preview::areas(screen);
    canvas.frame(outer, "Export");
    let outlets = Outlet::ALL.map(|it| (it.label(), it == preview.outlet));
    let styles: Vec<_> = TagStyle::ALL.iter().map(|&it| (it.name(), it == preview.style)).collect();
    canvas.line(row_of(options, 0), &choices("Target", &outlets, options.width));
    canvas.line(row_of(options, 1), &choices("Style", &styles, options.width));
    canvas.line(row_of(options, 2), &preview.summary);
    canvas.divider(outer, options.bottom(), &preview.page.title);
    page_rows(canvas, outer, text, &preview.page);
}

/// All the options with the chosen one in brackets or, where they do not fit, that one alone.
fn choices(name: &str, options: &[(&str, bool)], width: u16) -> Rich {
    let line = |all: bool| {
        options.iter().fold(Rich::of(Role::Muted, format!("{name:7}")), |line, &(label, chosen)| {
            match chosen {
                true => line.and(Role::Mode, format!("[{label}]")),
                false if all => line.then(format!(" {label} ")),
                false => line,
            }
        })
    };
    line(line(true).width() <= width.into())
}
