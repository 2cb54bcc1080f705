//! Collects the restricting rules of a project's memory files.

use std::path::Path;

use super::error::EnforceError;
use crate::document::Document;
use crate::lints::enforcement::{Ban, Enforcement};
use crate::lints::secret::masked;
use crate::project::{Project, UserFolders};
use crate::rules::Gate;
use crate::workspace::{AuditOptions, Batch};

pub(crate) struct Rule {
    /// From the top of the project.
    pub file: String,
    pub line: usize,
    /// With secrets masked.
    pub text: String,
    pub gate: Gate,
    pub enforcement: Enforcement,
}

impl Rule {
    /// What is to be applied for `agent`.
    pub fn bans_for(&self, agent: &str) -> &[Ban] {
        let Enforcement { bans, holds, obstacle, .. } = &self.enforcement;
        if obstacle.is_none() && holds.iter().any(|it| it.agent == agent) { bans } else { &[] }
    }

    /// For the model, when a client refuses a call.
    pub fn reason(&self) -> String {
        format!("{} says: {}", self.file, self.text)
    }
}

/// `agents` count even if the project shows no sign of them.
pub(super) fn of_project(
    project: &Project,
    user: &UserFolders,
    agents: Vec<String>,
) -> Result<Vec<Rule>, EnforceError> {
    let mut batch = Batch::new(
        user,
        AuditOptions { named_agents: agents, skips_lints: true, ..AuditOptions::default() },
    );
    let found = batch.search(&project.root);
    // A project within this one has settings of its own.
    let is_own = |path: &Path| Project::containing(path) == *project;
    found.files.iter().filter(|it| is_own(it)).for_each(|it| batch.add(it));
    batch.run(|_, _| {});
    if let Some(error) = found.errors.iter().chain(&batch.errors).next() {
        return Err(EnforceError::Unread(error.clone()));
    }
    let audits = batch.audits.iter().filter(|it| is_own(it.0.as_ref()));
    for (path, _) in audits.clone().filter(|it| !it.1.enforcement.is_empty()) {
        if Document::open(path.as_ref())?.format.encoding.is_utf16() {
            return Err(EnforceError::Unread(format!("{path}: agents cannot read UTF-16")));
        }
    }
    let rules = audits.flat_map(|(path, audit)| {
        audit.enforcement.iter().map(move |it| Rule {
            file: project.name_of(path.as_ref()),
            line: audit.ledger.first_line(it.unit) + 1,
            text: masked(&audit.ledger.units[it.unit].text).into(),
            gate: audit.gates[it.unit].gate,
            enforcement: it.clone(),
        })
    });
    let mut rules: Vec<_> = rules.collect();
    rules.sort_by(|one, other| (&one.file, one.line).cmp(&(&other.file, other.line)));
    Ok(rules)
}
