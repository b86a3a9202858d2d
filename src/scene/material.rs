//! The one material of the scenery, lit the same way as the herd.

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use bevy_horsepower::{CrowdSettings, Daylight, Shading};

const SHADER: &str = "embedded://horsepower/scene/scenery.wgsl";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Surface {
    Land,
    /// Lit like land, but placed by its transform.
    Movable,
    Water,
    Sky,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Variant)]
pub struct Scenery {
    #[uniform(0)]
    daylight: Daylight,
    variant: Variant,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    surface: Surface,
    shading: Shading,
}

impl From<&Scenery> for Variant {
    fn from(material: &Scenery) -> Self {
        material.variant
    }
}

impl Material for Scenery {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Variant { surface, shading } = key.bind_group_data;
        let names: &[&str] = match surface {
            Surface::Land => &["LAND"],
            Surface::Movable => &["LAND", "MOVING"],
            Surface::Water => &["WATER"],
            Surface::Sky => &["SKY"],
        };
        let full = (shading == Shading::Full && surface != Surface::Sky).then_some("FULL_LIGHTING");
        let defs = names.iter().copied().chain(full).map(Into::into);
        descriptor.vertex.shader_defs.extend(defs.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defs);
        }
        Ok(())
    }
}

#[derive(Resource)]
pub struct Materials {
    pub land: MeshMaterial3d<Scenery>,
    pub movable: MeshMaterial3d<Scenery>,
    pub water: MeshMaterial3d<Scenery>,
    pub sky: MeshMaterial3d<Scenery>,
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "scenery.wgsl");
    app.add_plugins(MaterialPlugin::<Scenery>::default())
        .add_systems(
            Update,
            follow_lighting
                .run_if(resource_changed::<Daylight>.or_else(resource_changed::<CrowdSettings>)),
        );
    let mut assets = app.world_mut().resource_mut::<Assets<Scenery>>();
    let [land, movable, water, sky] = [
        Surface::Land,
        Surface::Movable,
        Surface::Water,
        Surface::Sky,
    ]
    .map(|surface| {
        let variant = Variant {
            surface,
            shading: Shading::Simple,
        };
        MeshMaterial3d(assets.add(Scenery {
            daylight: default(),
            variant,
        }))
    });
    app.insert_resource(Materials {
        land,
        movable,
        water,
        sky,
    });
}

fn follow_lighting(
    daylight: Res<Daylight>,
    settings: Res<CrowdSettings>,
    mut materials: ResMut<Assets<Scenery>>,
) {
    for (_, material) in materials.iter_mut() {
        material.daylight = *daylight;
        material.variant.shading = settings.shading;
    }
}

/// The mesh as Bevy takes it. The shader takes all but movable meshes to be in world space.
pub fn to_bevy(mesh: horsepower_valley::Mesh) -> Mesh {
    let colors: Vec<Vec4> = mesh.colors.iter().map(|color| color.extend(1.0)).collect();
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    .with_inserted_indices(Indices::U32(mesh.indices))
}
