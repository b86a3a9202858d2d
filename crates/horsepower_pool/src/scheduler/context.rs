//! Thread-local state: the pool and the batches that the current thread is working in.

use std::cell::Cell;

use super::slot_set::SlotSet;
use crate::sync::thread_local;

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "loom's macro has no const form")]
    static CURRENT: Cell<Context> = Cell::default();
    #[allow(clippy::missing_const_for_thread_local, reason = "loom's macro has no const form")]
    static NESTED_NS: Cell<u64> = Cell::new(0);
}

/// A thread's position in a pool. The default is for a thread that is in no pool.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    /// The address of the registry that the other fields refer to.
    pub(super) registry: usize,
    /// The thread's index in that pool. Every outside thread is 0.
    pub(crate) thread: usize,
    /// The slots of the batches that enclose the running job.
    pub(super) enclosing_slots: SlotSet,
    /// Whether the job is inside a loop of two or more items, which already counts its wall time.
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

/// The total time that this thread has spent inside pool calls. A job subtracts the increase from
/// its own time.
pub(super) fn nested_ns() -> u64 {
    NESTED_NS.with(Cell::get)
}

pub(super) fn set_nested_ns(ns: u64) {
    NESTED_NS.with(|nested| nested.set(ns));
}
