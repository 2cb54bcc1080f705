//! Reads an English sentence into frames: force, action, object, precondition and scope.
//!
//! [`read`] runs the passes. Each is a module of functions, and uses only those listed before it:
//!
//! 1. `normalize`, `lexeme` and `tokenizer` make tokens, and `sentence` answers questions about them.
//! 2. `matcher` finds word patterns, `terms` reduces words to terms, `verbs` and `opener` find verbs.
//! 3. `clause`, `predicate`, `phrase` and `amount` find the parts of the sentence.
//! 4. `framing` makes frames of those, with `precondition`, `slots`, `bans`, `linking` and `order`.
//! 5. `kind` says whether it is an instruction, and `rows` which gate rules match it.
//! 6. `extent` says how far a grant reaches, and `learned` what the classifier adds.
//! 7. `acts` finds the actions that it governs, in words or as commands.

mod acts;
mod amount;
mod annotation;
mod apostrophes;
mod bans;
mod bound;
mod clause;
mod clock;
mod english;
mod extent;
mod flags;
mod frame;
mod framing;
mod guarded;
mod key_words;
mod kind;
mod label;
mod learned;
mod lemma;
mod lexeme;
mod line_break;
mod linking;
mod matcher;
mod normalize;
mod opener;
mod order;
mod parsed;
mod phrase;
mod precondition;
mod predicate;
mod quantity;
mod question;
mod reading;
mod rewritten;
mod rows;
mod sentence;
mod setting;
mod shape;
mod slots;
mod split;
mod status;
mod terms;
mod token;
mod tokenizer;
mod verbs;

pub(crate) use acts::{Act, Ruling, acts_of_line};
pub(crate) use apostrophes::with_plain_apostrophes;
pub(crate) use extent::Reach;
pub(crate) use frame::{Complement, Force, Frame, Order, Precondition};
pub(crate) use key_words::key_words;
pub(crate) use kind::{Context, Kind, Unread};
pub(crate) use learned::{LIKELY, Learned, SURE};
pub(crate) use lexeme::LexemeCache;
pub(crate) use normalize::{MARKUP, is_invisible};
pub(crate) use quantity::{Bound, Quantity};
pub(crate) use question::Turn;
pub(crate) use reading::{Reading, read, read_cached};
pub(crate) use rewritten::Rewritten;
pub(crate) use rows::GateRuleMatch;
pub(crate) use setting::{Lead, Place, Setting, Tone};
pub(crate) use split::sentences;
pub(crate) use status::Status;

#[cfg(test)]
mod tests;
