//! The material, and the proxy entity, through which Bevy blends the layer into the picture.

use bevy::asset::{embedded_asset, uuid_handle};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError, VertexFormat,
    VertexStepMode,
};
use bevy::shader::ShaderRef;
use bytemuck::{Pod, Zeroable};
use horsepower_raster::{PIXEL_WGSL, TILE_SIZE, Tile, View};
use horsepower_settings::FarField;

use crate::core::{CrowdSettings, CrowdSystems, Shading};
use crate::render::layout::{FRAME_GROUP, frame_group_layout};
use crate::render::material::define;

const SHADER: &str = "embedded://bevy_horsepower/render/far_field/composite.wgsl";
const PIXEL_SHADER: Handle<Shader> = uuid_handle!("b3d7e0a4-51c9-4f26-8e7b-0a9c64d2f158");

/// One tile of the layer. Mirrors `Tile` in `composite.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TileInstance {
    corner: [u16; 2],
    layer_size: [u16; 2],
    first_word: u32,
}

impl TileInstance {
    pub const WORDS: usize = size_of::<Self>() / size_of::<u32>();

    pub fn new(view: &View, tile: Tile, first_word: usize) -> Self {
        Self {
            corner: view.corner_of(tile).as_u16vec2().into(),
            layer_size: view.size().as_u16vec2().into(),
            first_word: first_word as u32,
        }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Shading)]
pub(in crate::render) struct FarFieldMaterial {
    shading: Shading,
}

impl From<&FarFieldMaterial> for Shading {
    fn from(material: &FarFieldMaterial) -> Self {
        material.shading
    }
}

impl Material for FarFieldMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// After the blob shadows, and before every other transparent thing.
    fn depth_bias(&self) -> f32 {
        -1e8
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
        use VertexFormat::*;
        let formats = [Uint16x2, Uint16x2, Uint32];
        descriptor.layout[FRAME_GROUP] = frame_group_layout();
        descriptor.vertex.buffers = vec![VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            formats,
        )];
        descriptor.primitive.cull_mode = None;
        // So that water behind an animal is not blended over it.
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(true);
        }
        define(
            descriptor,
            "FULL_LIGHTING",
            key.bind_group_data == Shading::Full,
        );
        Ok(())
    }
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "composite.wgsl");
    let UVec2 { x, y } = TILE_SIZE;
    let source = format!(
        "#define_import_path horsepower::pixel\n\
         const TILE_SIZE: vec2<u32> = vec2({x}u, {y}u);\n\
         {PIXEL_WGSL}"
    );
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    (shaders.insert(
        &PIXEL_SHADER,
        Shader::from_wgsl(source, "horsepower/pixel.wgsl"),
    ))
    .expect("a UUID handle is never stale");
    app.add_plugins(MaterialPlugin::<FarFieldMaterial>::default())
        .add_systems(
            Update,
            update_proxy
                .run_if(resource_changed::<CrowdSettings>)
                .after(CrowdSystems::Steer),
        );
}

/// The proxy exists from when the far field is first turned on.
fn update_proxy(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<FarFieldMaterial>>,
    proxy: Option<Single<(Entity, &MeshMaterial3d<FarFieldMaterial>)>>,
    settings: Res<CrowdSettings>,
) {
    let shading = settings.shading;
    let entity = match proxy.as_deref() {
        Some((_, material))
            if materials
                .get(*material)
                .is_some_and(|old| old.shading == shading) =>
        {
            return;
        }
        Some(&(entity, _)) => entity,
        None if settings.far_field != FarField::Cpu => return,
        None => {
            // Bevy queues only entities that have a mesh. This one is never drawn.
            let mesh = Mesh3d(meshes.add(Triangle3d::default()));
            let name = Name::new("Crowd far field");
            commands
                .spawn((name, mesh, NoFrustumCulling, NoAutomaticBatching))
                .id()
        }
    };
    let material = materials.add(FarFieldMaterial { shading });
    commands.entity(entity).insert(MeshMaterial3d(material));
}
