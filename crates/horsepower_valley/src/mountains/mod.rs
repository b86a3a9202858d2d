//! The ring of mountains round the bowl. Their detail is in two maps, so their mesh can be coarse.

mod cover;
pub(crate) mod relief;

use std::f32::consts::PI;

use glam::{FloatExt, IVec2, UVec2, Vec2, Vec3, Vec4};

use self::cover::Site;
use self::relief::{BACK_M, FOOT_M};
use crate::detail::Detail;
use crate::mesh::Mesh;
use crate::terrain;
use crate::texture::{HeightMap, Texture};

/// The maps' columns run clockwise from behind the wide view, and their rows run outward.
const SIZE: UVec2 = UVec2::new(3072, 320);
const ROW_M: f32 = (BACK_M - FOOT_M) / SIZE.y as f32;

/// In front of the wide view, a column is this share of the average width.
const FRONT_WIDTH: f32 = 0.42;

/// The mesh is cut into this many, so that most of it is culled.
const SECTORS: u32 = 16;

/// Ridges are smooth, so they are worked out for one texel in this many, each way.
const RIDGE_STEP: u32 = 2;

/// The mountains.
#[derive(Clone, Debug)]
pub struct Mountains {
    /// Above the bowl.
    heights_m: HeightMap,
    columns: Vec<Column>,
}

/// A part of the mountains' mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MountainSector {
    /// Its vertices have the maps' colours and normals, for drawing without them.
    pub mesh: Mesh,
    /// Each vertex's place in the maps.
    pub uvs: Vec<Vec2>,
}

#[derive(Clone, Copy, Debug)]
struct Column {
    outward: Vec2,
    width_rad: f32,
}

impl Column {
    fn new(index: u32) -> Self {
        let share = 2.0 * (index as f32 + 0.5) / SIZE.x as f32 - 1.0;
        let angle = PI * share * FRONT_WIDTH.lerp(1.0, share * share);
        let widening = FRONT_WIDTH + 3.0 * (1.0 - FRONT_WIDTH) * share * share;
        Self {
            outward: Vec2::from_angle(angle).rotate(Vec2::NEG_Y),
            width_rad: 2.0 * PI * widening / SIZE.x as f32,
        }
    }

    fn point(self, row: i32) -> Vec2 {
        self.outward * radius_m(row)
    }

    /// The slope over the ground, from a map's rise for each texel.
    fn slope(self, row: i32, rise_m: Vec2) -> Vec2 {
        self.outward.perp() * rise_m.x / (self.width_rad * radius_m(row))
            + self.outward * rise_m.y / ROW_M
    }
}

fn radius_m(row: i32) -> f32 {
    FOOT_M + row as f32 * ROW_M
}

impl Mountains {
    /// Works out their heights, which takes about a tenth of a second.
    pub fn generate() -> Self {
        let columns: Vec<_> = (0..SIZE.x).map(Column::new).collect();
        let coarse = HeightMap::from_fn(SIZE / RIDGE_STEP, |at| {
            let at = at * RIDGE_STEP;
            relief::ridges_m(columns[at.x as usize].point(at.y as i32))
        });
        let ridges = HeightMap::from_fn(SIZE, |at| {
            let [low, high] = [at, at + 1].map(|at| (at / RIDGE_STEP).as_ivec2());
            let row = |y| coarse.get(low.x, y) + coarse.get(high.x, y);
            (row(low.y) + row(high.y)) / 4.0
        });
        let heights_m = HeightMap::from_fn(SIZE, |at| {
            let (column, IVec2 { x, y }) = (columns[at.x as usize], at.as_ivec2());
            let slope = column.slope(y, ridges.slope(x, y, 5));
            ridges.get(x, y) + relief::gullies_m(column.point(y), slope)
        });
        Self { heights_m, columns }
    }

    fn column(&self, x: i32) -> Column {
        self.columns[x.rem_euclid(SIZE.x as i32) as usize]
    }

    fn slope(&self, x: i32, y: i32) -> Vec2 {
        self.column(x).slope(y, self.heights_m.slope(x, y, 1))
    }

