//! What would go wrong with an export at its target: what the agent cuts, misses or no longer loads.

use std::path::PathBuf;

use super::{Agent, Placement};
use crate::arrival::{Content, Fate, imports};
use crate::audit::Audit;
use crate::document::{beside, real_path};
use crate::lints::{self, LintContext};
use crate::project::{Project, shown_path};
use crate::report::counted;
use crate::rules::FindingRule;
use crate::workspace::{AuditOptions, Workspace};

#[derive(Default)]
pub(super) struct Warnings {
    pub notes: Vec<String>,
    /// Those that say that the target is over its agent's limit.
    pub cuts: Vec<String>,
}

impl Placement<'_> {
    /// A warning, if the import of `path` names another file at the target than at the source.
    fn misdirection(&self, path: &str) -> Option<String> {
        let [meant, now] = [self.source, self.target].map(|file| beside(&real_path(file), path));
        (meant != now && meant.is_file() && now.is_file()).then(|| {
            let (now, meant) = (shown_path(&now), shown_path(&meant));
            format!("warning: there, @{path} names {}, not {}", now.display(), meant.display())
        })
    }

    /// What would go wrong with the `exported` text at this target.
    pub(super) fn warnings(&self, exported: &Audit) -> Warnings {
        let (Audit { text, rules, .. }, mut notes) = (exported, Vec::new());
        let named_agents = self.agent.iter().map(|it| it.reader().to_owned()).collect();
        let options = AuditOptions { named_agents, ..AuditOptions::default() };
        let project = Project::containing(self.target);
        let mut workspace = Workspace::with_tables(&project, self.user, rules.clone(), options);
        workspace.set_overlay(self.target, Some(text.as_str().into()));
        let arrival = workspace.place(self.target, text.clone(), None).arrival;
        let mut context = LintContext::new(exported.source_file(), &exported.facts);
        context.arrival = Some(&arrival);
        let results = lints::run(&[FindingRule::OverBudget, FindingRule::DeadImport], &context);
        let mut cuts = Vec::new();
        for finding in &results.findings {
            let loss = format!("in {}, {}", self.target.display(), finding.message);
            notes.push(format!("warning: {loss}"));
            cuts.extend((finding.rule == FindingRule::OverBudget).then_some(loss));
        }

        let own = arrival
            .views
            .iter()
            .find(|it| Some(it.agent.as_str()) == self.agent.map(Agent::reader));
        let shadowed = own.filter(|it| it.fate == Fate::Shadowed);
        notes.extend(shadowed.map(|it| format!("warning: in {}, {}", it.title, it.why)));

        let content = Content::new(text.as_str().into());
        let tokens = imports::tokens(&content).iter();
        notes.extend(tokens.filter_map(|token| self.misdirection(&token.path)));
        let comments = content.block_comments();
        if self.agent == Some(Agent::Agents) && comments > 0 {
            notes.push(format!(
                "warning: Codex will read {} that Claude Code strips",
                counted(comments, "comment")
            ));
        }
        Warnings { notes, cuts }
    }

    /// The files that Claude Code loads now, and would not once the target holds the `exported` text.
    pub(super) fn hidden_files(&self, exported: &Audit) -> Vec<PathBuf> {
        let Ok(claude) = exported.rules.agents.find("claude") else { return Vec::new() };
        let loaded = self.with_fate(Fate::Loaded, claude, None);
        let is_loaded = |path: &PathBuf| loaded.iter().any(|it| real_path(it) == real_path(path));
        let shadowed = self.with_fate(Fate::Shadowed, claude, Some(&exported.text));
        shadowed.into_iter().filter(is_loaded).map(|it| shown_path(&it)).collect()
    }
}
