//! What the current thread is in the middle of.

use std::cell::Cell;

use super::board::SlotSet;
use crate::sync::thread_local;

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "loom's macro has no const form")]
    static CURRENT: Cell<Context> = Cell::default();
    #[allow(clippy::missing_const_for_thread_local, reason = "loom's macro has no const form")]
    static NESTED_NS: Cell<u64> = Cell::new(0);
}

/// A thread's place in a pool. The default is a thread outside any.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    /// The address of the scheduler that the other fields refer to.
    pub(super) scheduler: usize,
    /// The thread's index in that pool. Every outside thread is 0.
    pub(crate) thread: usize,
    /// The posted batches that enclose the running job.
    pub(super) lineage: SlotSet,
    /// Whether a splittable loop encloses it, and so already accounts for its wall time.
    pub(super) in_loop: bool,
}

impl Context {
    pub(crate) fn current() -> Self {
        CURRENT.with(Cell::get)
    }

    /// Makes this the current context until the guard is dropped.
    pub(super) fn enter(self) -> Entered {
        Entered(CURRENT.with(|current| current.replace(self)))
    }
}

/// Restores the context that was current before.
pub(super) struct Entered(Context);

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.with(|current| current.set(self.0));
    }
}

/// The time that this thread has spent inside pool calls. A job's own time excludes its growth.
pub(super) fn nested_ns() -> u64 {
    NESTED_NS.with(Cell::get)
}

pub(super) fn set_nested_ns(ns: u64) {
    NESTED_NS.with(|nested| nested.set(ns));
}
