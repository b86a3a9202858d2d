//! Everything that differs between instruction sets. The kernels themselves are generic.

#[cfg(target_arch = "aarch64")]
use fearless_simd::aarch64::Neon;
use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use fearless_simd::x86::{Avx2, Avx512, Sse4_2};

/// An instruction set, with the token that proves that this CPU has it.
#[derive(Clone, Copy)]
pub(super) enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse(Sse4_2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    Reference,
}

impl Isa {
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_sse4_2().map(Self::Sse),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::new().as_neon().map(Self::Neon),
            Some(Self::Reference),
        ]
        .into_iter()
        .flatten()
    }

    pub fn name(self) -> &'static str {
        self.describe().0
    }

    #[inline]
    pub fn lanes(self) -> usize {
        self.describe().1
    }

    #[inline]
    fn describe(self) -> (&'static str, usize) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => ("avx512", 16),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => ("avx2", 8),
            #[cfg(target_arch = "x86_64")]
            Self::Sse(_) => ("sse4.2", 4),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => ("neon", 4),
            Self::Reference => ("reference", 1),
        }
    }
}

/// Calls a generic kernel compiled for `$isa`, or else evaluates `$reference`.
///
/// Only code that is inlined into the closure gets the instruction set, so everything that a
/// kernel calls is `#[inline(always)]`, and kernels use loops where other code would use closures.
macro_rules! dispatch {
    ($isa:expr, $module:ident::$kernel:ident($($argument:expr),*), $reference:block) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(simd) => dispatch!(@call simd, $module::$kernel($($argument),*)),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(simd) => dispatch!(@call simd, $module::$kernel($($argument),*)),
            #[cfg(target_arch = "x86_64")]
            Isa::Sse(simd) => dispatch!(@call simd, $module::$kernel($($argument),*)),
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(simd) => dispatch!(@call simd, $module::$kernel($($argument),*)),
            Isa::Reference => $reference,
        }
    };
    (@call $simd:ident, $module:ident::$kernel:ident($($argument:expr),*)) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            move || $module::$kernel($simd, $($argument),*),
        )
    };
}
pub(super) use dispatch;

/// An instruction set whose registers hold `N` lanes of 32 bits.
pub(super) trait Lanes<const N: usize>: Simd {
    /// `a * b / 32768`, rounded, in each 16-bit half. The portable library has no such operation.
    fn mul_q15(self, a: Self::i16s, b: Self::i16s) -> Self::i16s;
}

macro_rules! lanes {
    ($token:ident, $lanes:literal, $halves:ident, $intrinsic:ident) => {
        impl Lanes<$lanes> for $token {
            #[inline(always)]
            fn mul_q15(self, a: Self::i16s, b: Self::i16s) -> Self::i16s {
                use fearless_simd::$halves;
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn multiply(
                        simd: $token,
                        a: $halves<$token>,
                        b: $halves<$token>,
                    ) -> $halves<$token> {
                        $intrinsic(a.into(), b.into()).simd_into(simd)
                    }
                );
                multiply(self, a, b)
            }
        }
    };
}

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::vqrdmulhq_s16;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{_mm_mulhrs_epi16, _mm256_mulhrs_epi16, _mm512_mulhrs_epi16};

#[cfg(target_arch = "x86_64")]
lanes!(Avx512, 16, i16x32, _mm512_mulhrs_epi16);
#[cfg(target_arch = "x86_64")]
lanes!(Avx2, 8, i16x16, _mm256_mulhrs_epi16);
#[cfg(target_arch = "x86_64")]
lanes!(Sse4_2, 4, i16x8, _mm_mulhrs_epi16);
#[cfg(target_arch = "aarch64")]
lanes!(Neon, 4, i16x8, vqrdmulhq_s16);
