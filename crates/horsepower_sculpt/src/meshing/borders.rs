//! Sharp borders between the coat and the hair, hooves, eyes and nostrils.
//!
//! Vertex colours blur across a triangle. So the fine mesh is cut along each border, and
//! decimation keeps that line. At the end the line is widened into a thin strip, with a row of
//! vertices on each side. The skin stays one welded surface.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;

use super::half_mesh::{Face, HalfMesh, area_normal, on_mirror_plane};
use crate::sdf::{HorseSdf, Material};

const STRIP_WIDTH_M: f64 = 0.002;

/// Splits the triangles that a border crosses, and gives every face its material.
pub fn cut(sdf: &HorseSdf, mut positions: Vec<DVec3>, triangles: &[[usize; 3]]) -> HalfMesh {
    let patches: Vec<_> = positions
        .iter()
        .map(|&point| sdf.nearest_patch(point))
        .collect();
    let material = |vertex: usize| {
        if patches[vertex].1 < 0.0 {
            patches[vertex].0
        } else {
            Material::Coat
        }
    };
    let mut known = HashMap::new();
    let mut crossing = |a: usize, b: usize| {
        let (a, b) = (a.min(b), a.max(b));
        *known.entry((a, b)).or_insert_with(|| {
            // A crossing at either end would make a triangle with no area.
            let t = (patches[a].1 / (patches[a].1 - patches[b].1)).clamp(0.05, 0.95);
            positions.push(positions[a] + (positions[b] - positions[a]) * t);
            positions.len() - 1
        })
    };
    let mut faces = Vec::new();
    for &corners in triangles {
        let whole = Face {
            corners,
            material: material(corners[0]),
        };
        match whole
            .rotations()
            .into_iter()
            .find(|&[a, b, c]| material(a) != material(b) && material(b) == material(c))
        {
            None => faces.push(whole),
            Some([alone, b, c]) => {
                let (ab, ac) = (crossing(alone, b), crossing(alone, c));
                faces.push(Face {
                    corners: [alone, ab, ac],
                    material: material(alone),
                });
                faces.extend([[ab, b, c], [ab, c, ac]].map(|corners| Face {
                    corners,
                    material: material(b),
                }));
            }
        }
    }
    HalfMesh { positions, faces }
}

/// The edges of every border, directed so that the coat is on their left, with that coat's face.
pub fn edges(mesh: &HalfMesh) -> Vec<(usize, usize, usize)> {
    let edges = mesh.edges();
    let is_coat = |face: usize| mesh.faces[face].material == Material::Coat;
    let is_patch = |edge| edges.get(&edge).is_some_and(|&(face, _)| !is_coat(face));
    edges
        .iter()
        .filter(|&(&(a, b), &(face, _))| is_coat(face) && is_patch((b, a)))
        .map(|(&(a, b), &(face, _))| (a, b, face))
        .collect()
}

/// Gives the coat its own copy of each border's vertices. Returns the strips that close the gaps.
pub fn widen(mesh: &mut HalfMesh) -> Vec<[usize; 3]> {
    let edges = edges(mesh);
    let mut into_coat = BTreeMap::<usize, DVec3>::new();
    for &(a, b, face) in &edges {
        let normal = area_normal(mesh.points(mesh.faces[face].corners));
        let left = normal
            .cross(mesh.positions[b] - mesh.positions[a])
            .normalize();
        for end in [a, b] {
            let across = if on_mirror_plane(mesh.positions[end]) {
                0.0
            } else {
                left.x
            };
            *into_coat.entry(end).or_default() += left.with_x(across);
        }
    }
    let mut copies = Vec::from_iter(0..mesh.positions.len());
    for (vertex, direction) in into_coat {
        copies[vertex] = mesh.positions.len();
        mesh.positions
            .push(mesh.positions[vertex] + direction.normalize() * STRIP_WIDTH_M);
    }
    for face in mesh
        .faces
        .iter_mut()
        .filter(|face| face.material == Material::Coat)
    {
        face.corners = face.corners.map(|vertex| copies[vertex]);
    }
    edges
        .into_iter()
        .flat_map(|(a, b, _)| [[a, b, copies[b]], [a, copies[b], copies[a]]])
        .collect()
}
