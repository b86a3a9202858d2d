//! The meshes of a game level: fences, pen, gate and obstacles.

use glam::{IVec2, Vec2, Vec3};
use horsepower_game::{Level, Obstacle, ObstacleKind, Rect, Segment};

use crate::mesh::{Mesh, direction_at};
use crate::noise::CellRng;
use crate::props::PropLod;
use crate::scatter::{Prop, PropKind};
use crate::terrain;

const WOOD: Vec3 = Vec3::new(0.5, 0.42, 0.32);
const FLAG: Vec3 = Vec3::new(0.9, 0.1, 0.03);
const STRAW: Vec3 = Vec3::new(0.55, 0.42, 0.13);
const SAND: Vec3 = Vec3::new(0.42, 0.34, 0.19);
const DEEP: Vec3 = Vec3::new(0.03, 0.13, 0.25);
const SHALLOW: Vec3 = Vec3::new(0.12, 0.3, 0.33);

const POST_SPACING_M: f32 = 3.0;
const RAIL_HEIGHTS_M: [f32; 2] = [0.6, 1.15];

/// Ground decals float this high, so that the coarser terrain mesh does not cover them.
const LIFT_M: f32 = 0.09;

/// The mesh of everything in a level but its water. Draw it double-sided.
pub fn paddock(level: &Level) -> Mesh {
    let mut mesh = Mesh::default();
    add_bedding(&mut mesh, level.pen);
    for fence in level.fences() {
        add_fence(&mut mesh, fence);
    }
    for post in [level.gate.start, level.gate.end] {
        add_flagpole(&mut mesh, post);
    }
    for &Obstacle {
        kind,
        centre,
        radius_m,
    } in level.obstacles
    {
        let rng = CellRng::at(centre.as_ivec2(), 70);
        let prop = |kind, radius_m| Prop {
            kind,
            at: centre,
            radius_m,
            rng,
        };
        match kind {
            ObstacleKind::Pond => add_disc(&mut mesh, centre, radius_m + 0.7, LIFT_M, [SAND; 2]),
            ObstacleKind::Rock => prop(PropKind::Rock, radius_m).add_to(&mut mesh, PropLod::Near),
            // A small crown, which hides little of the game.
            ObstacleKind::Tree => {
                prop(PropKind::Broadleaf, 0.6 * radius_m).add_to(&mut mesh, PropLod::Near)
            }
        }
    }
    mesh
}

/// The water of a level's ponds; it is empty if there are none.
pub fn ponds(level: &Level) -> Mesh {
    let mut mesh = Mesh::default();
    for pond in level
        .obstacles
        .iter()
        .filter(|obstacle| obstacle.kind == ObstacleKind::Pond)
    {
        add_disc(
            &mut mesh,
            pond.centre,
            pond.radius_m,
            1.6 * LIFT_M,
            [DEEP, SHALLOW],
        );
    }
    mesh
}

/// A disc that follows the ground, shaded from its middle to its rim.
fn add_disc(mesh: &mut Mesh, centre: Vec2, radius_m: f32, lift_m: f32, [middle, rim]: [Vec3; 2]) {
    const SPOKES: u32 = 24;
    const RINGS: u32 = 4;
    let first = mesh.next_index();
    for ring in (0..=RINGS).rev() {
        let share = ring as f32 / RINGS as f32;
        for spoke in 0..=SPOKES {
            let at = centre + direction_at(spoke as f32 / SPOKES as f32) * radius_m * share;
            mesh.vertex(
                terrain::on_ground(at) + Vec3::Y * lift_m,
                Vec3::Y,
                middle.lerp(rim, share * share),
            );
        }
    }
    mesh.grid(first, SPOKES + 1, RINGS + 1);
}

fn add_bedding(mesh: &mut Mesh, pen: Rect) {
    const SQUARES: u32 = 8;
    let first = mesh.next_index();
    let mut rng = CellRng::at(IVec2::ZERO, 71);
    for row in (0..=SQUARES).rev() {
        for column in 0..=SQUARES {
            let at = pen.min
                + (pen.max - pen.min) * Vec2::new(column as f32, row as f32) / SQUARES as f32;
            let color = STRAW * rng.range(0.85, 1.1);
            mesh.vertex(
                terrain::on_ground(at) + Vec3::Y * LIFT_M,
                terrain::normal(at, 2.0),
                color,
            );
        }
    }
    mesh.grid(first, SQUARES + 1, SQUARES + 1);
}

fn add_fence(mesh: &mut Mesh, Segment { start, end }: Segment) {
    let spans = (start.distance(end) / POST_SPACING_M).ceil().max(1.0);
    let foot = |post: u32| terrain::on_ground(start.lerp(end, post as f32 / spans));
    for post in 0..spans as u32 {
        let (here, next) = (foot(post), foot(post + 1));
        mesh.beam(here - Vec3::Y * 0.2, here + Vec3::Y * 1.4, 0.11, WOOD * 0.6);
        for height_m in RAIL_HEIGHTS_M {
            mesh.beam(
                here + Vec3::Y * height_m,
                next + Vec3::Y * height_m,
                0.07,
                WOOD,
            );
        }
    }
}

fn add_flagpole(mesh: &mut Mesh, at: Vec2) {
    let foot = terrain::on_ground(at);
    let top = foot + Vec3::Y * 4.6;
    mesh.beam(foot - Vec3::Y * 0.2, top, 0.13, WOOD * 1.4);
    mesh.facet(
        [top, top - Vec3::Y * 1.2, top + Vec3::new(2.0, -0.6, 0.5)],
        FLAG,
    );
}

#[cfg(test)]
mod tests {
    use glam::Vec3Swizzles;

    use super::*;

    #[test]
    fn every_level_lies_on_dry_ground_within_its_field() {
        for level in Level::ALL {
            let mesh = paddock(&level);
            assert!(!mesh.indices.is_empty());
            for position in mesh.positions {
                assert!(
                    position.xz().abs().cmple(level.half_size_m + 3.0).all(),
                    "{}",
                    level.name
                );
                assert!(terrain::shore_distance_m(position.xz()) > 0.0);
            }
        }
    }
}
