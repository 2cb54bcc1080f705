//! The words of a claim, weighed, for comparing rules that are not worded alike.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::claim::Claim;
use crate::language::{Complement, Frame};
use crate::rules::{RuleSet, Sense, Word, root};

/// How much a word says about what a rule is for.
pub(super) type Weight = f32;
pub(super) const FULL: Weight = 1.0;
const FAINT: Weight = 0.3;
/// How nearly a related word says what another does.
pub(super) const NEAR: f32 = 0.8;
/// A hostile sentence has hundreds of words, and each is compared with each of the other's.
const MOST_IDEAS: usize = 32;

/// Where in its clause a word stood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part<'a> {
    Action,
    Thing,
    Subject,
    /// After this preposition.
    Complement(&'a str),
    Condition,
    /// What an amount counts.
    Unit,
}

#[derive(Debug, Clone)]
pub(super) struct Idea<'a> {
    pub term: &'a str,
    pub root: &'a str,
    pub senses: Vec<Sense>,
    /// The roots of the terms that take it in, and of the words within it if it is code.
    pub wider: Vec<&'a str>,
    pub weight: Weight,
    /// How much it means that another rule has it too. See `rarity`.
    pub rarity: f32,
    pub part: Part<'a>,
    /// Written as a name or as code, so no other word can stand for it.
    pub is_name: bool,
    /// One bit for each root and sense. Most pairs of ideas share none, and need no closer look.
    signature: u128,
    /// The families of situations that it names one of.
    families: &'a [String],
}

impl<'a> Idea<'a> {
    fn new(term: &'a str, part: Part<'a>, names: &[String], rules: &'a RuleSet) -> Self {
        let is = |class| rules.lexicon.lists(class, term);
        let is_name = names.iter().any(|name| name == term);
        let weight = match () {
            () if term == Frame::NOT || term == Frame::IN_SEQUENCE || term.contains(' ') => 0.0,
            () if is_name && !is(Word::Vague) => FULL,
            () if is(Word::HollowVerb) => 0.0,
            () if part == Part::Action && is(Word::FaintVerb) => FAINT,
            () if part == Part::Action && is(Word::HavingVerb) => FULL / 2.0,
            () if part == Part::Action => FULL,
            // "Restart it every day" says when, not what.
            () if part == Part::Thing
                && rules.relations.unit(term).is_some_and(|it| it.0 == "time") =>
            {
                FAINT
            }
            () if is(Word::Vague) || is(Word::Faint) || is(Word::GenericNoun) => FAINT,
            () if is(Word::FaintVerb) && part != Part::Thing && part != Part::Subject => FAINT,
            () if part == Part::Complement(Complement::MANNER) => FULL / 2.0,
            () => FULL,
        };
        let mut wider: Vec<_> = rules.relations.broader(term).map(root).collect();
        if is_name && !term.starts_with("non-") && term.contains(|c: char| c.is_ascii_punctuation())
        {
            let words = term.split(|c: char| !c.is_alphanumeric()).filter(|it| it.len() > 2);
            wider.extend(words.take(4).map(|it| root(rules.term_for(it))));
        }
        let root = root(term);
        let senses = rules.thesaurus.senses(root, None).collect();
        Self {
            rarity: 1.0,
            signature: 0,
            term,
            root,
            senses,
            wider,
            weight,
            part,
            is_name,
            families: rules.relations.scope_families(term),
        }
    }

    /// To be called whenever its roots or senses have changed.
    fn sign(&mut self) {
        let roots = self.wider.iter().chain([&self.root]).map(|it| FxBuildHasher.hash_one(it));
        let hashes = roots.chain(self.senses.iter().map(|it| FxBuildHasher.hash_one(it)));
        self.signature = hashes.fold(0, |bits, hash| bits | 1 << (hash % u64::from(u128::BITS)));
    }

    pub fn is_same_word(&self, other: &Self) -> bool {
        self.signature & other.signature != 0 && self.root == other.root
    }

    pub fn placed(self, part: Part<'a>) -> Self {
        Self { part, ..self }
    }

    pub fn is_telling(&self) -> bool {
        self.weight > FAINT
    }

    /// How nearly `other` says what this does, from 0 to 1.
    pub fn nearness(&self, other: &Self) -> f32 {
        match () {
            () if self.signature & other.signature == 0 => 0.0,
            () if self.root == other.root => 1.0,
            () if self.is_contrary_to(other) => 0.0,
            () if other.wider.contains(&self.root) => 0.9,
            () if self.is_name && other.is_name => 0.0,
            // Words that name different situations are related, and never the same.
            () if self.families.iter().any(|it| other.families.contains(it)) => 0.0,
            () if self.senses.iter().any(|it| other.senses.contains(it)) => NEAR,
            () if self.wider.contains(&other.root) => 0.6,
            () => 0.0,
        }
    }

    /// Whether it has a contrary.
    pub fn is_sided(&self) -> bool {
        self.senses.iter().any(|it| it.question.is_some())
    }

