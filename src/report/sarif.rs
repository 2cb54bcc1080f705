//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Finding, Layout, Location, Omissions, json};
use crate::audit::{Audit, Suppressor};
use crate::checks::quoted;
use crate::checks::secret::masked;
use crate::document::visible;
use crate::rules::{FindingRule, Named, RuleSet, Severity};

const GAP: &str = "gap";

#[derive(Default)]
pub(crate) struct Sarif(Vec<Value>);

impl Layout for Sarif {
    type Part = Vec<Value>;

    fn part(path: &str, audit: &Audit) -> Vec<Value> {
        results(path, audit)
    }

    fn add(&mut self, mut part: Vec<Value>, _: &mut impl Write) -> io::Result<()> {
        self.0.append(&mut part);
        Ok(())
    }

    fn finish(self, omissions: Omissions, out: &mut impl Write) -> io::Result<()> {
        json::write(out, &log(self.0, omissions))
    }
}

fn log(results: Vec<Value>, omissions: Omissions) -> Value {
    let built_in = RuleSet::built_in();
    let describe = |&rule: &FindingRule| {
        let row = built_in.finding(rule);
        json!({
            "id": rule,
            "shortDescription": {"text": row.summary},
            "help": {"text": row.remedy},
            "defaultConfiguration": {"level": level(row.severity)},
        })
    };
    let gap = json!({"id": GAP, "shortDescription": {"text": "No check could read this text."}});
    let rules: Vec<_> = FindingRule::ALL.iter().map(describe).chain([gap]).collect();
    let notifications: Vec<_> = omissions
        .with_levels()
        .map(|(level, it)| json!({"level": level, "message": message(it)}))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "memcard", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": omissions.errors.is_empty(), "toolExecutionNotifications": notifications}],
            "results": results,
        }],
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "note",
    }
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = visible(&masked(text)).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(Location { path, line, end_line }: &Location) -> Value {
    let encode = |byte: u8| match byte {
        _ if char::from(byte) == std::path::MAIN_SEPARATOR => "/".into(),
        _ if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let uri = format!("{scheme}{}", path.bytes().map(encode).collect::<String>());
    json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line, "endLine": end_line}}})
}

fn results(path: &str, audit: &Audit) -> Vec<Value> {
    let open = audit.findings.iter().map(|it| (it, None));
    let mut copies = BTreeMap::<_, usize>::new();
    let mut results = Vec::new();
    for (finding, suppressed) in
        open.chain(audit.suppressed.iter().map(|it| (&it.finding, Some(it))))
    {
        let shown = Finding::new(path, audit, finding);
        let copy = copies.entry(shown.fingerprint.clone()).and_modify(|it| *it += 1).or_insert(1);
        let related = shown.related.iter().enumerate().map(|(id, place)| {
            let mut place = location(place);
            place["id"] = (id + 1).into();
            place
        });
        let mut result = json!({
            "ruleId": shown.rule,
            "level": level(shown.severity),
            "message": message(&shown.message),
            "locations": [location(&shown.location)],
            "relatedLocations": related.collect::<Vec<_>>(),
            "partialFingerprints": {"memcard/v1": format!("{}:{copy}", crate::document::fingerprint(format!("{path}\n{}", shown.fingerprint).as_bytes()))},
        });
        if let Some(suppressed) = suppressed {
            let kind = if suppressed.by == Suppressor::Comment { "inSource" } else { "external" };
            result["suppressions"] =
                json!([{"kind": kind, "justification": visible(&masked(&suppressed.reason))}]);
        }
        results.push(result);
    }
    results.extend(audit.open_gaps().map(|gap| {
        let text = format!("{}: {}", gap.cause.describe(), quoted(&audit.ledger.units[gap.unit].text));
        let place = location(&Location::new(path, audit, gap.unit));
        json!({"ruleId": GAP, "kind": "review", "level": "none", "message": message(&text), "locations": [place]})
    }));
    results
}
