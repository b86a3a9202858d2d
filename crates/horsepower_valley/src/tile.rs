//! The terrain as a quadtree of square tiles, which grow with their distance from the eye.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::detail::Detail;
use crate::mesh::Mesh;
use crate::noise::CellRng;
use crate::standing::StandingMesh;
use crate::{Valley, grass, ground_color, scatter, terrain};

/// The side of the smallest tile.
const SMALLEST_M: f32 = scatter::CELL_M;

/// Four tiles of this level cover 16 km each way, past the largest herd's rim.
const TOP_LEVEL: u8 = 10;

const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// A square of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    level: u8,
    index: IVec2,
    /// How many levels coarser the tile beyond each of [`SIDES`] is.
    coarser: [u8; 4],
}

impl Tile {
    /// Tiles that cover the valley once, smallest first, each no larger than its distance from
    /// `eye`.
    pub fn around(eye: Vec3) -> Vec<Tile> {
        let altitude_m = eye.y - terrain::height(eye.xz());
        let mut tiles = Vec::new();
        let mut open = Vec::from(Self::two_by_two(TOP_LEVEL, IVec2::NEG_ONE));
        while let Some(tile) = open.pop() {
            let nearest = eye.xz().clamp(tile.corner(), tile.corner() + tile.side_m());
            let distance_m = eye.xz().distance(nearest).hypot(altitude_m);
            if tile.level > 0 && distance_m < tile.side_m() {
                open.extend(Self::two_by_two(tile.level - 1, tile.index * 2));
            } else {
                tiles.push(tile);
            }
        }
        tiles.sort_by_key(|tile| tile.level);
        tiles
            .iter()
            .map(|tile| tile.with_neighbour_levels(&tiles))
            .collect()
    }

    fn with_neighbour_levels(self, tiles: &[Tile]) -> Self {
        let coarser = SIDES.map(|side| {
            let covers = |other: &&Tile| {
                other.level > self.level
                    && (self.index + side) >> (other.level - self.level) == other.index
            };
            tiles
                .iter()
                .find(covers)
                .map_or(0, |other| other.level - self.level)
        });
        Self { coarser, ..self }
    }

    fn two_by_two(level: u8, first: IVec2) -> [Tile; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| Tile {
            level,
            index: first + step,
            coarser: [0; 4],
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

/// A tile's meshes, apart because each is drawn in its own way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileParts {
    /// The ground, with its grass and flowers. It should cast no shadow.
    pub ground: StandingMesh,
    /// The trees and rocks.
    pub props: StandingMesh,
    /// The props' shadows, as [`StandingMesh::shadow_of`] makes them.
    pub shadows: StandingMesh,
}

impl Valley {
    /// A tile's ground with everything that stands on it.
    pub fn tile_mesh(&self, tile: Tile, detail: Detail) -> Mesh {
        let TileParts { ground, props, .. } = self.tile_parts(tile, detail);
        let mut mesh = ground.mesh;
        mesh.append(props.mesh);
        mesh
    }

    /// The same in parts, with what a shader needs to move them and to lay their shadows.
    pub fn tile_parts(&self, tile: Tile, detail: Detail) -> TileParts {
        let mut mesh = ground_mesh(tile, detail.squares);
        let spacing_m = tile.side_m() / detail.squares as f32;

        let (mut props, mut casters) = (Mesh::default(), Mesh::default());
        if let Some(lod) = detail.prop_lod(tile.level) {
            for prop in tile
                .cells()
                .filter_map(|cell| scatter::prop_in(cell, self.field))
            {
                prop.add_to(&mut props, lod);
                if tile.level < detail.shadow_level {
                    prop.add_to(&mut casters, lod.for_shadow());
                }
            }
        }

        // Each level keeps the first fifth of a cell's tufts, so those that stay do not move.
        let tufts = detail.tufts_per_m2 * SMALLEST_M * SMALLEST_M * 0.2_f32.powi(tile.level.into());
        if tufts >= 20.0 {
            for cell in tile.cells() {
                let mut rng = CellRng::at(cell, 50);
                for _ in 0..tufts as u32 {
                    let at = (cell.as_vec2() + rng.in_square()) * SMALLEST_M;
                    grass::add_tuft(&mut mesh, at, spacing_m, &mut rng);
                }
            }
        }
        TileParts {
            ground: StandingMesh::new(mesh),
            props: StandingMesh::new(props),
            shadows: StandingMesh::shadow_of(&casters, spacing_m),
        }
    }
}

fn ground_mesh(tile: Tile, squares: u32) -> Mesh {
    let spacing_m = tile.side_m() / squares as f32;
    let mut mesh = Mesh::default();
    for row in (0..=squares).rev() {
        for column in 0..=squares {
            // Beside a coarser tile, vertices snap to that tile's, so that no crack opens.
            let on_side = [column == 0, column == squares, row == 0, row == squares];
            let shift = |side: usize| if on_side[side] { tile.coarser[side] } else { 0 };
            let (row_shift, column_shift) = (shift(0).max(shift(1)), shift(2).max(shift(3)));
            let (row, column) = (
                row >> row_shift << row_shift,
                column >> column_shift << column_shift,
            );
            let at = tile.corner() + Vec2::new(column as f32, row as f32) * spacing_m;
            let spacing_m = spacing_m * (1 << row_shift.max(column_shift)) as f32;
            let color = ground_color::sample(at, spacing_m);
            mesh.vertex(
                terrain::on_ground(at),
                terrain::normal(at, spacing_m),
                color,
            );
        }
    }
    mesh.grid(0, squares + 1, squares + 1);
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
    fn tiles_meet_without_a_crack() {
        for step in 0..40_u8 {
            let eye = Vec3::new(7.3, 0.2, -11.9) * f32::from(step);
            let mut edges = std::collections::HashMap::new();
            for mesh in Tile::around(eye)
                .into_iter()
                .map(|tile| ground_mesh(tile, Detail::LOW.squares))
            {
                let at = |index: u32| mesh.positions[index as usize].xz().as_ivec2().to_array();
                for &[a, b, c] in mesh.indices.as_chunks().0 {
                    for (from, to) in [(a, b), (b, c), (c, a)].map(|(from, to)| (at(from), at(to)))
                    {
                        *edges.entry((from.min(to), from.max(to))).or_insert(0) +=
                            from.cmp(&to) as i32;
                    }
                }
            }
            let rim_m = (SMALLEST_M as i32) << TOP_LEVEL;
            for (([x, z], _), unmatched) in edges {
                assert!(
                    unmatched == 0 || x.abs().max(z.abs()) == rim_m,
                    "a crack at ({x}, {z})"
                );
            }
        }
    }

    #[test]
    fn the_drawn_ground_meets_the_hooves_of_near_animals() {
        const HOOF_M: f32 = 0.08;
        let mut tiles = Tile::around(Vec3::new(0.0, 4.0, -20.0));
        tiles.retain(|tile| tile.level == 0);
        assert!(!tiles.is_empty());
        for tile in tiles {
            let mesh = ground_mesh(tile, Detail::LOW.squares);
            for triangle in mesh.indices.chunks(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[triangle[corner] as usize]);
                assert!((b - a).cross(c - a).y >= 0.0, "the ground faces down");
                let middle = (a + b + c) / 3.0;
                let gap_m = (middle.y - terrain::height(middle.xz())).abs();
                let is_dry = terrain::shore_distance_m(middle.xz()) > 0.0;
                assert!(gap_m < HOOF_M || !is_dry, "{gap_m} m at {middle}");
            }
        }
    }
}
