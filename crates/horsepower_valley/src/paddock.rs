//! The meshes of a game level: fences, pen, gate and obstacles.

use glam::{Vec2, Vec3, Vec3Swizzles};
use horsepower_game::{Level, Obstacle, ObstacleKind, Rect, Segment};

use crate::mesh::Mesh;
use crate::noise::{CellRng, smoothstep, value_noise};
use crate::props::PropLod;
use crate::scatter::{Prop, PropKind};
use crate::water::{Water, bed_color};
use crate::{river, terrain};

const WOOD: Vec3 = Vec3::new(0.5, 0.42, 0.32);
const FLAG: Vec3 = Vec3::new(0.9, 0.1, 0.03);
const GATE: Vec3 = Vec3::new(0.62, 0.08, 0.03);
const STRAW: Vec3 = Vec3::new(0.5, 0.38, 0.12);
const TRODDEN: Vec3 = Vec3::new(0.27, 0.18, 0.08);

const POST_SPACING_M: f32 = 3.0;
const RAIL_HEIGHTS_M: [f32; 2] = [0.6, 1.15];

/// Ground decals float this high, so that the coarser terrain mesh does not cover them.
const LIFT_M: f32 = 0.09;

/// The mesh of everything in a level but its water and the leaves of its gate.
pub fn paddock(level: &Level) -> Mesh {
    let mut mesh = Mesh::default();
    add_bedding(&mut mesh, level.pen, level.gate);
    for fence in level.fences() {
        add_fence(&mut mesh, fence);
    }
    for post in [level.gate.start, level.gate.end] {
        add_flagpole(&mut mesh, post);
    }
    if let Some(river) = level.river() {
        river::add_banks(&mut mesh, river);
        river::add_stakes(&mut mesh, river);
    }
    for obstacle in level.obstacles {
        let prop = |kind, radius_m| Prop {
            kind,
            at: obstacle.centre,
            radius_m,
            rng: CellRng::at(obstacle.centre.as_ivec2(), 70),
        };
        match obstacle.kind {
            ObstacleKind::Pond => add_shore(&mut mesh, obstacle, level),
            ObstacleKind::Rock => {
                prop(PropKind::Rock, obstacle.radius_m).add_to(&mut mesh, PropLod::Near)
            }
            // A small crown, which hides little of the game.
            ObstacleKind::Tree => {
                prop(PropKind::Broadleaf, 0.6 * obstacle.radius_m).add_to(&mut mesh, PropLod::Near)
            }
        }
    }
    mesh
}

/// The water of a level's ponds and its river; it is empty if there is none.
pub fn ponds(level: &Level) -> Mesh {
    let mut mesh = Mesh::default();
    for (rank, pond) in ponds_of(level).enumerate() {
        let (first, water) = (
            mesh.positions.len(),
            Water::pond(pond.centre, pond.radius_m),
        );
        water.add_surface_to(&mut mesh);
        // Ponds that overlap make one, so each is as deep as the other there, and lies above it.
        for (position, color) in mesh.positions.iter_mut().zip(&mut mesh.colors).skip(first) {
            let own = deepness(pond, position.xz());
            let deepest = ponds_of(level).map(|pond| deepness(pond, position.xz()));
            let deepest = deepest.fold(0.0, f32::max);
            if deepest > own.max(0.0) {
                *color = bed_color(water.depth_m * deepest);
            }
            position.y += 0.02 * rank as f32;
        }
    }
    if let Some(river) = level.river() {
        river::add_water(&mut mesh, river);
    }
    mesh
}

/// One of the two leaves of a gate that shuts. It runs along +Z from its hinge at the origin.
pub fn gate_leaf(length_m: f32) -> Mesh {
    const BARS_M: [f32; 4] = [0.35, 0.75, 1.15, 1.55];
    let mut mesh = Mesh::default();
    let at = |along_m, height_m| Vec3::new(0.0, height_m, along_m);
    let [lowest_m, .., highest_m] = BARS_M;
    for height_m in BARS_M {
        mesh.beam(at(0.0, height_m), at(length_m, height_m), 0.1, GATE);
    }
    mesh.beam(at(0.0, lowest_m), at(length_m, highest_m), 0.09, GATE);
    mesh.beam(at(length_m, 0.2), at(length_m, 1.7), 0.12, GATE);
    mesh
}

fn ponds_of(level: &Level) -> impl Iterator<Item = &Obstacle> {
    (level.obstacles.iter()).filter(|obstacle| obstacle.kind == ObstacleKind::Pond)
}

/// 1 in the middle of a pond, 0 at its edge, and negative outside it.
fn deepness(pond: &Obstacle, at: Vec2) -> f32 {
    1.0 - at.distance_squared(pond.centre) / (pond.radius_m * pond.radius_m)
}

/// A pond's shore, but for the part that is in another pond.
fn add_shore(mesh: &mut Mesh, pond: &Obstacle, level: &Level) {
    let first = mesh.indices.len();
    Water::pond(pond.centre, pond.radius_m).add_shore_to(mesh);
    let added = mesh.indices.split_off(first);
    let is_dry = |&corner: &u32| {
        let at = mesh.positions[corner as usize].xz();
        ponds_of(level).all(|other| other == pond || deepness(other, at) < 0.1)
    };
    let triangles = added.chunks(3).filter(|corners| corners.iter().any(is_dry));
    mesh.indices.extend(triangles.flatten());
}

/// Straw, trodden into the earth in patches and at the gate.
fn add_bedding(mesh: &mut Mesh, pen: Rect, gate: Segment) {
    const SQUARE_M: f32 = 1.0;
    let first = mesh.next_index();
    let squares = ((pen.max - pen.min) / SQUARE_M).ceil();
    let (columns, rows) = squares.as_uvec2().into();
    for row in (0..=rows).rev() {
        for column in 0..=columns {
            let at = pen.min + (pen.max - pen.min) * Vec2::new(column as f32, row as f32) / squares;
            let wear = 0.6 * value_noise(at, 3.5, 71)
                + 0.4 * value_noise(at, 1.2, 72)
                + smoothstep(8.0, 2.0, at.distance(gate.middle()));
            mesh.vertex(
                terrain::on_ground(at) + Vec3::Y * LIFT_M,
                terrain::normal(at, 2.0),
                STRAW.lerp(TRODDEN, smoothstep(-0.3, 1.0, wear)),
            );
        }
    }
    mesh.grid(first, columns + 1, rows + 1);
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
    mesh.two_sided(
        [top, top - Vec3::Y * 1.2, top + Vec3::new(2.0, -0.6, 0.5)],
        Vec3::Y,
        [FLAG; 3],
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_lies_on_dry_ground_within_its_field() {
        for level in Level::all() {
            let mesh = paddock(level);
            assert!(!mesh.indices.is_empty());
            for position in mesh.positions.into_iter().chain(ponds(level).positions) {
                assert!(
                    position.xz().abs().cmple(level.half_size_m + 3.5).all(),
                    "{}: {position}",
                    level.name
                );
                assert!(terrain::shore_distance_m(position.xz()) > 0.0);
            }
        }
    }

    #[test]
    fn all_water_faces_up() {
        for level in Level::all() {
            let mesh = ponds(level);
            for &corners in mesh.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
                assert!((b - a).cross(c - a).y > -1e-3, "{}: {a}", level.name);
            }
        }
    }
}
