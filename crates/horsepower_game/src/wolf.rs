//! A wolf. It scatters the horses until the rider or the dog drives it off.

use glam::Vec2;

use crate::{
    herder::Herder,
    level::Level,
    runner::Runner,
    surroundings::{LooseHorse, nearest},
    tick::TICKS_PER_S,
};

/// The wait before the first wolf's first hunt, and then between one wolf and the next.
const FIRST_WAIT_TICKS: u32 = 6 * TICKS_PER_S;
const STAGGER_TICKS: u32 = 13 * TICKS_PER_S;
/// A hunt ends after this long among the horses.
const CHARGE_TICKS: u32 = 7 * TICKS_PER_S;
/// How long it stays away after a hunt, and after it was driven off. The difference is the reward.
const REST_TICKS: u32 = 25 * TICKS_PER_S;
const SCARED_TICKS: u32 = 50 * TICKS_PER_S;
/// It stalks until it is this near a horse, which gives the player time to cut it off.
const CHARGES_FROM_M: f32 = 14.0;
const STALKING_MPS: f32 = 3.6;
const RUNNING_MPS: f32 = 7.5;
const SCARED_WITHIN_M: f32 = 8.0;
const FLIGHT_ZONE_M: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wolf {
    pub(crate) runner: Runner,
    pub(crate) is_hunting: bool,
    pub(crate) ticks_left: u32,
    den: Vec2,
}

impl Wolf {
    pub(crate) fn new(den: Vec2, rank: u32) -> Self {
        Self {
            runner: Runner::new(den, (-den).normalize()),
            is_hunting: false,
            ticks_left: FIRST_WAIT_TICKS + rank * STAGGER_TICKS,
            den,
        }
    }

    /// `guards` are the places of the rider and the dog.
    pub(crate) fn tick(
        &mut self,
        loose: &[LooseHorse],
        mut guards: impl Iterator<Item = Vec2>,
        level: &Level,
    ) {
        let at = self.runner.motion.position;
        let prey = nearest(loose, at).map(|horse| horse.position);
        let is_stalking = prey.is_some_and(|prey| prey.distance(at) > CHARGES_FROM_M);
        if !(self.is_hunting && is_stalking) {
            self.ticks_left = self.ticks_left.saturating_sub(1);
        }
        if self.is_hunting && guards.any(|guard| guard.distance(at) < SCARED_WITHIN_M) {
            (self.is_hunting, self.ticks_left) = (false, SCARED_TICKS);
        } else if self.ticks_left == 0 {
            self.is_hunting = !self.is_hunting && !loose.is_empty();
            self.ticks_left = if self.is_hunting {
                CHARGE_TICKS
            } else {
                REST_TICKS
            };
        }
        let Some(prey) = prey.filter(|_| self.is_hunting) else {
            return self.runner.run_to(self.den, RUNNING_MPS, level);
        };
        let speed_mps = if is_stalking {
            STALKING_MPS
        } else {
            RUNNING_MPS
        };
        // It keeps between its prey and the pen, so that it never does the player's work.
        let penward = (level.gate.middle() - prey).normalize_or_zero();
        self.runner.run_to(prey + 3.0 * penward, speed_mps, level);
    }

    pub(crate) fn herder(&self) -> Herder {
        Herder::new(&self.runner.motion, FLIGHT_ZONE_M, self.is_hunting.into())
    }
}
