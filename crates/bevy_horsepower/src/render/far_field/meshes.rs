//! A species' coarser levels of detail, as the rasteriser reads them.

use bevy::prelude::*;
use horsepower_anim::{BakedModel, Vertex};
use horsepower_raster::Mesh as FarMesh;

use super::coat::{self, COATS};
use crate::core::Species;
use crate::render::cull::CullBounds;

pub(super) struct FarMeshes {
    first_lod: usize,
    meshes: Vec<FarMesh>,
}

impl FarMeshes {
    pub fn new(species: &Species) -> Self {
        let model = &species.model;
        let first_lod = CullBounds::new(model, 0).first_far_lod;
        let coats = if model.has_coats() { COATS } else { 1 };
        let meshes = (first_lod..model.lods().len()).map(|lod| {
            FarMesh::new(
                model,
                lod,
                0.5 * species.length_m(),
                coats,
                |coat, vertex| albedo(model, coat, vertex),
            )
        });
        Self {
            first_lod,
            meshes: meshes.collect(),
        }
    }

    pub fn get(&self, lod: usize) -> &FarMesh {
        &self.meshes[lod - self.first_lod]
    }
}

fn albedo(model: &BakedModel, coat: u32, vertex: &Vertex) -> Vec3 {
    let color = if model.has_coats() {
        // A model with coats keeps its ambient occlusion in the colour's alpha.
        coat::paint(coat, vertex) * vertex.color[3]
    } else {
        Vec3::from_slice(&vertex.color)
    };
    // Only the finer meshes have textures. The coarser ones have them in their colours.
    let texture = model.textures().get(vertex.layer as usize);
    color
        * texture
            .and_then(|texture| texture.sample(vertex.uv))
            .unwrap_or(Vec3::ONE)
}
