//! The parts that trees are made of: limbs, clumps of leaves, and tiers of needles.

use std::f32::consts::PI;

use glam::Vec3;

use super::lod::PropLod;
use crate::mesh::{Mesh, outward_at};
use crate::noise::{CellRng, smoothstep};

/// An ellipsoid with a vertical axis.
#[derive(Clone, Copy)]
pub(super) struct Ellipsoid {
    pub(super) centre: Vec3,
    pub(super) radius: f32,
    pub(super) half_height: f32,
}

impl Ellipsoid {
    pub(super) fn at(self, way: Vec3) -> Vec3 {
        self.centre + way * self.half_size()
    }

    fn half_size(self) -> Vec3 {
        Vec3::new(self.radius, self.half_height, self.radius)
    }
}

/// Adds one tree to a mesh. Its methods take metres from the foot of a tree of average size.
pub(super) struct TreeBuilder<'a> {
    mesh: &'a mut Mesh,
    foot: Vec3,
    size: f32,
    pub(super) lod: PropLod,
    /// For the tree's shape and colour, which every level of detail shares.
    pub(super) rng: CellRng,
    /// For what differs between levels.
    detail_rng: CellRng,
}

impl<'a> TreeBuilder<'a> {
    pub(super) fn new(
        mesh: &'a mut Mesh,
        foot: Vec3,
        size: f32,
        lod: PropLod,
        rng: CellRng,
    ) -> Self {
        Self {
            mesh,
            foot,
            size,
            lod,
            rng,
            detail_rng: rng,
        }
    }

    /// A tapering trunk or bough through points, each with its radius.
    pub(super) fn limb(&mut self, path: &[(Vec3, f32)], color: Vec3) {
        let ends = [path[0], path[path.len() - 1]];
        let path = match self.lod {
            PropLod::Far => return,
            PropLod::Middle => &ends,
            _ => path,
        };
        self.mesh.tube(
            path.len() as u32,
            self.lod.pick([7, 4, 3, 3]),
            |_| false,
            |ring, way| {
                let (centre, radius) = path[ring as usize];
                [
                    self.foot + (centre + way * radius) * self.size,
                    way,
                    color * self.detail_rng.range(0.7, 1.2),
                ]
            },
        );
    }

    /// A clump of leaves within a `crown`. It is shaded partly as the whole crown is, which makes
    /// clumps read as one soft mass.
    pub(super) fn clump(&mut self, clump: Ellipsoid, crown: Ellipsoid, color: Vec3) {
        let (foot, size, lod, rng) = (self.foot, self.size, self.lod, &mut self.detail_rng);
        let shade = |way: Vec3, at: Vec3| {
            let in_crown = (at - crown.centre) / crown.half_size();
            let light = 0.45 + 0.75 * smoothstep(-0.9, 1.2, 0.6 * in_crown.y + 0.6 * way.y);
            (
                (way + 0.9 * in_crown + 0.35 * Vec3::Y).normalize_or(Vec3::Y),
                color * light,
            )
        };
        // Under leaves, the solid core is smaller and darker.
        let (core, core_light) = lod.pick([(0.72, 0.5), (0.84, 0.8), (1.08, 1.0), (1.15, 1.0)]);
        let (rings, sides) = lod.pick([(5, 6), (4, 5), (4, 5), (4, 3)]);
        let is_pole = |ring| ring % (rings - 1) == 0;
        self.mesh.tube(rings, sides, is_pole, |ring, way| {
            let (sin, cos) = (PI * ring as f32 / (rings - 1) as f32).sin_cos();
            let way = way * sin.abs().sqrt() - Vec3::Y * cos * 0.9;
            let at = clump.at((way + 0.13 * rng.in_cube()) * core);
            let (normal, color) = shade(way, at);
            [
                foot + at * size,
                normal,
                color * core_light * rng.range(0.85, 1.15),
            ]
        });

        let (leaves, leaf_size) = lod.pick([(210, 0.27), (24, 0.66), (0, 0.0), (0, 0.0)]);
        for _ in 0..leaves {
            let way = (rng.in_cube() + 0.15 * Vec3::Y).normalize_or(Vec3::Y);
            let at = clump.at(way * rng.range(0.74, 1.0));
            let (along, across) = (way + 0.8 * rng.in_cube())
                .normalize_or(Vec3::Y)
                .any_orthonormal_pair();
            let corners = [
                along,
                0.75 * across - 0.6 * along,
                -0.75 * across - 0.6 * along,
            ];
            let (normal, color) = shade(way, at);
            self.mesh.two_sided(
                corners.map(|corner| foot + (at + corner * leaf_size) * size),
                (normal + 0.25 * rng.in_cube()).normalize(),
                [1.25, 0.95, 0.95].map(|light| color * light * rng.range(0.85, 1.2)),
            );
        }
    }

    /// A whorl of a spruce: a cone from `skirt` up to `tip`, whose rim is drawn out into boughs.
    pub(super) fn tier(&mut self, skirt: f32, tip: f32, radius: f32, color: Vec3) {
        let (foot, size, rng) = (self.foot, self.size, &mut self.detail_rng);
        let (points, turn) = (self.lod.pick([22, 14, 6, 4]), rng.next_f32());
        let notch = self.lod.pick([0.5, 0.55, 0.85, 1.0]);
        let first = self.mesh.vertex(
            foot + Vec3::Y * tip * size,
            Vec3::Y,
            color * self.lod.pick([0.5, 0.55, 0.8, 1.2]),
        );
        for point in 0..points {
            let way = outward_at(turn + point as f32 / points as f32);
            let (reach, light) = if point % 2 == 0 {
                (rng.range(0.85, 1.15), 1.45)
            } else {
                (notch, notch)
            };
            let height = skirt + (1.0 - reach) * 0.5 * (tip - skirt) + rng.range(-0.2, 0.2);
            let position = foot + (way * radius * reach + Vec3::Y * height) * size;
            self.mesh
                .vertex(position, (way + 0.6 * Vec3::Y).normalize(), color * light);
        }
        let upper_side = self.mesh.indices.len();
        self.mesh.fan(first);
        if self.lod == PropLod::Fine {
            let underside: Vec<u32> = self.mesh.indices[upper_side..]
                .iter()
                .rev()
                .copied()
                .collect();
            self.mesh.indices.extend(underside);
        }
    }
}
