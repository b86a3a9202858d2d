//! The one material of the scenery, lit the same way as the herd.

use bevy::asset::{embedded_asset, uuid_handle};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderRef, load_shader_library};
use bevy_horsepower::{CrowdSettings, Daylight, Shading};
use horsepower_valley::Sunlight;

use super::hour::Hour;
use crate::run::RenderInfo;

const LAND_SHADER: &str = "embedded://horsepower/scene/shaders/land.wgsl";
const MOUNTAINS_SHADER: Handle<Shader> = uuid_handle!("0c6f5e1a-73d2-4b98-a4e1-5b2f8d90c317");
const SKY_SHADER: Handle<Shader> = uuid_handle!("e84a2b7d-1f60-4c35-9d72-a0c3b6e5f948");
const WATER_SHADER: Handle<Shader> = uuid_handle!("57b19d03-c8ae-4e7f-b261-93f4d7a80e5c");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Surface {
    /// With its grass, which bends in the wind.
    Ground,
    /// Trees, rocks and fences. What is tall sways.
    Props,
    /// Lit like props, but placed by its transform.
    Movable,
    /// A prop's mesh, laid on the ground along the sunlight.
    FlatShadow,
    Mountains,
    Water,
    Sky,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Variant)]
pub struct Scenery {
    #[uniform(0)]
    daylight: Daylight,
    #[uniform(1)]
    sky: SkyUniform,
    /// The clouds, or the mountains' colours.
    #[texture(2)]
    #[sampler(3)]
    picture: Handle<Image>,
    /// Noise, or the mountains' normals.
    #[texture(4)]
    #[sampler(5)]
    detail: Handle<Image>,
    variant: Variant,
}

/// Mirrors `Sky` in `common.wgsl`.
#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
struct SkyUniform {
    horizon: Vec3,
    zenith: Vec3,
    shadow_reach_m: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    surface: Surface,
    shading: Shading,
    /// Filtering is most of a software adapter's cost for the sky and the mountains.
    is_unfiltered: bool,
}

impl Scenery {
    pub fn new(surface: Surface, picture: Handle<Image>, detail: Handle<Image>) -> Self {
        Self {
            daylight: default(),
            sky: default(),
            picture,
            detail,
            variant: Variant {
                surface,
                shading: Shading::Simple,
                is_unfiltered: false,
            },
        }
    }
}

impl From<&Scenery> for Variant {
    fn from(material: &Scenery) -> Self {
        material.variant
    }
}

impl Material for Scenery {
    fn vertex_shader() -> ShaderRef {
        LAND_SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        LAND_SHADER.into()
    }

    /// Bevy draws masked materials after opaque ones. These two discard nothing, but are behind
    /// most other things, whose pixels they then need not shade.
    fn alpha_mode(&self) -> AlphaMode {
        match self.variant.surface {
            Surface::Ground | Surface::Sky => AlphaMode::Mask(0.0),
            _ => AlphaMode::Opaque,
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let variant = key.bind_group_data;
        // Only props enter the shadow maps, whose pipelines come here too and must keep their shader.
        let (shader, names): (_, &[&str]) = match variant.surface {
            Surface::Ground => (None, &["GROUND"]),
            Surface::Props => (None, &[]),
            Surface::Movable => (None, &["MOVING"]),
            Surface::FlatShadow => (None, &["GROUND", "FLAT_SHADOW"]),
            Surface::Mountains => (Some(MOUNTAINS_SHADER), &[]),
            Surface::Water => (Some(WATER_SHADER), &[]),
            Surface::Sky => (Some(SKY_SHADER), &[]),
        };
        let full = (variant.shading == Shading::Full).then_some("FULL_LIGHTING");
        let unfiltered = variant.is_unfiltered.then_some("UNFILTERED");
        let names = names.iter().copied().chain(full).chain(unfiltered);
        let defs = names.map(Into::into);
        descriptor.vertex.shader_defs.extend(defs.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defs);
            if let Some(shader) = shader {
                (descriptor.vertex.shader, fragment.shader) = (shader.clone(), shader);
            }
        }
        Ok(())
    }
}

pub fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/common.wgsl");
    embedded_asset!(app, "shaders/land.wgsl");
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, source, path) in [
        (
            MOUNTAINS_SHADER,
            include_str!("shaders/mountains.wgsl"),
            "horsepower/mountains.wgsl",
        ),
        (
            SKY_SHADER,
            include_str!("shaders/sky.wgsl"),
            "horsepower/sky.wgsl",
        ),
        (
            WATER_SHADER,
            include_str!("shaders/water.wgsl"),
            "horsepower/water.wgsl",
        ),
    ] {
        (shaders.insert(&handle, Shader::from_wgsl(source, path)))
            .expect("a UUID handle is never stale");
    }
    app.add_plugins(MaterialPlugin::<Scenery>::default())
        .add_systems(
            Update,
            follow_lighting
                .run_if(resource_changed::<Daylight>.or_else(resource_changed::<CrowdSettings>)),
        );
}

fn follow_lighting(
    daylight: Res<Daylight>,
    hour: Res<Hour>,
    settings: Res<CrowdSettings>,
    render: Res<RenderInfo>,
    mut materials: ResMut<Assets<Scenery>>,
) {
    let Sunlight {
        horizon, zenith, ..
    } = Sunlight::at(hour.0);
    for (_, material) in materials.iter_mut() {
        material.daylight = *daylight;
        material.sky = SkyUniform {
            horizon,
            zenith,
            shadow_reach_m: settings.shadow_distance_m,
        };
        material.variant.shading = settings.shading;
        material.variant.is_unfiltered =
            render.adapter.software && settings.shading == Shading::Simple;
    }
}
