//! `memcard repair`

use super::*;

const HARD_RULES: [&str; 3] = [
    "Never deploy to production without the owner's approval.",
    "Never paste an API key into a ticket.",
    "Do not delete customer records.",
];
const ORPHANS: [&str; 4] = ["billing", "caching", "oncall", "queues"];

/// An index of 28.5 KB, with its hard rules last and four topics that it does not mention.
fn overgrown(sandbox: &Sandbox) -> String {
    let rules: String = HARD_RULES
        .iter()
        .enumerate()
        .map(|(n, rule)| format!("- [Rule {n}](rule-{n}.md) - {rule}\n"))
        .collect();
    let mut index = "# Memory index\n\n## Notes\n\n".to_owned();
    for n in 0.. {
        let entry = format!(
            "- [Part {n}](part-{n}.md) - Part {n} is a small parser. It was written in week {n}, it has three stages, \
             and the second stage is the slow one because it holds the whole table in memory while the first one is still \
             running over the input.\n"
        );
        if index.len() + rules.len() >= 28_500 {
            break;
        }
        index += &entry;
        sandbox.write(&format!("memory/part-{n}.md"), format!("Part {n} is documented here.\n"));
    }
    (0..3).for_each(|n| sandbox.write(&format!("memory/rule-{n}.md"), "There was an incident.\n"));
    for name in ORPHANS {
        sandbox.write(
            &format!("memory/{name}.md"),
            format!("---\nname: {name}\ndescription: All about {name}\n---\nIt is small.\n"),
        );
    }
    index + "\n## Standing orders\n\n" + &rules
}

fn memory_files(sandbox: &Sandbox) -> Vec<(String, String)> {
    let files = fs::read_dir(sandbox.path("memory")).unwrap().map(|it| it.unwrap().path());
    let mut files: Vec<_> =
        files.map(|it| (it.display().to_string(), fs::read_to_string(it).unwrap())).collect();
    files.sort();
    files
}

#[track_caller]
fn assert_nothing_lost(sandbox: &Sandbox, old_files: &[(String, String)]) {
    let everything: String = memory_files(sandbox).into_iter().map(|it| it.1).collect();
    for line in old_files.iter().flat_map(|it| it.1.lines()) {
        assert!(everything.contains(line.trim()), "lost: {line}");
    }
}

#[test]
fn an_overgrown_index_is_named_blocked_and_repaired_with_nothing_lost() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/settings.json",
        json!({"autoMemoryDirectory": sandbox.path("memory")}).to_string(),
    );
    let index = overgrown(&sandbox);
    assert!((28_500..28_800).contains(&index.len()));
    let reply = write_as_agent(&sandbox, INDEX, &index);
    let names_all = |text: &str| HARD_RULES.iter().all(|rule| text.contains(rule));
    let reason = reply["reason"].as_str().unwrap();
    assert!(
        reply["decision"] == "block" && names_all(reason) && reason.contains("of 25,000"),
        "{reply}"
    );

    let before = audit(&sandbox, INDEX);
    assert!(
        before.code == 1
            && names_all(findings(&before, "over-budget")[0]["message"].as_str().unwrap())
    );
    assert_eq!(findings(&before, "orphan-topic").iter().filter(|it| it["line"] == 1).count(), 4);
    let absent = sandbox.run("context --agent claude --format json").json()["not_arriving"].clone();
    assert!(names_all(&json!(absent.as_array().unwrap()[..3]).to_string()));
    assert!(!sandbox.run("context --agent claude --print").stdout.contains(HARD_RULES[0]));

    let old_files = memory_files(&sandbox);
    sandbox
        .run("repair memory/MEMORY.md")
        .expect(0, "+- [billing](billing.md) - All about billing");
    assert_eq!(memory_files(&sandbox), old_files);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "puts 3 hard rules first");

    assert_nothing_lost(&sandbox, &old_files);
    let arriving = sandbox.run("context --agent claude --print").stdout;
    assert_eq!(arriving, sandbox.read(INDEX));
    assert!(
        names_all(&arriving[..400])
            && ORPHANS.iter().all(|it| arriving.contains(&format!("({it}.md)")))
    );
    let after = audit(&sandbox, INDEX);
    assert!(
        ["over-budget", "near-budget", "orphan-topic"]
            .iter()
            .all(|it| findings(&after, it).is_empty())
    );
    assert_eq!(write_as_agent(&sandbox, INDEX, &arriving), Value::Null);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "nothing to repair");

    sandbox.run("repair memory/MEMORY.md --undo").expect(0, "put back");
    assert_eq!(memory_files(&sandbox), old_files);
}

