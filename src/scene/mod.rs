//! The valley on screen: ground, sky, water, light and the camera.

mod backdrop;
pub mod camera;
mod convert;
mod hour;
mod landscape;
mod light;
mod material;
mod props;
mod stampede;
mod surfaces;
mod tiles;

use bevy::prelude::*;

pub use self::convert::to_bevy;
pub use self::hour::{HourOverride, ScoreHour};
pub use self::landscape::Landscape;
pub use self::props::spawn_props;
pub use self::surfaces::Materials;

pub fn plugin(app: &mut App) {
    app.add_plugins((hour::plugin, light::plugin, material::plugin))
        .init_resource::<Materials>()
        .add_plugins((backdrop::plugin, camera::plugin, stampede::plugin))
        .init_resource::<Landscape>()
        .init_resource::<tiles::Tiles>()
        .add_systems(
            PreUpdate,
            landscape::update_terrain.run_if(resource_changed::<Landscape>),
        )
        .add_systems(Update, tiles::update_tiles.after(camera::MoveCamera));
}
