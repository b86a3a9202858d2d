//! A controller on a simulated machine, and what it did.

use horsepower_budget::{Budget, Controller, Frame, Goal};

use crate::machine::{Machine, Simulation};

pub struct ControlLoop {
    pub controller: Controller,
    pub simulation: Simulation,
    pub count: u32,
}

impl ControlLoop {
    pub fn new(machine: Machine, seed: u64) -> Self {
        Self::with_goal(machine, Goal::default(), seed)
    }

    pub fn at_fps(machine: Machine, fps: f64, seed: u64) -> Self {
        Self::with_goal(
            machine,
            Goal {
                budget: Budget::FrameRate(fps),
                ..Goal::default()
            },
            seed,
        )
    }

    pub fn with_goal(machine: Machine, goal: Goal, seed: u64) -> Self {
        Self {
            controller: Controller::new(goal),
            simulation: Simulation::new(machine, seed),
            count: goal.min,
        }
    }

    /// Runs for `seconds` of simulated time.
    pub fn run(&mut self, seconds: f64) -> Trace {
        let end_s = self.simulation.now_s + seconds;
        let mut frames = Vec::new();
        while self.simulation.now_s < end_s {
            let frame = self.simulation.frame(self.count);
            self.count = self.controller.observe(frame);
            frames.push(frame);
        }
        Trace(frames)
    }
}

/// Consecutive frames.
pub struct Trace(pub Vec<Frame>);

impl Trace {
    pub fn fps(&self) -> f64 {
        self.0.len() as f64
            / self
                .0
                .iter()
                .map(|frame| frame.total.as_secs_f64())
                .sum::<f64>()
    }

    pub fn min_count(&self) -> f64 {
        self.counts().fold(f64::INFINITY, f64::min)
    }

    pub fn max_count(&self) -> f64 {
        self.counts().fold(0.0, f64::max)
    }

    /// The farthest that the count was from `count`, less the half horse of rounding, as a share.
    pub fn error(&self, count: f64) -> f64 {
        ((self.max_count() - count).max(count - self.min_count()) - 0.5) / count
    }

    /// Half the range of the count, less the half horse of rounding, as a share.
    pub fn swing(&self) -> f64 {
        self.error(self.min_count().midpoint(self.max_count()))
    }

    /// The time after which the count stayed within 5% of `count`.
    pub fn settling_s(&self, count: f64) -> f64 {
        let off = |frame: &Frame| (f64::from(frame.count) - count).abs() - 0.5 > 0.05 * count;
        let unsettled = self.0.iter().rposition(off).map_or(0, |last| last + 1);
        self.0[..unsettled]
            .iter()
            .map(|frame| frame.total.as_secs_f64())
            .sum()
    }

    pub fn slowest_s(&self) -> f64 {
        self.0
            .iter()
            .map(|frame| frame.total.as_secs_f64())
            .fold(0.0, f64::max)
    }

    /// How many times the count changed direction.
    pub fn reversals(&self) -> usize {
        let steps = self
            .0
            .windows(2)
            .map(|pair| pair[1].count.cmp(&pair[0].count));
        let moves: Vec<_> = steps.filter(|step| step.is_ne()).collect();
        moves.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    fn counts(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|frame| f64::from(frame.count))
    }
}
