use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use horsepower_pool::{Pool, Settings, Stage, ThreadStats};
use horsepower_profile::{Category, Recorder};
use horsepower_topology::Topology;

use crate::{on_every_thread, pool, wait_until};

const PAUSE: Duration = Duration::from_millis(2);

/// Sleeps for at least `time` by the clock that the pool reads. Windows may end one sleep early.
fn pause(time: Duration) {
    let started = Instant::now();
    while started.elapsed() < time {
        thread::sleep(time);
    }
}

fn stats(pool: &Pool) -> Vec<ThreadStats> {
    let mut stats = vec![ThreadStats::default(); 9];
    pool.thread_stats(&mut stats);
    stats
}

#[test]
fn each_threads_time_is_kept_by_stage() {
    let pool = pool(3);
    let (walk, trot) = (Stage::new("walk"), Stage::new("trot"));
    on_every_thread(&pool, &walk, || pause(PAUSE));
    let before = stats(&pool);
    on_every_thread(&pool, &trot, || pause(PAUSE));

    let after = stats(&pool);
    assert_eq!(after.len(), 3);
    for (after, before) in after.iter().zip(&before) {
        let change = after.since(before);
        assert_eq!((after.jobs, change.jobs), (2, 1));
        assert!(change.busy >= PAUSE);
        let stages: Vec<_> = change.stages().collect();
        assert_eq!(stages, [("walk", Duration::ZERO), ("trot", change.busy)]);
    }
}

#[test]
fn jobs_and_steals_are_counted() {
    let pool = Pool::new(Topology::uniform(2), Settings::with_threads(2)).unwrap();
    let (first, done, jobs) = (
        AtomicBool::new(true),
        AtomicUsize::new(0),
        AtomicU64::new(0),
    );
    pool.for_each(&Stage::new("stuck"), 100, |range| {
        if first.swap(false, SeqCst) {
            wait_until(|| done.load(SeqCst) == 100 - range.len());
        }
        done.fetch_add(range.len(), SeqCst);
        jobs.fetch_add(1, SeqCst);
    });
    let mut stats = stats(&pool);
    stats.sort_by_key(|thread| thread.jobs);
    assert_eq!((stats[0].jobs, stats[0].steals), (1, 0));
    assert_eq!(stats[1].jobs, jobs.into_inner() - 1);
    assert!((1..stats[1].jobs).contains(&stats[1].steals));
}

#[test]
fn only_loops_count_as_parallel_time_and_nested_ones_count_once() {
    let pool = pool(2);
    let [serial, outer, inner] = ["serial", "outer", "inner"].map(Stage::new);
    pool.scope(|scope| scope.spawn(&serial, || pause(PAUSE)));
    pool.for_each(&serial, 1, |_| pause(PAUSE));
    assert!(serial.wall_time() >= 2 * PAUSE);
    assert_eq!(pool.parallel_time(), Duration::ZERO);

    let started = Instant::now();
    pool.for_each(&outer, 2, |_| pool.for_each(&inner, 2, |_| pause(PAUSE)));
    let possible = PAUSE..=started.elapsed();
    assert!(possible.contains(&pool.parallel_time()));
    assert!(possible.contains(&outer.wall_time()));
    assert_eq!(inner.wall_time(), Duration::ZERO);
}

#[test]
fn an_idle_worker_stops_spinning_and_stays_parked() {
    let pool = Pool::new(Topology::uniform(2), Settings::with_threads(2)).unwrap();
    on_every_thread(&pool, &Stage::new("last"), || {});
    let worker = || stats(&pool).swap_remove(1);
    let at_the_end = worker();
    wait_until(|| worker().parked > at_the_end.parked);

    let asleep = worker();
    pause(10 * PAUSE);
    let idle = worker().since(&asleep);
    assert!(idle.parked >= 10 * PAUSE);
    assert_eq!((idle.spinning, idle.busy), (Duration::ZERO, Duration::ZERO));
}

#[test]
fn every_job_is_a_span_when_the_profiler_is_on() {
    let pool = pool(3);
    let mut recorder = Recorder::new();
    on_every_thread(&pool, &Stage::new("profiled"), || {});
    recorder.end_frame();

    let frames = recorder.recent().frames();
    let spans = frames.flat_map(|frame| frame.spans());
    let jobs = spans.filter(|span| span.name() == "profiled" && span.category() == Category::Job);
    assert_eq!(
        jobs.count(),
        if horsepower_profile::ENABLED { 3 } else { 0 }
    );
}
