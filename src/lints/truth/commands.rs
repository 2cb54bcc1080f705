//! `dead-command`: scripts, make targets, just recipes, script files and their arguments.

mod files;
mod members;
mod session;
mod tasks;

use std::ops::Range;

use super::mentions::{Form, Mention};
use super::shell::{self, Call};
use super::{Checked, Outcome, ProjectContext, record};
use crate::document::span_of;
use crate::lints::{LintContext, Sink};
use crate::rules::ecosystems::ArgumentKind;
use crate::rules::truth::List;
use session::Shell;

/// Whether a code span that has the shape of a path is there to be run: `./deploy.sh`.
pub(super) fn is_invocation(context: &ProjectContext, mention: &Mention) -> bool {
    let code = &context.file.text[mention.span.clone()];
    let is_run = || {
        let before = context.wording(&mention.span).before;
        code.ends_with(".sh") || before.iter().rev().take(2).any(|it| it.starts_with("run"))
    };
    mention.form == Form::Code
        && code.starts_with("./")
        && matches!(shell::calls(code, context.rules)[..], [Call::Script(_)])
        && is_run()
}

pub(super) struct Line<'a> {
    span: Range<usize>,
    pub calls: Vec<Call<'a>>,
    /// It calls more, in the part that is too long to read.
    is_cut: bool,
}

/// The command lines of the file, in groups that share a working folder.
pub(super) fn lines(context: &ProjectContext) -> Vec<Vec<Range<usize>>> {
    let text = context.file.text;
    let is_command = |it: &&Mention| {
        it.form == Form::Code && (text[it.span.clone()].contains(' ') || is_invocation(context, it))
    };
    let spans = context.page.mentions.iter().filter(is_command).map(|it| vec![it.span.clone()]);
    let fences = context.page.fences.iter();
    let shells = fences
        .filter(|it| it.language.is_empty() || context.rules.list(List::Shells).has(&it.language));
    let lines = shells.map(|fence| {
        let groups = fence.lines.chunk_by(|line, _| text[line.clone()].trim_end().ends_with('\\'));
        groups.map(|it| it[0].start..it[it.len() - 1].end).collect()
    });
    spans.chain(lines).collect()
}

/// Those of [`lines`] that call anything.
pub(super) fn scripts<'a>(context: &ProjectContext<'a>) -> Vec<Vec<Line<'a>>> {
    let text = context.file.text;
    let read = |span: Range<usize>| {
        let calls = shell::calls(&text[span.clone()], context.rules);
        let is_cut = shell::has_unread_calls(&text[span.clone()], context.rules);
        (is_cut || !calls.is_empty()).then_some(Line { span, calls, is_cut })
    };
    lines(context).into_iter().map(|it| it.into_iter().filter_map(read).collect()).collect()
}

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    let project = &context.project;
    record(outcomes(project, &scripts(project)), project, sink);
}

fn outcomes(context: &ProjectContext, scripts: &[Vec<Line>]) -> Vec<Checked> {
    let (text, mut checked) = (context.file.text, Vec::new());
    for lines in scripts {
        let mut shell = Shell { context, folder: None, has_just_moved: false, is_lost: false };
        for Line { span: line, calls, is_cut } in lines {
            if *is_cut {
                let limit = format!("only {} words of a command line are read", shell::MAX_WORDS);
                checked.push(Outcome::unfinished(limit).at(line.clone()));
            }
            shell.has_just_moved = false;
            for call in calls {
                let (name, outcome) = match call {
                    Call::Script(file) => (*file, shell.script(span_of(text, file), line)),
                    Call::Task(task) => (task.name, shell.task(task, line)),
                    &Call::Argument(kind, word) => (word, argument(&shell, kind, word, line)),
                    other => {
                        shell.follow(other);
                        continue;
                    }
                };
                checked.extend(outcome.map(|it| it.at(span_of(text, name))));
            }
        }
    }
    checked
}

fn argument(shell: &Shell, kind: ArgumentKind, word: &str, line: &Range<usize>) -> Option<Outcome> {
    match kind {
        ArgumentKind::Path => shell.file(word, false, line),
        ArgumentKind::PathPart => shell.file(word, true, line),
        ArgumentKind::GoPackage if !word.starts_with("./") => None,
        ArgumentKind::GoPackage => shell.file(word.trim_end_matches("..."), false, line),
        ArgumentKind::PythonModule => shell.module(word.split(':').next()?, line),
        _ => shell.member(kind, word, line),
    }
}
