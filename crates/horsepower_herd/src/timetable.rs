//! The timetable of each trail: where a band should be at any time.
//!
//! The bands on a trail graze one behind another. The first runs round the empty part of the trail
//! and stops behind the last, and a few seconds later the next does the same. So some bands are
//! always running and none has to overtake. The position depends only on the clock, so a new animal
//! can be spawned in the middle of a run.

use crate::{Breed, Gait, math::within, pasture::Trail};

/// The share of a run spent speeding up, and again slowing down.
const RAMP: f32 = 0.17;
/// Grazing bands drift along at this share of a walk, which keeps them facing the way that they
/// will run.
const DRIFT: f32 = 0.07;
/// A band may be early or late by this share of the time between two bands.
const START_JITTER: f32 = 0.15;

/// Where a band should be on its trail at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrailPosition {
    /// Its leader's place on the trail.
    pub(crate) turns: f32,
    /// The time until its next run begins; 0 during one.
    pub(crate) rest_s: f32,
}

/// The position of the `rank`th band on `trail`. All run at the speeds of `slowest_breed`.
pub(crate) fn position_at(
    trail: &Trail,
    rank: f32,
    slowest_breed: &Breed,
    clock_s: f64,
) -> TrailPosition {
    let mut rng = trail.pasture.rng.substream(trail.number);
    let bands = trail.bands as f32;
    // However full the trail is, the bands move up a little.
    let run_turns = (1.0 - bands * trail.pitch_turns).max(0.02);
    let run_s =
        |gait: Gait| run_turns * trail.length_m / (slowest_breed.speed_mps(gait) * (1.0 - RAMP));
    let [slower, faster] = trail.spec.gaits;
    let cycle_s = run_s(slower) * trail.spec.cycle_in_runs * rng.range(0.9..1.15);
    let start_turns = rng.next_f32() - rank * trail.pitch_turns;

    // Each cycle has one run, near its middle.
    let cycles = clock_s / f64::from(cycle_s) + f64::from(1.0 + rng.next_f32() - rank / bands);
    let mut run_rng = rng.substream(rank as u32).substream(cycles as u32);
    let lasts_s = run_s(if run_rng.chance(0.5) { slower } else { faster });
    let middle = 0.5 + run_rng.range(-START_JITTER..START_JITTER) / bands;
    let begun_s = (cycles.fract() as f32 - middle) * cycle_s + 0.5 * lasts_s;

    let runs = cycles.floor() + f64::from(progress(begun_s / lasts_s));
    let drift_turns =
        clock_s * f64::from(DRIFT * slowest_breed.speed_mps(Gait::Walk) / trail.length_m);
    TrailPosition {
        turns: start_turns + (runs * f64::from(run_turns) + drift_turns).fract() as f32,
        // After a run this is an underestimate, since the next run's random values are not yet
        // drawn.
        rest_s: if begun_s > lasts_s {
            (1.1 - cycles.fract() as f32) * cycle_s
        } else {
            (-begun_s).max(0.0)
        },
    }
}

/// The share of a run's distance that is covered in a share of its time.
fn progress(share: f32) -> f32 {
    let share = within(share, 0.0, 1.0);
    let shortfall =
        |from_end: f32| (RAMP - from_end).max(0.0) * (RAMP - from_end).max(0.0) / (2.0 * RAMP);
    (share - 0.5 * RAMP + shortfall(share) - shortfall(1.0 - share)) / (1.0 - RAMP)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Territory, pasture::Pasture};

    #[test]
    fn bands_on_a_trail_never_jump_go_back_or_close_up() {
        let territory = Territory::disc(glam::Vec2::ZERO);
        for trail in
            (0..8).flat_map(|index| Pasture::new(5, index, territory.bounds(index)).trails())
        {
            let turns = |rank: u32, tenths: u32| {
                position_at(&trail, rank as f32, &Breed::HORSE, 0.1 * f64::from(tenths)).turns
            };
            for (rank, tenths) in
                (0..trail.bands).flat_map(|rank| (0..1500).map(move |tenths| (rank, tenths)))
            {
                let step_m = (turns(rank, tenths + 1) - turns(rank, tenths)).rem_euclid(1.0)
                    * trail.length_m;
                assert!(step_m < 1.1, "{step_m} m in a tenth of a second");
                let gap_turns =
                    (turns(rank, tenths) - turns((rank + 1) % trail.bands, tenths)).rem_euclid(1.0);
                assert!(
                    gap_turns > 0.85 * trail.pitch_turns,
                    "{gap_turns} on trail {}",
                    trail.number
                );
            }
        }
    }
}
