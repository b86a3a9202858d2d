//! Puts a thread to sleep until a condition holds, without losing a wake-up.

use crate::sync::atomic::Ordering::{Relaxed, SeqCst};
use crate::sync::atomic::{AtomicBool, fence};
use crate::sync::{Condvar, LOCKS_ALLOCATE, Mutex, unpoisoned};

/// Parks and wakes one thread at a time.
///
/// The sleeper sets `asleep` and then tests its condition; a waker makes the condition true and then
/// tests `asleep`. With a `SeqCst` fence in the middle of each, at least one sees the other's write.
pub(super) struct Parker {
    asleep: AtomicBool,
    lock: Mutex<()>,
    woken: Condvar,
}

/// Proof that the waker has passed its fence. One fence is enough for any number of parkers.
#[derive(Clone, Copy)]
pub(super) struct WakeFence(());

/// Call after making a sleeper's condition true.
pub(super) fn wake_fence() -> WakeFence {
    fence(SeqCst);
    WakeFence(())
}

impl Default for Parker {
    fn default() -> Self {
        let parker = Self {
            asleep: AtomicBool::new(false),
            lock: Mutex::new(()),
            woken: Condvar::new(),
        };
        if LOCKS_ALLOCATE {
            drop(parker.lock.lock());
            parker.woken.notify_one();
        }
        parker
    }
}

impl Parker {
    /// Sleeps until woken, unless `ready`. It may return while `ready` is still false.
    pub(super) fn sleep_unless(&self, ready: impl FnOnce() -> bool) {
        // A swap, because loom does not order a plain store after a racing `wake`.
        self.asleep.swap(true, Relaxed);
        fence(SeqCst);
        if ready() {
            self.asleep.swap(false, Relaxed);
            return;
        }
        let mut lock = unpoisoned(self.lock.lock());
        while self.asleep.load(Relaxed) {
            lock = unpoisoned(self.woken.wait(lock));
        }
    }

    /// Wakes the sleeping thread, and returns whether there was one.
    pub(super) fn wake(&self, _: WakeFence) -> bool {
        let asleep = self.asleep.load(Relaxed) && self.asleep.swap(false, Relaxed);
        if asleep {
            // Once the lock has been free, the sleeper is either waiting or yet to test `asleep`.
            drop(self.lock.lock());
            self.woken.notify_one();
        }
        asleep
    }
}