    fn normal(&self, x: i32, y: i32) -> Vec3 {
        /// Only a part of the bowl's own slope, which the eye takes for level.
        const BOWL_SLOPE: f32 = 0.15;
        let slope = self.slope(x, y) + BOWL_SLOPE * self.column(x).outward;
        Vec3::new(-slope.x, 1.0, -slope.y).normalize()
    }

    fn cover(&self, x: i32, y: i32) -> (Vec3, f32) {
        let site = Site {
            at: self.column(x).point(y),
            height_m: self.heights_m.get(x, y),
            slope: self.slope(x, y).length(),
            exposure: (self.heights_m.prominence(x, y, [6, 3]) / 22.0).clamp(-1.0, 1.0),
        };
        site.cover()
    }

    /// The square roots of the colour, in linear RGB. Alpha is over a half where snow lies.
    pub fn color_map(&self) -> Texture {
        Texture::from_fn(SIZE, |at| {
            let (color, snow) = self.cover(at.x as i32, at.y as i32);
            color.map(f32::sqrt).extend(snow)
        })
    }

    /// Red and green are the normal's x and z, from -1 to 1. Blue and alpha are the slopes up to
    /// the skyline, counter-clockwise and clockwise along the ring, from which shadows follow.
    pub fn normal_map(&self) -> Texture {
        Texture::from_fn(SIZE, |at| {
            let IVec2 { x, y } = at.as_ivec2();
            let (height_m, width_m) = (
                self.heights_m.get(x, y),
                self.column(x).width_rad * radius_m(y),
            );
            let skyline = |way: i32| {
                let rise =
                    |steps: i32| (self.heights_m.get(x + way * steps, y) - height_m) / steps as f32;
                [5, 10, 18, 30, 48, 75, 115]
                    .map(rise)
                    .into_iter()
                    .fold(0.0, f32::max)
                    / width_m
            };
            let normal = 0.5 + 0.5 * self.normal(x, y);
            Vec4::new(normal.x, normal.z, skyline(-1), skyline(1))
        })
    }

    /// The mesh, in sectors.
    pub fn sectors(&self, detail: Detail) -> Vec<MountainSector> {
        (0..SECTORS)
            .map(|sector| self.sector(sector, detail.mountain_step))
            .collect()
    }

    /// `step` is the texels from one vertex to the next.
    fn sector(&self, sector: u32, step: UVec2) -> MountainSector {
        let (columns, rows) = (SIZE.x / SECTORS / step.x + 1, SIZE.y / step.y + 1);
        let (mut mesh, mut uvs) = (Mesh::default(), Vec::new());
        for row in 0..rows {
            for column in 0..columns {
                let x = (sector * SIZE.x / SECTORS + column * step.x) as i32;
                // Each vertex takes the crest of its rows, so that a coarse mesh keeps the skyline.
                let elevation = |&y: &i32| self.heights_m.get(x, y) / radius_m(y);
                let y = (row.saturating_sub(1) * step.y..row * step.y)
                    .map(|y| y as i32)
                    .max_by(|a, b| elevation(a).total_cmp(&elevation(b)))
                    .unwrap_or(0);
                let position = terrain::on_ground(self.column(x).point(y))
                    + Vec3::Y * self.heights_m.get(x, y);
                let (color, snow) = self.cover(x, y);
                mesh.vertex(
                    position,
                    self.normal(x, y),
                    if snow > 0.5 { Vec3::splat(0.85) } else { color },
                );
                uvs.push((IVec2::new(x, y).as_vec2() + 0.5) / SIZE.as_vec2());
            }
        }
        mesh.grid(0, columns, rows);
        MountainSector { mesh, uvs }
    }
}

/// The mountains as one mesh that needs no maps.
pub fn mountains() -> Mesh {
    let mut mesh = Mesh::default();
    for sector in Mountains::generate().sectors(Detail::MEDIUM) {
        mesh.append(sector.mesh);
    }
    mesh
}
