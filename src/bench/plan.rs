//! Which counts a benchmark runs, and which of its frames are measured.

use bevy_horsepower::{CrowdStats, Frame, Headcount, Limit};
use horsepower_budget::{Effort, ScoreSearch};
use horsepower_records::{FrameSample, RunResult, Setup};

use crate::run::{DrawnSum, SimulatedFrame, frame_sample};

/// The herd starts in its steady state. These frames size buffers and the pool's jobs.
const WARM_UP_FRAMES: u32 = 5;

/// What to measure.
#[derive(Clone, Copy)]
pub enum Plan {
    Fixed { horses: u32, frames: u32 },
    Search { target_fps: f64, effort: Effort },
}

impl Plan {
    pub fn search(target_fps: f64, is_quick: bool) -> Self {
        let effort = if is_quick {
            Effort::Quick
        } else {
            Effort::Full
        };
        Self::Search { target_fps, effort }
    }
}

enum Schedule {
    Fixed { horses: u32, frames: u32, seen: u32 },
    Search(Box<ScoreSearch>),
}

/// A plan that is being carried out.
pub struct Measurement {
    schedule: Schedule,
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
    pub fn new(plan: Plan) -> Self {
        let schedule = match plan {
            Plan::Fixed { horses, frames } => Schedule::Fixed {
                horses,
                frames,
                seen: 0,
            },
            Plan::Search { target_fps, effort } => {
                let search = ScoreSearch::new(target_fps, effort, Headcount::MAX);
                Schedule::Search(Box::new(search))
            }
        };
        Self {
            schedule,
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
            Schedule::Search(search) => search.count(),
        }
    }

    pub fn observe(&mut self, stats: &CrowdStats, simulated: SimulatedFrame) {
        let frame = &stats.frame;
        self.memory_cap = stats.memory_cap;
        let is_measured = match &mut self.schedule {
            Schedule::Fixed { seen, .. } => {
                *seen += 1;
                *seen > WARM_UP_FRAMES
            }
            Schedule::Search(search) => {
                search.observe(frame.total);
                let is_measured = search.measuring();
                let buffer_cap = frame.cap.filter(|_| stats.drawn.dropped > 0);
                for cap in [stats.memory_cap, buffer_cap].into_iter().flatten() {
                    search.lower_max(cap);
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

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        match &self.schedule {
            Schedule::Fixed { frames, seen, .. } => {
                f64::from(*seen) / f64::from(WARM_UP_FRAMES + frames)
            }
            Schedule::Search(search) => search.progress(),
        }
    }

    pub fn is_done(&self) -> bool {
        match &self.schedule {
            Schedule::Fixed { frames, .. } => self.frames.len() == *frames as usize,
            Schedule::Search(search) => search.finish().is_some(),
        }
    }

    /// Call it once [done](Self::is_done).
    pub fn result(&self, setup: Setup) -> RunResult {
        let draws = setup.adapter.is_some();
        let mut result = match &self.schedule {
            Schedule::Fixed { horses, .. } => RunResult::fixed(setup, *horses, &self.frames),
            Schedule::Search(search) => {
                let estimate = search.finish().expect("the search is done");
                RunResult::scored(setup, &estimate, &self.frames)
            }
        };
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
