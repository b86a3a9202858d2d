//! Rejects triangles, with one animal in each lane, and queues the rest.
//!
//! Most triangles face away or lie between samples. Packing the others together lets the next step
//! fill its lanes with triangles that may be seen.

use fearless_simd::prelude::*;
use horsepower_anim::MAX_LANES;

use crate::Mesh;
use crate::project::VERTEX_FIELDS;

/// Small enough to stay in the first-level cache.
const CAPACITY: usize = 256;

/// A wider or taller triangle belongs to no far animal, and could take very long.
const MAX_SPAN: f32 = 256.0;

/// The fields of a queued triangle: x and y of each corner, and these three.
pub(crate) const DEPTH_SUM: usize = 6;
pub(crate) const LIGHT_SUM: usize = 7;
pub(crate) const ALBEDO_INDEX: usize = 8;
const FIELDS: usize = 9;

/// Triangles that face the camera and whose bounds hold a sample, field by field.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct TriangleQueue {
    fields: [[u32; CAPACITY + MAX_LANES]; FIELDS],
    pub len: usize,
}

impl Default for TriangleQueue {
    fn default() -> Self {
        Self {
            fields: [[0; CAPACITY + MAX_LANES]; FIELDS],
            len: 0,
        }
    }
}

impl TriangleQueue {
    /// Queues `mesh`'s triangles from `first` until it is full. Returns the first that is left.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        mesh: &Mesh,
        first: usize,
        projected: &[u32],
        first_albedos: S::u32s,
    ) -> usize {
        let lanes = S::u32s::LEN;
        let (mut len, mut next) = (0, first);
        while len <= CAPACITY
            && let Some(&[a, b, c]) = mesh.triangles.get(next)
        {
            let a = Corner::load(simd, projected, a);
            let b = Corner::load(simd, projected, b);
            let c = Corner::load(simd, projected, c);
            let is_facing = ((c.x - a.x) * (b.y - a.y)).simd_gt((b.x - a.x) * (c.y - a.y));
            let is_kept =
                is_facing & spans_a_sample::<S>(a.x, b.x, c.x) & spans_a_sample::<S>(a.y, b.y, c.y);
            let fields = [
                a.x.to_bits(),
                a.y.to_bits(),
                b.x.to_bits(),
                b.y.to_bits(),
                c.x.to_bits(),
                c.y.to_bits(),
                (a.depth_m + b.depth_m + c.depth_m).to_bits(),
                a.light + b.light + c.light,
                first_albedos + next as u32,
            ];
            for (queue, field) in self.fields.iter_mut().zip(fields) {
                field
                    .compress(is_kept)
                    .store_slice(&mut queue[len..len + lanes]);
            }
            len += is_kept.to_bitmask().count_ones() as usize;
            next += 1;
        }
        self.len = len;
        next
    }

    /// One field of the triangles from `first`. Lanes past the queue's end hold anything.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, field: usize, first: usize) -> S::u32s {
        S::u32s::from_slice(simd, &self.fields[field][first..first + S::u32s::LEN])
    }
}

struct Corner<S: Simd> {
    x: S::f32s,
    y: S::f32s,
    depth_m: S::f32s,
    light: S::u32s,
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn load(simd: S, projected: &[u32], vertex: u32) -> Self {
        let lanes = S::u32s::LEN;
        let words = &projected[vertex as usize * VERTEX_FIELDS * lanes..][..VERTEX_FIELDS * lanes];
        Self {
            x: S::f32s::from_bits(S::u32s::from_slice(simd, &words[..lanes])),
            y: S::f32s::from_bits(S::u32s::from_slice(simd, &words[lanes..2 * lanes])),
            depth_m: S::f32s::from_bits(S::u32s::from_slice(simd, &words[2 * lanes..3 * lanes])),
            light: S::u32s::from_slice(simd, &words[3 * lanes..]),
        }
    }
}

#[inline(always)]
fn spans_a_sample<S: Simd>(a: S::f32s, b: S::f32s, c: S::f32s) -> S::mask32s {
    let span = a.max(b).max(c) - a.min(b).min(c).ceil();
    // The bits of a negative number or a NaN are larger than any positive number's.
    span.to_bits().simd_lt(MAX_SPAN.to_bits())
}
