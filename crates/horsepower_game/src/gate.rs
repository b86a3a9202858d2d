//! The gate that shuts behind the first horses through it.

use std::time::Duration;

use crate::tick::{TICKS_PER_S, duration_of};

/// Long enough for a band that comes in together.
const CLOSING_TICKS: u32 = 4 * TICKS_PER_S;
/// Long enough that gathering the bands first is quicker than penning each.
const SHUT_TICKS: u32 = 25 * TICKS_PER_S;

/// The state of the pen's gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GateState {
    /// It stays open until a horse goes through.
    Open,
    /// It shuts after this time, or as soon after as no horse is in the way.
    Closing(Duration),
    /// It opens after this time.
    Shut(Duration),
}

/// The ticks until the gate is open and at rest again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GateTimer(pub(crate) u32);

impl GateTimer {
    pub(crate) fn tick(&mut self, has_horse_entered: bool, is_blocked: bool) {
        self.0 = match self.0 {
            0 if has_horse_entered => CLOSING_TICKS + SHUT_TICKS,
            ticks if ticks == SHUT_TICKS + 1 && is_blocked => ticks,
            ticks => ticks.saturating_sub(1),
        };
    }

    pub(crate) fn state(self) -> GateState {
        match self.0 {
            0 => GateState::Open,
            ticks @ ..=SHUT_TICKS => GateState::Shut(duration_of(ticks)),
            ticks => GateState::Closing(duration_of(ticks - SHUT_TICKS)),
        }
    }

    pub(crate) fn is_shut(self) -> bool {
        matches!(self.state(), GateState::Shut(_))
    }
}
