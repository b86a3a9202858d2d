//! Vectors and transforms with one animal in each lane.

use fearless_simd::prelude::*;
use glam::Affine3A;

/// A [`Transform`] in memory: four columns of three components of `N` lanes.
pub(super) type StoredTransform<const N: usize> = [[f32; N]; 12];

/// Splits `values` into groups of `M` registers of `N` lanes.
#[inline(always)]
pub(super) fn groups<T, const N: usize, const M: usize>(values: &[T]) -> &[[[T; N]; M]] {
    values.as_chunks().0.as_chunks().0
}

#[inline(always)]
pub(super) fn groups_mut<T, const N: usize, const M: usize>(
    values: &mut [T],
) -> &mut [[[T; N]; M]] {
    values.as_chunks_mut().0.as_chunks_mut().0
}

#[derive(Clone, Copy)]
pub(super) struct Vector<S: Simd>(pub [S::f32s; 3]);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self([x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)])
    }

    #[inline(always)]
    pub fn load<const N: usize>(simd: S, from: &[[f32; N]]) -> Self {
        Self([
            S::f32s::from_slice(simd, &from[0]),
            S::f32s::from_slice(simd, &from[1]),
            S::f32s::from_slice(simd, &from[2]),
        ])
    }

    #[inline(always)]
    pub fn store<const N: usize>(self, to: &mut [[f32; N]]) {
        let [x, y, z] = self.0;
        x.store_slice(&mut to[0]);
        y.store_slice(&mut to[1]);
        z.store_slice(&mut to[2]);
    }

    #[inline(always)]
    pub fn sub(self, other: Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        Self([x - u, y - v, z - w])
    }

    #[inline(always)]
    pub fn mul(self, factor: S::f32s) -> Self {
        let [x, y, z] = self.0;
        Self([x * factor, y * factor, z * factor])
    }

    #[inline(always)]
    pub fn mul_add(self, factor: S::f32s, addend: Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, addend.0);
        Self([
            x.mul_add(factor, u),
            y.mul_add(factor, v),
            z.mul_add(factor, w),
        ])
    }
}

/// Three axes and a translation.
#[derive(Clone, Copy)]
pub(super) struct Transform<S: Simd>(pub [Vector<S>; 4]);

impl<S: Simd> Transform<S> {
    #[inline(always)]
    pub fn splat(simd: S, transform: &Affine3A) -> Self {
        let [x, y, z, w] = transform.to_cols_array_2d();
        Self([
            Vector::splat(simd, x),
            Vector::splat(simd, y),
            Vector::splat(simd, z),
            Vector::splat(simd, w),
        ])
    }

    #[inline(always)]
    pub fn load<const N: usize>(simd: S, from: &StoredTransform<N>) -> Self {
        Self([
            Vector::load(simd, &from[0..]),
            Vector::load(simd, &from[3..]),
            Vector::load(simd, &from[6..]),
            Vector::load(simd, &from[9..]),
        ])
    }

    #[inline(always)]
    pub fn store<const N: usize>(&self, to: &mut StoredTransform<N>) {
        for column in 0..4 {
            self.0[column].store(&mut to[3 * column..]);
        }
    }

    #[inline(always)]
    pub fn transform_vector(&self, Vector([x, y, z]): Vector<S>) -> Vector<S> {
        let [x_axis, y_axis, z_axis, _] = self.0;
        z_axis.mul_add(z, y_axis.mul_add(y, x_axis.mul(x)))
    }

    #[inline(always)]
    pub fn transform_point(&self, Vector([x, y, z]): Vector<S>) -> Vector<S> {
        let [x_axis, y_axis, z_axis, origin] = self.0;
        z_axis.mul_add(z, y_axis.mul_add(y, x_axis.mul_add(x, origin)))
    }

    /// The transform that applies `inner` and then this one.
    #[inline(always)]
    pub fn compose(&self, inner: &Self) -> Self {
        let [x, y, z, origin] = inner.0;
        Self([
            self.transform_vector(x),
            self.transform_vector(y),
            self.transform_vector(z),
            self.transform_point(origin),
        ])
    }
}
