//! The round that is being measured: which counts it tries, and what they have shown so far.

use std::{mem, time::Duration};

use super::{bracket::Sample, disturbance::CpuReading, fit::Line, rounds::Round};

/// The outer counts aim for frame times this far from the target.
const TIME_SPREAD: f64 = 0.08;
/// They stay within this share of the middle count, beyond which a straight line fits badly.
const MAX_SPREAD: f64 = 0.25;

#[derive(Debug)]
pub(super) struct CurrentRound {
    /// The middle count.
    pub centre: u32,
    /// The frames at that count.
    pub centre_times: Vec<Duration>,
    pub has_stalled: bool,
    /// In the order measured.
    counts: Vec<u32>,
    /// One for each count that has been measured.
    samples: Vec<Sample>,
    time: Duration,
}

impl CurrentRound {
    /// A round that spends all of `time` at one count.
    pub fn at(centre: u32, time: Duration) -> Self {
        Self {
            centre,
            centre_times: Vec::new(),
            has_stalled: false,
            counts: vec![centre],
            samples: Vec::new(),
            time,
        }
    }

    /// Adds a count on each side of the middle one, unless that is already the highest allowed.
    pub fn add_outer_counts(&mut self, elasticity: f64, max_count: u32) {
        if self.centre >= max_count {
            return;
        }
        let ratio = 1.0 + (TIME_SPREAD / elasticity).clamp(TIME_SPREAD, MAX_SPREAD);
        let middle = f64::from(self.centre);
        let low = (middle / ratio).min(middle - 1.0);
        let high = (middle * ratio).max(middle + 1.0);
        let [low, high] = [low, high].map(|count| (count.round() as u32).clamp(1, max_count));
        self.counts = vec![low, self.centre, high];
    }

    pub fn reverse(&mut self) {
        self.counts.reverse();
    }

    pub fn lower_counts(&mut self, max_count: u32) {
        for count in &mut self.counts {
            *count = max_count.min(*count);
        }
        self.centre = self.centre.min(max_count);
    }

    /// The count and the length of the next trial, until every count has been measured.
    pub fn next_trial(&self) -> Option<(u32, Duration)> {
        let &count = self.counts.get(self.samples.len())?;
        Some((count, self.time / self.counts.len() as u32))
    }

    pub fn add_trial(&mut self, sample: Sample, times: &[Duration]) {
        self.samples.push(sample);
        if sample.count == f64::from(self.centre) {
            self.centre_times.extend(times);
        }
    }

    pub fn finish(&mut self, cpus: CpuReading) -> Round {
        Round {
            line: Line::fit(&self.samples),
            centre_times: mem::take(&mut self.centre_times),
            cpus,
            has_stalled: self.has_stalled,
        }
    }
}
