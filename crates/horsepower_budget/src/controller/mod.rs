//! The live controller.
//!
//! It measures only while the count is constant, and has two phases. While *seeking*, it changes
//! the count as soon as a few frames show an error. While *holding*, it corrects only errors that
//! are too large to be noise, and a large error starts it seeking again.

mod adjust;
mod cap;
mod cost;
mod frame_window;
mod lookback;
mod metric;
mod noise;
mod render_limit;
mod spawn_rate;
mod stall;
mod status;
mod vsync;

use std::{ops::RangeInclusive, time::Duration};

use self::{
    cap::CapFilter,
    cost::{CostModel, Reading},
    frame_window::{FrameWindow, Span},
    metric::Metric,
    noise::Noise,
    render_limit::RenderLimit,
    spawn_rate::SpawnRate,
    stall::{FrameKind, StallFilter},
    status::Status,
    vsync::Vsync,
};
use crate::{Budget, Frame, Goal, Limit, Shortfall, stats::is_small_drop};

/// Frames skipped after a change: the one that spawns, and the next, which waits for its rendering.
const LAG_FRAMES: u32 = 2;
/// The fewest frames to base a step on. Their median ignores one outlier.
const STEP_FRAMES: usize = 3;
/// The limit and the costs are averaged over this time.
const STATUS_TIME: Duration = Duration::from_millis(800);
/// Once settled, a herd takes this long to grow from nothing. Shrinking is not slowed this way.
const GROWTH_TIME: Duration = Duration::from_millis(1400);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Seeking,
    Holding,
}

/// Adjusts a crowd's count to fill a [`Budget`]. See the [crate] page for an example.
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
    window: FrameWindow,
    noise: Noise,
    stalls: StallFilter,
    vsync: Vsync,
    render_limit: RenderLimit,
    model: CostModel,
    spawn_rate: SpawnRate,
    status: Status,
}

impl Controller {
    /// A controller with no measurements yet.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            cap: CapFilter::new(),
            phase: Phase::Seeking,
            settled: false,
            count: 0,
            wanted: None,
            frames_to_skip: LAG_FRAMES,
            window: FrameWindow::new(),
            noise: Noise::default(),
            stalls: StallFilter::default(),
            vsync: Vsync::default(),
            render_limit: RenderLimit::new(),
            model: CostModel::new(),
            spawn_rate: SpawnRate::new(),
            status: Status::default(),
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

    /// Tells it that a setting has changed the machine's speed. It would adapt anyway, but later.
    pub fn capacity_changed(&mut self) {
        self.wanted = None;
        self.cap = CapFilter::new();
        self.frames_to_skip = LAG_FRAMES;
        self.render_limit = RenderLimit::new();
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
            self.spawn_rate
                .observe(&frame, changed, self.metric().budget_s());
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
        self.status.limit
    }

    /// Why the budget is missed, when no count within the goal can meet it.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.status.shortfall
    }

    /// The estimated time that does not depend on the count, for counts near the present one.
    pub fn fixed_cost(&self) -> Duration {
        self.status.fixed_cost
    }

    /// The estimated time that one more horse would add.
    pub fn cost_per_horse(&self) -> Duration {
        self.status.cost_per_horse
    }

    fn range(&self) -> RangeInclusive<u32> {
        let max = self.goal.max.min(self.cap.get());
        self.goal.min.max(1).min(max)..=max
    }

    fn bounded(&self, count: u32) -> u32 {
        let range = self.range();
        count.clamp(*range.start(), *range.end())
    }

    fn metric(&self) -> Metric {
        let budget_s = self.goal.budget.seconds();
        match self.goal.budget {
            Budget::CrowdTime(_) => Metric::Crowd(budget_s),
            Budget::FrameRate(_) => self
                .vsync
                .slot(budget_s)
                .map_or(Metric::Frame(budget_s), Metric::Busy),
        }
    }

    fn aim_s(&self) -> f64 {
        self.metric().aim_s(self.noise.deviation())
    }

    fn read(&self, span: Span) -> Reading {
        self.metric().read_robustly(self.count, span, &self.noise)
    }

    fn is_stall(&mut self, frame: &Frame) -> bool {
        match self.metric() {
            Metric::Crowd(_) => false,
            metric => match self.stalls.classify(frame, metric.budget_s()) {
                FrameKind::Normal => false,
                // Holding averages many frames, so one hitch is harmless, and repeated ones must count.
                FrameKind::Hitch => self.phase == Phase::Seeking,
                FrameKind::Stall => true,
            },
        }
    }

    fn seek(&mut self) {
        self.phase = Phase::Seeking;
        self.window.clear();
        self.model.forget_readings();
    }

    fn measure(&mut self, frame: Frame) {
        let metric = self.metric();
        self.window.push(frame);
        if self.render_limit.wait(frame.total) {
            self.phase = Phase::Seeking;
        }
        let Some(span) = self.window.all(STEP_FRAMES) else {
            return;
        };
        self.noise.observe(
            span.last_three(|frame| metric.time_s(frame)),
            metric.budget_s(),
        );

        self.vsync.observe(f64::from(self.count.max(1)), span);
        if self.metric() != metric {
            // Readings of the old metric do not apply to the new one.
            self.phase = Phase::Seeking;
            self.model.forget_readings();
            self.render_limit = RenderLimit::new();
        }
        match self.phase {
            Phase::Seeking => self.step(),
            Phase::Holding => self.hold(),
        }
        if let Some(span) = self
            .window
            .latest(STATUS_TIME, STEP_FRAMES)
            .or(self.window.all(STEP_FRAMES))
        {
            self.status = self.status_of(span);
        }
    }

    /// The next frame's count: a step towards the wanted count that is small enough not to spike.
    fn next_count(&self, frame: &Frame) -> u32 {
        let (metric, wanted) = (self.metric(), self.wanted.unwrap_or(frame.count));
        let budget_s = metric.budget_s();
        if wanted <= frame.count {
            let late_s = frame.total.saturating_sub(frame.spawning).as_secs_f64() - budget_s;
            return wanted.max(
                frame
                    .count
                    .saturating_sub(self.spawn_rate.max_removed(late_s, budget_s)),
            );
        }
        let mut added = self
            .spawn_rate
            .max_added(self.aim_s() - metric.time_s(frame), budget_s);
        if self.settled {
            let rate_limit = f64::from(wanted) * frame.total.div_duration_f64(GROWTH_TIME);
            added = added.min((rate_limit as u32).max(1));
        }
        wanted.min(frame.count.saturating_add(added))
    }
}
