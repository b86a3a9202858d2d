//! The camera, and the user's control of it.

mod cinematic;
mod controls;
mod orbit;
mod pointer;
mod shots;
mod startle;
mod subject;
mod surroundings;

use bevy::prelude::*;
use bevy_horsepower::CrowdSystems;

pub use self::cinematic::Director;
pub use self::orbit::{CameraMode, OrbitCamera};
pub use self::pointer::Pointer;

/// The systems that place the camera, in `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveCamera;

pub fn plugin(app: &mut App) {
    let is = |mode| resource_equals::<CameraMode>(mode);
    app.init_resource::<CameraMode>()
        .init_resource::<Director>()
        .configure_sets(Update, MoveCamera.after(CrowdSystems::Steer))
        .add_observer(startle::start_wave)
        .add_systems(PreStartup, orbit::attach)
        .add_systems(
            Startup,
            shots::keep_whole_herd.run_if(is(CameraMode::Fixed)),
        )
        .add_systems(
            Update,
            (
                (controls::read_keys, controls::read_pointer, startle::expire)
                    .run_if(not(is(CameraMode::Fixed))),
                cinematic::move_camera.run_if(is(CameraMode::Cinematic)),
                shots::stand_still.run_if(is(CameraMode::Fixed)),
                orbit::follow_horse,
                orbit::update_transform,
            )
                .chain()
                .in_set(MoveCamera),
        );
}
