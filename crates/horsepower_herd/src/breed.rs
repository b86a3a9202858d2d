//! A species' size and speeds.

use crate::{
    Agent, Gait,
    math::{at_most, within},
};

/// A horse's height at the withers.
const HORSE_HEIGHT_M: f32 = 1.55;
/// The gait changes only when the speed is this share past the midpoint between two gaits, so that
/// it does not flicker.
const GAIT_HYSTERESIS: f32 = 0.1;
/// Shares of walking speed at which the legs start and stop.
const STARTS_WALKING: f32 = 0.06;
const STOPS_WALKING: f32 = 0.03;

/// What the herd needs to know of a species.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breed {
    length_m: f32,
    /// Walk, trot, canter and gallop, rising.
    speeds_mps: [f32; 4],
}

impl Default for Breed {
    fn default() -> Self {
        Self::HORSE
    }
}

impl Breed {
    /// A horse, 1.55 m at the withers.
    pub const HORSE: Self = Self {
        length_m: 2.4,
        speeds_mps: [1.5, 3.6, 5.8, 10.5],
    };

    /// A four-legged animal of this height at the shoulder, clamped to 0.05 to 20 m. Speeds scale
    /// with the square root of height, as they do in nature.
    pub fn from_height(height_m: f32) -> Self {
        let scale = within(height_m, 0.05, 20.0) / HORSE_HEIGHT_M;
        Self {
            length_m: Self::HORSE.length_m * scale,
            speeds_mps: Self::HORSE.speeds_mps.map(|speed| speed * scale.sqrt()),
        }
    }

    /// Sets the length from nose to tail, clamped to 0.05 to 40 m.
    #[must_use]
    pub fn with_length(self, length_m: f32) -> Self {
        Self {
            length_m: within(length_m, 0.05, 40.0),
            ..self
        }
    }

    /// Sets the speeds of the walk, trot, canter and gallop. Each is clamped to 0.05 to 50 m/s, and
    /// raised to the one before if it is lower.
    #[must_use]
    pub fn with_speeds(self, speeds_mps: [f32; 4]) -> Self {
        let mut slowest = 0.05;
        let speeds_mps = speeds_mps.map(|speed| {
            slowest = within(speed, slowest, 50.0);
            slowest
        });
        Self { speeds_mps, ..self }
    }

    /// An adult's length from nose to tail.
    pub fn length_m(&self) -> f32 {
        self.length_m
    }

    /// The natural speed of a gait; 0 for the standing ones.
    pub fn speed_mps(&self, gait: Gait) -> f32 {
        match (gait as usize).checked_sub(Gait::Walk as usize) {
            Some(index) => self.speeds_mps[index],
            None => 0.0,
        }
    }

    /// The gait for a speed, with hysteresis in favour of `current`; `None` when standing.
    #[inline]
    pub fn gait_at(&self, speed_mps: f32, current: Gait) -> Option<Gait> {
        const MOVING: [Gait; 4] = [Gait::Walk, Gait::Trot, Gait::Canter, Gait::Gallop];
        let mut index = 0;
        for (&[slower, faster], &next) in self.speeds_mps.array_windows().zip(&MOVING[1..]) {
            let midpoint = 0.5 * (slower + faster);
            let margin = at_most(GAIT_HYSTERESIS * midpoint, 0.6 * (faster - midpoint));
            let lean = if current >= next { -margin } else { margin };
            index += usize::from(speed_mps > midpoint + lean);
        }
        let threshold = if current >= Gait::Walk {
            STOPS_WALKING
        } else {
            STARTS_WALKING
        };
        (speed_mps > threshold * self.speeds_mps[0]).then_some(MOVING[index])
    }

    /// Its galloping speed over a horse's. Its acceleration limits scale by this.
    pub(crate) fn speed_scale(&self) -> f32 {
        self.speeds_mps[3] * (1.0 / Self::HORSE.speeds_mps[3])
    }
}

/// An agent's breed, or a horse if the agent came from another herd that has more breeds.
#[inline]
pub(crate) fn breed_of<'a>(breeds: &'a [Breed], agent: &Agent) -> &'a Breed {
    breeds
        .get(usize::from(agent.species))
        .unwrap_or(&Breed::HORSE)
}
