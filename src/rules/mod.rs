//! Parses, validates and merges the built-in TOML tables with the configs it is handed.

pub(crate) mod agents;
mod config;
pub(crate) mod globs;
mod grammar;
pub(crate) mod guards;
mod labels;
mod lexicon;
mod pattern;
mod relations;
mod row;
pub(crate) mod services;
mod severities;
mod source;
mod thesaurus;
pub(crate) mod truth;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

pub(crate) use config::{ClipboardRoute, Config, FindingRow};
pub(crate) use grammar::{Cue, Word};
pub use labels::{Authority, Category, FindingRule, Gate, Severity, Stance};
pub(crate) use labels::{Named, named_enum};
pub(crate) use lexicon::{ClassId, Lexicon};
pub(crate) use pattern::{Pattern, Step};
pub(crate) use relations::{Relations, Rivals};
pub(crate) use row::GateRow;
pub(crate) use severities::Level;
pub(crate) use source::{FORMAT_VERSION, Source, TableError, suggestion};
pub(crate) use thesaurus::{Sense, Thesaurus, root};

use config::WordLists;
use lexicon::entries;
use row::Patterns;

const BUILT_IN: [(&str, &str); 10] = [
    ("rules/grammar.toml", include_str!("../../rules/grammar.toml")),
    ("rules/verbs.toml", include_str!("../../rules/verbs.toml")),
    ("rules/cues.toml", include_str!("../../rules/cues.toml")),
    ("rules/synonyms.toml", include_str!("../../rules/synonyms.toml")),
    ("rules/relations.toml", include_str!("../../rules/relations.toml")),
    ("rules/related.toml", include_str!("../../rules/related.toml")),
    ("rules/subjects.toml", include_str!("../../rules/subjects.toml")),
    ("rules/gates.toml", include_str!("../../rules/gates.toml")),
    ("rules/truth.toml", include_str!("../../rules/truth.toml")),
    ("rules/findings.toml", include_str!("../../rules/findings.toml")),
];

/// Everything memcard knows about words, gates and findings.
#[derive(Debug)]
pub(crate) struct RuleSet {
    pub lexicon: Lexicon,
    /// Ids of the classes whose members all mean the action that names the class.
    pub same_action: Range<usize>,
    /// The same for things.
    pub same_thing: Range<usize>,
    pub relations: Relations,
    pub agents: Arc<agents::Agents>,
    pub thesaurus: Thesaurus,
    pub rows: Vec<GateRow>,
    pub severities: severities::Severities,
    pub truth: truth::TruthRules,
    cues: Vec<Patterns>,
    findings: BTreeMap<FindingRule, FindingRow>,
}

impl RuleSet {
    pub fn built_in() -> Arc<Self> {
        static RULES: LazyLock<Arc<RuleSet>> =
            LazyLock::new(|| Arc::new(RuleSet::load(&[]).expect("the built-in tables are tested")));
        RULES.clone()
    }

    /// The built-in tables with `configs` laid over them in order.
    pub fn load(configs: &[Config]) -> Result<Self, TableError> {
        let built_in = BUILT_IN.map(|(name, text)| Config::parse(name, text));
        let built_in = built_in.into_iter().collect::<Result<Vec<_>, _>>()?;
        let all: Vec<&Config> = built_in.iter().chain(configs).collect();

        let mut lexicon = load_words(&all)?;
        let same_action = load_groups(&all, |it| &it.tables.same_action, &mut lexicon)?;
        // A rival's name is a term as it stands: `axios` is no plural, and `date-fns` is one word.
        let first_thing = lexicon.class_count();
        for member in
            all.iter().flat_map(|config| config.tables.rivals.values()).flat_map(|it| it.members())
        {
            let class = lexicon.unlisted(&member);
            lexicon.add_word(class, &member);
        }
        let same_thing =
            first_thing..load_groups(&all, |it| &it.tables.same_thing, &mut lexicon)?.end;
        let mut rules = Self {
            lexicon,
            same_action,
            same_thing,
            relations: Relations::default(),
            agents: agents::Agents::load(configs)?,
            thesaurus: Thesaurus::default(),
            rows: Vec::new(),
            severities: severities::Severities::load(configs)?,
            truth: truth::TruthRules::load(&all)?,
            cues: Cue::ALL.iter().map(|_| Patterns::default()).collect(),
            findings: BTreeMap::new(),
        };
        for (index, config) in all.iter().enumerate() {
            for (&cue, patterns) in &config.tables.cues {
                rules.cues[cue as usize].extend(patterns, config.source(), &mut rules.lexicon)?;
            }
            rules.relations.extend(&config.tables);
            rules
                .thesaurus
                .extend(&config.tables, |word| rules.lexicon.group_of(word, &rules.same_thing));
            rules.merge_rows(config, index < built_in.len())?;
            config
                .tables
                .finding
                .iter()
                .for_each(|(&rule, entry)| rules.findings.entry(rule).or_default().apply(entry));
        }
        Ok(rules)
    }

