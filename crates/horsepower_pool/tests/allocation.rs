//! A steady frame allocates nothing, on any thread.
//!
//! It has no test harness, whose own threads would be counted too.

use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use horsepower_pool::{Chunked, PerThread, Pool, Settings, Stage};
use horsepower_profile::CountingAllocator;
use horsepower_topology::Topology;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const THREADS: usize = 3;

fn main() {
    let settings = Settings {
        spikes: 0.5,
        ..Settings::with_threads(THREADS)
    };
    let pool = Pool::new(Topology::detect(), settings.clone()).unwrap();
    let stages = ["loop", "scope", "nested"].map(Stage::new);
    let scratch = PerThread::new(|| vec![0_u8; 64]);
    scratch.reserve(THREADS);
    let (mut values, mut rows) = (vec![0_u32; 10_000], vec![0_u8; 40_000]);
    let (mut stats, every_thread) = (Vec::new(), Barrier::new(THREADS));

    let mut frame = || {
        pool.apply(settings.clone()).unwrap();
        pool.place_main_thread();
        let data = (&mut values, Chunked::new(&mut rows, 4));
        pool.for_each_mut(&stages[0], data, |_, (values, rows)| {
            scratch.with(|scratch| rows.fill(scratch[0]));
            values.iter_mut().for_each(|value| *value += 1);
        });
        pool.scope(|scope| {
            for _ in 0..THREADS {
                scope.spawn(&stages[1], || {
                    every_thread.wait();
                    pool.for_each(&stages[2], 100, |_| {});
                });
            }
        });
        pool.thread_stats(&mut stats);
        pool.parallel_time();
        assert!(pool.refusals().is_empty());
        // Long enough for the workers to park.
        thread::sleep(Duration::from_micros(500));
    };

    frame();
    let before = CountingAllocator::total();
    assert!(before > 0, "allocations are being counted");
    (0..100).for_each(|_| frame());
    assert_eq!(CountingAllocator::total() - before, 0);
    assert!(values.iter().all(|&value| value == 101));
}
