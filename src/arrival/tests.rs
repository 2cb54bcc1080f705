use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;

use super::{Content, Disk, Fate, Load, imports};
use crate::agents::slug;
use crate::project::UserFolders;
use crate::rules::Config;
use crate::rules::agents::Agents;
use crate::testing;

/// A disk with `home` and a repository `repo`.
struct World {
    _folder: tempfile::TempDir,
    root: PathBuf,
}

impl World {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let world = Self { root: crate::document::real_path(folder.path()), _folder: folder };
        fs::create_dir_all(world.root.join("repo/.git")).unwrap();
        files.iter().for_each(|(name, text)| world.write(name, text));
        world
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn load(&self, agent: &str, folder: &str) -> Load {
        self.load_by(&Agents::built_in(), agent, folder)
    }

    fn load_by(&self, agents: &Agents, agent: &str, folder: &str) -> Load {
        let mut disk = Disk::new(&UserFolders::default());
        disk.home = Some(self.root.join("home"));
        // The machine that runs the tests may have an administrator's file.
        let mut agent = agents.find(agent).unwrap().clone();
        agent.admin_files.clear();
        let mut load = Load::at_start(&agent, &self.root.join(folder), &disk);
        let found = crate::project::search(&self.root.join("repo"), agents, false, None);
        load.add_other_files(&agent, &found.files, agents, &disk);
        load
    }

    /// The words that arrive, in order, without the import tokens.
    fn words(&self, agent: &str, folder: &str) -> String {
        let load = self.load(agent, folder);
        let words = load.delivered().flat_map(str::split_whitespace);
        words.filter(|it| !it.starts_with('@')).collect::<Vec<_>>().join(" ")
    }

    fn fate(&self, agent: &str, folder: &str, file: &str) -> Fate {
        self.load(agent, folder).source(&self.root.join(file)).unwrap().fate
    }

    fn index(&self, text: &str) -> Load {
        let slug = slug(&self.root.join("repo"));
        self.write(&format!("home/.claude/projects/{slug}/memory/MEMORY.md"), text);
        self.load("claude", "repo")
    }
}

#[test]
fn claude_walks_from_the_top_of_the_disk() {
    let world = World::new(&[
        ("home/.claude/CLAUDE.md", "user"),
        ("home/.claude/rules/a.md", "user-rule"),
        ("home/CLAUDE.md", "no"),
        ("CLAUDE.md", "above"),
        ("repo/CLAUDE.local.md", "local"),
        ("repo/.claude/rules/deep/.b.md", "rule"),
        ("repo/.claude/rules/c.MD", "no"),
        ("repo/.claude/CLAUDE.md", "dotted"),
        ("repo/.claude/CLAUDE.local.md", "no"),
        ("repo/sub/CLAUDE.md", "here"),
        ("repo/sub/deep/CLAUDE.md", "no"),
        ("repo/other/CLAUDE.md", "no"),
    ]);
    assert_eq!(world.words("claude", "repo/sub"), "user user-rule above dotted rule local here");
    assert_eq!(world.fate("claude", "repo/sub", "repo/sub/deep/CLAUDE.md"), Fate::OnDemand);
    assert_eq!(world.fate("claude", "repo/sub", "repo/other/CLAUDE.md"), Fate::NotLoaded);
    assert_eq!(world.fate("claude", "repo", "repo/.claude/CLAUDE.local.md"), Fate::NotLoaded);
}

