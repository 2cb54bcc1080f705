//! A card or a reviewed file, made ready for an agent and sent where it is wanted.

pub(crate) mod clipboard;
mod file_kind;
mod front_matter;
mod inlining;
mod links;
mod pairing;
mod patterns;
mod placement;
mod privacy;
mod removal;
mod rendered;
mod scopes;
mod tagging;
mod target;
mod warnings;

pub(crate) use file_kind::Agent;
pub(crate) use front_matter::FrontMatter;
pub(crate) use links::Rebase;
pub(crate) use placement::Placement;
pub(crate) use privacy::exposure;
pub(crate) use privacy::why_personal;
pub(crate) use removal::{without_rejected, without_units};
pub(crate) use rendered::Rendered;
pub(crate) use scopes::{scope_in, with_scope};
pub use tagging::TagStyle;
pub(crate) use tagging::unreviewed_grants;
pub(crate) use target::{Target, is_in_step};

#[cfg(test)]
mod tests;
