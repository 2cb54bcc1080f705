//! Says when a source applies, in the front matter of another agent's rule file.

use std::path::{MAIN_SEPARATOR, Path};

use super::front_matter::{FrontMatter, as_meant};
use super::patterns;
use crate::arrival::{Disk, Scope, rule_file_reader};
use crate::rules::agents::{Activation, Agents};

/// The settings, each as a key and what follows its colon. `None` if the agent has no way to say it.
fn settings(
    scope: &Scope,
    activation: Activation,
    is_described: bool,
) -> Option<Vec<(&'static str, String)>> {
    use Activation::*;
    let (yes, no) = (("alwaysApply", " true".into()), ("alwaysApply", " false".into()));
    let quoted = |text: &str| serde_json::Value::from(text);
    let trigger = |when: &str| ("trigger", format!(" {when}"));
    let inclusion = |when: &str| ("inclusion", format!(" {when}"));
    // Cursor and Windsurf document their patterns without quotes.
    let bare = |globs: &[String]| ("globs", format!(" {}", globs.join(", ")));
    Some(match (activation, scope) {
        (Always | Paths | PathList, Scope::Always) | (ApplyTo, Scope::Request) => Vec::new(),
        (Always, _) | (Paths | PathList, Scope::Request) => return None,
        (Paths | PathList, Scope::Files(globs)) => {
            vec![("paths", globs.iter().map(|it| format!("\n  - {}", quoted(it))).collect())]
        }
        (AlwaysApply, Scope::Always) => vec![yes],
        (AlwaysApply, Scope::Files(globs)) => vec![bare(globs), no],
        (AlwaysApply, Scope::Request) => vec![no],
        (ApplyTo, Scope::Always) => vec![("applyTo", " \"**\"".into())],
        (ApplyTo, Scope::Files(globs)) => {
            vec![("applyTo", format!(" {}", quoted(&globs.join(","))))]
        }
        (Trigger, Scope::Always) => vec![trigger("always_on")],
        (Trigger, Scope::Files(globs)) => vec![trigger("glob"), bare(globs)],
        (Trigger, Scope::Request) if is_described => vec![trigger("model_decision")],
        (Trigger, Scope::Request) => vec![trigger("manual")],
        (Inclusion, Scope::Always) => vec![inclusion("always")],
        (Inclusion, Scope::Files(globs)) => {
            let patterns = serde_json::Value::from(globs.clone());
            vec![inclusion("fileMatch"), ("fileMatchPattern", format!(" {patterns}"))]
        }
        (Inclusion, Scope::Request) => vec![inclusion("manual")],
    })
}

/// When the file at `path` applies, in patterns from the folder that it is for.
pub(super) fn scope_of(path: &Path, text: &str, agents: &Agents) -> Scope {
    let activation = rule_file_reader(path, agents).map(|it| it.activation);
    let is_git_style = activation.is_none_or(|it| it == Activation::Paths);
    match Scope::of(path, &as_meant(text), agents) {
        Scope::Files(globs) if is_git_style && FrontMatter::of(text).has("paths") => {
            Scope::Files(globs.iter().flat_map(|it| patterns::from_git_style(it)).collect())
        }
        scope => scope,
    }
}

/// The same, as it is said in `folder`: a file for a folder below that applies only there.
pub(crate) fn scope_in(folder: &Path, path: &Path, text: &str, agents: &Agents) -> Scope {
    let base = agents.base_of(path, &Disk::default()).unwrap_or(folder);
    // Nobody works in `.ai/`. A file there is the master for the folder above.
    let is_hidden = base.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    let base = base.parent().filter(|_| is_hidden && base != folder).unwrap_or(base);
    rebased(scope_of(path, text, agents), base, folder)
}

/// `scope`, of a file that is for the folder `from`, as it is said in the folder `to`.
fn rebased(scope: Scope, from: &Path, to: &Path) -> Scope {
    let folder = from.strip_prefix(to).ok().filter(|it| !it.as_os_str().is_empty());
    let Some(folder) = folder.map(|it| it.to_string_lossy().replace(MAIN_SEPARATOR, "/")) else {
        return scope;
    };
    match scope {
        Scope::Always => Scope::Files(vec![format!("{folder}/**")]),
        Scope::Files(globs) => {
            Scope::Files(globs.iter().map(|it| format!("{folder}/{it}")).collect())
        }
        Scope::Request => scope,
    }
}

/// `text` with settings for `scope` in place of those that it has. `None` if the agent would
/// always apply it instead.
pub(crate) fn with_scope(text: &str, scope: &Scope, activation: Activation) -> Option<String> {
    let mut front = FrontMatter::of(text);
    let scope = match scope {
        Scope::Files(globs) => {
            let written = globs.iter().flat_map(|it| patterns::written_for(it, activation));
            &Scope::Files(written.collect())
        }
        other => other,
    };
    let settings = settings(scope, activation, front.has("description"))?;
    let wanted: Vec<_> = settings.iter().map(|(key, value)| format!("{key}:{value}\n")).collect();
    let present = front.entries.iter().filter(|it| FrontMatter::is_scope(it));
    if activation == Activation::Always || present.eq(&wanted) {
        return Some(text.into());
    }
    front.entries.retain(|it| !FrontMatter::is_scope(it));
    front.entries.splice(0..0, wanted);
    Some(front.text())
}
