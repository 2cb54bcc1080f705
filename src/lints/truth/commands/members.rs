//! The packages, targets and features that a command selects.

use std::collections::BTreeSet;
use std::ops::Range;

use strsim::sorensen_dice;

use super::session::Shell;
use crate::document::span_of;
use crate::lints::fix::{Fix, Safety};
use crate::lints::truth::Outcome;
use crate::project::tree::{fits, join, parts, split};
use crate::project::{Package, Tree, scalars};
use crate::rules::ecosystems::{ArgumentKind, Family};
use crate::rules::truth::List;

/// How alike a name must be to be suggested.
const ALIKE: f64 = 0.6;

/// The manifests that could have it, and what it is called.
fn sort_of(kind: ArgumentKind) -> Option<(Family, &'static str)> {
    use ArgumentKind::*;
    Some(match kind {
        Crate => (Family::Cargo, "package"),
        Bin => (Family::Cargo, "binary"),
        Example => (Family::Cargo, "example"),
        Test => (Family::Cargo, "test target"),
        Bench => (Family::Cargo, "benchmark"),
        Feature => (Family::Cargo, "feature"),
        NodePackage | PnpmPackage => (Family::Node, "package"),
        PythonPackage => (Family::Python, "package"),
        GradleProject => (Family::Gradle, "Gradle project"),
        MavenModule => (Family::Maven, "Maven module"),
        Path | PathPart | GoPackage | PythonModule => return None,
    })
}

/// The name in a selector: `web...`, `!docs`, `serde@1`, `:app:test`.
fn selected(kind: ArgumentKind, word: &str) -> Option<&str> {
    Some(match kind {
        ArgumentKind::GradleProject => word.rsplit(':').nth(1)?,
        ArgumentKind::Crate => word.split('@').next()?,
        ArgumentKind::Feature => Some(word).filter(|it| !it.contains('/'))?,
        _ => word.trim_start_matches(['!', ':', '.', '^', '/']).trim_end_matches(['.', '^', '/']),
    })
}

impl Shell<'_> {
    pub(super) fn member(
        &self,
        kind: ArgumentKind,
        word: &str,
        line: &Range<usize>,
    ) -> Option<Outcome> {
        let (family, noun) = sort_of(kind)?;
        let name = selected(kind, word).filter(|it| parts(it).all(|it| self.is_real_name(it)))?;
        let name = Some(name).filter(|it| it.contains(char::is_alphabetic))?;
        let Some(site) = &self.context.site else { return Some(Outcome::no_project()) };
        let (tree, span) = (&site.tree, span_of(self.context.file.text, name));
        let packages = || tree.packages().all.iter().filter(|it| it.family == family);
        let names: BTreeSet<_> = packages().flat_map(|it| names_of(kind, it, tree)).collect();
        let plain = |name: &str| match family {
            Family::Python => name.to_lowercase().replace('_', "-"),
            _ => name.into(),
        };
        let is_meant = |it: &String| {
            fits(&plain(name), &plain(it))
                || kind == ArgumentKind::PnpmPackage && fits(name, split(it).1)
        };
        let may_be_path = family == Family::Maven
            || family == Family::Node && (word.contains('/') || kind == ArgumentKind::NodePackage);
        let is_dependency = |package: &Package| {
            package.dependencies.iter().any(|it| it.name == name)
                || package.folder().is_empty()
                    && tree.locked(package, name).is_some_and(|it| !it.1.is_empty())
        };
        if names.iter().any(is_meant)
            || may_be_path && self.find(site, name.trim_end_matches(['*', '/'])).is_some()
            || kind == ArgumentKind::Crate && packages().any(is_dependency)
        {
            return Some(Outcome::confirmed(format!("the project has the {noun} `{name}`")));
        }
        let lacks = format!("the project has no {noun} `{name}`");
        let is_sample = |it: &&Package| {
            parts(&it.path).any(|it| self.context.rules.list(List::SampleFolders).has(it))
        };
        let fault = packages().filter(|it| !is_sample(it)).find_map(|it| it.fault.clone());
        let why = if let Some(excuse) = self.excuse(&span, line) {
            return Some(excuse);
        } else if let Some(fault) = fault.or_else(|| tree.packages().limit.clone()) {
            return Some(Outcome::unfinished(fault));
        } else if site.is_template || packages().all(|it| is_sample(&it)) {
            "nor has it a manifest that would list one"
        } else if family == Family::Node && packages().all(|it| it.folder().is_empty()) {
            "the option may be a script's own"
        } else if tree.submodules().iter().any(|it| tree.names_from(it, "").is_empty())
            || packages().any(|it| {
                scalars(&it.data["workspace"]["members"]).iter().any(|it| it.starts_with(".."))
            })
        {
            "some of its parts lie outside what can be read"
        } else {
            let likeness = names.iter().map(|it| (sorensen_dice(split(name).1, split(it).1), it));
            let nearest =
                likeness.filter(|it| it.0 >= ALIKE).max_by(|one, other| one.0.total_cmp(&other.0));
            let in_folder =
                packages().find(|it| split(it.folder()).1 == name).and_then(|it| it.name.as_ref());
            let meant = in_folder.filter(|it| names.contains(*it)).or(nearest.map(|it| it.1));
            let hint = meant.map_or(String::new(), |it| format!("; did you mean `{it}`?"));
            let fix = meant.map(|it| Fix::writing(Safety::Suggested, span, it.clone()));
            return Some(Outcome::contradicted(lacks + &hint).fixed_by(fix));
        };
        Some(Outcome::unknown(format!("{lacks}, but {why}")))
    }
}

