//! Finds the commands that a shell line would run. Nothing is expanded or run.

mod command;
mod example;
mod files;
mod forms;
mod invocation;
mod parser;
mod pattern;
mod powershell;

pub(crate) use command::{Command, Word, is_launcher};
pub(crate) use example::example_commands;
pub(crate) use files::{files_edited, files_read};
pub(crate) use forms::Form;
pub(crate) use invocation::Invocation;
pub(crate) use parser::{commands, quote_all};
pub(crate) use pattern::{Pattern, wildcard_matches};
pub(crate) use powershell::{from_native, from_powershell};

#[cfg(test)]
mod tests;
