//! Tells a stall (a dragged window, a shader compile) from a machine that has become slow.

use std::time::Duration;

use crate::Frame;

/// A frame is suspect when its time outside the crowd is over this many budgets.
const SUSPECT_BUDGETS: f64 = 2.5;
/// Suspect frames are believed once an unbroken run of them is longer than a one-second stall…
const LONGEST_STALL: Duration = Duration::from_millis(1250);
/// …and has more frames than this.
const MOST_STALL_FRAMES: u32 = 2;

/// What a frame is taken to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Suspicion {
    /// What the machine is really like.
    None,
    /// The first of a run of slow frames, and perhaps the only one.
    Hitch,
    /// A later one.
    Stall,
}

/// The present run of suspect frames.
#[derive(Debug, Default)]
pub(super) struct StallFilter {
    lasted: Duration,
    frames: u32,
}

impl StallFilter {
    pub fn judge(&mut self, frame: &Frame, budget_s: f64) -> Suspicion {
        let elsewhere = frame
            .total
            .saturating_sub(frame.crowd)
            .saturating_sub(frame.spawning);
        if elsewhere.as_secs_f64() <= SUSPECT_BUDGETS * budget_s {
            *self = Self::default();
            return Suspicion::None;
        }
        self.lasted = self.lasted.saturating_add(frame.total);
        self.frames = self.frames.saturating_add(1);
        if self.frames == 1 {
            Suspicion::Hitch
        } else if self.lasted <= LONGEST_STALL || self.frames <= MOST_STALL_FRAMES {
            Suspicion::Stall
        } else {
            Suspicion::None
        }
    }
}
