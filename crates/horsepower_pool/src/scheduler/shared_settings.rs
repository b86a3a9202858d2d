//! The settings that threads read without a lock, and the delays that injected slowness adds.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::Settings;

/// How long a thread spins before it parks. This spans the gaps between a frame's batches, and is
/// about what parking and waking cost.
pub(super) const SPIN_NS: u64 = 100_000;
/// A spiked job takes at least this fraction longer.
const SMALLEST_SPIKE: f32 = 0.25;
/// Spikes are spread evenly over this width, from the smallest up.
const SPIKE_SPREAD: f32 = 0.10;

/// The fields are independent, so it is harmless to read a mix of old and new during a change.
#[derive(Default)]
pub(super) struct SharedSettings {
    job_ns: AtomicF32,
    spin_ns: AtomicU64,
    slow_thread: AtomicUsize,
    slow_factor: AtomicF32,
    spikes: AtomicF32,
}

impl SharedSettings {
    pub(super) fn set(&self, settings: &Settings, usable_cpus: usize) {
        self.job_ns.set(settings.job_time.as_nanos() as f32);
        // With too few CPUs, a spinning thread could take the CPU of the thread that it waits for.
        let oversubscribed = settings.threads > usable_cpus;
        self.spin_ns
            .store(if oversubscribed { 0 } else { SPIN_NS }, Relaxed);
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
    /// The time to add to a job that took `ns`. Each job on a thread has its own `job_number`.
    pub(super) fn delay_ns(self, ns: u64, job_number: u32) -> u64 {
        // Multiples of the golden ratio fall evenly over 0..1, with no period for a batch to match.
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let chance = (job_number.wrapping_mul(GOLDEN_RATIO) >> 8) as f32 / (1 << 24) as f32;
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

    fn shared(settings: &Settings, usable_cpus: usize) -> SharedSettings {
        let shared = SharedSettings::default();
        shared.set(settings, usable_cpus);
        shared
    }

    #[test]
    fn only_the_slow_worker_is_delayed() {
        let mut settings = Settings::with_threads(2);
        settings.slow_worker = Some(SlowWorker {
            index: 1,
            factor: 1.5,
        });
        let shared = shared(&settings, 2);
        assert!(shared.slowness(0).is_none());
        assert_eq!(shared.slowness(1).unwrap().delay_ns(JOB_NS, 7), JOB_NS / 2);
    }

    #[test]
    fn the_given_share_of_jobs_takes_25_to_35_percent_longer() {
        for (spikes, expected) in [(0.01, 100), (0.3, 3_000), (1.0, 10_000)] {
            let settings = Settings {
                spikes,
                ..Settings::with_threads(1)
            };
            let slowness = shared(&settings, 1).slowness(0).unwrap();
            let delays = (0..10_000).map(|job| slowness.delay_ns(JOB_NS, job));
            let spiked: Vec<u64> = delays.filter(|&ns| ns > 0).collect();
            assert!(spiked.len().abs_diff(expected) <= 5, "{}", spiked.len());
            assert!((24_990..25_500).contains(spiked.iter().min().unwrap()));
            assert!((34_500..35_010).contains(spiked.iter().max().unwrap()));
        }
    }

    #[test]
    fn threads_that_outnumber_the_cpus_do_not_spin() {
        assert_eq!(shared(&Settings::with_threads(2), 2).spin_ns(), SPIN_NS);
        assert_eq!(shared(&Settings::with_threads(3), 2).spin_ns(), 0);
    }
}
