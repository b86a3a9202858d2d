//! Joins vertices that lie in one place.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, IVec3, Vec3};

use crate::Vertex;
use crate::vertex::Mesh;

/// Vertices nearer than this are in one place.
const WELD_M: f32 = 1e-4;
/// Vertices that part by more than this in some pose belong to different parts.
const PARTED_M: f32 = 2e-3;
/// The most vertices in one place that another is compared with.
const MAX_COMPARED: usize = 8;

pub(super) fn place_of(vertex: &Vertex) -> IVec3 {
    (Vec3::from(vertex.position) / WELD_M).round().as_ivec3()
}

/// Merges the vertices that stay together in all of `poses`, and drops repeated triangles.
///
/// `meshopt` keeps seams, and a flat-shaded or duplicated mesh is all seams. It finds seams among
/// unused vertices too, so those are removed.
pub(super) fn weld(mesh: &Mesh, poses: &[Vec<Affine3A>]) -> Mesh {
    let stay_together = |a: &Vertex, b: &Vertex| {
        a.joints == b.joints
            || poses
                .iter()
                .all(|pose| a.skinned(pose).distance(b.skinned(pose)) < PARTED_M)
    };
    let mut in_place: HashMap<IVec3, Vec<u32>> = HashMap::new();
    let welded: Vec<u32> = ((0..).zip(&mesh.vertices))
        .map(|(index, vertex)| {
            let others = in_place.entry(place_of(vertex)).or_default();
            let mut compared = others.iter().copied().take(MAX_COMPARED);
            let same =
                compared.find(|&other| stay_together(vertex, &mesh.vertices[other as usize]));
            others.extend(same.is_none().then_some(index));
            same.unwrap_or(index)
        })
        .collect();
    let mut seen = HashSet::new();
    let triangles = mesh
        .triangles()
        .iter()
        .map(|corners| corners.map(|i| welded[i as usize]));
    let distinct = triangles.filter(|&[a, b, c]| {
        a != b && b != c && c != a && seen.insert([a, b, c].min([b, c, a]).min([c, a, b]))
    });
    mesh.subset(&distinct.flatten().collect::<Vec<_>>())
}
