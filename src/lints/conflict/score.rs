//! Stage 3: weighs the features of an opposed pair. In a long file some clauses oppose by accident.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::features::{Feature, Features};

pub(super) type Weights = BTreeMap<Feature, f32>;

pub(super) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../rules/conflict_weights.toml"))
        .expect("the weights are tested")
});

/// The log-odds that the pair is a conflict.
pub(super) fn score(features: &Features, weights: &Weights) -> f32 {
    features.values.iter().map(|(feature, value)| weights[feature] * value).sum()
}

/// The weights are fitted to single memory files. Several files, or a page of other prose, bring
/// far more pairs that oppose by accident, and a pair there must pass by this much.
const MARGIN: f32 = 1.0;

/// Rival tools seldom meet by accident, wherever they stand.
pub(super) fn is_marginal(features: &Features) -> bool {
    let are_rivals = features.values.contains(&(Feature::SoleChoice, 1.0));
    !features.is_near_copy && !are_rivals && score(features, &WEIGHTS) <= MARGIN
}

pub(super) fn is_conflict(features: &Features) -> bool {
    features.is_near_copy || score(features, &WEIGHTS) > 0.0
}
