//! What the host measures.

use std::time::Duration;

use horsepower_budget::{Frame, Limit, Shortfall};
use horsepower_pool::{Pool, ThreadStats};
use horsepower_topology::{CpuId, Topology};

use crate::Quality;

/// The measurements of the latest frame. Keep one and overwrite its fields, which allocates nothing.
///
/// The overlay does its own averaging, and takes the sum of `frame.total` for its clock.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Readings {
    /// The horse count and the times, as the controller is given them.
    pub frame: Frame,
    /// What limits the count.
    pub limit: Limit,
    /// Why the target is out of reach, if it is.
    pub shortfall: Option<Shortfall>,

    /// The horses that were drawn, after culling.
    pub drawn: u32,
    /// The triangles that those took.
    pub triangles: u64,
    /// The draw calls that those took.
    pub draw_calls: u32,
    /// The bytes that the frame sent to the GPU.
    pub upload_bytes: u64,
    /// The main memory that one more horse takes, without fixed buffers or spare capacity.
    pub bytes_per_horse: u64,
    /// Allocations since the program began, as from
    /// [`CountingAllocator::total`](horsepower_profile::CountingAllocator::total). Zero if unknown.
    pub allocations_so_far: u64,
    /// The part of those made by the crowd's own systems, if that is known.
    pub crowd_allocations_so_far: Option<u64>,
    /// The latest returns to the main thread, oldest first.
    pub hops: Vec<Hop>,

    /// The names of the kernels that this machine can run, without `auto`.
    pub kernels: Vec<&'static str>,
    /// The name of the kernel that is running.
    pub kernel: &'static str,
    /// The quality in force, which tells what [`Quality::Auto`] chose.
    pub quality: Quality,
    /// What has been lowered from that quality to spare the GPU, as a list. Empty if nothing has.
    pub lowered: String,
    /// The hour that the day has drifted to, if the host lets it drift.
    pub hour: Option<f32>,
    /// The machine.
    pub topology: Topology,

    /// The names of the kinds of work that the threads do. Filled by [`read_pool`](Self::read_pool).
    pub stages: Vec<&'static str>,
    /// The job threads, the caller first. Filled by [`read_pool`](Self::read_pool).
    pub threads: Vec<ThreadTotals>,
    /// Requests that the OS refused, a sentence each. Filled by [`read_pool`](Self::read_pool).
    pub refusals: Vec<String>,

    snapshots: Vec<ThreadStats>,
}

impl Readings {
    /// Nothing measured yet.
    pub fn new(topology: Topology) -> Self {
        Self {
            frame: Frame::default(),
            limit: Limit::default(),
            shortfall: None,
            drawn: 0,
            triangles: 0,
            draw_calls: 0,
            upload_bytes: 0,
            bytes_per_horse: 0,
            allocations_so_far: 0,
            crowd_allocations_so_far: None,
            hops: Vec::new(),
            kernels: Vec::new(),
            kernel: "",
            quality: Quality::Auto,
            lowered: String::new(),
            hour: None,
            topology,
            stages: Vec::new(),
            threads: Vec::new(),
            refusals: Vec::new(),
            snapshots: Vec::new(),
        }
    }

    /// The most horses that the adapter's buffers hold, if there are that many.
    pub(crate) fn reached_cap(&self) -> Option<u32> {
        self.frame.cap.filter(|&cap| self.frame.count >= cap)
    }

    /// Takes the threads, stages and refusals from a pool. It allocates only for a new thread, a
    /// new stage or a refusal.
    pub fn read_pool(&mut self, pool: &Pool) {
        self.refusals = pool.refusals();
        pool.thread_stats(&mut self.snapshots);
        self.threads
            .resize_with(self.snapshots.len(), ThreadTotals::default);
        for (thread, stats) in self.threads.iter_mut().zip(&self.snapshots) {
            thread.cpu = stats.cpu;
            thread.busy = stats.busy;
            thread.spinning = stats.spinning;
            thread.parked = stats.parked;
            thread.jobs = stats.jobs;
            thread.steals = stats.steals;
            for (name, busy) in stats.stages() {
                let known = self.stages.iter().position(|&known| known == name);
                let index = known.unwrap_or_else(|| {
                    self.stages.push(name);
                    self.stages.len() - 1
                });
                thread.stages.resize(self.stages.len(), Duration::ZERO);
                thread.stages[index] = busy;
            }
        }
    }
}

/// What one job thread has done since it started.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThreadTotals {
    /// The logical CPU that it was last seen on, where the OS tells.
    pub cpu: Option<CpuId>,
    /// Time in jobs.
    pub busy: Duration,
    /// Time waiting on a CPU.
    pub spinning: Duration,
    /// Time asleep.
    pub parked: Duration,
    /// Jobs run.
    pub jobs: u64,
    /// Jobs taken from another thread.
    pub steals: u64,
    /// Busy time for each of [`Readings::stages`]. Those left off the end count as zero.
    pub stages: Vec<Duration>,
}

/// One return of background work to the main thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    /// The task's name.
    pub name: &'static str,
    /// From the end of the background work until the main thread took up its result.
    pub delay: Duration,
    /// How many frames ended in that time.
    pub frames: u32,
}
