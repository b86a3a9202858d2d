//! Sleeping until a condition holds, without losing a wake-up.

use crate::sync::atomic::Ordering::{Relaxed, SeqCst};
use crate::sync::atomic::{AtomicBool, fence};
use crate::sync::{Condvar, LOCKS_ALLOCATE, Mutex, unpoisoned};

/// Where one thread at a time sleeps.
///
/// The sleeper sets `asleep` and then tests its condition; a waker makes the condition true and then
/// tests `asleep`. With a `SeqCst` fence in the middle of each, at least one sees the other's write.
pub(super) struct Signal {
    asleep: AtomicBool,
    lock: Mutex<()>,
    woken: Condvar,
}

/// Proof that the waker's fence has been passed. One fence serves any number of signals.
#[derive(Clone, Copy)]
pub(super) struct Announced(());

/// Call after making a sleeper's condition true.
pub(super) fn announce() -> Announced {
    fence(SeqCst);
    Announced(())
}

impl Default for Signal {
    fn default() -> Self {
        let signal = Self {
            asleep: AtomicBool::new(false),
            lock: Mutex::new(()),
            woken: Condvar::new(),
        };
        if LOCKS_ALLOCATE {
            drop(signal.lock.lock());
            signal.woken.notify_one();
        }
        signal
    }
}

impl Signal {
    /// Sleeps until woken, unless `ready`. A return does not prove `ready`.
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

    /// Wakes the sleeper, and says whether there was one.
    pub(super) fn wake(&self, _: Announced) -> bool {
        let asleep = self.asleep.load(Relaxed) && self.asleep.swap(false, Relaxed);
        if asleep {
            // Once the lock has been free, the sleeper is either waiting or yet to test `asleep`.
            drop(self.lock.lock());
            self.woken.notify_one();
        }
        asleep
    }
}
