//! The sky, the mountains and the lakes.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use horsepower_valley::{Detail, Mountains, StandingMesh};

use super::convert::{ring_image, standing_to_bevy, to_bevy};
use super::material::{Scenery, Surface};
use super::surfaces::Materials;
use crate::graphics::SceneQuality;

/// The mountains, and the entities that show them at one detail.
#[derive(Resource)]
struct MountainRing {
    mountains: Mountains,
    material: MeshMaterial3d<Scenery>,
    detail: Option<Detail>,
    sectors: Vec<Entity>,
}

impl FromWorld for MountainRing {
    fn from_world(world: &mut World) -> Self {
        let mountains = Mountains::generate();
        let [colors, normals] = [mountains.color_map(), mountains.normal_map()]
            .map(|map| world.add_asset(ring_image(map)));
        let material =
            MeshMaterial3d(world.add_asset(Scenery::new(Surface::Mountains, colors, normals)));
        Self {
            mountains,
            material,
            detail: None,
            sectors: Vec::new(),
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<MountainRing>()
        .add_systems(Startup, spawn_sky_and_lakes)
        .add_systems(
            Update,
            update_mountains.run_if(resource_changed::<SceneQuality>),
        );
}

fn spawn_sky_and_lakes(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
) {
    let mut add = |mesh| (Mesh3d(meshes.add(to_bevy(mesh))), NotShadowCaster);
    // The shader centres the sky on the eye, so its bounds mean nothing.
    commands.spawn((
        add(horsepower_valley::sky()),
        materials.sky.clone(),
        NoFrustumCulling,
    ));
    commands.spawn((add(horsepower_valley::lakes()), materials.water.clone()));
}

fn update_mountains(
    mut commands: Commands,
    mut ring: ResMut<MountainRing>,
    mut meshes: ResMut<Assets<Mesh>>,
    quality: Res<SceneQuality>,
) {
    let detail = quality.scenery;
    if ring
        .detail
        .is_some_and(|shown| shown.has_mountains_of(detail))
    {
        return;
    }
    ring.detail = Some(detail);
    for sector in ring.sectors.drain(..) {
        commands.entity(sector).despawn();
    }
    for sector in ring.mountains.sectors(detail) {
        let mesh = standing_to_bevy(StandingMesh::new(sector.mesh))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, sector.uvs);
        let entity = commands
            .spawn((
                Mesh3d(meshes.add(mesh)),
                ring.material.clone(),
                NotShadowCaster,
            ))
            .id();
        ring.sectors.push(entity);
    }
}
