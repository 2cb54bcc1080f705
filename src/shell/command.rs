//! One command of a line, and the words that can stand before its program.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

/// `rules/shell.toml` explains each list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Prefixes {
    pub shells: Vec<String>,
    pub other_shells: Vec<String>,
    pub line_options: Vec<String>,
    pub shell_options: Vec<String>,
    pub keywords: Vec<String>,
    pub readers: Vec<String>,
    pub searchers: Vec<String>,
    pub printers: Vec<String>,
    pub writers: Vec<String>,
    pub wrappers: BTreeMap<String, Vec<String>>,
    pub program: BTreeMap<String, Syntax>,
}

/// How a program, or one of its subcommands, reads its arguments.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Syntax {
    pub valued: Vec<String>,
    pub bundles: bool,
    pub same: Vec<Vec<String>>,
    pub runs: Vec<String>,
    pub own: Vec<String>,
    pub usual: Vec<String>,
    pub has_text: bool,
}

pub(super) static PREFIXES: LazyLock<Prefixes> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rules/shell.toml")).expect("the table is tested")
});

/// Whether a program of this name only starts another: a shell, or a wrapper such as `sudo`.
pub(crate) fn is_launcher(program: &str) -> bool {
    let program = program.to_ascii_lowercase();
    let program = program.trim_end_matches(".exe");
    let mut shells = PREFIXES.shells.iter().chain(&PREFIXES.other_shells);
    shells.any(|it| it == program) || PREFIXES.wrappers.contains_key(program)
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Word {
    /// As the program gets it, without quotes or escapes. A substitution is `$…`.
    pub text: String,
    /// Where the line has it, inside any quotes around it.
    /// Empty in a script that the line escapes, as in `sh -c "echo \"a\""`.
    pub span: Range<usize>,
}

impl Word {
    pub(super) fn file_name(&self) -> &str {
        program_name(&self.text)
    }
}

/// Without its folder, or the ending that Windows lets one leave out.
pub(super) fn program_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    [".exe", ".cmd", ".bat"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name)
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Command {
    /// The keywords, assignments, wrappers and shells before the program, with their options.
    pub prefix: Vec<Word>,
    /// The program and its arguments, without redirections. Never empty.
    pub words: Vec<Word>,
    /// `NAME=value`, for this command or as the arguments of `export`.
    pub assignments: Vec<String>,
    /// The files that its output is sent to.
    pub writes: Vec<String>,
    /// The files that its input comes from.
    pub reads: Vec<String>,
    /// The line can succeed although this command fails.
    pub masked: bool,
    /// The line can fail although this command succeeds.
    pub followed: bool,
}

impl Command {
    /// Without its folder.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", Word::file_name)
    }

    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        self.words.iter().skip(1).map(|it| it.text.as_str())
    }

    pub fn changes_folder(&self) -> bool {
        ["cd", "pushd", "set-location"].iter().any(|it| it.eq_ignore_ascii_case(self.program()))
    }

    /// The program is a file that a shell was given, as in `sh build.sh`.
    pub fn is_shell_script(&self) -> bool {
        self.prefix.iter().any(|word| PREFIXES.shells.iter().any(|it| it == word.file_name()))
    }
}
