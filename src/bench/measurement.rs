//! Which counts a benchmark runs, and which of its frames are measured.

use std::time::Duration;

use bevy_horsepower::{CrowdStats, Frame, Headcount, Limit};
use horsepower_budget::{CpuReading, Effort, Estimate, ScoreSearch};
use horsepower_conditions::CpuMonitor;
use horsepower_records::{FrameSample, Pass, RunResult, Setup};
use horsepower_topology::CpuSet;

use super::passes::Passes;
use super::plan::Plan;
use super::progress::Step;
use crate::run::{DrawnSum, SimulatedFrame, frame_sample};

/// These frames size buffers and the pool's jobs.
const WARM_UP_FRAMES: u32 = 5;

enum Schedule {
    Fixed {
        horses: u32,
        frames: u32,
        seen: u32,
        cpus: CpuReading,
    },
    Search {
        search: Box<ScoreSearch>,
        passes: Option<Passes>,
    },
}

/// A plan that is being carried out.
pub struct Measurement {
    schedule: Schedule,
    monitor: CpuMonitor,
    pub frames: Vec<FrameSample>,
    pub drawn: DrawnSum,
    /// The sum of the measured frames' times.
    sum: Frame,
    /// Whether a measured frame drew fewer horses than it counted.
    has_undrawn: bool,
    /// Whether a measured frame filled the GPU's largest buffer.
    has_overflowed: bool,
    memory_cap: Option<u32>,
}

impl Measurement {
    /// `cpus` are those that the run may use.
    pub fn new(plan: Plan, cpus: CpuSet) -> Self {
        let search = |target_fps, effort, passes| Schedule::Search {
            search: Box::new(ScoreSearch::new(target_fps, effort, Headcount::MAX)),
            passes,
        };
        let schedule = match plan {
            Plan::Fixed { horses, frames } => Schedule::Fixed {
                horses,
                frames,
                seen: 0,
                cpus: CpuReading::default(),
            },
            Plan::Search { target_fps, effort } => search(target_fps, effort, None),
            Plan::Passes { target_fps, length } => {
                search(target_fps, Effort::Pass, Some(Passes::new(length)))
            }
        };
        Self {
            schedule,
            monitor: CpuMonitor::new(cpus),
            frames: Vec::with_capacity(1 << 12),
            drawn: DrawnSum::default(),
            sum: Frame::default(),
            has_undrawn: false,
            has_overflowed: false,
            memory_cap: None,
        }
    }

    /// The horses that the next frame must have.
    pub fn count(&self) -> u32 {
        match &self.schedule {
            Schedule::Fixed { horses, .. } => *horses,
            Schedule::Search { search, .. } => search.count(),
        }
    }

    pub fn observe(&mut self, stats: &CrowdStats, simulated: SimulatedFrame) {
        let frame = &stats.frame;
        self.memory_cap = stats.memory_cap;
        let is_measured = match &mut self.schedule {
            Schedule::Fixed {
                seen, frames, cpus, ..
            } => {
                *seen += 1;
                // The second reading covers just the measured frames.
                if [WARM_UP_FRAMES, WARM_UP_FRAMES + *frames].contains(seen) {
                    *cpus = self.monitor.read();
                }
                *seen > WARM_UP_FRAMES
            }
            Schedule::Search { search, passes } => {
                search.observe_with(frame.total, || self.monitor.read());
                let is_measured = search.measuring();
                let buffer_cap = frame.cap.filter(|_| stats.drawn.dropped > 0);
                for cap in [stats.memory_cap, buffer_cap].into_iter().flatten() {
                    search.lower_max(cap);
                }
                if let Some(passes) = passes {
                    passes.observe(frame.total, search);
                }
                is_measured
            }
        };
        if is_measured {
            self.frames.push(frame_sample(stats));
            self.drawn.add(&stats.drawn, simulated);
            self.sum.total += frame.total;
            self.sum.crowd += frame.crowd;
            self.sum.upload += frame.upload;
            self.sum.render_wait += frame.render_wait;
            self.has_undrawn |= stats.drawn.animals < frame.count;
            self.has_overflowed |= frame.cap.is_some_and(|cap| cap < frame.count);
        }
    }

    pub fn allows_untimed_frame(&self) -> bool {
        matches!(&self.schedule, Schedule::Search { search, .. } if search.allows_untimed_frame())
    }

    pub fn observe_untimed(&mut self, frame_time: Duration) {
        if let Schedule::Search { search, passes } = &mut self.schedule {
            search.observe_untimed(frame_time);
            if let Some(passes) = passes {
                passes.observe(frame_time, search);
            }
        }
    }

    pub fn step(&self) -> Step {
        let (share, is_extended) = match &self.schedule {
            Schedule::Fixed { frames, seen, .. } => {
                (f64::from(*seen) / f64::from(WARM_UP_FRAMES + frames), false)
            }
            Schedule::Search { search, passes } => (
                passes.as_ref().map_or(search.progress(), Passes::progress),
                search.is_extended(),
            ),
        };
        Step {
            share,
            horses: Some(self.count()),
            is_extended,
        }
    }

    /// The passes that have given a score so far.
    pub fn passes(&self) -> &[Pass] {
        match &self.schedule {
            Schedule::Search {
                passes: Some(passes),
                ..
            } => &passes.scored,
            _ => &[],
        }
    }

    pub fn is_done(&self) -> bool {
        match &self.schedule {
            Schedule::Fixed { frames, .. } => self.frames.len() == *frames as usize,
            Schedule::Search { search, passes } => passes
                .as_ref()
                .map_or(search.finish().is_some(), Passes::is_done),
        }
    }

    /// What the OS said of the CPUs while the result was measured.
    pub fn cpus(&self) -> CpuReading {
        match &self.schedule {
            Schedule::Fixed { cpus, .. } => *cpus,
            Schedule::Search { .. } => self.estimate().map(|it| it.cpus).unwrap_or_default(),
        }
    }

    fn estimate(&self) -> Option<Estimate> {
        let Schedule::Search { search, passes } = &self.schedule else {
            return None;
        };
        passes.as_ref().map_or(search.finish(), Passes::estimate)
    }

    /// Until it is [done](Self::is_done) or has a [pass](Self::passes), this is no score.
    pub fn result(&self, setup: Setup) -> RunResult {
        let draws = setup.adapter.is_some();
        let mut result = match self.estimate() {
            Some(estimate) => RunResult::scored(setup, &estimate, &self.frames),
            None => RunResult::fixed(setup, self.count(), &self.frames),
        };
        result.set_passes(self.passes().to_vec());
        result.limited_by = match result.limited_by {
            Limit::Cap if result.horses == self.memory_cap => Limit::Memory,
            Limit::Cap => Limit::Cap,
            _ if self.has_overflowed => Limit::Cap,
            _ => Limit::of(&self.sum),
        };
        if draws && self.has_undrawn {
            result.mark_partly_drawn();
        }
        result
    }
}
