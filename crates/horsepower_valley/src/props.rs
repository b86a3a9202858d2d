//! The meshes of trees, rocks and grass.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Mesh, direction_at};
use crate::noise::{CellRng, smoothstep, value_noise};
use crate::scatter::{Prop, PropKind};
use crate::{TO_SUN, ground_color, terrain};

const BARK: Vec3 = Vec3::new(0.085, 0.055, 0.035);
const LEAF: Vec3 = Vec3::new(0.07, 0.17, 0.03);
const LEAF_TURNING: Vec3 = Vec3::new(0.30, 0.24, 0.035);
const NEEDLES: Vec3 = Vec3::new(0.025, 0.085, 0.04);
const STONE: Vec3 = Vec3::new(0.23, 0.215, 0.2);

/// A prop's level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PropLod {
    Near,
    Middle,
    Far,
}

impl Prop {
    pub(crate) fn add_to(self, mesh: &mut Mesh, lod: PropLod) {
        if lod == PropLod::Near {
            return self.add_facets_to(mesh, lod);
        }
        let mut faceted = Mesh::default();
        self.add_facets_to(&mut faceted, lod);
        mesh.add_smoothed(&faceted);
    }

    fn add_facets_to(mut self, mesh: &mut Mesh, lod: PropLod) {
        let foot = terrain::on_ground(self.at);
        match self.kind {
            PropKind::Broadleaf => self.broadleaf(mesh, foot, lod),
            PropKind::Conifer => self.conifer(mesh, foot, lod),
            PropKind::Rock if lod == PropLod::Far => {}
            PropKind::Rock => {
                let color = STONE * self.rng.range(0.8, 1.2);
                let centre = foot + Vec3::Y * 0.15 * self.radius_m;
                self.rough_sphere(mesh, centre, self.radius_m, color, lod);
            }
        }
    }

    /// Paints the prop's shadow onto the ground, for scenes without shadow maps.
    pub(crate) fn add_shadow_to(&self, mesh: &mut Mesh, spacing_m: f32) {
        const SPOKES: u32 = 8;
        const SHADE: Vec3 = Vec3::new(0.22, 0.3, 0.42);
        let (length_m, width_m) = match self.kind {
            PropKind::Rock => (1.9 * self.radius_m, 1.3 * self.radius_m),
            _ => (10.0 * self.radius_m, 4.6 * self.radius_m),
        };
        let away = -TO_SUN.xz().normalize();
        let centre = self.at + away * length_m * 0.65;
        let mut corner = |at: Vec2, tint: Vec3| {
            // Lifted, so that the coarser terrain mesh does not cover it.
            let position = terrain::on_ground(at) + Vec3::Y * 0.012 * spacing_m;
            let color = ground_color::sample(at, spacing_m) * tint;
            mesh.vertex(position, terrain::normal(at, spacing_m), color)
        };
        let first = corner(centre, SHADE);
        for spoke in 0..SPOKES {
            let offset = direction_at(spoke as f32 / SPOKES as f32) * Vec2::new(length_m, width_m);
            corner(centre + away.rotate(offset), SHADE.lerp(Vec3::ONE, 0.85));
        }
        mesh.fan(first);
    }

    fn broadleaf(&mut self, mesh: &mut Mesh, foot: Vec3, lod: PropLod) {
        let size = self.radius_m;
        let color = LEAF.lerp(LEAF_TURNING, self.rng.next_f32().powi(3));
        let crown = foot + Vec3::Y * 5.6 * size;
        if lod == PropLod::Far {
            return self.rough_sphere(mesh, crown - Vec3::Y * 1.6 * size, 4.6 * size, color, lod);
        }
        let trunk = [(0.55 * size, -0.4), (0.26 * size, 4.5 * size)];
        mesh.lathe(foot, &trunk, 4, || Vec3::ZERO, |_| BARK);
        self.rough_sphere(mesh, crown + Vec3::Y * size, 3.2 * size, color, lod);
        let boughs = if lod == PropLod::Near { 4 } else { 2 };
        let turn = self.rng.next_f32();
        for bough in 0..boughs {
            let way = direction_at(turn + bough as f32 / boughs as f32) * 2.4 * size;
            let centre = crown + Vec3::new(way.x, self.rng.range(-1.2, 0.2) * size, way.y);
            let radius_m = self.rng.range(1.9, 2.6) * size;
            let color = color * self.rng.range(0.75, 1.1);
            self.rough_sphere(mesh, centre, radius_m, color, lod);
        }
    }

