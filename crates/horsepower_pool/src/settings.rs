//! A pool's settings, and their limits.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use horsepower_topology::{CriticalPlacement, Placement, Topology};

/// The most threads that a pool runs, the caller included.
pub const MAX_THREADS: usize = 1024;

/// A job should take under 2% of a frame. Aiming at a quarter of that leaves room for slow cores and
/// wrong guesses.
const JOB_TIMES_PER_FRAME: u32 = 200;
/// A frame at 30 fps.
const DEFAULT_FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// Timing a shorter job would cost more than the job. A longer one does not belong in a frame.
const JOB_TIMES: RangeInclusive<Duration> = Duration::from_micros(1)..=Duration::from_secs(1);
/// A larger factor would look like a hang.
const SLOW_FACTORS: RangeInclusive<f32> = 1.0..=100.0;

/// The settings of a [`Pool`](crate::Pool). Every field can change while it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Threads that run jobs, the caller included: 1 to [`MAX_THREADS`].
    pub threads: usize,
    /// The CPUs that job threads may use.
    pub placement: Placement,
    /// The CPUs that the main and render threads may use.
    pub critical_placement: CriticalPlacement,
    /// The target length of a loop's jobs: 1 µs to 1 s. See [`Self::job_time_for`].
    pub job_time: Duration,
    /// Injected slowness: one thread whose jobs all take longer.
    pub slow_worker: Option<SlowWorker>,
    /// Injected slowness: the share of jobs, 0 to 1, that take 25–35% longer.
    pub spikes: f32,
}

impl Settings {
    /// `threads` floating threads, jobs that suit 30 fps, and no injected slowness.
    pub fn with_threads(threads: usize) -> Self {
        Self {
            threads,
            placement: Placement::default(),
            critical_placement: CriticalPlacement::default(),
            job_time: Self::job_time_for(DEFAULT_FRAME_TIME),
            slow_worker: None,
            spikes: 0.0,
        }
    }

    /// As [`Self::with_threads`], with the thread count that suits `topology`.
    pub fn for_topology(topology: &Topology) -> Self {
        Self::with_threads(topology.default_threads().clamp(1, MAX_THREADS))
    }

    /// The [`job_time`](Self::job_time) that keeps jobs under 2% of a frame of this length.
    pub fn job_time_for(frame_time: Duration) -> Duration {
        (frame_time / JOB_TIMES_PER_FRAME).clamp(*JOB_TIMES.start(), *JOB_TIMES.end())
    }

    /// Checks every field against its limits.
    pub fn validate(&self) -> Result<(), SettingsError> {
        ThreadCount::new(self.threads)?;
        SpikeShare::new(self.spikes)?;
        if !JOB_TIMES.contains(&self.job_time) {
            return Err(SettingsError::JobTime(self.job_time));
        }
        match self.slow_worker {
            Some(SlowWorker { index, .. }) if index >= self.threads => {
                let threads = self.threads;
                Err(SettingsError::SlowWorkerIndex { index, threads })
            }
            Some(slow) => slow.check_factor(),
            None => Ok(()),
        }
    }
}

/// A valid value for [`Settings::threads`], for parsing a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ThreadCount(usize);

impl ThreadCount {
    /// Accepts 1 to [`MAX_THREADS`].
    pub fn new(threads: usize) -> Result<Self, SettingsError> {
        if (1..=MAX_THREADS).contains(&threads) {
            Ok(Self(threads))
        } else {
            Err(SettingsError::Threads(threads))
        }
    }

    /// The count.
    pub const fn get(self) -> usize {
        self.0
    }
}

impl FromStr for ThreadCount {
    type Err = SettingsError;

    fn from_str(text: &str) -> Result<Self, SettingsError> {
        let not_a_count = |_| SettingsError::ThreadsSyntax(text.to_owned());
        Self::new(text.trim().parse().map_err(not_a_count)?)
    }
}

