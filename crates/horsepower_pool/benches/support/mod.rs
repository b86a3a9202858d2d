//! Work of a known length, and summaries of timings.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use horsepower_pool::Stage;

thread_local! {
    /// How many times as long work takes on this thread. It slows the threads of other libraries.
    pub static SLOWDOWN: Cell<f64> = const { Cell::new(1.0) };
}

/// A fixed amount of arithmetic, which takes longer on a slower core, as a timed wait would not.
#[derive(Clone, Copy)]
pub struct Work {
    steps: f64,
}

impl Work {
    /// Work that takes this long at best on the core that first asks.
    pub fn micros(micros: f64) -> Self {
        static STEPS_PER_MICRO: LazyLock<f64> = LazyLock::new(|| {
            let sample = Work { steps: 200_000.0 };
            let best = (0..100).map(|_| time(|| sample.run())).min().unwrap();
            sample.steps / (best.as_secs_f64() * 1e6)
        });
        Self {
            steps: micros * *STEPS_PER_MICRO,
        }
    }

    #[inline(never)]
    pub fn run(self) {
        let mut state = black_box(1_u64);
        for _ in 0..(self.steps * SLOWDOWN.get()) as u64 {
            state = (state ^ state >> 7).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        black_box(state);
    }
}

/// The items of one batch.
pub struct Batch {
    pub stage: Stage,
    pub items: Vec<Work>,
}

impl Batch {
    pub fn new(count: usize, micros_of_item: impl Fn(usize) -> f64) -> Self {
        Self {
            stage: Stage::new("bench"),
            items: (0..count).map(micros_of_item).map(Work::micros).collect(),
        }
    }

    /// The three batches of a crowd's frame, `millis` of work in all: a cheap one, a medium one,
    /// and an expensive one whose items differ threefold.
    pub fn frame(millis: f64) -> [Self; 3] {
        let count = (millis * 100.0) as usize;
        [
            Self::new(count, |_| 0.3),
            Self::new(count, |_| 1.7),
            Self::new(count, |item| 4.0 + 8.0 * item as f64 / count as f64),
        ]
    }
}

pub fn run_all(items: &[Work]) {
    items.iter().for_each(|work| work.run());
}

pub fn time(call: impl FnOnce()) -> Duration {
    let started = Instant::now();
    call();
    started.elapsed()
}

/// The value, in microseconds, that `share` of the samples do not exceed.
pub fn percentile_micros(samples: &mut [Duration], share: f64) -> f64 {
    let rank = (samples.len() as f64 * share).ceil() as usize;
    samples.select_nth_unstable(rank.max(1) - 1).1.as_secs_f64() * 1e6
}