#[test]
fn only_a_project_file_that_yields_text_hides_agents_md() {
    let world = World::new(&[
        ("home/.claude/CLAUDE.md", "user"),
        ("repo/AGENTS.md", "agents"),
        ("repo/.claude/rules/a.md", "rule"),
        ("repo/CLAUDE.md", "---\na: b\n---\n<!-- nothing -->\n"),
        ("repo/one/AGENTS.md", "one"),
        ("repo/two/AGENTS.md", "two"),
        ("repo/two/CLAUDE.md", "beside"),
    ]);
    assert_eq!(world.words("claude", "repo"), "user rule agents");
    assert_eq!(world.fate("claude", "repo", "repo/one/AGENTS.md"), Fate::OnDemand);
    assert_eq!(world.fate("claude", "repo", "repo/two/AGENTS.md"), Fate::Shadowed);
    assert_eq!(world.words("claude", "repo/two"), "user rule beside");

    world.write("CLAUDE.local.md", "above");
    assert_eq!(world.fate("claude", "repo", "repo/AGENTS.md"), Fate::Shadowed);
    assert_eq!(world.fate("claude", "repo", "repo/one/AGENTS.md"), Fate::Shadowed);
    let both = r#"{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}"#;
    world.write("repo/.claude/settings.json", both);
    assert_eq!(world.words("claude", "repo"), "user above rule");
    world.write("home/.claude/settings.json", both);
    assert_eq!(world.words("claude", "repo"), "user above rule agents");
}

#[test]
fn excludes_match_absolute_paths_and_take_the_imports_along() {
    let world = World::new(&[
        (
            "repo/.claude/settings.json",
            r#"{"claudeMdExcludes": ["**/CLAUDE.md", ".claude/rules/a.md"]}"#,
        ),
        ("repo/CLAUDE.md", "root @x.md"),
        ("repo/x.md", "imported"),
        ("repo/.claude/rules/a.md", "rule"),
        ("repo/AGENTS.md", "agents"),
        ("repo/sub/.keep", ""),
    ]);
    assert_eq!(world.words("claude", "repo"), "rule agents");
    assert_eq!(world.words("claude", "repo/sub"), "root rule");
    assert_eq!(world.fate("claude", "repo/sub", "repo/x.md"), Fate::NeedsApproval);
}

#[test]
fn a_worktree_skips_its_main_checkout_but_shares_its_memory() {
    let world = World::new(&[
        ("repo/CLAUDE.md", "main"),
        ("repo/CLAUDE.local.md", "local"),
        ("repo/.git/worktrees/w/commondir", "../..\n"),
        ("repo/trees/w/.git", "gitdir: ../../.git/worktrees/w\n"),
        ("repo/trees/w/CLAUDE.md", "tree"),
    ]);
    world.index("memory");
    assert_eq!(world.words("claude", "repo/trees/w"), "local tree memory");
}

#[test]
fn imports_go_four_hops_deep_and_are_expanded_once() {
    let mut files = vec![("repo/CLAUDE.md".to_owned(), "root @1.md @4.md @a.mdc @b".to_owned())];
    files.extend(
        (1..=5).map(|hop| (format!("repo/{hop}.md"), format!("h{hop} @{}.md @CLAUDE.md", hop + 1))),
    );
    let world = World::new(&[("repo/a.mdc", "no"), ("repo/b", "bare")]);
    files.iter().for_each(|(name, text)| world.write(name, text));
    assert_eq!(world.words("claude", "repo"), "root h1 h2 h3 h4 bare");
}

#[test]
fn a_file_outside_the_repository_is_not_read_for_a_project() {
    let world = World::new(&[("repo/CLAUDE.md", "@../private.md"), ("private.md", "private")]);
    let load = world.load("claude", "repo");
    let source = load.source(&world.root.join("private.md")).unwrap();
    assert_eq!((source.fate, &*source.content.text), (Fate::NeedsApproval, ""));
    world.write("home/.claude/CLAUDE.md", "@~/../private.md");
    assert_eq!(world.words("claude", "repo"), "private");
}

