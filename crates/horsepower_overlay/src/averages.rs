//! Averages the readings over half a second, so that the numbers can be read.

use std::collections::VecDeque;
use std::time::Duration;

use horsepower_topology::{CpuId, Topology};

use crate::core_kind::CoreKind;
use crate::{Readings, ThreadTotals};

/// Slow enough to read, and quick enough to follow a slider.
const REFRESH_PERIOD: Duration = Duration::from_millis(500);

/// The 1% high is taken over as many frames as the profiler keeps.
const PERCENTILE_FRAMES: usize = 300;

/// Means per frame over the last refresh period.
#[derive(Default)]
pub(crate) struct Averages {
    /// The overlay's clock: the sum of all frame times.
    pub(crate) now: Duration,
    pub(crate) refreshes: u64,
    pub(crate) frame: FrameCosts,
    /// The time that one frame in a hundred reaches.
    pub(crate) one_percent_high: Duration,
    pub(crate) threads: Vec<ThreadLoad>,
    /// The indices of `threads`, with those on the fastest kind of core first.
    pub(crate) by_kind: Vec<usize>,
    /// The longest that any thread works in a frame.
    pub(crate) busiest: Duration,

    period: Period,
    recent_times: VecDeque<Duration>,
    /// Reused, so that finding the 1% high allocates nothing.
    scratch_times: Vec<Duration>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct FrameCosts {
    pub(crate) total: Duration,
    pub(crate) crowd: Duration,
    pub(crate) spawning: Duration,
    pub(crate) render_wait: Duration,
    pub(crate) upload: Duration,
    pub(crate) upload_bytes: u64,
    pub(crate) allocations: f64,
    pub(crate) crowd_allocations: f64,
}

/// What one thread does in a frame.
#[derive(Default)]
pub(crate) struct ThreadLoad {
    /// The kind of core that it was on in most frames.
    pub(crate) kind: CoreKind,
    /// The last CPU of that kind that it was on.
    pub(crate) cpu: Option<CpuId>,
    pub(crate) busy: Duration,
    pub(crate) spinning: Duration,
    pub(crate) parked: Duration,
    pub(crate) jobs: f64,
    pub(crate) steals: f64,
    /// By index in [`Readings::stages`].
    pub(crate) stages: Vec<Duration>,
    vote: KindVote,
}

/// Finds the kind of core that has the majority of frames, by Boyer and Moore's vote.
#[derive(Default)]
struct KindVote {
    kind: CoreKind,
    cpu: Option<CpuId>,
    lead: u32,
}

impl KindVote {
    fn add(&mut self, cpu: Option<CpuId>, topology: &Topology) {
        let kind = CoreKind::of(cpu, topology);
        if self.lead == 0 || self.kind == kind {
            (self.kind, self.cpu) = (kind, cpu);
            self.lead += 1;
        } else {
            self.lead -= 1;
        }
    }
}

/// What has been gathered since the last refresh.
#[derive(Default)]
struct Period {
    frames: u32,
    sums: FrameCosts,
    /// The program's and the crowd's, as of the frame before.
    allocations_so_far: Option<[u64; 2]>,
    threads_at_start: Vec<ThreadTotals>,
    /// Fewer than `frames` if the pool was resized.
    thread_frames: u32,
}

impl Averages {
    pub(crate) fn observe(&mut self, readings: &Readings) {
        self.now += readings.frame.total;
        if self.recent_times.len() == PERCENTILE_FRAMES {
            self.recent_times.pop_front();
        }
        self.recent_times.push_back(readings.frame.total);
        self.period.add(readings);
        self.threads
            .resize_with(readings.threads.len(), ThreadLoad::default);
        let mut has_moved = self.by_kind.len() != self.threads.len();
        for (load, thread) in self.threads.iter_mut().zip(&readings.threads) {
            load.vote.add(thread.cpu, &readings.topology);
            // A new thread joins its group at once.
            if load.kind == CoreKind::Unknown {
                load.take_vote();
                has_moved |= load.kind != CoreKind::Unknown;
            }
        }
        if self.period.sums.total >= REFRESH_PERIOD || self.frame.total.is_zero() {
            self.refresh(readings);
            has_moved = true;
        }
        if has_moved {
            self.compare_threads();
        }
    }

    /// The share of a mean frame that `time` is.
    pub(crate) fn share_of_frame(&self, time: Duration) -> f32 {
        time.div_duration_f32(self.frame.total.max(Duration::from_nanos(1)))
    }

    /// The share of the busiest thread's work that `time` is.
    pub(crate) fn share_of_busiest(&self, time: Duration) -> f32 {
        time.div_duration_f32(self.busiest.max(Duration::from_nanos(1)))
    }

