//! Reads prose and commands into the actions of `rules/actions.toml`, each with its ruling.
//!
//! `mention` finds where a sentence names an action, and `position` what part of which clause that
//! is. From those, `ruling` says what is done to the action, `values` finds its argument and
//! `limits` what narrows it. `command` matches a shell command against the same rows.

mod act;
mod command;
mod limits;
mod mention;
mod position;
mod prose;
mod ruling;
mod values;

pub(crate) use act::{Act, Ruling};
pub(crate) use command::acts_of_line;
pub(super) use position::Parse;
pub(super) use prose::acts_in;
