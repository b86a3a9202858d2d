//! The shapes of trees, rocks and grass.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Mesh, around};
use crate::noise::{Dice, ramp, swell};
use crate::scatter::{Kind, Prop};
use crate::{TO_SUN, paint, relief};

const BARK: Vec3 = Vec3::new(0.085, 0.055, 0.035);
const LEAF: Vec3 = Vec3::new(0.07, 0.17, 0.03);
const LEAF_TURNING: Vec3 = Vec3::new(0.30, 0.24, 0.035);
const NEEDLES: Vec3 = Vec3::new(0.025, 0.085, 0.04);
const STONE: Vec3 = Vec3::new(0.23, 0.215, 0.2);

/// How finely a prop is modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fineness {
    Near,
    Middle,
    Far,
}

impl Prop {
    pub(crate) fn add_to(self, mesh: &mut Mesh, fineness: Fineness) {
        if fineness == Fineness::Near {
            return self.add_facets_to(mesh, fineness);
        }
        let mut faceted = Mesh::default();
        self.add_facets_to(&mut faceted, fineness);
        mesh.add_smoothed(&faceted);
    }

    fn add_facets_to(mut self, mesh: &mut Mesh, fineness: Fineness) {
        let foot = relief::on_ground(self.at);
        match self.kind {
            Kind::Broadleaf => self.broadleaf(mesh, foot, fineness),
            Kind::Conifer => self.conifer(mesh, foot, fineness),
            Kind::Rock if fineness == Fineness::Far => {}
            Kind::Rock => {
                let color = STONE * self.dice.between(0.8, 1.2);
                let centre = foot + Vec3::Y * 0.15 * self.radius_m;
                self.lump(mesh, centre, self.radius_m, color, fineness);
            }
        }
    }

    /// Paints the prop's shadow onto the ground, for scenes without shadow maps.
    pub(crate) fn add_shadow_to(&self, mesh: &mut Mesh, spacing_m: f32) {
        const SPOKES: u32 = 8;
        const SHADE: Vec3 = Vec3::new(0.22, 0.3, 0.42);
        let (length_m, width_m) = match self.kind {
            Kind::Rock => (1.9 * self.radius_m, 1.3 * self.radius_m),
            _ => (10.0 * self.radius_m, 4.6 * self.radius_m),
        };
        let away = -TO_SUN.xz().normalize();
        let centre = self.at + away * length_m * 0.65;
        let mut corner = |at: Vec2, tint: Vec3| {
            // Lifted clear of the coarser surface that is drawn.
            let position = relief::on_ground(at) + Vec3::Y * 0.012 * spacing_m;
            let color = paint::ground(at, spacing_m) * tint;
            mesh.vertex(position, relief::normal(at, spacing_m), color)
        };
        let first = corner(centre, SHADE);
        for spoke in 0..SPOKES {
            let offset = around(spoke as f32 / SPOKES as f32) * Vec2::new(length_m, width_m);
            corner(centre + away.rotate(offset), SHADE.lerp(Vec3::ONE, 0.85));
        }
        mesh.fan(first);
    }

    fn broadleaf(&mut self, mesh: &mut Mesh, foot: Vec3, fineness: Fineness) {
        let size = self.radius_m;
        let color = LEAF.lerp(LEAF_TURNING, self.dice.roll().powi(3));
        let heart = foot + Vec3::Y * 5.6 * size;
        if fineness == Fineness::Far {
            return self.lump(
                mesh,
                heart - Vec3::Y * 1.6 * size,
                4.6 * size,
                color,
                fineness,
            );
        }
        let trunk = [(0.55 * size, -0.4), (0.26 * size, 4.5 * size)];
        mesh.lathe(foot, &trunk, 4, || Vec3::ZERO, |_| BARK);
        self.lump(mesh, heart + Vec3::Y * size, 3.2 * size, color, fineness);
        let boughs = if fineness == Fineness::Near { 4 } else { 2 };
        let turn = self.dice.roll();
        for bough in 0..boughs {
            let way = around(turn + bough as f32 / boughs as f32) * 2.4 * size;
            let centre = heart + Vec3::new(way.x, self.dice.between(-1.2, 0.2) * size, way.y);
            let radius_m = self.dice.between(1.9, 2.6) * size;
            let color = color * self.dice.between(0.75, 1.1);
            self.lump(mesh, centre, radius_m, color, fineness);
        }
    }