/// What `package` offers of that kind.
fn names_of(kind: ArgumentKind, package: &Package, tree: &Tree) -> Vec<String> {
    let (data, own) = (&package.data, package.name.iter().cloned());
    // Cargo takes targets from the manifest, and from the files and folders of one folder.
    let targets = |table: &str, folder: &str| {
        let listed =
            data[table].as_array().into_iter().flatten().flat_map(|it| scalars(&it["name"]));
        let files = tree.names_from(&join(package.folder(), folder).unwrap_or_default(), "");
        listed.chain(files.iter().map(|it| it.trim_end_matches(".rs").into())).collect::<Vec<_>>()
    };
    let text_of = |name: &str| join(package.folder(), name).and_then(|it| tree.read(&it).ok());
    match kind {
        ArgumentKind::Bin => {
            let is_renamed =
                data["bin"].as_array().into_iter().flatten().any(|it| it["path"] == "src/main.rs");
            own.filter(|_| !is_renamed).chain(targets("bin", "src/bin")).collect()
        }
        ArgumentKind::Example => targets("example", "examples"),
        ArgumentKind::Test => targets("test", "tests"),
        ArgumentKind::Bench => targets("bench", "benches"),
        ArgumentKind::Feature => {
            let features =
                data["features"].as_object().into_iter().flat_map(|it| it.keys().cloned());
            features
                .chain(package.dependencies.iter().map(|it| it.name.clone()))
                .chain(["default".into()])
                .collect()
        }
        ArgumentKind::GradleProject => {
            let settings =
                ["settings.gradle", "settings.gradle.kts"].into_iter().filter_map(text_of);
            let text: String = settings.map(|it| it.to_string()).collect();
            let included = text.split(['"', '\'']).skip(1).step_by(2).flat_map(|it| it.split(':'));
            included.chain(parts(package.folder())).map(String::from).collect()
        }
        ArgumentKind::MavenModule => {
            let text = text_of("pom.xml").unwrap_or_default();
            let artifacts =
                text.split("<artifactId>").skip(1).filter_map(|it| it.split('<').next());
            artifacts.map(String::from).collect()
        }
        _ => own.collect(),
    }
}
