//! Runs a generic function with the instruction set of a skinning kernel.

/// Evaluates `$call` with `$simd` bound to the instruction set that has `$kernel`'s lanes, or
/// evaluates `$reference` for the reference kernel.
///
/// Only code that is inlined into the closure gets the instruction set. So everything that `$call`
/// reaches is `#[inline(always)]`, and uses loops where other code would use closures.
macro_rules! dispatch {
    ($kernel:expr, $simd:ident => $call:expr, $reference:expr) => {
        match ($kernel.lanes(), fearless_simd::Level::new()) {
            #[cfg(target_arch = "x86_64")]
            (16, level) if let Some($simd) = level.as_avx512() => dispatch!(@run $simd, $call),
            #[cfg(target_arch = "x86_64")]
            (8, level) if let Some($simd) = level.as_avx2() => dispatch!(@run $simd, $call),
            #[cfg(target_arch = "x86_64")]
            (4, level) if let Some($simd) = level.as_sse4_2() => dispatch!(@run $simd, $call),
            #[cfg(target_arch = "aarch64")]
            (4, level) if let Some($simd) = level.as_neon() => dispatch!(@run $simd, $call),
            _ => $reference,
        }
    };
    (@run $simd:ident, $call:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $call)
    };
}
pub(crate) use dispatch;
