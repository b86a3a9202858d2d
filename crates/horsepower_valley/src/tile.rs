//! The ground as square tiles that grow with their distance from the eye.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::mesh::Mesh;
use crate::noise::Dice;
use crate::props::{self, Fineness};
use crate::{Valley, paint, relief, scatter};

/// The side of the smallest tile.
const SMALLEST_M: f32 = scatter::CELL_M;

/// Four tiles of this level cover 16 km each way, past the largest herd's rim.
const TOP_LEVEL: u8 = 10;

/// How much geometry a tile holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// Squares of ground along a tile's side.
    squares: u32,
    /// The highest level of tile that holds near, middle and far models of props.
    prop_levels: [u8; 3],
    /// Tufts of grass on a square metre next to the eye.
    tufts_per_m2: f32,
    painted_shadows: bool,
}

impl Detail {
    /// For a software renderer. Shadows are painted on.
    pub const LOW: Self = Self {
        squares: 8,
        prop_levels: [1, 3, 4],
        tufts_per_m2: 0.8,
        painted_shadows: true,
    };
    /// For an integrated GPU.
    pub const MEDIUM: Self = Self {
        squares: 16,
        prop_levels: [2, 4, 5],
        tufts_per_m2: 5.0,
        painted_shadows: false,
    };
    /// For a discrete GPU.
    pub const HIGH: Self = Self {
        squares: 32,
        prop_levels: [3, 4, 6],
        tufts_per_m2: 14.0,
        painted_shadows: false,
    };
}

/// A square of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    level: u8,
    index: IVec2,
}

impl Tile {
    /// Tiles that cover the valley once, smallest first, each no larger than its distance from `eye`.
    pub fn around(eye: Vec3) -> Vec<Tile> {
        let altitude_m = eye.y - relief::height(eye.xz());
        let mut tiles = Vec::new();
        let mut open = Vec::from(Self::block(TOP_LEVEL, IVec2::NEG_ONE));
        while let Some(tile) = open.pop() {
            let nearest = eye.xz().clamp(tile.corner(), tile.corner() + tile.side_m());
            let distance_m = eye.xz().distance(nearest).hypot(altitude_m);
            if tile.level > 0 && distance_m < tile.side_m() {
                open.extend(Self::block(tile.level - 1, tile.index * 2));
            } else {
                tiles.push(tile);
            }
        }
        tiles.sort_by_key(|tile| tile.level);
        tiles
    }

    fn block(level: u8, first: IVec2) -> [Tile; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| Tile {
            level,
            index: first + step,
        })
    }

    fn side_m(self) -> f32 {
        SMALLEST_M * (1 << self.level) as f32
    }

    fn corner(self) -> Vec2 {
        self.index.as_vec2() * self.side_m()
    }

    /// The cells of the scatter grid that the tile covers.
    fn cells(self) -> impl Iterator<Item = IVec2> {
        let across = 1 << self.level;
        (0..across * across).map(move |n| self.index * across + IVec2::new(n % across, n / across))
    }
}

impl Valley {
    /// A tile's ground with everything that stands on it. Grass is to be drawn from both sides.
    pub fn tile_mesh(&self, tile: Tile, detail: Detail) -> Mesh {
        let mut mesh = ground(tile, detail.squares);
        let spacing_m = tile.side_m() / detail.squares as f32;

        let fineness = [Fineness::Near, Fineness::Middle, Fineness::Far]
            .into_iter()
            .zip(detail.prop_levels)
            .find_map(|(fineness, level)| (tile.level <= level).then_some(fineness));
        if let Some(fineness) = fineness {
            for prop in tile.cells().filter_map(|cell| self.prop_in(cell)) {
                prop.add_to(&mut mesh, fineness);
                if detail.painted_shadows && fineness != Fineness::Far {
                    prop.add_shadow_to(&mut mesh, spacing_m);
                }
            }
        }

        // Each level keeps the first fifth of a cell's tufts, so those that stay do not move.
        let tufts = detail.tufts_per_m2 * SMALLEST_M * SMALLEST_M * 0.2_f32.powi(tile.level.into());
        if tufts >= 20.0 {
            for cell in tile.cells() {
                let mut dice = Dice::at(cell, 50);
                for _ in 0..tufts as u32 {
                    let at = (cell.as_vec2() + dice.in_square()) * SMALLEST_M;
                    props::add_tuft(&mut mesh, at, spacing_m, &mut dice);
                }
            }
        }
        mesh
    }
}

fn ground(tile: Tile, squares: u32) -> Mesh {
    let spacing_m = tile.side_m() / squares as f32;
    let mut mesh = Mesh::default();
    for row in (0..=squares).rev() {
        for column in 0..=squares {
            let at = tile.corner() + Vec2::new(column as f32, row as f32) * spacing_m;
            let color = paint::ground(at, spacing_m);
            mesh.vertex(relief::on_ground(at), relief::normal(at, spacing_m), color);
        }
    }
    let across = squares + 1;
    mesh.sheet(0, across, across);

    // A skirt hangs from each edge and hides the cracks between tiles of different sizes.
    for (start, stride) in [
        (0, 1),
        (0, across),
        (squares, across),
        (squares * across, 1),
    ] {
        let first = mesh.next_index();
        for drop_m in [0.25 * spacing_m, 0.0] {
            for step in 0..across {
                let edge = (start + step * stride) as usize;
                let position = mesh.positions[edge] - Vec3::Y * drop_m;
                mesh.vertex(position, mesh.normals[edge], mesh.colors[edge]);
            }
        }
        mesh.sheet(first, across, 2);
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_cover_the_valley_once_from_any_eye() {
        for eye in [Vec3::Y, Vec3::new(900.0, 300.0, -4000.0), Vec3::splat(1e5)] {
            let area: u64 = Tile::around(eye)
                .iter()
                .map(|tile| 1 << (2 * tile.level))
                .sum();
            assert_eq!(area, 4 << (2 * TOP_LEVEL));
        }
    }

    #[test]
    fn the_drawn_ground_meets_the_hooves_of_near_animals() {
        const HOOF_M: f32 = 0.08;
        for tile in Tile::around(Vec3::new(0.0, 4.0, -20.0)) {
            if tile.level > 1 {
                break;
            }
            let mesh = ground(tile, Detail::LOW.squares);
            let squares = Detail::LOW.squares.pow(2) as usize;
            for triangle in mesh.indices.chunks(3).take(2 * squares) {
                let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[triangle[corner] as usize]);
                assert!((b - a).cross(c - a).y > 0.0, "the ground faces down");
                let middle = (a + b + c) / 3.0;
                let gap_m = (middle.y - relief::height(middle.xz())).abs();
                let is_dry = relief::shore_distance_m(middle.xz()) > 0.0;
                assert!(gap_m < HOOF_M || !is_dry, "{gap_m} m at {middle}");
            }
        }
    }
}
