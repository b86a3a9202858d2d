//! Puts threads to sleep until a condition holds, without losing a wake-up.

use super::bit_set::AtomicBitSet;
use crate::sync::atomic::{Ordering::SeqCst, fence};
use crate::sync::{Condvar, LOCKS_ALLOCATE, Mutex, unpoisoned};

/// Numbered places to sleep, each for one thread at a time.
///
/// A sleeper joins `asleep` and then tests its condition; a waker makes the condition true and then
/// tests `asleep`. With a `SeqCst` fence in the middle of each, at least one sees the other's write.
pub(super) struct Sleepers {
    asleep: AtomicBitSet,
    parkers: Box<[Parker]>,
}

struct Parker {
    lock: Mutex<()>,
    woken: Condvar,
}

/// Proof that the waker has passed its fence. One fence is enough for any number of sleepers.
#[derive(Clone, Copy)]
pub(super) struct WakeFence(());

/// Call after making a sleeper's condition true.
pub(super) fn wake_fence() -> WakeFence {
    fence(SeqCst);
    WakeFence(())
}

impl Parker {
    fn new() -> Self {
        let (lock, woken) = (Mutex::new(()), Condvar::new());
        if LOCKS_ALLOCATE {
            drop(lock.lock());
            woken.notify_one();
        }
        Self { lock, woken }
    }
}

impl Sleepers {
    pub(super) fn new(places: usize) -> Self {
        Self {
            asleep: AtomicBitSet::new(places),
            parkers: (0..places).map(|_| Parker::new()).collect(),
        }
    }

    /// Sleeps until woken, unless `ready`. It may return while `ready` is still false.
    pub(super) fn sleep_unless(&self, index: usize, ready: impl FnOnce() -> bool) {
        self.asleep.insert(index);
        fence(SeqCst);
        if ready() {
            self.asleep.remove(index);
            return;
        }
        let parker = &self.parkers[index];
        let mut lock = unpoisoned(parker.lock.lock());
        while self.asleep.contains(index) {
            lock = unpoisoned(parker.woken.wait(lock));
        }
    }

    /// Wakes the thread that sleeps at `index`, if there is one.
    pub(super) fn wake(&self, index: usize, _: WakeFence) {
        if self.asleep.contains(index) {
            self.try_wake(index);
        }
    }

    /// Wakes up to `wanted` of the threads that sleep below `end`. Wakers that give different
    /// values of `seed` seldom try the same thread.
    pub(super) fn wake_some(&self, mut wanted: usize, end: usize, seed: usize, _: WakeFence) {
        while wanted > 0
            && let Some(index) = self.asleep.pick(end, None, seed)
        {
            wanted -= usize::from(self.try_wake(index));
        }
    }

    fn try_wake(&self, index: usize) -> bool {
        let was_asleep = self.asleep.remove(index);
        if was_asleep {
            let parker = &self.parkers[index];
            // Once the lock has been free, the sleeper is either waiting or yet to test `asleep`.
            drop(parker.lock.lock());
            parker.woken.notify_one();
        }
        was_asleep
    }
}
