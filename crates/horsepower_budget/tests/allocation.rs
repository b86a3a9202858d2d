//! The controller runs every frame, so it must not allocate.

#![expect(unsafe_code, reason = "a global allocator is an unsafe trait")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    time::Duration,
};

use horsepower_budget::{Controller, Frame, Goal};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn seeking_and_holding_allocate_nothing() {
    let mut controller = Controller::new(Goal::default());
    let before = ALLOCATIONS.get();
    let mut count = 8;
    for cost_us in [1, 2] {
        for _ in 0..600 {
            let crowd = Duration::from_micros(cost_us) * count;
            count = controller.observe(Frame {
                count,
                total: crowd,
                crowd,
                ..Frame::default()
            });
        }
    }
    assert_eq!((count, ALLOCATIONS.get()), (16_667, before));
}
