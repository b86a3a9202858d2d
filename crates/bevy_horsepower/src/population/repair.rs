//! Reports an animal whose movement is not a number, and puts an ambient one back in its band.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::prelude::*;

use super::herds::Herds;
use crate::core::{AgentState, Animal, AnimalInfo, Movement, Terrain};

/// Set from a loop that visits every animal anyway.
#[derive(Resource, Default)]
pub(crate) struct HasBadMotion(AtomicBool);

impl HasBadMotion {
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    pub(super) fn take(flag: Res<Self>) -> bool {
        flag.0.swap(false, Relaxed)
    }
}

pub(super) fn repair(
    mut animals: Query<(Entity, &AnimalInfo, &mut Movement, Option<&mut AgentState>), With<Animal>>,
    mut has_warned: Local<bool>,
    herds: Res<Herds>,
    terrain: Res<Terrain>,
) {
    for (entity, info, mut movement, agent) in &mut animals {
        if movement.is_finite() {
            continue;
        }
        if !std::mem::replace(&mut *has_warned, true) {
            warn!(
                "animal {entity} has a `Movement` that is NaN or infinite: {:?}. An ambient animal \
                 is put back in its band, and the game's own is not drawn.",
                movement.0
            );
        }
        if let Some((mut agent, state)) = agent.zip(herds.get(info.herd)) {
            (agent.0, movement.0) = state.simulation.spawn(agent.0.id(), &state.land(&terrain));
        }
    }
}
