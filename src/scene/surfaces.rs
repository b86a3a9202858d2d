//! The materials that the scenery's meshes share.

use bevy::prelude::*;
use horsepower_valley::Texture;

use super::convert::{ring_image, tiling_image};
use super::material::{Scenery, Surface};

#[derive(Resource)]
pub struct Materials {
    /// For what stands on the ground.
    pub land: MeshMaterial3d<Scenery>,
    pub movable: MeshMaterial3d<Scenery>,
    /// Its meshes must not cast shadows.
    pub water: MeshMaterial3d<Scenery>,
    pub(super) ground: MeshMaterial3d<Scenery>,
    pub(super) flat_shadow: MeshMaterial3d<Scenery>,
    pub(super) sky: MeshMaterial3d<Scenery>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        let clouds = world.add_asset(ring_image(Texture::clouds()));
        let noise = world.add_asset(tiling_image(Texture::noise()));
        let mut add = |surface| {
            MeshMaterial3d(world.add_asset(Scenery::new(surface, clouds.clone(), noise.clone())))
        };
        Self {
            land: add(Surface::Props),
            movable: add(Surface::Movable),
            water: add(Surface::Water),
            ground: add(Surface::Ground),
            flat_shadow: add(Surface::FlatShadow),
            sky: add(Surface::Sky),
        }
    }
}
