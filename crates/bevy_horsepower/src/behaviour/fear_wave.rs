//! A ring of fear that widens until it has crossed the herd.

use bevy::prelude::*;
use horsepower_herd::Wave;

/// The ring is as wide as it travels in this time, so that every animal feels its whole strength.
const PASSING_S: f32 = 0.7;
/// Heads go up this long before it arrives.
const WARNING_S: f32 = 1.2;
const WARNING_STRENGTH: f32 = 0.2;

/// Sends a stampede outwards from the entity's `GlobalTransform`, across every herd.
///
/// A [`FearSource`](crate::FearSource)'s panic dies out within about fifty metres. This ring goes on,
/// and the entity is despawned when it has passed [`reach_m`](Self::reach_m).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub struct FearWave {
    /// How far its front has come.
    pub radius_m: f32,
    /// Where it ends.
    pub reach_m: f32,
    /// Its speed at the centre. It is 22 unless set, which is faster than a gallop.
    pub speed_mps: f32,
    /// The speed that it gains with each metre, so that it still moves on screen when it is far off.
    /// It is 0.16 unless set.
    pub speedup_per_s: f32,
    /// As for a [`FearSource`](crate::FearSource). It is 0.9 unless set.
    pub strength: f32,
}

impl FearWave {
    /// A wave that is about to start.
    pub fn new(reach_m: f32) -> Self {
        Self {
            radius_m: 0.0,
            reach_m,
            speed_mps: 22.0,
            speedup_per_s: 0.16,
            strength: 0.9,
        }
    }

    fn front_mps(&self) -> f32 {
        self.speed_mps + self.speedup_per_s * self.radius_m
    }

    /// Animals within this distance have noticed it.
    pub(crate) fn noticed_within_m(&self) -> f32 {
        self.radius_m + WARNING_S * self.front_mps()
    }

    /// The ring that animals run from, and the one before it that alerts them.
    pub(super) fn rings(&self, origin: Vec2) -> [Wave; 2] {
        let back_m = self.radius_m - PASSING_S * self.front_mps();
        let warning = self.strength.min(WARNING_STRENGTH);
        [
            Wave::new(origin, [back_m, self.radius_m], self.strength),
            Wave::new(origin, [self.radius_m, self.noticed_within_m()], warning),
        ]
    }
}

pub(super) fn widen(
    mut commands: Commands,
    mut waves: Query<(Entity, &mut FearWave)>,
    time: Res<Time>,
) {
    for (entity, mut wave) in &mut waves {
        wave.radius_m += wave.front_mps() * time.delta_secs();
        if wave.radius_m > wave.reach_m || !wave.radius_m.is_finite() {
            commands.entity(entity).try_despawn();
        }
    }
}
