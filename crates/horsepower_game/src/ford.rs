//! How a marked horse takes a ford: it balks at the water unless it is pressed, and wades slowly.

use glam::Vec2;
use horsepower_herd::{Breed, Gait};

use crate::math::negative_part;
use crate::{level::Level, math::ramp, surroundings::is_herd};

/// It balks within this distance of the water.
const BALKS_WITHIN_M: f32 = 2.5;
/// It stops dead below the first fear, and goes straight in above the second.
const BALKING_FEAR: (f32, f32) = (0.35, 0.5);
/// In a herd less fear will do, because the rider cannot reach the front.
const HERD_BOLDNESS: f32 = 3.0;
const WADING_MPS: f32 = 2.4;

/// What the ford leaves of the velocity that a horse wants.
pub(crate) fn wade(wanted_mps: Vec2, at: Vec2, fear: f32, level: &Level) -> Vec2 {
    let Some(river) = level.river() else {
        return wanted_mps;
    };
    let water = river.ford_clearance(at);
    if water.distance_m > BALKS_WITHIN_M {
        wanted_mps
    } else if water.distance_m > 0.0 {
        let boldness = if is_herd(level) { HERD_BOLDNESS } else { 1.0 };
        let into_mps = negative_part(wanted_mps.dot(water.away));
        wanted_mps - water.away * (into_mps * ramp(boldness * fear, BALKING_FEAR.1, BALKING_FEAR.0))
    } else if wanted_mps == Vec2::ZERO {
        // It never rests in the water.
        river.crossing_toward(level.gate.middle()) * Breed::HORSE.speed_mps(Gait::Walk)
    } else {
        wanted_mps.clamp_length_max(WADING_MPS)
    }
}
