//! The pool's share of the settings.

use std::time::Duration;

use horsepower_pool::{MAX_THREADS, Settings};
use horsepower_topology::Topology;

use crate::definitions::Tuning;

impl Tuning {
    /// The threads to run on this machine.
    pub fn thread_count(&self, topology: &Topology) -> usize {
        self.threads
            .unwrap_or_else(|| topology.threads_for(self.placement).min(MAX_THREADS))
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
}
