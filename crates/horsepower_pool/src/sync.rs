//! The primitives that the scheduler's protocols are built on: `std`'s, or loom's in a model.
//! In unit tests the atomics count their operations.
//!
//! Counters and hints that no protocol depends on use `std` directly, which keeps the models small.

#[cfg(loom)]
pub(crate) use loom::{
    sync::{Condvar, Mutex, atomic},
    thread, thread_local,
};
#[cfg(not(loom))]
pub(crate) use std::{
    sync::{Condvar, Mutex},
    thread, thread_local,
};

#[cfg(not(any(loom, test)))]
pub(crate) use std::sync::atomic;
#[cfg(all(test, not(loom)))]
#[path = "counted_atomic.rs"]
pub(crate) mod atomic;

use std::sync::{LockResult, PoisonError};

/// Takes a lock's guard even after a panic: no lock in this crate guards a half-made change.
pub(crate) fn unpoisoned<Guard>(result: LockResult<Guard>) -> Guard {
    result.unwrap_or_else(PoisonError::into_inner)
}

/// Whether a `Mutex` or `Condvar` allocates when it is first used, as on macOS. The pool then uses
/// each one as it makes it, so that no later frame allocates.
pub(crate) const LOCKS_ALLOCATE: bool = cfg!(all(target_vendor = "apple", not(loom)));
