//! A batch: the items of one call to the pool, shared by every thread that works on them.

use std::any::Any;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::loop_plan::LoopPlan;
use super::slot_set::SlotSet;
use super::split::Split;
use crate::Stage;
use crate::sync::unpoisoned;

/// Runs a range of items.
pub(crate) type Body<'a> = &'a (dyn Fn(Range<usize>) + Sync);

#[derive(Clone, Copy)]
pub(super) enum BatchKind<'a> {
    /// The items of a loop, which are grouped into jobs by their cost.
    Loop(LoopPlan<'a>),
    /// The closures of a scope. Each is one job and has its own stage.
    Scope(&'a [&'a Stage]),
}

impl<'a> BatchKind<'a> {
    pub(super) fn loop_plan(self) -> Option<LoopPlan<'a>> {
        match self {
            Self::Loop(plan) => Some(plan),
            Self::Scope(_) => None,
        }
    }
}

/// A batch lives on the stack of its owner, the thread that made the call.
pub(super) struct Batch<'a> {
    pub(super) kind: BatchKind<'a>,
    pub(super) split: Split<'a>,
    /// The slots of this batch and of the batches that it is nested in.
    pub(super) enclosing_slots: SlotSet,
    /// Whether its jobs run inside a loop of two or more items, which may be this batch.
    pub(super) in_loop: bool,
    pub(super) body: Body<'a>,
    pub(super) panic: &'a CaughtPanic,
}

// Helpers reach a batch through a raw pointer, so the compiler would not check this by itself.
const _: () = {
    const fn shared_between_threads<T: Sync>() {}
    shared_between_threads::<Batch<'_>>();
};

impl Batch<'_> {
    /// Runs one job. If it panics, the payload is stored for the owner.
    pub(super) fn run(&self, items: Range<usize>) {
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| (self.body)(items))) {
            self.panic.happened.store(true, Relaxed);
            unpoisoned(self.panic.payload.lock()).get_or_insert(payload);
        }
    }
}

/// The first panic among a batch's jobs, if any.
#[derive(Default)]
pub(super) struct CaughtPanic {
    happened: AtomicBool,
    payload: Mutex<Option<Box<dyn Any + Send>>>,
}

impl CaughtPanic {
    pub(super) fn has_happened(&self) -> bool {
        self.happened.load(Relaxed)
    }

    /// The owner calls it after the last helper has left.
    pub(super) fn resume(self) {
        if let Some(payload) = unpoisoned(self.payload.into_inner()) {
            panic::resume_unwind(payload);
        }
    }
}
