//! What a click does to the horses: a fright where it lands, and a wave of fear from there.

use bevy::prelude::*;
use bevy_horsepower::{CrowdStats, FearSource, FearWave};
use horsepower_valley::APEX;

use crate::scene::landscape::Landscape;

const RADIUS_M: f32 = 16.0;
const SECONDS: f32 = 0.8;

#[derive(Component)]
pub struct Startle(Timer);

pub fn at(spot: Vec3) -> (Startle, FearSource, Transform) {
    let source = FearSource {
        radius_m: RADIUS_M,
        strength: 1.0,
    };
    let timer = Timer::from_seconds(SECONDS, TimerMode::Once);
    (Startle(timer), source, Transform::from_translation(spot))
}

/// The wave goes as far as the herd does, whichever way that is.
pub fn start_wave(
    startle: On<Add, Startle>,
    mut commands: Commands,
    places: Query<&Transform>,
    landscape: Res<Landscape>,
    stats: Res<CrowdStats>,
) -> Result {
    let place = *places.get(startle.entity)?;
    let herd_m = landscape.territory().reach_m(stats.animals);
    let reach_m = herd_m + place.translation.xz().distance(APEX);
    commands.spawn((FearWave::new(reach_m), place));
    Ok(())
}

pub fn expire(
    mut commands: Commands,
    mut startles: Query<(Entity, &mut Startle)>,
    time: Res<Time>,
) {
    for (entity, mut startle) in &mut startles {
        if startle.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
