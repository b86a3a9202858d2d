//! The packed output that the GPU reads: pairs of signed 16-bit numbers, with lanes innermost.
//!
//! | Item | Words, low half first |
//! |---|---|
//! | Vertex | (x, y), (normal x, normal y), (z, normal z) |
//! | Joint | (x, y) of each of the four columns, then z of columns (0, 1) and of (2, 3) |

use glam::{Affine3A, Mat4, Vec3};

pub(crate) const VERTEX_WORDS: usize = 3;
pub(crate) const JOINT_WORDS: usize = 6;

/// The most steps in a coordinate, a translation, or the difference of two translations.
pub(crate) const RANGE_STEPS: f32 = i16::MAX as f32;
/// The most steps in a matrix's axis: just under half the range, so that differences fit.
pub(crate) const LINEAR_STEPS: f32 = 16380.0;

/// WGSL functions that read what [`Posed`](crate::Posed) writes, from an `array<u32>` named
/// `crowd_words` that the including shader declares.
///
/// ```wgsl
/// fn unpack_vertex(block_start: u32, lanes: u32, lane: u32, vertex: u32, scale: f32) -> Unpacked
/// fn unpack_joint(block_start: u32, lanes: u32, lane: u32, joint: u32, scale: f32) -> mat4x3<f32>
/// ```
///
/// `scale` is [`BakedModel::unpack_scale`](crate::BakedModel::unpack_scale). `Unpacked` has a
/// `position` in metres and a `normal` that is not normalised.
pub const UNPACK_WGSL: &str = include_str!("unpack.wgsl");

/// Rounds and saturates.
#[inline]
pub(crate) fn pair(low: f32, high: f32) -> u32 {
    let half = |value: f32| u32::from(((value + 0.5f32.copysign(value)) as i16).cast_unsigned());
    half(low) | half(high) << 16
}

#[inline]
pub(crate) fn pack_vertex(position: Vec3, normal: Vec3, scale: f32) -> [u32; VERTEX_WORDS] {
    let (position, normal) = (position / scale, normal.normalize_or_zero() * LINEAR_STEPS);
    [
        pair(position.x, position.y),
        pair(normal.x, normal.y),
        pair(position.z, normal.z),
    ]
}

pub(crate) fn pack_joint(matrix: &Mat4, scale: f32) -> [u32; JOINT_WORDS] {
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| matrix.col(column) / scale);
    [
        pair(a.x, a.y),
        pair(b.x, b.y),
        pair(c.x, c.y),
        pair(d.x, d.y),
        pair(a.z, b.z),
        pair(c.z, d.z),
    ]
}

fn halves<const WORDS: usize>(
    block: &[u32],
    lanes: usize,
    lane: usize,
    item: usize,
) -> [[f32; 2]; WORDS] {
    std::array::from_fn(|word| {
        let word = block[(item * WORDS + word) * lanes + lane];
        [word as i16, (word >> 16) as i16].map(f32::from)
    })
}

/// One animal's position in metres and unit normal, from a block that
/// [`Posed::skin`](crate::Posed::skin) wrote. Panics if the block has no such vertex.
pub fn unpack_vertex(
    block: &[u32],
    lanes: usize,
    lane: usize,
    vertex: usize,
    scale: f32,
) -> (Vec3, Vec3) {
    let [[x, y], [normal_x, normal_y], [z, normal_z]] = halves(block, lanes, lane, vertex);
    (
        Vec3::new(x, y, z) * scale,
        Vec3::new(normal_x, normal_y, normal_z).normalize_or_zero(),
    )
}

/// One animal's joint matrix, from a block that [`Posed::matrices`](crate::Posed::matrices) wrote.
/// Panics if the block has no such joint.
pub fn unpack_joint(
    block: &[u32],
    lanes: usize,
    lane: usize,
    joint: usize,
    scale: f32,
) -> Affine3A {
    let [[ax, ay], [bx, by], [cx, cy], [dx, dy], [az, bz], [cz, dz]] =
        halves(block, lanes, lane, joint);
    let steps = [ax, ay, az, bx, by, bz, cx, cy, cz, dx, dy, dz];
    Affine3A::from_cols_array(&steps.map(|steps| steps * scale))
}
