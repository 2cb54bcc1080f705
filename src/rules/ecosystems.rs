//! `rules/ecosystems.toml`: source files, manifests, command lines and CI. It explains each key.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde::Deserialize;

use super::spelling::entries;

pub(crate) static ECOSYSTEMS: LazyLock<Ecosystems> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rules/ecosystems.toml")).expect("the table is tested")
});

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ecosystems {
    pub code: CodeWords,
    #[serde(rename = "manifest")]
    pub manifests: Vec<ManifestFormat>,
    pub locks: BTreeMap<Family, BTreeMap<String, String>>,
    pub products: BTreeMap<String, Entries>,
    pub shell: ShellWords,
    #[serde(rename = "command")]
    pub commands: Vec<CommandSyntax>,
    pub ci: CiRules,
}

/// A comma-separated list.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Entries(Vec<String>);

impl From<String> for Entries {
    fn from(list: String) -> Self {
        Self(entries(&list).map(String::from).collect())
    }
}

impl Entries {
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    /// In any letter case.
    pub fn has(&self, entry: &str) -> bool {
        self.iter().any(|it| it.eq_ignore_ascii_case(entry))
    }
}

/// A regular expression that is compiled when first used.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct LazyRegex(String, OnceLock<Regex>);

impl From<String> for LazyRegex {
    fn from(pattern: String) -> Self {
        Self(pattern, OnceLock::new())
    }
}

impl std::ops::Deref for LazyRegex {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| Regex::new(&self.0).expect("the table is tested"))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CodeWords {
    pub source: Entries,
    pub samples: Entries,
    pub not_code: Entries,
    pub defining: Entries,
    pub binding: Entries,
    pub modifiers: Entries,
    pub not_defining: Entries,
    pub reads_environment: Entries,
    pub reads_settings: Entries,
    pub composes_variables: Entries,
    pub declares_flag: Entries,
    pub foreign_variables: Entries,
    pub programs: Entries,
    pub remarks: BTreeMap<Entries, LazyRegex>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    Cargo,
    Dart,
    Dotnet,
    Elixir,
    Go,
    Gradle,
    Maven,
    Node,
    Php,
    Python,
    Ruby,
    Swift,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ManifestFormat {
    pub family: Family,
    pub files: Entries,
    pub name: Option<String>,
    pub tables: Option<Entries>,
    pub pattern: Option<LazyRegex>,
    #[serde(default)]
    pub pins: BTreeMap<String, LazyRegex>,
    #[serde(default)]
    pub floors: BTreeMap<String, LazyRegex>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ShellWords {
    pub launchers: Entries,
    pub switches: Entries,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CommandSyntax {
    pub names: Entries,
    pub operands: Option<ArgumentKind>,
    #[serde(default)]
    pub options: BTreeMap<String, ArgumentKind>,
}

/// What an argument names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ArgumentKind {
    Path,
    /// Any part of the path of a test file.
    PathPart,
    GoPackage,
    Crate,
    Bin,
    Example,
    Test,
    Bench,
    Feature,
    NodePackage,
    /// The same, with or without its scope.
    PnpmPackage,
    PythonPackage,
    PythonModule,
    GradleProject,
    MavenModule,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CiRules {
    pub files: Entries,
    pub opaque: Entries,
    pub inclusions: Entries,
    pub plain_owners: Entries,
    pub plain_actions: Entries,
    pub installing: Entries,
    pub prose_keys: Entries,
    pub shipping: Entries,
    pub node_runners: Entries,
    pub follows: BTreeMap<Entries, Entries>,
    #[serde(rename = "check")]
    pub checks: Vec<CiCheck>,
    #[serde(rename = "threshold")]
    pub thresholds: Vec<CiThreshold>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CiCheck {
    pub said: Entries,
    pub signs: Entries,
    #[serde(default)]
    pub maybe: Entries,
    #[serde(default)]
    pub tools: BTreeMap<String, Entries>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CiThreshold {
    pub said: Entries,
    #[serde(default)]
    pub unless: Entries,
    pub unit: String,
    pub pattern: LazyRegex,
    #[serde(default)]
    pub files: Entries,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_has_the_groups_that_are_read() {
        for format in &ECOSYSTEMS.manifests {
            for pattern in format.pattern.iter() {
                let groups: Vec<_> = pattern.capture_names().flatten().collect();
                assert_eq!(groups, ["name", "version"]);
            }
            assert!(
                format.pins.values().chain(format.floors.values()).all(|it| it.captures_len() == 2)
            );
        }
        assert!(ECOSYSTEMS.ci.thresholds.iter().all(|it| it.pattern.captures_len() == 2));
        assert!(ECOSYSTEMS.code.remarks.values().all(|it| it.is_match("'a'")));
        let mut locks = ECOSYSTEMS.locks.values().flat_map(BTreeMap::values);
        assert!(locks.all(|it| Regex::new(it).unwrap().captures_len() == 2));
    }
}