impl fmt::Display for ThreadCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A valid value for [`Settings::spikes`], for parsing a flag. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct SpikeShare(f32);

impl SpikeShare {
    /// Accepts 0 to 1.
    pub fn new(share: f32) -> Result<Self, SettingsError> {
        if (0.0..=1.0).contains(&share) {
            Ok(Self(share))
        } else {
            Err(SettingsError::Spikes(share))
        }
    }

    /// The share.
    pub const fn get(self) -> f32 {
        self.0
    }
}

impl FromStr for SpikeShare {
    type Err = SettingsError;

    fn from_str(text: &str) -> Result<Self, SettingsError> {
        let not_a_share = |_| SettingsError::SpikesSyntax(text.to_owned());
        Self::new(text.trim().parse().map_err(not_a_share)?)
    }
}

impl fmt::Display for SpikeShare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A thread that is made to act like a slower core. Written `INDEX:FACTOR`, such as `1:1.5`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlowWorker {
    /// The thread; 0 is the caller.
    pub index: usize,
    /// How many times as long its jobs take: 1 to 100.
    pub factor: f32,
}

impl SlowWorker {
    fn check_factor(self) -> Result<(), SettingsError> {
        if SLOW_FACTORS.contains(&self.factor) {
            Ok(())
        } else {
            Err(SettingsError::SlowWorkerFactor(self.factor))
        }
    }
}

impl FromStr for SlowWorker {
    type Err = SettingsError;

    fn from_str(text: &str) -> Result<Self, SettingsError> {
        let parse = || {
            let (index, factor) = text.split_once(':')?;
            Some(Self {
                index: index.trim().parse().ok()?,
                factor: factor.trim().parse().ok()?,
            })
        };
        let slow = parse().ok_or_else(|| SettingsError::SlowWorkerSyntax(text.to_owned()))?;
        slow.check_factor().map(|()| slow)
    }
}

impl fmt::Display for SlowWorker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.index, self.factor)
    }
}

/// Why settings were rejected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// See [`Settings::threads`].
    #[error("the thread count must be from 1 to {MAX_THREADS}, not {0}")]
    Threads(usize),
    /// See [`Settings::job_time`].
    #[error("the job time must be from {min:?} to {max:?}, not {0:?}", min = JOB_TIMES.start(), max = JOB_TIMES.end())]
    JobTime(Duration),
    /// See [`Settings::spikes`].
    #[error("the share of spiked jobs must be from 0 to 1, not {0}")]
    Spikes(f32),
    /// The slow worker is not one of the pool's threads.
    #[error("the slow worker's index must be below the thread count, {threads}, not {index}")]
    SlowWorkerIndex {
        /// The index that was asked for.
        index: usize,
        /// The thread count that was asked for.
        threads: usize,
    },
    /// See [`SlowWorker::factor`].
    #[error("the slow worker's factor must be from {min} to {max}, not {0}", min = SLOW_FACTORS.start(), max = SLOW_FACTORS.end())]
    SlowWorkerFactor(f32),
    /// The text is not a [`ThreadCount`].
    #[error("the thread count must be a whole number from 1 to {MAX_THREADS}, not {0:?}")]
    ThreadsSyntax(String),
    /// The text is not a [`SpikeShare`].
    #[error("the share of spiked jobs must be a number from 0 to 1, such as 0.1, not {0:?}")]
    SpikesSyntax(String),
    /// The text is not a [`SlowWorker`].
    #[error("a slow worker is written INDEX:FACTOR, such as 1:1.5, not {0:?}")]
    SlowWorkerSyntax(String),
    /// There is no memory for this many threads, or the OS refused to start one.
    #[error("could not start {threads} threads: {reason}")]
    #[non_exhaustive]
    ThreadStart {
        /// The thread count that was asked for.
        threads: usize,
        /// The cause, as part of a sentence.
        reason: String,
    },
}
