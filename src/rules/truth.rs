//! The `[truth]` and `[[claims]]` tables.

use serde::Deserialize;

use super::{Config, TableError};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct TruthEntry {}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClaimEntry {}

#[derive(Debug, Default)]
pub(crate) struct TruthRules {}

impl TruthRules {
    pub(super) fn load(_configs: &[&Config]) -> Result<Self, TableError> {
        Ok(Self {})
    }
}
