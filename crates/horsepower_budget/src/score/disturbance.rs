//! What can spoil a measurement, and how a search learns of it.

use serde::{Deserialize, Serialize};

use crate::stats::mean;

/// A measurement is disturbed if more than this share of its CPUs' time went elsewhere.
pub const MAX_INTERFERENCE: f64 = 0.05;

/// A clock or a score has fallen if it ends this far below where it began.
const MIN_FALL: f64 = 0.02;

/// What the OS says of the CPUs over a stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CpuReading {
    /// The share of their time, from 0 to 1, that went to other programs or was stolen.
    pub interference: Option<f64>,
    /// Their mean clock.
    pub clock_mhz: Option<f64>,
}

impl CpuReading {
    /// Either may be unknown.
    pub fn new(interference: Option<f64>, clock_mhz: Option<f64>) -> Self {
        Self {
            interference,
            clock_mhz,
        }
    }

    /// The mean of what is known, over stretches of about equal length.
    pub fn mean(readings: impl Iterator<Item = Self> + Clone) -> Self {
        let mean = |part: fn(Self) -> Option<f64>| {
            let known = readings.clone().filter_map(part);
            let count = known.clone().count();
            (count > 0).then(|| known.sum::<f64>() / count as f64)
        };
        Self::new(mean(|it| it.interference), mean(|it| it.clock_mhz))
    }

    pub(super) fn is_disturbed(self) -> bool {
        self.interference
            .is_some_and(|share| share > MAX_INTERFERENCE)
    }
}

/// Why a measurement is unstable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// Other programs, or other guests of a hypervisor, took too much of the CPUs' time.
    OtherPrograms,
    /// The machine became steadily slower, as a hot CPU does.
    FallingClock,
    /// The measurements disagree for no reason that could be seen.
    Noise,
}

impl Cause {
    /// Why rounds with these counts and readings are unstable.
    pub(super) fn of(counts: &[f64], cpus: &[CpuReading]) -> Self {
        let clocks: Option<Vec<f64>> = cpus.iter().map(|cpus| cpus.clock_mhz).collect();
        if cpus.iter().any(|cpus| cpus.is_disturbed()) {
            Self::OtherPrograms
        } else if has_fallen(clocks.as_deref().unwrap_or(counts)) {
            Self::FallingClock
        } else {
            Self::Noise
        }
    }

    /// Two or three words, to follow `unstable`.
    pub fn name(self) -> &'static str {
        match self {
            Self::OtherPrograms => "other programs",
            Self::FallingClock => "falling clock",
            Self::Noise => "noise",
        }
    }

    /// What happened and what to do about it, for the user.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::OtherPrograms => {
                "Other programs or virtual machines took over 5% of the CPU. Close them and run it again."
            }
            Self::FallingClock => {
                "The machine slowed steadily, as it does when heat or a power limit lowers its clock."
            }
            Self::Noise => {
                "The measurements disagree through noise: no other program or falling clock was seen. Run it again."
            }
        }
    }
}

/// Whether every value near the end is below every one near the start, which noise rarely causes.
fn has_fallen(values: &[f64]) -> bool {
    let len = (values.len() / 3).max(3);
    if values.len() < 2 * len {
        return false;
    }
    let (early, late) = (&values[..len], &values[values.len() - len..]);
    let [early_mean, late_mean] = [early, late].map(|part| mean(part.iter().copied()));
    late_mean < early_mean * (1.0 - MIN_FALL)
        && late
            .iter()
            .all(|late| early.iter().all(|early| late < early))
}
