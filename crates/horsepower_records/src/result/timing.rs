//! Frame times, and their summaries.

use std::time::Duration;

use horsepower_budget::FrameStats;
use serde::{Deserialize, Serialize};

/// The lowest and highest of six independent values enclose the true median with 97% confidence.
const BLOCKS: usize = 6;

/// One measured frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameSample {
    /// The horses that it simulated.
    pub horses: u32,
    /// Its wall time.
    pub total: Duration,
    /// Wall time in the pool's batches for neighbours and steering.
    pub herd: Duration,
    /// Wall time in the pool's batches for posing and skinning.
    pub animate: Duration,
    /// Time outside the pool's batches, or in work that cannot be split.
    pub serial: Duration,
}

/// Frame time in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FrameMs {
    /// The arithmetic mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// 99% of frames were no slower.
    pub p99: f64,
}

impl From<FrameStats> for FrameMs {
    fn from(stats: FrameStats) -> Self {
        Self {
            mean: ms(stats.mean),
            p50: ms(stats.p50),
            p99: ms(stats.p99),
        }
    }
}

impl FrameMs {
    pub(super) fn of(frames: &[FrameSample]) -> Self {
        let times: Vec<_> = frames.iter().map(|frame| frame.total).collect();
        FrameStats::of(&times).into()
    }
}

/// The milliseconds of a mean frame in each stage of a [`FrameSample`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StageMs {
    /// Neighbours and steering.
    pub herd: f64,
    /// Posing and skinning.
    pub animate: f64,
    /// Outside the pool's batches, or in work that cannot be split.
    pub serial: f64,
}

impl StageMs {
    /// Divides `mean_ms` among the stages as `frames` divide their time.
    pub(super) fn of(frames: &[FrameSample], mean_ms: f64) -> Self {
        let sum_ms =
            |time: fn(&FrameSample) -> Duration| frames.iter().map(time).map(ms).sum::<f64>();
        let total_ms = sum_ms(|frame| frame.total);
        if total_ms == 0.0 {
            return Self::default();
        }
        let stage_ms = |time| (sum_ms(time) / total_ms * mean_ms * 1e6).round() / 1e6;
        Self {
            herd: stage_ms(|frame| frame.herd),
            animate: stage_ms(|frame| frame.animate),
            serial: stage_ms(|frame| frame.serial),
        }
    }
}

/// The lowest and highest mean of six blocks of frames. Single frames are not independent enough.
pub(super) fn mean_interval_ms(frames: &[FrameSample]) -> Option<[f64; 2]> {
    let blocks = BLOCKS.min(frames.len());
    let edge = |block: usize| block * frames.len() / blocks;
    let means = (0..blocks).map(|block| FrameMs::of(&frames[edge(block)..edge(block + 1)]).mean);
    Some([means.clone().reduce(f64::min)?, means.reduce(f64::max)?])
}

pub(crate) fn ms(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
