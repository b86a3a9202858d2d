//! The short fright that a click gives the horses.

use bevy::prelude::*;
use bevy_horsepower::FearSource;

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
