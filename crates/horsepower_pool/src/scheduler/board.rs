//! Where batches are posted for other threads to join. `README.md` explains the protocol.
#![expect(unsafe_code, reason = "helpers borrow a batch from its owner's stack")]

use std::{iter, mem, ptr};

use crossbeam_utils::CachePadded;

use super::batch::Batch;
use super::lane::Lane;
use super::signal::{Announced, Signal, announce};
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, fence};

/// Batches that can be posted at once: a bit each in a [`SlotSet`]. A model needs few.
const SLOTS: usize = if cfg!(loom) { 2 } else { 64 };

/// Some of the board's slots.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct SlotSet(u64);

impl SlotSet {
    fn of(index: usize) -> Self {
        Self(1 << index)
    }

    fn contains(self, index: usize) -> bool {
        self.0 & Self::of(index).0 != 0
    }

    fn indices(mut self) -> impl Iterator<Item = usize> {
        iter::from_fn(move || {
            let index = self.0.trailing_zeros() as usize;
            self.0 &= self.0.checked_sub(1)?;
            Some(index)
        })
    }
}

pub(super) struct Board {
    /// The slots that have an owner.
    owned: CachePadded<AtomicU64>,
    /// The slots whose batch may be joined. Idle threads spin on this word alone.
    open: CachePadded<AtomicU64>,
    slots: Box<[CachePadded<Slot>]>,
}

/// The part of a batch that a thread may touch without knowing whether the batch still exists.
struct Slot {
    batch: AtomicPtr<()>,
    /// This slot, and those of the batches that this batch is nested in.
    lineage: AtomicU64,
    /// Threads other than the owner that are inside the batch or testing its door.
    helpers: AtomicU32,
    /// Where the owner sleeps until the last helper has left.
    owner: Signal,
    lanes: Box<[CachePadded<Lane>]>,
}

impl Board {
    pub(super) fn new(max_lanes: usize) -> Self {
        let slot = || Slot {
            batch: AtomicPtr::new(ptr::null_mut()),
            lineage: AtomicU64::new(0),
            helpers: AtomicU32::new(0),
            owner: Signal::default(),
            lanes: (0..max_lanes).map(|_| CachePadded::default()).collect(),
        };
        Self {
            owned: CachePadded::default(),
            open: CachePadded::default(),
            slots: (0..SLOTS).map(|_| CachePadded::new(slot())).collect(),
        }
    }

    /// Finds a slot for a batch that is nested in `ancestors`, unless all are in use.
    pub(super) fn reserve(&self, ancestors: SlotSet) -> Option<Reservation<'_>> {
        let lowest_free = |owned: u64| owned.trailing_ones() as usize;
        let take = |owned| (lowest_free(owned) < SLOTS).then(|| owned | 1 << lowest_free(owned));
        // Acquire: the last owner has finished with the slot.
        let index = lowest_free(self.owned.fetch_update(Acquire, Relaxed, take).ok()?);
        Some(Reservation {
            board: self,
            index,
            lineage: SlotSet(ancestors.0 | SlotSet::of(index).0),
        })
    }

    /// An open batch that a thread inside the batches `within` may help with: one nested in them all.
    pub(super) fn find_open(&self, within: SlotSet) -> Option<usize> {
        // Acquire: the lineages of the open batches are current.
        let mut open = SlotSet(self.open.load(Acquire)).indices();
        open.find(|&index| within == SlotSet::default() || self.slots[index].descends_from(within))
    }

    /// Calls `drain` on the batch in a slot, if it is still open and nested in `within`, and if the
    /// thread is `willing`, which is asked once it sees all that came before the batch.
    /// `drain` must leave every lane empty.
    pub(super) fn join(
        &self,
        index: usize,
        within: SlotSet,
        willing: impl FnOnce() -> bool,
        drain: impl FnOnce(&Batch<'_>),
    ) {
        let slot = &self.slots[index];
        slot.helpers.fetch_add(1, Relaxed);
        let _leave = Leave(slot);
        // Pairs with the fence in `Posting::close`: either the owner sees this helper, or this
        // helper sees the batch closed.
        fence(SeqCst);
        // Acquire: the batch and its lanes are set up.
        let is_open = SlotSet(self.open.load(Acquire)).contains(index);
        if is_open && slot.descends_from(within) && willing() {
            // SAFETY: the batch was open after this thread was counted, so `Reservation::post`,
            // which borrows it, does not return before `_leave` is dropped.
            drain(unsafe { &*slot.batch.load(Relaxed).cast::<Batch<'_>>() });
            self.close(index);
        }
    }

    /// Wakes the owners that wait for the batches in `slots`.
    pub(super) fn wake_owners(&self, slots: SlotSet, announced: Announced) {
        for index in slots.indices() {
            self.slots[index].owner.wake(announced);
        }
    }

    /// Only the owner or a helper inside may close a slot: for anyone else it may hold a new batch.
    fn close(&self, index: usize) {
        if SlotSet(self.open.load(Relaxed)).contains(index) {
            self.open.fetch_and(!SlotSet::of(index).0, Relaxed);
        }
    }
}

impl Slot {
    fn descends_from(&self, ancestors: SlotSet) -> bool {
        self.lineage.load(Relaxed) & ancestors.0 == ancestors.0
    }
}

/// Takes a helper off a slot's count.
struct Leave<'a>(&'a Slot);

impl Drop for Leave<'_> {
    fn drop(&mut self) {
        // Release: the owner sees all that this helper's jobs wrote.
        if self.0.helpers.fetch_sub(1, Release) == 1 {
            self.0.owner.wake(announce());
        }
    }
}

