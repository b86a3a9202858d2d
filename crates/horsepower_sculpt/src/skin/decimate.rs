//! Collapses the edges of the left half's mesh, cheapest first, keeping its rim on the mirror plane.
//!
//! `meshopt` would not do here: it cannot favour a region, and C++ compilers fuse multiplications
//! on some processors, so its result differs between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::Mesh;
use super::quadric::{Point, Quadric};

/// A collapse may tilt a triangle by about 70°; more would fold the surface.
const MIN_TILT_COSINE: f64 = 0.35;
/// A collapse may not make a triangle thinner than this (1 is equilateral), unless it already was.
const MIN_QUALITY: f64 = 0.12;

/// What decimation should know about one vertex.
pub struct Sample {
    pub point: Point,
    /// How much an error here counts.
    pub importance: f64,
    /// How much small, even triangles are worth here, whatever the shape.
    pub evenness: f64,
}

struct Decimator {
    points: Vec<Point>,
    quadrics: Vec<Quadric>,
    triangles: Vec<[usize; 3]>,
    /// The live triangles around each vertex.
    fans: Vec<Vec<usize>>,
    /// Counts a vertex's changes, to recognise stale queue entries.
    versions: Vec<u32>,
    queue: BinaryHeap<Reverse<Edge>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    /// Positive floats order as their bits do.
    cost_bits: u32,
    ends: [u32; 2],
    version: u32,
}

fn position(point: &Point) -> DVec3 {
    DVec3::from_slice(point)
}

fn area_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// 1 for an equilateral triangle, 0 for a flat one.
pub fn quality(corners @ [a, b, c]: [DVec3; 3]) -> f64 {
    let sides = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
    12f64.sqrt() * area_normal(corners).length() / sides
}

/// Reduces `half` until it and its mirror image together have at most `vertices`.
pub fn decimate(half: Mesh, samples: &[Sample], vertices: usize) -> Mesh {
    let mut mesh = Decimator::new(half, samples);
    let mut left: usize = (0..samples.len()).map(|v| mesh.copies(v)).sum();
    for _ in 0..40 {
 let goal = vertices.max(left * 3 / 4);
 mesh.queue.clear();
    for vertex in 0..samples.len() {
        for other in mesh.neighbours(vertex).into_iter().filter(|&other| other > vertex) {
            mesh.enqueue(vertex, other);
        }
    }
    while left > goal
        && let Some(Reverse(edge)) = mesh.queue.pop()
    {
        let [a, b] = edge.ends.map(|end| end as usize);
        if edge.version != mesh.versions[a] + mesh.versions[b] {
            continue;
        }
        let (_, point) = mesh.best_merge(a, b);
        if mesh.keeps_topology(a, b) && mesh.keeps_shape(a, b, position(&point)) {
            left -= mesh.copies(a).max(mesh.copies(b));
            mesh.collapse(a, b, point);
        }
    }
}
    mesh.finish()
}

