//! Fixes, masking and live sources, through the real binary.

mod common;

use std::fs;
use std::time::{Duration, SystemTime};

use common::{Sandbox, with_fake_secrets};
use serde_json::{Value, json};

fn claim(source: &str) -> String {
    let pattern = r"pattern = 'gate is (?<value>\w+)'";
    format!("[[claims]]\n{pattern}\nsource = '{source}'\nkey = 'gate'\nmax_age = '24h'\n")
}

fn probes(sandbox: &Sandbox) -> Value {
    sandbox.run("audit --format json CLAUDE.md").json()["files"][0]["probes"].take()
}

#[test]
fn each_check_is_shown_with_how_it_ended() {
    let sandbox =
        Sandbox::with("CLAUDE.md", "- Read `src/a.rs`.\n- Read `src/b.rs`.\n- Run `make all`.\n");
    sandbox.write("src/a.rs", "");
    sandbox
        .run("audit")
        .expect(0, "3 checks against the project: 1 confirmed, 1 unknown, 1 contradicted");
    let file = sandbox.run("audit --format json").json()["files"][0].take();
    let first = json!({"line": 1, "item": 1, "rule": "dead-path", "truth": "confirmed", "evidence": "`src/a.rs` exists"});
    assert_eq!(file["probes"][0], first);
    let checks = |item: usize| file["items"][item]["checked_by"].to_string();
    assert!(checks(0).contains("dead-path") && !checks(2).contains("dead-command"));
    let piped = sandbox.pipe(&["audit", "-"], &sandbox.read("CLAUDE.md"));
    piped.expect(0, "0 confirmed, 3 unknown, 0 contradicted");
}

#[test]
fn a_command_is_found_wherever_the_shell_would_run_it_here() {
    let is_dead = |line: &str| {
        let sandbox = Sandbox::with("CLAUDE.md", format!("```sh\n{line}\n```\n"));
        sandbox.write("Makefile", "all:\n");
        probes(&sandbox).as_array().unwrap().iter().any(|it| it["truth"] == "contradicted")
    };
    for line in ["make all&&make lint", "sudo -u web make lint", "bash -c 'make lint'"] {
        assert!(is_dead(line), "{line}");
    }
    for line in ["env -C web make lint", "cd <app> && make lint", "make all >log", "sh -s a.sh"] {
        assert!(!is_dead(line), "{line}");
    }
}

#[test]
fn fix_keeps_the_encoding_and_backs_the_file_up() {
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let before = utf16(
        "\u{feff}See `docs/readme.md:3`.\r\nSee [it](./Docs/README.md#top).\r\nSee `docs/a.txt`.\r\n",
    );
    let sandbox = Sandbox::with("CLAUDE.md", &before);
    sandbox.write("docs/README.md", "");
    sandbox.write("docs/a.md", "");
    sandbox
        .run("audit")
        .expect(0, "wrong letter case")
        .expect(0, "may have been renamed to `docs/a.md`");
    sandbox.run("audit --fix --dry-run").expect(0, "+See `docs/README.md:3`.");
    assert_eq!(fs::read(sandbox.path("CLAUDE.md")).unwrap(), before);

    let run = sandbox.run("audit --fix").expect(0, "fixed 2 findings").expect(0, "2 medium");
    let after = "\u{feff}See `docs/README.md:3`.\r\nSee [it](./docs/README.md#top).\r\nSee `docs/a.txt`.\r\n";
    assert_eq!(fs::read(sandbox.path("CLAUDE.md")).unwrap(), utf16(after));
    assert_eq!(fs::read(run.stderr.rsplit(" is in ").next().unwrap().trim()).unwrap(), before);
    assert!(!sandbox.run("audit --fix").stderr.contains("fixed"));
    sandbox.run("audit --dry-run").expect(2, "--fix");
    sandbox.run("audit --fix -").expect(2, "cannot change standard input");
}

