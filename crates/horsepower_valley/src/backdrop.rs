//! The meshes that do not depend on the camera: sky, mountains and lakes.

use std::f32::consts::FRAC_PI_2;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Mesh, direction_at};
use crate::noise::{CellRng, smoothstep, value_noise};
use crate::terrain::{BOWL_SLOPE, LAKES, Lake, floor_height};
use crate::{HAZE, TO_SUN};

const ZENITH: Vec3 = Vec3::new(0.11, 0.27, 0.62);
const LOW_SKY: Vec3 = Vec3::new(0.36, 0.55, 0.8);
const GLOW: Vec3 = Vec3::new(1.0, 0.8, 0.55);

/// The sky begins at this elevation, a little under the bowl's rim.
const HORIZON_RAD: f32 = 0.72 * BOWL_SLOPE;

/// The sky's colour in a direction.
fn sky_color(way: Vec3) -> Vec3 {
    let sunward = way.dot(TO_SUN);
    let height = way.y - HORIZON_RAD;
    HAZE.lerp(GLOW, 0.7 * smoothstep(-0.02, 0.06, height))
        .lerp(LOW_SKY, smoothstep(0.03, 0.18, height))
        .lerp(ZENITH, smoothstep(0.12, 0.6, height))
        .lerp(GLOW, 0.85 * smoothstep(0.55, 1.0, sunward).powi(3))
}

/// `elevation` is in radians above the horizon.
fn sky_direction(turns: f32, elevation: f32) -> Vec3 {
    let elevation = (HORIZON_RAD + elevation).min(FRAC_PI_2);
    let way = direction_at(turns) * elevation.cos();
    Vec3::new(way.x, elevation.sin(), way.y)
}

/// The sky as a dome of unit radius about the eye, with its sun and clouds just inside it. Draw it
/// unlit. It is open below the horizon, where the background should be [`HAZE`].
pub fn sky() -> Mesh {
    const COLUMNS: u32 = 36;
    const ELEVATIONS: [f32; 13] = [
        -0.02, 0.03, 0.06, 0.1, 0.14, 0.19, 0.25, 0.33, 0.43, 0.56, 0.75, 1.1, 1.57,
    ];
    let mut mesh = Mesh::default();
    for elevation in ELEVATIONS {
        for column in 0..=COLUMNS {
            let way = sky_direction(-(column as f32) / COLUMNS as f32, elevation);
            mesh.vertex(way, -way, sky_color(way));
        }
    }
    mesh.grid(0, COLUMNS + 1, ELEVATIONS.len() as u32);

    add_glow(
        &mut mesh,
        TO_SUN * 0.96,
        Vec2::splat(0.05),
        Vec3::new(3.0, 2.6, 1.9),
    );
    let mut rng = CellRng::at(IVec2::ZERO, 60);
    for cloud in 0..34 {
        let turns = (cloud as f32 + rng.next_f32()) / 34.0;
        let elevation = 0.15 + 0.4 * rng.next_f32().powi(2);
        let size =
            Vec2::new(rng.range(0.08, 0.17), rng.range(0.008, 0.016)) * (0.6 + 2.0 * elevation);
        let way = sky_direction(turns, elevation);
        let color = sky_color(way).lerp(Vec3::new(1.0, 0.9, 0.8), 0.85);
        add_glow(&mut mesh, way * (0.95 - 0.002 * cloud as f32), size, color);
    }
    mesh
}

/// An oval of `color` that fades to the sky's colour at its rim, so it needs no alpha blending.
fn add_glow(mesh: &mut Mesh, centre: Vec3, half_size: Vec2, color: Vec3) {
    const SPOKES: u32 = 12;
    let right = centre.cross(Vec3::Y).normalize();
    let up = right.cross(centre).normalize();
    let first = mesh.vertex(centre, Vec3::Y, color);
    for spoke in 0..SPOKES {
        let offset = direction_at(-(spoke as f32) / SPOKES as f32) * half_size;
        let way = (centre + right * offset.x + up * offset.y).normalize();
        mesh.vertex(way * centre.length(), Vec3::Y, sky_color(way));
    }
    mesh.fan(first);
}

/// A ring of snowy peaks beyond the largest herd's rim.
pub fn mountains() -> Mesh {
    const COLUMNS: u32 = 200;
    /// Each row's distance from the origin, and its share of the full height.
    const ROWS: [(f32, f32); 5] = [
        (12e3, 0.0),
        (13.2e3, 0.45),
        (14.2e3, 0.66),
        (15.1e3, 0.84),
        (16e3, 1.0),
    ];
    const ROCK: Vec3 = Vec3::new(0.1, 0.115, 0.17);
    const SNOW: Vec3 = Vec3::new(0.85, 0.85, 0.9);

    let corner = |column: u32, row: usize| {
        let (distance_m, share) = ROWS[row];
        let mut rng = CellRng::at(IVec2::new((column % COLUMNS) as i32, row as i32), 61);
        let turns = (column as f32 + rng.range(-0.35, 0.35)) / COLUMNS as f32;
        let at = direction_at(-turns) * (distance_m + rng.range(-330.0, 330.0));
        let ridges = 1.0 - value_noise(at, 2300.0, 62).abs();
        let peak_m =
            520.0 + 850.0 * ridges + 450.0 * value_noise(at, 5200.0, 63) + rng.range(-120.0, 120.0);
        Vec3::new(at.x, floor_height(at) + share * peak_m, at.y)
    };
    let mut mesh = Mesh::default();
    for column in 0..COLUMNS {
        for row in 1..ROWS.len() {
            let (a, b) = (corner(column, row - 1), corner(column + 1, row - 1));
            let (c, d) = (corner(column + 1, row), corner(column, row));
            for facet in [[a, b, c], [a, c, d]] {
                let middle = facet.iter().sum::<Vec3>() / 3.0;
                let snow_line_m =
                    floor_height(middle.xz()) + 800.0 + 200.0 * value_noise(middle.xz(), 500.0, 64);
                mesh.facet(facet, if middle.y > snow_line_m { SNOW } else { ROCK });
            }
        }
    }
    mesh
}

/// The surfaces of the lakes. They extend under the banks, so the terrain forms the shoreline.
pub fn lakes() -> Mesh {
    let mut mesh = Mesh::default();
    for lake in &LAKES {
        let centre = Vec3::new(lake.centre.x, lake.level_m(), lake.centre.y);
        add_water(&mut mesh, centre, lake.radius_m * (1.05 + Lake::WOBBLE));
    }
    mesh
}

/// A disc of water: deep blue in the middle, and paler over the shallows.
fn add_water(mesh: &mut Mesh, centre: Vec3, radius_m: f32) {
    const SPOKES: u32 = 24;
    let first = mesh.vertex(centre, Vec3::Y, Vec3::new(0.03, 0.13, 0.25));
    for spoke in 0..SPOKES {
        let way = direction_at(spoke as f32 / SPOKES as f32) * radius_m;
        mesh.vertex(
            centre + Vec3::new(way.x, 0.0, way.y),
            Vec3::Y,
            Vec3::new(0.12, 0.3, 0.33),
        );
    }
    mesh.fan(first);
}
