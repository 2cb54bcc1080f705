//! The policy that holds an agent to the rules that `memcard enforce` applied.

use std::path::Path;

use super::policy::{Permission, Request};
use crate::agents::{CLIENTS, Folder, ToolCall, deciding};
use crate::arrival::Disk;
use crate::document::{read_text, real_path};
use crate::guard::restart::{file_of, located};
use crate::ledger::{Ledger, Reader};
use crate::lints::secret::masked;
use crate::permission::{Call, Limit, Restriction, Tool};
use crate::project::{Project, ProjectError, Repository};
use crate::shell::{Command, Invocation, files_edited, files_read};
use crate::store::{Enforced, EnforcedRule};

/// One command of a line, or one patch, and what it does.
#[derive(Default)]
struct Step {
    invocations: Vec<Invocation>,
    files: Vec<Call>,
    /// Its text, if the client's own patterns would be held against just that.
    plain: Option<String>,
}

pub(super) fn check(request: &Request) -> Result<Permission, ProjectError> {
    let project = Project::containing(request.start_folder);
    let record = Enforced::of_project(&project)?;
    if record.rules.is_empty() {
        return Ok(Permission::Allow);
    }
    let steps = steps_of(request, &project);
    let broken = record.restrictions(request.agent).filter(|(_, restriction)| {
        let pattern = restriction.command();
        let does_it = |step: &&Step| match &pattern {
            Some(pattern) => step.invocations.iter().any(|it| pattern.matches(it)),
            None => step.files.iter().any(|it| restriction.covers(it)),
        };
        let must_answer = |step| {
            restriction.limit == Limit::Deny
                || request.can_ask
                || evades_question(step, restriction, request, &project)
        };
        steps.iter().filter(does_it).any(must_answer)
    });
    let Some((rule, restriction)) = broken.min_by_key(|it| std::cmp::Reverse(it.1.limit)) else {
        return Ok(Permission::Allow);
    };
    let quote = quote(rule, request, &project);
    Ok(match (restriction.limit, restriction.plainest_example()) {
        (Limit::Deny, _) => Permission::Deny(format!("this breaks a rule. {quote}")),
        (Limit::Ask, Some(plain)) if !request.can_ask => Permission::Ask(format!(
            "this needs approval, and the user cannot be asked about it as it is written. Run it by \
             itself in its plain form, as in {plain}, or leave it to the user. {quote}"
        )),
        (Limit::Ask, _) => Permission::Ask(format!("this needs approval. {quote}")),
    })
}

/// A client whose hook cannot ask would refuse. That is right only for a spelling that gets round
/// the client's own question, for the plain one is still open.
fn evades_question(
    step: &Step,
    restriction: &Restriction,
    request: &Request,
    project: &Project,
) -> bool {
    let Some(client) = CLIENTS.into_iter().find(|it| it.name() == request.agent) else {
        return false;
    };
    let rules = client.permissions().read(Folder { path: &project.root, disk: &Disk::default() });
    let is_asked = |call: &Call| deciding(&rules, call).is_some_and(|it| it.limit.is_some());
    restriction.plainest_example().is_some_and(|it| is_asked(&it))
        && !step.plain.clone().is_some_and(|text| is_asked(&Call { tool: Tool::Run, text }))
}

fn steps_of(request: &Request, project: &Project) -> Vec<Step> {
    let call = |tool, path: &Path| {
        let (real, home) = (real_path(path), request.user.home.as_deref().map(real_path));
        // A link is covered under its own name too.
        [path, &real].map(|it| {
            let own = it.strip_prefix(&project.root).map(Path::to_owned).ok();
            let name =
                own.or_else(|| Some(Path::new("~").join(it.strip_prefix(home.as_ref()?).ok()?)))?;
            Some(Call { tool, text: name.to_string_lossy().replace('\\', "/") })
        })
    };
    let (line, folder) = match request.call {
        ToolCall::Shell { line, folder } => (line, folder),
        ToolCall::Write(writes) => {
            let files = writes.iter().flat_map(|it| call(Tool::Edit, &it.path)).flatten();
            return vec![Step { files: files.collect(), ..Step::default() }];
        }
    };
    let mut has_switched = false;
    let step = |(command, folder): (Command, std::path::PathBuf)| {
        let mut invocations = Invocation::all_of(&command);
        let resolved = |name: &str| match (name.strip_prefix("~/"), &request.user.home) {
            (Some(rest), Some(home)) => real_path(home).join(rest),
            _ => file_of(&folder, name),
        };
        let read = files_read(&command, &invocations[0]).into_iter().map(|it| (Tool::Read, it));
        let edited = files_edited(&command, &invocations[0]).into_iter().map(|it| (Tool::Edit, it));
        let files =
            read.chain(edited).flat_map(|(tool, it)| call(tool, &resolved(it))).flatten().collect();
        if invocations[0].words[0] == "git" {
            let subcommand = invocations[0].words.get(1).map_or("", String::as_str);
            has_switched |= ["checkout", "switch"].contains(&subcommand);
            let moved = command.arguments().skip_while(|it| *it != "-C").nth(1).map(resolved);
            let checkout = (!has_switched && ["push", "commit"].contains(&subcommand))
                .then(|| moved.unwrap_or(folder.clone()));
            // Another repository's branch of that name is not the one that the rule is about.
            let branch = checkout
                .and_then(|it| Repository::around(&real_path(&it)))
                .filter(|it| it.shares_history_with(&project.root));
            branch
                .and_then(|it| it.branch())
                .into_iter()
                .for_each(|it| invocations[0].set_branch(&it));
        }
        Step { plain: plain_text(&command, line), invocations, files }
    };
    located(line, folder).into_iter().map(step).collect()
}

/// `None` for a command within a wrapper, a script or a line that a client does not take apart.
fn plain_text(command: &Command, line: &str) -> Option<String> {
    let span = &command.words[0].span;
    let before = line[..span.start].trim_end_matches([' ', '\t']);
    let stands_alone =
        !span.is_empty() && (before.is_empty() || before.ends_with(['&', '|', ';', '\n']));
    let words = command.words.iter().map(|it| it.text.as_str());
    (stands_alone && !line.contains(['>', '$', '`'])).then(|| words.collect::<Vec<_>>().join(" "))
}

/// The rule, with the line on which it stands today.
fn quote(
    EnforcedRule { file, text, .. }: &EnforcedRule,
    request: &Request,
    project: &Project,
) -> String {
    let line = || {
        let source = read_text(&project.own_file(file).ok()?).ok()?;
        let ledger = Ledger::read(&source, &mut Reader::new(project.rules(request.user).ok()?));
        let unit = ledger
            .units
            .iter()
            .position(|it| it.text == *text || text.contains('*') && masked(&it.text) == *text)?;
        Some(ledger.first_line(unit) + 1)
    };
    match line() {
        Some(line) => format!("{file}:{line} says: \"{text}\""),
        None => format!(
            "{file} said: \"{text}\" It has changed since; the user can run `memcard enforce --apply`."
        ),
    }
}
