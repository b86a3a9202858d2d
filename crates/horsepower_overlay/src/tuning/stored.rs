//! Reads remembered settings, which another version or an editor may have written.

use std::ops::RangeInclusive;
use std::time::Duration;

use horsepower_budget::Goal;
use horsepower_pool::{MAX_THREADS, Settings, SlowWorker};
use horsepower_topology::{CriticalPlacement, Placement};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};

use super::{Quality, Skinning, Tuning};

/// The targets that can be typed in or remembered. At a slower one the overlay could not be used to
/// undo it.
pub(crate) const TARGET_FPS: RangeInclusive<f64> = 1.0..=1000.0;

#[derive(Default, Deserialize)]
#[serde(untagged)]
enum Field<T> {
    Readable(T),
    Unreadable(IgnoredAny),
    #[default]
    #[serde(skip)]
    Missing,
}

impl<T> Field<T> {
    fn read(self) -> Option<T> {
        match self {
            Self::Readable(value) => Some(value),
            Self::Unreadable(IgnoredAny) | Self::Missing => None,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Stored {
    threads: Field<usize>,
    placement: Field<Placement>,
    critical_placement: Field<CriticalPlacement>,
    job_time_us: Field<u32>,
    kernel: Field<String>,
    skinning: Field<Skinning>,
    target_fps: Field<f64>,
    fixed_count: Field<u32>,
    slow_worker: Field<String>,
    spikes: Field<f32>,
    full_detail: Field<bool>,
    quality: Field<Quality>,
}

impl From<Stored> for Tuning {
    fn from(stored: Stored) -> Self {
        let default = Self::default();
        let threads = stored
            .threads
            .read()
            .filter(|&threads| pool_allows(|pool| pool.threads = threads));
        let job_time_us = stored
            .job_time_us
            .read()
            .filter(|&us| pool_allows(|pool| pool.job_time = Duration::from_micros(us.into())));
        let slow_worker = stored.slow_worker.read().and_then(|text| text.parse().ok());
        let slow_worker =
            slow_worker.filter(|&slow| pool_allows(|pool| pool.slow_worker = Some(slow)));
        let spikes = stored
            .spikes
            .read()
            .filter(|&share| pool_allows(|pool| pool.spikes = share));
        let target_fps = stored
            .target_fps
            .read()
            .filter(|fps| TARGET_FPS.contains(fps));
        let fixed_count = stored
            .fixed_count
            .read()
            .filter(|count| horse_counts().contains(count));
        Self {
            threads,
            placement: stored.placement.read().unwrap_or(default.placement),
            critical_placement: stored
                .critical_placement
                .read()
                .unwrap_or(default.critical_placement),
            job_time_us: job_time_us.unwrap_or(default.job_time_us),
            kernel: stored.kernel.read().unwrap_or(default.kernel),
            skinning: stored.skinning.read().unwrap_or(default.skinning),
            target_fps: target_fps.unwrap_or(default.target_fps),
            fixed_count,
            slow_worker,
            spikes: spikes.unwrap_or(default.spikes),
            full_detail: stored.full_detail.read().unwrap_or(default.full_detail),
            quality: stored.quality.read().unwrap_or(default.quality),
        }
    }
}

/// The fixed counts that can be typed in or remembered.
pub(crate) fn horse_counts() -> RangeInclusive<u32> {
    1..=Goal::default().max
}

fn pool_allows(change: impl FnOnce(&mut Settings)) -> bool {
    let mut settings = Settings::with_threads(MAX_THREADS);
    change(&mut settings);
    settings.validate().is_ok()
}

/// As on the command line: `1:1.5`.
pub(super) fn serialize_slow_worker<S: Serializer>(
    slow: &Option<SlowWorker>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    slow.map(|slow| slow.to_string()).serialize(serializer)
}
