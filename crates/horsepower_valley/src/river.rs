//! The meshes of a game level's river: its water, its banks, and the stakes that mark its ford.

use glam::{FloatExt, Vec2, Vec3};
use horsepower_game::River;
use horsepower_herd::Land;

use crate::mesh::{Mesh, direction_at};
use crate::noise::{smoothstep, value_noise};
use crate::water::bed_color;
use crate::{ground_color, terrain};

const MUD: Vec3 = Vec3::new(0.2, 0.15, 0.085);
const GRAVEL: Vec3 = Vec3::new(0.4, 0.33, 0.2);
const STAKE: Vec3 = Vec3::new(0.85, 0.82, 0.75);
const STAKE_TOP: Vec3 = Vec3::new(0.9, 0.1, 0.03);

/// The banks float this high, so that the coarser terrain mesh does not cover them.
const LIFT_M: f32 = 0.07;
const STEP_M: f32 = 0.8;
const BANK_M: f32 = 1.8;
const DEPTH_M: f32 = 1.5;
/// The bed shows through this.
const FORD_DEPTH_M: f32 = 0.26;

pub(crate) fn add_water(mesh: &mut Mesh, river: River) {
    let shares = [1.0, 0.9, 0.75, 0.55, 0.3, 0.0];
    add_rings(mesh, river, shares, |share, spine, edge| {
        let at = spine.lerp(edge, share);
        let deepness = smoothstep(1.0, -2.0, river.clearance(at).distance_m);
        let shoals = 1.0 + 0.45 * value_noise(at, 1.7, 91);
        let depth_m = (FORD_DEPTH_M * shoals).lerp(DEPTH_M, deepness);
        (at, 2.0 * LIFT_M, bed_color(depth_m * (1.0 - share * share)))
    });
}

pub(crate) fn add_banks(mesh: &mut Mesh, river: River) {
    add_rings(mesh, river, [1.0, 0.55, 0.2, -0.1], |share, spine, edge| {
        let width_m = BANK_M * (1.0 + 0.5 * value_noise(edge, 2.5, 92));
        let at = edge + (edge - spine).normalize() * share * width_m;
        let color = MUD
            .lerp(GRAVEL, smoothstep(0.0, 0.5, share))
            .lerp(ground_color::sample(at, 2.0), smoothstep(0.55, 1.0, share));
        (at, LIFT_M * 1.0.lerp(0.4, share.max(0.0)), color)
    });
}

/// A stake on each bank, at each end of the shallows.
pub(crate) fn add_stakes(mesh: &mut Mesh, river: River) {
    let ford = river.ford();
    let along = (ford.end - ford.start).normalize() * River::HALF_WIDTH_M;
    for end in [ford.start + along, ford.end - along] {
        for side in [-1.15, 1.15] {
            let foot = terrain::on_ground(end + along.perp() * side);
            let joint = |height_m: f32, color| (foot + Vec3::Y * height_m, 0.14, color);
            mesh.limb(&[
                joint(0.0, STAKE),
                joint(1.9, STAKE),
                joint(1.92, STAKE_TOP),
                joint(2.5, STAKE_TOP),
            ]);
        }
    }
}

/// Joins rings of vertices round the river, from the outermost in. `vertex` takes a ring's value,
/// a point of the course and the water's edge beside it, and gives a place, a lift and a colour.
fn add_rings<const RINGS: usize>(
    mesh: &mut Mesh,
    river: River,
    rings: [f32; RINGS],
    vertex: impl Fn(f32, Vec2, Vec2) -> (Vec2, f32, Vec3),
) {
    let mut course = smooth_course(river);
    let mut outline = one_bank(&course);
    course.reverse();
    outline.extend(one_bank(&course));
    outline.push(outline[0]);
    let first = mesh.next_index();
    for ring in rings {
        for &(spine, outward) in &outline {
            let wobble_m = 0.5 * value_noise(spine + outward * River::HALF_WIDTH_M, 4.0, 90);
            let edge = spine + outward * (River::HALF_WIDTH_M + wobble_m);
            let (at, lift_m, color) = vertex(ring, spine, edge);
            let position = terrain::on_ground(at) + Vec3::Y * lift_m;
            mesh.vertex(position, terrain::normal(at, 2.0), color);
        }
    }
    mesh.grid(first, outline.len() as u32, RINGS as u32);
}

/// The course in short steps, with its bends rounded so that no bank folds over itself.
fn smooth_course(river: River) -> Vec<Vec2> {
    const SMOOTHING_PASSES: u32 = 24;
    let corners: Vec<Vec2> = river.course().collect();
    let steps = corners.array_windows().flat_map(|&[start, end]| {
        let count = (start.distance(end) / STEP_M).ceil();
        (0..count as u32).map(move |step| start.lerp(end, step as f32 / count))
    });
    let mut points: Vec<Vec2> = steps.chain(corners.last().copied()).collect();
    for _ in 0..SMOOTHING_PASSES {
        for index in 1..points.len() - 1 {
            points[index] = points[index].midpoint(points[index - 1].midpoint(points[index + 1]));
        }
    }
    points
}

/// Points of the course and the way out from each, along one bank and then round the far end.
fn one_bank(course: &[Vec2]) -> Vec<(Vec2, Vec2)> {
    const END_STEPS: u32 = 12;
    let mut bank: Vec<_> = course
        .array_windows()
        .map(|&[here, next]| (here, (next - here).normalize().perp()))
        .collect();
    let (end, outward) = (course[course.len() - 1], bank[bank.len() - 1].1);
    let turns = (0..END_STEPS).map(|step| 0.5 * step as f32 / END_STEPS as f32);
    bank.extend(turns.map(|turns| (end, outward.rotate(direction_at(turns)))));
    bank
}
