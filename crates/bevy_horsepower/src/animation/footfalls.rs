//! Tells a game when an animal's feet land.

use bevy::prelude::*;

use super::phase::stronger;
use crate::core::{Altitude, AnimalInfo, Clips, Movement, SpeciesTable, Terrain};

/// Asks for a [`Footfall`] at each of this animal's steps.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Footfalls {
    last_phase: Option<f32>,
}

/// Triggered on an animal that has [`Footfalls`], when a foot lands in one of its gaits.
///
/// The feet are found from the model: they are its lowest joints that the gaits lift.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Footfall {
    /// The animal.
    pub entity: Entity,
    /// The foot, as an index into [`BakedModel::joint_names`](crate::BakedModel::joint_names).
    pub joint: usize,
    /// Where it lands, in the world.
    pub position: Vec3,
}

pub(super) fn find_footfalls(
    mut commands: Commands,
    mut animals: Query<(
        Entity,
        &AnimalInfo,
        &Movement,
        &Clips,
        &mut Footfalls,
        Option<&Altitude>,
    )>,
    table: Res<SpeciesTable>,
    terrain: Res<Terrain>,
) {
    for (entity, info, movement, clips, mut footfalls, altitude) in &mut animals {
        let (clip, phase) = (clips.clips[stronger(clips)], clips.phases[stronger(clips)]);
        let last = footfalls.last_phase.replace(phase);
        let Some((species, last)) = table.get(usize::from(info.species)).zip(last) else {
            continue;
        };
        // A larger step is a change of clip.
        let step = Some((phase - last).rem_euclid(1.0)).filter(|&step| step < 0.5);
        for landing in species.landings() {
            if landing.clip == clip && step > Some((landing.phase - last).rem_euclid(1.0)) {
                let body =
                    species.body_frame(movement, altitude.copied().unwrap_or_default(), &terrain);
                commands.trigger(Footfall {
                    entity,
                    joint: landing.joint,
                    position: body.transform_point3(landing.at),
                });
            }
        }
    }
}
