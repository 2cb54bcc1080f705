//! The `[truth]` and `[[claims]]` tables.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use globset::GlobSet;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use toml::Spanned;

use super::lexicon::entries;
use super::{Config, Named, Source, TableError, named_enum};

named_enum! {
    /// A word list of `[truth.words]`. `rules/truth.toml` says what each is for.
    pub(crate) enum List {
        Fillers = "fillers",
        Linking = "linking",
        Endings = "endings",
        ScriptEndings = "script_endings",
        BareFiles = "bare_files",
        Products = "products",
        Placeholders = "placeholders",
        SourceFolders = "source_folders",
        UsualFolders = "usual_folders",
        TemplateFolders = "template_folders",
        SystemFolders = "system_folders",
        Untracked = "untracked",
        Conventional = "conventional",
        Pointing = "pointing",
        FolderNouns = "folder_nouns",
        NotFiles = "not_files",
        Routes = "routes",
        GoneBefore = "gone_before",
        GoneNext = "gone_next",
        GoneAfter = "gone_after",
        MadeBefore = "made_before",
        MadeNext = "made_next",
        MadeAfter = "made_after",
        Maker = "maker",
        Optional = "optional",
        Example = "example",
        Elsewhere = "elsewhere",
        Here = "here",
        UnrealSection = "unreal_section",
        OutputSection = "output_section",
        Negation = "negation",
        Shells = "shells",
        Wrappers = "wrappers",
        Interpreters = "interpreters",
        NotTargets = "not_targets",
        PnpmCommands = "pnpm_commands",
        YarnCommands = "yarn_commands",
        BunCommands = "bun_commands",
        Binaries = "binaries",
        UsualScripts = "usual_scripts",
        AsOf = "as_of",
        Stamp = "stamp",
        Present = "present",
        Past = "past",
        Change = "change",
        HistorySection = "history_section",
        Until = "until",
        UntilWeak = "until_weak",
        Undoing = "undoing",
        Lasting = "lasting",
        DateFillers = "date_fillers",
        Uses = "uses",
        Managing = "managing",
        Exclusive = "exclusive",
        Stack = "stack",
        NoClaim = "no_claim",
        AtLeast = "at_least",
        Done = "done",
        Underway = "underway",
        Unstarted = "unstarted",
        Open = "open",
        Dropped = "dropped",
        LaterSection = "later_section",
        Concealing = "concealing",
        Addressing = "addressing",
        Firm = "firm",
        Upkeep = "upkeep",
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct TruthEntry {
    stale_after_days: Option<u32>,
    ignore_paths: Vec<Spanned<String>>,
    words: BTreeMap<List, String>,
    managers: BTreeMap<String, Manager>,
    tools: BTreeMap<String, Tool>,
}

/// A package manager.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manager {
    /// Managers of one family are rivals.
    pub family: String,
    pub locks: Vec<String>,
}

/// A tool whose version a project can pin.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tool {
    pub names: Vec<String>,
    /// `file` or `file#key`, each giving the version in use.
    pub pins: Vec<String>,
    /// The same, each giving the oldest version allowed.
    #[serde(default)]
    pub floors: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ClaimEntry {
    pattern: Spanned<String>,
    source: String,
    key: Option<String>,
    max_age: Option<Spanned<String>>,
}

/// A sentence that must agree with a live source.
#[derive(Debug)]
pub(crate) struct Claim {
    /// It has a group named `value`.
    pub pattern: Regex,
    pub source: String,
    pub key: Option<String>,
    pub max_age: Option<Duration>,
}

impl ClaimEntry {
    fn compile(&self, source: Source) -> Result<Claim, TableError> {
        let fault = |cause: String| source.error(self.pattern.span(), cause);
        let pattern = RegexBuilder::new(self.pattern.get_ref())
            .case_insensitive(true)
            .build()
            .map_err(|error| fault(format!("the claim's pattern is not valid: {error}")))?;
        if !pattern.capture_names().any(|name| name == Some("value")) {
            return Err(fault("the claim's pattern needs a group `(?<value>...)`".into()));
        }
        let age = |text: &Spanned<String>| {
            let cause = "`max_age` is a number and one of s, m, h, d or w, such as \"24h\"";
            duration(text.get_ref()).ok_or_else(|| source.error(text.span(), cause))
        };
        let max_age = self.max_age.as_ref().map(age).transpose()?;
        Ok(Claim { pattern, source: self.source.clone(), key: self.key.clone(), max_age })
    }
}

fn duration(text: &str) -> Option<Duration> {
    let units = [('s', 1), ('m', 60), ('h', 3_600), ('d', 86_400), ('w', 604_800)];
    let (count, size) =
        units.into_iter().find_map(|(unit, size)| Some((text.strip_suffix(unit)?, size)))?;
    Some(Duration::from_secs(count.trim().parse::<u64>().ok()?.checked_mul(size)?))
}

/// The words of `text` in small letters, without punctuation. Apostrophes join: "dont".
pub(crate) fn plain_words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

/// A word list, ready to be searched.
#[derive(Debug, Default)]
pub(crate) struct Phrases {
    entries: FxHashSet<String>,
    /// The most words that any entry has.
    longest: usize,
    /// Entries in a script that puts no spaces between words.
    unspaced: Vec<String>,
}

impl Phrases {
    fn new(list: &str) -> Self {
        let mut phrases = Self::default();
        for entry in entries(list).map(str::to_lowercase) {
            phrases.longest = phrases.longest.max(entry.split(' ').count());
            phrases.unspaced.extend(entry.starts_with(|c| c >= '\u{2e80}').then(|| entry.clone()));
            phrases.entries.insert(entry);
        }
        phrases
    }

    pub fn has(&self, entry: &str) -> bool {
        self.entries.contains(&entry.to_lowercase())
    }

    /// How many words the longest entry that opens `words` has.
    pub fn opening(&self, words: &[String]) -> Option<usize> {
        let mut phrase = String::new();
        let lengths = words.iter().take(self.longest).enumerate().filter_map(|(index, word)| {
            phrase.extend([if index == 0 { "" } else { " " }, word]);
            self.entries.contains(&phrase).then_some(index + 1)
        });
        lengths.last()
    }

    pub fn closes(&self, words: &[String]) -> bool {
        let lengths = 1..=self.longest.min(words.len());
        lengths.into_iter().any(|it| self.entries.contains(&words[words.len() - it..].join(" ")))
            || words.last().is_some_and(|last| self.unspaced.iter().any(|it| last.ends_with(it)))
    }

    pub fn is_in(&self, words: &[String]) -> bool {
        (0..words.len()).any(|at| self.opening(&words[at..]).is_some())
            || words.iter().any(|word| self.unspaced.iter().any(|it| word.contains(it)))
    }
}

#[derive(Debug, Default)]
pub(crate) struct TruthRules {
    pub stale_after_days: u32,
    pub claims: Vec<Claim>,
    pub managers: BTreeMap<String, Manager>,
    pub tools: BTreeMap<String, Tool>,
    ignored_paths: Vec<GlobSet>,
    /// Each list as written, and its index once a check has needed it.
    lists: Vec<(String, OnceLock<Phrases>)>,
}

impl TruthRules {
    pub(super) fn load(configs: &[&Config]) -> Result<Self, TableError> {
        let lists = List::ALL.iter().map(|_| Default::default()).collect();
        let mut rules = Self { lists, ..Self::default() };
        for config in configs {
            let (entry, source) = (&config.tables.truth, config.source());
            rules.stale_after_days = entry.stale_after_days.unwrap_or(rules.stale_after_days);
            for pattern in &entry.ignore_paths {
                let glob = super::globs::compile([pattern.get_ref().as_str()], false)
                    .map_err(|cause| source.error(pattern.span(), cause))?;
                rules.ignored_paths.push(glob);
            }
            for (&list, words) in &entry.words {
                rules.lists[list as usize].0.extend([",", words]);
            }
            rules.managers.extend(entry.managers.clone());
            rules.tools.extend(entry.tools.clone());
            for claim in &config.tables.claims {
                rules.claims.push(claim.compile(source)?);
            }
        }
        Ok(rules)
    }

    pub fn ignores_path(&self, path: &str) -> bool {
        self.ignored_paths.iter().any(|glob| glob.is_match(path))
    }
}

impl std::ops::Index<List> for TruthRules {
    type Output = Phrases;

    fn index(&self, list: List) -> &Phrases {
        let (written, phrases) = &self.lists[list as usize];
        phrases.get_or_init(|| Phrases::new(written))
    }
}
