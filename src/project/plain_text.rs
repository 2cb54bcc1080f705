//! Text as bare words, in which phrases are looked for.

use crate::rules::ecosystems::Entries;

/// `text` in small letters, with one space between words and none of the punctuation or markup.
pub(crate) fn plain_words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    Vec::from_iter(words).join(" ").to_lowercase()
}

/// The [`plain_words`] of a text, with a space at each end.
#[derive(Debug)]
pub(crate) struct PlainText(String);

impl PlainText {
    pub fn of(text: &str) -> Self {
        Self(format!(" {} ", plain_words(text)))
    }

    pub fn has(&self, phrase: &str) -> bool {
        self.0.contains(&Self::of(phrase).0)
    }

    pub fn has_any(&self, phrases: &Entries) -> bool {
        phrases.iter().any(|it| self.has(it))
    }
}
