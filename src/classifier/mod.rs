//! A logistic regression from a sentence's words to its gate and stance, for what no gate rule knows.
//!
//! `fit.rs` is no part of the library: it is the example program that makes the weights.

mod features;
mod predict;

pub(crate) use features::{Word, words};
pub(crate) use predict::Prediction;
