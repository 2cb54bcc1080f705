//! What each agent loads, and what becomes of every line on the way.

mod activation;
mod budget;
mod comments;
mod counterparts;
mod dead_imports;
mod definition;
mod definitions;
mod discover;
mod disk;
mod file_arrival;
mod follow_imports;
mod follow_references;
mod header;
mod import_syntax;
pub(crate) mod imports;
mod listing;
mod load;
mod loaded_with;
mod loader;
mod mentions;
mod never_loaded;
mod other_files;
mod prose;
mod references;
mod resolution;
mod scope;
mod source;
mod strip;
mod survey;
pub(crate) mod topics;
mod walk;

pub(crate) use activation::key_line;
pub(crate) use budget::{Budget, grouped, index_budgets};
pub(crate) use counterparts::{AgentFile, Counterpart, Counterparts, Surroundings, Turn};
pub(crate) use dead_imports::DeadImport;
pub(crate) use discover::{add_configured_names, discover, discover_with_cards};
pub(crate) use disk::{Content, Disk};
pub(crate) use file_arrival::{FileArrival, PathScope, View};
pub(crate) use listing::Listing;
pub(crate) use load::Load;
pub(crate) use loaded_with::RelativeScope;
pub(crate) use prose::is_prose;
pub(crate) use scope::{Scope, rule_file_reader};
pub(crate) use source::{Fate, Loss, Role, Source};
pub(crate) use survey::{Survey, is_in_use};

#[cfg(test)]
mod tests;
