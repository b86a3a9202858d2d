//! The controller's target: a time budget and a range of counts.

use std::time::Duration;

/// Budgets are clamped to this range, so zero, infinite and NaN rates need no special cases.
const MIN_BUDGET_S: f64 = 1e-6;
const MAX_BUDGET_S: f64 = 3600.0;

/// The time that the crowd may fill.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub enum Budget {
    /// Whole frames run at this many a second, whatever else the program does in them.
    FrameRate(f64),
    /// The crowd's own systems take this long a frame, whatever the frame rate.
    CrowdTime(Duration),
}

impl Budget {
    /// The time that a frame, or the crowd's part of it, may take: from 1 µs to an hour.
    pub fn time(self) -> Duration {
        Duration::from_secs_f64(self.seconds())
    }

    pub(crate) fn seconds(self) -> f64 {
        let seconds = match self {
            Self::FrameRate(fps) => fps.recip(),
            Self::CrowdTime(time) => time.as_secs_f64(),
        };
        if seconds >= MIN_BUDGET_S {
            seconds.min(MAX_BUDGET_S)
        } else {
            MIN_BUDGET_S
        }
    }
}

/// A budget, and the range that the count stays in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Goal {
    /// The time to fill.
    pub budget: Budget,
    /// The lowest count, kept even if it misses the budget. Zero counts as one, since an empty
    /// herd cannot be measured.
    pub min: u32,
    /// The highest count. It wins over `min`.
    pub max: u32,
}

impl Default for Goal {
    /// 30 frames a second, with 8 to four million horses.
    fn default() -> Self {
        Self {
            budget: Budget::FrameRate(30.0),
            min: 8,
            max: 4_000_000,
        }
    }
}
