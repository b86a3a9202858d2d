//! Which part of the frame time the controller regulates, and its target.

use super::{
    cost::Reading,
    frame_window::{Span, busy_s},
    noise::Noise,
    vsync::VsyncInterval,
};
use crate::Frame;

/// Under vsync the work aims this many standard deviations under its slot, so 1% of frames miss.
const SLOT_MARGIN_DEVIATIONS: f64 = 2.3;
/// The lowest and highest margin, as shares of the slot.
const SLOT_MARGIN: (f64, f64) = (0.015, 0.15);
/// The renderer is late if frames overrun by this share of a period on average.
const LATE_PERIODS: f64 = 0.035;
/// The overruns must also add up to this share of a period, which wake-up jitter does not reach.
const LATE_PERIODS_IN_ALL: f64 = 0.6;
/// A robust mean is clamped to within this many standard errors of the median.
const MAX_ERRORS_FROM_MEDIAN: f64 = 2.0;
/// Frame times are clamped to this many budgets, since anything slower is a stall.
const MAX_HITCH_BUDGETS: f64 = 4.0;
/// Times are at least this, to avoid dividing by zero.
const MIN_TIME_S: f64 = 1e-9;

/// The time that is regulated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Metric {
    /// The crowd's systems, with a budget in seconds.
    Crowd(f64),
    /// The whole frame, with a budget in seconds.
    Frame(f64),
    /// The main thread's work, which must fit the display's slot.
    Busy(VsyncInterval),
}

impl Metric {
    pub fn time_s(self, frame: &Frame) -> f64 {
        let time_s = match self {
            Self::Crowd(_) => frame.crowd.as_secs_f64(),
            Self::Frame(_) => frame.total.saturating_sub(frame.spawning).as_secs_f64(),
            Self::Busy(_) => busy_s(frame),
        };
        time_s.max(MIN_TIME_S)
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

    /// The mean time, including hitches.
    pub fn read(self, count: u32, span: Span, noise: &Noise) -> Reading {
        let longest_s = MAX_HITCH_BUDGETS * self.budget_s();
        let time_s = span.mean(|frame| self.time_s(frame).min(longest_s));
        let crowd_s = span.mean(|frame| frame.crowd.as_secs_f64().min(longest_s));
        Reading::new(
            count,
            time_s,
            crowd_s,
            span.standard_error(noise.deviation()),
        )
    }

    /// The mean time, clamped near the median so that a few slow frames cannot move it far.
    pub fn read_robustly(self, count: u32, span: Span, noise: &Noise) -> Reading {
        let error = span.standard_error(noise.deviation());
        let expected_s = span.median(|frame| self.time_s(frame)) * (1.0 + noise.skew());
        let ratio = 1.0 + MAX_ERRORS_FROM_MEDIAN * error;
        let time_s = span
            .mean(|frame| self.time_s(frame))
            .clamp(expected_s / ratio, expected_s * ratio);
        Reading::new(
            count,
            time_s,
            span.median(|frame| frame.crowd.as_secs_f64()),
            error,
        )
    }

    /// Whether frames miss the display's slot although the main thread was in time.
    pub fn renderer_is_late(self, span: Span) -> bool {
        let Self::Busy(slot) = self else { return false };
        let mean_s = span.mean(|frame| {
            let main_thread_s = frame.total.saturating_sub(frame.render_wait).as_secs_f64();
            if main_thread_s > slot.time_s {
                slot.time_s
            } else {
                frame.total.as_secs_f64().min(slot.time_s + slot.period_s)
            }
        });
        let late_periods = LATE_PERIODS.max(LATE_PERIODS_IN_ALL / span.len() as f64);
        mean_s > slot.time_s + slot.period_s * late_periods
    }
}
