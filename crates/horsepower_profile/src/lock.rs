//! Locking that ignores poison.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Everything that this crate locks stays valid, whatever panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
