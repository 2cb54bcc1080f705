//! Builds each small, model-labelled project of `cases/projects.jsonl` and audits it.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{Sandbox, with_fake_secrets};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    id: String,
    about: String,
    files: BTreeMap<String, String>,
    audit: String,
    /// Every finding of the checks against the project, and no other.
    expect: BTreeSet<Place>,
}

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    line: usize,
    rule: String,
}

#[test]
fn each_project_gives_exactly_its_findings() {
    let mut failures = Vec::new();
    for line in include_str!("cases/projects.jsonl").lines() {
        let Case { id, about, files, audit, expect } = serde_json::from_str(line).unwrap();
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, text)| sandbox.write(name, with_fake_secrets(text)));
        let report = sandbox.run(&format!("audit --format json --today 2026-12-25 {audit}")).json();
        let probes = report["files"][0]["probes"].as_array().unwrap().iter();
        let contradicted = probes.filter(|it| it["truth"] == "contradicted");
        let found: BTreeSet<_> = contradicted.map(|it| Place::deserialize(it).unwrap()).collect();
        let findings = Vec::<Place>::deserialize(&report["findings"]).unwrap();
        assert!(found.iter().all(|it| findings.contains(it)), "{id}: a probe is not a finding");
        if found != expect {
            let (missed, extra) = (expect.difference(&found), found.difference(&expect));
            let (missed, extra): (Vec<_>, Vec<_>) = (missed.collect(), extra.collect());
            failures.push(format!("{id} ({about}): missed {missed:?}, false {extra:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
