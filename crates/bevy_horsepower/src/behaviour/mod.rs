//! Moves the animals. The rules themselves are in `horsepower_herd`.

mod fear;
mod fear_wave;
mod flight;
mod grid;
mod steering;
mod steering_lod;
mod transforms;

use bevy::prelude::*;

pub use self::fear::FearSource;
pub use self::fear_wave::FearWave;
#[cfg(feature = "render")]
pub(crate) use self::steering_lod::{Viewpoint, Viewpoints};
use crate::core::CrowdSystems;
use crate::population::{AdoptOwnAnimals, Herds};

pub(crate) fn plugin(app: &mut App) {
    let any_steers = |herds: Res<Herds>| herds.iter().any(|state| state.config.uses_herd_behaviour);
    app.init_resource::<steering_lod::Viewpoints>()
        .register_type::<FearSource>()
        .register_type::<FearWave>()
        .add_observer(transforms::land)
        .add_systems(
            Update,
            (
                fear_wave::widen,
                (grid::rebuild_grids, steering::steer)
                    .chain()
                    .run_if(any_steers),
            )
                .chain_ignore_deferred()
                .in_set(CrowdSystems::Steer),
        )
        .add_systems(
            PostUpdate,
            (
                transforms::read_transforms,
                flight::fly,
                transforms::write_transforms,
            )
                .chain()
                .after(AdoptOwnAnimals)
                .in_set(CrowdSystems::Place),
        );
}
