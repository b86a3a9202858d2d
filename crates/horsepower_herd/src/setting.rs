//! The world that animals live in.

use glam::Vec2;

use crate::{Breed, Clearance, Land, Territory, pasture::Pasture};

/// The world as an animal meets it. As a [`Land`], it is the caller's land inside the territory's walls.
pub(crate) struct Setting<'a> {
    pub(crate) seed: u64,
    pub(crate) clock_s: f64,
    pub(crate) territory: &'a Territory,
    /// The slowest breed, whose speeds all can keep.
    pub(crate) pacemaker: &'a Breed,
    pub(crate) land: &'a dyn Land,
}

impl Setting<'_> {
    pub(crate) fn pasture(&self, index: u32) -> Pasture {
        Pasture::new(self.seed, index, self.territory.plot(index))
    }

    /// Moves a point until it has `room_m` around it, or as near to that as a few tries get.
    pub(crate) fn step_clear(&self, mut point: Vec2, room_m: f32) -> Vec2 {
        for attempt in 0..6 {
            let clearance = self.clearance(point);
            // Later tries ask for less, in case this is a gap between two obstacles.
            let lack_m = room_m / (1 + attempt / 2) as f32 - clearance.distance_m;
            if !(lack_m > 0.01 && (clearance.away * lack_m).is_finite()) {
                break;
            }
            point += clearance.away * lack_m;
        }
        point
    }
}

impl Land for Setting<'_> {
    fn clearance(&self, at: Vec2) -> Clearance {
        self.territory.walls(at).nearer(self.land.clearance(at))
    }
}
