//! Whether the argument of a rule takes in that of another act.

use super::Claim;
use crate::permission::glob_covers;
use crate::rules::{Takes, Term};
use crate::shell::example_commands;

/// The first value of `other` that `rule` names. A rule that names none takes in any.
pub(super) fn shared<'a>(rule: &Claim, other: &Claim<'a>) -> Option<&'a str> {
    // These parse command lines, so they come last.
    value_in_both(rule, other)
        .filter(|_| is_for_the_same_program(rule, other) && !is_the_milder_form(rule, other))
}

fn value_in_both<'a>(rule: &Claim, other: &Claim<'a>) -> Option<&'a str> {
    if rule.act.values.is_empty() {
        return Some("");
    }
    let takes_in = match rule.row().takes {
        Takes::Path => path_takes_in,
        // "Never run `pytest` directly" is about every use of it.
        Takes::Command
            if rule
                .unit()
                .reading
                .frames
                .iter()
                .any(|it| it.terms().any(|it| it == Term::DIRECTLY)) =>
        {
            |mine: &str, theirs: &str| command_takes_in(&format!("{mine} *"), theirs)
        }
        Takes::Command => command_takes_in,
        _ => |mine: &str, theirs: &str| mine == theirs,
    };
    let mut theirs = other.act.values.iter().map(String::as_str);
    theirs.find(|theirs| rule.act.values.iter().any(|mine| takes_in(mine, theirs)))
}

/// The same file, or a folder or a pattern that holds it. "The changelog" is `CHANGELOG.md`.
fn path_takes_in(mine: &str, theirs: &str) -> bool {
    let plain = |path: &str| {
        path.trim_start_matches("./").trim_end_matches("**").trim_end_matches('/').to_lowercase()
    };
    let (mine, theirs) = (plain(mine), plain(theirs));
    let is_stem = |name: &str, path: &str| path.strip_suffix(".md") == Some(name);
    let anywhere = if mine.starts_with('*') && !mine.contains('/') { "**/" } else { "" };
    mine == theirs
        || glob_covers(&format!("{anywhere}{mine}"), &theirs)
        || is_stem(&mine, &theirs)
        || is_stem(&theirs, &mine)
}

/// A ban on `terraform apply` takes in `tofu apply`, which the table lists with it, and not `kubectl apply`.
fn is_for_the_same_program(rule: &Claim, other: &Claim) -> bool {
    let programs = |claim: &Claim| -> Vec<String> {
        let commands = claim.act.lines.iter().flat_map(|it| example_commands(it));
        commands.map(|it| it.program().into()).collect()
    };
    let (mine, theirs) = (programs(rule), programs(other));
    let is_listed =
        |programs: &[String], list: &[String]| programs.iter().any(|it| list.contains(it));
    let mut lists = rule
        .row()
        .commands
        .iter()
        .map(|it| &it.words[0])
        .filter(|it| is_listed(&mine, it))
        .peekable();
    // A wrapper such as `sudo` is on no list as the program of its line.
    lists.peek().is_none() || theirs.is_empty() || lists.any(|it| is_listed(&theirs, it))
}

/// A capital option is the forcing form of a small one, so a ban on `git branch -D` leaves `-d`.
fn is_the_milder_form(rule: &Claim, other: &Claim) -> bool {
    let [mine, theirs] =
        [rule, other].map(|it| Vec::from_iter(it.act.lines.iter().flat_map(|it| it.split(' '))));
    let is_forced = theirs.iter().any(|it| ["-f", "--force"].contains(it));
    let is_lowered = |option: &&str| {
        option.starts_with('-')
            && !theirs.contains(option)
            && theirs.contains(&&*option.to_lowercase())
    };
    !is_forced && mine.iter().any(is_lowered)
}

/// A ban on a short command is mostly on its bare form: `cargo test` runs everything, and
/// `cargo test -p core` does not. A longer one holds whatever is added.
fn command_takes_in(mine: &str, theirs: &str) -> bool {
    let [(my_flags, my_words), (flags, words)] = [mine, theirs].map(|line| {
        line.split(' ').filter(|&it| it != "*").partition::<Vec<_>, _>(|it| it.starts_with('-'))
    });
    let is_exact = my_words.len() == words.len() && my_flags.len() == flags.len();
    let is_particular =
        !my_flags.is_empty() || my_words.len() > 2 && my_words[1] != "run" || mine.ends_with('*');
    words.starts_with(&my_words)
        && my_flags.iter().all(|it| flags.contains(it))
        && (is_exact || is_particular)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::FindingRule::Conflict;
    use crate::testing::found;

    #[test]
    fn a_ban_on_one_command_leaves_its_milder_form_its_help_and_other_tools() {
        let long = format!("{}git push --force", "true && ".repeat(20));
        for (banned, run, conflicts) in [
            ("git branch -D", "git branch -D topic", true),
            ("git branch -D", "git branch -d topic", false),
            ("git branch -D", "git branch -d -f topic", true),
            ("terraform apply", "tofu apply", true),
            ("terraform apply", "kubectl apply -f dev.yaml", false),
            ("terraform apply", "terraform apply --help", false),
            ("git push -f", &long, true),
        ] {
            let text =
                format!("## Rules\n\n- Never run `{banned}`.\n\n## Workflow\n\n1. Run `{run}`.\n");
            assert_eq!(found(&text).contains(&Conflict), conflicts, "{text}");
        }
    }

    #[test]
    fn a_path_takes_in_itself_and_what_lies_under_it() {
        for (mine, theirs) in [
            ("dist/", "./dist/a.js"),
            ("*.lock", "web/yarn.lock"),
            ("changelog", "CHANGELOG.md"),
            ("src/gen", "src/gen/a.ts"),
            ("**/gen/**", "src/gen/a.ts"),
        ] {
            assert!(path_takes_in(mine, theirs), "{mine} {theirs}");
        }
        for (mine, theirs) in [
            (".env", ".env.example"),
            ("dist/a.js", "dist/"),
            ("gen/*.ts", "src/a.ts"),
            ("src/gen", "src/general.ts"),
        ] {
            assert!(!path_takes_in(mine, theirs), "{mine} {theirs}");
        }
    }

    #[test]
    fn a_ban_on_a_short_command_leaves_its_longer_forms() {
        assert!(command_takes_in("cargo test", "cargo test"));
        assert!(!command_takes_in("cargo test", "cargo test -p core"));
        assert!(command_takes_in("tracker db push", "tracker db push --all"));
        assert!(command_takes_in("jest -u", "jest src -u"));
    }
}
