//! A batch: the items of one call to the pool, shared by every thread that works on them.

use std::any::Any;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

use super::job_size::JobTiming;
use super::slot_set::SlotSet;
use super::work_range::WorkRange;
use crate::Stage;
use crate::sync::unpoisoned;

/// Runs a range of items.
pub(crate) type Body<'a> = &'a (dyn Fn(Range<usize>) + Sync);

#[derive(Clone, Copy)]
pub(super) enum BatchKind<'a> {
    /// The items of a loop, which are grouped into jobs by their cost.
    Loop(&'a Stage, JobTiming),
    /// The closures of a scope. Each is one job and has its own stage.
    Scope(&'a [&'a Stage]),
}

/// A batch lives on the stack of its owner, the thread that made the call.
pub(super) struct Batch<'a> {
    pub(super) kind: BatchKind<'a>,
    pub(super) ranges: &'a [CachePadded<WorkRange>],
    /// The slots of this batch and of the batches that it is nested in.
    pub(super) enclosing_slots: SlotSet,
    /// Whether its jobs run inside a loop of two or more items, which may be this batch.
    pub(super) in_loop: bool,
    pub(super) body: Body<'a>,
    pub(super) result: &'a BatchResult,
}

// Helpers reach a batch through a raw pointer, so the compiler would not check this by itself.
const _: () = {
    const fn shared_between_threads<T: Sync>() {}
    shared_between_threads::<Batch<'_>>();
};

impl Batch<'_> {
    /// Splits `count` items evenly over the ranges, in order, so that a thread gets the same items
    /// in every frame.
    pub(super) fn split_evenly(&self, count: u32) {
        let boundary =
            |range: usize| (u64::from(count) * range as u64 / self.ranges.len() as u64) as u32;
        for (index, range) in self.ranges.iter().enumerate() {
            range.set(boundary(index)..boundary(index + 1));
        }
    }

    /// Runs one job. If it panics, the payload is stored for the owner.
    pub(super) fn run(&self, items: Range<usize>) {
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| (self.body)(items))) {
            self.result.panicked.store(true, Relaxed);
            unpoisoned(self.result.panic.lock()).get_or_insert(payload);
        }
    }
}

/// The cost of a batch's jobs, and any panic. The owner reads it after the last helper has left.
#[derive(Default)]
pub(super) struct BatchResult {
    panicked: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    cost: CachePadded<Cost>,
}

#[derive(Default)]
struct Cost {
    total_ns: AtomicU64,
    /// The bits of an `f32`. Positive floats sort in the same order as their bits.
    max_item_ns: AtomicU32,
}

impl BatchResult {
    pub(super) fn has_panicked(&self) -> bool {
        self.panicked.load(Relaxed)
    }

    pub(super) fn add_cost(&self, ns: u64, max_item_ns: f32) {
        self.cost.total_ns.fetch_add(ns, Relaxed);
        self.cost
            .max_item_ns
            .fetch_max(max_item_ns.to_bits(), Relaxed);
    }

    /// Resumes a job's panic, if there was one. Otherwise updates the item cost of a loop's stage.
    pub(super) fn finish(self, kind: BatchKind<'_>, count: u32) {
        if let Some(payload) = unpoisoned(self.panic.into_inner()) {
            panic::resume_unwind(payload);
        }
        if let BatchKind::Loop(stage, timing) = kind {
            let mean_ns = self.cost.total_ns.load(Relaxed) as f32 / count as f32;
            let max_ns = f32::from_bits(self.cost.max_item_ns.load(Relaxed));
            stage.set_item_ns(timing.next_item_ns(mean_ns, max_ns));
        }
    }
}