#[test]
fn git_tells_a_rename_from_a_deletion_and_from_an_illustration() {
    let text =
        "- See [it](../src/old.rs).\n- Prices: `lib/`.\n- Tax is `gone.rs`.\n- Read `NOTES.md`.\n";
    let sandbox = Sandbox::with("docs/AGENTS.md", text);
    for name in ["src/old.rs", "lib/a.rs", "lib/b.rs", "docs/gone.rs"] {
        sandbox.write(name, name);
    }
    sandbox.git(&["init", "add .", "commit -m one", "mv src/old.rs src/mid.rs", "mv lib core"]);
    sandbox.git(&["rm docs/gone.rs", "commit -m two", "mv src/mid.rs src/new.rs"]);
    let run = sandbox
        .run("audit")
        .expect(0, "was renamed to `src/new.rs`")
        .expect(0, "`gone.rs` was deleted");
    run.expect(0, "was renamed to `core`").expect(0, "1 unknown, 3 contradicted");
    sandbox.run("audit --fix");
    assert_eq!(
        sandbox.read("docs/AGENTS.md"),
        text.replace("old.rs", "new.rs").replace("lib/", "core/")
    );
}

#[test]
#[cfg(unix)]
fn the_name_of_a_deleted_file_is_never_given_to_git_as_an_option() {
    let sandbox = Sandbox::with("CLAUDE.md", "- Read `src/a.rs` first.\n");
    // In git's log the same character marks a commit.
    let odd = "\u{1}--output=notes.txt";
    [odd, "notes.txt", "src/a.rs"].iter().for_each(|name| sandbox.write(name, name));
    sandbox.git(&["init", "add .", "commit -m one", &format!("rm {odd}"), "mv src/a.rs src/b.rs"]);
    for step in ["status", "commit -m two"] {
        sandbox.git(&[step]);
        let run = sandbox.run("audit");
        assert_eq!(sandbox.read("notes.txt"), "notes.txt", "{step}");
        run.expect(0, "was renamed to `src/b.rs`");
    }
}

#[test]
fn a_merge_of_older_commits_gives_the_same_answer_from_a_kept_history() {
    let sandbox = Sandbox::with("CLAUDE.md", "- Read `src/a.rs` first.\n");
    ["src/a.rs", "src/other.rs"].iter().for_each(|name| sandbox.write(name, name));
    sandbox.git(&["init -b main", "add .", "commit -m one", "switch -c side", "rm src/a.rs"]);
    let mut commit = sandbox.program("git");
    commit.args("-c user.name=T -c user.email=t@example.com commit -m old".split(' '));
    assert!(
        commit.env("GIT_COMMITTER_DATE", "2001-01-01T00:00").output().unwrap().status.success()
    );
    sandbox.git(&["switch main", "mv src/a.rs src/b.rs", "commit -m new"]);
    sandbox.run("audit").expect(0, "was renamed to `src/b.rs`");
    sandbox.git(&["merge -s ours side -m merged"]);
    sandbox.run("audit").expect(0, "was renamed to `src/b.rs`");
}

#[test]
fn a_git_hooks_variables_do_not_hide_the_history_of_a_subfolder() {
    let sandbox = Sandbox::with("part/CLAUDE.md", "- Read `notes.txt` before editing.\n");
    sandbox.write("part/memcard.toml", "");
    sandbox.write("part/notes.txt", "notes");
    sandbox.git(&["init", "add .", "commit -m one", "mv part/notes.txt part/log.txt"]);
    // As for `git commit PATH`: only the hook's own staging area has the change.
    std::fs::copy(sandbox.path(".git/index"), sandbox.path(".git/next-index.lock")).unwrap();
    sandbox.git(&["reset"]);
    let in_hook = |index: &str| {
        let mut command = sandbox.command(&["audit"]);
        command.env("GIT_DIR", sandbox.path(".git")).env("GIT_INDEX_FILE", sandbox.path(index));
        String::from_utf8(command.output().unwrap().stdout)
            .unwrap()
            .contains("renamed to `log.txt`")
    };
    assert!(in_hook(".git/next-index.lock"));
    assert!(!in_hook(".git/index"));
}

