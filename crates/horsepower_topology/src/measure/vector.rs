//! Seven operations on vectors of four `f32`s, timed as a stream through the L1 cache.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Level, dispatch, f32x4, prelude::*};
use serde::Serialize;

use super::sampling::{Sampling, quantile};

/// Vectors in each of three inputs and the output: 16 KiB in all, half of the smallest L1.
const VECTORS: usize = 256;

/// Vectors in one turn of the loop, so that the operation outweighs the counting.
const UNROLL: usize = 8;

/// Nanoseconds for one operation, with its loads and its store, in a run of independent ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OperationTimes {
    /// The dot product of two vectors.
    pub dot: f64,
    /// A 4×4 matrix times a vector.
    pub transform: f64,
    /// The sum of two vectors.
    pub add: f64,
    /// The cross product of two vectors' first three elements.
    pub cross: f64,
    /// The sine of each element, by a polynomial.
    pub sine: f64,
    /// `a × b + c`, fused where the CPU can.
    pub fma: f64,
    /// `1 ÷ √x` for each element, at full precision.
    pub inverse_sqrt: f64,
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Dot,
    Transform,
    Add,
    Cross,
    Sine,
    Fma,
    InverseSqrt,
}

impl Operation {
    const ALL: [Self; 7] = [
        Self::Dot,
        Self::Transform,
        Self::Add,
        Self::Cross,
        Self::Sine,
        Self::Fma,
        Self::InverseSqrt,
    ];
}

/// With the arrays side by side, no store has the same page offset as a load that closely follows
/// it. A core would treat those as one address, and stall.
#[repr(C, align(64))]
struct Vectors {
    out: [[f32; 4]; VECTORS],
    a: [[f32; 4]; VECTORS],
    b: [[f32; 4]; VECTORS],
    c: [[f32; 4]; VECTORS],
    matrix_columns: [[f32; 4]; 4],
}

impl Vectors {
    /// Positive numbers over more than a turn, none small enough to slow the arithmetic.
    fn new() -> Self {
        fn numbers<const N: usize>(stride: usize) -> [[f32; 4]; N] {
            let number = |index: usize| 0.25 + (index * stride % 101) as f32 / 12.0;
            std::array::from_fn(|vector| std::array::from_fn(|lane| number(4 * vector + lane)))
        }
        Self {
            out: [[0.0; 4]; VECTORS],
            a: numbers(37),
            b: numbers(53),
            c: numbers(71),
            matrix_columns: numbers(89),
        }
    }

    fn run(&mut self, operation: Operation, passes: u32) {
        dispatch!(Level::new(), simd => self.run_with(simd, operation, passes));
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, operation: Operation, passes: u32) {
        /// A loop of its own for each operation, so that none contains a choice.
        macro_rules! stream {
            (|$a:pat_param, $b:pat_param, $c:pat_param| $result:expr) => {
                for _ in 0..passes {
                    // Hiding the vectors stops the compiler from doing only the last pass.
                    let Self { out, a, b, c, .. } = black_box(&mut *self);
                    for block in 0..VECTORS / UNROLL {
                        for offset in 0..UNROLL {
                            let index = block * UNROLL + offset;
                            let $a = f32x4::load_array(simd, a[index]);
                            let $b = f32x4::load_array(simd, b[index]);
                            let $c = f32x4::load_array(simd, c[index]);
                            out[index] = $result.to_array();
                        }
                    }
                }
            };
        }
        let columns = self
            .matrix_columns
            .map(|column| f32x4::load_array(simd, column));
        match operation {
            Operation::Dot => stream!(|a, b, _| f32x4::splat(simd, (a * b).reduce_sum())),
            Operation::Transform => stream!(|a, _, _| transform(columns, a)),
            Operation::Add => stream!(|a, b, _| a + b),
            Operation::Cross => stream!(|a, b, _| yzx(a * yzx(b) - yzx(a) * b)),
            Operation::Sine => stream!(|a, _, _| sine(a)),
            Operation::Fma => stream!(|a, b, c| a.mul_add(b, c)),
            Operation::InverseSqrt => stream!(|a, _, _| f32x4::splat(simd, 1.0) / a.sqrt()),
        }
    }
}