#[test]
fn a_repair_moves_out_what_has_no_room_and_keeps_each_entry_under_its_headings() {
    let notes: String = (0..230).map(|n| format!("- Part {n} is a parser.\r\n")).collect();
    let rows = "| Name | Use |\r\n|---|---|\r\n| a | one |\r\n";
    let index = format!(
        "# Index\r\n\r\n{notes}\r\n## Staging\r\n\r\n{rows}\r\nNever:\r\n- drop the database\r\n"
    );
    let sandbox = Sandbox::with(INDEX, &index);
    let old_files = memory_files(&sandbox);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "to more-notes.md");
    assert_nothing_lost(&sandbox, &old_files);
    let repaired = sandbox.read(INDEX);
    let staging = format!("## Staging\r\n\r\n{rows}\r\nNever:\r\n- drop the database\r\n");
    assert!(repaired.starts_with(&format!("# Index\r\n\r\n{staging}")), "{repaired}");
    assert!(repaired.lines().count() <= 200 && repaired.contains("(more-notes.md)"));
    assert!(repaired.contains("Part 229 ") && !repaired.contains("Part 0 "));

    sandbox.write("memory/more-notes.md", "edited since");
    sandbox.run("repair memory/MEMORY.md --undo").expect(2, "changed on disk");
    assert_eq!(sandbox.read(INDEX), repaired);
}

#[test]
fn a_repair_says_so_when_the_hard_rules_alone_do_not_fit() {
    let rules: String = (0..210).map(|n| format!("- Never delete backup {n}.\n")).collect();
    let sandbox = Sandbox::with(INDEX, &rules);
    sandbox.run("repair memory/MEMORY.md --apply").expect(1, "hard rules alone");
    assert_eq!(sandbox.read(INDEX), rules);
    sandbox.write("notes.md", "x");
    sandbox.run("repair notes.md").expect(2, "not a memory index");
}

#[test]
fn a_repair_parts_no_rule_from_its_label_or_exception_and_quotes_no_half_of_one() {
    let padding = "The stages are small and the table is held in memory. ".repeat(6);
    let long = |n: usize| format!("- [Part {n}](part.md) - Part {n} is a parser. {padding}\n");
    let tricky = format!(
        "- [Flags](part.md) - The old branches are gone. But that is only here. {padding}\n\
         - [Sub](sub/s.md) - It is a parser. {padding} See [part](part.md).\n"
    );
    let rules = "## Storage\n\n**Staging only**\n- Never delete the bucket.\n- Except on the mirror.\n\n## Deprecated\n\n- It is old.\n";
    let sandbox = Sandbox::with(
        INDEX,
        format!("# Index\n\n{tricky}{}\n{rules}", (0..150).map(long).collect::<String>()),
    );
    ["part.md", "sub/s.md", "orphan.md"]
        .iter()
        .for_each(|it| sandbox.write(&format!("memory/{it}"), "Text.\n"));
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "moves the detail");
    let index = sandbox.read(INDEX);
    assert!(index.contains(rules), "{index}");
    assert!(
        index.contains("- [Flags](part.md)\n")
            && index.contains("- [Sub](sub/s.md) - It is a parser."),
        "{index}"
    );
    assert!(
        index.contains("is a parser. …\n")
            && index.ends_with("## Other notes\n\n- [orphan](orphan.md)\n"),
        "{index}"
    );

    sandbox.write(INDEX, rules);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "missing pointers");
    assert!(sandbox.read(INDEX).contains("It is old.\n\n## More topics\n\n- [orphan]"));
}

