//! The pool beside rayon, bevy_tasks and others, in one run.
//!
//! ```sh
//! cargo bench -p horsepower_pool --bench peers            # every section
//! cargo bench -p horsepower_pool --bench peers -- frames  # batches, frames, idle or jobs
//! RUSTFLAGS="--cfg more_peers" cargo bench --ignore-rust-version -p horsepower_pool --bench peers
//! ```

mod caller;
#[cfg(more_peers)]
mod more_peers;
mod runners;
#[path = "../support/mod.rs"]
mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{env, thread};

use cpu_time::ProcessTime;
use horsepower_pool::{PerThread, Pool, Settings};
use horsepower_topology::Topology;

use crate::runners::{JOBS, Kind, Runner};
use crate::support::{Batch, Work, percentile_micros, run_all, time};

/// Runners take turns this many times, so that a change in the machine's speed hits them all.
const ROUNDS: usize = 10;
/// Lets the last runner's threads stop spinning.
const SETTLE_TIME: Duration = Duration::from_millis(2);
/// The work in a frame. A short frame is the harder test of a scheduler.
const FRAME_MILLIS: f64 = 10.0;
const FRAMES_PER_ROUND: usize = 12;
const FRAME_AT_30_FPS: Duration = Duration::from_nanos(1_000_000_000 / 30);
const LIBRARIES: [Kind; 4] = [
    Kind::PoolLoop,
    Kind::RayonIter,
    Kind::RayonIterCurrent,
    Kind::BevyScope,
];

fn main() {
    let topology = Topology::detect();
    let name = topology.cpu_name().unwrap_or("An unnamed processor");
    println!(
        "{name}, {} CPUs. Times are in µs.",
        topology.default_threads()
    );

    let wanted = arguments().next();
    let sections: [(_, fn()); _] = [
        ("batches", batches),
        ("frames", frames),
        ("idle", idle),
        ("jobs", jobs),
    ];
    for (name, section) in sections {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            section();
        }
    }
}

/// The command line's words, without the flags that Cargo adds.
fn arguments() -> impl Iterator<Item = String> {
    env::args().skip(1).filter(|word| !word.starts_with('-'))
}

#[derive(Clone, Copy)]
struct Timing {
    median: f64,
    p99: f64,
}

impl Timing {
    fn of(mut samples: Vec<Duration>) -> Self {
        Self {
            median: percentile_micros(&mut samples, 0.5),
            p99: percentile_micros(&mut samples, 0.99),
        }
    }

    fn print(self, label: &str, reference_micros: f64) {
        let Self { median, p99 } = self;
        println!(
            "  {label:<40}{median:>10.2}{p99:>10.2}{:>14.3}",
            median / reference_micros
        );
    }
}

fn heading(title: &str, ratio: &str) {
    println!("\n{title:<42}{:>10}{:>10}{ratio:>14}", "median", "p99");
}

/// Times each runner on `batches`, `repeats` times a round, each time after a `pause`.
fn time_in_turns(
    runners: &[Runner],
    batches: &[Batch],
    repeats: usize,
    pause: Duration,
) -> Vec<Timing> {
    let mut samples = vec![Vec::new(); runners.len()];
    for _ in 0..ROUNDS {
        for (runner, samples) in runners.iter().zip(&mut samples) {
            thread::sleep(SETTLE_TIME);
            runner.enter(|run_batch| {
                let mut run = || batches.iter().for_each(&mut *run_batch);
                (0..repeats.div_ceil(10)).for_each(|_warm_up| run());
                for _ in 0..repeats {
                    thread::sleep(pause);
                    samples.push(time(&mut run));
                }
            });
        }
    }
    samples.into_iter().map(Timing::of).collect()
}

fn batches() {
    let kinds = [
        Kind::Serial,
        Kind::PoolLoop,
        Kind::PoolScope,
        Kind::RayonIter,
        Kind::RayonScope,
        Kind::RayonIterInside,
        Kind::RayonScopeInside,
        Kind::RayonIterCurrent,
        Kind::RayonScopeCurrent,
        Kind::BevyScope,
        Kind::BevyScopeExtraThread,
    ];
    let kinds = kinds.into_iter().chain(Kind::more());
    let runners: Vec<_> = kinds.map(|kind| Runner::new(kind, 2)).collect();
    let rows: [(_, fn(usize) -> f64, _, _); _] = [
        ("empty", |_| 0.0, 1_000, 0),
        ("2 µs each", |_| 2.0, 200, 0),
        ("2 µs each, after 5 ms idle", |_| 2.0, 12, 5),
        ("100 µs each", |_| 100.0, 12, 0),
        ("uneven: rising to 64 µs", |job| job as f64 + 1.0, 12, 0),
        (
            "uneven: 8 of 200 µs among 5 µs",
            |job| if job * 37 % JOBS < 8 { 200.0 } else { 5.0 },
            12,
            0,
        ),
    ];
    println!("\nOne batch of {JOBS} jobs on two threads");
    let word = arguments().nth(1).unwrap_or_default();
    for (title, micros_of_job, repeats, pause_millis) in rows {
        if !title.contains(&word) {
            continue;
        }
        let batch = [Batch::new(JOBS, micros_of_job)];
        let timings = time_in_turns(
            &runners,
            &batch,
            repeats,
            Duration::from_millis(pause_millis),
        );
        let results = || runners.iter().map(|runner| runner.kind).zip(&timings);
        let peers = results().filter(|(kind, _)| kind.is_peer());
        let best_peer = peers
            .map(|(_, timing)| timing.median)
            .fold(f64::MAX, f64::min);
        heading(title, "/ best peer");
        results().for_each(|(kind, timing)| timing.print(kind.name(), best_peer));
    }
}

