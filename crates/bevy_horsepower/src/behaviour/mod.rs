//! Moves the animals. The rules themselves are in `horsepower_herd`.

mod fear;
mod steering;
mod steering_lod;

use bevy::prelude::*;

pub use self::fear::FearSource;
#[cfg(feature = "render")]
pub(crate) use self::steering_lod::{Viewpoint, Viewpoints};
use crate::core::{Crowd, CrowdSystems};
use crate::population::HerdState;

pub(crate) fn plugin(app: &mut App) {
    let uses_herd_behaviour =
        |crowd: Option<Res<Crowd>>| crowd.is_some_and(|crowd| crowd.uses_herd_behaviour);
    app.init_resource::<steering_lod::Viewpoints>()
        .register_type::<FearSource>()
        .add_systems(
            Update,
            steering::steer
                .run_if(resource_exists::<HerdState>.and_then(uses_herd_behaviour))
                .in_set(CrowdSystems::Steer),
        );
}
