//! The live controller.
//!
//! It judges only frames at a count that has stood still, in one of two phases. *Seeking*, it
//! steps as soon as a few frames show an error. *Holding*, it moves only on evidence that noise
//! would hardly ever give, and a large error sends it back to seeking.

mod ceiling;
mod cost;
mod gauge;
mod pace;
mod stall;
mod vsync;
mod window;

use std::{ops::RangeInclusive, time::Duration};

use self::{
    ceiling::Ceiling,
    cost::{CostModel, Reading, safe_growth},
    gauge::Gauge,
    pace::Pace,
    stall::StallFilter,
    vsync::{RATE_TOLERANCE, Vsync},
    window::{Noise, Span, Window},
};
use crate::{Budget, Frame, Goal, Limit, Shortfall};

/// The frame that changes the count is not typical, and the next waits for its rendering.
const LAG_FRAMES: u32 = 2;
/// The fewest frames to step on. Their median ignores one outlier.
const STEP_FRAMES: usize = 3;
/// The fewest frames to call a count on time, close to the renderer's limit under vsync.
const CLOSE_STEP_FRAMES: usize = 12;
/// Seeking steps on an error of this many standard errors…
const SEEKING_ERRORS: f64 = 3.5;
/// …taking a frame's deviation to be at least this.
const SEEKING_DEVIATION: f64 = 0.01;
/// Seeking ends, with a last small step, after this long and this many frames without one.
const SETTLING: (Duration, usize) = (Duration::from_millis(800), 12);
/// Holding moves on an error of this many standard errors…
const HOLDING_ERRORS: f64 = 4.5;
/// …taking a frame's deviation to be at least this, which leaves a dead band on quiet machines.
const HOLDING_DEVIATION: f64 = 0.04;
/// A held count that is off by more than this is sought afresh; a smaller error is trimmed.
const LARGE_ERROR: f64 = 0.08;
/// A trim makes this share of the correction, since the error that set it off is partly noise.
const TRIM_GAIN: f64 = 0.75;
/// Moves under this many horses are not made, or a small herd would flip between two counts.
const LEAST_MOVE: f64 = 0.7;
/// Once settled, a herd takes this long to grow from nothing. Shedding has no such brake.
const GROWTH_TIME: Duration = Duration::from_secs(1);

/// A stretch of the latest frames that holding tests.
struct Lookback {
    time: Duration,
    frames: usize,
    /// Whether it may show room to grow, as well as a need to shed.
    grows: bool,
    /// Whether the median must agree, so that a burst of slow frames is not enough.
    sustained: bool,
}

/// Short ones catch large errors quickly; long ones resolve small errors.
const LOOKBACKS: [Lookback; 5] = [
    Lookback {
        time: Duration::from_millis(250),
        frames: 7,
        grows: false,
        sustained: true,
    },
    Lookback {
        time: Duration::from_millis(500),
        frames: 11,
        grows: true,
        sustained: true,
    },
    Lookback {
        time: Duration::from_millis(1500),
        frames: 16,
        grows: true,
        sustained: true,
    },
    Lookback {
        time: Duration::from_secs(3),
        frames: 32,
        grows: true,
        sustained: false,
    },
    Lookback {
        time: Duration::from_secs(8),
        frames: 64,
        grows: true,
        sustained: false,
    },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Seeking,
    Holding,
}

/// Steers a crowd's count to fill a [`Budget`]. See the [crate] page for a use.
#[derive(Debug)]
pub struct Controller {
    goal: Goal,
    cap: Option<u32>,
    phase: Phase,
    /// Whether the herd has found a size yet. Until then it grows as fast as it can.
    settled: bool,
    /// The count of the last frame.
    count: u32,
    /// The count to move to; `None` keeps the caller's.
    wanted: Option<u32>,
    frames_to_skip: u32,
    window: Window,
    noise: Noise,
    stalls: StallFilter,
    vsync: Vsync,
    ceiling: Ceiling,
    model: CostModel,
    pace: Pace,
    report: Report,
}

/// What the controller tells its user.
#[derive(Clone, Copy, Debug, Default)]
struct Report {
    limit: Limit,
    shortfall: Option<Shortfall>,
    fixed_cost: Duration,
    cost_per_horse: Duration,
}

