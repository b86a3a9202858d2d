//! The live controller.
//!
//! It judges only frames at a count that has stood still, in one of two phases. *Seeking*, it
//! steps as soon as a few frames show an error. *Holding*, it moves only on evidence that noise
//! would hardly ever give, and a large error sends it back to seeking.

mod cap;
mod ceiling;
mod cost;
mod gauge;
mod lookback;
mod noise;
mod pace;
mod report;
mod stall;
mod steering;
mod vsync;
mod window;

use std::{ops::RangeInclusive, time::Duration};

use self::{
    cap::CapFilter,
    ceiling::Ceiling,
    cost::{CostModel, Reading},
    gauge::Gauge,
    noise::Noise,
    pace::Pace,
    report::Report,
    stall::{StallFilter, Suspicion},
    vsync::Vsync,
    window::{Span, Window},
};
use crate::{Budget, Frame, Goal, Limit, Shortfall, stats::is_small_drop};

/// The frame that changes the count is not typical, and the next waits for its rendering.
const LAG_FRAMES: u32 = 2;
/// The fewest frames to step on. Their median ignores one outlier.
const STEP_FRAMES: usize = 3;
/// The limit and the costs are reported from the frames of this long.
const REPORT_TIME: Duration = Duration::from_millis(800);
/// Once settled, a herd takes this long to grow from nothing. Shedding has no such brake.
const GROWTH_TIME: Duration = Duration::from_millis(1400);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Seeking,
    Holding,
}

/// Steers a crowd's count to fill a [`Budget`]. See the [crate] page for a use.
#[derive(Debug)]
pub struct Controller {
    goal: Goal,
    cap: CapFilter,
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

impl Controller {
    /// A controller that knows nothing of the machine yet.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            cap: CapFilter::new(),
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
        self.cap = CapFilter::new();
        self.frames_to_skip = LAG_FRAMES;
        self.ceiling = Ceiling::new();
        self.seek();
    }

    /// Takes in a finished frame and returns the count for the next. It does not allocate.
    ///
    /// The count is always within the goal's range and the frame's `cap`.
    pub fn observe(&mut self, frame: Frame) -> u32 {
        let changed = frame.count.abs_diff(self.count);
        // A cap that creeps down must not clear the measurements on every frame.
        let follows_cap = frame.count == self.cap.get()
            && frame.count < self.count
            && is_small_drop(self.count, frame.count);
        self.count = frame.count;
        self.cap.observe(&frame);
        self.wanted = self.wanted.map(|wanted| self.bounded(wanted));
        if (changed > 0 && !follows_cap) || frame.hidden {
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
        let max = self.goal.max.min(self.cap.get());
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
        self.gauge().read_robustly(self.count, span, &self.noise)
    }

    fn is_stall(&mut self, frame: &Frame) -> bool {
        match self.gauge() {
            Gauge::Crowd(_) => false,
            gauge => match self.stalls.judge(frame, gauge.budget_s()) {
                Suspicion::None => false,
                // Holding has frames enough to shrug off one, and must count hitches that recur.
                Suspicion::Hitch => self.phase == Phase::Seeking,
                Suspicion::Stall => true,
            },
        }
    }

    fn seek(&mut self) {
        self.phase = Phase::Seeking;
        self.window.clear();
        self.model.forget_readings();
    }

    fn measure(&mut self, frame: Frame) {
        let gauge = self.gauge();
        self.window.push(frame);
        if self.ceiling.wait(frame.total) {
            self.phase = Phase::Seeking;
        }
        let Some(span) = self.window.all(STEP_FRAMES) else {
            return;
        };
        self.noise.observe(
            span.last_three(|frame| gauge.time_s(frame)),
            gauge.budget_s(),
        );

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
            .latest(REPORT_TIME, STEP_FRAMES)
            .or(self.window.all(STEP_FRAMES))
        {
            self.report = self.describe(span);
        }
    }

    /// One frame's worth of the way to the wanted count.
    fn next_count(&self, frame: &Frame) -> u32 {
        let (gauge, wanted) = (self.gauge(), self.wanted.unwrap_or(frame.count));
        let budget_s = gauge.budget_s();
        if wanted <= frame.count {
            let late_s = frame.total.saturating_sub(frame.spawning).as_secs_f64() - budget_s;
            return wanted.max(
                frame
                    .count
                    .saturating_sub(self.pace.most_removed(late_s, budget_s)),
            );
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
}
