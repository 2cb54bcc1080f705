//! `dead-glob`: a rule that waits for files which the project does not have.

mod written;

use std::ops::Range;
use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use super::{Checked, Outcome, Site, record};
use crate::arrival::{PathScope, key_line};
use crate::document::line_ending;
use crate::lints::fix::{Fix, Safety};
use crate::lints::{LintContext, Sink};
use crate::project::is_in_dependency;
use crate::project::tree::{Lookup, join, parts};
use crate::rules::agents::Matching;
use crate::rules::truth::{List, TruthRules};

/// Each is tried against every path of the project.
const MAX_PATTERNS: usize = 200;
const MAX_BYTES: usize = 500;

enum Verdict {
    Matches(String),
    /// With the pattern that was probably meant.
    Dead(Option<String>),
    Unknown(&'static str),
}

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    let (project, text) = (&context.project, context.file.text);
    let scope = context.arrival.and_then(|it| it.scope.as_ref());
    let Some(site) = &project.site else { return };
    let mut untried = |why: &str| {
        let outcome = Outcome::unknown(format!("no pattern of its front matter was tried: {why}"));
        record(vec![outcome.at(context.file.ledger.lines.span(0))], project, sink);
    };
    let Some(scope) = scope else {
        if text.starts_with("---") && line_ending(text) == "\r" {
            untried("its lines end with a lone CR, so an agent may not see it as front matter");
        }
        return;
    };
    let Some(line) = key_line(text, scope.key) else {
        if text.contains(scope.key) {
            untried(&format!("no line starts with `{}`", scope.key));
        }
        return;
    };
    let spans = written::patterns(text, line.start);
    let Some(whole) = spans.last().map(|it| line.start..it.end) else { return };
    if spans.len() > MAX_PATTERNS {
        return sink.unfinished(line.start, format!("it has over {MAX_PATTERNS} patterns"));
    }
    let search = Search { site, scope, rules: project.rules };
    let judged: Vec<_> =
        spans.into_iter().map(|it| (search.judge(&text[it.clone()]), it)).collect();
    record(outcomes(&judged, whole, text, &search), project, sink);
}

/// A scope may name more kinds of file than there are yet, so one dead pattern among live ones is
/// a fault only if its folder has gone.
fn outcomes(
    judged: &[(Verdict, Range<usize>)],
    whole: Range<usize>,
    text: &str,
    search: &Search,
) -> Vec<Checked> {
    let fix = |span: &Range<usize>, meant: &String| {
        Fix::writing(Safety::Suggested, span.clone(), meant.clone())
    };
    let hint = |meant: &String| format!("; `{meant}` does");
    if judged.iter().all(|it| matches!(it.0, Verdict::Dead(_))) {
        let written: Vec<_> =
            judged.iter().map(|it| format!("`{}`", &text[it.1.clone()])).collect();
        let meant = judged.iter().find_map(|(verdict, span)| match verdict {
            Verdict::Dead(meant) => Some((span, meant.as_ref()?)),
            _ => None,
        });
        let cause = format!(
            "no file matches {}, so {} never attaches the rule{}",
            written.join(" or "),
            search.scope.agent,
            meant.map(|it| format!("; `{}` does match", it.1)).unwrap_or_default()
        );
        return vec![
            Outcome::contradicted(cause).fixed_by(meant.map(|it| fix(it.0, it.1))).at(whole),
        ];
    }
    let outcome = |(verdict, span): &(Verdict, Range<usize>)| {
        let pattern = &text[span.clone()];
        let outcome = match verdict {
            Verdict::Matches(path) => Outcome::confirmed(format!("`{pattern}` matches `{path}`")),
            Verdict::Unknown(why) => Outcome::unknown(format!("`{pattern}` {why}")),
            Verdict::Dead(meant) if search.has_gone(pattern, meant.is_some()) => {
                let hint = meant.as_ref().map(hint).unwrap_or_default();
                Outcome::contradicted(format!("`{pattern}` matches no file{hint}"))
                    .fixed_by(meant.as_ref().map(|it| fix(span, it)))
            }
            Verdict::Dead(_) => Outcome::unknown(format!(
                "`{pattern}` matches no file yet, and others of the scope may"
            )),
        };
        outcome.at(span.clone())
    };
    judged.iter().map(outcome).collect()
}

struct Search<'a> {
    site: &'a Site,
    scope: &'a PathScope,
    rules: &'a TruthRules,
}