    pub fn is_contrary_to(&self, other: &Self) -> bool {
        let mut sides = self.senses.iter().filter(|it| it.question.is_some());
        self.root != other.root
            && sides.any(|&mine| other.senses.iter().any(|&it| mine.is_contrary_to(it)))
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Gist<'a> {
    pub ideas: Vec<Idea<'a>>,
    /// What its titles say, and what its action goes without saying.
    pub context: Vec<Idea<'a>>,
}

impl<'a> Gist<'a> {
    /// `object` is the one of the frame's objects that the claim is about.
    pub fn of(claim: &Claim<'a>, object: &'a [String]) -> Self {
        let (frame, rules) = (claim.frame, claim.rules);
        let placed = |terms: &'a [String], part| terms.iter().map(move |it| (it.as_str(), part));
        let complements = frame.complements.iter().flat_map(|it| {
            // "Next to the source" says where, as "in `tests/`" does.
            let part = Part::Complement(&it.preposition);
            let beside = matches!(it.preposition.as_str(), "next" | "beside" | "alongside");
            beside.then_some(("beside", part)).into_iter().chain(placed(&it.terms, part))
        });
        let action = claim.stated_action().map(|it| (it, Part::Action));
        // "Reporting currency: EUR" is about what its label names.
        let is_labelled =
            frame.subject.is_empty() && (frame.action.is_none() || frame.objects.is_empty());
        let subject = if is_labelled { claim.section.label } else { &frame.subject };
        let words = placed(subject, Part::Subject)
            .chain(action)
            .chain(placed(object, Part::Thing))
            .chain(complements)
            .chain(placed(&frame.conditions, Part::Condition))
            .chain(placed(
                if frame.unresolved { claim.section.antecedent } else { &[] },
                Part::Condition,
            ));
        let mut ideas = ideas_of(words, &frame.names, rules);
        // A force-push is not just any push.
        let is_compound = frame.action.as_ref().is_some_and(|it| it.contains('-'));
        let verb =
            frame.verb.as_deref().filter(|_| claim.force == frame.force && !is_compound).map(root);
        if let Some((action, verb)) = ideas.iter_mut().find(|it| it.part == Part::Action).zip(verb)
        {
            action.senses.extend(rules.thesaurus.senses(verb, None));
            action.wider.push(verb);
            action.sign();
        }
        // Merging CSS rules is not merging pull requests.
        let goes_unsaid = claim.action.filter(|_| claim.thing.is_empty() || claim.noun_is_implied);
        let implied = goes_unsaid.into_iter().flat_map(|it| rules.relations.implied(it));
        let context = implied.chain(claim.section.terms()).map(|it| (it, Part::Condition));
        Self { ideas, context: ideas_of(context, &[], rules) }
    }

    /// The gist of a few of the claim's words: a step, a unit.
    pub fn of_terms(claim: &Claim<'a>, terms: &'a [String]) -> Self {
        let words = terms.iter().map(|it| (it.as_str(), Part::Condition));
        Self { ideas: ideas_of(words, &claim.frame.names, claim.rules), context: Vec::new() }
    }

    pub fn telling(&self) -> impl Iterator<Item = &Idea<'a>> + Clone {
        self.ideas.iter().filter(|it| it.is_telling())
    }

    pub fn has_word(&self, idea: &Idea) -> bool {
        self.ideas.iter().any(|it| it.is_same_word(idea))
    }

    /// Whether it or its context has a word for `idea`.
    pub fn mentions(&self, idea: &Idea) -> bool {
        self.ideas.iter().chain(&self.context).any(|it| idea.nearness(it) > 0.0)
    }

    /// Whether the two have any word in common, or a related one. Cheap, so it is asked first.
    pub fn touches(&self, other: &Self) -> bool {
        self.ideas.iter().any(|idea| other.mentions(idea))
    }

    /// A copy with only the ideas that pass `test`.
    pub fn only(&self, test: impl Fn(&Idea<'a>) -> bool) -> Self {
        let ideas = self.ideas.iter().filter(|it| test(it)).cloned().collect();
        Self { ideas, context: self.context.clone() }
    }
}

fn ideas_of<'a>(
    words: impl Iterator<Item = (&'a str, Part<'a>)>,
    names: &[String],
    rules: &'a RuleSet,
) -> Vec<Idea<'a>> {
    let mut ideas: Vec<_> =
        words.take(MOST_IDEAS).map(|(term, part)| Idea::new(term, part, names, rules)).collect();
    for at in 1..ideas.len() {
        let phrase: Vec<_> =
            rules.thesaurus.senses(ideas[at - 1].root, Some(ideas[at].root)).collect();
        for idea in ideas[at - 1..=at].iter_mut().filter(|_| !phrase.is_empty()) {
            // "Knowledge base" is one idea, however many words it takes.
            idea.senses.extend(&phrase);
            idea.weight = FULL * 0.6;
        }
    }
    ideas.iter_mut().for_each(Idea::sign);
    ideas
}
