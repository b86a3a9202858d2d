//! What can spoil a measurement, and how a search learns of it.

use serde::{Deserialize, Serialize};

/// A measurement is disturbed if more than this share of its CPUs' time went elsewhere.
pub const MAX_INTERFERENCE: f64 = 0.05;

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
