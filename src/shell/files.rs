//! The files that a command shows or changes by hand, as far as its words tell.

use super::command::{Command, PREFIXES};
use super::invocation::Invocation;

pub(crate) fn files_read<'a>(command: &'a Command, read: &'a Invocation) -> Vec<&'a str> {
    let is = |list: &[String]| list.contains(&read.words[0]);
    let operands = read.words[1..].iter().map(String::as_str);
    let skipped = match () {
        () if is(&PREFIXES.readers) => 0,
        () if is(&PREFIXES.searchers) => usize::from(!read.has_flag("-Pattern")),
        () => usize::MAX,
    };
    operands.skip(skipped).chain(command.reads.iter().map(String::as_str)).collect()
}

/// A generator's output is no edit, so a redirection counts only for a program that just prints.
pub(crate) fn files_edited<'a>(command: &'a Command, read: &'a Invocation) -> Vec<&'a str> {
    let operands = read.words[1..].iter().map(String::as_str);
    match read.words[0].as_str() {
        "sed" | "perl" if read.has_flag("-i") || read.has_flag("--in-place") => operands.collect(),
        program if PREFIXES.writers.iter().any(|it| it == program) => operands.take(1).collect(),
        program if PREFIXES.printers.iter().any(|it| it == program) => {
            command.writes.iter().map(String::as_str).collect()
        }
        _ => Vec::new(),
    }
}
