//! Brings one client's settings into line with the entries that the rules call for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::error::EnforceError;
use super::rules::Rule;
use crate::agents::{Client, Entry, Folder, SettingsFile, SettingsText, deciding};
use crate::arrival::Disk;
use crate::document::Document;
use crate::permission::{Call, Limit, Tool};
use crate::project::{Project, shown_path};
use crate::store::Written;

/// One settings file as it would be.
pub(super) struct Edit {
    pub file: &'static SettingsFile,
    pub document: Document,
    text: SettingsText,
    /// What would be memcard's in it.
    written: Written,
    pub added: usize,
    pub removed: usize,
}

/// The entries for the rules of `client`, each with the tool that it is for.
fn wanted(client: &dyn Client, rules: &[Rule]) -> Vec<(Entry, Tool)> {
    let mut all: Vec<(Entry, Tool)> = Vec::new();
    for rule in rules {
        for ban in rule.bans_for(client.name()).iter().filter(|it| it.is_likely) {
            for entry in client.permissions().entries(&ban.restriction, &rule.reason()) {
                // Two rules may call for one entry, and the stricter counts.
                match all.iter_mut().find(|it| it.0.summary == entry.summary) {
                    Some(known) if known.0.limit < entry.limit => known.0 = entry,
                    Some(_) => {}
                    None => all.push((entry, ban.restriction.tool)),
                }
            }
        }
    }
    all
}

/// `written` says which entries are memcard's. Only the files that have or get one are read.
pub(super) fn edits(
    client: &dyn Client,
    rules: &[Rule],
    written: &BTreeMap<String, Written>,
    project: &Project,
) -> Result<Vec<Edit>, EnforceError> {
    let (permissions, wanted) = (client.permissions(), wanted(client, rules));
    let mut edits = Vec::new();
    for file in permissions.files() {
        let wanted: Vec<_> = wanted.iter().filter(|it| it.0.file == file.name).collect();
        let name = file.name_in(&project.root);
        if wanted.is_empty() && !written.contains_key(file.name) {
            continue;
        }
        let document = Document::open_or_unsaved(&project.own_file(&name)?)?;
        let (path, own) =
            (shown_path(&document.path), written.get(file.name).cloned().unwrap_or_default());
        let refusal = |why| EnforceError::Settings(path.clone(), why);
        let text = SettingsText::new(file, &document, own.created.clone()).map_err(refusal)?;
        let mut edit = Edit { file, document, text, written: own, added: 0, removed: 0 };
        edit.remove_all_but(&wanted).map_err(refusal)?;
        let disk = Disk::default().with(&edit.document.path, edit.text.text.clone().into());
        let left = permissions
            .goes_by_order()
            .then(|| permissions.read(Folder { path: &project.root, disk: &disk }));
        let is_denied = |call: &Call| {
            left.iter().any(|it| deciding(it, call).is_some_and(|it| it.limit == Some(Limit::Deny)))
        };
        let loosens = |(entry, tool): &(Entry, Tool)| {
            let matched = [entry.text.trim_end_matches(" *"), &entry.text];
            let calls = matched.map(|it| Call { tool: *tool, text: it.replace('*', "x") });
            entry.limit == Some(Limit::Ask) && calls.iter().any(is_denied)
        };
        wanted
            .iter()
            .filter(|it| !loosens(it))
            .try_for_each(|it| edit.add(&it.0))
            .map_err(refusal)?;
        edit.text.prune().map_err(refusal)?;
        edits.push(edit);
    }
    Ok(edits)
}

impl Edit {
    fn remove_all_but(&mut self, wanted: &[&(Entry, Tool)]) -> Result<(), String> {
        for (key, texts) in std::mem::take(&mut self.written.entries) {
            for text in texts {
                if wanted.iter().any(|(it, _)| it.key == key && it.text == text) {
                    self.written.entries.entry(key.clone()).or_default().insert(text);
                } else {
                    self.removed += usize::from(self.text.remove(&key, &text)?);
                }
            }
        }
        Ok(())
    }

    /// An entry that the user wrote stays the user's.
    fn add(&mut self, Entry { key, text, .. }: &Entry) -> Result<(), String> {
        if self.text.add(key, text)? {
            self.added += 1;
            self.written.entries.entry(key.clone()).or_default().insert(text.clone());
        }
        Ok(())
    }

    /// `None` if the file stays as it is.
    pub fn new_text(&self) -> Option<(&PathBuf, &str)> {
        (self.added + self.removed > 0).then_some((&self.document.path, &self.text.text))
    }

    pub fn written(&self) -> Option<Written> {
        let written = Written { created: self.text.created.clone(), ..self.written.clone() };
        (!written.entries.is_empty()).then_some(written)
    }
}