impl Controller {
    /// A controller that knows nothing of the machine yet.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            cap: None,
            phase: Phase::Seeking,
            settled: false,
            count: 0,
            wanted: None,
            frames_to_skip: LAG_FRAMES,
            window: Window::new(),
            noise: Noise::default(),
            stalls: StallFilter::default(),
            vsync: Vsync::default(),
            ceiling: Ceiling::new(),
            model: CostModel::new(),
            pace: Pace::new(),
            report: Report::default(),
        }
    }

    /// The present goal.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Changes the goal. Setting the same one again does nothing.
    pub fn set_goal(&mut self, goal: Goal) {
        // Budgets are compared as times, since a NaN rate is not equal to itself.
        let key = |goal: Goal| {
            (
                std::mem::discriminant(&goal.budget),
                goal.budget.time(),
                goal.min,
                goal.max,
            )
        };
        if key(goal) != key(self.goal) {
            self.goal = goal;
            self.capacity_changed();
        }
    }

    /// Says that a setting has changed what the machine can do. It only makes the answer quicker.
    pub fn capacity_changed(&mut self) {
        self.wanted = None;
        self.frames_to_skip = LAG_FRAMES;
        self.ceiling = Ceiling::new();
        self.seek();
    }

    /// Takes in a finished frame and returns the count for the next. It does not allocate.
    ///
    /// The count is always within the goal's range and the frame's `cap`.
    pub fn observe(&mut self, frame: Frame) -> u32 {
        if frame.cap != self.cap {
            self.cap = frame.cap;
            self.seek();
        }
        let changed = frame.count.abs_diff(self.count);
        self.count = frame.count;
        if changed > 0 || frame.hidden {
            self.window.clear();
            self.frames_to_skip = LAG_FRAMES;
        }
        if frame.hidden {
            return self.bounded(frame.count);
        }
        if changed > 0 {
            self.pace.observe(&frame, changed, self.gauge().budget_s());
        }
        let refresh = frame.refresh.filter(|period| !period.is_zero());
        self.vsync
            .set_refresh(refresh.map(|period| period.as_secs_f64()));

        let stalled = self.is_stall(&frame);
        if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
        } else if !stalled {
            self.measure(frame);
        }
        self.bounded(self.next_count(&frame))
    }

    /// What stops the herd from growing.
    pub fn limit(&self) -> Limit {
        self.report.limit
    }

    /// Why the budget is missed, when no count within the goal can meet it.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.report.shortfall
    }

    /// The learnt time that does not depend on the count, for counts near the present one.
    pub fn fixed_cost(&self) -> Duration {
        self.report.fixed_cost
    }

    /// The learnt time that one more horse would add.
    pub fn cost_per_horse(&self) -> Duration {
        self.report.cost_per_horse
    }

    fn range(&self) -> RangeInclusive<u32> {
        let max = self.goal.max.min(self.cap.unwrap_or(u32::MAX));
        self.goal.min.max(1).min(max)..=max
    }

    fn bounded(&self, count: u32) -> u32 {
        let range = self.range();
        count.clamp(*range.start(), *range.end())
    }

    fn gauge(&self) -> Gauge {
        let budget_s = self.goal.budget.seconds();
        match self.goal.budget {
            Budget::CrowdTime(_) => Gauge::Crowd(budget_s),
            Budget::FrameRate(_) => self
                .vsync
                .slot(budget_s)
                .map_or(Gauge::Frame(budget_s), Gauge::Busy),
        }
    }

    fn aim_s(&self) -> f64 {
        self.gauge().aim_s(self.noise.deviation())
    }

    fn read(&self, span: Span) -> Reading {
        self.gauge().read(
            self.count,
            span,
            self.noise.deviation().max(SEEKING_DEVIATION),
        )
    }

    fn is_stall(&mut self, frame: &Frame) -> bool {
        match self.gauge() {
            Gauge::Crowd(_) => false,
            gauge => self.stalls.rejects(frame, gauge.budget_s()),
        }
    }

    fn seek(&mut self) {
        self.phase = Phase::Seeking;
        self.window.clear();
        self.model.forget_readings();
    }

    fn measure(&mut self, frame: Frame) {
        let gauge = self.gauge();
        if let Some(before) = self.window.last() {
            self.noise
                .observe(gauge.time_s(before), gauge.time_s(&frame), gauge.budget_s());
        }
        self.window.push(frame);
        if self.ceiling.wait(frame.total) {
            self.phase = Phase::Seeking;
        }
        let Some(span) = self.window.all(STEP_FRAMES) else {
            return;
        };

        self.vsync.observe(f64::from(self.count.max(1)), span);
        if self.gauge() != gauge {
            // Readings of one time say nothing of another.
            self.phase = Phase::Seeking;
            self.model.forget_readings();
            self.ceiling = Ceiling::new();
        }
        match self.phase {
            Phase::Seeking => self.step(),
            Phase::Holding => self.hold(),
        }
        if let Some(span) = self
            .window
            .latest(SETTLING.0, STEP_FRAMES)
            .or(self.window.all(STEP_FRAMES))
        {
            self.report = self.describe(span);
        }
    }

    /// Seeking: moves on a clear error, and starts holding once there has been none for a while.
    fn step(&mut self) {
        let Some(span) = self.window.all(STEP_FRAMES) else {
            return;
        };
        let (gauge, reading, aim_s) = (self.gauge(), self.read(span), self.aim_s());
        let lateness = gauge.lateness(span);
        let errors = (reading.time_s - aim_s) / reading.error_s;
        let settling = self.window.latest(SETTLING.0, SETTLING.1).is_some();
        let too_soon =
            errors < 0.0 && span.len() < CLOSE_STEP_FRAMES && self.ceiling.is_near(reading.count);
        let clear = lateness.is_some() || (errors.abs() > SEEKING_ERRORS && !too_soon);
        if !clear && !settling {
            return;
        }

        self.model.learn(reading);
        let mut count = if errors.abs() > 1.0 {
            self.model.count_for(aim_s, reading)
        } else {
            reading.count
        };
        if let Some(lateness) = lateness {
            count = count.min(self.ceiling.missed(reading.count, lateness));
        } else if matches!(gauge, Gauge::Busy(_)) && count > reading.count {
            let safe =
                reading.count * safe_growth(span.typical().total.as_secs_f64(), gauge.budget_s());
            count = count
                .min(safe.max(reading.count + 1.0))
                .min(self.ceiling.fitted(reading.count));
        }
        let moved = self.move_to(count);
        if !(clear && moved) {
            self.phase = Phase::Holding;
            self.settled = self.count > *self.range().start();
            self.model.forget_readings();
        }
    }

    /// Holding: looks for an error that noise does not explain.
    fn hold(&mut self) {
        let (gauge, aim_s) = (self.gauge(), self.aim_s());
        let deviation = self.noise.deviation().max(HOLDING_DEVIATION);
        let may_shed = self.count > *self.range().start();
        let may_grow =
            self.count < *self.range().end() && !self.ceiling.binds(f64::from(self.count));
        for lookback in &LOOKBACKS {
            let Some(span) = self.window.latest(lookback.time, lookback.frames) else {
                return;
            };
            let reading = self.read(span);
            if let Some(lateness) = gauge.lateness(span).filter(|_| may_shed) {
                let mostly_late =
                    span.typical().total.as_secs_f64() > gauge.budget_s() * (1.0 + LARGE_ERROR);
                if mostly_late || !lookback.sustained {
                    let count = self.ceiling.missed(reading.count, lateness);
                    self.move_to(count);
                    return self.seek();
                }
            }

            let level = gauge.level(span);
            let mut error = level.mean / aim_s - 1.0;
            if lookback.sustained {
                let median_error = level.median / aim_s - 1.0;
                error = error.clamp(median_error.min(0.0), median_error.max(0.0));
            }
            let may_move = if error > 0.0 {
                may_shed
            } else {
                may_grow && lookback.grows
            };
            if !may_move || error.abs() <= HOLDING_ERRORS * deviation / (span.len() as f64).sqrt() {
                continue;
            }
            let correction = self.model.count_for(aim_s, reading) - reading.count;
            if correction.abs() < LEAST_MOVE {
                continue;
            }
            if error.abs() > LARGE_ERROR {
                return self.seek();
            }
            self.move_to(
                reading.count
                    + (TRIM_GAIN * correction.abs())
                        .max(LEAST_MOVE)
                        .copysign(correction),
            );
            return;
        }
    }

    /// Sets the count to move to. Returns whether it differs from the present one.
    fn move_to(&mut self, count: f64) -> bool {
        let negligible = (count - f64::from(self.count)).abs() < LEAST_MOVE - 1e-9;
        let count = self.bounded(if negligible {
            self.count
        } else {
            count.round() as u32
        });
        self.wanted = Some(count);
        count != self.count
    }

    /// One frame's worth of the way to the wanted count.
    fn next_count(&self, frame: &Frame) -> u32 {
        let (gauge, wanted) = (self.gauge(), self.wanted.unwrap_or(frame.count));
        let budget_s = gauge.budget_s();
        if wanted <= frame.count {
            return wanted.max(frame.count.saturating_sub(self.pace.most_removed(budget_s)));
        }
        let mut added = self
            .pace
            .most_added(self.aim_s() - gauge.time_s(frame), budget_s);
        if self.settled {
            let gentle = f64::from(wanted) * frame.total.div_duration_f64(GROWTH_TIME);
            added = added.min((gentle as u32).max(1));
        }
        wanted.min(frame.count.saturating_add(added))
    }

    fn describe(&self, span: Span) -> Report {
        let (gauge, reading, typical) = (self.gauge(), self.read(span), span.typical());
        let budget = self.goal.budget.time();
        let (time, cause) = match gauge {
            Gauge::Crowd(_) => (typical.crowd, Limit::Cpu),
            Gauge::Frame(_) => (typical.total, Limit::of(&typical)),
            Gauge::Busy(slot) if slot.period_s > budget.as_secs_f64() * RATE_TOLERANCE => {
                (duration(slot.period_s), Limit::Display)
            }
            Gauge::Busy(_) if self.ceiling.is_near(reading.count) => {
                (typical.total, Limit::of_renderer(&typical))
            }
            Gauge::Busy(_) => (
                typical.total,
                Limit::of(&Frame {
                    render_wait: Duration::ZERO,
                    ..typical
                }),
            ),
        };
        let late = time > budget.mul_f64(RATE_TOLERANCE);
        let helpless = cause == Limit::Display || self.count <= *self.range().start();
        let variable_s = self.model.variable_s(reading);
        Report {
            limit: if self.count >= *self.range().end() && !late {
                Limit::Cap
            } else {
                cause
            },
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
}

/// Seconds as a duration, saturating at both ends.
fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}