    /// The time that the mean thread spends in a stage.
    pub(crate) fn stage_time(&self, stage: usize) -> Duration {
        let times = self
            .threads
            .iter()
            .filter_map(|thread| thread.stages.get(stage));
        times.sum::<Duration>() / self.threads.len().max(1) as u32
    }

    fn compare_threads(&mut self) {
        let times = self.threads.iter().map(|thread| thread.busy);
        self.busiest = times.max().unwrap_or_default();
        self.by_kind.clear();
        self.by_kind.extend(0..self.threads.len());
        self.by_kind
            .sort_unstable_by_key(|&index| (self.threads[index].kind, index));
    }

    fn refresh(&mut self, readings: &Readings) {
        let period = &mut self.period;
        self.refreshes += 1;
        self.frame =
            std::mem::take(&mut period.sums).divided_by(std::mem::take(&mut period.frames));
        if period.thread_frames > 0 {
            let totals = period.threads_at_start.iter().zip(&readings.threads);
            for (load, (start, end)) in self.threads.iter_mut().zip(totals) {
                load.measure(start, end, period.thread_frames);
            }
            period.restart_threads(readings);
        }

        self.scratch_times.clear();
        self.scratch_times.extend(&self.recent_times);
        let rank = self.scratch_times.len() - self.scratch_times.len().div_ceil(100);
        self.one_percent_high = *self.scratch_times.select_nth_unstable(rank).1;
    }
}

impl Period {
    fn add(&mut self, readings: &Readings) {
        let (frame, sums) = (&readings.frame, &mut self.sums);
        self.frames += 1;
        sums.total += frame.total;
        sums.crowd += frame.crowd;
        sums.spawning += frame.spawning;
        sums.render_wait += frame.render_wait;
        sums.upload += frame.upload;
        sums.upload_bytes += readings.upload_bytes;

        let so_far = [
            readings.allocations_so_far,
            readings.crowd_allocations_so_far.unwrap_or(0),
        ];
        let before = self.allocations_so_far.replace(so_far).unwrap_or(so_far);
        sums.allocations += so_far[0].saturating_sub(before[0]) as f64;
        sums.crowd_allocations += so_far[1].saturating_sub(before[1]) as f64;

        // A thread that rejoins the pool still has its old totals, so a resize starts a new period.
        if self.threads_at_start.len() == readings.threads.len() {
            self.thread_frames += 1;
        } else {
            self.restart_threads(readings);
        }
    }

    fn restart_threads(&mut self, readings: &Readings) {
        self.thread_frames = 0;
        self.threads_at_start
            .resize_with(readings.threads.len(), ThreadTotals::default);
        for (start, thread) in self.threads_at_start.iter_mut().zip(&readings.threads) {
            let mut stages = std::mem::take(&mut start.stages);
            stages.clone_from(&thread.stages);
            *start = ThreadTotals { stages, ..*thread };
        }
    }
}

impl FrameCosts {
    fn divided_by(self, frames: u32) -> Self {
        Self {
            total: self.total / frames,
            crowd: self.crowd / frames,
            spawning: self.spawning / frames,
            render_wait: self.render_wait / frames,
            upload: self.upload / frames,
            upload_bytes: self.upload_bytes / u64::from(frames),
            allocations: self.allocations / f64::from(frames),
            crowd_allocations: self.crowd_allocations / f64::from(frames),
        }
    }

    pub(crate) fn fps(&self) -> f64 {
        if self.total.is_zero() {
            0.0
        } else {
            self.total.as_secs_f64().recip()
        }
    }
}

impl ThreadLoad {
    fn take_vote(&mut self) {
        (self.kind, self.cpu) = (self.vote.kind, self.vote.cpu);
        self.vote.lead = 0;
    }

    fn measure(&mut self, start: &ThreadTotals, end: &ThreadTotals, frames: u32) {
        let time = |start: Duration, end: Duration| end.saturating_sub(start) / frames;
        let rate = |start: u64, end: u64| end.saturating_sub(start) as f64 / f64::from(frames);
        self.take_vote();
        self.busy = time(start.busy, end.busy);
        self.spinning = time(start.spinning, end.spinning);
        self.parked = time(start.parked, end.parked);
        self.jobs = rate(start.jobs, end.jobs);
        self.steals = rate(start.steals, end.steals);
        let stages_at_start = start
            .stages
            .iter()
            .copied()
            .chain(std::iter::repeat(Duration::ZERO));
        self.stages.clear();
        self.stages.extend(
            stages_at_start
                .zip(&end.stages)
                .map(|(start, &end)| time(start, end)),
        );
    }
}