#[inline(always)]
fn transform<S: Simd>([x, y, z, w]: [f32x4<S>; 4], v: f32x4<S>) -> f32x4<S> {
    w.mul_add(v[3], z.mul_add(v[2], y.mul_add(v[1], x * v[0])))
}

#[inline(always)]
fn yzx<S: Simd>(v: f32x4<S>) -> f32x4<S> {
    v.swizzle_dyn([4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 12, 13, 14, 15])
}

/// Reduces the angle to ±90°, where the Taylor series up to `x⁹` is within 4e-6.
#[inline(always)]
fn sine<S: Simd>(radians: f32x4<S>) -> f32x4<S> {
    let turns = radians * (1.0 / TAU);
    let turns = turns - turns.round_ties_even();
    let x = turns.abs().min(-turns.abs() + 0.5).copysign(turns) * TAU;
    let x2 = x * x;
    let series = x2.mul_add(1.0 / 362_880.0, -1.0 / 5040.0);
    let series = series.mul_add(x2, 1.0 / 120.0).mul_add(x2, -1.0 / 6.0);
    series.mul_add(x2, 1.0) * x
}

/// The operations take turns, so that a slowdown of the machine affects them all equally.
pub(super) fn time_operations(sampling: Sampling) -> OperationTimes {
    let mut vectors = Vectors::new();
    let mut sample_ns = |operation| {
        let start = Instant::now();
        vectors.run(operation, sampling.passes);
        start.elapsed().as_secs_f64() * 1e9 / (f64::from(sampling.passes) * VECTORS as f64)
    };
    let start = Instant::now();
    while start.elapsed() < sampling.warm_up {
        sample_ns(Operation::Transform);
    }
    let rounds = Vec::from_iter((0..sampling.samples).map(|_| Operation::ALL.map(&mut sample_ns)));
    let median = |operation: Operation| {
        let samples = rounds.iter().map(|round| round[operation as usize]);
        quantile(&mut Vec::from_iter(samples), 0.5)
    };
    OperationTimes {
        dot: median(Operation::Dot),
        transform: median(Operation::Transform),
        add: median(Operation::Add),
        cross: median(Operation::Cross),
        sine: median(Operation::Sine),
        fma: median(Operation::Fma),
        inverse_sqrt: median(Operation::InverseSqrt),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scalar_reference(operation: Operation, vectors: &Vectors, index: usize, lane: usize) -> f32 {
        let (a, b, c) = (vectors.a[index], vectors.b[index], vectors.c[index]);
        let (next, last) = ((lane + 1) % 3, (lane + 2) % 3);
        match operation {
            Operation::Dot => (0..4).map(|i| a[i] * b[i]).sum(),
            Operation::Transform => (0..4).map(|i| vectors.matrix_columns[i][lane] * a[i]).sum(),
            Operation::Add => a[lane] + b[lane],
            Operation::Cross if lane == 3 => 0.0,
            Operation::Cross => a[next] * b[last] - a[last] * b[next],
            Operation::Sine => a[lane].sin(),
            Operation::Fma => a[lane] * b[lane] + c[lane],
            Operation::InverseSqrt => a[lane].sqrt().recip(),
        }
    }

    #[test]
    fn each_timed_loop_computes_what_it_is_named_for() {
        for operation in Operation::ALL {
            let mut vectors = Vectors::new();
            vectors.run(operation, 1);
            for (index, result) in vectors.out.iter().enumerate() {
                for (lane, found) in result.iter().enumerate() {
                    let expected = scalar_reference(operation, &vectors, index, lane);
                    let tolerance = 1e-5 * expected.abs().max(1.0);
                    assert!(
                        (found - expected).abs() < tolerance,
                        "{operation:?}: {found} for {expected}"
                    );
                }
            }
        }
    }
}