#[test]
fn import_tokens_are_found_where_claude_finds_them() {
    let paths = |text: &str| {
        let content = Content::new(text.into());
        imports::tokens(&content).iter().map(|it| it.path.clone()).collect::<Vec<_>>()
    };
    let found = [
        "See @a.md.",
        "(see @a.md)",
        "**@a.md**",
        "*x*@a.md",
        "`x`@a.md",
        "<b>@a.md</b>",
        "[@a.md](x)",
        "> @a.md",
        "@a.md#top",
        "|x|\n|-|\n|@a.md|",
        "<!-- x --> @a.md",
        "- `x @a.md y`",
        "- x <!-- @a.md -->",
        "\u{feff}@a.md",
        "<div>\n\n@a.md",
        "x\r\n@a.md\r\n",
    ];
    found.iter().for_each(|text| assert_eq!(paths(text), ["a.md"], "{text:?}"));
    let missed = [
        "(@a.md)",
        "\"@a.md\"",
        "see:@a.md",
        "me@a.md",
        "\\@a.md",
        "~~@a.md~~",
        "见@a.md",
        "@日本.md",
        "`x @a.md y`",
        "~~~\n@a.md\n~~~",
        "    @a.md",
        "<!-- @a.md -->",
        "![x @a.md](y)",
        "<div>\n@a.md\n</div>",
        "- `@a.md`",
        "---\nx: @a.md\n---\n",
        "@__a__.md",
        "@a.md:10",
        "@a.md's",
        "- `npm i @a.md`",
        "- x\n  ```\n  @a.md\n  ```",
    ];
    missed.iter().for_each(|text| assert!(!paths(text).contains(&"a.md".into()), "{text:?}"));
    assert_eq!(
        paths("@my\\ file.md @./日本.md @snake_case_name.md"),
        ["my file.md", "./日本.md", "snake_case_name.md"]
    );
}

#[test]
fn stripping_follows_claude_not_markdown() {
    let body = |text: &str| Content::new(text.into()).stripped().body.to_string();
    assert_eq!(body("--- \nlost\n|a|\n|---|\nkept"), "|\nkept");
    assert_eq!(body("a\n<!-- x\n\ny -->\n\n\nb\n"), "a\nb\n");
    assert_eq!(body("<!-- x --> a <!-- y -->\n"), " a \n");
    assert_eq!(body("a\r\n\r\n<!-- x -->\r\nb\r\n"), "a\n\nb\n");
    for kept in [
        "\n---\na\n---\n",
        "---\nopen",
        "a <!-- x -->",
        "- a\n  <!-- x -->",
        "    <!-- x -->",
        "<!-- open",
    ] {
        assert_eq!(body(kept), kept);
    }
    assert_eq!(body("\u{feff}<!-- x -->"), "<!-- x -->");
}

#[test]
fn a_rule_is_on_demand_only_with_paths_that_parse() {
    let fate = |settings: &str| {
        let world = World::new(&[(
            "repo/.claude/rules/a.md",
            &format!("---\n{settings}\n---\nrule @b.md"),
        )]);
        world.write("repo/.claude/rules/b.md", "imported");
        assert_eq!(world.fate("claude", "repo", "repo/.claude/rules/b.md"), Fate::Loaded);
        world.fate("claude", "repo", "repo/.claude/rules/a.md")
    };
    for scoped in [
        "paths: src/**, lib",
        "paths: **/*.ts",
        "paths: [**/*.py]",
        "paths: '*'",
        "paths:\n  - \"**/*\"",
    ] {
        assert_eq!(fate(scoped), Fate::OnDemand, "{scoped}");
    }
    for always in [
        "paths:",
        "paths: []",
        "paths: 3",
        "paths: '**'",
        "Paths: src",
        "paths:\n  - **/*.ts",
        "globs: a",
    ] {
        assert_eq!(fate(always), Fate::Loaded, "{always}");
    }
}

#[test]
fn an_index_is_cut_by_lines_and_then_by_utf16_units() {
    let world = World::new(&[]);
    let kept = |text: &str| world.index(text).sources[0].delivered.to_string();
    let lines = "x\n".repeat(200);
    assert_eq!(kept(&format!("---\na: b\n---\n<!-- c -->\n\n{lines}\n\n")), lines.trim_end());
    assert_eq!(kept(&format!("{lines}lost")), lines.trim_end());
    let full = "語".repeat(24_998) + "\ny";
    assert_eq!(kept(&full), full);
    assert_eq!(kept(&format!("{full}\nz")), full);
    assert_eq!(kept(&format!("{full}z")), "語".repeat(24_998));
    assert_eq!(kept(&"😀".repeat(12_501)), "😀".repeat(12_500));
    let crlf = format!("{}\r\nlast", "x".repeat(24_995));
    assert!(
        !kept(&crlf).ends_with("last") && kept(&format!("<!-- c -->\r\n{crlf}")).ends_with("last")
    );
}

