//! What the controller tells its user.

use std::time::Duration;

use super::{
    Controller,
    gauge::Gauge,
    vsync::RATE_TOLERANCE,
    window::{Span, duration},
};
use crate::{Frame, Limit, Shortfall};

/// A count on its way to the maximum is reported as capped from this share of it.
const NEAR_MAX_SHARE: f64 = 0.8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Report {
    pub limit: Limit,
    pub shortfall: Option<Shortfall>,
    pub fixed_cost: Duration,
    pub cost_per_horse: Duration,
}

impl Controller {
    pub(super) fn describe(&self, span: Span) -> Report {
        let (reading, budget) = (self.read(span), self.goal.budget.time());
        let (time, cause) = self.bottleneck(span.typical());
        let late = time > budget.mul_f64(RATE_TOLERANCE);
        let capped = !late && self.is_at_max();
        let helpless = cause == Limit::Display || self.count <= *self.range().start();
        let variable_s = self.model.variable_s(reading);
        Report {
            limit: if capped { Limit::Cap } else { cause },
            shortfall: (late && helpless).then_some(Shortfall {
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
        match self.gauge() {
            Gauge::Crowd(_) => (frame.crowd, Limit::Cpu),
            Gauge::Frame(_) => (frame.total, Limit::of(&frame)),
            Gauge::Busy(slot) if slot.period_s > self.goal.budget.seconds() * RATE_TOLERANCE => {
                (duration(slot.period_s), Limit::Display)
            }
            Gauge::Busy(_) if self.ceiling.is_near(f64::from(self.count)) => {
                (frame.total, Limit::of_renderer(&frame))
            }
            // The wait is for the display, so it says nothing of the renderer.
            Gauge::Busy(_) => (
                frame.total,
                Limit::of(&Frame {
                    render_wait: Duration::ZERO,
                    ..frame
                }),
            ),
        }
    }
}