#[test]
fn no_output_holds_a_secret() {
    let old = with_fake_secrets(
        "- Always deploy with ghp_{{RANDOM}}.\n- Nunca uses password={{PASSWORD}} aquí.\n",
    );
    let long = format!("- Keep {} AKIA{{{{CAPITALS}}}} short.\n", "very ".repeat(24));
    let new = old.replace("Always", "Never") + &old + &with_fake_secrets(&long);
    let sandbox = Sandbox::with("old.md", &old);
    sandbox.write("new.md", &new);
    let commands = [
        "audit new.md",
        "audit new.md --format json",
        "audit new.md --format sarif",
        "audit new.md --format github",
        "audit new.md --format markdown",
        "diff old.md new.md",
        "diff new.md old.md --format json",
        "export new.md -o old.md",
    ];
    let mut runs = Vec::from(commands.map(|command| sandbox.run(command)));
    for line in new.lines() {
        runs.extend(
            ["text", "json"]
                .map(|format| sandbox.pipe(&["gate", "--format", format, "--", line], "")),
        );
    }
    assert!(runs[0].stdout.contains("ghp_****") && runs[0].stdout.contains("a GitHub token"));
    for run in runs {
        let printed = (run.stdout + &run.stderr).to_lowercase();
        for secret in ["{{RANDOM}}", "{{CAPITALS}}", "{{PASSWORD}}"].map(with_fake_secrets) {
            assert!(run.code < 2 && !printed.contains(&secret[..7].to_lowercase()), "{printed}");
        }
    }
}

#[test]
fn no_lint_quotes_a_secret_without_the_words_that_give_it_away() {
    let one = with_fake_secrets("{{RANDOM}}");
    let other: String = one.chars().rev().collect();
    let shapes = [
        "- Billing API_KEY: `@`",
        "- DB password: `@`",
        "- Read the token: `src/@.ts`",
        "- See the token: src/@.md",
        "- The vault password is `3.9.@`",
        "- The limit token is 9@",
        "- Deploy with the secret `X_@`",
        "- Run `npm run token=@`, then `pytest tests/a.py::token=@`.",
        "- CI runs `npm run login --token @` on every push.",
        "- Always use the password `@` for the database.",
        "- Use the token `@` for logins.",
        "- Never deploy unless the token is\n  @ there.",
        "- [Status](token=@.md) is [your token: @ here]",
        "<!-- Always send the token: @ to us. -->",
    ];
    let shared =
        "- [Billing](billing.md)\n- Sort imports.\n".to_owned() + &"- Use tabs.\n".repeat(30);
    let text = |key: &str| format!("{shared}{}\n", shapes.join("\n").replace('@', key));
    let sandbox = Sandbox::with("package.json", r#"{"scripts": {"test": "jest"}}"#);
    sandbox.write(".github/workflows/ci.yml", "on: push\njobs: {a: {steps: [run: npm test]}}\n");
    ["src/a.ts", "tests/a.py"].iter().for_each(|it| sandbox.write(it, ""));
    ["MEMORY.md", "CLAUDE.md"].iter().for_each(|it| sandbox.write(it, text(&one)));
    ["billing.md", "AGENTS.md"].iter().for_each(|it| sandbox.write(it, text(&other)));
    sandbox.write(".claude/rules/a.md", text(&other).replace("Always", "Never"));
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let run = sandbox.run(&format!("audit --format {format} . MEMORY.md billing.md"));
        let printed = (run.stdout + &run.stderr).to_lowercase();
        for rule in ["secret", "claim-contradicted", "copy-drift", "conflict"] {
            assert!(printed.replace('\\', "").contains(rule), "{format} lacks {rule}");
        }
        for secret in [&one, &other].map(|it| it[..7].to_lowercase()) {
            let leaks = Vec::from_iter(printed.lines().filter(|it| it.contains(&secret)));
            assert_eq!(leaks, [""; 0], "{format}");
        }
    }
}

