//! The settings that a user can change while the herd runs.

mod choices;
mod stored;

use std::time::Duration;

use horsepower_budget::Budget;
use horsepower_pool::{Settings, SlowWorker};
use horsepower_topology::{CriticalPlacement, Placement, Topology};
use serde::{Deserialize, Serialize};

pub use self::choices::{Quality, Skinning, UnknownChoice};
pub(crate) use self::stored::{TARGET_FPS, horse_counts};
use crate::format;

/// The kernel name that leaves the choice to the host.
pub(crate) const AUTO_KERNEL: &str = "auto";

/// Everything that the overlay lets a user change.
///
/// A stored field that is missing, misspelt or out of range reads as its default, and costs none of
/// the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::Stored")]
#[non_exhaustive]
pub struct Tuning {
    /// Threads that run jobs, the caller included. `None` is as many as the placement has room for.
    pub threads: Option<usize>,
    /// Where job threads run.
    pub placement: Placement,
    /// Where the main and render threads run.
    pub critical_placement: CriticalPlacement,
    /// The job size: how long a job should take.
    pub job_time_us: u32,
    /// `auto`, or a kernel's name. A stored one may be a kernel that this machine cannot run.
    pub kernel: String,
    /// Where vertices are skinned.
    pub skinning: Skinning,
    /// The frame rate that the controller holds: a positive number.
    pub target_fps: f64,
    /// A horse count that turns the controller off.
    pub fixed_count: Option<u32>,
    /// Injected slowness: one thread whose jobs all take longer.
    #[serde(serialize_with = "stored::serialize_slow_worker")]
    pub slow_worker: Option<SlowWorker>,
    /// Injected slowness: the share of jobs, 0 to 1, that take 25–35% longer.
    pub spikes: f32,
    /// Whether every horse costs the CPU its whole work, however it is drawn.
    pub full_detail: bool,
    /// The graphics preset.
    pub quality: Quality,
}

impl Default for Tuning {
    fn default() -> Self {
        let pool = Settings::with_threads(1);
        Self {
            threads: None,
            placement: pool.placement,
            critical_placement: pool.critical_placement,
            job_time_us: pool.job_time.as_micros() as u32,
            kernel: AUTO_KERNEL.to_owned(),
            skinning: Skinning::default(),
            target_fps: 30.0,
            fixed_count: None,
            slow_worker: None,
            spikes: 0.0,
            full_detail: false,
            quality: Quality::default(),
        }
    }
}

/// Lists each field once, with the words that tell of a change to it.
macro_rules! fields {
    ($($field:ident: $describe:expr),+ $(,)?) => {
        impl Tuning {
            /// Takes over the fields that differ between `before` and `after`.
            ///
            /// Call it on the remembered settings, so that they learn what the user changed in the
            /// overlay but not what a flag set for one run.
            pub fn adopt_changes(&mut self, before: &Self, after: &Self) {
                let Self { $($field),+ } = after;
                $(if *$field != before.$field {
                    self.$field.clone_from($field);
                })+
            }

            /// Each field that differs from `before`: its name, and a few words on its new value.
            pub(crate) fn changes_from(&self, before: &Self) -> Vec<(&'static str, String)> {
                let mut changes = Vec::new();
                $(if self.$field != before.$field {
                    changes.push((stringify!($field), $describe(self.$field.clone())));
                })+
                changes
            }
        }
    };
}

fields! {
    threads: |threads: Option<usize>| {
        threads.map_or("auto threads".to_owned(), |threads| format::plural(threads, "thread"))
    },
    placement: |placement| format!("{placement} placement"),
    critical_placement: |placement| format!("main on {placement}"),
    job_time_us: |us: u32| format!("{} jobs", format::time(Duration::from_micros(us.into()))),
    kernel: |kernel| format!("{kernel} kernel"),
    skinning: |skinning| format!("{skinning} skinning"),
    target_fps: |fps| format!("{} fps", format::rate(fps)),
    fixed_count: |count: Option<u32>| {
        count.map_or("controller on".to_owned(), |count| format::plural(count as usize, "horse"))
    },
    slow_worker: |slow: Option<SlowWorker>| {
        slow.map_or("no slow thread".to_owned(), |slow| format!("slow thread {slow}"))
    },
    spikes: |share: f32| format!("{:.0}% spikes", share * 100.0),
    full_detail: |is_on| format!("full detail {}", if is_on { "on" } else { "off" }),
    quality: |quality| format!("{quality} quality"),
}

impl Tuning {
    /// The threads to run on this machine.
    pub fn thread_count(&self, topology: &Topology) -> usize {
        self.threads.unwrap_or_else(|| {
            topology
                .threads_for(self.placement)
                .min(horsepower_pool::MAX_THREADS)
        })
    }

    /// The pool's part of the settings. A slow worker past the thread count is left out.
    pub fn pool_settings(&self, topology: &Topology) -> Settings {
        let threads = self.thread_count(topology);
        Settings {
            placement: self.placement,
            critical_placement: self.critical_placement,
            job_time: Duration::from_micros(self.job_time_us.into()),
            slow_worker: self.slow_worker.filter(|slow| slow.index < threads),
            spikes: self.spikes,
            ..Settings::with_threads(threads)
        }
    }

    pub(crate) fn frame_budget(&self) -> Duration {
        Budget::FrameRate(self.target_fps).time()
    }
}
