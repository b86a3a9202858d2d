//! The meshes of boulders.

use glam::Vec3;

use super::lod::PropLod;
use crate::mesh::{Mesh, outward_at};
use crate::noise::{CellRng, smoothstep};

const STONE: Vec3 = Vec3::new(0.19, 0.19, 0.185);
const LICHEN: Vec3 = Vec3::new(0.17, 0.19, 0.1);

/// A boulder, with smaller stones about it.
pub(super) fn add(mesh: &mut Mesh, foot: Vec3, radius_m: f32, lod: PropLod, mut rng: CellRng) {
    if lod == PropLod::Far {
        return;
    }
    add_stone(
        mesh,
        foot,
        radius_m,
        lod.pick([(12, 18), (6, 9), (4, 5), (4, 5)]),
        &mut rng,
    );
    for _ in 0..lod.pick([5, 2, 0, 0]) {
        let foot = foot + outward_at(rng.next_f32()) * radius_m * rng.range(0.7, 0.9);
        add_stone(
            mesh,
            foot,
            radius_m * rng.range(0.15, 0.36),
            (4, 5),
            &mut rng,
        );
    }
}

/// A ball that is cut by random planes, as frost splits stone.
fn add_stone(
    mesh: &mut Mesh,
    foot: Vec3,
    radius_m: f32,
    (rings, sides): (u32, u32),
    rng: &mut CellRng,
) {
    let color = STONE * rng.range(0.8, 1.2);
    let cuts: [(Vec3, f32); 14] = std::array::from_fn(|_| {
        let way = rng.in_cube().normalize_or(Vec3::Y);
        (way.with_y(way.y.abs()), rng.range(0.55, 0.85))
    });
    let mut grain = *rng;
    let mut stone = Mesh::default();
    stone.tube(
        rings,
        sides,
        |ring| ring + 1 == rings,
        |ring, way| {
            let (sin, cos) = (-0.4 + 1.97 * ring as f32 / (rings - 1) as f32).sin_cos();
            let ray = way * cos + Vec3::Y * sin;
            let (mut reach, mut normal) = (1.05, ray);
            for (face, distance) in cuts {
                if face.dot(ray) * reach > distance {
                    (reach, normal) = (distance / face.dot(ray), face);
                }
            }
            let lichen = smoothstep(0.5, 1.3, normal.y + grain.range(-0.5, 0.5));
            let shade = (0.6 + 0.5 * smoothstep(-0.1, 0.5, sin)) * grain.range(0.88, 1.12);
            [
                foot + ray * reach * radius_m,
                normal + 0.2 * ray,
                color.lerp(LICHEN, lichen) * shade,
            ]
        },
    );
    if rings <= 4 {
        return mesh.append(stone);
    }
    // Flat facets keep the edges of a near stone sharp.
    for corners in stone.indices.as_chunks::<3>().0 {
        let corners = corners.map(|corner| corner as usize);
        let color = corners
            .iter()
            .map(|&corner| stone.colors[corner])
            .sum::<Vec3>()
            / 3.0;
        mesh.facet(corners.map(|corner| stone.positions[corner]), color);
    }
}
