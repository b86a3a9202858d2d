//! Collapses edges, cheapest first, while keeping the open edge on the mirror plane and every
//! material border in place.
//!
//! `meshopt` is not used, because its result differs between processors: C++ compilers fuse
//! multiplications on some of them.

use std::array::from_fn;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::borders;
use super::half_mesh::{Face, HalfMesh, area_normal, on_mirror_plane, quality};
use super::quadric::{Point, Quadric, normal, position};

/// A triangle may lean about 70° from the surface; more would fold it.
const MIN_TILT_COSINE: f64 = 0.35;
/// A triangle thinner than this is a sliver. An equilateral one has 1.
const MIN_QUALITY: f64 = 0.15;
/// The weight of small, even triangles. Flat skin needs them too, because it bends in a clip.
const EVENNESS: f64 = 0.004;
/// A border's error is weighted as a strip of surface this wide.
const BORDER_WEIGHT_M: f64 = 0.03;

/// One vertex's attributes and weight.
pub struct DecimationVertex {
    pub point: Point,
    /// How much an error here counts.
    pub importance: f64,
}

struct Decimator {
    points: Vec<Point>,
    quadrics: Vec<Quadric>,
    on_border: Vec<bool>,
    faces: Vec<Face>,
    /// The live faces around each vertex.
    fans: Vec<Vec<usize>>,
}

/// Reduces `half` until, mirrored and with its borders widened, it has at most `vertices`.
pub fn decimate(half: HalfMesh, samples: &[DecimationVertex], vertices: usize) -> HalfMesh {
    let mut mesh = Decimator::new(half, samples);
    let mut left: usize = (0..samples.len()).map(|vertex| mesh.copies(vertex)).sum();
    while left > vertices {
        // Small rounds give an edge that was refused another chance once its neighbours have moved.
        let (before, goal) = (left, vertices.max(left * 7 / 8));
        let mut queue = mesh.queue();
        let mut moved = vec![false; samples.len()];
        while left > goal
            && let Some(Reverse((_, a, b))) = queue.pop()
        {
            if moved[a] || moved[b] {
                continue;
            }
            let (_, point) = mesh.best_merge(a, b);
            if mesh.keeps_topology(a, b) && mesh.keeps_shape(a, b, position(&point)) {
                left -= mesh.copies(a) + mesh.copies(b);
                mesh.collapse(a, b, point);
                left += mesh.copies(a);
                (moved[a], moved[b]) = (true, true);
            }
        }
        assert!(left < before, "no edge can collapse at {left} vertices");
    }
    mesh.finish()
}

impl Decimator {
    fn new(mesh: HalfMesh, samples: &[DecimationVertex]) -> Self {
        let mut quadrics = vec![Quadric::default(); samples.len()];
        for &Face { corners, .. } in &mesh.faces {
            let weight =
                area_normal(mesh.points(corners)).length() * samples[corners[0]].importance;
            let quadric =
                Quadric::of_triangle(corners.map(|v| &samples[v].point), weight, EVENNESS);
            for vertex in corners {
                quadrics[vertex] += &quadric;
            }
        }
        let mut on_border = vec![false; samples.len()];
        for (a, b, _) in borders::edges(&mesh) {
            let ends @ [from, to] = [a, b].map(|end| mesh.positions[end]);
            let quadric = Quadric::of_line(
                ends,
                from.distance(to) * BORDER_WEIGHT_M * samples[a].importance,
            );
            for end in [a, b] {
                quadrics[end] += &quadric;
                on_border[end] = true;
            }
        }
        let points = samples.iter().map(|sample| sample.point).collect();
        Self {
            points,
            quadrics,
            on_border,
            fans: mesh.fans(),
            faces: mesh.faces,
        }
    }

    fn on_mirror_plane(&self, vertex: usize) -> bool {
        on_mirror_plane(position(&self.points[vertex]))
    }

    /// How many vertices of the finished horse this one becomes.
    fn copies(&self, vertex: usize) -> usize {
        (2 - usize::from(self.on_mirror_plane(vertex))) * (1 + usize::from(self.on_border[vertex]))
    }

    /// Whether `vertex` can move to `other` without leaving the mirror plane or a border.
    fn may_join(&self, vertex: usize, other: usize) -> bool {
        (!self.on_mirror_plane(vertex) || self.on_mirror_plane(other))
            && (!self.on_border[vertex] || self.on_border[other])
    }

