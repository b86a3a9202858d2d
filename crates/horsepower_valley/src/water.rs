//! The meshes of still water that lies on the ground: ponds and fords, with their shores.

use glam::{FloatExt, IVec2, Vec2, Vec3};

use crate::mesh::{Mesh, direction_at};
use crate::noise::{CellRng, smoothstep, value_noise};
use crate::{ground_color, terrain};

const WET_SAND: Vec3 = Vec3::new(0.2, 0.15, 0.085);
const DRY_SAND: Vec3 = Vec3::new(0.4, 0.33, 0.2);
const SHALLOWS: Vec3 = Vec3::new(0.05, 0.13, 0.1);
const DEPTHS: Vec3 = Vec3::new(0.004, 0.04, 0.075);
const PEBBLE: Vec3 = Vec3::new(0.3, 0.28, 0.25);
const REED: Vec3 = Vec3::new(0.13, 0.2, 0.04);

/// The shore floats this high, so that the coarser terrain mesh does not cover it.
const LIFT_M: f32 = 0.07;
/// The spacing of the points along the water's edge.
const STEP_M: f32 = 0.8;
/// How far bays and headlands stray from the stated edge.
const WOBBLE_M: f32 = 0.55;

/// The colour of a bed under this much water. Water takes the red out first, so the red that is
/// left tells a shader how shallow it is.
pub(crate) fn bed_color(depth_m: f32) -> Vec3 {
    WET_SAND
        .lerp(SHALLOWS, smoothstep(0.0, 0.45, depth_m))
        .lerp(DEPTHS, smoothstep(0.3, 1.4, depth_m))
}

/// The water within `radius_m` of a line. It is a round pond if the line has no length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Water {
    pub(crate) start: Vec2,
    pub(crate) end: Vec2,
    pub(crate) radius_m: f32,
    /// In the middle. The bed shows through less than half a metre, as at a ford.
    pub(crate) depth_m: f32,
}

impl Water {
    pub(crate) fn pond(centre: Vec2, radius_m: f32) -> Self {
        Self {
            start: centre,
            end: centre,
            radius_m,
            depth_m: 1.5,
        }
    }

    /// Adds the surface, to a mesh that is drawn as water.
    pub(crate) fn add_surface_to(self, mesh: &mut Mesh) {
        let shares = [1.0, 0.92, 0.8, 0.6, 0.3, 0.0];
        self.add_rings(mesh, shares, |share, edge| {
            let at = edge.spine.lerp(edge.at, share);
            let color = bed_color(self.depth_m * (1.0 - share * share));
            (terrain::on_ground(at) + Vec3::Y * 2.0 * LIFT_M, color)
        });
    }

    /// Adds the sand, pebbles and reeds around it, to a mesh that is drawn as land.
    pub(crate) fn add_shore_to(self, mesh: &mut Mesh) {
        self.add_rings(mesh, [1.7, 0.9, 0.35, -0.1], |beyond_m, edge| {
            let width = 1.0 + 0.6 * value_noise(edge.at, 2.5, 81);
            let at = edge.at + edge.outward * beyond_m * width;
            let color = WET_SAND
                .lerp(DRY_SAND, smoothstep(0.1, 0.8, beyond_m))
                .lerp(
                    ground_color::sample(at, 2.0),
                    smoothstep(0.9, 1.7, beyond_m),
                );
            let lift_m = LIFT_M * 0.4.lerp(1.0, smoothstep(1.7, 0.9, beyond_m));
            (terrain::on_ground(at) + Vec3::Y * lift_m, color)
        });
        let mut rng = CellRng::at(IVec2::ZERO, 82);
        for edge in self.edge() {
            let foot = terrain::on_ground(edge.at + edge.outward * rng.range(-0.3, 0.6));
            let is_deep = self.depth_m > 0.5;
            if is_deep && value_noise(edge.at, 3.5, 83) > 0.25 {
                add_reeds(mesh, foot, &mut rng);
            } else if rng.next_f32() < 0.4 {
                let (size_m, color) = (rng.range(0.15, 0.4), PEBBLE * rng.range(0.6, 1.2));
                let profile = [(size_m, 0.0), (0.7 * size_m, 0.1 + 0.5 * size_m)];
                let top = [(0.0, 0.1 + 0.65 * size_m)];
                let profile = [&profile[..], &top].concat();
                mesh.lathe(foot, &profile, 5, || Vec3::ZERO, |_| color);
            }
        }
    }

