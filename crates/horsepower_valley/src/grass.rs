//! The meshes of grass, reeds and flowers. They use the ground's normal, so that they blend in.

use glam::{Vec2, Vec3};

use crate::mesh::{Mesh, outward_at};
use crate::noise::{CellRng, smoothstep, value_noise};
use crate::{ground_color, terrain};

/// The petals and the middle of a daisy, a buttercup and a poppy.
const BLOSSOMS: [[Vec3; 2]; 3] = [
    [Vec3::new(0.85, 0.85, 0.8), Vec3::new(0.9, 0.5, 0.02)],
    [Vec3::new(0.9, 0.62, 0.03), Vec3::new(0.45, 0.2, 0.01)],
    [Vec3::new(0.8, 0.06, 0.025), Vec3::new(0.02, 0.01, 0.01)],
];
const LUPIN: Vec3 = Vec3::new(0.22, 0.13, 0.62);

/// A tuft of grass, sometimes with a flower.
pub(crate) fn add_tuft(mesh: &mut Mesh, at: Vec2, spacing_m: f32, rng: &mut CellRng) {
    const BLADES: u32 = 3;
    let shore_m = terrain::shore_distance_m(at);
    let is_reed = shore_m < 1.5 && value_noise(at, 6.0, 42) > 0.1;
    if shore_m < if is_reed { -1.0 } else { 3.5 } {
        return;
    }
    let foot = terrain::on_ground(at) - Vec3::Y * 0.03;
    let normal = terrain::normal(at, spacing_m);
    let color = if is_reed {
        ground_color::FAR_MEADOW
    } else {
        ground_color::sample(at, spacing_m)
    };
    let height_m = rng.range(0.2, 0.4)
        * if is_reed {
            3.5
        } else {
            1.0 + 0.3 * value_noise(at, 3.0, 43)
        };
    let flowering = rng.next_f32() < 0.01 + 0.3 * smoothstep(0.2, 0.75, value_noise(at, 7.0, 40));
    let turn = rng.next_f32();
    for blade in 0..BLADES {
        let outward = outward_at(turn + blade as f32 / BLADES as f32);
        let across = Vec3::Y.cross(outward) * 0.035;
        let root = foot + outward * 0.05;
        let tip = root + (Vec3::Y + outward * rng.range(0.2, 0.6)) * height_m * rng.range(0.7, 1.0);
        let colors = [
            color * 0.72,
            color * 0.72,
            color * Vec3::new(1.5, 1.38, 1.25),
        ];
        mesh.two_sided([root - across, root + across, tip], normal, colors);
        if flowering && blade == 0 && !is_reed {
            // Each kind grows in drifts, which mingle at their edges.
            let kind = 2.0 + 2.2 * value_noise(at, 15.0, 41) + rng.range(-0.7, 0.7);
            match (kind as usize).checked_sub(1) {
                None => add_lupin(mesh, tip, normal),
                Some(kind) => add_blossom(
                    mesh,
                    tip,
                    (normal + 0.7 * outward).normalize(),
                    normal,
                    BLOSSOMS[kind.min(2)],
                ),
            }
        }
    }
}

/// Five petals in a shallow cup that opens toward `facing`.
fn add_blossom(
    mesh: &mut Mesh,
    centre: Vec3,
    facing: Vec3,
    normal: Vec3,
    [petal, middle]: [Vec3; 2],
) {
    const PETALS: u32 = 5;
    const RADIUS_M: f32 = 0.05;
    let (right, up) = facing.any_orthonormal_pair();
    let first = mesh.vertex(centre, normal, middle);
    for index in 0..PETALS {
        for (turn, reach) in [(0.0, 0.36), (0.27, 1.0), (0.73, 1.0)] {
            let way =
                Vec2::from_angle((index as f32 + turn) / PETALS as f32 * std::f32::consts::TAU);
            let offset = (right * way.x + up * way.y + 0.3 * facing) * reach * RADIUS_M;
            mesh.vertex(centre + offset, normal, petal);
        }
    }
    mesh.fan(first);
}

/// A spike of florets, paler toward its tip.
fn add_lupin(mesh: &mut Mesh, foot: Vec3, normal: Vec3) {
    const PROFILE_M: [(f32, f32); 5] = [
        (0.0, -0.06),
        (0.04, -0.01),
        (0.018, 0.04),
        (0.028, 0.08),
        (0.0, 0.19),
    ];
    mesh.tube(
        5,
        3,
        |ring| ring % 4 == 0,
        |ring, way| {
            let (radius_m, height_m) = PROFILE_M[ring as usize];
            [
                foot + way * radius_m + Vec3::Y * height_m,
                normal,
                LUPIN + 0.06 * ring as f32,
            ]
        },
    );
}