    fn conifer(&mut self, mesh: &mut Mesh, foot: Vec3, lod: PropLod) {
        let (tiers, sides) = match lod {
            PropLod::Near => (4, 7),
            PropLod::Middle => (2, 5),
            PropLod::Far => (1, 4),
        };
        let size = self.radius_m;
        let color = NEEDLES * self.rng.range(0.75, 1.35);
        let height_m = self.rng.range(11.0, 16.0) * size;
        let lowest_m = if lod == PropLod::Far { -1.0 } else { 1.9 };
        if lod != PropLod::Far {
            mesh.lathe(
                foot,
                &[(0.5 * size, -0.5), (0.0, 6.0)],
                3,
                || Vec3::ZERO,
                |_| BARK,
            );
        }
        for tier in 0..tiers {
            let share = tier as f32 / tiers as f32;
            let skirt_m = lowest_m + 0.8 * share * height_m;
            let tip_m = (skirt_m + 1.7 * height_m / tiers as f32).min(height_m);
            let cone = [(3.7 * size * (1.0 - 0.75 * share), skirt_m), (0.0, tip_m)];
            let color = color * (0.85 + 0.5 * share);
            mesh.lathe(foot, &cone, sides, || roughness(&mut self.rng), |_| color);
        }
    }

    /// A rough ball, darker underneath.
    fn rough_sphere(
        &mut self,
        mesh: &mut Mesh,
        centre: Vec3,
        radius_m: f32,
        color: Vec3,
        lod: PropLod,
    ) {
        let (profile, sides): (&[(f32, f32)], u32) = match lod {
            PropLod::Near => (
                &[
                    (0.0, -0.7),
                    (0.8, -0.45),
                    (1.0, 0.05),
                    (0.68, 0.58),
                    (0.0, 0.82),
                ],
                7,
            ),
            PropLod::Middle => (&[(0.0, -0.7), (0.98, -0.3), (0.8, 0.45), (0.0, 0.82)], 5),
            PropLod::Far => (&[(0.0, -0.9), (1.0, -0.2), (0.78, 0.55), (0.0, 0.85)], 4),
        };
        let profile: Vec<_> = profile
            .iter()
            .map(|(r, y)| (r * radius_m, y * radius_m))
            .collect();
        let shade = |at: Vec3| color * (0.9 + 0.45 * (at.y - centre.y) / radius_m);
        mesh.lathe(centre, &profile, sides, || roughness(&mut self.rng), shade);
    }
}

fn roughness(rng: &mut CellRng) -> Vec3 {
    (Vec3::new(rng.next_f32(), rng.next_f32(), rng.next_f32()) - 0.5) * 0.28
}

/// A tuft of grass, sometimes with a flower. It uses the ground's normal, so that it blends in.
pub(crate) fn add_tuft(mesh: &mut Mesh, at: Vec2, spacing_m: f32, rng: &mut CellRng) {
    const PETALS: [Vec3; 3] = [
        Vec3::new(0.85, 0.82, 0.7),
        Vec3::new(0.9, 0.6, 0.05),
        Vec3::new(0.42, 0.25, 0.7),
    ];
    const BLADES: u32 = 3;
    let shore_m = terrain::shore_distance_m(at);
    if shore_m < 0.0 {
        return;
    }
    let foot = terrain::on_ground(at) - Vec3::Y * 0.03;
    let normal = terrain::normal(at, spacing_m);
    let color = ground_color::sample(at, spacing_m);
    let reeds = 1.0 + 2.0 * smoothstep(3.0, 1.0, shore_m);
    let height_m = rng.range(0.2, 0.42) * reeds;
    let flowering = rng.next_f32() < 0.7 * smoothstep(0.15, 0.7, value_noise(at, 9.0, 40));
    let turn = rng.next_f32();
    for blade in 0..BLADES {
        let way = direction_at(turn + blade as f32 / BLADES as f32);
        let outward = Vec3::new(way.x, 0.0, way.y);
        let across = Vec3::Y.cross(outward) * 0.045;
        let root = foot + outward * 0.05;
        let tip = root + (Vec3::Y + outward * rng.range(0.2, 0.6)) * height_m * rng.range(0.7, 1.0);
        let [left, right, top] = [
            mesh.vertex(root - across, normal, color * 0.62),
            mesh.vertex(root + across, normal, color * 0.62),
            mesh.vertex(tip, normal, color * Vec3::new(1.55, 1.4, 1.3)),
        ];
        // Both sides.
        mesh.indices.extend([left, right, top, right, left, top]);
        if flowering && blade == 0 {
            let petals = PETALS[((value_noise(at, 23.0, 41) + 1.0) * 1.49) as usize];
            let up = (Vec3::Y + outward).normalize() * 0.045;
            let [a, b, c, d] =
                [-up, across, up, -across].map(|to| mesh.vertex(tip + to, normal, petals));
            mesh.quad([a, b, c, d]);
            mesh.quad([d, c, b, a]);
        }
    }
}
