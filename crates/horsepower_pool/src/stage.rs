//! A named kind of work, and its measured cost.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// A kind of work, such as skinning. It has a name for profiles and statistics, and it remembers
/// the measured cost of one item, from which the pool sizes jobs.
///
/// Keep it from frame to frame, in a `static` or a field, and give each loop its own.
#[derive(Debug)]
pub struct Stage {
    name: &'static str,
    /// The bits of an `f32`; zero until a loop has run.
    item_ns: AtomicU32,
    /// The bits of an `f32`.
    peak_batch_ns: AtomicU32,
    wall_ns: AtomicU64,
}

impl Stage {
    /// A stage of unknown cost.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            item_ns: AtomicU32::new(0),
            peak_batch_ns: AtomicU32::new(0),
            wall_ns: AtomicU64::new(0),
        }
    }

    /// The name that its jobs carry.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Wall time spent in this stage so far: its loops from call to return, and its scope jobs less
    /// the batches that they start. Work nested in a loop counts for that loop's stage alone.
    pub fn wall_time(&self) -> Duration {
        Duration::from_nanos(self.wall_ns.load(Relaxed))
    }

    pub(crate) fn add_wall_ns(&self, ns: u64) {
        self.wall_ns.fetch_add(ns, Relaxed);
    }

    /// The expected cost of one item. It errs on the high side.
    pub(crate) fn item_ns(&self) -> Option<f32> {
        Some(f32::from_bits(self.item_ns.load(Relaxed))).filter(|&ns| ns > 0.0)
    }

    pub(crate) fn set_item_ns(&self, ns: f32) {
        self.item_ns.store(ns.to_bits(), Relaxed);
    }

    /// The work in its longest recent batch, summed over all threads.
    pub(crate) fn peak_batch_ns(&self) -> f32 {
        f32::from_bits(self.peak_batch_ns.load(Relaxed))
    }

    pub(crate) fn set_peak_batch_ns(&self, ns: f32) {
        self.peak_batch_ns.store(ns.to_bits(), Relaxed);
    }
}
