//! What an agent's prose claims, and the markers beside it.

use std::collections::{BTreeMap, BTreeSet};

use crate::rules::guards::{GuardList, GuardWords};
use crate::rules::{Named, named_enum};

named_enum! {
    /// What is claimed. Stronger is greater.
    pub(crate) enum ClaimKind {
        Done = "done",
        Fixed = "fixed",
        Verified = "verified",
    }
}

const CLAIM_LISTS: [(GuardList, ClaimKind); 3] = [
    (GuardList::Done, ClaimKind::Done),
    (GuardList::Fixed, ClaimKind::Fixed),
    (GuardList::Verified, ClaimKind::Verified),
];

/// The lists, with each entry split as prose is.
pub(super) struct Wording(BTreeMap<GuardList, Vec<Vec<String>>>);

impl Wording {
    pub fn new(lists: &GuardWords) -> Self {
        let phrases = |list| lists.list(list).map(words).filter(|it| !it.is_empty()).collect();
        Self(GuardList::ALL.iter().map(|&list| (list, phrases(list))).collect())
    }

    /// The sentences of `text` that claim something.
    pub fn claims<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (ClaimKind, &'a str)> {
        sentences(text).filter(|it| !it.ends_with('?')).filter_map(|sentence| {
            let prose: Vec<_> = sentence.split('`').step_by(2).collect();
            let prose = prose.join(" ").replace(" - ", ",");
            let kind = prose
                .split([',', ';', ':', '—', '–', '(', ')'])
                .filter_map(|it| self.claim_in(&words(it)))
                .max();
            Some((kind?, sentence))
        })
    }

    /// The entries of `list` that occur in `text`.
    pub fn markers(&self, list: GuardList, text: &str) -> BTreeSet<String> {
        let words = words(text);
        (0..words.len())
            .filter_map(|at| self.starting(list, &words[at..]))
            .map(|it| it.join(" "))
            .collect()
    }

    /// The words that say what `text` is about, in no order.
    pub fn topic(&self, text: &str) -> BTreeSet<String> {
        let lists = [
            GuardList::Done,
            GuardList::Fixed,
            GuardList::Verified,
            GuardList::Filler,
            GuardList::Determiners,
        ];
        let (words, mut topic, mut at) = (words(text), BTreeSet::new(), 0);
        while let Some(word) = words.get(at) {
            let skipped = lists.iter().find_map(|&list| self.starting(list, &words[at..]));
            topic.extend(skipped.is_none().then(|| word.clone()));
            at += skipped.map_or(1, <[_]>::len);
        }
        topic
    }

    fn claim_in(&self, clause: &[String]) -> Option<ClaimKind> {
        let unclaims = |at: usize| {
            clause[at].ends_with("n't")
                || self.starting(GuardList::Unclaiming, &clause[at..]).is_some()
        };
        let claim_at = |at: usize| {
            let is_adjective = |phrase: &[String]| {
                phrase.len() == 1
                    && at > 0
                    && self.starting(GuardList::Determiners, &clause[at - 1..]).is_some()
            };
            let says =
                |list| self.starting(list, &clause[at..]).is_some_and(|it| !is_adjective(it));
            CLAIM_LISTS.into_iter().filter(|&(list, _)| says(list)).map(|(_, kind)| kind).max()
        };
        let mut unclaimed = false;
        let asserted = (0..clause.len()).filter(|&at| {
            let starts_anew = self.starting(GuardList::ClauseStarts, &clause[at..]).is_some();
            unclaimed = unclaims(at) || (unclaimed && !starts_anew);
            !unclaimed
        });
        asserted.filter_map(claim_at).max()
    }

    /// The entry of `list` that `words` starts with.
    fn starting(&self, list: GuardList, words: &[String]) -> Option<&[String]> {
        self.0[&list].iter().find(|phrase| words.starts_with(phrase)).map(Vec::as_slice)
    }
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'");
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"'-_./".contains(c));
    let trimmed = pieces.map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    trimmed.filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

/// Code blocks and quotations are someone else's words.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut in_code = false;
    let prose = text.lines().map(str::trim).filter(move |line| {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        in_code ^= is_fence;
        !in_code && !is_fence && !line.starts_with('>')
    });
    prose.flat_map(|line| {
        let mut before = ' ';
        line.split(move |c| ".!?".contains(std::mem::replace(&mut before, c)) && c == ' ')
    })
}
