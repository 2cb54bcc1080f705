//! `memcard audit --write-baseline`

use std::path::Path;

use super::{Error, tell};
use crate::audit::{Audit, Suppressor};
use crate::project::Project;
use crate::report::counted;
use crate::store::Baseline;

/// Replaces the entries of the audited files, and keeps those of other files that still exist.
pub(super) fn write(audits: &[(String, Audit)], path: Option<&Path>) -> Result<(), Error> {
    let placed: Vec<_> =
        audits.iter().filter_map(|(_, audit)| Some((audit.facts.place.as_ref()?, audit))).collect();
    let mut projects: Vec<&Project> = placed.iter().map(|((project, _), _)| project).collect();
    projects.sort_by_key(|it| &it.root);
    projects.dedup();
    if projects.is_empty() || projects.len() > 1 && path.is_some() {
        return Err(Error::Other("a baseline is of the files of one project".into()));
    }
    for project in projects {
        let path = path.map_or_else(|| Baseline::usual_path(project), |it| Ok(it.into()))?;
        let (mut baseline, mut count) = (Baseline::read(&path)?.unwrap_or_default(), 0);
        for ((_, file), audit) in placed.iter().filter(|((it, _), _)| it == project) {
            let known = audit.suppressed.iter().filter(|it| it.by == Suppressor::Baseline);
            let entry = baseline.files.entry(project.name_of(file)).or_default();
            entry.clear();
            for finding in audit.findings.iter().chain(known.map(|it| &it.finding)) {
                entry.entry(finding.rule.to_string()).or_default().push(audit.fingerprint(finding));
                count += 1;
            }
            entry.values_mut().for_each(|fingerprints| fingerprints.sort());
        }
        baseline.files.retain(|name, rules| !rules.is_empty() && project.root.join(name).exists());
        baseline.write(&path)?;
        tell(&format!("wrote {}, with {}", path.display(), counted(count, "finding")));
    }
    Ok(())
}
