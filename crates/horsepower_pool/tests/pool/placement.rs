//! What Linux says about the threads that the pool has placed.

use std::sync::{Mutex, mpsc};
use std::{fs, thread};

use horsepower_pool::{Pool, Settings, Stage};
use horsepower_topology::{CriticalPlacement, Placement, Topology};

use crate::{assert_loop_works, on_every_thread, pool, wait_until};

fn allowed_cpus() -> String {
    let status = fs::read_to_string("/proc/thread-self/status").unwrap();
    let mut lines = status.lines();
    let list = lines.find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
    list.unwrap().trim().to_owned()
}

/// The CPUs of each job thread, by index.
fn job_threads_cpus(pool: &Pool) -> Vec<String> {
    let found = Mutex::new(vec![String::new(); pool.threads()]);
    on_every_thread(pool, &Stage::new("look"), || {
        let current = thread::current();
        let number = current.name().and_then(|name| name.strip_prefix("worker "));
        found.lock().unwrap()[number.map_or(0, |number| number.parse().unwrap())] = allowed_cpus();
    });
    found.into_inner().unwrap()
}

#[test]
fn the_next_batch_runs_under_a_new_placement() {
    let pool = pool(3);
    for &placement in Placement::ALL.iter().rev() {
        let critical_placement = match placement {
            Placement::Float => CriticalPlacement::All,
            _ => CriticalPlacement::Auto,
        };
        pool.apply(Settings {
            placement,
            critical_placement,
            ..pool.settings()
        })
        .unwrap();
        pool.place_main_thread();
        let expected =
            [0, 1, 2].map(|index| pool.topology().job_cpus(placement, index).to_string());
        assert_eq!(job_threads_cpus(&pool), expected, "{placement}");
        assert_eq!(pool.refusals(), [""; 0]);
    }
}

#[test]
fn threads_started_by_a_pinned_caller_do_not_inherit_its_cpu() {
    let pinned = Settings {
        placement: Placement::Pinned,
        ..Settings::with_threads(1)
    };
    let pool = Pool::new(Topology::detect(), pinned).unwrap();
    let all = pool.topology().all_cpus().to_string();
    pool.place_main_thread();

    let (sender, receiver) = mpsc::channel();
    pool.spawn_background(move || sender.send(allowed_cpus()).unwrap());
    assert_eq!(receiver.recv().unwrap(), all);

    pool.apply(Settings::with_threads(2)).unwrap();
    assert_eq!(job_threads_cpus(&pool)[1], all);

    let render_cpus = || {
        pool.place_render_thread();
        allowed_cpus()
    };
    let expected = pool
        .topology()
        .critical_cpus(CriticalPlacement::Auto)
        .render;
    let placed = thread::scope(|threads| threads.spawn(render_cpus).join().unwrap());
    assert_eq!(placed, expected.to_string());
}

#[test]
fn a_refusal_is_shown_until_the_settings_change_and_is_not_fatal() {
    // This machine's first CPU, and one that no machine has.
    let real_cpu = Topology::detect().cpus()[0].id.0;
    let recording = format!("/sys/devices/system/cpu/online:{real_cpu},8191");
    let pinned = Settings {
        placement: Placement::Pinned,
        ..Settings::with_threads(2)
    };
    let pool = Pool::new(Topology::from_recording(&recording).unwrap(), pinned).unwrap();

    let refusals = pool.refusals();
    assert!(
        matches!(&refusals[..], [only] if only.contains("8191")),
        "{refusals:?}"
    );
    assert_loop_works(&pool, 1_000);

    pool.apply(Settings::with_threads(2)).unwrap();
    assert_eq!(job_threads_cpus(&pool)[1], real_cpu.to_string());
    assert_eq!(pool.refusals(), [""; 0]);

    pool.apply(Settings {
        placement: Placement::Pinned,
        ..pool.settings()
    })
    .unwrap();
    wait_until(|| pool.refusals() == refusals);
}
