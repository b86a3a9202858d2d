//! Everything that differs between instruction sets. The kernels themselves are generic.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64 as arch;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as arch;

#[cfg(target_arch = "aarch64")]
use fearless_simd::aarch64::Neon;
use fearless_simd::prelude::*;
#[cfg(target_arch = "x86_64")]
use fearless_simd::x86::{Avx2, Avx512, Sse4_2};
use fearless_simd::{f32x4, i16x8};
#[cfg(target_arch = "x86_64")]
use fearless_simd::{f32x8, f32x16, i16x16, i16x32};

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

/// An instruction set whose registers hold `N` lanes of 32 bits, and the operations that the portable
/// library lacks.
pub(super) trait Lanes<const N: usize>: Simd {
    /// `a * b / 32768`, rounded, in each 16-bit half.
    fn mul_q15(self, a: Self::i16s, b: Self::i16s) -> Self::i16s;
    /// Interleaves the first two floats of `a` and of `b`, in each block of 128 bits.
    fn zip_low_in_blocks(self, a: Self::f32s, b: Self::f32s) -> Self::f32s;
    /// The same for the last two.
    fn zip_high_in_blocks(self, a: Self::f32s, b: Self::f32s) -> Self::f32s;

    /// A register for each of the first three of four words. The two halves of each must be equal.
    #[inline(always)]
    fn splat_doubled(self, words: &[u32]) -> [Self::i16s; 3] {
        splat_three(self, words)
    }
}

/// Puts a pair of 16-bit numbers in every lane.
#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, pair: u32) -> S::i16s {
    S::u32s::splat(simd, pair).bitcast()
}

#[inline(always)]
pub(super) fn splat_three<S: Simd>(simd: S, pairs: &[u32]) -> [S::i16s; 3] {
    [
        splat(simd, pairs[0]),
        splat(simd, pairs[1]),
        splat(simd, pairs[2]),
    ]
}

macro_rules! lanes {
    (
        $token:ident, $lanes:literal,
        { $($method:ident: $vector:ident = $intrinsic:ident,)* }
        $(, { $overridden:item })?
    ) => {
        impl Lanes<$lanes> for $token {$(
            #[inline(always)]
            fn $method(self, a: $vector<Self>, b: $vector<Self>) -> $vector<Self> {
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn call(
                        simd: $token,
                        a: $vector<$token>,
                        b: $vector<$token>,
                    ) -> $vector<$token> {
                        arch::$intrinsic(a.into(), b.into()).simd_into(simd)
                    }
                );
                call(self, a, b)
            }
        )* $($overridden)?}
    };
}

#[cfg(target_arch = "x86_64")]
lanes!(Avx512, 16, {
    mul_q15: i16x32 = _mm512_mulhrs_epi16,
    zip_low_in_blocks: f32x16 = _mm512_unpacklo_ps,
    zip_high_in_blocks: f32x16 = _mm512_unpackhi_ps,
});

#[cfg(target_arch = "x86_64")]
lanes!(Avx2, 8, {
    mul_q15: i16x16 = _mm256_mulhrs_epi16,
    zip_low_in_blocks: f32x8 = _mm256_unpacklo_ps,
    zip_high_in_blocks: f32x8 = _mm256_unpackhi_ps,
});

#[cfg(target_arch = "x86_64")]
lanes!(Sse4_2, 4, {
    mul_q15: i16x8 = _mm_mulhrs_epi16,
    zip_low_in_blocks: f32x4 = _mm_unpacklo_ps,
    zip_high_in_blocks: f32x4 = _mm_unpackhi_ps,
});

#[cfg(target_arch = "aarch64")]
lanes!(Neon, 4, {
    mul_q15: i16x8 = vqrdmulhq_s16,
    zip_low_in_blocks: f32x4 = vzip1q_f32,
    zip_high_in_blocks: f32x4 = vzip2q_f32,
}, {
    // NEON multiplies by one element of a register, so one load replaces three broadcasts.
    #[inline(always)]
    #[expect(unsafe_code, reason = "only assembly stops LLVM from splitting the load")]
    fn splat_doubled(self, words: &[u32]) -> [i16x8<Self>; 3] {
        let halves: i16x8<Self> = fearless_simd::u32x4::from_slice(self, &words[..4]).bitcast();
        let mut register: arch::int16x8_t = halves.into();
        // SAFETY: It is a comment, so it runs nothing and leaves the register as it was.
        unsafe {
            std::arch::asm!(
                "/* {:v} */",
                inout(vreg) register,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        let halves: i16x8<Self> = register.simd_into(self);
        [
            i16x8::splat(self, halves[0]),
            i16x8::splat(self, halves[2]),
            i16x8::splat(self, halves[4]),
        ]
    }
});
