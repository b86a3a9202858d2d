//! Steadies the caller's cap, which may be an estimate that changes every frame.

use std::time::Duration;

use crate::{Frame, stats::is_small_drop};

/// The cap rises only after a period of this long and this many frames, all with a higher one.
const PERIOD: Duration = Duration::from_millis(500);
const PERIOD_FRAMES: u32 = 12;

/// Follows the cap down at once, and up only once it has stayed clearly higher.
///
/// Otherwise a herd at its cap would change size every frame, and could never be measured.
#[derive(Debug)]
pub(super) struct CapFilter {
    /// `u32::MAX` if there is none.
    cap: u32,
    /// The lowest cap, the time and the frames of the current period.
    lowest: u32,
    elapsed: Duration,
    frames: u32,
}

impl CapFilter {
    pub fn new() -> Self {
        Self::starting_at(u32::MAX)
    }

    fn starting_at(cap: u32) -> Self {
        Self {
            cap,
            lowest: u32::MAX,
            elapsed: Duration::ZERO,
            frames: 0,
        }
    }

    /// The most horses allowed. It is never above the latest frame's cap.
    pub fn get(&self) -> u32 {
        self.cap
    }

    pub fn observe(&mut self, frame: &Frame) {
        self.lowest = self.lowest.min(frame.cap.unwrap_or(u32::MAX));
        self.cap = self.cap.min(self.lowest);
        self.elapsed = self.elapsed.saturating_add(frame.total);
        self.frames = self.frames.saturating_add(1);
        if self.elapsed >= PERIOD && self.frames >= PERIOD_FRAMES {
            let has_risen = !is_small_drop(self.lowest, self.cap);
            *self = Self::starting_at(if has_risen { self.lowest } else { self.cap });
        }
    }
}
