//! What others can tell about an animal.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::{Animal, Breed, Motion};

/// A unit length in a sighting's `signal`, which leaves its lowest bit free.
const SIGNAL_UNIT: f32 = 16_000.0;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sighting {
    pub(crate) position: Vec2,
    pub(crate) heading: Vec2,
    pub(crate) speed_mps: f32,
    pub(crate) fear: f32,
    pub(crate) length_m: f32,
    /// What a leader tells its band, packed so that two sightings fill a cache line: the band's axis
    /// and, in the lowest bit, whether to come along.
    signal: [i16; 2],
}

impl Sighting {
    #[inline]
    pub(crate) fn of(animal: &Animal, motion: &Motion, breed: &Breed) -> Self {
        let [x, y] = (animal.place * SIGNAL_UNIT)
            .to_array()
            .map(|part| part as i16);
        Self {
            position: motion.position,
            heading: motion.heading,
            speed_mps: motion.speed_mps,
            fear: animal.fear,
            length_m: breed.length_m() * motion.size,
            signal: [x & !1 | i16::from(animal.activity.is_under_way()), y],
        }
    }

    /// Whether a leader's band should come along.
    #[inline]
    pub(crate) fn is_under_way(&self) -> bool {
        self.signal[0] & 1 != 0
    }

    /// The way that a leader's band faces.
    #[inline]
    pub(crate) fn band_axis(&self) -> Vec2 {
        Vec2::from(self.signal.map(f32::from)) * (1.0 / SIGNAL_UNIT)
    }
}

/// Those that a follower keeps its eye on.
#[derive(Clone, Copy)]
pub(crate) struct Kin<'a> {
    pub(crate) leader: &'a Sighting,
    /// The one that it keeps its place by: a foal's mother, or else the leader.
    pub(crate) guide: &'a Sighting,
}
