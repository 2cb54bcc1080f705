//! Opens a line in the person's own editor.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::named_path;
use crate::shell;

/// Most editors take `+LINE FILE`. These take `FILE:LINE`, after the options given.
const BY_COLON: [(&str, &[&str]); 7] = [
    ("code", &["--wait", "--goto"]),
    ("codium", &["--wait", "--goto"]),
    ("cursor", &["--wait", "--goto"]),
    ("subl", &["--wait"]),
    ("zed", &["--wait"]),
    ("hx", &[]),
    ("helix", &[]),
];

pub(super) struct ExternalEdit {
    pub file: PathBuf,
    /// From 1.
    pub line: usize,
}

impl ExternalEdit {
    /// Returns when the editor ends.
    pub fn run(&self) -> Result<(), String> {
        let chosen =
            ["VISUAL", "EDITOR"].iter().flat_map(env::var).find(|it| !it.trim().is_empty());
        let editor = chosen.unwrap_or(if cfg!(windows) { "notepad" } else { "vi" }.into());
        match self.command(&editor).status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`{editor}` failed ({status}). $EDITOR names the editor.")),
            Err(error) => Err(format!("Cannot run `{editor}`: {error}")),
        }
    }

    fn command(&self, editor: &str) -> Command {
        let words = shell::commands(&shell::from_native(editor)).into_iter().next();
        let words = Vec::from_iter(words.into_iter().flat_map(|it| it.words).map(|it| it.text));
        let program = words.first().map_or(editor, String::as_str);
        let name = Path::new(program).file_stem().unwrap_or_default();
        // An absolute path cannot be taken for an option.
        let mut file = named_path(&self.file).into_os_string();
        // As for git, the variable holds a command line. On Windows `code` is a `.cmd` file.
        let mut command;
        if cfg!(windows) {
            command = Command::new(which::which(program).unwrap_or(program.into()));
            command.args(words.iter().skip(1));
        } else {
            command = Command::new("sh");
            command.args(["-c", &format!("{editor} \"$@\""), "sh"]);
        }
        if let Some((_, options)) = BY_COLON.iter().find(|it| name == it.0) {
            command.args(*options);
            file.push(format!(":{}", self.line));
        } else if name != "notepad" {
            command.arg(format!("+{}", self.line));
        }
        command.arg(file);
        command
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let edit = ExternalEdit { file: "/none/a b.md".into(), line: 7 };
        for (editor, expected) in [
            ("emacsclient -a ''", &["+7", "/none/a b.md"][..]),
            ("'/my apps/code'", &["--wait", "--goto", "/none/a b.md:7"]),
        ] {
            assert_eq!(Vec::from_iter(edit.command(editor).get_args().skip(3)), expected);
        }
    }
}