    /// Joins rings of vertices, from the outermost in.
    fn add_rings<const RINGS: usize>(
        self,
        mesh: &mut Mesh,
        rings: [f32; RINGS],
        vertex: impl Fn(f32, EdgePoint) -> (Vec3, Vec3),
    ) {
        let (first, edge) = (mesh.next_index(), self.edge());
        for ring in rings {
            for &point in edge.iter().chain(edge.first()) {
                let (position, color) = vertex(ring, point);
                mesh.vertex(position, terrain::normal(point.at, 2.0), color);
            }
        }
        mesh.grid(first, edge.len() as u32 + 1, RINGS as u32);
    }

    /// Points round the edge, counter-clockwise seen from above.
    fn edge(self) -> Vec<EdgePoint> {
        let along = (self.end - self.start).normalize_or(Vec2::X);
        let side_steps = (self.start.distance(self.end) / STEP_M) as u32;
        let cap_steps = ((std::f32::consts::PI * self.radius_m / STEP_M) as u32).max(6);
        let half = |from: Vec2, to: Vec2, along: Vec2| {
            let outward = move |turns: f32| along.rotate(direction_at(turns - 0.25));
            let side = (0..side_steps)
                .map(move |step| (from.lerp(to, step as f32 / side_steps as f32), outward(0.0)));
            side.chain(
                (0..cap_steps).map(move |step| (to, outward(0.5 * step as f32 / cap_steps as f32))),
            )
        };
        half(self.start, self.end, along)
            .chain(half(self.end, self.start, -along))
            .map(|(spine, outward)| {
                let plain = spine + outward * self.radius_m;
                let wobble = value_noise(plain, 4.0, 80) + 0.35 * value_noise(plain, 1.5, 84);
                EdgePoint {
                    spine,
                    at: plain + outward * wobble * WOBBLE_M.min(0.2 * self.radius_m),
                    outward,
                }
            })
            .collect()
    }
}

#[derive(Clone, Copy)]
struct EdgePoint {
    /// The nearest point of the water's middle line.
    spine: Vec2,
    at: Vec2,
    outward: Vec2,
}

fn add_reeds(mesh: &mut Mesh, foot: Vec3, rng: &mut CellRng) {
    for _ in 0..7 {
        let way = direction_at(rng.next_f32());
        let outward = Vec3::new(way.x, 0.0, way.y);
        let (root, across) = (foot + outward * 0.25, Vec3::Y.cross(outward) * 0.05);
        let tip = root + (Vec3::Y + outward * rng.range(0.05, 0.35)) * rng.range(0.8, 1.5);
        mesh.two_sided(
            [root - across, root + across, tip],
            Vec3::Y,
            [0.5, 0.5, 1.7].map(|light| REED * light),
        );
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;
    use horsepower_herd::Clearance;

    use super::*;

    #[test]
    fn water_faces_up_and_keeps_to_its_stated_edge() {
        let pond = Water::pond(Vec2::new(5.0, -3.0), 6.0);
        let ford = Water {
            end: Vec2::new(-20.0, 9.0),
            radius_m: 3.0,
            ..pond
        };
        for water in [pond, ford] {
            let mut mesh = Mesh::default();
            water.add_surface_to(&mut mesh);
            for &corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
                assert!((b - a).cross(c - a).y > -1e-4);
                let end = water.end + 1e-3;
                let beyond = Clearance::from_segment(a.xz(), water.start, end, water.radius_m);
                assert!(beyond.distance_m < 1.4 * WOBBLE_M);
            }
        }
    }
}
