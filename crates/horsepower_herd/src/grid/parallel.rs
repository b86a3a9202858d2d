//! Lets the jobs of one batch write to scattered places in a buffer.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Pod;

use crate::Executor;

pub(super) fn for_each_item(executor: &dyn Executor, items: usize, job: impl Fn(usize) + Sync) {
    executor.for_each(items, &|range| range.for_each(&job));
}

/// Updates a word that only this job touches, and returns its old value. It is not atomic as a
/// whole.
#[inline]
pub(super) fn replace(word: &AtomicU32, update: impl FnOnce(u32) -> u32) -> u32 {
    let old = word.load(Relaxed);
    word.store(update(old), Relaxed);
    old
}

/// Views a buffer as words that any job may write.
///
/// `Relaxed` is enough, and compiles to plain moves: within a batch each word belongs to one job,
/// and the executor's return orders one batch before the next.
#[expect(unsafe_code, reason = "`AtomicU32::from_mut_slice` is not stable")]
pub(super) fn as_atomic<T: Pod>(buffer: &mut [T]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    let words: &mut [u32] = bytemuck::cast_slice_mut(buffer);
    // SAFETY: `AtomicU32` has the size and bit validity of `u32`, and its alignment is checked
    // above. The exclusive borrow lasts as long as the result, so no plain access can overlap the
    // atomic ones.
    unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU32]) }
}