/// A slot that has an owner.
pub(super) struct Reservation<'a> {
    board: &'a Board,
    index: usize,
    lineage: SlotSet,
}

impl<'a> Reservation<'a> {
    pub(super) fn lineage(&self) -> SlotSet {
        self.lineage
    }

    /// At most `wanted` lanes.
    pub(super) fn lanes(&self, wanted: usize) -> &'a [CachePadded<Lane>] {
        let lanes = &self.slot().lanes;
        &lanes[..wanted.min(lanes.len())]
    }

    /// Opens `batch` to helpers while `work` runs. Then closes it, and calls `wait` until no helper
    /// is left inside.
    pub(super) fn post(
        &mut self,
        batch: &Batch<'_>,
        work: impl FnOnce(),
        mut wait: impl FnMut(&Posting<'_>),
    ) {
        let slot = self.slot();
        slot.batch
            .store(ptr::from_ref(batch).cast_mut().cast(), Relaxed);
        slot.lineage.store(self.lineage.0, Relaxed);
        // Release: a helper that sees the bit sees the batch.
        self.board.open.fetch_or(SlotSet::of(self.index).0, Release);
        let posting = Posting(self);
        work();
        posting.close();
        while !posting.is_deserted() {
            wait(&posting);
        }
        mem::forget(posting);
    }

    fn slot(&self) -> &'a Slot {
        &self.board.slots[self.index]
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        // Release: pairs with `Board::reserve`.
        self.board
            .owned
            .fetch_and(!SlotSet::of(self.index).0, Release);
    }
}

/// A batch that helpers may be inside.
pub(super) struct Posting<'a>(&'a Reservation<'a>);

impl Posting<'_> {
    /// Lets no further helper in.
    fn close(&self) {
        self.0.board.close(self.0.index);
        // Pairs with the fence in `Board::join`.
        fence(SeqCst);
    }

    /// Whether no helper is inside at this moment.
    pub(super) fn is_deserted(&self) -> bool {
        // Acquire: pairs with `Leave`.
        self.0.slot().helpers.load(Acquire) == 0
    }

    pub(super) fn signal(&self) -> &Signal {
        &self.0.slot().owner
    }
}

impl Drop for Posting<'_> {
    /// Runs only if the owner unwinds, which must not free the batch under its helpers either.
    fn drop(&mut self) {
        self.close();
        while !self.is_deserted() {
            self.signal().sleep_unless(|| self.is_deserted());
        }
    }
}
