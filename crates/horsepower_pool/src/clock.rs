//! Time as plain nanoseconds, which fit in an atomic.

use std::hint;
use std::sync::LazyLock;
use std::time::Instant;

/// Nanoseconds since the first call. Always zero in a loom model, which must be repeatable.
#[inline]
pub(crate) fn now_ns() -> u64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    if cfg!(loom) {
        return 0;
    }
    ORIGIN.elapsed().as_nanos() as u64
}

/// Spins until `ready` or the deadline, and returns whether it was `ready`.
pub(crate) fn spin_until(deadline_ns: u64, mut ready: impl FnMut() -> bool) -> bool {
    while !ready() {
        if cfg!(loom) || now_ns() >= deadline_ns {
            return false;
        }
        hint::spin_loop();
    }
    true
}
