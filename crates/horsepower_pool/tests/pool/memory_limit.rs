//! The pool under a real limit on memory. Each test runs itself again in a limited child process.

use std::process::Command;
use std::sync::mpsc;
use std::{env, fs, thread};

use horsepower_pool::{MAX_THREADS, Pool, Settings, SettingsError, Stage};
use horsepower_topology::{AvailableMemory, Placement, Topology};

use crate::{TIMEOUT, assert_loop_works, on_every_thread, pool, wait_until};

const IS_CHILD: &str = "HORSEPOWER_TEST_LIMITED";
const MIB: usize = 1 << 20;

/// Runs `test` in a child process under `ulimit`, once with each of `limits`.
fn under_limits(limits: &[&str], test: fn()) {
    if env::var_os(IS_CHILD).is_some() {
        return test();
    }
    let test_name = thread::current().name().unwrap().to_owned();
    for limit in limits {
        let output = Command::new("sh")
            .args([
                "-c",
                &format!("ulimit {limit} && exec \"$0\" --exact \"$1\""),
            ])
            .arg(env::current_exe().unwrap())
            .arg(&test_name)
            .env(IS_CHILD, "1")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && printed.contains("1 passed"),
            "ulimit {limit}: {}\n{printed}{}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

fn running_threads() -> usize {
    fs::read_dir("/proc/self/task").unwrap().count()
}

fn address_space() -> usize {
    AvailableMemory::detect().address_space.unwrap() as usize
}

fn can_allocate(bytes: usize) -> bool {
    let mut buffer = Vec::<u8>::new();
    std::hint::black_box(&mut buffer).try_reserve(bytes).is_ok()
}

#[test]
fn the_reported_address_space_is_what_can_be_allocated() {
    under_limits(&["-v 1000000", "-d 500000"], || {
        assert!(can_allocate(address_space() - MIB));
        assert!(!can_allocate(address_space() + MIB));
    });
}

#[test]
fn a_pool_that_cannot_fit_is_an_error_and_takes_nothing() {
    under_limits(&["-v 1000000", "-d 1000000"], || {
        let before = address_space();
        let error = Pool::new(Topology::detect(), Settings::with_threads(MAX_THREADS)).unwrap_err();
        assert_eq!(
            error.to_string(),
            "could not start 1024 threads: there is not enough memory for them; use fewer threads"
        );
        assert!(address_space() + 8 * MIB > before);
    });
}

#[test]
fn a_failed_resize_keeps_the_old_settings_and_threads() {
    under_limits(&["-v 600000", "-v 1000000", "-d 500000"], || {
        let pool = pool(2);
        let mut failures = 0;
        // The smaller counts fail only after some of their threads have started.
        for threads in [MAX_THREADS, 100, 30, 12, 3] {
            let (old_settings, old_threads) = (pool.settings(), running_threads());
            let settings = Settings {
                placement: Placement::Physical,
                ..Settings::with_threads(threads)
            };
            match pool.apply(settings.clone()) {
                Ok(()) => assert_eq!(pool.settings(), settings),
                Err(error) => {
                    assert!(matches!(error, SettingsError::ThreadStart { .. }));
                    assert_eq!(pool.settings(), old_settings);
                    wait_until(|| running_threads() == old_threads);
                    failures += 1;
                }
            }
            assert_eq!(pool.threads(), pool.settings().threads);
            assert_loop_works(&pool, 10_000);
            on_every_thread(&pool, &Stage::new("all"), || {});
            assert!(can_allocate(120 * MIB), "{threads} threads left no room");
        }
        assert!(failures > 0);
    });
}

#[test]
fn background_threads_start_on_first_use_and_in_the_largest_pool_that_fits() {
    under_limits(&["-v 1000000"], || {
        let before = running_threads();
        let pool = pool(1);
        pool.wait_for_background();
        assert_eq!(running_threads(), before);

        while pool
            .apply(Settings::with_threads(pool.threads() + 1))
            .is_ok()
        {}
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; 20] {
            pool.spawn_background(move || sender.send(()).unwrap());
        }
        (0..20).for_each(|_| receiver.recv_timeout(TIMEOUT).unwrap());
        assert!(can_allocate(48 * MIB));
    });
}
