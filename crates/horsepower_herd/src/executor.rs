//! The interface through which the grid rebuild uses the caller's threads.

use std::ops::Range;

/// Runs a batch of independent items, on as many threads as it likes.
pub trait Executor: Sync {
    /// Calls `job` with ranges that cover `0..count` exactly once, in any order, and returns when
    /// all are done. An item is already a block of several microseconds, so ranges of one are fine.
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync));

    /// How many threads it has, so that a large herd can be cut into enough items for them all. No
    /// result depends on it.
    fn threads(&self) -> usize {
        1
    }
}

/// Runs everything on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Executor for Serial {
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        job(0..count);
    }
}
