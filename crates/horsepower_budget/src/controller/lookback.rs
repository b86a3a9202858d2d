//! The time spans over which a held count is checked for error.

use std::time::Duration;

/// A held count moves on an error of this many standard errors. Every frame is another test, so
/// the usual two or three would raise false alarms all the time.
const STANDARD_ERRORS: f64 = 4.5;

/// A span of the latest frames, and the error that it tolerates.
pub(super) struct Lookback {
    pub time: Duration,
    pub frames: usize,
    /// Whether it may raise the count, as well as lower it.
    pub grows: bool,
    /// Whether a burst of slow frames is ignored. Long spans count them, as a mean frame rate does.
    pub robust: bool,
    /// The relative error that is always tolerated, since any machine's speed varies a little.
    min_tolerance: f64,
    /// The relative error that is always corrected, however noisy the machine is.
    max_tolerance: f64,
}

impl Lookback {
    /// The relative error in time to tolerate, given the relative standard error of its reading.
    pub fn tolerance(&self, standard_error: f64) -> f64 {
        (STANDARD_ERRORS * standard_error).clamp(self.min_tolerance, self.max_tolerance)
    }
}

/// Short ones catch large errors quickly; long ones resolve small errors.
pub(super) const LOOKBACKS: [Lookback; 5] = [
    Lookback {
        time: Duration::from_millis(250),
        frames: 7,
        grows: false,
        robust: true,
        min_tolerance: 0.15,
        max_tolerance: 0.6,
    },
    Lookback {
        time: Duration::from_millis(500),
        frames: 11,
        grows: true,
        robust: true,
        min_tolerance: 0.12,
        max_tolerance: 0.3,
    },
    Lookback {
        time: Duration::from_millis(1500),
        frames: 16,
        grows: true,
        robust: true,
        min_tolerance: 0.07,
        max_tolerance: 0.12,
    },
    Lookback {
        time: Duration::from_millis(3000),
        frames: 32,
        grows: true,
        robust: false,
        min_tolerance: 0.03,
        max_tolerance: 0.06,
    },
    Lookback {
        time: Duration::from_millis(8000),
        frames: 64,
        grows: true,
        robust: false,
        min_tolerance: 0.018,
        max_tolerance: 0.025,
    },
];
