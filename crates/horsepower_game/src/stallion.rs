//! The stallion, who leads a break-out when he is driven near the pen.

use glam::Vec2;

use crate::{
    herder::Herder,
    level::Level,
    math::ramp,
    tick::{TICK_S, TICKS_PER_S},
};

/// He breaks out between these distances from the gate. Any nearer, it is too late.
const BREAKS_OUT_M: std::ops::Range<f32> = 7.0..26.0;
/// After this many he is tired, and goes in like any other horse.
const BREAK_OUTS: u32 = 2;
const REST_TICKS: u32 = 8 * TICKS_PER_S;
/// He stands this long first, which gives the player time to react.
const WARNING_TICKS: u32 = (1.5 / TICK_S) as u32;
const LONGEST_RUN_TICKS: u32 = 11 * TICKS_PER_S;
/// Nothing stops him at first, so a rider who stands in his way must still give chase.
const HEAD_START_TICKS: u32 = 4 * TICKS_PER_S;
/// A galloping rider is faster, and a cantering one is not.
const RUN_MPS: f32 = 7.5;
/// He swings wide of a rider within the first distance, and gives up within the second.
const DODGES_M: f32 = 16.0;
const HEADED_OFF_M: f32 = 4.5;
const HOME_M: f32 = 8.0;
/// The horses this near go with him.
pub(crate) const CALL_M: f32 = 7.0;

/// What the stallion is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StallionState {
    /// He can be driven like any other horse.
    Calm,
    /// He is about to break out.
    Warning,
    /// He is leading horses back to where they grazed. A rider who gets close stops him.
    BreakingOut,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stallion {
    pub(crate) state: StallionState,
    ticks_left: u32,
    break_outs_left: u32,
    home: Vec2,
    position: Vec2,
    course: Vec2,
}

impl Stallion {
    /// His place among the marked horses.
    pub(crate) const INDEX: usize = 0;

    pub(crate) fn new(home: Vec2) -> Self {
        Self {
            state: StallionState::Calm,
            ticks_left: 0,
            break_outs_left: BREAK_OUTS,
            home,
            position: home,
            course: Vec2::Y,
        }
    }

    pub(crate) fn state_words(&self) -> [u32; 3] {
        [self.state as u32, self.ticks_left, self.break_outs_left]
    }

    /// `dog` is where the dog is, if it is at work.
    pub(crate) fn tick(&mut self, at: Vec2, rider: &Herder, dog: Option<Vec2>, level: &Level) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let is_due = self.ticks_left == 0;
        let is_near_gate =
            BREAKS_OUT_M.contains(&at.distance(level.gate.middle())) && !level.pen.contains(at);
        let is_headed_off = self.ticks_left < LONGEST_RUN_TICKS - HEAD_START_TICKS
            && (dog.into_iter().chain([rider.position]))
                .any(|herder| herder.distance(at) < HEADED_OFF_M);
        (self.state, self.ticks_left) = match self.state {
            StallionState::Calm if is_due && is_near_gate && self.break_outs_left > 0 => {
                self.break_outs_left -= 1;
                (StallionState::Warning, WARNING_TICKS)
            }
            StallionState::Warning if is_due => (StallionState::BreakingOut, LONGEST_RUN_TICKS),
            StallionState::BreakingOut
                if is_due || is_headed_off || at.distance(self.home) < HOME_M =>
            {
                (StallionState::Calm, REST_TICKS)
            }
            state => (state, self.ticks_left),
        };

        let homeward = (self.home - at).normalize_or(self.course);
        let (to_rider, rider_m) = (rider.position - at).normalize_and_length();
        let dodge = ramp(rider_m, DODGES_M, HEADED_OFF_M) * ramp(homeward.dot(to_rider), 0.0, 0.5);
        let aside = homeward.perp() * -homeward.perp_dot(to_rider).signum();
        self.course = (homeward + 2.5 * dodge * aside).normalize();
        self.position = at;
    }

    /// The velocity that he gives himself or a follower at `at`; `None` while he is calm.
    pub(crate) fn lead(&self, at: Vec2) -> Option<Vec2> {
        match self.state {
            StallionState::Calm => None,
            StallionState::Warning => Some(Vec2::ZERO),
            StallionState::BreakingOut => {
                let toward_him = (self.position - at) / (2.0 * CALL_M);
                Some((self.course + toward_him).normalize_or(self.course) * RUN_MPS)
            }
        }
    }
}
