//! Marching tetrahedra: a fine triangle mesh of a distance field, manifold by construction.

use std::collections::HashMap;

use glam::{DVec3, UVec3};

/// The field is first sampled at every fourth point, to skip the space far from the surface.
const BLOCK: u32 = 4;
/// The six tetrahedra around a cube's diagonal, all wound alike. A corner's bits are its x, y, z.
const TETRAHEDRA: [[u32; 4]; 6] = [
    [0, 1, 3, 7],
    [0, 3, 2, 7],
    [0, 2, 6, 7],
    [0, 6, 4, 7],
    [0, 4, 5, 7],
    [0, 5, 1, 7],
];
/// The even permutations of a tetrahedron's corners, which keep its winding.
const ROTATIONS: [[usize; 4]; 12] = [
    [0, 1, 2, 3],
    [0, 2, 3, 1],
    [0, 3, 1, 2],
    [1, 0, 3, 2],
    [1, 2, 0, 3],
    [1, 3, 2, 0],
    [2, 0, 1, 3],
    [2, 1, 3, 0],
    [2, 3, 0, 1],
    [3, 0, 2, 1],
    [3, 1, 0, 2],
    [3, 2, 1, 0],
];

struct Grid {
    origin: DVec3,
    cell_m: f64,
    size: UVec3,
    distances: Vec<f32>,
}

fn points(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.z).flat_map(move |z| {
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec3::new(x, y, z)))
    })
}

fn index(size: UVec3, point: UVec3) -> usize {
    ((point.z * size.y + point.y) * size.x + point.x) as usize
}

impl Grid {
    fn sample(field: impl Fn(DVec3) -> f64, [origin, end]: [DVec3; 2], cell_m: f64) -> Self {
        let block_m = cell_m * f64::from(BLOCK);
        let blocks = ((end - origin) / block_m).ceil().as_uvec3();
        let coarse: Vec<f64> = points(blocks)
            .map(|block| field(origin + (block.as_dvec3() + 0.375) * block_m))
            .collect();
        let size = blocks * BLOCK;
        let distances = points(size)
            .map(|point| match coarse[index(blocks, point / BLOCK)] {
                far if far.abs() > 1.1 * block_m => far as f32,
                _ => field(origin + point.as_dvec3() * cell_m) as f32,
            })
            .collect();
        Self {
            origin,
            cell_m,
            size,
            distances,
        }
    }

    fn distance(&self, point: UVec3) -> f64 {
        self.distances[index(self.size, point)].into()
    }

    fn crossing(&self, inside: UVec3, outside: UVec3) -> DVec3 {
        let (a, b) = (self.distance(inside), self.distance(outside));
        // A crossing on a grid point would make a triangle with no area.
        let t = (a / (a - b)).clamp(0.02, 0.98);
        self.origin
            + (inside.as_dvec3() + (outside.as_dvec3() - inside.as_dvec3()) * t) * self.cell_m
    }
}

/// The points and triangles of the surface where `field` is zero, left open at `bounds`.
pub fn triangulate(
    field: impl Fn(DVec3) -> f64,
    bounds: [DVec3; 2],
    cell_m: f64,
) -> (Vec<DVec3>, Vec<[usize; 3]>) {
    let grid = Grid::sample(field, bounds, cell_m);
    let mut positions = Vec::new();
    let mut triangles = Vec::new();
    let mut known = HashMap::new();
    let mut cut = |inside, outside| {
        *known.entry((inside, outside)).or_insert_with(|| {
            positions.push(grid.crossing(inside, outside));
            positions.len() - 1
        })
    };
    for cube in points(grid.size - 1) {
        let corner = |bits: u32| cube + UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        let inside: [bool; 8] =
            std::array::from_fn(|bits| grid.distance(corner(bits as u32)) < 0.0);
        if inside == [inside[0]; 8] {
            continue;
        }
        for tetrahedron in TETRAHEDRA {
            for rotation in ROTATIONS {
                let corners = rotation.map(|i| tetrahedron[i]);
                let [a, b, c, d] = corners.map(corner);
                match corners.map(|bits| inside[bits as usize]) {
                    [true, false, false, false] => {
                        triangles.push([cut(a, b), cut(a, c), cut(a, d)])
                    }
                    [false, true, true, true] => triangles.push([cut(b, a), cut(d, a), cut(c, a)]),
                    [true, true, false, false] => triangles.extend([
                        [cut(a, c), cut(a, d), cut(b, d)],
                        [cut(a, c), cut(b, d), cut(b, c)],
                    ]),
                    _ => continue,
                }
                break;
            }
        }
    }
    (positions, triangles)
}
