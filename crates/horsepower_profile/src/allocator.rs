//! Counts heap allocations.
#![expect(unsafe_code, reason = "implementing `GlobalAlloc`")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Threads take these in turn, so that few ever share one and the total is still quick to sum.
const SHARDS: usize = 64;

/// Two cache lines, which some processors fetch as a pair.
#[repr(align(128))]
struct Shard(AtomicU64);

// Relaxed throughout: the counts guard no other data.
static COUNTS: [Shard; SHARDS] = [const { Shard(AtomicU64::new(0)) }; SHARDS];
static NEXT_SHARD: AtomicUsize = AtomicUsize::new(0);

// Constant and without destructors, so these neither allocate nor vanish as a thread ends.
thread_local! {
    static OWN_SHARD: Cell<usize> = const { Cell::new(0) };
    static OWN_COUNT: Cell<u64> = const { Cell::new(0) };
}

/// The system allocator, with a count of allocations. A reallocation counts as one.
///
/// The counts stay at zero unless it is the global allocator.
///
/// ```
/// use horsepower_profile::CountingAllocator;
///
/// #[global_allocator]
/// static ALLOCATOR: CountingAllocator = CountingAllocator;
///
/// let before = CountingAllocator::on_this_thread();
/// std::hint::black_box(Box::new(1));
/// assert_eq!(CountingAllocator::on_this_thread() - before, 1);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

impl CountingAllocator {
    /// Allocations so far by all threads, ended ones included.
    pub fn total() -> u64 {
        COUNTS.iter().map(|shard| shard.0.load(Relaxed)).sum()
    }

    /// Allocations so far by the calling thread.
    pub fn on_this_thread() -> u64 {
        OWN_COUNT.get()
    }
}

#[inline]
fn count_allocation() {
    let earlier = OWN_COUNT.replace(OWN_COUNT.get() + 1);
    if earlier == 0 {
        OWN_SHARD.set(NEXT_SHARD.fetch_add(1, Relaxed));
    }
    COUNTS[OWN_SHARD.get() % SHARDS].0.fetch_add(1, Relaxed);
}

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        // SAFETY: as in `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count_allocation();
        // SAFETY: as in `alloc`; the block came from `System`.
        unsafe { System.realloc(pointer, layout, new_size) }
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}
