//! Triangles that an alpha mask cuts holes in, such as cards of hair.
//!
//! The finer levels keep them, with their textures. The coarser ones, which the far field draws
//! without textures, have solid slivers of the same colour and area in their place.

use glam::{Vec2, Vec3, Vec4};
use meshopt::SimplifyOptions;

use crate::vertex::Mesh;
use crate::{Texture, Vertex};

/// Samples of a mask, over the whole mesh and for one triangle.
const ALL_SAMPLES: usize = 4_000_000;
const MAX_SAMPLES: usize = 256;
/// A triangle that is covered this far is drawn whole by the coarser levels.
const SOLID_COVERAGE: f32 = 0.9;
/// A sliver that stands for others grows by at most this factor each way.
const MAX_GROWTH: f32 = 6.0;

struct Card {
    triangle: [u32; 3],
    /// The share that is not cut away, and its mean linear colour.
    coverage: f32,
    color: Vec3,
}

pub(super) struct CutOuts {
    mesh: Mesh,
    cards: Vec<Card>,
}

/// Drops the triangles whose vertices or material are transparent, unless that is all of them.
pub(crate) fn without_invisible(mesh: Mesh) -> Mesh {
    let is_visible = |triangle: &&[u32; 3]| {
        let corners = triangle.iter().map(|&index| mesh.surfaces[index as usize]);
        corners.filter(|surface| surface.is_transparent).count() < 2
    };
    let visible: Vec<u32> = mesh
        .triangles()
        .iter()
        .filter(is_visible)
        .flatten()
        .copied()
        .collect();
    if visible.is_empty() || visible.len() == mesh.indices.len() {
        return mesh;
    }
    mesh.subset(&visible)
}

impl CutOuts {
    /// Splits a mesh into its solid triangles and its cut-outs.
    pub fn split(full: &Mesh, textures: &[Texture]) -> (Mesh, Self) {
        let samples = (ALL_SAMPLES / full.triangles().len().max(1)).clamp(1, MAX_SAMPLES);
        let (mut solid, mut cut, mut found) = (Vec::new(), Vec::new(), Vec::new());
        for &triangle in full.triangles() {
            let corners = full.corners(triangle);
            let mask = textures
                .get(corners[0].layer as usize)
                .filter(|t| t.alpha_cutoff.is_some());
            match mask.map(|mask| covered(corners, mask, samples)) {
                Some((coverage, color)) if coverage < SOLID_COVERAGE => {
                    if coverage > 0.0 {
                        cut.extend(triangle);
                        found.push((coverage, color));
                    }
                }
                _ => solid.extend(triangle),
            }
        }
        let mesh = full.subset(&cut);
        let cards = (mesh.triangles().iter().zip(found))
            .map(|(&triangle, (coverage, color))| Card {
                triangle,
                coverage,
                color,
            })
            .collect();
        (full.subset(&solid), Self { mesh, cards })
    }

    pub fn triangle_count(&self) -> usize {
        self.cards.len()
    }

    /// The cut-outs with their textures, simplified as far as `error_m` allows.
    pub fn textured(&self, error_m: f32) -> Mesh {
        if self.cards.is_empty() {
            return Mesh::default();
        }
        let positions: Vec<_> = self.mesh.vertices.iter().map(|v| v.position).collect();
        let options = SimplifyOptions::ErrorAbsolute;
        let indices =
            meshopt::simplify_decoder(&self.mesh.indices, &positions, 0, error_m, options, None);
        self.mesh.subset(&indices)
    }

    /// At most `count` solid triangles. Each covers the area of the cut-outs that it stands for.
    pub fn slivers(&self, count: usize) -> Mesh {
        let area_of = |card: &Card| card.coverage * self.mesh.area_normal(card.triangle).length();
        let area_each = self.cards.iter().map(area_of).sum::<f32>() / count as f32;
        let (mut slivers, mut owed) = (Mesh::default(), 0.0);
        for (index, card) in self.cards.iter().enumerate() {
            owed += area_of(card);
            let room = count - slivers.triangles().len();
            if room > 0 && (owed >= area_each || self.cards.len() - index <= room) {
                let share = std::mem::take(&mut owed) / area_of(card) * card.coverage;
                slivers.append(&self.sliver(card, share));
            }
        }
        slivers
    }

    /// A card's triangle with `share` times its area. It keeps its length while it can, as hair does.
    fn sliver(&self, card: &Card, share: f32) -> Mesh {
        let corners = self.mesh.corners(card.triangle);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        let edges = [b - a, c - b, a - c].into_iter();
        let longest = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let (centre, axis) = (
            (a + b + c) / 3.0,
            longest.unwrap_or_default().normalize_or_zero(),
        );
        let lengthening = if share > 1.0 {
            share.sqrt().min(MAX_GROWTH)
        } else {
            1.0
        };
        let widening = (share / lengthening).min(MAX_GROWTH);
        let vertices = corners.map(|corner| {
            let offset = Vec3::from(corner.position) - centre;
            let along = offset.project_onto_normalized(axis);
            Vertex {
                position: (centre + lengthening * along + widening * (offset - along)).into(),
                color: (Vec4::from(corner.color) * card.color.extend(1.0)).into(),
                layer: Vertex::NO_LAYER,
                uv: [0.0; 2],
                ..*corner
            }
        });
        Mesh {
            vertices: vertices.into(),
            surfaces: card.triangle.map(|i| self.mesh.surfaces[i as usize]).into(),
            indices: vec![0, 1, 2],
        }
    }
}

/// The share of a triangle that its mask keeps, and that share's mean colour.
fn covered(corners: [&Vertex; 3], mask: &Texture, samples: usize) -> (f32, Vec3) {
    /// Multiples of this cover a square evenly, and line up with no pattern of strands.
    const STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    let [a, b, c] = corners.map(|corner| Vec2::from(corner.uv));
    let colors = (0..samples).filter_map(|sample| {
        let at = (0.3 + sample as f32 * STEP).fract();
        let at = if at.x + at.y > 1.0 { 1.0 - at } else { at };
        mask.sample((a + at.x * (b - a) + at.y * (c - a)).into())
    });
    let sum: Vec4 = colors.map(|color| color.extend(1.0)).sum();
    (sum.w / samples as f32, sum.truncate() / sum.w.max(1.0))
}
