//! The measured cost of a batch's jobs.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) total_ns: u64,
    /// The highest cost of an item, among the jobs that were long enough to tell.
    pub(super) max_item_ns: f32,
}

impl Cost {
    /// The cost of both sets of jobs.
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            total_ns: self.total_ns + other.total_ns,
            max_item_ns: self.max_item_ns.max(other.max_item_ns),
        }
    }
}

/// A cost to which several threads add.
#[derive(Default)]
pub(super) struct SharedCost {
    total_ns: AtomicU64,
    /// The bits of an `f32`. Positive floats sort in the same order as their bits.
    max_item_ns: AtomicU32,
}

impl SharedCost {
    pub(super) fn add(&self, cost: Cost) {
        self.total_ns.fetch_add(cost.total_ns, Relaxed);
        // Most threads do not raise the maximum, and `fetch_max` would write regardless.
        let bits = cost.max_item_ns.to_bits();
        if bits > self.max_item_ns.load(Relaxed) {
            self.max_item_ns.fetch_max(bits, Relaxed);
        }
    }

    /// Returns the cost and sets it to zero. No thread may be adding to it.
    pub(super) fn take(&self) -> Cost {
        let cost = Cost {
            total_ns: self.total_ns.load(Relaxed),
            max_item_ns: f32::from_bits(self.max_item_ns.load(Relaxed)),
        };
        self.total_ns.store(0, Relaxed);
        self.max_item_ns.store(0, Relaxed);
        cost
    }
}
