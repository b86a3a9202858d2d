//! What the controller reports: the limit, any shortfall, and the estimated costs.

use std::time::Duration;

use super::{
    Controller,
    frame_window::{Span, duration},
    metric::Metric,
    vsync::RATE_TOLERANCE,
};
use crate::{Frame, Limit, Shortfall};

/// A count on its way to the maximum is reported as capped from this share of it.
const NEAR_MAX_SHARE: f64 = 0.8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Status {
    pub limit: Limit,
    pub shortfall: Option<Shortfall>,
    pub fixed_cost: Duration,
    pub cost_per_horse: Duration,
}

impl Controller {
    pub(super) fn status_of(&self, span: Span) -> Status {
        let (reading, budget) = (self.read(span), self.goal.budget.time());
        let (time, cause) = self.bottleneck(span.mean_frame());
        let late = time > budget.mul_f64(RATE_TOLERANCE);
        let capped = !late && self.is_at_max();
        let cannot_improve = cause == Limit::Display || self.count <= *self.range().start();
        let variable_s = self.model.variable_s(reading);
        Status {
            limit: if capped { Limit::Cap } else { cause },
            shortfall: (late && cannot_improve).then_some(Shortfall {
                count: self.count,
                time,
                budget,
                cause,
            }),
            fixed_cost: duration(reading.time_s - variable_s),
            cost_per_horse: duration(variable_s / reading.count),
        }
    }

    /// Whether the count is at its maximum, or is catching up with one that has just risen a little.
    fn is_at_max(&self) -> bool {
        let max = *self.range().end();
        let is_near = f64::from(self.count) >= NEAR_MAX_SHARE * f64::from(max);
        self.count >= max || (is_near && self.wanted == Some(max))
    }

    /// The time that counts against the budget, and where it goes.
    fn bottleneck(&self, frame: Frame) -> (Duration, Limit) {
        match self.metric() {
            Metric::Crowd(_) => (frame.crowd, Limit::Cpu),
            Metric::Frame(_) => (frame.total, Limit::of(&frame)),
            Metric::Busy(slot) if slot.period_s > self.goal.budget.seconds() * RATE_TOLERANCE => {
                (duration(slot.period_s), Limit::Display)
            }
            Metric::Busy(_) if self.render_limit.is_near(f64::from(self.count)) => {
                (frame.total, Limit::of_renderer(&frame))
            }
            // The wait is for the display, so it says nothing of the renderer.
            Metric::Busy(_) => (
                frame.total,
                Limit::of(&Frame {
                    render_wait: Duration::ZERO,
                    ..frame
                }),
            ),
        }
    }
}
