//! Brings the decimated mesh closer to the true surface without adding a vertex.

use glam::DVec3;

use super::borders;
use super::half_mesh::{HalfMesh, area_normal, on_mirror_plane, quality};
use crate::sdf::HorseSdf;

const ROUNDS: usize = 4;
/// Making a pair of triangles equilateral is worth this much distance from the surface.
const QUALITY_M: f64 = 0.004;
/// A vertex this near the ground belongs to a sole.
const SOLE_M: f64 = 0.012;

pub fn fit(sdf: &HorseSdf, mesh: &mut HalfMesh) {
    for _ in 0..ROUNDS {
        flip_edges(sdf, mesh);
        offset_vertices(sdf, mesh);
    }
    for point in mesh.positions.iter_mut().filter(|point| point.y < SOLE_M) {
        point.y = 0.0;
    }
}

/// Swaps the diagonal of each pair of triangles where the other one follows the surface better.
fn flip_edges(sdf: &HorseSdf, mesh: &mut HalfMesh) {
    let mut edges = mesh.edges();
    for (a, b) in Vec::from_iter(edges.keys().copied()) {
        let (Some(&(left, c)), Some(&(right, d))) = (edges.get(&(a, b)), edges.get(&(b, a))) else {
            continue;
        };
        let lies_in_mirror_plane =
            on_mirror_plane(mesh.positions[c]) && on_mirror_plane(mesh.positions[d]);
        if mesh.faces[left].material != mesh.faces[right].material
            || lies_in_mirror_plane
            || edges.contains_key(&(c, d))
        {
            continue;
        }
        let (before, after) = ([[a, b, c], [b, a, d]], [[c, d, b], [d, c, a]]);
        if fit_error(sdf, mesh, after) < fit_error(sdf, mesh, before) {
            edges.remove(&(a, b));
            edges.remove(&(b, a));
            for (face, corners) in [left, right].into_iter().zip(after) {
                mesh.faces[face].corners = corners;
                edges.extend(
                    mesh.faces[face]
                        .rotations()
                        .map(|[a, b, c]| ((a, b), (face, c))),
                );
            }
        }
    }
}

/// How badly two triangles that share their first edge approximate the surface, in metres.
fn fit_error(sdf: &HorseSdf, mesh: &HalfMesh, pair: [[usize; 3]; 2]) -> f64 {
    /// The penalty for a triangle at right angles to the surface.
    const TILT_M: f64 = 0.02;
    let pair = pair.map(|corners| mesh.points(corners));
    let penalties = pair.map(|points @ [a, b, c]| {
        let agreement = area_normal(points)
            .normalize()
            .dot(sdf.normal((a + b + c) / 3.0, 0.004));
        TILT_M * (1.0 - agreement) + QUALITY_M * 0.25 / quality(points)
    });
    sdf.distance(pair[0][0].midpoint(pair[0][1])).abs() + penalties[0].max(penalties[1])
}

/// Moves vertices along their normals until the faces straddle the surface. With every vertex on
/// it, a six-sided leg would be a tenth too thin.
fn offset_vertices(sdf: &HorseSdf, mesh: &mut HalfMesh) {
    let mut movable = vec![true; mesh.positions.len()];
    for (a, b, _) in borders::edges(mesh) {
        (movable[a], movable[b]) = (false, false);
    }
    let gaps: Vec<_> = mesh
        .faces
        .iter()
        .map(|face| sdf.distance(mesh.points(face.corners).iter().sum::<DVec3>() / 3.0))
        .collect();
    let (fans, normals) = (mesh.fans(), mesh.normals());
    for (vertex, point) in mesh
        .positions
        .iter_mut()
        .enumerate()
        .filter(|&(vertex, _)| movable[vertex])
    {
        let around =
            fans[vertex].iter().map(|&face| gaps[face]).sum::<f64>() / fans[vertex].len() as f64;
        *point -= normals[vertex] * (0.3 * sdf.distance(*point) + 0.5 * around);
    }
}
