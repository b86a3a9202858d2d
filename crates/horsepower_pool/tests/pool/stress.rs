//! Random work, from several callers, while the settings change: each item must run exactly once.
//!
//! `HORSEPOWER_STRESS_SEEDS=FIRST..END` runs other seeds, or more of them. A seed fixes the work and
//! the settings; the OS still chooses the interleaving.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Duration;
use std::{env, hint, thread};

use horsepower_pool::{Pool, Settings, SlowWorker, Stage};
use horsepower_topology::{Placement, Topology};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const MAX_TEST_THREADS: usize = 8;
const ROUNDS: usize = 60;

static STAGES: [Stage; 3] = [const { Stage::new("stress") }; _];

fn seeds() -> Range<u64> {
    env::var("HORSEPOWER_STRESS_SEEDS").map_or(0..8, |text| {
        let (first, end) = text.split_once("..").expect("seeds are written FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    })
}

fn random_settings(random: &mut SmallRng) -> Settings {
    let threads = random.random_range(1..=MAX_TEST_THREADS);
    let slow_worker = SlowWorker {
        index: random.random_range(0..threads),
        factor: 1.5,
    };
    Settings {
        placement: *Placement::ALL.choose(random).unwrap(),
        job_time: Duration::from_micros(random.random_range(1..200)),
        slow_worker: random.random_bool(0.2).then_some(slow_worker),
        spikes: *[0.0, 0.0, 0.5].choose(random).unwrap(),
        ..Settings::with_threads(threads)
    }
}

/// Adds one to each of `runs`, through a random tree of loops and scopes.
fn visit(pool: &Pool, runs: &[AtomicU8], seed: u64, depth: u32) {
    let mut random = SmallRng::seed_from_u64(seed);
    if depth == 0 || runs.len() < 2 {
        for run in runs {
            run.fetch_add(1, Relaxed);
        }
        match random.random_range(0..100) {
            0 => thread::yield_now(),
            1..20 => (0..random.random_range(0..200)).for_each(|_| hint::spin_loop()),
            _ => {}
        }
        return;
    }

    let stage = STAGES.choose(&mut random).unwrap();
    let (seed, depth) = (random.random::<u64>(), random.random_range(0..depth));
    if random.random_bool(0.7) {
        pool.for_each_mut(stage, runs, |first, part| {
            visit(pool, part, seed ^ first as u64, depth)
        });
    } else {
        pool.scope(|scope| {
            for part in runs.chunks(runs.len().div_ceil(random.random_range(1..12))) {
                let seed = random.random();
                scope.spawn(stage, move || visit(pool, part, seed, depth));
            }
        });
    }
}

fn call_repeatedly(pool: &Pool, seed: u64, random: &mut SmallRng) {
    for round in 0..ROUNDS {
        let max_items = *[4, 100, 5_000].choose(random).unwrap();
        let runs: Vec<_> = (0..random.random_range(0..max_items))
            .map(|_| AtomicU8::new(0))
            .collect();
        visit(pool, &runs, random.random(), 4);
        let wrong = runs.iter().position(|run| run.load(Relaxed) != 1);
        assert_eq!(wrong, None, "seed {seed}, round {round}");

        match random.random_range(0..10) {
            // Long enough for the workers to park.
            0 => thread::sleep(Duration::from_micros(300)),
            1 => {
                let fail = |_| panic::resume_unwind(Box::new(()));
                let batch = AssertUnwindSafe(|| pool.for_each(&STAGES[0], 50, fail));
                assert!(panic::catch_unwind(batch).is_err(), "seed {seed}");
            }
            _ => {}
        }
    }
}

fn stress(topology: &Topology, callers: usize) {
    for seed in seeds() {
        let mut random = SmallRng::seed_from_u64(seed);
        let pool = &Pool::new(topology.clone(), random_settings(&mut random)).unwrap();
        thread::scope(|threads| {
            let start_caller = |_| {
                let mut random = SmallRng::from_rng(&mut random);
                threads.spawn(move || call_repeatedly(pool, seed, &mut random))
            };
            let callers: Vec<_> = (0..callers).map(start_caller).collect();
            while !callers.iter().all(|caller| caller.is_finished()) {
                pool.apply(random_settings(&mut random)).unwrap();
                thread::sleep(Duration::from_micros(random.random_range(0..1_000)));
            }
        });
    }
}

#[test]
fn one_caller_on_this_machine() {
    stress(&Topology::detect(), 1);
}

#[test]
fn three_callers_on_this_machine() {
    stress(&Topology::detect(), 3);
}

#[test]
fn two_callers_with_a_work_range_for_every_thread() {
    stress(&Topology::uniform(MAX_TEST_THREADS), 2);
}
