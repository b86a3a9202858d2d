//! Models of the steal, sleep/wake and resize protocols, run on the pool itself.
//!
//! ```sh
//! RUSTFLAGS="--cfg loom" cargo test --release -p horsepower_pool --test loom
//! ```
//!
//! Loom reports a deadlock for a lost wake-up, and a causality violation for an item that two
//! threads touch without an ordering between them.
#![cfg(loom)]

use std::collections::HashSet;
use std::sync::Arc;

use horsepower_pool::{Pool, Settings, Stage};
use horsepower_topology::Topology;
use loom::cell::Cell;
use loom::sync::{Condvar, Mutex};
use loom::thread;

/// Explores every schedule with at most `preemptions` forced switches, or `LOOM_MAX_PREEMPTIONS`.
fn explore(preemptions: usize, scenario: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.max_branches = 10_000;
    builder.check(scenario);
}

/// Explores `scenario` alone. The schedules of a pool's start and end would multiply with its own,
/// so they have a model to themselves.
fn model(threads: usize, preemptions: usize, scenario: fn(&Arc<Pool>)) {
    explore(preemptions, move || {
        loom::stop_exploring();
        let pool = Arc::new(start(threads));
        loom::explore();
        scenario(&pool);
        loom::skip_branch();
    });
}

fn start(threads: usize) -> Pool {
    Pool::new(Topology::uniform(3), Settings::with_threads(threads)).unwrap()
}

fn resize(pool: &Pool, threads: usize) {
    pool.apply(Settings::with_threads(threads)).unwrap();
}

/// Runs a loop, and checks that each item ran once and that the caller may read the result.
fn count_each_item(pool: &Pool, items: usize) {
    let mut runs: Vec<Cell<u32>> = (0..items).map(|_| Cell::new(0)).collect();
    pool.for_each_mut(&Stage::new("count"), &mut runs, |_, runs| {
        runs.iter().for_each(|run| run.set(run.get() + 1));
    });
    assert!(runs.iter().all(|run| run.get() == 1));
}

/// Blocks each thread that arrives until all have.
struct Barrier {
    missing: Mutex<usize>,
    complete: Condvar,
}

impl Barrier {
    fn new(threads: usize) -> Self {
        Self {
            missing: Mutex::new(threads),
            complete: Condvar::new(),
        }
    }

    fn wait(&self) {
        let mut missing = self.missing.lock().unwrap();
        *missing -= 1;
        self.complete.notify_all();
        while *missing > 0 {
            missing = self.complete.wait(missing).unwrap();
        }
    }
}

/// Runs a batch that ends only if `threads` threads are inside it at once.
fn require_threads(pool: &Pool, threads: usize) {
    let barrier = Barrier::new(threads);
    pool.for_each(&Stage::new("barrier"), threads, |_| barrier.wait());
}

#[test]
fn steal_between_two_threads() {
    model(2, 2, |pool| count_each_item(pool, 4));
}

#[test]
fn steal_between_three_threads() {
    model(3, 1, |pool| count_each_item(pool, 3));
}

#[test]
fn steal_by_a_helper_that_is_a_batch_late() {
    model(2, 2, |pool| {
        count_each_item(pool, 2);
        count_each_item(pool, 3);
    });
}

#[test]
fn steal_from_nested_batches() {
    model(2, 1, |pool| {
        pool.for_each(&Stage::new("outer"), 2, |_| count_each_item(pool, 2));
    });
}

#[test]
fn steal_from_two_callers() {
    model(2, 1, |pool| {
        let shared = Arc::clone(pool);
        let other = thread::spawn(move || count_each_item(&shared, 2));
        count_each_item(pool, 2);
        other.join().unwrap();
    });
}

#[test]
fn wake_reaches_a_worker_when_the_pool_ends() {
    explore(3, || drop(start(2)));
}

#[test]
fn wake_reaches_a_worker_for_every_batch() {
    model(2, 2, |pool| {
        require_threads(pool, 2);
        require_threads(pool, 2);
    });
}

#[test]
fn wake_is_passed_from_worker_to_worker() {
    model(3, 1, |pool| require_threads(pool, 3));
}

#[test]
fn wake_reaches_an_owner_for_a_nested_batch() {
    model(2, 2, |pool| {
        let (owner, barrier) = (thread::current().id(), Barrier::new(2));
        pool.for_each(&Stage::new("outer"), 2, |_| {
            barrier.wait();
            if thread::current().id() != owner {
                require_threads(pool, 2);
            }
        });
    });
}

#[test]
fn resize_during_a_batch_loses_no_item() {
    model(2, 1, |pool| {
        let shared = Arc::clone(pool);
        let resizer = thread::spawn(move || resize(&shared, 1));
        count_each_item(pool, 3);
        resizer.join().unwrap();
    });
}

#[test]
fn resize_from_inside_a_job_loses_no_item() {
    model(1, 2, |pool| {
        pool.for_each(&Stage::new("grow"), 1, |_| {
            resize(pool, 2);
            count_each_item(pool, 2);
        });
    });
}

#[test]
fn resize_brings_a_parked_worker_back() {
    model(2, 1, |pool| {
        resize(pool, 1);
        resize(pool, 2);
        require_threads(pool, 2);
    });
}

#[test]
fn resize_keeps_a_retired_worker_out_of_later_batches() {
    model(3, 1, |pool| {
        resize(pool, 2);
        // Not loom's lock: this one is never held across a switch, and must add no ordering.
        let job_threads = std::sync::Mutex::new(HashSet::new());
        pool.for_each(&Stage::new("note"), 2, |_| {
            let name = thread::current().name().map(str::to_owned);
            job_threads.lock().unwrap().insert(name);
        });
        let retired = Some("worker 2".to_owned());
        assert!(!job_threads.into_inner().unwrap().contains(&retired));
    });
}
