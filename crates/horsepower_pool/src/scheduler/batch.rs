//! One call's items, as every thread that works on them sees them.

use std::any::Any;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

use super::board::SlotSet;
use super::lane::Lane;
use super::pacer::Pace;
use crate::Stage;
use crate::sync::unpoisoned;

/// Runs a range of items.
pub(crate) type Body<'a> = &'a (dyn Fn(Range<usize>) + Sync);

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    /// Like items, grouped into jobs by their cost.
    Loop(&'a Stage, Pace),
    /// Each item is a job, with a stage of its own.
    Unlike(&'a [&'a Stage]),
}

/// Lives on the stack of the thread that made the call: its owner.
pub(super) struct Batch<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) lanes: &'a [CachePadded<Lane>],
    /// The posted batches that enclose this one's jobs, itself included.
    pub(super) lineage: SlotSet,
    /// Whether a splittable loop, perhaps this one, encloses its jobs.
    pub(super) in_loop: bool,
    pub(super) body: Body<'a>,
    pub(super) outcome: &'a Outcome,
}

// Helpers reach a batch through a raw pointer, which hides this need from the compiler.
const _: () = {
    const fn shared_between_threads<T: Sync>() {}
    shared_between_threads::<Batch<'_>>();
};

impl Batch<'_> {
    /// Deals `count` items evenly into the lanes, in order, so that a thread meets the same items in
    /// every frame.
    pub(super) fn deal(&self, count: u32) {
        let boundary =
            |lane: usize| (u64::from(count) * lane as u64 / self.lanes.len() as u64) as u32;
        for (index, lane) in self.lanes.iter().enumerate() {
            lane.fill(boundary(index)..boundary(index + 1));
        }
    }

    /// Runs one job. A panic is kept for the owner.
    pub(super) fn run(&self, items: Range<usize>) {
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| (self.body)(items))) {
            self.outcome.panicked.store(true, Relaxed);
            unpoisoned(self.outcome.panic.lock()).get_or_insert(payload);
        }
    }
}

/// What the threads in a batch report. The owner reads it once they have all left.
#[derive(Default)]
pub(super) struct Outcome {
    panicked: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    cost: CachePadded<Cost>,
}

#[derive(Default)]
struct Cost {
    total_ns: AtomicU64,
    /// The bits of an `f32`, which sort as positive floats do.
    dearest_item_ns: AtomicU32,
}

impl Outcome {
    pub(super) fn has_panicked(&self) -> bool {
        self.panicked.load(Relaxed)
    }

    pub(super) fn add_cost(&self, ns: u64, dearest_item_ns: f32) {
        self.cost.total_ns.fetch_add(ns, Relaxed);
        self.cost
            .dearest_item_ns
            .fetch_max(dearest_item_ns.to_bits(), Relaxed);
    }

    /// Resumes a job's panic, or else tells a loop's stage what its `count` items cost.
    pub(super) fn conclude(self, kind: Kind<'_>, count: u32) {
        if let Some(payload) = unpoisoned(self.panic.into_inner()) {
            panic::resume_unwind(payload);
        }
        if let Kind::Loop(stage, pace) = kind {
            let mean_ns = self.cost.total_ns.load(Relaxed) as f32 / count as f32;
            let dearest_ns = f32::from_bits(self.cost.dearest_item_ns.load(Relaxed));
            stage.set_item_ns(pace.next_item_ns(mean_ns, dearest_ns));
        }
    }
}
