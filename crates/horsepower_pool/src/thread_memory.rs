//! Estimates how many more threads fit in memory.
//!
//! The OS reports a thread whose stack does not fit as an error. But a thread that starts and then
//! cannot allocate its signal stack or its buffers aborts the process, so the pool checks first.

use std::env;

use horsepower_topology::AvailableMemory;

const MIB: u64 = 1 << 20;

/// The address space that the pool leaves for the rest of the program.
const RESERVED_BYTES: u64 = 128 * MIB;

/// The standard library's stack size, unless `RUST_MIN_STACK` sets another.
const DEFAULT_STACK_BYTES: u64 = 2 * MIB;

/// What a thread uses at once: its profiler buffer of 136 KiB, its signal stack, its thread-local
/// values and the first pages of its stack.
const OVERHEAD_BYTES: u64 = MIB / 4;

/// glibc reserves a heap of this size for each new thread, up to eight heaps for each CPU. It does
/// not release them when the threads end.
const MALLOC_ARENA_BYTES: u64 = if cfg!(all(target_os = "linux", target_env = "gnu")) {
    64 * MIB
} else {
    0
};

/// The memory that is left at one moment, and what a new thread takes of it.
#[derive(Clone, Copy)]
pub(crate) struct ThreadMemory {
    available: AvailableMemory,
    /// The address space that every thread needs.
    thread_bytes: u64,
}

impl ThreadMemory {
    pub(crate) fn detect() -> Self {
        let configured = env::var("RUST_MIN_STACK").ok();
        let stack_bytes = configured.and_then(|text| text.parse().ok());
        // The limit on Windows is on committed memory, and a stack is committed only as it grows.
        let stack_bytes = if cfg!(windows) {
            0
        } else {
            stack_bytes.unwrap_or(DEFAULT_STACK_BYTES)
        };
        Self {
            // A loom model must be repeatable.
            available: if cfg!(loom) {
                AvailableMemory::default()
            } else {
                AvailableMemory::detect()
            },
            thread_bytes: stack_bytes.saturating_add(OVERHEAD_BYTES),
        }
    }

    /// The threads that are sure to fit beside the reserve, even if each gets a malloc arena.
    pub(crate) fn safe_threads(self) -> usize {
        let worst_case = self.thread_bytes.saturating_add(MALLOC_ARENA_BYTES);
        self.threads(worst_case, RESERVED_BYTES)
    }

    /// The threads that fit beside the reserve if none gets a malloc arena.
    pub(crate) fn max_threads(self) -> usize {
        self.threads(self.thread_bytes, RESERVED_BYTES)
    }

    /// Whether one thread fits if it may use the reserve.
    pub(crate) fn fits_one_in_reserve(self) -> bool {
        self.threads(self.thread_bytes, 0) > 0
    }

    fn threads(self, bytes_each: u64, reserved_bytes: u64) -> usize {
        let AvailableMemory {
            physical,
            address_space,
            ..
        } = self.available;
        let limits = [
            physical.map(|bytes| bytes / OVERHEAD_BYTES),
            address_space.map(|bytes| bytes.saturating_sub(reserved_bytes) / bytes_each),
        ];
        let limit = limits.into_iter().flatten().min();
        limit.map_or(usize::MAX, |count| count.try_into().unwrap_or(usize::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn memory(physical_mib: Option<u64>, address_space_mib: Option<u64>) -> ThreadMemory {
        let mut available = AvailableMemory::default();
        available.physical = physical_mib.map(|mib| mib * MIB);
        available.address_space = address_space_mib.map(|mib| mib * MIB);
        ThreadMemory {
            available,
            thread_bytes: 2 * MIB,
        }
    }

    #[test]
    fn the_tighter_limit_decides() {
        assert_eq!(memory(None, None).safe_threads(), usize::MAX);
        assert_eq!(memory(Some(10), Some(328)).max_threads(), 40);
        assert_eq!(memory(Some(1000), Some(328)).max_threads(), 100);
    }

    #[test]
    fn the_reserve_is_kept_unless_asked_for() {
        assert_eq!(memory(None, Some(100)).max_threads(), 0);
        assert!(memory(None, Some(100)).fits_one_in_reserve());
        assert!(!memory(None, Some(1)).fits_one_in_reserve());
    }
}
