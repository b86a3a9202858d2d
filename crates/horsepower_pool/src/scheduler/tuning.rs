//! The settings that jobs and waits read, without a lock, and the slowness that they inject.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::Settings;

/// How long a thread spins before it parks: long enough to bridge the gaps between one frame's
/// batches, and of the order of what parking and waking cost.
const SPIN_NS: u64 = 100_000;
/// A spiked job takes this much longer at least.
const SMALLEST_SPIKE: f32 = 0.25;
/// Spikes are spread evenly over this width, from the smallest up.
const SPIKE_SPREAD: f32 = 0.10;

/// Each field stands alone, so a batch that reads them during a change may see any mix.
#[derive(Default)]
pub(super) struct Tuning {
    job_ns: AtomicF32,
    spin_ns: AtomicU64,
    slow_thread: AtomicUsize,
    slow_factor: AtomicF32,
    spikes: AtomicF32,
}

impl Tuning {
    pub(super) fn set(&self, settings: &Settings, usable_cpus: usize) {
        self.job_ns.set(settings.job_time.as_nanos() as f32);
        // With too few CPUs, a spinner would keep one from the very thread that it waits for.
        let crowded = settings.threads > usable_cpus;
        self.spin_ns
            .store(if crowded { 0 } else { SPIN_NS }, Relaxed);
        let slow = settings.slow_worker;
        self.slow_thread
            .store(slow.map_or(0, |slow| slow.index), Relaxed);
        self.slow_factor.set(slow.map_or(1.0, |slow| slow.factor));
        self.spikes.set(settings.spikes);
    }

    pub(super) fn job_ns(&self) -> f32 {
        self.job_ns.get()
    }

    pub(super) fn spin_ns(&self) -> u64 {
        self.spin_ns.load(Relaxed)
    }

    /// The slowness to inject into one thread's jobs, if any.
    pub(super) fn slowness(&self, thread: usize) -> Option<Slowness> {
        let is_slow = self.slow_thread.load(Relaxed) == thread;
        let factor = if is_slow { self.slow_factor.get() } else { 1.0 };
        let spikes = self.spikes.get();
        (factor > 1.0 || spikes > 0.0).then_some(Slowness { factor, spikes })
    }
}

/// Makes jobs take longer, as a slow core or an interruption would.
#[derive(Clone, Copy)]
pub(super) struct Slowness {
    factor: f32,
    spikes: f32,
}

impl Slowness {
    /// The time to add to a job that took `ns`. `draw` is a number that no other job had.
    pub(super) fn delay_ns(self, ns: u64, draw: u32) -> u64 {
        // Multiples of the golden ratio fall evenly over 0..1, with no period for a batch to match.
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let chance = (draw.wrapping_mul(GOLDEN_RATIO) >> 8) as f32 / (1 << 24) as f32;
        let spike = if chance < self.spikes {
            SMALLEST_SPIKE + SPIKE_SPREAD * chance / self.spikes
        } else {
            0.0
        };
        (ns as f32 * (self.factor * (1.0 + spike) - 1.0)) as u64
    }
}

#[derive(Default)]
struct AtomicF32(AtomicU32);

impl AtomicF32 {
    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SlowWorker;

    const JOB_NS: u64 = 100_000;

    fn tuning(settings: &Settings, usable_cpus: usize) -> Tuning {
        let tuning = Tuning::default();
        tuning.set(settings, usable_cpus);
        tuning
    }

    #[test]
    fn only_the_slow_worker_is_delayed() {
        let mut settings = Settings::with_threads(2);
        settings.slow_worker = Some(SlowWorker {
            index: 1,
            factor: 1.5,
        });
        let tuning = tuning(&settings, 2);
        assert!(tuning.slowness(0).is_none());
        assert_eq!(tuning.slowness(1).unwrap().delay_ns(JOB_NS, 7), JOB_NS / 2);
    }

    #[test]
    fn the_given_share_of_jobs_takes_25_to_35_percent_longer() {
        for (spikes, expected) in [(0.01, 100), (0.3, 3_000), (1.0, 10_000)] {
            let settings = Settings {
                spikes,
                ..Settings::with_threads(1)
            };
            let slowness = tuning(&settings, 1).slowness(0).unwrap();
            let delays = (0..10_000).map(|draw| slowness.delay_ns(JOB_NS, draw));
            let spiked: Vec<u64> = delays.filter(|&ns| ns > 0).collect();
            assert!(spiked.len().abs_diff(expected) <= 5, "{}", spiked.len());
            assert!((24_990..25_500).contains(spiked.iter().min().unwrap()));
            assert!((34_500..35_010).contains(spiked.iter().max().unwrap()));
        }
    }

    #[test]
    fn threads_that_outnumber_the_cpus_do_not_spin() {
        assert_eq!(tuning(&Settings::with_threads(2), 2).spin_ns(), SPIN_NS);
        assert_eq!(tuning(&Settings::with_threads(3), 2).spin_ns(), 0);
    }
}