    /// The term that stands for `word` in a frame.
    pub fn term_for<'a>(&'a self, word: &'a str) -> &'a str {
        self.lexicon.group_of(word, &self.same_thing).unwrap_or(word)
    }

    pub fn cue(&self, cue: Cue) -> &[Pattern] {
        &self.cues[cue as usize].compiled
    }

    pub fn finding(&self, rule: FindingRule) -> &FindingRow {
        &self.findings[&rule]
    }

    fn merge_rows(&mut self, config: &Config, built_in: bool) -> Result<(), TableError> {
        let source = config.source();
        let entries = &config.tables.rule;
        for (index, entry) in entries.iter().enumerate() {
            let id = entry.id.get_ref();
            if entries[..index].iter().any(|earlier| earlier.id.get_ref() == id) {
                return Err(entry.error(source, "this id appears twice in the file"));
            }
            let hint = || suggestion(id, self.rows.iter().map(|row| row.id.as_str()));
            let position = match (self.rows.iter().position(|row| &row.id == id), entry.disabled) {
                (Some(position), true) => {
                    self.rows.remove(position);
                    continue;
                }
                (None, true) => {
                    return Err(entry.error(source, &format!("no such rule to disable{}", hint())));
                }
                (Some(position), false) => position,
                (None, false) => {
                    let row = entry
                        .blank_row(source)
                        .map_err(|error| TableError { cause: error.cause + &hint(), ..error })?;
                    // The first of equally strict rows gives the reason, and a user's comes first.
                    let position = if built_in { self.rows.len() } else { 0 };
                    self.rows.insert(position, row);
                    position
                }
            };
            entry.apply(&mut self.rows[position], source, &mut self.lexicon)?;
            if !built_in {
                entry.check_regex(&self.rows[position], source)?;
            }
        }
        Ok(())
    }
}

fn load_words(configs: &[&Config]) -> Result<Lexicon, TableError> {
    let mut lexicon = Lexicon::new();
    // Declared first, so that a class can include one that is written further down.
    for name in configs.iter().flat_map(|config| config.tables.words.keys()) {
        lexicon.declare(name);
    }
    for config in configs {
        for (name, list) in &config.tables.words {
            let class = lexicon.declare(name);
            add_entries(class, list, config, &mut lexicon)?;
        }
        for (base, forms) in &config.tables.irregular {
            entries(forms.get_ref()).for_each(|form| lexicon.add_irregular(form, base));
        }
    }
    Ok(lexicon)
}

/// Gives each named group of one table a class, and returns their ids.
fn load_groups(
    configs: &[&Config],
    table: fn(&Config) -> &WordLists,
    lexicon: &mut Lexicon,
) -> Result<Range<usize>, TableError> {
    let first = lexicon.class_count();
    for config in configs {
        for (name, list) in table(config) {
            let class = lexicon.unlisted(name);
            add_entries(class, list, config, lexicon)?;
        }
    }
    Ok(first..lexicon.class_count())
}

fn add_entries(
    class: ClassId,
    list: &toml::Spanned<String>,
    config: &Config,
    lexicon: &mut Lexicon,
) -> Result<(), TableError> {
    entries(list.get_ref())
        .try_for_each(|entry| lexicon.add(class, entry))
        .map_err(|cause| config.source().error(list.span(), cause))
}

#[cfg(test)]
mod tests;
