//! The materials through which Bevy builds the crowd's pipelines.

use bevy::asset::{embedded_asset, load_internal_asset, uuid_handle};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Face, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderRef, load_shader_library};
use horsepower_anim::UNPACK_WGSL;
use horsepower_settings::Skinning;

use super::layout::{FRAME_GROUP, Instance, VertexParts, frame_group_layout, vertex_layout};
use crate::core::Shading;

const BODY_SHADER: &str = "embedded://bevy_horsepower/render/shaders/body.wgsl";
const PREPASS_SHADER: &str = "embedded://bevy_horsepower/render/shaders/prepass.wgsl";
const BLOB_SHADOW_SHADER: &str = "embedded://bevy_horsepower/render/shaders/blob_shadow.wgsl";
const DUST_SHADER: Handle<Shader> = uuid_handle!("b3a5d7e1-42c9-4f68-8d0a-5e19c6f27b84");
const UNPACK_SHADER: Handle<Shader> = uuid_handle!("6f0b1c52-8a47-4d3e-9b15-c27e40d9a6f3");

/// What a species' animals share. Mirrors `SpeciesUniform` in `animal.wgsl`.
#[derive(ShaderType, Clone, Copy, PartialEq)]
pub(super) struct SpeciesUniform {
    pub unpack_scale: f32,
    pub height_m: f32,
    pub half_length_m: f32,
    pub dust: Vec4,
}

#[derive(Asset, TypePath, AsBindGroup, Clone, PartialEq)]
#[bind_group_data(BodyVariant)]
pub(super) struct BodyMaterial {
    #[uniform(0)]
    pub species: SpeciesUniform,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pub textures: Option<Handle<Image>>,
    pub has_masks: bool,
    pub variant: BodyVariant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BodyVariant {
    pub parts: VertexParts,
    pub skinning: Skinning,
    pub shading: Shading,
}

impl From<&BodyMaterial> for BodyVariant {
    fn from(body: &BodyMaterial) -> Self {
        body.variant
    }
}

impl Material for BodyMaterial {
    fn vertex_shader() -> ShaderRef {
        BODY_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        BODY_SHADER.into()
    }

    /// Each layer has its own cutoff, so the one here is not read.
    fn alpha_mode(&self) -> AlphaMode {
        if self.has_masks {
            AlphaMode::Mask(0.5)
        } else {
            AlphaMode::Opaque
        }
    }

    fn prepass_vertex_shader() -> ShaderRef {
        PREPASS_SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        PREPASS_SHADER.into()
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let BodyVariant {
            parts,
            skinning,
            shading,
        } = key.bind_group_data;
        let gpu_skinning = skinning == Skinning::Gpu;
        descriptor.layout[FRAME_GROUP] = frame_group_layout();
        descriptor.vertex.buffers = vec![Instance::layout(), vertex_layout(parts, gpu_skinning)];
        // Bevy's prepass culls nothing, and would leave depth where the main pass draws no face.
        descriptor.primitive.cull_mode = Some(Face::Back);
        define(descriptor, "COATS", parts.coats);
        define(descriptor, "TEXTURED", parts.textured);
        define(descriptor, "DOUBLE_SIDED", parts.double_sided);
        define(descriptor, "GPU_SKINNING", gpu_skinning);
        define(descriptor, "FULL_LIGHTING", shading == Shading::Full);
        Ok(())
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone, PartialEq)]
#[bind_group_data(DecalKind)]
pub(super) struct DecalMaterial {
    #[uniform(0)]
    pub species: SpeciesUniform,
    pub kind: DecalKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum DecalKind {
    BlobShadow,
    Dust,
}

impl From<&DecalMaterial> for DecalKind {
    fn from(decal: &DecalMaterial) -> Self {
        decal.kind
    }
}

impl Material for DecalMaterial {
    fn vertex_shader() -> ShaderRef {
        BLOB_SHADOW_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        BLOB_SHADOW_SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// Shadows lie on the ground, under every other transparent thing.
    fn depth_bias(&self) -> f32 {
        match self.kind {
            DecalKind::BlobShadow => -1e9,
            DecalKind::Dust => 0.0,
        }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.layout[FRAME_GROUP] = frame_group_layout();
        descriptor.vertex.buffers = vec![Instance::layout()];
        descriptor.primitive.cull_mode = None;
        if let (DecalKind::Dust, Some(fragment)) = (key.bind_group_data, &mut descriptor.fragment) {
            (descriptor.vertex.shader, fragment.shader) = (DUST_SHADER, DUST_SHADER);
        }
        Ok(())
    }
}

pub(super) fn define(descriptor: &mut RenderPipelineDescriptor, name: &str, defined: bool) {
    let def = defined.then(|| name.into());
    descriptor.vertex.shader_defs.extend(def.clone());
    if let Some(fragment) = &mut descriptor.fragment {
        fragment.shader_defs.extend(def);
    }
}

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/animal.wgsl");
    load_shader_library!(app, "shaders/billows.wgsl");
    load_shader_library!(app, "shaders/coat.wgsl");
    load_shader_library!(app, "shaders/lighting.wgsl");
    load_shader_library!(app, "shaders/skin.wgsl");
    load_shader_library!(app, "shaders/texture.wgsl");
    embedded_asset!(app, "shaders/body.wgsl");
    embedded_asset!(app, "shaders/blob_shadow.wgsl");
    embedded_asset!(app, "shaders/prepass.wgsl");
    load_internal_asset!(app, DUST_SHADER, "shaders/dust.wgsl", Shader::from_wgsl);

    // The unpacking lives beside the kernel that packs.
    let unpack = format!(
        "#define_import_path horsepower::unpack\n\
         @group({FRAME_GROUP}) @binding(0) var<storage, read> crowd_words: array<u32>;\n\
         {UNPACK_WGSL}"
    );
    let unpack = Shader::from_wgsl(unpack, "horsepower/unpack.wgsl");
    (app.world_mut().resource_mut::<Assets<Shader>>())
        .insert(&UNPACK_SHADER, unpack)
        .expect("a UUID handle is never stale");

    app.add_plugins((
        MaterialPlugin::<BodyMaterial>::default(),
        MaterialPlugin::<DecalMaterial>::default(),
    ));
}
