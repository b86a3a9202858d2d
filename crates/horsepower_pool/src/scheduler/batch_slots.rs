//! The table in which owners publish their batches for other threads to join. `README.md` explains
//! the protocol.
#![expect(unsafe_code, reason = "helpers borrow a batch from its owner's stack")]

use std::{mem, ptr};

use crossbeam_utils::CachePadded;

use super::batch::Batch;
use super::cost::{Cost, SharedCost};
use super::sleep::{Sleepers, WakeFence, wake_fence};
use super::slot_set::SlotSet;
use super::split::{RangeTable, Split};
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, fence};

/// How many batches can be published at once: one bit each in a [`SlotSet`]. Loom needs only two.
const SLOTS: usize = if cfg!(loom) { 2 } else { 64 };
/// How many threads share one helper count. Their writes to it wait for each other, while the
/// owner reads every count.
const THREADS_PER_GROUP: usize = if cfg!(loom) { 2 } else { 64 };

pub(super) struct BatchSlots {
    /// The slots that have an owner.
    owned: CachePadded<AtomicU64>,
    /// The slots whose batch may be joined. Idle threads spin on this word alone.
    open: CachePadded<AtomicU64>,
    slots: Box<[CachePadded<Slot>]>,
    /// Where each slot's owner sleeps until the last helper has left.
    owners: Sleepers,
}

/// A slot outlives its batch, so a thread may touch it without knowing whether the batch still
/// exists.
struct Slot {
    batch: AtomicPtr<()>,
    /// This slot, and those of the batches that this batch is nested in.
    enclosing_slots: AtomicU64,
    helpers: Box<[CachePadded<HelperGroup>]>,
    ranges: RangeTable,
}

/// Some of a batch's helpers. One cache line holds all that they write as they leave.
#[derive(Default)]
struct HelperGroup {
    /// How many are inside the batch, or are checking whether they may enter.
    inside: AtomicU32,
    cost: SharedCost,
}

impl BatchSlots {
    pub(super) fn new(max_ranges: usize) -> Self {
        let slot = || Slot {
            batch: AtomicPtr::new(ptr::null_mut()),
            enclosing_slots: AtomicU64::new(0),
            helpers: (0..max_ranges.div_ceil(THREADS_PER_GROUP))
                .map(|_| CachePadded::default())
                .collect(),
            ranges: RangeTable::new(max_ranges),
        };
        Self {
            owned: CachePadded::default(),
            open: CachePadded::default(),
            slots: (0..SLOTS).map(|_| CachePadded::new(slot())).collect(),
            owners: Sleepers::new(SLOTS),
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
        thread: usize,
        may_join: impl FnOnce() -> bool,
        drain: impl FnOnce(&Batch<'_>) -> Cost,
    ) {
        let slot = &self.slots[index];
        let group = &slot.helpers[thread / THREADS_PER_GROUP % slot.helpers.len()];
        group.inside.fetch_add(1, Relaxed);
        let _guard = HelperGuard {
            group,
            owners: &self.owners,
            slot: index,
        };
        // Pairs with the fence in `OpenBatch::close`: either the owner sees this helper, or this
        // helper sees the batch closed.
        fence(SeqCst);
        // Acquire: the batch and its ranges are set up.
        let is_open = SlotSet(self.open.load(Acquire)).contains(index);
        if is_open && slot.is_nested_in(within) && may_join() {
            // SAFETY: the batch was open after this thread was counted, so `Reservation::publish`,
            // which borrows it, does not return before `_guard` is dropped.
            let cost = drain(unsafe { &*slot.batch.load(Relaxed).cast::<Batch<'_>>() });
            self.close(index);
            group.cost.add(cost);
        }
    }

    /// Wakes the owners that wait for the batches in `slots`.
    pub(super) fn wake_owners(&self, slots: SlotSet, fenced: WakeFence) {
        for index in slots.indices() {
            self.owners.wake(index, fenced);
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

/// Decrements a helper count when it is dropped.
struct HelperGuard<'a> {
    group: &'a HelperGroup,
    owners: &'a Sleepers,
    slot: usize,
}

impl Drop for HelperGuard<'_> {
    fn drop(&mut self) {
        // Release: the owner sees all that this helper's jobs wrote.
        if self.group.inside.fetch_sub(1, Release) == 1 {
            self.owners.wake(self.slot, wake_fence());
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

    /// Splits the `items` of the batch that is to be published among `threads`.
    pub(super) fn split(&self, items: u32, threads: usize) -> Split<'a> {
        self.slot().ranges.split(items, threads)
    }

    /// Opens `batch` to helpers while `work` runs, which must leave every range empty. Then closes
    /// it, and calls `wait` until no helper is left inside. Returns the cost of all jobs.
    pub(super) fn publish(
        &mut self,
        batch: &Batch<'_>,
        work: impl FnOnce() -> Cost,
        mut wait: impl FnMut(&OpenBatch<'_>),
    ) -> Cost {
        let slot = self.slot();
        slot.batch
            .store(ptr::from_ref(batch).cast_mut().cast(), Relaxed);
        slot.enclosing_slots.store(self.enclosing_slots.0, Relaxed);
        // Release: a helper that sees the bit sees the batch.
        self.table.open.fetch_or(SlotSet::of(self.index).0, Release);
        let open_batch = OpenBatch(self);
        let own_cost = work();
        open_batch.close();
        while !open_batch.has_no_helpers() {
            wait(&open_batch);
        }
        mem::forget(open_batch);
        (slot.helpers.iter()).fold(own_cost, |cost, group| cost.and(group.cost.take()))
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

    /// Whether every helper has left. The groups can be read one after another, because no helper
    /// enters a closed batch.
    pub(super) fn has_no_helpers(&self) -> bool {
        // Acquire: pairs with `HelperGuard`.
        (self.0.slot().helpers.iter()).all(|group| group.inside.load(Acquire) == 0)
    }

    /// Sleeps until the last helper of a group leaves or a nested batch opens, unless `ready`.
    pub(super) fn sleep_unless(&self, ready: impl FnOnce() -> bool) {
        self.0.table.owners.sleep_unless(self.0.index, ready);
    }
}

impl Drop for OpenBatch<'_> {
    /// Runs only if the owner unwinds. It must still wait, or it would free the batch while helpers
    /// use it.
    fn drop(&mut self) {
        self.close();
        while !self.has_no_helpers() {
            self.sleep_unless(|| self.has_no_helpers());
        }
        // The next batch would take any items that are left for its own.
        self.0.slot().ranges.reset();
    }
}
