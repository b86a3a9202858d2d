//! Which time is steered, and what it is steered to.

use super::{
    cost::Reading,
    vsync::Slot,
    window::{Level, Span, busy_s},
};
use crate::Frame;

/// Under vsync the work stays this many deviations inside its slot, so that 2% of frames miss…
const SLOT_MARGIN_DEVIATIONS: f64 = 2.0;
/// …but that margin stays within these shares of the slot.
const SLOT_MARGIN: (f64, f64) = (0.015, 0.15);
/// The renderer is late once frames overrun by this share of a period on average…
const LATE_PERIODS: f64 = 0.06;
/// …and by this share of a period in all, which wake-up jitter does not add up to.
const LATE_PERIODS_IN_ALL: f64 = 0.6;
/// Times are taken to be at least this, so that they can be divided by.
const LEAST_TIME_S: f64 = 1e-9;

/// The time to steer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gauge {
    /// The crowd's systems, to this many seconds.
    Crowd(f64),
    /// The whole frame, to this many seconds.
    Frame(f64),
    /// The main thread's work, to just inside the display's slot.
    Busy(Slot),
}

impl Gauge {
    pub fn time_s(self, frame: &Frame) -> f64 {
        let time_s = match self {
            Self::Crowd(_) => frame.crowd.as_secs_f64(),
            Self::Frame(_) => frame.total.saturating_sub(frame.spawning).as_secs_f64(),
            Self::Busy(_) => busy_s(frame),
        };
        time_s.max(LEAST_TIME_S)
    }

    pub fn budget_s(self) -> f64 {
        match self {
            Self::Crowd(budget_s) | Self::Frame(budget_s) => budget_s,
            Self::Busy(slot) => slot.time_s,
        }
    }

    /// The mean time to aim for, given the relative deviation of a frame.
    pub fn aim_s(self, deviation: f64) -> f64 {
        let margin = match self {
            Self::Crowd(_) | Self::Frame(_) => 0.0,
            Self::Busy(_) => {
                (SLOT_MARGIN_DEVIATIONS * deviation).clamp(SLOT_MARGIN.0, SLOT_MARGIN.1)
            }
        };
        self.budget_s() * (1.0 - margin)
    }

    pub fn level(self, span: Span) -> Level {
        span.level(|frame| self.time_s(frame))
    }

    pub fn read(self, count: u32, span: Span, deviation: f64) -> Reading {
        let time_s = self.level(span).mean;
        Reading {
            count: f64::from(count.max(1)),
            time_s,
            error_s: time_s * deviation / (span.len() as f64).sqrt(),
            crowd_s: span.level(|frame| frame.crowd.as_secs_f64()).mean,
        }
    }

    /// Frame time over the slot, if frames miss the slot although the main thread was in time.
    pub fn lateness(self, span: Span) -> Option<f64> {
        let Self::Busy(slot) = self else { return None };
        let level = span.level(|frame| {
            let main_thread_late =
                frame.total.saturating_sub(frame.render_wait).as_secs_f64() > slot.time_s;
            if main_thread_late {
                slot.time_s
            } else {
                frame.total.as_secs_f64()
            }
        });
        let allowed_s = slot.period_s * LATE_PERIODS.max(LATE_PERIODS_IN_ALL / span.len() as f64);
        (level.mean > slot.time_s + allowed_s).then(|| level.mean / slot.time_s)
    }
}
