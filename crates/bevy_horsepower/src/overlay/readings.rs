//! Copies the frame's figures to the overlay.

use bevy::prelude::*;
use horsepower_anim::Kernel;
use horsepower_overlay::{Hop, Readings};
use horsepower_profile::CountingAllocator;

use crate::budget::CrowdStats;
use crate::core::{CrowdPool, CrowdSettings, CrowdTuning, HopLog};
use crate::population::MemoryCap;

#[derive(Resource, Deref)]
pub(super) struct OverlayReadings(Readings);

impl FromWorld for OverlayReadings {
    fn from_world(world: &mut World) -> Self {
        let mut readings = Readings::new(world.resource::<CrowdPool>().topology().clone());
        readings.kernels = Kernel::available().map(Kernel::name).collect();
        Self(readings)
    }
}

pub(super) fn update_readings(
    mut resource: ResMut<OverlayReadings>,
    stats: Res<CrowdStats>,
    settings: Res<CrowdSettings>,
    tuning: Res<CrowdTuning>,
    pool: Res<CrowdPool>,
    hops: Res<HopLog>,
    memory: Res<MemoryCap>,
) {
    let readings = &mut resource.0;
    readings.frame = stats.frame;
    readings.frame.count = stats.animals;
    readings.limit = stats.limit;
    readings.shortfall = stats.shortfall;
    readings.drawn = stats.drawn.animals;
    readings.triangles = stats.drawn.triangles;
    readings.draw_calls = stats.drawn.draw_calls;
    readings.upload_bytes = stats.drawn.upload_bytes;
    readings.bytes_per_horse = memory.bytes_per_animal();
    readings.allocations_so_far = CountingAllocator::total();
    readings.kernel = settings.kernel.name();
    readings.quality = tuning.quality_in_force;
    readings.lowered.clone_from(&tuning.quality_lowered);
    readings.hour = tuning.hour_in_force;
    readings.hops.clear();
    readings.hops.extend(hops.iter().map(|hop| Hop {
        name: hop.name,
        delay: hop.delay,
        frames: hop.frames,
    }));
    readings.read_pool(&pool);
}
