//! The table in which owners publish their batches for other threads to join. `README.md` explains
//! the protocol.
#![expect(unsafe_code, reason = "helpers borrow a batch from its owner's stack")]

use std::{mem, ptr};

use crossbeam_utils::CachePadded;

use super::batch::Batch;
use super::sleep::{Parker, WakeFence, wake_fence};
use super::slot_set::SlotSet;
use super::work_range::WorkRange;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, fence};

/// How many batches can be published at once: one bit each in a [`SlotSet`]. Loom needs only two.
const SLOTS: usize = if cfg!(loom) { 2 } else { 64 };

pub(super) struct BatchSlots {
    /// The slots that have an owner.
    owned: CachePadded<AtomicU64>,
    /// The slots whose batch may be joined. Idle threads spin on this word alone.
    open: CachePadded<AtomicU64>,
    slots: Box<[CachePadded<Slot>]>,
}

/// A slot outlives its batch, so a thread may touch it without knowing whether the batch still
/// exists.
struct Slot {
    batch: AtomicPtr<()>,
    /// This slot, and those of the batches that this batch is nested in.
    enclosing_slots: AtomicU64,
    /// How many helpers are inside the batch, or are checking whether they may enter.
    helpers: AtomicU32,
    /// Where the owner sleeps until the last helper has left.
    owner: Parker,
    ranges: Box<[CachePadded<WorkRange>]>,
}

impl BatchSlots {
    pub(super) fn new(max_ranges: usize) -> Self {
        let slot = || Slot {
            batch: AtomicPtr::new(ptr::null_mut()),
            enclosing_slots: AtomicU64::new(0),
            helpers: AtomicU32::new(0),
            owner: Parker::default(),
            ranges: (0..max_ranges).map(|_| CachePadded::default()).collect(),
        };
        Self {
            owned: CachePadded::default(),
            open: CachePadded::default(),
            slots: (0..SLOTS).map(|_| CachePadded::new(slot())).collect(),
        }
    }

    /// Reserves a slot for a batch that is nested in `ancestors`. `None` if all slots are in use.
    pub(super) fn reserve(&self, ancestors: SlotSet) -> Option<Reservation<'_>> {
        let lowest_free = |owned: u64| owned.trailing_ones() as usize;
        let take = |owned| (lowest_free(owned) < SLOTS).then(|| owned | 1 << lowest_free(owned));
        // Acquire: the last owner has finished with the slot.
        let index = lowest_free(self.owned.fetch_update(Acquire, Relaxed, take).ok()?);
        Some(Reservation {
            table: self,
            index,
            enclosing_slots: SlotSet(ancestors.0 | SlotSet::of(index).0),
        })
    }

    /// Finds an open batch that is nested in every batch of `within`.
    pub(super) fn find_open(&self, within: SlotSet) -> Option<usize> {
        // Acquire: `enclosing_slots` is up to date for each open batch.
        let mut open = SlotSet(self.open.load(Acquire)).indices();
        open.find(|&index| within == SlotSet::default() || self.slots[index].is_nested_in(within))
    }

    /// Calls `drain` on the batch in a slot, if it is still open, is nested in `within`, and
    /// `may_join` agrees. `may_join` sees every write that came before the batch was published.
    /// `drain` must leave every range empty.
    pub(super) fn join(
        &self,
        index: usize,
        within: SlotSet,
        may_join: impl FnOnce() -> bool,
        drain: impl FnOnce(&Batch<'_>),
    ) {
        let slot = &self.slots[index];
        slot.helpers.fetch_add(1, Relaxed);
        let _guard = HelperGuard(slot);
        // Pairs with the fence in `OpenBatch::close`: either the owner sees this helper, or this
        // helper sees the batch closed.
        fence(SeqCst);
        // Acquire: the batch and its ranges are set up.
        let is_open = SlotSet(self.open.load(Acquire)).contains(index);
        if is_open && slot.is_nested_in(within) && may_join() {
            // SAFETY: the batch was open after this thread was counted, so `Reservation::publish`,
            // which borrows it, does not return before `_guard` is dropped.
            drain(unsafe { &*slot.batch.load(Relaxed).cast::<Batch<'_>>() });
            self.close(index);
        }
    }

    /// Wakes the owners that wait for the batches in `slots`.
    pub(super) fn wake_owners(&self, slots: SlotSet, fenced: WakeFence) {
        for index in slots.indices() {
            self.slots[index].owner.wake(fenced);
        }
    }

    /// Only the owner, or a helper inside the batch, may close a slot. By the time anyone else did,
    /// the slot could hold a new batch.
    fn close(&self, index: usize) {
        if SlotSet(self.open.load(Relaxed)).contains(index) {
            self.open.fetch_and(!SlotSet::of(index).0, Relaxed);
        }
    }
}

impl Slot {
    fn is_nested_in(&self, ancestors: SlotSet) -> bool {
        self.enclosing_slots.load(Relaxed) & ancestors.0 == ancestors.0
    }
}

/// Decrements a slot's helper count when it is dropped.
struct HelperGuard<'a>(&'a Slot);

impl Drop for HelperGuard<'_> {
    fn drop(&mut self) {
        // Release: the owner sees all that this helper's jobs wrote.
        if self.0.helpers.fetch_sub(1, Release) == 1 {
            self.0.owner.wake(wake_fence());
        }
    }
}