#[test]
fn slugs_replace_each_utf16_unit_and_hash_a_long_path() {
    assert_eq!(slug(Path::new("/x/my_repo.v2/😀")), "-x-my-repo-v2---");
    // The hash was computed apart from this code, from the definition.
    let long = format!("/{}", "a".repeat(210));
    assert_eq!(slug(Path::new(&long)), format!("-{}-djaaup", "a".repeat(199)));
}

#[test]
fn codex_spends_one_budget_from_the_root_down() {
    let world = World::new(&[
        (
            "home/.codex/config.toml",
            "project_doc_max_bytes = 12\nproject_doc_fallback_filenames = ['TEAM.md']",
        ),
        ("home/.codex/AGENTS.override.md", "\n"),
        ("home/.codex/AGENTS.md", "global-and-free"),
        ("AGENTS.md", "no"),
        ("repo/AGENTS.md", "<!--a-->\n"),
        ("repo/a/AGENTS.override.md", " \n"),
        ("repo/a/AGENTS.md", "no"),
        ("repo/a/b/TEAM.md", "bbé"),
        ("repo/a/b/c/AGENTS.md", "no"),
    ]);
    assert_eq!(world.words("codex", "repo/a/b/c"), "global-and-free <!--a--> bb\u{fffd}");
    assert_eq!(world.fate("codex", "repo/a/b/c", "repo/a/AGENTS.md"), Fate::Shadowed);
    assert_eq!(world.fate("codex", "repo/a/b/c", "repo/a/b/c/AGENTS.md"), Fate::Cut);
    assert_eq!(world.fate("codex", "repo", "repo/a/b/c/AGENTS.md"), Fate::NotLoaded);
}

#[test]
fn a_codex_project_config_counts_only_when_trusted() {
    let world = World::new(&[
        ("repo/AGENTS.md", "one two"),
        ("repo/.codex/config.toml", "project_doc_max_bytes = 3"),
    ]);
    let with = |level: &str| {
        let project = toml::Value::from(world.root.join("repo").to_str().unwrap());
        world.write(
            "home/.codex/config.toml",
            format!("[projects.{project}]\ntrust_level = '{level}'"),
        );
        world.words("codex", "repo")
    };
    assert_eq!(world.words("codex", "repo"), "one two");
    assert_eq!([with("trusted"), with("untrusted")], ["one", ""]);
    world.write("home/.codex/config.toml", "not toml");
    assert!(world.load("codex", "repo").doubts[0].contains("cannot be parsed"));
}

