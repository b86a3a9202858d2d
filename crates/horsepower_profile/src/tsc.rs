//! The x86 time-stamp counter (TSC), where it is safe to compare between threads.
#![expect(unsafe_code, reason = "reading the time-stamp counter")]

use std::arch::x86_64::{__cpuid, _rdtsc};
use std::fs;
use std::sync::LazyLock;

const CLOCK_SOURCE_FILE: &str = "/sys/devices/system/clocksource/clocksource0/current_clocksource";

/// The counter's value, or `None` on a machine where it cannot be trusted.
#[inline]
pub(crate) fn read() -> Option<u64> {
    static IS_RELIABLE: LazyLock<bool> = LazyLock::new(|| {
        let clock_source = fs::read_to_string(CLOCK_SOURCE_FILE).unwrap_or_default();
        is_reliable(is_invariant(), &clock_source)
    });
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    IS_RELIABLE.then(|| unsafe { _rdtsc() })
}

/// Invariant counters tick at a constant rate, but each core's may start from a different value.
/// Linux checks that they agree, and uses another clock source if they do not.
fn is_reliable(is_invariant: bool, kernel_clock_source: &str) -> bool {
    is_invariant && kernel_clock_source.trim() == "tsc"
}

/// Whether the counter keeps its rate at every clock speed and in sleep states.
fn is_invariant() -> bool {
    const HIGHEST_EXTENDED_LEAF: u32 = 0x8000_0000;
    const POWER_MANAGEMENT_LEAF: u32 = 0x8000_0007;
    const INVARIANT_COUNTER_BIT: u32 = 1 << 8;
    __cpuid(HIGHEST_EXTENDED_LEAF).eax >= POWER_MANAGEMENT_LEAF
        && __cpuid(POWER_MANAGEMENT_LEAF).edx & INVARIANT_COUNTER_BIT != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invariant_counter_is_used_only_if_the_kernel_trusts_it() {
        assert!(is_reliable(true, "tsc\n"));
        assert!(!is_reliable(false, "tsc\n"));
        for other in ["hpet\n", "kvm-clock\n", "hyperv_clocksource_tsc_page\n", ""] {
            assert!(!is_reliable(true, other), "{other}");
        }
    }
}
