//! Estimates the noise in frame times.
//!
//! Each frame is compared only with its neighbours, so a change of load is not mistaken for noise.

use crate::stats::median;

/// The deviation is a moving average over about this many frames.
const DEVIATION_FRAMES: f64 = 64.0;
/// A larger relative step between two frames is a hitch or a change of load, and is clipped.
const MAX_STEP: f64 = 0.3;
/// The standard deviation of normal noise over the mean distance between two draws: √π / 2.
const DEVIATION_PER_STEP: f64 = 0.886;
/// The lowest deviation believed, since a few frames can agree by chance.
const MIN_DEVIATION: f64 = 0.01;
/// Hitches are rare, so the skew averages more frames, and starts with this prior weight on zero.
const SKEW_FRAMES: f64 = 256.0;
const SKEW_PRIOR: f64 = 48.0;
/// A frame that is slower than its neighbours by more than this share is a stall, and is clipped.
const MAX_HITCH: f64 = 2.0;

#[derive(Debug, Default)]
pub(super) struct Noise {
    frames: f64,
    mean_step: f64,
    skew: f64,
}

impl Noise {
    /// Takes in three consecutive times. The noise of very short frames is taken relative to `budget_s`.
    pub fn observe(&mut self, mut times_s: [f64; 3], budget_s: f64) {
        let [before_s, middle_s, _] = times_s;
        let level_s = median(&mut times_s);
        let scale_s = level_s.max(budget_s / 2.0);
        self.frames += 1.0;

        let step = ((middle_s - before_s).abs() / scale_s).min(MAX_STEP);
        self.mean_step += (step - self.mean_step) / self.frames.min(DEVIATION_FRAMES);
        let excess = ((middle_s - level_s) / scale_s).min(MAX_HITCH);
        self.skew += (excess - self.skew) / (self.frames + SKEW_PRIOR).min(SKEW_FRAMES);
    }

    /// The relative standard deviation of one frame.
    pub fn deviation(&self) -> f64 {
        (self.mean_step * DEVIATION_PER_STEP).max(MIN_DEVIATION)
    }

    /// The share by which hitches lift the mean above the median.
    pub fn skew(&self) -> f64 {
        self.skew.max(0.0)
    }
}
