//! A level of detail in the form that the rasteriser reads.

use glam::{Vec2, Vec3};
use horsepower_anim::{BakedModel, Vertex};

/// A shadow is a hexagon, whose corners follow the mesh's vertices. In an oval with a radius of 1
/// round the whole shadow, it covers as much as a body, a neck and legs do.
pub(crate) const SHADOW_CORNERS: [Vec2; 6] = [
    Vec2::new(0.63, 0.0),
    Vec2::new(0.315, -0.546),
    Vec2::new(-0.315, -0.546),
    Vec2::new(-0.63, 0.0),
    Vec2::new(-0.315, 0.546),
    Vec2::new(0.315, 0.546),
];
const SHADOW_TRIANGLES: [[u32; 3]; 4] = [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5]];

/// The body's width as a share of its length, for its shadow.
pub(crate) const BODY_WIDTH: f32 = 0.42;
/// The shadow's middle lies this share of its length from the hooves.
pub(crate) const SHADOW_SHIFT: f32 = 0.45;

/// Stands for a shadow among the albedos.
pub(crate) const SHADOW: u32 = u32::MAX;
/// The largest value of an albedo's channel, which has 10 bits.
pub(crate) const ALBEDO_MAX: u32 = 1023;

/// One level of detail of a model, with one colour for each triangle of each coat.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// The body's, and then the shadow's.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// Without the shadow's corners.
    pub(crate) vertex_count: usize,
    /// For each coat, each triangle's linear colour.
    pub(crate) albedos: Vec<u32>,
    last_coat: u32,
    pub(crate) unpack_scale: f32,
    pub(crate) height_m: f32,
    pub(crate) half_length_m: f32,
}

impl Mesh {
    /// `albedo` gives a vertex's linear colour in each of the `coats`, of which there is at least
    /// one. `half_length_m` sizes the shadow.
    ///
    /// # Panics
    ///
    /// If the model has no such `lod`.
    pub fn new(
        model: &BakedModel,
        lod: usize,
        half_length_m: f32,
        coats: u32,
        albedo: impl Fn(u32, &Vertex) -> Vec3,
    ) -> Self {
        let lod = &model.lods()[lod];
        let fronts = lod.indices().as_chunks().0.iter().copied();
        let body: Vec<[u32; 3]> = fronts.chain(lod.back_faces()).collect();
        let (mut albedos, mut colors) = (Vec::new(), Vec::new());
        let last_coat = coats.saturating_sub(1);
        for coat in 0..=last_coat {
            colors.clear();
            colors.extend(lod.vertices().iter().map(|vertex| albedo(coat, vertex)));
            albedos.extend(body.iter().map(|triangle| {
                let sum: Vec3 = triangle.iter().map(|&index| colors[index as usize]).sum();
                let steps = (sum / 3.0).clamp(Vec3::ZERO, Vec3::ONE) * ALBEDO_MAX as f32;
                let steps = steps.round().as_uvec3();
                steps.x << 20 | steps.y << 10 | steps.z
            }));
            albedos.extend(SHADOW_TRIANGLES.map(|_| SHADOW));
        }
        let vertex_count = lod.vertices().len();
        let shadow = SHADOW_TRIANGLES.map(|corners| corners.map(|n| vertex_count as u32 + n));
        Self {
            triangles: [&body[..], &shadow].concat(),
            vertex_count,
            albedos,
            last_coat,
            unpack_scale: model.unpack_scale(),
            height_m: model.height_m(),
            half_length_m,
        }
    }

    /// The index in `albedos` of a coat's first triangle.
    #[inline(always)]
    pub(crate) fn first_albedo(&self, coat: u32) -> u32 {
        coat.min(self.last_coat) * self.triangles.len() as u32
    }
}
