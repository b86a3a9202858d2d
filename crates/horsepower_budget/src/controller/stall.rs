//! Tells a stall (a dragged window, a shader compile) from a machine that has become slow.

use std::time::Duration;

use crate::Frame;

/// A frame is slow if its time outside the crowd's systems is over this many budgets.
const SLOW_FRAME_BUDGETS: f64 = 2.5;
/// A run of slow frames is a stall until it has lasted this long. That covers a one-second stall.
const MAX_STALL_TIME: Duration = Duration::from_millis(1250);
/// It is also a stall until it has more frames than this.
const MAX_STALL_FRAMES: u32 = 2;

/// Whether a frame shows the machine's real speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FrameKind {
    /// A frame at the machine's real speed.
    Normal,
    /// The first of a run of slow frames, and perhaps the only one.
    Hitch,
    /// A later frame of that run.
    Stall,
}

/// The present run of slow frames.
#[derive(Debug, Default)]
pub(super) struct StallFilter {
    lasted: Duration,
    frames: u32,
}

impl StallFilter {
    pub fn classify(&mut self, frame: &Frame, budget_s: f64) -> FrameKind {
        let elsewhere = frame
            .total
            .saturating_sub(frame.crowd)
            .saturating_sub(frame.spawning);
        if elsewhere.as_secs_f64() <= SLOW_FRAME_BUDGETS * budget_s {
            *self = Self::default();
            return FrameKind::Normal;
        }
        self.lasted = self.lasted.saturating_add(frame.total);
        self.frames = self.frames.saturating_add(1);
        if self.frames == 1 {
            FrameKind::Hitch
        } else if self.lasted <= MAX_STALL_TIME || self.frames <= MAX_STALL_FRAMES {
            FrameKind::Stall
        } else {
            FrameKind::Normal
        }
    }
}