    fn neighbours(&self, vertex: usize) -> Vec<usize> {
        let corners = self.fans[vertex]
            .iter()
            .flat_map(|&face| self.faces[face].corners);
        let mut found: Vec<_> = corners.filter(|&other| other != vertex).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The edges that may collapse, by the bits of their cost, which order as positive floats do.
    fn queue(&self) -> BinaryHeap<Reverse<(u64, usize, usize)>> {
        (0..self.points.len())
            .flat_map(|a| self.neighbours(a).into_iter().map(move |b| (a, b)))
            .filter(|&(a, b)| a < b && (self.may_join(a, b) || self.may_join(b, a)))
            .map(|(a, b)| Reverse((self.best_merge(a, b).0.abs().to_bits(), a, b)))
            .collect()
    }

    /// The least error of a merged vertex on the edge, and that vertex.
    fn best_merge(&self, a: usize, b: usize) -> (f64, Point) {
        let at = |t: f64| from_fn(|i| self.points[a][i] * (1.0 - t) + self.points[b][i] * t);
        let [start, middle, end] = [0.0, 0.5, 1.0]
            .map(|t| self.quadrics[a].error(&at(t)) + self.quadrics[b].error(&at(t)));
        // Along the edge the error is a parabola.
        let curve = 2.0 * (start + end) - 4.0 * middle;
        let slope = end - start - curve;
        let t = match (self.may_join(a, b), self.may_join(b, a)) {
            (false, _) => 0.0,
            (_, false) => 1.0,
            // Anywhere between the ends would cut a corner of the border.
            _ if self.on_border[a] => f64::from(end < start),
            _ if curve > 0.0 => (-slope / (2.0 * curve)).clamp(0.0, 1.0),
            _ => 0.5,
        };
        (start + t * (slope + t * curve), at(t))
    }

    /// Whether the mirrored mesh stays a manifold, and its borders simple curves.
    fn keeps_topology(&self, a: usize, b: usize) -> bool {
        let faces = self.fans[a]
            .iter()
            .filter(|face| self.fans[b].contains(face));
        let covers: Vec<_> = faces.map(|&face| self.faces[face].material).collect();
        let (around_a, around_b) = (self.neighbours(a), self.neighbours(b));
        let shared = around_a.iter().filter(|v| around_b.contains(v)).count();
        let pinches = self.on_border[a] && self.on_border[b] && covers.first() == covers.last();
        // An inner edge between two mirror-plane vertices would be shared by both halves.
        let bridges = |rim: usize, around_rim: &[usize], inner: usize, around_inner: &[usize]| {
            self.on_mirror_plane(rim)
                && !self.on_mirror_plane(inner)
                && around_inner
                    .iter()
                    .any(|&v| v != rim && self.on_mirror_plane(v) && !around_rim.contains(&v))
        };
        shared == covers.len()
            && !pinches
            && !bridges(a, &around_a, b, &around_b)
            && !bridges(b, &around_b, a, &around_a)
    }

    /// Whether no triangle folds over or turns into a sliver.
    fn keeps_shape(&self, a: usize, b: usize, merged: DVec3) -> bool {
        let around = || {
            self.fans[a]
                .iter()
                .chain(&self.fans[b])
                .map(|&face| self.faces[face].corners)
        };
        let before = |corners: [usize; 3]| corners.map(|v| position(&self.points[v]));
        // In a cluster of slivers, some must get thinner before any can be removed.
        let thinnest = around()
            .map(|corners| quality(before(corners)) / 2.0)
            .fold(MIN_QUALITY, f64::min);
        around()
            .filter(|corners| !(corners.contains(&a) && corners.contains(&b)))
            .all(|corners| {
                let after = corners.map(|v| {
                    if v == a || v == b {
                        merged
                    } else {
                        position(&self.points[v])
                    }
                });
                let outward: DVec3 = corners.iter().map(|&v| normal(&self.points[v])).sum();
                let agreement = |points| area_normal(points).normalize().dot(outward.normalize());
                quality(after) >= thinnest
                    && agreement(after) >= MIN_TILT_COSINE.min(agreement(before(corners)))
            })
    }

    fn collapse(&mut self, kept: usize, removed: usize, point: Point) {
        for face in std::mem::take(&mut self.fans[removed]) {
            let corners = self.faces[face].corners;
            if corners.contains(&kept) {
                for vertex in corners {
                    self.fans[vertex].retain(|&other| other != face);
                }
            } else {
                self.faces[face].corners = corners.map(|v| if v == removed { kept } else { v });
                self.fans[kept].push(face);
            }
        }
        self.points[kept] = point;
        self.on_border[kept] |= self.on_border[removed];
        let quadric = self.quadrics[removed].clone();
        self.quadrics[kept] += &quadric;
    }

    fn finish(self) -> HalfMesh {
        let live: Vec<_> = (0..self.points.len())
            .filter(|&v| !self.fans[v].is_empty())
            .collect();
        let renumber = |face: Face| Face {
            corners: face
                .corners
                .map(|v| live.partition_point(|&other| other < v)),
            ..face
        };
        let mut faces = self.fans.concat();
        faces.sort_unstable();
        faces.dedup();
        HalfMesh {
            positions: live.iter().map(|&v| position(&self.points[v])).collect(),
            faces: faces
                .into_iter()
                .map(|face| renumber(self.faces[face]))
                .collect(),
        }
    }
}
