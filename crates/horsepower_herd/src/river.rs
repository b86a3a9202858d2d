//! A band's place in a river: its lane, and where along it the band should be at any time.
//!
//! Every band of a river runs at one pace and none crosses another's lane, so a river does not jam.
//! A band that is held up, or driven off, rejoins its lane where it is and makes up the time slowly.

use glam::Vec2;

use crate::{
    Breed, Gait,
    belt::{BLOCKS_ACROSS, BLOCKS_ALONG, Course},
    math::{spread_permutation, within},
    pasture::BANDS_PER_PASTURE,
    river_fan::RiverFan,
    rng::{AgentRng, Stream},
};

/// The order in which a river's blocks fill, as (from the head, across). A river that is nearly
/// empty is one thin file, which then grows longer and wider.
const BLOCK_ORDER: [(u32, u32); BANDS_PER_PASTURE as usize] = [
    (0, 1),
    (1, 1),
    (2, 1),
    (1, 0),
    (3, 1),
    (2, 2),
    (2, 0),
    (4, 1),
    (3, 2),
    (3, 0),
    (1, 2),
    (5, 1),
    (4, 2),
    (4, 0),
    (6, 1),
    (5, 0),
    (5, 2),
    (0, 0),
    (0, 2),
    (6, 2),
    (6, 0),
];
/// Each cell of the nearest river starts this many blocks further on in its order than the last.
const NEAREST_STAGGER: u32 = 2;
/// A river's pace, and the least and most that a leader runs at, as shares of a gallop.
const PACE: f32 = 0.88;
const SPEED_SHARES: (f32, f32) = (0.62, 1.08);
/// A leader that is late runs faster by its lag over this time, and by at most this share.
const CATCH_UP_S: f32 = 4.0;
const MAX_CATCH_UP: f32 = 0.15;
/// A leader aims for the point of its lane that is this far ahead.
const SIGHT_S: f32 = 1.6;

#[derive(Clone, Copy)]
pub(crate) struct Lane {
    fan: RiverFan,
    side_m: f32,
    course: Course,
    /// From the river's middle line, in pasture sides, as is `start`.
    outward: f32,
    /// The band's position when the clock is at 0.
    start: f32,
    /// The pace in pasture sides. It is negative on a river that runs the other way round.
    sides_per_s: f32,
    gallop_mps: f32,
}

impl Lane {
    /// The lane of the band that came to a cell after `order` others.
    pub(crate) fn new(
        seed: u64,
        fan: RiverFan,
        side_m: f32,
        (cell, order): (u32, u32),
        slowest_breed: &Breed,
    ) -> Self {
        let belt = fan.belt_of(cell);
        let mut rng = AgentRng::new(seed, Stream::River, belt.number);
        let way = if rng.chance(0.5) { 1.0 } else { -1.0 };
        let head = rng.next_f32();
        let mut rng = rng.substream(cell).substream(order);

        let (block, across) = if belt.number == 0 {
            // The nearest river runs out of the picture at both sides. Its bands are spread round
            // it, so that some are always in view.
            let across = (1 + order / BLOCKS_ALONG) % BLOCKS_ACROSS;
            let turn = order + NEAREST_STAGGER * (cell + 1);
            (spread_permutation(turn, BLOCKS_ALONG), across)
        } else {
            BLOCK_ORDER[order as usize]
        };
        let index = cell - belt.first_cell;
        let lane = across * belt.block_lanes + index % belt.block_lanes;
        let file = block * belt.block_files + index / belt.block_lanes;
        // Staggered lanes and a little disorder hide the grid.
        let files_back = file as f32 + 0.5 * (lane % 2) as f32 + rng.range(-0.1..0.1);
        let from_middle = lane as f32 + 0.5 * (1.0 - (BLOCKS_ACROSS * belt.block_lanes) as f32);
        let turns = head - way * files_back / (BLOCKS_ALONG * belt.block_files) as f32;
        let gallop_mps = slowest_breed.speed_mps(Gait::Gallop);
        Self {
            fan,
            side_m,
            course: belt.course,
            outward: (from_middle + rng.range(-0.12..0.12)) * belt.lane_width,
            start: turns * belt.course.length(),
            sides_per_s: way * PACE * gallop_mps / side_m,
            gallop_mps,
        }
    }

    /// Where the band's leader should be.
    pub(crate) fn scheduled(&self, clock_s: f64) -> Vec2 {
        self.point(self.scheduled_along(clock_s))
    }

    /// The point that a leader at `position` should run towards, and its speed.
    pub(crate) fn waypoint(&self, position: Vec2, clock_s: f64) -> (Vec2, f32) {
        let along = self
            .course
            .along_at(self.fan.to_polar(position, self.side_m));
        let half_lap = 0.5 * self.course.length();
        let lag = (self.scheduled_along(clock_s) - along + half_lap).rem_euclid(2.0 * half_lap)
            - half_lap;
        let haste = within(
            lag / (self.sides_per_s * CATCH_UP_S),
            -MAX_CATCH_UP,
            MAX_CATCH_UP,
        );
        let waypoint = self.point(along + self.sides_per_s * SIGHT_S);
        // Bends and the outside of a turn are longer than the middle line.
        let speed_mps = waypoint.distance(self.point(along)) / SIGHT_S * (1.0 + haste);
        let (least, most) = SPEED_SHARES;
        (
            waypoint,
            within(speed_mps, least * self.gallop_mps, most * self.gallop_mps),
        )
    }

    fn scheduled_along(&self, clock_s: f64) -> f32 {
        let run = clock_s * f64::from(self.sides_per_s) % f64::from(self.course.length());
        self.start + run as f32
    }

    fn point(&self, along: f32) -> Vec2 {
        self.fan
            .to_world(self.course.point(along, self.outward), self.side_m)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_fills_once() {
        let mut blocks = BLOCK_ORDER.map(|(along, across)| along * BLOCKS_ACROSS + across);
        blocks.sort_unstable();
        assert!(blocks.into_iter().eq(0..BLOCKS_ALONG * BLOCKS_ACROSS));
    }
}
