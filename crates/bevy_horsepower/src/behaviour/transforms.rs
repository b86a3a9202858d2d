//! Copies between an animal's [`Movement`] and its `Transform`, for the animals that ask.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use horsepower_herd::{Gait, Motion};
use horsepower_pool::Stage;

use crate::core::{
    Altitude, Animal, AnimalInfo, CrowdPool, FrameTimings, Movement, SpeciesTable,
    SyncFromTransform, SyncToTransform, Terrain,
};

/// A fixed time step moves a body in some frames and not in others, so its speed is smoothed.
const SPEED_CATCH_UP_PER_S: f32 = 8.0;
/// A faster move is a teleport.
const MAX_SPEED_MPS: f32 = 200.0;

fn place(
    transform: &mut Transform,
    motion: &Motion,
    altitude: Option<&Altitude>,
    terrain: &Terrain,
) {
    let Vec2 { x, y: z } = motion.position;
    transform.translation = vec3(x, terrain.height(motion.position), z);
    // The half-way vector from -Z to the heading gives the rotation, with no trigonometry.
    let half = vec2(-motion.heading.x, 1.0 - motion.heading.y).normalize_or(Vec2::X);
    transform.rotation = Quat::from_xyzw(0.0, half.x, 0.0, half.y);
    if let Some(altitude) = altitude {
        transform.translation.y += altitude.height_m;
        transform.rotation *=
            Quat::from_rotation_x(altitude.pitch_rad) * Quat::from_rotation_z(-altitude.bank_rad);
    }
}

pub(super) fn write_transforms(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    mut animals: Query<
        (&Movement, &mut Transform, Option<&Altitude>),
        (
            With<Animal>,
            With<SyncToTransform>,
            Without<SyncFromTransform>,
        ),
    >,
    terrain: Res<Terrain>,
    pool: Res<CrowdPool>,
) -> Result {
    static TRANSFORMS: Stage = Stage::new("positions");
    for (movements, mut transforms, altitudes) in animals.contiguous_iter_mut()? {
        let _timer = timings.herd.time("positions");
        pool.for_each_mut(
            &TRANSFORMS,
            (movements, &mut *transforms),
            |first, (movements, transforms)| {
                for ((movement, transform), row) in movements.iter().zip(transforms).zip(first..) {
                    if movement.is_finite() {
                        place(
                            transform,
                            movement,
                            altitudes.map(|all| &all[row]),
                            &terrain,
                        );
                    }
                }
            },
        );
    }
    Ok(())
}

pub(super) fn read_transforms(
    mut animals: Query<
        (
            Ref<SyncFromTransform>,
            &AnimalInfo,
            &mut Transform,
            &mut Movement,
            &mut Altitude,
        ),
        With<Animal>,
    >,
    species: Option<Res<SpeciesTable>>,
    terrain: Res<Terrain>,
    time: Res<Time>,
) {
    for (sync, info, mut transform, mut movement, mut altitude) in &mut animals {
        if sync.is_added() && transform.is_added() && *transform == Transform::IDENTITY {
            place(&mut transform, &movement, Some(&altitude), &terrain);
        }
        let (yaw_rad, pitch_rad, roll_rad) = transform.rotation.to_euler(EulerRot::YXZ);
        let position = transform.translation.xz();
        let speed_mps = position.distance(movement.position) / time.delta_secs();
        if speed_mps < MAX_SPEED_MPS && !sync.is_added() {
            movement
                .speed_mps
                .smooth_nudge(&speed_mps, SPEED_CATCH_UP_PER_S, time.delta_secs());
        }
        (movement.position, movement.heading) = (position, -Vec2::from_angle(yaw_rad).yx());
        *altitude = Altitude {
            height_m: transform.translation.y - terrain.height(position),
            pitch_rad,
            bank_rad: -roll_rad,
        };
        if let Some(species) = species
            .as_ref()
            .and_then(|table| table.get(usize::from(info.species)))
        {
            // The game may choose among the standing gaits.
            let standing = Some(movement.gait).filter(|&gait| gait < Gait::Walk);
            let moving = species.breed().gait_at(movement.speed_mps, movement.gait);
            movement.gait = moving.or(standing).unwrap_or_default();
        }
    }
}

/// Without this, an animal that had been in the air would stay there.
pub(super) fn land(event: On<Remove, SyncFromTransform>, mut altitudes: Query<&mut Altitude>) {
    if let Ok(mut altitude) = altitudes.get_mut(event.entity) {
        *altitude = default();
    }
}
