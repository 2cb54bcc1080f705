//! `dead-symbol`: a function, type, flag or environment variable that has left the code.

mod definition;
mod named;

use std::collections::BTreeSet;

use super::wording::Wording;
use super::{Checked, Outcome, ProjectContext, Site, record};
use crate::lints::fix::{Fix, Safety};
use crate::lints::{LintContext, Sink};
use crate::project::{Code, OldLine, OldLines, is_in_dependency, tree};
use crate::rules::ecosystems::ECOSYSTEMS;
use crate::rules::truth::List;
use named::{Kind, Symbol};

/// With this many missing and few found, a file is probably about a library or another project.
const FOREIGN: usize = 6;
/// Each may cost a call to git.
const MAX_MEMBER_LINES: usize = 8;

pub(crate) fn check(context: &LintContext, sink: &mut Sink) {
    record(outcomes(&context.project), &context.project, sink);
}

fn outcomes(context: &ProjectContext) -> Vec<Checked> {
    let symbols = named::symbols(context);
    let Some(site) = context.site.as_ref().filter(|it| !symbols.is_empty() && it.tree.is_project())
    else {
        return symbols.into_iter().map(|it| Outcome::no_project().at(it.span)).collect();
    };
    let code = site.tree.code();
    let (mut checked, mut missing) = (Vec::new(), Vec::new());
    for symbol in symbols {
        let name = symbol.name;
        if let Some(path) = code.find(name) {
            checked.push(Outcome::confirmed(format!("`{name}` is in {path}")).at(symbol.span));
        } else if let Some(why) = excuse(context, site, &symbol) {
            let outcome = Outcome::unknown(format!("`{name}` was not found, but {why}"));
            checked.push(outcome.at(symbol.span));
        } else {
            missing.push(symbol);
        }
    }
    if missing.is_empty() {
        return checked;
    }
    let spellings: Vec<_> = missing.iter().flat_map(Symbol::spellings).collect();
    let names: BTreeSet<_> = spellings.iter().map(String::as_str).collect();
    let is_about_this = missing.len() < FOREIGN.max(checked.len() * 3);
    let old = site.tree.old_code().search(&names, is_about_this.then_some(&site.file));
    checked.extend(missing.into_iter().map(|it| judge(context, site, &it, &old).at(it.span)));
    checked
}

/// Why the absence of `symbol` would prove nothing, if it would not.
fn excuse(context: &ProjectContext, site: &Site, symbol: &Symbol) -> Option<&'static str> {
    let first_word = symbol.name.split('_').next().unwrap_or("");
    let is_foreign =
        [symbol.name, first_word].iter().any(|it| ECOSYSTEMS.code.foreign_variables.has(it));
    if site.tree.code().may_hold(symbol.name) {
        Some("it stands in what looks like a comment")
    } else if site.is_template {
        Some("this file is a template for another project")
    } else if symbol.kind == Kind::Variable && is_foreign {
        Some("another program may read it")
    } else if symbol.kind == Kind::Variable && may_be_composed(symbol.name, site.tree.code()) {
        Some("the code may put it together from a prefix")
    } else if is_mapped(&context.file.text[symbol.place.end..])
        || !is_presented_as_current(&context.wording(&symbol.place))
    {
        Some("the text does not say that it is there now")
    } else {
        None
    }
}

/// `SHOP_DB_URL` is read by code that has only `SHOP_` and `db_url`, or by a library of settings.
fn may_be_composed(name: &str, code: &Code) -> bool {
    let has_library = ECOSYSTEMS.code.composes_variables.iter().any(|it| code.may_hold(it));
    let mut starts = [0].into_iter().chain(name.match_indices('_').map(|it| it.0 + 1));
    starts.any(|at| {
        let (prefix, rest) = name.split_at(at);
        let fields = named::cases(&rest.to_lowercase());
        (has_library || code.may_hold(prefix))
            && fields.iter().map(String::as_str).chain([rest]).any(|it| code.may_hold(it))
    })
}

/// "`old()` → `new()`".
fn is_mapped(after: &str) -> bool {
    ["` → `", "` -> `", "` => `"].iter().any(|it| after.starts_with(it))
}

fn is_presented_as_current(wording: &Wording) -> bool {
    // "Never write without `lock()`" asks for it.
    let is_needed = wording.before.last().is_some_and(|it| it == "without");
    let is_past = wording.is_withdrawn
        || wording.follows(List::GoneNext) && !is_needed
        || wording.shortly_follows(List::GoneBefore, 12)
        || wording.is_said(List::GoneAfter)
        || wording.is_in_clause(List::Bygone)
        || wording.is_under(List::PastSection);
    let shows_a_style = wording.mentions(List::Naming) || wording.is_under(List::Naming);
    !is_past && !shows_a_style && !wording.is_forbidden()
}

fn judge(context: &ProjectContext, site: &Site, symbol: &Symbol, old: &OldLines) -> Outcome {
    let (tree, name, spellings) = (&site.tree, symbol.name, symbol.spellings());
    let is_own = |line: &OldLine| {
        !is_in_dependency(line.path.as_ref())
            && !tree::parts(&line.path).any(|it| context.rules.list(List::Untracked).has(it))
    };
    let definition = spellings.iter().find_map(|spelling| {
        let lines = || old.by_name.get(spelling).into_iter().flatten().filter(|it| is_own(it));
        let member = || {
            let owner = symbol.owner(context.file.text)?;
            lines()
                .take(MAX_MEMBER_LINES)
                .find(|it| definition::defines_member(tree, owner, name, it))
        };
        let line = lines()
            .find(|it| definition::defines(symbol.kind, spelling, &it.text, &it.above))
            .or_else(member)?;
        Some((spelling, line))
    });
    let Some((spelling, line)) = definition else {
        let why = match tree.old_code().is_shallow() {
            true => "this shallow clone cannot show whether it ever was",
            false => "git does not show that it was this project's",
        };
        let outcome = Outcome::unknown(format!("`{name}` is not in the code, but {why}"));
        return outcome.stopped_by(old.fault.clone());
    };
    // `--dry-run` may now be made from a field `dry_run`, unless another flag has taken its place.
    let successor = definition::successor(tree, symbol.kind, spelling, line);
    let survivor = spellings.iter().find(|it| tree.code().may_hold(it));
    if let Some(survivor) = survivor.filter(|it| successor.is_none() || *it == spelling) {
        return Outcome::unknown(format!("`{name}` was not found, but `{survivor}` may define it"));
    }
    if let Some(fault) = &tree.code().fault {
        return Outcome::unfinished(fault.clone());
    }
    if let Some(folder) = tree.code().unread_submodule.as_ref().filter(|_| successor.is_none()) {
        return Outcome::unknown(format!(
            "`{name}` was not found, but the submodule {folder} was not searched"
        ));
    }
    let new_name = successor.map(|it| symbol.respelled(&it));
    let hint = new_name.as_ref().map_or(String::new(), |it| format!("; it may now be `{it}`"));
    Outcome::contradicted(format!("`{name}` was in {} and is gone from the code{hint}", line.path))
        .fixed_by(new_name.map(|it| Fix::writing(Safety::Suggested, symbol.span.clone(), it)))
}
