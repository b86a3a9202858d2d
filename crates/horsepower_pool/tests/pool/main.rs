//! The pool as its users see it. No test depends on how fast the machine is.

mod background;
mod loops;
#[cfg(target_os = "linux")]
mod memory_limit;
mod panics;
#[cfg(target_os = "linux")]
mod placement;
#[cfg(windows)]
mod priorities;
mod scopes;
mod settings;
mod stats;
mod stress;

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use horsepower_pool::{Pool, Settings, Stage};
use horsepower_topology::Topology;

/// Far longer than any wait on a loaded machine, so that only a hang reaches it.
const TIMEOUT: Duration = Duration::from_secs(60);

fn pool(threads: usize) -> Pool {
    Pool::new(Topology::detect(), Settings::with_threads(threads)).unwrap()
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < TIMEOUT, "it never happened");
        thread::sleep(Duration::from_micros(200));
    }
}

/// Runs `job` once on each of the pool's threads, by holding each until all have come.
fn on_every_thread(pool: &Pool, stage: &Stage, job: impl Fn() + Sync) {
    let (threads, arrived) = (pool.threads(), AtomicUsize::new(0));
    pool.scope(|scope| {
        for _ in 0..threads {
            scope.spawn(stage, || {
                arrived.fetch_add(1, SeqCst);
                wait_until(|| arrived.load(SeqCst) == threads);
                job();
            });
        }
    });
}

/// Checks that a loop covers each of `count` items once.
#[track_caller]
fn assert_loop_works(pool: &Pool, count: usize) {
    let mut runs = vec![0_u8; count];
    pool.for_each_mut(&Stage::new("count"), &mut runs, |_, runs| {
        runs.iter_mut().for_each(|run| *run += 1);
    });
    assert!(runs.iter().all(|&run| run == 1));
}
