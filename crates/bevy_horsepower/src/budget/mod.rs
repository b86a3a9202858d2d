//! Measures each frame, and chooses the next one's count.

mod controller;
mod fewer_threads;
mod stats;

use bevy::prelude::*;

pub use self::stats::CrowdStats;
use crate::core::{CrowdSystems, SpeciesTable};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<CrowdStats>()
        .init_resource::<controller::CountController>()
        .register_type::<CrowdStats>()
        .add_systems(
            Last,
            (
                stats::publish_timings,
                stats::count_bytes,
                controller::choose_count.run_if(resource_exists::<SpeciesTable>),
            )
                .chain()
                .in_set(CrowdSystems::Measure),
        );
}
