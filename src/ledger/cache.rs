//! Remembers readings between edits, so that a keystroke re-reads only the sentence it changed.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::language::{self, Reading, Setting};
use crate::rules::RuleSet;

#[derive(Default)]
struct Known {
    sentences: Option<Vec<Range<usize>>>,
    readings: Vec<(Setting, Arc<Reading>)>,
    last_used: u64,
}

pub(crate) struct Reader {
    rules: Arc<RuleSet>,
    known: FxHashMap<String, Known>,
    pass: u64,
}

impl Reader {
    pub fn new(rules: Arc<RuleSet>) -> Self {
        Self { rules, known: FxHashMap::default(), pass: 0 }
    }

    pub fn rules(&self) -> &Arc<RuleSet> {
        &self.rules
    }

    pub(super) fn sentences(&mut self, text: &str) -> Vec<Range<usize>> {
        self.with(text, |known, rules| {
            known.sentences.get_or_insert_with(|| language::sentences(text, rules)).clone()
        })
    }

    pub(super) fn read(&mut self, text: &str, setting: &Setting) -> Arc<Reading> {
        self.with(text, |known, rules| {
            if let Some((_, reading)) = known.readings.iter().find(|(it, _)| it == setting) {
                return reading.clone();
            }
            let reading = Arc::new(language::read(text, setting, rules));
            known.readings.push((setting.clone(), reading.clone()));
            reading
        })
    }

    /// Forgets the text that the pass just ended did not meet.
    pub(super) fn end_pass(&mut self) {
        self.known.retain(|_, known| known.last_used == self.pass);
        self.pass += 1;
    }

    fn with<T>(&mut self, text: &str, use_it: impl FnOnce(&mut Known, &RuleSet) -> T) -> T {
        let known = match self.known.get_mut(text) {
            Some(known) => known,
            None => self.known.entry(text.to_owned()).or_default(),
        };
        known.last_used = self.pass;
        use_it(known, &self.rules)
    }
}
