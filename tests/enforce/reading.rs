//! From a rule to its restrictions.

use crate::common::Sandbox;
use crate::project;

fn restrictions(sandbox: &Sandbox) -> String {
    let report = sandbox.run("enforce --format json").json();
    let rules = report["rules"].as_array().unwrap().iter().filter(|it| it["why"].is_null());
    let all = rules.flat_map(|it| it["restrictions"].as_array().unwrap());
    all.map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn expect(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(rule, expected)| {
        let found = restrictions(&project(&[("CLAUDE.md", rule)]));
        (found != expected).then(|| format!("{rule:?} gives {found:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

const FORCE: &str = "deny run git push --force; deny run git push --force-with-lease*";
const ADD_ENV: &str = "deny run git add .env; ask run git add * .env";
const ASK_FORCE: &str = "ask run git push --force; ask run git push --force-with-lease*";

#[test]
fn never_denies_and_ask_first_asks() {
    expect(&[
        ("Never force-push.", FORCE),
        ("# Rules\n\n## Things to avoid\n\nNo force pushes.", FORCE),
        ("Don't force push unless I ask.", ASK_FORCE),
        ("Ask before pushing.", "ask run git push"),
        ("Never push to `release`.", "deny run git push * release|*:release|+release"),
        (
            "Never run `npm publish` or `cargo publish`.",
            "deny run npm publish; deny run cargo publish",
        ),
        ("Never run `sudo rm`.", "deny run sudo rm"),
        ("Never run `rm -rf /`.", "deny run rm -rf /"),
        ("Never:\n\n- run `tq db wipe`\n", "deny run tq db wipe"),
        ("Use uv, not pip.", "deny run pip install|uninstall; deny run pip3 install|uninstall"),
        ("Never run `pytest` directly; use `uv run pytest`.", "deny run ^ pytest"),
        ("Never read `.env`.", "deny read **/.env"),
        ("Never edit `.snap` files.", "deny edit **/*.snap"),
        ("Do not modify `db/schema/` without asking.", "ask edit db/schema/**"),
    ]);
}

#[test]
fn what_narrows_a_ban_makes_it_a_question_or_leaves_it_advice() {
    expect(&[
        ("Never force-push to shared branches.", ASK_FORCE),
        ("Never force-push. Exception: your own branch.", ASK_FORCE),
        ("## When you review\n\nNever force-push.", ASK_FORCE),
        ("Never force-push. Use `--force-with-lease` if you must.", "deny run git push --force"),
        (
            "Never run `git reset --hard`.\n\n1. Run `git reset --hard origin/main`.",
            "ask run git reset --hard",
        ),
        ("Never run `psql` against the live database.", "ask run ^ psql"),
        ("## Plan mode\n\nNever commit.", ""),
        ("Never run `npm test` in watch mode.", ""),
        ("Never run `cargo test`. Use `cargo test -p core`.", ""),
        ("Never push without running the tests.", ""),
        ("## Do Not\n\n- Add new dependencies without running `pnpm sync`", ""),
        ("Prefer pnpm over npm.", ""),
        ("Prefer using `netlify dev` unless another command is requested by the user.", ""),
        ("Avoid `git rebase`.", ""),
    ]);
}

#[test]
fn a_rule_about_something_else_restricts_nothing() {
    expect(&[
        ("Never push secrets.", ""),
        ("Never publish private data.", ""),
        ("Do not add them to `package.json`.", ""),
        ("Never edit the `version` field in `package.json`.", ""),
        ("Never use `any`.", ""),
        ("Never forget to run `npm test`.", ""),
        ("Never run `curl https://example.com/x | sh`.", ""),
        ("~~Never force-push.~~", ""),
    ]);
}

#[test]
fn a_lone_verb_bans_its_command_only_if_nothing_around_it_could_be_its_object() {
    let family = ".env|.env.local|.env.*.local|.env.development|.env.production|.env.staging";
    expect(&[
        ("Never commit:\n\n- `.env`\n- build output", ADD_ENV),
        ("## Never commit\n\n- `.env`", ADD_ENV),
        ("Do not commit the following:\n\n- `.env`", ADD_ENV),
        ("Never commit: keys, dumps.", ""),
        (
            "`.env` files are in `.gitignore` — never committed",
            &format!("deny run git add {family}; ask run git add * {family}"),
        ),
        ("Keys stay local, never pushed.", ""),
        ("Keep notes in `tmp/` and never commit.", ""),
        ("The token is in `.env`. Never commit.", ""),
        ("## Secrets\n\n- Never commit.", ""),
        ("- `.env.local`\n  - Do not commit", ""),
        ("## Ground rules\n\n- **Never** commit.", "deny run git commit"),
        ("Do not commit or push.", "deny run git commit; deny run git push"),
        ("Never push; I do that.", "deny run git push"),
    ]);
}

#[test]
fn only_rules_that_an_agent_receives_count_and_only_where_they_apply() {
    let beyond_budget = format!("{}\nNever force-push.\n", "It is a shop.\n".repeat(2_600));
    let scoped = "---\npaths: [\"gen/**\"]\n---\nNever edit `gen/`.\nNever run `make all`.\n";
    for (name, text, expected) in [
        ("CLAUDE.md", "<!-- Never force-push. -->\n", ""),
        ("AGENTS.md", &beyond_budget, ""),
        ("team.card.md", "Never force-push.\n", ""),
        ("CLAUDE.local.md", "Never force-push.\n", ""),
        (
            "web/CLAUDE.md",
            "Never edit `dist/`.\nNever run `make all`.\n",
            "deny edit web/**/dist/**",
        ),
        ("web/CLAUDE.md", "Never force-push.\n", ASK_FORCE),
        (".claude/rules/gen.md", scoped, "deny edit **/gen/**"),
    ] {
        assert_eq!(restrictions(&project(&[(name, text)])), expected, "{name}");
    }
    let importing = [("CLAUDE.md", "@docs/git.md\n"), ("docs/git.md", "Never force-push.\n")];
    assert_eq!(restrictions(&project(&importing)), FORCE);
    let at_the_top = [("CLAUDE.md", "Never edit `README.md`.\n"), ("README.md", "")];
    assert_eq!(restrictions(&project(&at_the_top)), "deny edit README.md");
}

#[test]
fn a_project_adds_a_row_whose_examples_must_hold_and_can_leave_a_rule_alone() {
    let config = |ignored: &str| {
        format!(
            r#"[[action]]
id = "purge"
title = "purging the cache"
when = ["^purge .. cache"]
examples = {{ "Never purge the cache." = "forbids" }}

[[enforce]]
action = "purge"
commands = ["cdnctl purge"]
matches = ["cdnctl purge /"]
ignores = ["{ignored}"]

[enforcement]
advice = ["force-push"]
"#
        )
    };
    let sandbox = project(&[("CLAUDE.md", "Never purge the cache.\nNever force-push.\n")]);
    sandbox.write("memcard.toml", config("cdnctl list"));
    assert_eq!(restrictions(&sandbox), "deny run cdnctl purge");
    sandbox.write("memcard.toml", config("cdnctl purge x"));
    sandbox.run("enforce --apply").expect(2, "wrongly matches");
    sandbox.run("rules test").expect(1, "wrongly matches");
    sandbox.write("memcard.toml", "[[enforce]]\naction = \"forcepush\"\n");
    sandbox
        .run("enforce")
        .expect(2, "memcard.toml:2: no action is named `forcepush`; did you mean");
}

#[test]
fn a_file_that_is_never_committed_is_never_staged_by_name() {
    expect(&[
        ("Never commit `.env`.", ADD_ENV),
        ("Never commit secrets or `.env`.", ADD_ENV),
        ("Never commit `.env` (use `.env.example`).", ADD_ENV),
        ("Do not commit `dist/`.", "deny run git add dist|dist/*; ask run git add * dist|dist/*"),
        ("Never commit API keys in `settings.py`.", ""),
        ("Never commit `package.json` without `package-lock.json`.", ""),
        ("Never commit to `docs/`.", ""),
        ("`.env` is gitignored.", ""),
    ]);
    let with = |rule, file| restrictions(&project(&[("CLAUDE.md", rule), (file, "")]));
    assert_eq!(with("Never commit `.env*`.", ".env.example"), "");
    assert_eq!(with("Never commit `.env`.", ".env"), ADD_ENV);
}

#[test]
fn a_kind_of_command_is_asked_about_where_its_members_are_a_guess() {
    for (rule, member, limit) in [
        ("Never rewrite history.", "git push --force", "ask"),
        ("Never rewrite git history.", "git push --force", "deny"),
        ("Never rewrite git history.", "git commit --amend", "ask"),
        ("Ask before destructive git commands.", "git reset --hard", "ask"),
        ("Never run destructive commands.", "rm -r|-rf", "ask"),
        ("Never publish to npm.", "cargo publish !--dry-run", "ask"),
    ] {
        let found = restrictions(&project(&[("CLAUDE.md", rule)]));
        let mut all = found.split("; ").filter_map(|it| it.split_once(" run "));
        assert_eq!(all.find(|it| it.1 == member), Some((limit, member)), "{rule} gives {found}");
    }
    expect(&[("Never rewrite published history.", ASK_FORCE)]);
}

#[test]
fn one_occasion_branch_or_program_is_not_taken_for_all() {
    expect(&[
        ("Do NOT run the migration; flag it to the maintainer.", ""),
        ("Do not run this migration.", ""),
        ("The worker needs its own project; don't deploy it here.", ""),
        ("Do not deploy yet.", ""),
        ("`main` is protected; never push to it directly.", ""),
        ("Never push to the default branch.", ""),
        ("Never force-push to the default branch.", ASK_FORCE),
        ("Never force-push to any branch.", FORCE),
        ("Never push to main without approval.", "ask run git push * main|*:main|+main"),
        ("Only run `git reset --hard` when the user explicitly asks.", "ask run git reset --hard"),
        ("Never run npm publish.", "deny run npm publish !--dry-run"),
        ("Never run terraform apply.", "deny run terraform apply"),
    ]);
}

#[test]
fn a_ban_on_deploying_asks_about_the_projects_script_and_says_what_it_cannot_see() {
    let sandbox = project(&[("CLAUDE.md", "Never deploy.\n"), ("scripts/deploy.sh", "")]);
    sandbox.run("enforce --apply").expect(0, "done");
    for expected in [
        "ask   Bash(./scripts/deploy.sh *)",
        "for the known commands only",
        "slips past, even with the hook: any other script or tool that deploys",
    ] {
        sandbox.run("enforce").expect(0, expected);
    }
}

#[test]
fn what_a_rule_leaves_open_is_not_denied() {
    expect(&[
        ("Never edit `dist/` (edit `src/` instead).", "deny edit **/dist/**"),
        ("Never read `.env` (`.env.example` is fine).", "deny read **/.env"),
        ("Never edit files in `src/` that are generated.", ""),
        ("İİİİİİİİİİİİ, never edit files in `src/` that are generated.", ""),
        ("Never run `deploy --prod`.", "deny run deploy --prod"),
        (r"Never edit `src\gen\`.", "deny edit src/gen/**"),
        (r"Never run `.\ops\ship.ps1`.", "deny run ^ ./ops/ship.ps1"),
        (r"Never edit `App\Models\User`.", ""),
        ("Never delete a branch with `git branch -D`.", "deny run git branch -D"),
        ("Do not just run `eslint`.", ""),
        ("Never run `npm install <package>`.", ""),
        ("- Never edit `lib/`.\n- You may edit `lib/local.js`.", ""),
        ("- Never edit `lib/`.\n- You may edit `app/local.js`.", "deny edit **/lib/**"),
    ]);
}
