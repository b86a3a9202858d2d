//! The figures that sit on the player's horse and on the ghost's.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_horsepower::{Altitude, Clips, Movement};

use super::props::{facing, movable};
use super::round::InRound;
use crate::scene::Landscape;

const SADDLE_M: f32 = 1.52;

/// A figure, and the horse that it sits on.
#[derive(Component)]
pub struct Seated(Entity);

pub fn spawn(world: &mut World, figure: horsepower_valley::Mesh, mount: Entity) {
    let figure = movable(world, figure);
    world.spawn((figure, Seated(mount), InRound));
}

pub fn follow_mounts(
    mut figures: Query<(&Seated, &mut Transform)>,
    mounts: Query<(&Movement, &Clips, Option<&Altitude>)>,
    landscape: Res<Landscape>,
) -> Result {
    for (seated, mut transform) in &mut figures {
        let (mount, clips, altitude) = mounts.get(seated.0)?;
        // The rider leans into speed, and rises with each stride.
        let pace = (mount.speed_mps / 10.0).min(1.0);
        let rise_m = 0.05 * pace * (clips.phases[1] * TAU).sin();
        let jump_m = altitude.map_or(0.0, |altitude| altitude.height_m);
        *transform = Transform {
            translation: landscape.point(mount.position)
                + Vec3::Y * (SADDLE_M * mount.size + rise_m + jump_m),
            rotation: facing(mount.heading) * Quat::from_rotation_x(0.3 * pace),
            scale: Vec3::splat(mount.size),
        };
    }
    Ok(())
}