    fn conifer(&mut self, mesh: &mut Mesh, foot: Vec3, fineness: Fineness) {
        let (tiers, sides) = match fineness {
            Fineness::Near => (4, 7),
            Fineness::Middle => (2, 5),
            Fineness::Far => (1, 4),
        };
        let size = self.radius_m;
        let color = NEEDLES * self.dice.between(0.75, 1.35);
        let height_m = self.dice.between(11.0, 16.0) * size;
        let lowest_m = if fineness == Fineness::Far { -1.0 } else { 1.9 };
        if fineness != Fineness::Far {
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
            mesh.lathe(foot, &cone, sides, || roughness(&mut self.dice), |_| color);
        }
    }

    /// A rough ball, darker underneath.
    fn lump(
        &mut self,
        mesh: &mut Mesh,
        centre: Vec3,
        radius_m: f32,
        color: Vec3,
        fineness: Fineness,
    ) {
        let (profile, sides): (&[(f32, f32)], u32) = match fineness {
            Fineness::Near => (
                &[
                    (0.0, -0.7),
                    (0.8, -0.45),
                    (1.0, 0.05),
                    (0.68, 0.58),
                    (0.0, 0.82),
                ],
                7,
            ),
            Fineness::Middle => (&[(0.0, -0.7), (0.98, -0.3), (0.8, 0.45), (0.0, 0.82)], 5),
            Fineness::Far => (&[(0.0, -0.9), (1.0, -0.2), (0.78, 0.55), (0.0, 0.85)], 4),
        };
        let profile: Vec<_> = profile
            .iter()
            .map(|(r, y)| (r * radius_m, y * radius_m))
            .collect();
        let shade = |at: Vec3| color * (0.9 + 0.45 * (at.y - centre.y) / radius_m);
        mesh.lathe(centre, &profile, sides, || roughness(&mut self.dice), shade);
    }
}

fn roughness(dice: &mut Dice) -> Vec3 {
    (Vec3::new(dice.roll(), dice.roll(), dice.roll()) - 0.5) * 0.28
}

/// A tuft of grass, in flower here and there. It is lit like the ground, so that it blends in.
pub(crate) fn add_tuft(mesh: &mut Mesh, at: Vec2, spacing_m: f32, dice: &mut Dice) {
    const PETALS: [Vec3; 3] = [
        Vec3::new(0.85, 0.82, 0.7),
        Vec3::new(0.9, 0.6, 0.05),
        Vec3::new(0.42, 0.25, 0.7),
    ];
    const BLADES: u32 = 3;
    let shore_m = relief::shore_distance_m(at);
    if shore_m < 0.0 {
        return;
    }
    let foot = relief::on_ground(at) - Vec3::Y * 0.03;
    let normal = relief::normal(at, spacing_m);
    let color = paint::ground(at, spacing_m);
    let reeds = 1.0 + 2.0 * ramp(3.0, 1.0, shore_m);
    let height_m = dice.between(0.2, 0.42) * reeds;
    let flowering = dice.roll() < 0.7 * ramp(0.15, 0.7, swell(at, 9.0, 40));
    let turn = dice.roll();
    for blade in 0..BLADES {
        let way = around(turn + blade as f32 / BLADES as f32);
        let outward = Vec3::new(way.x, 0.0, way.y);
        let across = Vec3::Y.cross(outward) * 0.045;
        let root = foot + outward * 0.05;
        let tip =
            root + (Vec3::Y + outward * dice.between(0.2, 0.6)) * height_m * dice.between(0.7, 1.0);
        let [left, right, top] = [
            mesh.vertex(root - across, normal, color * 0.62),
            mesh.vertex(root + across, normal, color * 0.62),
            mesh.vertex(tip, normal, color * Vec3::new(1.55, 1.4, 1.3)),
        ];
        // Both sides.
        mesh.indices.extend([left, right, top, right, left, top]);
        if flowering && blade == 0 {
            let petals = PETALS[((swell(at, 23.0, 41) + 1.0) * 1.49) as usize];
            let up = (Vec3::Y + outward).normalize() * 0.045;
            let [a, b, c, d] =
                [-up, across, up, -across].map(|to| mesh.vertex(tip + to, normal, petals));
            mesh.quad([a, b, c, d]);
            mesh.quad([d, c, b, a]);
        }
    }
}