impl Search<'_> {
    fn judge(&self, written: &str) -> Verdict {
        let pattern = written.trim_start_matches("./").trim_matches('/');
        let is_odd = |c: char| c.is_whitespace() || "|\\$<\"'".contains(c);
        let is_extended = ["!(", "+(", "@(", "?(", "*("].iter().any(|it| pattern.contains(it));
        if pattern.len() > MAX_BYTES
            || pattern.contains("..")
            || GlobBuilder::new(pattern).build().is_err()
        {
            return Verdict::Unknown("is no pattern that can be tried");
        }
        let matching = self.scope.matching;
        let is_anywhere =
            !written.trim_end_matches('/').contains('/') && matching != Matching::FromTop;
        let anywhere = format!("**/{pattern}");
        match self.first_match(if is_anywhere { &anywhere } else { pattern }) {
            Some(_) if matching == Matching::Gitignore && written.starts_with("./") => {
                Verdict::Dead(Some(pattern.into()))
            }
            Some(path) => Verdict::Matches(path.into()),
            None if pattern.contains(is_odd) || is_extended => {
                Verdict::Unknown("is no pattern that can be tried")
            }
            None => match self.doubt(pattern) {
                Some(why) => Verdict::Unknown(why),
                None => {
                    Verdict::Dead(self.first_match(&anywhere).map(|path| self.moved(pattern, path)))
                }
            },
        }
    }

    /// A file or a folder, from the folder that the rule is for or from the root.
    fn first_match(&self, pattern: &str) -> Option<&str> {
        // `app/[id]/**` is read either way.
        let mut readings = vec![
            pattern.to_owned(),
            pattern.replace('[', "[[]"),
            pattern.replacen("**.", "**/*.", 1),
        ];
        readings.dedup();
        let glob = |reading: &String| {
            let mut glob = GlobBuilder::new(reading);
            glob.literal_separator(true).case_insensitive(true).empty_alternates(true).build().ok()
        };
        let set = GlobSet::new(readings.iter().filter_map(glob)).ok()?;
        let home = format!("{}/", self.site.home());
        let matches = |path: &&str| {
            set.is_match(path) || path.strip_prefix(&home).is_some_and(|it| set.is_match(it))
        };
        self.site.tree.paths().find(matches)
    }

    /// The pattern as it must be written to match `path`, which lies deeper than it says.
    fn moved(&self, pattern: &str, path: &str) -> String {
        let first = parts(pattern).next().unwrap_or_default();
        let path = path.strip_prefix(&format!("{}/", self.site.home())).unwrap_or(path);
        let whole = path.find(&format!("/{first}/")).map(|at| format!("{}/{pattern}", &path[..at]));
        let is_plain =
            |it: &String| it.chars().all(|c| c.is_alphanumeric() || "/._-@*{},".contains(c));
        whole
            .filter(|it| is_plain(it) && self.first_match(it).is_some())
            .unwrap_or(format!("**/{pattern}"))
    }

    /// The folder that the pattern names before its first wildcard, from the root.
    fn folder(&self, pattern: &str) -> Option<String> {
        let plain: Vec<_> =
            parts(pattern).take_while(|it| !it.contains(['*', '?', '{', '['])).collect();
        join(self.site.home(), &plain.join("/")).filter(|_| !plain.is_empty())
    }

    /// Why matching files may exist, or come to, where the search does not see them.
    fn doubt(&self, pattern: &str) -> Option<&'static str> {
        let (tree, folder) = (&self.site.tree, self.folder(pattern));
        let sample = join(self.site.home(), &pattern.replace("**", "x").replace('*', "x"))
            .unwrap_or_default();
        let is_hidden = |folder: &String| {
            let mut above = crate::project::tree::upwards(folder).filter(|it| !it.is_empty());
            tree.look(&format!("{folder}/x")) == Lookup::OutOfSight
                || above.any(|it| tree.root().join(it).is_symlink())
        };
        if !tree.is_searched() {
            Some(
                "matches nothing that was seen, but there is no project that could be searched in full",
            )
        } else if self.site.is_template {
            Some("matches nothing, but this file is a template for another project")
        } else if tree.is_ignored(&sample)
            || self.rules.ignores_path(&sample)
            || is_in_dependency(Path::new(pattern))
            || parts(pattern).any(|it| self.rules.list(List::Untracked).has(it))
        {
            Some("is for files that a checkout may lack")
        } else if folder.as_ref().is_some_and(is_hidden)
            || folder.is_none() && tree.has(".gitmodules")
        {
            Some("may match behind a link or in a submodule")
        } else {
            None
        }
    }

    /// Whether the pattern's folder is missing, and git or a deeper match shows where it went.
    fn has_gone(&self, pattern: &str, matches_deeper: bool) -> bool {
        let tree = &self.site.tree;
        let folder = self.folder(pattern.trim_start_matches("./"));
        pattern.starts_with("./") && matches_deeper
            || folder.is_some_and(|it| {
                !tree.has(&it) && (matches_deeper && it.contains('/') || tree.fate(&it).is_some())
            })
    }
}
