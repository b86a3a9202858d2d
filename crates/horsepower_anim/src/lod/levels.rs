//! Decides how many coarser meshes a model has, and what goes into each.

use glam::Affine3A;

use super::back_faces::cull_hidden_backs;
use super::cut_outs::CutOuts;
use super::simplify::Simplifier;
use super::transfer_colors::ColorSamples;
use super::weld::weld;
use crate::vertex::Mesh;
use crate::{Bounds, Texture};

/// The most LODs that a model has, counting the full mesh.
pub const MAX_LODS: usize = 8;
/// About the fewest that leave an animal its legs, neck and head.
const COARSEST_TRIANGLES: f32 = 40.0;
/// A level with more than this share of the triangles of the one before saves nothing.
const MAX_KEPT_SHARE: f32 = 0.85;
/// Cut-outs keep their textures while a level's error is below this share of the model's size.
const TEXTURED_ERROR: f32 = 0.02;
/// The most of a level's triangles that go to slivers.
const SLIVER_SHARE: f32 = 0.35;
/// The coarser levels ignore an opening as small as an eye's. See [`cull_hidden_backs`].
const IGNORED_OPENING: f32 = 1.0;

/// Simplified meshes and their errors. Each has about half the triangles of the one before.
pub(crate) fn coarser_meshes(
    full: &Mesh,
    textures: &[Texture],
    poses: &[Vec<Affine3A>],
) -> Vec<(Mesh, f32)> {
    let (solid, cut_outs) = CutOuts::split(full, textures);
    let mut welded = weld(&solid, poses);
    cull_hidden_backs(&mut welded, &[], IGNORED_OPENING);
    let (solid_count, cut_count) = (welded.triangles().len(), cut_outs.triangle_count());
    let (colors, simplifier) = (ColorSamples::new(&solid, textures), Simplifier::new(welded));
    let size_m = Bounds::around(full.vertices.iter().map(|v| v.rest.into()))
        .size()
        .max_element();

    let span = (full.triangles().len() as f32 / COARSEST_TRIANGLES).max(1.0);
    let has_masks = textures
        .iter()
        .any(|texture| texture.alpha_cutoff.is_some());
    let steps = (libm::log2f(span).round() as usize).clamp(has_masks.into(), MAX_LODS - 1);
    let cut_share = (cut_count as f32 / (solid_count + cut_count).max(1) as f32).min(SLIVER_SHARE);
    let mut levels: Vec<(Mesh, f32)> = Vec::new();
    for step in 1..=steps {
        let triangles = COARSEST_TRIANGLES * libm::powf(span, 1.0 - step as f32 / steps as f32);
        let solid_triangles = (triangles * (1.0 - cut_share)) as usize;
        let Some((mut mesh, mut error_m)) = simplifier.simplify(solid_triangles) else {
            continue;
        };
        mesh.compute_normals();
        colors.transfer_to(&mut mesh.vertices, textures);
        let is_textured = cut_count > 0 && step < steps && error_m < TEXTURED_ERROR * size_m;
        if is_textured {
            mesh.append(&cut_outs.textured(error_m));
        } else if cut_count > 0 {
            mesh.append(&cut_outs.slivers(((triangles * cut_share) as usize).max(8)));
            error_m = error_m.max(TEXTURED_ERROR * size_m);
        }

        let (before, error_before_m) = levels.last().map_or((full, 0.0), |(mesh, e)| (mesh, *e));
        let saves = mesh.indices.len() as f32 <= MAX_KEPT_SHARE * before.indices.len() as f32;
        let is_needed = has_masks && step == steps && before.is_textured();
        if !mesh.indices.is_empty() && (saves || is_needed) {
            levels.push((mesh, error_m.max(error_before_m.next_up())));
        }
    }
    levels
}
