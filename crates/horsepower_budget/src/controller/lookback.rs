//! The stretches of frames in which a held count is tested.

use std::time::Duration;

/// A held count moves on an error of this many standard errors. Every frame is another test, so
/// the usual two or three would raise false alarms all the time.
const STANDARD_ERRORS: f64 = 4.5;

/// A stretch of the latest frames.
pub(super) struct Lookback {
    pub time: Duration,
    pub frames: usize,
    /// Whether it may show room to grow, as well as a need to shed.
    pub grows: bool,
    /// Whether a burst of slow frames is ignored. Over long stretches they count, as in the mean.
    pub robust: bool,
    /// The relative error that is let pass however quiet the machine: speed wanders.
    least_tolerance: f64,
    /// The relative error that is acted on however noisy the machine: the rate must hold.
    most_tolerance: f64,
}

impl Lookback {
    /// The relative error in time to let pass, given the relative standard error of its reading.
    pub fn tolerance(&self, standard_error: f64) -> f64 {
        (STANDARD_ERRORS * standard_error).clamp(self.least_tolerance, self.most_tolerance)
    }
}

/// Short ones catch large errors quickly; long ones resolve small errors.
pub(super) const LOOKBACKS: [Lookback; 5] = [
    Lookback {
        time: Duration::from_millis(250),
        frames: 7,
        grows: false,
        robust: true,
        least_tolerance: 0.15,
        most_tolerance: 0.6,
    },
    Lookback {
        time: Duration::from_millis(500),
        frames: 11,
        grows: true,
        robust: true,
        least_tolerance: 0.12,
        most_tolerance: 0.3,
    },
    Lookback {
        time: Duration::from_millis(1500),
        frames: 16,
        grows: true,
        robust: true,
        least_tolerance: 0.07,
        most_tolerance: 0.12,
    },
    Lookback {
        time: Duration::from_millis(3000),
        frames: 32,
        grows: true,
        robust: false,
        least_tolerance: 0.03,
        most_tolerance: 0.06,
    },
    Lookback {
        time: Duration::from_millis(8000),
        frames: 64,
        grows: true,
        robust: false,
        least_tolerance: 0.018,
        most_tolerance: 0.025,
    },
];