#[test]
fn export_checks_claims_against_the_source_as_it_is_now() {
    let sandbox = Sandbox::with("card.md", "The gate is open.\n");
    sandbox.write("memcard.toml", claim("gate.json"));
    sandbox.run("export card.md -o -").expect(0, "unknown: the live value is unknown");
    sandbox.write("gate.json", r#"{"gate": "shut"}"#);
    sandbox.run("export card.md -o -").expect(1, "the live value is \"shut\"");
    sandbox.write("gate.json", r#"{"gate": "open"}"#);
    assert_eq!(sandbox.run("export card.md -o -").expect(0, "The gate is open.").stderr, "");
}

#[test]
fn a_source_that_is_too_old_is_unknown() {
    let sandbox = Sandbox::with("CLAUDE.md", "The gate is open.\n");
    sandbox.write("memcard.toml", claim("gate.env"));
    sandbox.write("gate.env", "other=1\ngate=shut\n");
    assert_eq!(probes(&sandbox)[0]["truth"], "contradicted");
    let file = fs::File::options().write(true).open(sandbox.path("gate.env")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(90_000)).unwrap();
    assert_eq!(
        probes(&sandbox)[0]["evidence"],
        "the live value is unknown: gate.env: it is older than 1d"
    );
}

#[test]
fn a_bad_claim_is_an_error_that_names_its_line() {
    let sandbox = Sandbox::with("CLAUDE.md", "Be brief.\n");
    for (good, bad, cause) in [
        ("?<value>", "", "memcard.toml:2: the claim's pattern needs a group"),
        ("+)", "+", "memcard.toml:2: the claim's pattern is not valid"),
        ("24h", "soon", "memcard.toml:5: `max_age` is a number"),
    ] {
        sandbox.write("memcard.toml", claim("a.json").replace(good, bad));
        sandbox.run("audit").expect(2, cause);
    }
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_project_is_read_and_nothing_hangs() {
    use std::os::unix::fs::symlink;
    let text =
        "The gate is open.\n\nSee `loop/a.md`, `out/a.md` and `src/b.md`. Run `make lint`.\n";
    let sandbox = Sandbox::with("CLAUDE.md", text);
    let outside = sandbox.home().join("gate.env");
    fs::write(&outside, "gate=private\n").unwrap();
    symlink(sandbox.home(), sandbox.path("out")).unwrap();
    symlink("loop", sandbox.path("loop")).unwrap();
    assert!(sandbox.program("mkfifo").args(["pipe", ".gitignore"]).status().unwrap().success());
    sandbox.write("Makefile", "include Makefile pipe out/gate.env\n");
    for source in ["../home/gate.env", outside.to_str().unwrap(), "out/gate.env", "pipe", "loop"] {
        sandbox.write("memcard.toml", claim(source));
        let probes = probes(&sandbox);
        let ends: Vec<_> =
            probes.as_array().unwrap().iter().map(|it| it["truth"].clone()).collect();
        assert_eq!(ends, ["unknown", "unknown", "unknown", "contradicted", "unknown"], "{probes}");
    }
}

#[test]
fn fix_leaves_alone_whatever_could_change_what_is_asked() {
    let rules = "- Never import from `src/old.py`; use `src/new.py`.\n\
                 - Do not edit [the config](src/conf.py).\n\
                 - Delete `src/Keep.py` when you are done.\n\
                 - Run `src/conf.py` to check.\n\
                 - Type `git pu\u{200b}sh` there.\n\
                 - The marker is \"no\u{200b}te\".\n\n\
                 ## Never touch\n\n- [the config](src/conf.py)\n\n## Notes\n\n";
    let notes = "- See `src/conf.py` for the ports.\n- The ca\u{200b}che is warm.\n";
    let sandbox = Sandbox::with("CLAUDE.md", [rules, notes].concat());
    ["src/old.py", "src/conf.py", "src/keep.py"].iter().for_each(|it| sandbox.write(it, it));
    sandbox.git(&["init", "add .", "commit -m one", "mv src/old.py src/new.py"]);
    sandbox.git(&["mv src/conf.py src/settings.py", "commit -m two"]);
    let run = sandbox.run("audit --fix");
    assert!(run.stderr.contains("may change the meaning"), "{run:?}");
    let fixed = "- See `src/settings.py` for the ports.\n- The cache is warm.\n";
    assert_eq!(sandbox.read("CLAUDE.md"), [rules, fixed].concat());
}
