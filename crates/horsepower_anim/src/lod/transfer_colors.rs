//! Bakes a mesh's colours and textures into the vertex colours of a coarser mesh.

use glam::{Vec2, Vec3, Vec4};

use crate::vertex::Mesh;
use crate::{Texture, Vertex};

/// The most pairs of a sample and a vertex that are compared.
const COMPARISONS: usize = 20_000_000;
/// Where a triangle is sampled, as its corners' weights.
const SAMPLES: [[f32; 3]; 3] = [[4.0, 1.0, 1.0], [1.0, 4.0, 1.0], [1.0, 1.0, 4.0]];
/// A vertex that faces away from a sample counts as this many times as far from it, so that one leg
/// does not take the colour of the next.
const FACING_AWAY_PENALTY: f32 = 2.0;

/// The colour of a third of a triangle.
struct ColorSample {
    position: Vec3,
    normal: Vec3,
    area: f32,
    color: Vec4,
    coat: Vec4,
}

pub(super) struct ColorSamples {
    samples: Vec<ColorSample>,
}

impl ColorSamples {
    pub fn new(mesh: &Mesh, textures: &[Texture]) -> Self {
        let mut samples = Vec::new();
        let triangles = mesh.triangles();
        for &triangle in triangles
            .iter()
            .step_by(triangles.len().div_ceil(20_000).max(1))
        {
            let corners = mesh.corners(triangle);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            let (normal, area) = (b - a).cross(c - a).normalize_and_length();
            for weights in SAMPLES {
                let mix = |value: fn(&Vertex) -> Vec4| -> Vec4 {
                    corners
                        .iter()
                        .zip(weights)
                        .map(|(corner, weight)| value(corner) * weight / 6.0)
                        .sum()
                };
                let uv = mix(|v| Vec2::from(v.uv).extend(0.0).extend(0.0));
                samples.push(ColorSample {
                    position: mix(|v| Vec3::from(v.position).extend(0.0)).truncate(),
                    normal,
                    area,
                    color: mix(|v| v.color.into())
                        * texel(textures, corners[0].layer, [uv.x, uv.y]),
                    coat: mix(|v| v.coat.into()),
                });
            }
        }
        Self { samples }
    }

    /// Gives each vertex the mean colour of the surface that is nearest to it, and no texture.
    pub fn transfer_to(&self, vertices: &mut [Vertex], textures: &[Texture]) {
        let mut sums = vec![(0.0, Vec4::ZERO, Vec4::ZERO); vertices.len()];
        let places: Vec<(Vec3, Vec3)> = vertices
            .iter()
            .map(|v| (v.position.into(), v.normal.into()))
            .collect();
        let step = (self.samples.len().saturating_mul(vertices.len()))
            .div_ceil(COMPARISONS)
            .max(1);
        for sample in self.samples.iter().step_by(step) {
            let distances = places.iter().map(|&(position, normal)| {
                let penalty = if normal.dot(sample.normal) < 0.0 {
                    FACING_AWAY_PENALTY
                } else {
                    1.0
                };
                position.distance_squared(sample.position) * penalty * penalty
            });
            if let Some((nearest, _)) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
                let (area, color, coat) = &mut sums[nearest];
                *area += sample.area;
                *color += sample.color * sample.area;
                *coat += sample.coat * sample.area;
            }
        }
        for (vertex, (area, color, coat)) in vertices.iter_mut().zip(sums) {
            if f32::is_normal(area) {
                (vertex.color, vertex.coat) = ((color / area).into(), (coat / area).into());
            } else {
                let own = Vec4::from(vertex.color) * texel(textures, vertex.layer, vertex.uv);
                vertex.color = own.into();
            }
            (vertex.layer, vertex.uv) = (Vertex::NO_LAYER, [0.0; 2]);
        }
    }
}

/// A texture's linear colour, or white where there is none or it is cut away.
fn texel(textures: &[Texture], layer: u32, uv: [f32; 2]) -> Vec4 {
    let color = textures
        .get(layer as usize)
        .and_then(|texture| texture.sample(uv));
    color.map_or(Vec4::ONE, |color| color.extend(1.0))
}