fn repaired(index: &str) -> (String, String) {
    let sandbox = Sandbox::with(INDEX, index);
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "to more-notes.md");
    (sandbox.read(INDEX), sandbox.read("memory/more-notes.md"))
}

fn notes(name: &str, count: usize) -> String {
    (0..count).map(|n| format!("- {name} {n} is a parser.\n")).collect()
}

#[test]
fn a_repair_keeps_instructions_and_what_limits_them_where_they_are() {
    let rules = "- The next two apply to staging.\n- Use tabs.\n- Never delete the bucket.\n- That is, on weekdays.\n";
    let (index, moved) = repaired(&[&notes("Old", 30), rules, &notes("New", 200)].concat());
    assert!(
        index.contains(rules) && moved.contains("Old 0 ") && index.contains("New 199 "),
        "{index}"
    );

    let labelled =
        format!("**Staging**\n- It is small.\n\nUse tabs.\n\n## Log\n\n{}", notes("Part", 220));
    assert!(repaired(&labelled).0.starts_with("**Staging**\n"));

    let scope = "## Scope\n\nAll that is said below holds for staging.\n\n";
    let index =
        format!("{scope}## Log\n\n{}\n## Data\n\n- Never delete the bucket.\n", notes("Part", 220));
    assert!(repaired(&index).0.starts_with(scope));
}

#[test]
fn a_repair_moves_old_sections_whole_and_goes_by_dates() {
    let section = |name: &str| format!("## {name}\n\nThe parts are small.\n\n{}", notes(name, 70));
    let (index, moved) = repaired(&["Lexer", "Linker", "Loader"].map(section).join("\n"));
    assert!(moved.contains(&section("Lexer")) && !index.contains("Lexer"), "{index}");
    assert!(index.contains(&section("Loader")));

    let day = |n: usize| format!("- {}-01-15: part {n} was slow.\n", 2026 - n / 10);
    let (index, moved) = repaired(&(0..230).map(day).collect::<String>());
    assert!(index.contains("part 0 ") && moved.contains("part 229 "), "{index}");
}

#[test]
fn a_long_rule_loses_only_the_end_of_its_explanation() {
    let story = "The stages are small and the table is held in memory. ".repeat(8);
    let rule = |n: usize| format!("- It is staging. Use branch {n}. It is fast. {story}\n");
    let sandbox = Sandbox::with(INDEX, (0..80).map(rule).collect::<String>());
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "moves the detail");
    let index = sandbox.read(INDEX);
    assert!(
        (0..80).all(|n| index.contains(&format!("- It is staging. Use branch {n}. It is fast.")))
    );
}

#[test]
fn an_index_that_no_repair_improves_is_left_alone() {
    let index = |line: &str| {
        let lines: String = (0..230).map(|n| line.replace('#', &n.to_string())).collect();
        format!("# Memory\n{lines}- Never force-push.\n")
    };
    let limited = index("- The build # is slow while the cache is cold.\n");
    let sandbox = Sandbox::with(INDEX, &limited);
    sandbox.write("memory/billing.md", "Billing is documented here.\n");
    sandbox.run("repair memory/MEMORY.md --apply").expect(1, "nothing is written");
    assert_eq!(sandbox.read(INDEX), limited);
    sandbox.write(INDEX, index("- The build # took a while.\n"));
    sandbox.run("repair memory/MEMORY.md --apply").expect(0, "done");
    assert!(sandbox.read(INDEX).lines().count() <= 200);
}
