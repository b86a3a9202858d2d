//! The valley on screen: ground, sky, water, light and the camera.

mod backdrop;
pub mod camera;
mod landscape;
mod material;
mod stampede;
mod tiles;

use bevy::prelude::*;

pub use self::landscape::Landscape;
pub use self::material::{Materials, to_bevy};

pub fn plugin(app: &mut App) {
    app.add_plugins((material::plugin, backdrop::plugin, camera::plugin))
        .add_plugins(stampede::plugin)
        .init_resource::<Landscape>()
        .init_resource::<tiles::Tiles>()
        .add_systems(
            PreUpdate,
            landscape::update_terrain.run_if(resource_changed::<Landscape>),
        )
        .add_systems(Update, tiles::update_tiles.after(camera::MoveCamera));
}