#[test]
fn gemini_inlines_imports_and_mangles_those_that_fail() {
    let world = World::new(&[
        ("repo/.gemini/settings.json", r#"{"context": {"fileName": ["AGENTS.md", "../up.md"]}}"#),
        ("repo/GEMINI.md", "a @x.md b @x.md `@x.md` @types/node @../up.md"),
        ("repo/x.md", "x @GEMINI.md"),
        ("repo/AGENTS.md", "agents"),
        ("up.md", "no"),
    ]);
    let failed = "<!-- failed import -->";
    assert_eq!(world.words("gemini", "repo"), format!("a x b x `@x.md` {failed} {failed} agents"));
}

#[test]
fn gemini_reads_a_hard_link_once_and_a_copy_twice() {
    let world = World::new(&[("repo/GEMINI.md", "rule"), ("repo/a/b/GEMINI.md", "rule")]);
    fs::hard_link(world.root.join("repo/GEMINI.md"), world.root.join("repo/a/GEMINI.md")).unwrap();
    assert_eq!(world.words("gemini", "repo/a"), "rule");
    assert_eq!(world.words("gemini", "repo/a/b"), "rule rule");
}

#[test]
fn an_import_is_optional_only_if_git_would_ignore_it() {
    let text = "@mine.md\n\n@docs/made.md\n\n@docs/kept.md\n";
    let world = World::new(&[
        ("repo/CLAUDE.md", text),
        ("repo/.git/info/exclude", "mine.md"),
        ("repo/.gitignore", "docs/*.md"),
        ("repo/docs/.gitignore", "!kept.md"),
    ]);
    let (survey, root) =
        (super::Survey::new(Agents::built_in(), Disk::default()), world.root.join("repo"));
    let dead = survey.arrival(&root.join("CLAUDE.md"), text, &root, &root).dead_imports;
    assert_eq!(Vec::from_iter(dead.iter().map(|it| &text[it.span.clone()])), ["@docs/kept.md"]);
}

#[test]
fn imports_that_multiply_are_followed_only_so_far() {
    let world = World::new(&[("repo/GEMINI.md", &"@a1.md ".repeat(200))]);
    (1..5).for_each(|hop| {
        world.write(&format!("repo/a{hop}.md"), format!("@a{}.md ", hop + 1).repeat(200))
    });
    world.write("repo/a5.md", "leaf");
    assert!(world.load("gemini", "repo").doubts.iter().any(|it| it.contains("16 MiB")));
}

#[test]
fn documented_agents_keep_what_is_undocumented_unknown() {
    let world = World::new(&[
        ("repo/.cursor/rules/always.mdc", "---\nglobs: *.ts\nalwaysApply: true\n---\nalways"),
        ("repo/.cursor/rules/scoped.mdc", "---\nglobs: *.ts\n---\nno"),
        ("repo/.cursor/rules/plain.md", "no"),
        ("repo/.cursorrules", "no"),
        ("repo/.github/instructions/all.instructions.md", "---\napplyTo: '**'\n---\nall"),
        ("repo/.github/instructions/some.instructions.md", "no"),
        ("repo/AGENTS.md", "same"),
        ("repo/GEMINI.md", "same"),
    ]);
    assert_eq!(
        [world.words("cursor", "repo"), world.words("copilot", "repo")],
        ["same always", "all same"]
    );
    let fate = |file: &str| world.fate("cursor", "repo", &format!("repo/.cursor{file}"));
    assert_eq!(
        ["/rules/scoped.mdc", "/rules/plain.md", "rules"].map(fate),
        [Fate::OnDemand, Fate::NotLoaded, Fate::Unknown]
    );
}

#[test]
fn a_further_agent_is_a_row_that_only_the_user_may_add() {
    let config = |text| Config::parse("memcard.toml", text).unwrap();
    let row = "[agent.wren]\nroot_files = ['.rules', 'AGENTS.md']\npick = 'first'";
    let world = World::new(&[("repo/.rules", "rules"), ("repo/AGENTS.md", "agents")]);
    let load = world.load_by(&Agents::load(&[config(row).trusted()]).unwrap(), "wren", "repo");
    assert_eq!(
        load.sources.iter().map(|it| it.fate).collect::<Vec<_>>(),
        [Fate::Loaded, Fate::Shadowed]
    );

    for refused in [row, "[agent.claude]\nfiles = ['.ssh/id_rsa']"] {
        assert!(Agents::load(&[config(refused)]).unwrap_err().cause.contains("only the `limits`"));
    }
    let agents = Agents::load(&[config("[agent.claude.limits]\nindex_lines = 5")]).unwrap();
    let limits = agents.find("claude").unwrap().limits;
    assert_eq!((limits.index_lines, limits.index_utf16_units), (Some(5), Some(25_000)));
}

proptest! {
    #![proptest_config(testing::seeded(500))]

    #[test]
    fn any_text_can_be_stripped_and_scanned(text in testing::markdown(), bom in any::<bool>()) {
        let content = Content::new(format!("{}{text}", if bom { "\u{feff}" } else { "" }).into());
        prop_assert!(content.stripped().body.len() <= text.len());
        for token in imports::tokens(&content).iter().chain(&super::import_syntax::outside_backticks(&text)) {
            prop_assert!(text[token.span.clone()].starts_with('@'));
        }
    }
}
