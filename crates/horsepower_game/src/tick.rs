//! The fixed time step.

use std::time::Duration;

pub(crate) const TICKS_PER_S: u32 = 60;
pub(crate) const TICK_S: f32 = 1.0 / TICKS_PER_S as f32;

const NANOS_PER_S: u64 = 1_000_000_000;
/// A longer frame is a stall. The excess is dropped, so that the player does not lose time to it.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

pub(crate) fn duration_of(ticks: u32) -> Duration {
    Duration::from_secs(ticks.into()) / TICKS_PER_S
}

/// Time that is not yet simulated, in billionths of a tick. An integer, so that it cannot drift.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Backlog(u64);

impl Backlog {
    /// The ticks that a frame makes due, and what is left after them.
    pub(crate) fn after(self, elapsed: Duration) -> (u64, Self) {
        let added = u64::from(elapsed.min(LONGEST_FRAME).subsec_nanos()) * u64::from(TICKS_PER_S);
        let total = self.0 + added;
        (total / NANOS_PER_S, Self(total % NANOS_PER_S))
    }

    /// From 0 to 1.
    pub(crate) fn share_of_tick(self) -> f32 {
        self.0 as f32 / NANOS_PER_S as f32
    }
}
