//! The order in which bands fill a territory that grows at every depth.
//!
//! Pastures are numbered outwards, and grouped in zones that each hold twice as many as the last.
//! A table gives the bands in each zone at a series of herd sizes. Between two sizes, the new bands
//! are dealt to the zones in an evenly spread order. So a band's place never depends on the count.

use std::sync::LazyLock;

use crate::{band, math::spread_permutation, pasture::BANDS_PER_PASTURE};

const ZONES: usize = 16;
/// Herd sizes rise by 19% from one stage to the next. In the last, every zone is full.
const STAGES: usize = 82;

/// The share of places that is taken, at three counts. Between them it rises as a power of the count.
/// Seen in perspective, each doubling up to the second then covers about 1.35 times as much of the
/// picture. A herd under the first count is only smaller, which keeps it near the origin.
/// Where there are rivers, they and the pastures each count their own half of the herd.
const DENSITIES: [(f64, f64); 3] = [(1_000.0, 0.08), (80_000.0, 0.96), (250_000.0, 1.0)];
/// The first pasture is this much fuller than the far ones, so that any herd has large animals.
const NEAR_BONUS: f64 = 0.33;

type Stage = [u32; ZONES];

static TABLE: LazyLock<[Stage; STAGES]> = LazyLock::new(|| std::array::from_fn(stage));

fn pastures_in(zone: usize) -> u32 {
    1 << zone
}

fn first_pasture(zone: usize) -> u32 {
    (1 << zone) - 1
}

fn density(animals: f64) -> f64 {
    let [few, many, most] = DENSITIES;
    let ((from, low), (to, high)) = if animals < many.0 {
        (few, many)
    } else {
        (many, most)
    };
    let share = libm::log(animals.clamp(from, to) / from) / libm::log(to / from);
    low * libm::pow(high / low, share)
}

/// The bands in each zone.
fn stage(index: usize) -> Stage {
    let animals = 16.0 * (libm::exp2(index as f64 / 4.0) - 1.0);
    let density = density(animals);
    let pastures = animals / (density * f64::from(BANDS_PER_PASTURE * band::MEAN_SIZE));
    std::array::from_fn(|zone| {
        let (first, len) = (f64::from(first_pasture(zone)), f64::from(pastures_in(zone)));
        let density = (density * (1.0 + NEAR_BONUS / (1.0 + first / 3.0))).min(1.0);
        let reached = (pastures - first).clamp(0.0, len);
        (density * reached * f64::from(BANDS_PER_PASTURE)).round() as u32
    })
}

fn bands_in(stage: &Stage) -> u32 {
    stage.iter().sum()
}

/// The stages before and after a band arrives, unless it comes after the last.
fn stages_about(band: u32) -> Option<(&'static Stage, &'static Stage)> {
    let after = TABLE.partition_point(|stage| bands_in(stage) <= band);
    Some((&TABLE[after - 1], TABLE.get(after)?))
}

/// A band's pasture, and how many bands came to it before.
pub(crate) fn place_of(band: u32) -> (u32, u32) {
    let Some((before, after)) = stages_about(band) else {
        return (band / BANDS_PER_PASTURE, band % BANDS_PER_PASTURE);
    };
    let earlier = bands_in(before);
    let mut arrival = spread_permutation(band - earlier, bands_in(after) - earlier);
    let mut zone = 0;
    while arrival >= after[zone] - before[zone] {
        arrival -= after[zone] - before[zone];
        zone += 1;
    }
    let (place, pastures) = (before[zone] + arrival, pastures_in(zone));
    (
        first_pasture(zone) + spread_permutation(place, pastures),
        place / pastures,
    )
}

/// No band up to this one lives in a later pasture.
pub(crate) fn last_pasture(band: u32) -> u32 {
    match stages_about(band) {
        Some((_, after)) => first_pasture(after.iter().take_while(|&&bands| bands > 0).count()) - 1,
        None => band / BANDS_PER_PASTURE,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_band_has_a_place_of_its_own_within_reach() {
        let mut taken = HashSet::new();
        for band in 0..bands_in(&TABLE[STAGES - 1]) + 1000 {
            let (pasture, number) = place_of(band);
            assert!(number < BANDS_PER_PASTURE && pasture <= last_pasture(band));
            assert!(taken.insert((pasture, number)), "{band}");
        }
    }

    #[test]
    fn each_doubling_adds_bands_at_every_depth() {
        let in_each_zone = |animals: u32| {
            let mut bands = [0; ZONES];
            for band in 0..animals / band::MEAN_SIZE {
                bands[(place_of(band).0 + 1).ilog2() as usize] += 1;
            }
            bands
        };
        // Each half of a herd with rivers, from 2,000 to 128,000.
        for animals in (0..6).map(|doublings| 1000 << doublings) {
            let (fewer, more) = (in_each_zone(animals), in_each_zone(2 * animals));
            let mut in_use = fewer.iter().zip(more).filter(|(fewer, _)| **fewer > 2);
            assert!(
                in_use.all(|(&fewer, more)| more > fewer),
                "{fewer:?} {more:?}"
            );
        }
    }
}
