//! How terms stand to each other: opposites, rivals, scopes, units and numbers.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::config::Tables;
use super::lexicon::entries;

/// Alternatives for one job, as written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RivalsEntry {
    members: String,
    #[serde(default)]
    about: String,
}

impl RivalsEntry {
    pub fn members(&self) -> impl Iterator<Item = String> {
        terms(&self.members)
    }
}

#[derive(Debug)]
pub(crate) struct Rivals {
    pub members: Vec<String>,
    /// Terms that only name the job.
    pub about: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Relations {
    opposites: FxHashMap<String, String>,
    implied: FxHashMap<String, Vec<String>>,
    /// A term, and the broader terms that take it in.
    broader: FxHashMap<String, Vec<String>>,
    scope_families: FxHashMap<String, Vec<String>>,
    rivals: Vec<Rivals>,
    rivals_of: FxHashMap<String, Vec<usize>>,
    /// A unit's dimension, and its size in that dimension.
    units: FxHashMap<String, (String, f64)>,
    dimensions: Vec<String>,
    numbers: FxHashMap<String, f64>,
}

fn terms(list: &str) -> impl Iterator<Item = String> {
    entries(list).map(str::to_lowercase)
}

impl Relations {
    pub(super) fn extend(&mut self, tables: &Tables) {
        self.opposites.extend(tables.opposites.clone());
        self.numbers.extend(tables.numbers.clone());
        for (action, list) in &tables.implied {
            self.implied.entry(action.clone()).or_default().extend(terms(list));
        }
        for (broad, list) in &tables.kinds {
            terms(list).for_each(|term| self.broader.entry(term).or_default().push(broad.clone()));
        }
        for (family, list) in &tables.scopes {
            terms(list)
                .for_each(|term| self.scope_families.entry(term).or_default().push(family.clone()));
        }
        for entry in tables.rivals.values() {
            for member in entry.members() {
                self.rivals_of.entry(member).or_default().push(self.rivals.len());
            }
            self.rivals.push(Rivals {
                members: entry.members().collect(),
                about: terms(&entry.about).collect(),
            });
        }
        for (dimension, units) in &tables.units {
            self.dimensions.push(dimension.clone());
            for (list, &size) in units {
                self.units.extend(terms(list).map(|unit| (unit, (dimension.clone(), size))));
            }
        }
    }

    /// The action that `action` is the refusal of.
    pub fn opposite(&self, action: &str) -> Option<&str> {
        self.opposites.get(action).map(String::as_str)
    }

    pub fn is_implied(&self, action: &str, term: &str) -> bool {
        self.implied.get(action).is_some_and(|terms| terms.iter().any(|it| it == term))
    }

    pub fn implied(&self, action: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.implied.get(action).into_iter().flatten().map(String::as_str)
    }

    pub fn broader(&self, term: &str) -> impl Iterator<Item = &str> + Clone + use<'_> {
        self.broader.get(term).into_iter().flatten().map(String::as_str)
    }

    pub fn scope_families(&self, term: &str) -> &[String] {
        self.scope_families.get(term).map_or(&[], Vec::as_slice)
    }

    pub fn names_situation(&self, term: &str) -> bool {
        self.scope_families.contains_key(term)
    }

    /// The families that `term` is a member of, each with its number.
    pub fn rivals(&self, term: &str) -> impl Iterator<Item = (usize, &Rivals)> + Clone + use<'_> {
        self.rivals_of.get(term).into_iter().flatten().map(|&index| (index, &self.rivals[index]))
    }

    pub fn unit(&self, word: &str) -> Option<(&str, f64)> {
        self.units.get(word).map(|(dimension, size)| (dimension.as_str(), *size))
    }

    /// Whether amounts of `name` come from the table of units, and are not just things counted.
    pub fn is_dimension(&self, name: &str) -> bool {
        self.dimensions.iter().any(|it| it == name)
    }

    pub fn number(&self, word: &str) -> Option<f64> {
        self.numbers.get(word).copied()
    }
}
