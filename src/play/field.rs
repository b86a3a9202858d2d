//! What is seen of a round: the paddock, the rider, the markers and the camera on them.

use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_horsepower::Clips;
use horsepower_game::Level;
use horsepower_valley::{Valley, marker, paddock, ponds, rider};

use super::round::{InRound, Round};
use crate::scene::camera::OrbitCamera;
use crate::scene::{Landscape, Materials, to_bevy};

/// The ambient herd keeps out of this, which holds every level with room to spare.
const FIELD_HALF_SIZE_M: Vec2 = Vec2::new(48.0, 37.0);

/// Brighter than white, so that they glow on their shaded side too.
const LOOSE: Vec3 = Vec3::new(2.2, 0.5, 0.02);
const PENNED: Vec3 = Vec3::new(0.15, 1.6, 0.3);

const SADDLE_M: f32 = 1.52;
const MARKER_M: f32 = 2.5;

#[derive(Component)]
pub struct Rider;

/// It hangs over the marked horse with this index, while that horse is penned, or is not.
#[derive(Component)]
pub struct Marker {
    horse: usize,
    penned: bool,
}

pub fn spawn(world: &mut World, level: &Level) {
    let valley = Valley::with_field(FIELD_HALF_SIZE_M);
    if world.resource::<Landscape>().0 != valley {
        world.insert_resource(Landscape(valley));
    }
    let Materials {
        land,
        movable,
        water,
        ..
    } = world.resource::<Materials>();
    let (land, movable, water) = (land.clone(), movable.clone(), water.clone());
    let mut shape = |mesh| (Mesh3d(world.add_asset(to_bevy(mesh))), InRound);
    let (fences, rider) = (shape(paddock(level)), shape(rider()));
    let markers = [(false, shape(marker(LOOSE))), (true, shape(marker(PENNED)))];
    let ponds = Some(ponds(level))
        .filter(|ponds| !ponds.indices.is_empty())
        .map(shape);

    world.spawn((fences, land));
    world.spawn_batch(ponds.map(|ponds| (ponds, water, NotShadowCaster)));
    world.spawn((rider, movable.clone(), Rider));
    for horse in 0..level.horse_count() {
        for (penned, mesh) in markers.clone() {
            world.spawn((
                mesh,
                movable.clone(),
                Marker { horse, penned },
                NotShadowCaster,
            ));
        }
    }

    let focus = focus_for(world.resource(), world.resource());
    for mut orbit in world.query::<&mut OrbitCamera>().iter_mut(world) {
        *orbit = OrbitCamera {
            focus,
            yaw_rad: 0.0,
            pitch_rad: 0.5,
            distance_m: 34.0,
        };
    }
}

pub fn move_rider_and_markers(
    mut rider: Single<&mut Transform, With<Rider>>,
    mut markers: Query<(&Marker, &mut Transform, &mut Visibility), Without<Rider>>,
    clips: Query<&Clips>,
    round: Res<Round>,
    landscape: Res<Landscape>,
    time: Res<Time>,
) -> Result {
    let mount = round.game.rider().motion;
    // The rider leans into speed, and rises with each stride.
    let pace = (mount.speed_mps / 10.0).min(1.0);
    let rise_m = 0.05 * pace * (clips.get(round.mount)?.phases[1] * TAU).sin();
    rider.translation =
        landscape.point(mount.position) + Vec3::Y * (SADDLE_M * mount.size + rise_m);
    rider.rotation = Quat::from_rotation_y(mount.heading.x.atan2(mount.heading.y))
        * Quat::from_rotation_x(0.3 * pace);

    for (marker, mut transform, mut visibility) in &mut markers {
        let Some(horse) = round.game.horses().nth(marker.horse) else {
            continue;
        };
        visibility.set_if_neq(if horse.penned == marker.penned {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        transform.translation =
            landscape.point(horse.motion.position) + Vec3::Y * MARKER_M * horse.motion.size;
        transform.rotate_y((1.0 + 8.0 * horse.fear) * time.delta_secs());
    }
    Ok(())
}

/// Between the rider and the loose horses, so that both are in view.
fn focus_for(round: &Round, landscape: &Landscape) -> Vec3 {
    const TOWARD_HORSES: f32 = 0.45;
    const MAX_LEAD_M: f32 = 11.0;
    let rider = round.game.rider().motion.position;
    let loose = round.game.horses().filter(|horse| !horse.penned);
    let sum: Vec3 = loose
        .map(|horse| (horse.motion.position - rider).extend(1.0))
        .sum();
    landscape
        .point(rider + (sum.xy() / sum.z.max(1.0) * TOWARD_HORSES).clamp_length_max(MAX_LEAD_M))
}

pub fn follow_rider(
    mut orbit: Single<&mut OrbitCamera>,
    round: Res<Round>,
    landscape: Res<Landscape>,
    time: Res<Time<Real>>,
) {
    const CATCH_UP_PER_S: f32 = 2.5;
    orbit.focus.smooth_nudge(
        &focus_for(&round, &landscape),
        CATCH_UP_PER_S,
        time.delta_secs(),
    );
}
