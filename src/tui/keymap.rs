//! Which key runs which command, after the user's `[keys]`.

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::command::{Command, Scope};
use crate::rules::{Config, TableError, suggestion};

const MODIFIERS: [(&str, KeyModifiers); 3] = [
    ("ctrl-", KeyModifiers::CONTROL),
    ("alt-", KeyModifiers::ALT),
    ("shift-", KeyModifiers::SHIFT),
];
const NAMED: [(&str, KeyCode); 15] = [
    ("space", KeyCode::Char(' ')),
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("insert", KeyCode::Insert),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        let known =
            event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT | KeyModifiers::SHIFT);
        let (code, modifiers) = match event.code {
            KeyCode::BackTab => (KeyCode::Tab, known | KeyModifiers::SHIFT),
            // A pasted LF arrives as Ctrl-J where there is no bracketed paste.
            KeyCode::Char('j') if known == KeyModifiers::CONTROL => {
                (KeyCode::Enter, KeyModifiers::NONE)
            }
            // Windows reports AltGr as Ctrl and Alt together.
            KeyCode::Char(_) if known.contains(KeyModifiers::CONTROL | KeyModifiers::ALT) => {
                (event.code, KeyModifiers::NONE)
            }
            KeyCode::Char(_) => (event.code, known - KeyModifiers::SHIFT),
            code => (code, known),
        };
        Self { code, modifiers }
    }
}

impl Key {
    pub fn parse(written: &str) -> Option<Self> {
        let (mut rest, mut modifiers) = (written, KeyModifiers::NONE);
        while let Some((prefix, modifier)) = MODIFIERS.iter().find(|(prefix, _)| {
            rest.len() > prefix.len()
                && rest.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix))
        }) {
            (rest, modifiers) = (&rest[prefix.len()..], modifiers | *modifier);
        }
        let code = match rest.parse::<char>() {
            Ok(c) if modifiers.contains(KeyModifiers::CONTROL) => {
                KeyCode::Char(c.to_ascii_lowercase())
            }
            Ok(c) if modifiers.contains(KeyModifiers::SHIFT) => {
                KeyCode::Char(c.to_ascii_uppercase())
            }
            Ok(c) => KeyCode::Char(c),
            Err(_) => match NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest)) {
                Some(&(_, code)) => code,
                None => KeyCode::F(
                    rest.strip_prefix(['f', 'F'])?
                        .parse()
                        .ok()
                        .filter(|it| (1..=24).contains(it))?,
                ),
            },
        };
        Some(KeyEvent::new(code, modifiers).into())
    }

    /// The character that the key types, if it is a plain one.
    pub fn text(self) -> Option<char> {
        self.code.as_char().filter(|c| self.modifiers.is_empty() && !c.is_control())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (prefix, _) in MODIFIERS.iter().filter(|(_, it)| self.modifiers.contains(*it)) {
            formatter.write_str(prefix)?;
        }
        match (NAMED.iter().find(|(_, code)| *code == self.code), self.code) {
            (Some((name, _)), _) => formatter.write_str(name),
            (None, KeyCode::F(number)) => write!(formatter, "f{number}"),
            (None, code) => write!(formatter, "{code}"),
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Keymap(Vec<(Command, Key)>);

fn share_a_scope(one: Command, other: Command) -> bool {
    one.spec().scopes.iter().any(|scope| other.spec().scopes.contains(scope))
}

impl Keymap {
    /// A command named in a config gets just the keys given there, taken from any other command.
    pub fn load(configs: &[Config]) -> Result<Self, TableError> {
        let defaults = |command: Command| {
            command.spec().keys.iter().filter_map(move |it| Some((command, Key::parse(it)?)))
        };
        let mut bindings: Vec<_> = Command::all().flat_map(defaults).collect();
        for config in configs {
            let mut rebound: Vec<(Command, Key)> = Vec::new();
            for (name, keys) in config.keys() {
                let command = Command::all()
                    .find(|it| it.spec().name == name.get_ref())
                    .ok_or_else(|| {
                        let hint =
                            suggestion(name.get_ref(), Command::all().map(|it| it.spec().name));
                        config
                            .source()
                            .error(name.span(), format!("no command is named `{name}`{hint}"))
                    })?;
                bindings.retain(|&(bound, _)| bound != command);
                for written in keys {
                    let error = |cause| config.source().error(written.span(), cause);
                    let key = Key::parse(written.get_ref()).ok_or_else(|| {
                        error(format!(
                            "`{written}` is not a key; write it like `x`, `ctrl-s` or `f5`"
                        ))
                    })?;
                    let clashes = |&(other, bound): &(Command, Key)| {
                        bound == key && share_a_scope(other, command)
                    };
                    if let Some((other, _)) = rebound.iter().find(|it| clashes(it)) {
                        return Err(error(format!(
                            "`{written}` is already given to `{}`",
                            other.spec().name
                        )));
                    }
                    bindings.retain(|binding| !clashes(binding));
                    rebound.push((command, key));
                }
            }
            bindings.extend(rebound);
        }
        Ok(Self(bindings))
    }

    pub fn command(&self, key: Key, scope: Scope) -> Option<Command> {
        let mut commands =
            self.0.iter().filter(|&&(_, bound)| bound == key).map(|&(command, _)| command);
        commands.find(|command| command.spec().scopes.contains(&scope) && works_in(key, scope))
    }

    pub fn keys(&self, command: Command) -> impl Iterator<Item = Key> + '_ {
        self.0.iter().filter(move |(bound, _)| *bound == command).map(|&(_, key)| key)
    }

    /// The key to tell a person about.
    pub fn key_in(&self, command: Command, scope: Scope) -> Option<Key> {
        self.keys(command).find(|&key| works_in(key, scope))
    }

    /// How to run `command`, for use in a sentence.
    pub fn say(&self, command: Command, scope: Scope) -> String {
        self.key_in(command, scope)
            .map_or_else(|| format!("the {} command", command.spec().name), |key| key.to_string())
    }
}

fn works_in(key: Key, scope: Scope) -> bool {
    !(scope.takes_text() && key.text().is_some())
}