fn frames() {
    let cpus = Topology::detect().default_threads();
    compare_frames(
        "A frame on one thread",
        ["two threads", "one thread"],
        |kind| [Runner::new(kind, 2), Runner::new(Kind::Serial, 1)],
    );
    compare_frames(
        "One of two threads 1.5x slower",
        ["even", "one slow"],
        |kind| [Runner::new(kind, 2), Runner::with_slow_thread(kind, 2, 1.5)],
    );
    compare_frames(
        "Four threads for each CPU",
        ["one each", "four each"],
        |kind| [Runner::new(kind, cpus), Runner::new(kind, 4 * cpus)],
    );
    background();
}

/// Times a frame on each library's pair of runners, and prints the second against the first.
fn compare_frames(title: &str, labels: [&str; 2], pair: impl Fn(Kind) -> [Runner; 2]) {
    let runners: Vec<_> = LIBRARIES.into_iter().flat_map(pair).collect();
    let timings = time_in_turns(
        &runners,
        &Batch::frame(FRAME_MILLIS),
        FRAMES_PER_ROUND,
        Duration::ZERO,
    );
    heading(title, &format!("/ {}", labels[0]));
    for (kind, pair) in LIBRARIES.iter().zip(timings.chunks(2)) {
        for (label, timing) in labels.iter().zip(pair) {
            timing.print(&format!("{}, {label}", kind.name()), pair[0].median);
        }
    }
}

/// Frames while background tasks want every CPU. The peers have no such tasks.
fn background() {
    heading("Busy background tasks", "/ none");
    let frame = Batch::frame(FRAME_MILLIS);
    let topology = Topology::detect();
    for threads in [1, 2] {
        let pool = Pool::new(topology.clone(), Settings::with_threads(threads)).unwrap();
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for (tasks, samples) in [0, topology.default_threads()]
                .into_iter()
                .zip(&mut samples)
            {
                let stop = Arc::new(AtomicBool::new(false));
                for stop in (0..tasks).map(|_| Arc::clone(&stop)) {
                    pool.spawn_background(move || {
                        while !stop.load(Relaxed) {
                            Work::micros(10.0).run();
                        }
                    });
                }
                for _ in 0..FRAMES_PER_ROUND {
                    thread::sleep(SETTLE_TIME);
                    samples.push(time(|| {
                        for Batch { stage, items } in &frame {
                            pool.for_each_mut(stage, items, |_, part| run_all(part));
                        }
                    }));
                }
                stop.store(true, Relaxed);
                pool.wait_for_background();
            }
        }
        let [none, busy] = samples.map(Timing::of);
        none.print(&format!("horsepower on {threads}, none"), none.median);
        busy.print(
            &format!("horsepower on {threads}, one for each CPU"),
            none.median,
        );
    }
}

fn idle() {
    const FRAMES: u32 = 20;
    println!(
        "\n{:<42}{:>10}{:>24}",
        "Idle on two threads, % of a core", "no work", "an empty batch a frame"
    );
    let batch = Batch::new(JOBS, |_| 0.0);
    for kind in LIBRARIES.into_iter().chain(Kind::more()) {
        Runner::new(kind, 2).enter(|run_batch| {
            let percent_of_a_core = |batches: u32| {
                let (cpu_time, wall_time) = (ProcessTime::now(), Instant::now());
                for _ in 0..batches {
                    run_batch(&batch);
                    thread::sleep(FRAME_AT_30_FPS * FRAMES / batches);
                }
                100.0 * cpu_time.elapsed().div_duration_f64(wall_time.elapsed())
            };
            // Keeps the start-up of new threads out of the figures.
            thread::sleep(SETTLE_TIME);
            let [no_work, empty_batches] = [1, FRAMES].map(percent_of_a_core);
            println!("  {:<40}{no_work:>10.3}{empty_batches:>24.3}", kind.name());
        });
    }
}

fn jobs() {
    let pool = Pool::new(Topology::detect(), Settings::with_threads(2)).unwrap();
    let frame = Batch::frame(2e3 * FRAME_AT_30_FPS.as_secs_f64());
    let mut lengths = PerThread::<Vec<Duration>>::default();
    for Batch { stage, items } in (0..15).flat_map(|_| &frame) {
        pool.for_each_mut(stage, items, |_, part| {
            let length = time(|| run_all(part));
            lengths.with(|lengths| lengths.push(length));
        });
    }
    let Timing { median, p99 } =
        Timing::of(lengths.iter_mut().flat_map(|own| own.drain(..)).collect());
    heading("A job's length at 30 fps", "p99 / frame");
    let percent = p99 / FRAME_AT_30_FPS.as_micros() as f64 * 100.0;
    println!(
        "  {:<40}{median:>10.2}{p99:>10.2}{percent:>13.2}%",
        Kind::PoolLoop.name()
    );
}
