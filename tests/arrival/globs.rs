//! `dead-glob`: scopes that match no file.

use super::{Sandbox, audit, findings, messages};

const CLAUDE: &str = ".claude/rules/N.md";
const CURSOR: &str = ".cursor/rules/N.mdc";
const COPILOT: &str = ".github/instructions/N.instructions.md";

/// The finding's message, if any, for each rule file and its front matter.
fn judged(cases: &[(&str, &str)]) -> Vec<Option<String>> {
    let sandbox = Sandbox::with(".gitignore", "out/\n");
    for path in ["src/ui/Card.tsx", "src/app/[id]/page.ts", "apps/api/models/a.py", "web/lib/a.js"]
    {
        sandbox.write(path, "");
    }
    let paths: Vec<_> =
        cases.iter().zip(0..).map(|(it, at)| it.0.replacen('N', &at.to_string(), 1)).collect();
    for (path, (_, settings)) in paths.iter().zip(cases) {
        sandbox.write(path, format!("---\n{settings}\n---\nUse tabs.\n"));
    }
    let found = messages(&sandbox, "dead-glob");
    paths.iter().map(|it| found.get(it).cloned()).collect()
}

#[test]
fn a_scope_that_matches_nothing_is_dead_in_each_agents_words() {
    let cases = [
        ((CLAUDE, "paths:\n  - \"lib/**/*.rb\"\n  - \"*.go\""), "`lib/**/*.rb` or `*.go`"),
        ((CLAUDE, "\"paths\":\n  - ios/**"), "`ios/**`"),
        ((CLAUDE, "paths : &all\n  - ios/**"), "matches `ios/**`,"),
        ((CLAUDE, "name: a\rpaths:\r  - ios/**"), "`ios/**`"),
        ((COPILOT, "'applyTo': ios/**"), "`ios/**`"),
        ((CLAUDE, "paths: ./src/**"), "`src/**` does"),
        ((CLAUDE, "paths: [\"src/**\", \"api/models/*.py\"]"), "`apps/api/models/*.py` does"),
        ((CURSOR, "globs: api/*/*.py\r\nalwaysApply: false"), "`apps/api/*/*.py` does"),
        ((CURSOR, "globs: *.tsx"), "`**/*.tsx` does"),
        ((CURSOR, "globs:\n- **/*.vue"), "`**/*.vue`"),
        ((COPILOT, "applyTo: '**/*.cs,**/*.csproj'"), "`**/*.cs` or `**/*.csproj`"),
        ((".windsurf/rules/N.md", "trigger: glob\nglobs: *.go"), "Windsurf"),
        ((".kiro/steering/N.md", "inclusion: fileMatch\nfileMatchPattern: 'ios/**'"), "Kiro"),
        ((".clinerules/N.md", "paths:\n  - ios/**"), "Cline"),
        ((".claude/skills/N/SKILL.md", "description: D\npaths: ios/**"), "`ios/**`"),
    ];
    for (found, (case, words)) in judged(&cases.map(|it| it.0)).iter().zip(cases) {
        assert!(found.as_ref().is_some_and(|it| it.contains(words)), "{case:?}: {found:?}");
    }
}

#[test]
fn a_scope_that_matches_or_does_not_count_is_left_alone() {
    let cases = [
        (CLAUDE, "paths: \"src/**/*.{ts,tsx}\""),
        (CLAUDE, "paths: \"*.py\""),
        (CLAUDE, "paths: src/ui"),
        (CLAUDE, "paths:\n  - \"/SRC/**\" # the code"),
        (CLAUDE, "paths: [\"**/*.tsx\", \"**/*.jsx\", \"tests/**\"]"),
        (CLAUDE, "paths: out/**"),
        (CLAUDE, "paths: vendor/**"),
        (CLAUDE, "globs: ios/**"),
        (CLAUDE, "paths: \"src/app/[id]/**\""),
        (CURSOR, "globs: ios/**\nalwaysApply: true"),
        (CURSOR, "description: D\nglobs:\nalwaysApply: false"),
        (CURSOR, "globs: []"),
        (CURSOR, "globs: \"**/*.go\", \"**/*.py\""),
        (CURSOR, "globs: src/**/*.+(ts|js)"),
        ("web/.cursor/rules/N.mdc", "globs: lib/*.js"),
        (CURSOR, "globs: src/**/!(*.test).tsx"),
        (COPILOT, "applyTo: \"**\""),
        (".windsurf/rules/N.md", "trigger: always_on\nglobs: *.go"),
        (".windsurf/rules/N.md", "trigger: glob\nglobs: *.py"),
    ];
    for (found, case) in judged(&cases).iter().zip(cases) {
        assert_eq!(found, &None, "{case:?}");
    }
}

#[test]
fn one_pattern_among_live_ones_is_dead_if_git_once_had_its_folder() {
    let sandbox = Sandbox::with(
        ".claude/rules/a.md",
        "---\npaths:\n  - src/**\n  - jobs/**\n---\nUse tabs.\n",
    );
    ["src/a.py", "jobs/b.py"].iter().for_each(|it| sandbox.write(it, it));
    sandbox.git(&["init -q", "add -A", "commit -qm one", "rm -qr jobs", "commit -qm two"]);
    let found = findings(&audit(&sandbox, ""), "dead-glob");
    assert!(
        found.len() == 1 && found[0]["line"] == 4 && found[0]["severity"] == "low",
        "{found:?}"
    );
}

#[test]
fn patterns_that_were_not_tried_are_unknown() {
    for (text, cause) in [
        ("---\rpaths: ios/**\r---\rUse tabs.\r", "lone CR"),
        ("---\n{paths: [ios/**]}\n---\nUse tabs.\n", "no line starts with `paths`"),
    ] {
        let report = audit(&Sandbox::with(".claude/rules/a.md", text), "").json();
        let probe = &report["files"][0]["probes"][0];
        assert!(
            probe["truth"] == "unknown" && probe["evidence"].to_string().contains(cause),
            "{probe}"
        );
    }
}
