//! Runs the lints of the table, one after another.

use super::*;
use crate::rules::{FindingRule, lint_table};

macro_rules! functions {
    ($($lint:ident { id: $id:literal, check: $check:path, $($rest:tt)* })*) => {
        fn function_of(lint: FindingRule) -> fn(&LintContext, &mut Sink) {
            match lint {
                $(FindingRule::$lint => $check,)*
            }
        }
    };
}
lint_table!(functions);

pub(crate) fn run(lints: &[FindingRule], context: &LintContext) -> LintResults {
    let mut results = LintResults::for_file(&context.file);
    let secrets = context.project.secrets();
    for &lint in lints {
        function_of(lint)(context, &mut Sink::new(lint, context.file, secrets, &mut results));
    }
    if context.is_definition() {
        results.findings.retain_mut(|it| procedure::weigh(it, &context.file));
    }
    results.probes.sort_by_key(|probe| probe.span.start);
    results
}
