//! The sky's dome, and the picture of its clouds.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use crate::lighting::Sunlight;
use crate::mesh::Mesh;
use crate::noise::{CellRng, smoothstep, tiling_noise};
use crate::texture::{HeightMap, Texture};

const SIZE: UVec2 = UVec2::new(2048, 384);
const CLOUDS: u32 = 30;

/// The sky as a dome of unit radius about the eye, coloured for [`Sunlight::FIXED_HOUR`]. Draw it
/// unlit. It is open below the horizon, where the background should be the haze.
pub fn sky() -> Mesh {
    const COLUMNS: u32 = 36;
    /// The sines of the rows' elevations. The lowest is a little under the bowl's rim.
    const HEIGHTS: [f32; 11] = [
        0.2, 0.25, 0.29, 0.32, 0.36, 0.41, 0.47, 0.54, 0.62, 0.8, 0.999_99,
    ];
    /// The seam's two sides stay apart, so that a shader can tell their bearings apart.
    const HALF_TURN_RAD: f32 = std::f32::consts::PI - 2.6e-6;
    let (mut mesh, light) = (Mesh::default(), Sunlight::at(Sunlight::FIXED_HOUR));
    for height in HEIGHTS {
        for column in 0..=COLUMNS {
            let (sin, cos) =
                (HALF_TURN_RAD * (2.0 * column as f32 / COLUMNS as f32 - 1.0)).sin_cos();
            let way = Vec3::new(sin, 0.0, -cos) * (1.0 - height * height).sqrt() + Vec3::Y * height;
            mesh.vertex(way, -way, light.sky(height));
        }
    }
    mesh.grid(0, COLUMNS + 1, HEIGHTS.len() as u32);
    mesh
}

/// Heaps of balls, seen from the side. Lengths are in texels.
struct Heaps {
    /// How far the surface stands toward the eye.
    relief: HeightMap,
    /// How far inside the outline a texel is; negative just outside.
    inside: HeightMap,
    /// From 0 on a cloud's base to 1 well above it.
    openness: HeightMap,
}

impl Heaps {
    /// Noise moves an outline by less than this.
    const FRINGE: f32 = 9.0;

    fn add_cloud(&mut self, base: Vec2, half_width: f32, rng: &mut CellRng) {
        let tower = rng.range(-0.4, 0.4);
        let tallness = rng.range(0.3, 0.62);
        for _ in 0..46 {
            let along = rng.range(-1.0, 1.0);
            let top = tallness
                * half_width
                * (1.0 - along * along)
                * (1.0 - 0.9 * (along - tower).abs()).max(0.2);
            let radius = (0.07 * half_width + 0.3 * top) * rng.range(0.6, 1.15);
            let centre = base + Vec2::new(along * half_width, top * rng.next_f32().powi(2));
            let forward = rng.range(0.0, 0.12) * half_width;
            self.add_ball(centre, radius, forward, (base.y, half_width));
            for _ in 0..5 {
                let way = rng.in_cube().normalize_or(Vec3::Y) * radius * 0.85;
                let small = radius * rng.range(0.25, 0.5);
                self.add_ball(
                    centre + Vec2::new(way.x, way.y.abs()),
                    small,
                    forward + way.z.abs(),
                    (base.y, half_width),
                );
            }
        }
    }

    fn add_ball(
        &mut self,
        centre: Vec2,
        radius: f32,
        forward: f32,
        (base, half_width): (f32, f32),
    ) {
        let [low, high] =
            [-1.0, 1.0].map(|way| (centre + way * (radius + Self::FRINGE)).as_ivec2());
        for y in low.y.max(0)..=high.y.min(SIZE.y as i32 - 1) {
            for x in low.x..=high.x {
                let at = IVec2::new(x, y).as_vec2();
                // Balls are flattened under the base, where the air is too warm for cloud.
                let under = (base - at.y).max(0.0);
                let distance = (at - centre - Vec2::Y * 1.6 * under).length();
                let inside = self.inside.get_mut(x, y);
                *inside = inside.max(radius - distance);
                let bulge = (radius * radius - distance * distance).max(0.0).sqrt();
                let relief = bulge + forward * smoothstep(-4.0, 4.0, radius - distance);
                if relief > self.relief.get(x, y) {
                    *self.relief.get_mut(x, y) = relief;
                    *self.openness.get_mut(x, y) =
                        smoothstep(-0.06, 0.26, (at.y - base) / half_width);
                }
            }
        }
    }
}

impl Texture {
    /// A strip of sky with cumulus clouds. Its ends meet, and its first row is the lowest. Red and
    /// green are the normal's parts to the right and up, from -1 to 1. Blue is the share of light
    /// that gets through the cloud above, and alpha is the opacity.
    pub fn clouds() -> Self {
        let filled = |value| HeightMap::from_fn(SIZE, |_| value);
        let mut heaps = Heaps {
            relief: filled(0.0),
            inside: filled(-Heaps::FRINGE),
            openness: filled(0.7),
        };
        let mut rng = CellRng::at(IVec2::ZERO, 60);
        for cloud in 0..CLOUDS {
            // Low clouds are far away, and so are small and many.
            let height = (cloud as f32 * 0.618).fract().powf(1.6);
            let x = (cloud as f32 + rng.next_f32()) / CLOUDS as f32 * SIZE.x as f32;
            let half_width = rng.range(45.0, 105.0) * (1.0 + 0.7 * height);
            heaps.add_cloud(Vec2::new(x, 42.0 + 215.0 * height), half_width, &mut rng);
        }
        Self::from_fn(SIZE, |texel| {
            let IVec2 { x, y } = texel.as_ivec2();
            let noise = |cells: i32, stretch: f32| {
                let at = texel.as_vec2() * Vec2::new(1.0, stretch) / SIZE.x as f32;
                tiling_noise(at * cells as f32, cells, 61)
            };
            let inside = heaps.inside.get(x, y);
            if inside <= -Heaps::FRINGE {
                return Vec4::new(0.5, 0.5, 0.7, 0.0);
            }
            let [broad, middle, fine] = [noise(70, 1.8), noise(190, 1.3), noise(450, 1.0)];
            let openness = heaps.openness.get(x, y);
            let edge = inside + 3.5 * broad + 2.6 * middle + 1.5 * fine;
            // Tops are crisp, and bases are ragged.
            let opacity = smoothstep(-1.5, 11.0 - 7.0 * openness, edge);
            let slope = 0.3 * heaps.relief.slope(x, y, 2) + 0.7 * heaps.relief.slope(x, y, 6);
            let normal = (Vec2::new(middle, fine) * 0.12 - slope)
                .extend(1.0)
                .normalize();
            let crease = (heaps.relief.prominence(x, y, [7, 7]) / 30.0).clamp(-0.15, 0.05);
            let thin = smoothstep(7.0, 0.0, edge);
            let light = (openness + crease + 0.12 * broad).max(0.55 * thin);
            (0.5 + 0.5 * normal).with_z(light).extend(opacity)
        })
    }
}
