use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use horsepower_pool::{
    MAX_THREADS, Pool, Settings, SettingsError, SlowWorker, SpikeShare, Stage, ThreadCount,
};
use horsepower_topology::Topology;

use crate::{assert_loop_works, on_every_thread, pool};

#[test]
fn flags_parse_and_print() {
    assert_eq!("1".parse().map(ThreadCount::get), Ok(1));
    assert_eq!(" 1024 ".parse::<ThreadCount>().unwrap().to_string(), "1024");
    assert_eq!("0".parse(), Ok(SpikeShare::default()));
    assert_eq!(".25".parse().map(SpikeShare::get), Ok(0.25));
    assert_eq!(
        "1: 1.5".parse(),
        Ok(SlowWorker {
            index: 1,
            factor: 1.5
        })
    );
    assert_eq!("0:2".parse::<SlowWorker>().unwrap().to_string(), "0:2");
}

#[test]
fn a_bad_flag_gets_a_message_that_states_the_limits() {
    for text in [
        "",
        "0",
        "-1",
        "1025",
        "2.5",
        "two",
        "99999999999999999999999",
    ] {
        let message = text.parse::<ThreadCount>().unwrap_err().to_string();
        assert!(message.contains("from 1 to 1024"), "{message}");
    }
    for text in ["", "-0.1", "1.01", "10%", "0,5", "NaN", "inf"] {
        let message = text.parse::<SpikeShare>().unwrap_err().to_string();
        assert!(message.contains("from 0 to 1"), "{message}");
    }
    for text in ["", "1", "1:", ":2", "-1:2", "1:2:3", "1.5:2", "1:1.5x"] {
        let message = text.parse::<SlowWorker>().unwrap_err().to_string();
        assert!(message.contains("INDEX:FACTOR"), "{message}");
    }
    for text in ["1:0.5", "1:-2", "1:101", "1:NaN", "1:inf"] {
        let message = text.parse::<SlowWorker>().unwrap_err().to_string();
        assert!(message.contains("from 1 to 100"), "{message}");
    }
}

#[test]
fn bad_settings_are_refused_and_change_nothing() {
    let good = Settings::with_threads(2);
    let slow = |index, factor| Settings {
        slow_worker: Some(SlowWorker { index, factor }),
        ..good.clone()
    };
    let pool = pool(2);
    for (bad, error) in [
        (Settings::with_threads(0), SettingsError::Threads(0)),
        (Settings::with_threads(1025), SettingsError::Threads(1025)),
        (
            Settings {
                spikes: 2.0,
                ..good.clone()
            },
            SettingsError::Spikes(2.0),
        ),
        (
            Settings {
                job_time: Duration::ZERO,
                ..good.clone()
            },
            SettingsError::JobTime(Duration::ZERO),
        ),
        (
            slow(2, 1.5),
            SettingsError::SlowWorkerIndex {
                index: 2,
                threads: 2,
            },
        ),
        (slow(1, 0.0), SettingsError::SlowWorkerFactor(0.0)),
    ] {
        assert_eq!(
            Pool::new(Topology::detect(), bad.clone()).unwrap_err(),
            error
        );
        assert_eq!(pool.apply(bad), Err(error));
        assert_eq!(pool.settings(), good);
    }
}

#[test]
fn every_frame_time_has_a_valid_job_time() {
    let job_time = Settings::job_time_for(Duration::from_millis(10));
    assert_eq!(job_time, Duration::from_micros(50));
    for frame_time in [Duration::ZERO, Duration::MAX] {
        let job_time = Settings::job_time_for(frame_time);
        assert_eq!(
            Settings {
                job_time,
                ..Settings::with_threads(1)
            }
            .validate(),
            Ok(())
        );
    }
}

#[test]
fn resizing_changes_which_threads_run_jobs() {
    let pool = pool(1);
    for threads in [6, 2, 1, 4] {
        pool.apply(Settings::with_threads(threads)).unwrap();
        let workers = Mutex::new(BTreeSet::new());
        on_every_thread(&pool, &Stage::new("name"), || {
            let name = thread::current().name().map(str::to_owned);
            workers
                .lock()
                .unwrap()
                .extend(name.filter(|name| name.starts_with("worker ")));
        });
        let expected = (1..threads).map(|index| format!("worker {index}"));
        assert_eq!(workers.into_inner().unwrap(), expected.collect());
    }
}

#[test]
fn the_largest_pool_works() {
    let pool = pool(MAX_THREADS);
    assert_eq!(pool.threads(), MAX_THREADS);
    assert_loop_works(&pool, 100_000);
}

#[test]
fn injected_slowness_lengthens_jobs() {
    let caller_is_slow = Some(SlowWorker {
        index: 0,
        factor: 3.0,
    });
    for (slow_worker, spikes, least) in [(caller_is_slow, 0.0, 2.99), (None, 1.0, 1.24)] {
        let settings = Settings {
            slow_worker,
            spikes,
            ..Settings::with_threads(1)
        };
        let pool = Pool::new(Topology::detect(), settings).unwrap();
        // A sleep can overshoot by more than the injected delay, so the job times itself.
        let (started, own_time) = (Instant::now(), OnceLock::new());
        pool.for_each(&Stage::new("slowed"), 1, |_| {
            let job_started = Instant::now();
            thread::sleep(Duration::from_millis(4));
            own_time.set(job_started.elapsed()).unwrap();
        });
        assert!(started.elapsed() >= own_time.get().unwrap().mul_f32(least));
    }
}
