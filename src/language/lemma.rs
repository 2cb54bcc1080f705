//! A word's base form: from the lexicon's verbs where it can be, otherwise by spelling.

use crate::rules::{Lexicon, Word};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Base,
    /// A plural, or a verb in the third person.
    S,
    Ed,
    Ing,
}

pub(super) fn lemma(word: &str, lexicon: &Lexicon) -> (String, Form) {
    let is_verb =
        |it: &str| lexicon.lists(Word::PlainVerb, it) || lexicon.lists(Word::NounVerb, it);
    if let Some(base) = lexicon.irregular_base(word) {
        return (base.to_owned(), if is_verb(base) { Form::Ed } else { Form::S });
    }
    let inflected = word.len() > 2 && word.ends_with(['s', 'd', 'g']) && word.is_ascii();
    if !inflected || is_verb(word) || lexicon.lists(Word::Invariant, word) {
        return (word.to_owned(), Form::Base);
    }
    for (ending, form) in [("ed", Form::Ed), ("ing", Form::Ing)] {
        let Some(stem) = word.strip_suffix(ending).filter(|stem| stem.len() > 1) else { continue };
        let shorter = &stem[..stem.len() - 1];
        let candidates = [
            Some(format!("{stem}e")),
            Some(stem.to_owned()),
            shorter.ends_with(&stem[shorter.len()..]).then(|| shorter.to_owned()),
            stem.ends_with('i').then(|| format!("{shorter}y")),
        ];
        return match candidates.into_iter().flatten().find(|base| is_verb(base)) {
            Some(base) => (base, form),
            None if stem.len() > 3 && !word.ends_with("eed") => (guessed_base(stem), form),
            None => (word.to_owned(), Form::Base),
        };
    }
    match word.strip_suffix('s') {
        Some(stem) if is_verb(stem) => (stem.to_owned(), Form::S),
        // "Aliases".
        Some(stem)
            if stem.strip_suffix('e').is_some_and(|it| {
                it.ends_with('s') && lexicon.lists(Word::Invariant, it) && it.len() > 3
            }) =>
        {
            (stem[..stem.len() - 1].to_owned(), Form::S)
        }
        Some(stem) if !stem.ends_with(['s', 'u', 'i']) => (singular(stem), Form::S),
        _ => (word.to_owned(), Form::Base),
    }
}

/// `stem` is a plural less its last `s`.
fn singular(stem: &str) -> String {
    let added_e = ["sse", "xe", "che", "she", "zze", "oe"].iter().any(|end| stem.ends_with(end));
    match stem.strip_suffix("ie") {
        Some(root) if root.len() > 1 => format!("{root}y"),
        _ if added_e => stem[..stem.len() - 1].to_owned(),
        _ => stem.to_owned(),
    }
}

/// The likeliest base of an unlisted verb that has lost its `-ed` or `-ing`.
fn guessed_base(stem: &str) -> String {
    let (rest, last) = stem.split_at(stem.len() - 1);
    if rest.ends_with(last) && !"sl".contains(last) {
        rest.to_owned()
    } else if stem.ends_with("oat") || stem.ends_with("eat") {
        stem.to_owned()
    } else if ["at", "iz", "is", "ur", "ut", "c", "v", "g", "bl", "pl"]
        .iter()
        .any(|it| stem.ends_with(it))
    {
        format!("{stem}e")
    } else {
        stem.to_owned()
    }
}
