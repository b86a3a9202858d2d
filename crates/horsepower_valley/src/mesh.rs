//! Coloured triangle meshes, and the few shapes that the scenery is made of.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

/// An indexed triangle list in world space, wound counter-clockwise.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// In metres.
    pub positions: Vec<Vec3>,
    /// Of unit length.
    pub normals: Vec<Vec3>,
    /// In linear RGB.
    pub colors: Vec<Vec3>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    pub(crate) fn next_index(&self) -> u32 {
        self.positions.len() as u32
    }

    pub(crate) fn vertex(&mut self, position: Vec3, normal: Vec3, color: Vec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal);
        self.colors.push(color);
        self.next_index() - 1
    }

    pub(crate) fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }

    /// Joins the vertices from `first` on, in `rows` rows of `columns`, into a grid of quads. Seen
    /// from the front, its columns run to the right and its rows run up.
    pub(crate) fn grid(&mut self, first: u32, columns: u32, rows: u32) {
        for row in 1..rows {
            for column in 1..columns {
                let corner = first + row * columns + column;
                self.quad([corner - columns - 1, corner - columns, corner, corner - 1]);
            }
        }
    }

    /// Joins `centre` to the closed ring of all the vertices after it.
    pub(crate) fn fan(&mut self, centre: u32) {
        let rim = self.next_index() - centre - 1;
        for spoke in 0..rim {
            self.indices
                .extend([centre, centre + 1 + spoke, centre + 1 + (spoke + 1) % rim]);
        }
    }

    /// A flat-shaded triangle. One without area is left out.
    pub(crate) fn facet(&mut self, corners: [Vec3; 3], color: Vec3) {
        let [a, b, c] = corners;
        if let Some(normal) = (b - a).cross(c - a).try_normalize() {
            let indices = corners.map(|corner| self.vertex(corner, normal, color));
            self.indices.extend(indices);
        }
    }

    pub(crate) fn append(&mut self, other: Mesh) {
        let first = self.next_index();
        self.indices
            .extend(other.indices.iter().map(|index| first + index));
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.colors.extend(other.colors);
    }

    /// A triangle that is seen from both sides, and lit alike on both.
    pub(crate) fn two_sided(&mut self, corners: [Vec3; 3], normal: Vec3, colors: [Vec3; 3]) {
        let [a, b, c] = [0, 1, 2].map(|n| self.vertex(corners[n], normal, colors[n]));
        self.indices.extend([a, b, c, b, a, c]);
    }

    /// A smooth surface of `rings` closed rings, from the bottom up. `vertex` gets a ring's number
    /// and a horizontal direction, and gives a position, a normal and a colour. A ring that
    /// `is_point` has one vertex, whose direction is zero.
    pub(crate) fn tube(
        &mut self,
        rings: u32,
        sides: u32,
        is_point: impl Fn(u32) -> bool,
        mut vertex: impl FnMut(u32, Vec3) -> [Vec3; 3],
    ) {
        let mut below = None;
        for ring in 0..rings {
            let (first, count) = (self.next_index(), if is_point(ring) { 1 } else { sides });
            for side in 0..count {
                let way = outward_at((side as f32 + ring as f32 / 2.0) / sides as f32);
                let [position, normal, color] = vertex(ring, way * f32::from(count > 1));
                self.vertex(position, normal.normalize_or(Vec3::Y), color);
            }
            if let Some((first_below, count_below)) = below.replace((first, count)) {
                for side in 0..sides {
                    let [a, b] = [side, side + 1].map(|side| first_below + side % count_below);
                    let [c, d] = [side, side + 1].map(|side| first + side % count);
                    self.indices
                        .extend((a != b).then_some([a, b, c]).into_iter().flatten());
                    self.indices
                        .extend((c != d).then_some([b, d, c]).into_iter().flatten());
                }
            }
        }
    }

    /// A bar of square section, open at its ends.
    pub(crate) fn beam(&mut self, start: Vec3, end: Vec3, radius_m: f32, color: Vec3) {
        let (u, v) = (end - start).normalize().any_orthonormal_pair();
        let edges = [u, v, -u, -v, u].map(|way| way * radius_m);
        for &[edge, next] in edges.array_windows() {
            self.facet([start + edge, start + next, end + next], color);
            self.facet([start + edge, end + next, end + edge], color);
        }
    }

    /// A flat-shaded solid of revolution about a vertical axis through `foot`. `profile` lists
    /// (radius, height) from the bottom up, and each ring is turned by half a side from the last.
    /// `shift` gives each corner's offset, in radii.
    pub(crate) fn lathe(
        &mut self,
        foot: Vec3,
        profile: &[(f32, f32)],
        sides: u32,
        mut shift: impl FnMut() -> Vec3,
        mut color_at: impl FnMut(Vec3) -> Vec3,
    ) {
        let mut below: Vec<Vec3> = Vec::new();
        for (ring, &(radius, height)) in profile.iter().enumerate() {
            let corners: Vec<Vec3> = (0..sides)
                .map(|side| {
                    let way = direction_at((side as f32 + ring as f32 / 2.0) / sides as f32);
                    let outward = Vec3::new(way.x, 0.0, way.y) + shift();
                    foot + Vec3::Y * height + outward * radius
                })
                .collect();
            for side in 0..below.len() {
                let next = (side + 1) % below.len();
                for facet in [
                    [below[side], below[next], corners[side]],
                    [below[next], corners[next], corners[side]],
                ] {
                    self.facet(facet, color_at(facet.iter().sum::<Vec3>() / 3.0));
                }
            }
            below = corners;
        }
    }
}

/// The (x, z) direction after `turns` of a circle, counter-clockwise seen from above.
pub(crate) fn direction_at(turns: f32) -> Vec2 {
    Vec2::from_angle(-turns * TAU)
}

/// The same, as a level vector.
pub(crate) fn outward_at(turns: f32) -> Vec3 {
    let way = direction_at(turns);
    Vec3::new(way.x, 0.0, way.y)
}
