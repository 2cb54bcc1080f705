//! Names, arguments, versions, CI, restated facts and placeholders, through the real binary.

mod common;

use std::collections::BTreeMap;

use common::Sandbox;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Cases {
    project: Vec<Project>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    rule: String,
    name: Option<String>,
    reported: Vec<String>,
    left: Vec<String>,
    #[serde(default)]
    before: BTreeMap<String, String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

fn commit(sandbox: &Sandbox) {
    sandbox.git(&["init", "add -A", "commit --allow-empty -m step"]);
}

/// How each check of `rule` in the first file ended.
fn probes(sandbox: &Sandbox, rule: &str) -> Vec<String> {
    let report = sandbox.run("audit --format json CLAUDE.md").json();
    let probes = report["files"][0]["probes"].as_array().unwrap().iter();
    let text = |it: &Value| it.as_str().unwrap().to_owned();
    let ended = |it: &Value| format!("{}: {}", text(&it["truth"]), text(&it["evidence"]));
    probes.filter(|it| it["rule"] == rule).map(ended).collect()
}

#[test]
fn each_line_is_reported_or_left_whatever_its_line_ends() {
    let cases: Cases = toml::from_str(include_str!("cases/drift.toml")).unwrap();
    let mut failures = Vec::new();
    for (project, end) in cases.project.iter().flat_map(|it| [(it, "\n"), (it, "\r\n")]) {
        let sandbox = Sandbox::new();
        let write = |name: &str, text: &str| sandbox.write(name, text.replace('\n', end));
        for files in [&project.before, &project.files] {
            files.iter().for_each(|(name, text)| write(name, text));
            commit(&sandbox);
        }
        let path = |at: usize| {
            project.name.as_ref().map_or(format!("n{at}.md"), |it| format!("n{at}/{it}"))
        };
        let texts: Vec<_> = project.reported.iter().chain(&project.left).enumerate().collect();
        texts.iter().for_each(|(at, text)| write(&path(*at), &format!("{text}\n")));
        let paths = Vec::from_iter((0..texts.len()).map(path)).join(" ");
        let report = sandbox.run(&format!("audit --format json {paths}")).json();
        for (at, text) in texts {
            let mut findings = report["findings"].as_array().unwrap().iter();
            let found = findings.find(|it| it["path"] == path(at) && it["rule"] == project.rule);
            if found.is_some() != (at < project.reported.len()) {
                failures.push(format!(
                    "{} {end:?} {text:?}: {:?}",
                    project.rule,
                    found.map(|it| &it["message"])
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

const RENAMED: &str =
    "contradicted: `loadRows` was in a.js and is gone from the code; it may now be `loadAllRows`";

fn before_a_rename() -> Sandbox {
    let sandbox = Sandbox::with("CLAUDE.md", "Read rows with `loadRows()`.\n");
    sandbox.write("a.js", "function loadRows() {}\n");
    commit(&sandbox);
    sandbox
}

#[test]
fn a_rename_is_found_before_it_is_committed_and_long_after() {
    let sandbox = before_a_rename();
    assert_eq!(probes(&sandbox, "dead-symbol"), ["confirmed: `loadRows` is in a.js"]);
    sandbox.write("a.js", "function loadAllRows() {}\n");
    assert_eq!(probes(&sandbox, "dead-symbol"), [RENAMED]);
    for step in 0..55 {
        sandbox.write("b.js", step.to_string());
        sandbox.git(&["add -A", "commit -m step"]);
    }
    assert_eq!(probes(&sandbox, "dead-symbol"), [RENAMED]);
    // A new name may change what a rule asks, so it is only suggested.
    sandbox.run("audit --fix");
    assert!(sandbox.read("CLAUDE.md").contains("`loadRows()`"));
}

#[test]
fn a_shallow_clone_proves_no_removal() {
    let sandbox = before_a_rename();
    sandbox.write("a.js", "function loadAllRows() {}\n");
    commit(&sandbox);
    let head = sandbox.program("git").args(["rev-parse", "HEAD"]).output().unwrap().stdout;
    sandbox.write(".git/shallow", head);
    let unknown = "unknown: `loadRows` is not in the code, but this shallow clone cannot show whether it ever was";
    assert_eq!(probes(&sandbox, "dead-symbol"), [unknown]);
}

#[test]
fn what_cannot_be_read_is_neither_a_finding_nor_a_pass() {
    for (text, source, rule) in [
        ("We use React 18.", "package.json", "stale-version"),
        ("Run `cargo test -p quill`.", "Cargo.toml", "dead-command"),
        ("CI runs mypy.", ".github/workflows/ci.yml", "ci-contradicts"),
    ] {
        let sandbox = Sandbox::with("CLAUDE.md", format!("{text}\n"));
        sandbox.write(source, "{ [\n");
        let run = sandbox.run("audit --fail-on low");
        assert!(!run.stdout.contains(&format!("[{rule}]")), "{run:?}");
        assert!(
            probes(&sandbox, rule)[0].starts_with(&format!("unknown: {source} cannot be read"))
        );
        sandbox.run("audit").expect(2, &format!("the {rule} check did not finish"));
    }
    let sandbox = before_a_rename();
    sandbox.write("a.js", "const separator = '\0';\n");
    sandbox.run("audit").expect(0, "is gone from the code");
    std::fs::File::create(sandbox.path("a.js")).unwrap().set_len(20 << 20).unwrap();
    sandbox.run("audit").expect(2, "the dead-symbol check did not finish: a.js cannot be read");
}

#[test]
fn a_name_in_a_remark_is_neither_there_nor_gone() {
    let sandbox = before_a_rename();
    for (path, code, truth) in [
        ("a.js", "read(); // was loadRows", "unknown"),
        ("a.js", "/*\nloadRows();\n*/", "unknown"),
        ("b.py", "def read():  # was loadRows", "unknown"),
        ("b.py", "\"\"\"Reads.\n\nIt replaces loadRows.\"\"\"", "unknown"),
        ("b.py", "#def loadRows():", "unknown"),
        ("b.py", "read()  # loadRows\nloadRows()", "confirmed"),
        ("b.py", "paint(' #fff', loadRows)", "confirmed"),
        ("a.js", "get('http://a/*', loadRows); /* b */", "confirmed"),
    ] {
        ["a.js", "b.py"].iter().for_each(|it| sandbox.write(it, ""));
        sandbox.write(path, code);
        assert!(probes(&sandbox, "dead-symbol")[0].starts_with(truth), "{code}");
    }
}

#[test]
fn a_name_may_have_moved_into_a_submodule_that_is_not_fetched() {
    let sandbox = before_a_rename();
    sandbox.write("a.js", "");
    sandbox.write(".gitmodules", "[submodule \"a\"]\n\tpath = lib/rows\n\turl = ../rows\n");
    assert!(probes(&sandbox, "dead-symbol")[0].ends_with("submodule lib/rows was not searched"));
    sandbox.write("lib/rows/b.js", "");
    assert!(probes(&sandbox, "dead-symbol")[0].starts_with("contradicted"));
}

const WORKFLOW: &str = ".github/workflows/ci.yml";

fn workflow(on: &str, step: &str) -> String {
    format!("on: {on}\njobs:\n  all:\n    steps:\n      - {step}\n")
}

#[track_caller]
fn assert_ci(claim: &str, files: &[(&str, &str)], truth: &str) {
    let sandbox = Sandbox::with("CLAUDE.md", claim);
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    let probes = probes(&sandbox, "ci-contradicts");
    assert!(probes[0].starts_with(truth), "{claim} {files:?}: {probes:?}");
}

#[test]
fn ci_that_was_not_read_may_run_anything_and_installing_is_not_running() {
    for (step, truth) in [
        ("uses: org/shared/.github/workflows/release.yml@v1", "unknown"),
        ("uses: acme/python-checks@v2", "unknown"),
        ("uses: docker://acme/checks", "unknown"),
        ("uses: ./fetched/checks", "unknown"),
        ("uses: actions/checkout@v4", "contradicted"),
        ("uses: astral-sh/setup-uv@v5", "contradicted"),
        ("uses: astral-sh/ruff-action@v3", "contradicted"),
        ("run: pip install ruff mypy", "unknown"),
        ("run: pip install mypy && mypy .", "confirmed"),
    ] {
        assert_ci("CI runs mypy.", &[(WORKFLOW, &workflow("push", step))], truth);
    }
    let installs = workflow("push", "run: pip install ruff");
    assert_ci("CI does not run ruff.", &[(WORKFLOW, &installs)], "unknown");
    for (other, truth) in [
        ((".gitlab-ci.yml", "include:\n  - /ci/python.yml\n"), "unknown"),
        (("azure-pipelines.yml", "steps:\n- template: ci/checks.yml\n"), "unknown"),
        ((".gitlab-ci.yml", "all:\n  script: pytest\n"), "contradicted"),
        ((".cirrus.yml", "task:\n  script: mypy .\n"), "confirmed"),
        ((".woodpecker/types.yaml", "steps:\n- commands: [mypy .]\n"), "confirmed"),
    ] {
        assert_ci("CI runs mypy.", &[(WORKFLOW, &installs), other], truth);
    }
}

#[test]
fn what_a_workflow_ignores_does_not_start_it() {
    let (ignored, negated) =
        ("{push: {branches-ignore: [main]}}", "{push: {branches: ['**', '!main']}}");
    for (claim, on, truth) in [
        ("CI does not run on pushes to main.", ignored, "confirmed"),
        ("CI runs on pushes to main.", ignored, "contradicted"),
        ("CI runs on pushes to develop.", ignored, "confirmed"),
        ("CI runs on every push.", ignored, "unknown"),
        ("CI runs on tags.", ignored, "contradicted"),
        ("CI runs on pushes to main.", negated, "contradicted"),
        ("CI runs on pushes to develop.", negated, "confirmed"),
        ("CI runs weekly.", "{schedule: [cron: '0 0 * * 1']}", "confirmed"),
        ("CI runs weekly.", "{schedule: [cron: '0 0 1 * *']}", "contradicted"),
    ] {
        assert_ci(claim, &[(WORKFLOW, &workflow(on, "run: pytest"))], truth);
    }
}

#[test]
fn a_fact_with_two_values_is_reported_from_the_index_and_from_each_topic() {
    let sandbox =
        Sandbox::with("memory/MEMORY.md", "- [Search](search.md) - port 7001\n- [Team](team.md)\n");
    sandbox.write("memory/search.md", "# Search\n\nPort: 7002\nOwner: Priya\n");
    sandbox.write("memory/team.md", "# Team\n\nOmar owns search.\n");
    sandbox
        .run("audit memory/MEMORY.md")
        .expect(1, "this says \"7001\", but memory/search.md:3 says \"7002\"");
    sandbox
        .run("audit memory/search.md")
        .expect(1, "this says \"7002\", but memory/MEMORY.md:1 says \"7001\"");
    sandbox
        .run("audit memory/team.md")
        .expect(1, "this says \"Omar\", but memory/search.md:4 says \"Priya\"");
}
