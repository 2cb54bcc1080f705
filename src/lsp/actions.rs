//! Code actions: fixes, guarded rewordings, and dismissing a finding or taking that back.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use gen_lsp_types::{
    CodeAction, CodeActionKind, Command, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, Uri, WorkspaceEdit,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::diagnostics::{self, harmless};
use super::open_file::OpenFile;
use super::open_project::OpenProject;
use crate::audit::{Audit, Suppressor};
use crate::lints::Finding;
use crate::lints::fix::{Fix, Safety};
use crate::revise::{can_be_guarded, dismissal, rewordings};
use crate::store::{Mark, MarkKey, ReviewFile};

pub(super) const DISMISS: &str = "memcard.dismiss";
/// The protocol cannot ask for text, so the reasons are offered ready-made.
const REASONS: [&str; 2] = ["it is intended", "it is a false alarm"];
/// Each rewording costs an audit, and editors ask whenever the selection moves.
const MAX_REWORDED: usize = 3;

/// The argument of [`DISMISS`].
#[derive(Serialize, Deserialize)]
pub(super) struct Dismissal {
    pub uri: Uri,
    finding: MarkKey,
    /// `None` takes the dismissal back.
    reason: Option<String>,
}

pub(super) struct Actions<'a> {
    pub project: &'a OpenProject,
    pub file: &'a OpenFile,
    pub audit: &'a Audit,
    /// The editor can refuse an edit that was made for an earlier text.
    pub checks_versions: bool,
}

impl Actions<'_> {
    /// For the lines that `span` touches. Those that change the text come first.
    pub fn within(&self, span: &Range<usize>) -> Vec<CodeAction> {
        let (audit, ledger) = (self.audit, &self.audit.ledger);
        let lines = ledger.lines.lines_of(span);
        let touches = |span: &Range<usize>| {
            let own = ledger.lines.lines_of(span);
            own.start() <= lines.end() && lines.start() <= own.end()
        };
        let is_here = |it: &&Finding| {
            touches(&it.span) || it.other_side().is_some_and(|it| touches(&ledger.units[it].span))
        };
        let findings = || audit.findings.iter().filter(is_here);
        let mut actions = Vec::new();
        for finding in findings() {
            let fixes = finding.fix.iter();
            let fixes =
                fixes.map(|it| self.editing(format!("Fix {}: {}", finding.rule, it.title), it));
            actions.extend(fixes.map(|it| self.resolving(Some(finding), it)));
        }
        let units = (0..ledger.units.len()).filter(|&it| touches(&ledger.units[it].span));
        for unit in units.filter(|&it| can_be_guarded(audit, it)).take(MAX_REWORDED) {
            let finding = findings().find(|it| it.units().any(|it| it == unit));
            for it in rewordings(audit, unit) {
                let title = format!("Reword to {}: {}", it.fix.title, it.sentence());
                actions.push(self.resolving(finding, self.editing(title, &it.fix)));
            }
        }
        for finding in findings() {
            actions.extend(REASONS.map(|reason| {
                let title = format!("Dismiss {}: {reason}", self.name_of(finding));
                self.marking(title, finding, Some(reason))
            }));
        }
        actions.extend(dismissed(audit).filter(is_here).map(|it| {
            self.marking(format!("Restore the dismissed {}", self.name_of(it)), it, None)
        }));
        actions
    }

    /// Tells it from another of its kind on the same line.
    fn name_of(&self, finding: &Finding) -> String {
        let (rule, ledger) = (finding.rule, &self.audit.ledger);
        match (&finding.elsewhere, finding.unit.zip(finding.other_side())) {
            (Some(other), _) => format!("{rule} ({}:{})", other.path, other.region.line),
            (None, Some((own, other))) => {
                let [first, second] = [other, own].map(|it| ledger.first_line(it) + 1);
                format!("{rule} (lines {first} and {second})")
            }
            (None, None) => rule.to_string(),
        }
    }

    /// Editors put such an action first, where Enter takes it, so a dismissal is never one.
    fn resolving(&self, finding: Option<&Finding>, action: CodeAction) -> CodeAction {
        let diagnostic = |it| diagnostics::of_finding(self.project, self.file, self.audit, it);
        CodeAction { diagnostics: finding.map(|it| vec![diagnostic(it)]), ..action }
    }

    fn editing(&self, title: String, fix: &Fix) -> CodeAction {
        let OpenFile { uri, version, text, .. } = self.file;
        let edits = fix.edits.iter().map(|it| TextEdit::new(text.range(&it.span), it.text.clone()));
        let mut edit = WorkspaceEdit::default();
        if self.checks_versions {
            let text_document = OptionalVersionedTextDocumentIdentifier {
                version: Some(*version),
                text_document_identifier: TextDocumentIdentifier::new(uri.clone()),
            };
            let edits = edits.map(Into::into).collect();
            edit.document_changes = Some(vec![TextDocumentEdit { text_document, edits }.into()]);
        } else {
            edit.changes = Some(HashMap::from([(uri.clone(), edits.collect())]));
        }
        // An editor may apply a preferred fix without showing it.
        let is_preferred = Some(fix.safety == Safety::Safe);
        CodeAction { edit: Some(edit), is_preferred, ..quick_fix(&title) }
    }

    fn marking(&self, title: String, finding: &Finding, reason: Option<&str>) -> CodeAction {
        let action = quick_fix(&title);
        let dismissal = Dismissal {
            uri: self.file.uri.clone(),
            finding: self.audit.dismissal_key(finding),
            reason: reason.map(Into::into),
        };
        let command = Command {
            title: action.title.clone(),
            tooltip: None,
            command: DISMISS.into(),
            arguments: Some(vec![json!(dismissal)]),
        };
        CodeAction { command: Some(command), ..action }
    }
}

fn quick_fix(title: &str) -> CodeAction {
    CodeAction {
        title: harmless(title),
        kind: Some(CodeActionKind::QuickFix),
        ..Default::default()
    }
}

fn dismissed(audit: &Audit) -> impl Iterator<Item = &Finding> {
    audit.suppressed.iter().filter(|it| it.by == Suppressor::Review).map(|it| &it.finding)
}

impl Dismissal {
    /// Writes the review file.
    pub fn apply(&self, path: &Path, audit: &Audit) -> Result<(), String> {
        let mut findings = audit.findings.iter().chain(dismissed(audit));
        let finding = findings.find(|it| audit.dismissal_key(it) == self.finding);
        let finding = finding.ok_or("the text has changed, and no longer has this finding")?;
        let set = |path: &Path, mark: Mark| {
            ReviewFile::update(path, [(self.finding.clone(), mark)]).map_err(|it| it.to_string())
        };
        match &self.reason {
            Some(reason) => set(path, dismissal(reason).map_err(|it| it.to_string())?),
            // Either side may have dismissed it.
            None => (finding.elsewhere.iter().map(|it| Path::new(&it.path)).chain([path]))
                .try_for_each(|it| set(it, Mark::default())),
        }
    }
}