impl Decimator {
    fn new(mesh: Mesh, samples: &[Sample]) -> Self {
        let mut quadrics = vec![Quadric::default(); samples.len()];
        let mut fans = vec![Vec::new(); samples.len()];
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            let area = area_normal(triangle.map(|v| mesh.positions[v])).length();
            let Sample { importance, evenness, .. } = samples[triangle[0]];
            let quadric = Quadric::of_triangle(triangle.map(|v| &samples[v].point), area * importance, evenness);
            for &vertex in triangle {
                quadrics[vertex] += &quadric;
                fans[vertex].push(index);
            }
        }
        Self {
            points: samples.iter().map(|sample| sample.point).collect(),
            quadrics,
            triangles: mesh.triangles,
            fans,
            versions: vec![0; samples.len()],
            queue: BinaryHeap::new(),
        }
    }

    fn on_rim(&self, vertex: usize) -> bool {
        self.points[vertex][0] == 0.0
    }

    /// How many vertices of the whole horse this one stands for.
    fn copies(&self, vertex: usize) -> usize {
        if self.on_rim(vertex) { 1 } else { 2 }
    }

    fn neighbours(&self, vertex: usize) -> Vec<usize> {
        let mut found: Vec<_> = self.fans[vertex].iter().flat_map(|&t| self.triangles[t]).filter(|&v| v != vertex).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The point of the edge where the merged vertex errs least, and that error.
    fn best_merge(&self, a: usize, b: usize) -> (f64, Point) {
        let at = |t: f64| std::array::from_fn(|i| self.points[a][i] * (1.0 - t) + self.points[b][i] * t);
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|t| self.quadrics[a].error(&at(t)) + self.quadrics[b].error(&at(t)));
        // Along the edge the error is a parabola.
        let curve = 2.0 * (start + end) - 4.0 * middle;
        let slope = end - start - curve;
        let t = match (self.on_rim(a), self.on_rim(b)) {
            (true, false) => 0.0,
            (false, true) => 1.0,
            _ if curve > 0.0 => (-slope / (2.0 * curve)).clamp(0.0, 1.0),
            _ => 0.5,
        };
        (start + t * (slope + t * curve), at(t))
    }

    fn enqueue(&mut self, a: usize, b: usize) {
        let cost = self.best_merge(a, b).0 as f32;
        self.queue.push(Reverse(Edge {
            cost_bits: cost.max(f32::MIN_POSITIVE).to_bits(),
            ends: [a as u32, b as u32],
            version: self.versions[a] + self.versions[b],
        }));
    }

    /// Whether the mirrored mesh stays a manifold.
    fn keeps_topology(&self, a: usize, b: usize) -> bool {
        let faces = self.fans[a].iter().filter(|t| self.fans[b].contains(t)).count();
        let (around_a, around_b) = (self.neighbours(a), self.neighbours(b));
        let shared = around_a.iter().filter(|v| around_b.contains(v)).count();
        // An inner edge between two rim vertices would be shared with the mirror image.
        let bridges = |rim: usize, around_rim: &[usize], inner: usize, around_inner: &[usize]| {
            self.on_rim(rim) && !self.on_rim(inner) && around_inner.iter().any(|&v| v != rim && self.on_rim(v) && !around_rim.contains(&v))
        };
        faces > 0 && shared == faces && !bridges(a, &around_a, b, &around_b) && !bridges(b, &around_b, a, &around_a)
    }

    /// Whether no triangle folds over or turns into a sliver.
    fn keeps_shape(&self, a: usize, b: usize, merged: DVec3) -> bool {
        self.fans[a].iter().chain(&self.fans[b]).map(|&t| self.triangles[t]).all(|triangle| {
            if triangle.contains(&a) && triangle.contains(&b) {
                return true;
            }
            let before = triangle.map(|v| position(&self.points[v]));
            let after = triangle.map(|v| if v == a || v == b { merged } else { position(&self.points[v]) });
            area_normal(before).normalize().dot(area_normal(after).normalize()) > MIN_TILT_COSINE
                && quality(after) >= MIN_QUALITY.min(quality(before))
        })
    }

    fn collapse(&mut self, kept: usize, removed: usize, point: Point) {
        for index in std::mem::take(&mut self.fans[removed]) {
            let triangle = self.triangles[index];
            if triangle.contains(&kept) {
                for vertex in triangle {
                    self.fans[vertex].retain(|&other| other != index);
                }
            } else {
                self.triangles[index] = triangle.map(|v| if v == removed { kept } else { v });
                self.fans[kept].push(index);
            }
        }
        self.points[kept] = point;
        let quadric = self.quadrics[removed].clone();
        self.quadrics[kept] += &quadric;
        self.versions[kept] += 1;
        self.versions[removed] += 1;
        for other in self.neighbours(kept) {
            self.enqueue(kept, other);
        }
    }

    fn finish(self) -> Mesh {
        let live: Vec<_> = (0..self.points.len()).filter(|&v| !self.fans[v].is_empty()).collect();
        let mut triangles = self.fans.concat();
        triangles.sort_unstable();
        triangles.dedup();
        Mesh {
            positions: live.iter().map(|&v| position(&self.points[v])).collect(),
            triangles: triangles.iter().map(|&t| self.triangles[t].map(|v| live.partition_point(|&other| other < v))).collect(),
        }
    }
}