/// A slot that has an owner.
pub(super) struct Reservation<'a> {
    table: &'a BatchSlots,
    index: usize,
    enclosing_slots: SlotSet,
}

impl<'a> Reservation<'a> {
    pub(super) fn enclosing_slots(&self) -> SlotSet {
        self.enclosing_slots
    }

    /// The slot's first `wanted` ranges, or all of them if it has fewer.
    pub(super) fn ranges(&self, wanted: usize) -> &'a [CachePadded<WorkRange>] {
        let ranges = &self.slot().ranges;
        &ranges[..wanted.min(ranges.len())]
    }

    /// Opens `batch` to helpers while `work` runs. Then closes it, and calls `wait` until no helper
    /// is left inside.
    pub(super) fn publish(
        &mut self,
        batch: &Batch<'_>,
        work: impl FnOnce(),
        mut wait: impl FnMut(&OpenBatch<'_>),
    ) {
        let slot = self.slot();
        slot.batch
            .store(ptr::from_ref(batch).cast_mut().cast(), Relaxed);
        slot.enclosing_slots.store(self.enclosing_slots.0, Relaxed);
        // Release: a helper that sees the bit sees the batch.
        self.table.open.fetch_or(SlotSet::of(self.index).0, Release);
        let open_batch = OpenBatch(self);
        work();
        open_batch.close();
        while !open_batch.has_no_helpers() {
            wait(&open_batch);
        }
        mem::forget(open_batch);
    }

    fn slot(&self) -> &'a Slot {
        &self.table.slots[self.index]
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        // Release: pairs with `BatchSlots::reserve`.
        self.table
            .owned
            .fetch_and(!SlotSet::of(self.index).0, Release);
    }
}

/// A batch that helpers may be inside.
pub(super) struct OpenBatch<'a>(&'a Reservation<'a>);

impl OpenBatch<'_> {
    /// Stops further helpers from joining.
    fn close(&self) {
        self.0.table.close(self.0.index);
        // Pairs with the fence in `BatchSlots::join`.
        fence(SeqCst);
    }

    /// Whether no helper is inside at this moment.
    pub(super) fn has_no_helpers(&self) -> bool {
        // Acquire: pairs with `HelperGuard`.
        self.0.slot().helpers.load(Acquire) == 0
    }

    pub(super) fn parker(&self) -> &Parker {
        &self.0.slot().owner
    }
}

impl Drop for OpenBatch<'_> {
    /// Runs only if the owner unwinds. It must still wait, or it would free the batch while helpers
    /// use it.
    fn drop(&mut self) {
        self.close();
        while !self.has_no_helpers() {
            self.parker().sleep_unless(|| self.has_no_helpers());
        }
    }
}
