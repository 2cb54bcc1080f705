//! All the state of the UI.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::Instant;

use ratatui::layout::{Position, Rect};
use regex::Regex;

use super::command::{Command, Scope};
use super::dialog::{Dialog, Page, Step};
use super::form::Form;
use super::layout::Panes;
use super::preview::Preview;
use super::rich::Rich;
use super::session::{Mode, Session};
use super::theme::{Role, Theme};
use super::{Settings, Signal, Start};
use crate::document::Document;
use crate::export::TagStyle;

pub(super) enum Screen {
    /// Nothing is open yet; the file picker is over it.
    Welcome,
    Form(Form),
    File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Quit,
    Suspend,
}

pub(super) struct App {
    pub settings: Settings,
    pub session: Session,
    pub screen: Screen,
    /// The last is on top and has the keyboard.
    pub dialogs: Vec<Dialog>,
    /// Shown until the next key.
    pub message: Option<Rich>,
    pub search: Option<Regex>,
    /// What was last cut or copied.
    pub register: String,
    pub tag_style: TagStyle,
    pub last_click: Option<(Instant, Position)>,
    /// The file and line that a jump to another file left.
    pub came_from: Option<(PathBuf, usize)>,
    pub area: Rect,
    pub exit: Option<Exit>,
    pub print_on_exit: Option<String>,
    pub signals: Sender<Signal>,
}

impl App {
    pub fn new(start: Start, settings: Settings, signals: Sender<Signal>) -> Result<Self, String> {
        let (document, screen) = match start {
            Start::File(document) => (document, Screen::File),
            Start::NewCard(Some(path)) => (Document::unsaved(&path), Screen::Form(Form::new())),
            Start::NewCard(None) => {
                (Session::untitled(&settings.project), Screen::Form(Form::new()))
            }
            Start::Picker => (Session::untitled(&settings.project), Screen::Welcome),
        };
        let session = Session::open(document, &settings.user, signals.clone())
            .map_err(|it| it.to_string())?;
        let mut app = Self {
            settings,
            session,
            screen,
            dialogs: Vec::new(),
            message: None,
            search: None,
            register: String::new(),
            tag_style: TagStyle::default(),
            last_click: None,
            came_from: None,
            area: Rect::default(),
            exit: None,
            print_on_exit: None,
            signals,
        };
        if matches!(app.screen, Screen::Welcome) {
            app.pick_file();
        }
        app.greet();
        Ok(app)
    }

    pub fn theme(&self) -> &Theme {
        &self.settings.themes[self.settings.theme]
    }

    pub fn scope(&self) -> Scope {
        self.dialogs.last().map_or(self.screen_scope(), Dialog::scope)
    }

    /// The scope under any dialogs.
    pub fn screen_scope(&self) -> Scope {
        match (&self.screen, self.session.mode) {
            (Screen::Welcome, _) => Scope::Dialog,
            (Screen::Form(_), _) => Scope::Form,
            (Screen::File, Mode::Review) => Scope::Review,
            (Screen::File, Mode::Edit) => Scope::Edit,
        }
    }

    /// The key for `command` on the present screen, for use in a message.
    pub fn key(&self, command: Command) -> String {
        self.settings.keymap.say(command, self.screen_scope())
    }

    pub fn inform(&mut self, message: impl Into<String>) {
        self.message = Some(Rich::plain(message));
    }

    pub fn warn(&mut self, message: impl ToString) {
        self.message = Some(Rich::of(Role::Block, "! ").and(Role::Problem, message.to_string()));
    }

    pub fn show(&mut self, page: Page) {
        self.dialogs.push(Dialog::Page(page));
    }

    /// Shows a question, with "cancel" as its last answer.
    pub fn ask(&mut self, question: Page) {
        self.show(question.answer('c', "cancel", Step::Nothing));
    }

    /// Wraps and scrolls everything for a screen of this size, so that views need only draw.
    pub fn fit(&mut self, area: Rect) {
        self.area = area;
        let session = &mut self.session;
        let (_, text) = Panes::of(area).split_file(session.editor.lines().count());
        session.view.width = usize::from(text.width.saturating_sub(1));
        session.view.height = usize::from(text.height);
        session.view.divider = session.cut_line();
        if session.follows_cursor {
            if session.mode == Mode::Review {
                let line_end = session.editor.lines().span(session.editor.cursor_line()).end;
                session.view.reveal(&session.editor, line_end);
            }
            session.view.reveal(&session.editor, session.editor.cursor());
        }
        for dialog in &mut self.dialogs {
            match dialog {
                // The first fit wraps the text; the box then grows to hold the rows.
                Dialog::Page(page) => (0..2).for_each(|_| page.fit(page.areas(area).1)),
                Dialog::Export(preview) => preview.page.fit(Preview::areas(area).1),
                Dialog::Menu(_) | Dialog::Prompt(_) => {}
            }
        }
    }
}
