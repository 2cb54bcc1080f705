//! Shares work between cores, when there is enough of it to repay waking them.

use std::ops::Range;

use rayon::prelude::*;

/// A shorter text is checked sooner than a thread is started.
const WORTH_SHARING: usize = 8_000;
/// More parts than cores, so that one slow part does not keep the others waiting.
const PARTS_PER_CORE: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    OneCore,
    AllCores,
}

impl Sharing {
    pub fn for_text(text: &str) -> Self {
        if text.len() >= WORTH_SHARING { Self::AllCores } else { Self::OneCore }
    }

    pub fn both<A: Send, B: Send>(
        self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self {
            Self::OneCore => (one(), other()),
            Self::AllCores => rayon::join(one, other),
        }
    }

    /// The result for each item, in order.
    pub fn each<T: Send, U: Send>(
        self,
        items: Vec<T>,
        work: impl Fn(T) -> U + Sync + Send,
    ) -> Vec<U> {
        match self {
            Self::AllCores if items.len() > 1 => {
                items.into_par_iter().with_max_len(1).map(work).collect()
            }
            _ => items.into_iter().map(work).collect(),
        }
    }

    /// Cuts `0..count` into parts, and gives the result for each, in order.
    pub fn in_parts<U: Send>(
        self,
        count: usize,
        work: impl Fn(Range<usize>) -> U + Sync + Send,
    ) -> Vec<U> {
        let parts = match self {
            Self::OneCore => 1,
            Self::AllCores => rayon::current_num_threads() * PARTS_PER_CORE,
        };
        self.each((0..parts).map(|it| count * it / parts..count * (it + 1) / parts).collect(), work)
    }
}

/// Makes the calling thread one of those that share the work, which saves starting and waking another.
pub(crate) fn take_part() {
    // It fails only if the threads are running already, and then they do the work.
    let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
}

/// The items of all the parts, in order.
pub(crate) fn joined<T>(parts: Vec<Vec<T>>) -> Vec<T> {
    let (count, mut parts) = (parts.iter().map(Vec::len).sum::<usize>(), parts.into_iter());
    let mut all = parts.next().unwrap_or_default();
    all.reserve_exact(count - all.len());
    parts.for_each(|mut part| all.append(&mut part));
    all
}
