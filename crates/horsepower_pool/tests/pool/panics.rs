use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use horsepower_pool::{PerThread, Pool, Stage};

use crate::{assert_loop_works, on_every_thread, pool};

static JOB: Stage = Stage::new("job");

/// Panics without the hook's message.
fn fail(reason: &'static str) -> ! {
    panic::resume_unwind(Box::new(reason))
}

#[track_caller]
fn panic_message(call: impl FnOnce()) -> &'static str {
    let payload = panic::catch_unwind(AssertUnwindSafe(call)).expect_err("it should panic");
    *payload.downcast().unwrap()
}

fn assert_usable(pool: &Pool) {
    assert_loop_works(pool, 10_000);
    on_every_thread(pool, &JOB, || {});
}

#[test]
fn a_panic_in_any_item_reaches_the_caller() {
    for threads in [1, 2, 5] {
        let pool = pool(threads);
        for bad_item in [0, 499, 500, 999] {
            let body = |range: std::ops::Range<usize>| {
                if range.contains(&bad_item) {
                    fail("bad item");
                }
            };
            assert_eq!(
                panic_message(|| pool.for_each(&JOB, 1_000, body)),
                "bad item"
            );
        }
        assert_usable(&pool);
    }
}

#[test]
fn a_panic_on_every_thread_at_once_loses_no_worker() {
    let pool = pool(4);
    // More often than the pool has slots, so that a leaked slot would show.
    for _ in 0..70 {
        assert_eq!(
            panic_message(|| on_every_thread(&pool, &JOB, || fail("all"))),
            "all"
        );
    }
    assert_usable(&pool);
}

#[test]
fn a_panic_resumes_only_after_the_running_jobs_have_ended() {
    let (pool, caller) = (pool(2), thread::current().id());
    let ended = AtomicBool::new(false);
    panic_message(|| {
        on_every_thread(&pool, &JOB, || {
            if thread::current().id() == caller {
                fail("early");
            }
            thread::sleep(Duration::from_millis(30));
            ended.store(true, SeqCst);
        });
    });
    assert!(ended.load(SeqCst));
}

#[test]
fn a_nested_panic_passes_through_each_level() {
    let pool = pool(3);
    let inner = |_| pool.scope(|scope| scope.spawn(&JOB, || fail("deep")));
    assert_eq!(panic_message(|| pool.for_each(&JOB, 50, inner)), "deep");
    assert_usable(&pool);
}

#[test]
fn jobs_that_a_panic_skips_are_dropped_unrun() {
    let (pool, runs) = (pool(1), Arc::new(AtomicUsize::new(0)));
    for fails_while_filling in [false, true] {
        panic_message(|| {
            pool.scope(|scope| {
                scope.spawn(&JOB, || fail("job"));
                for runs in [Arc::clone(&runs), Arc::clone(&runs)] {
                    scope.spawn(&JOB, move || {
                        runs.fetch_add(1, SeqCst);
                    });
                }
                if fails_while_filling {
                    fail("fill");
                }
            });
        });
        assert_eq!((runs.load(SeqCst), Arc::strong_count(&runs)), (0, 1));
    }
    assert_usable(&pool);
}

#[test]
fn scratch_values_outlive_a_panic() {
    let values = PerThread::new(|| 0);
    panic_message(|| {
        values.with(|value| {
            *value = 5;
            fail("scratch")
        })
    });
    assert_eq!(values.with(|value| *value), 5);
}

#[test]
fn a_background_panic_ends_its_own_task_only() {
    let (pool, ran) = (pool(1), Arc::new(AtomicBool::new(false)));
    for _ in 0..20 {
        pool.spawn_background(|| fail("background"));
    }
    let own_ran = Arc::clone(&ran);
    pool.spawn_background(move || own_ran.store(true, SeqCst));
    pool.wait_for_background();
    assert!(ran.load(SeqCst));
}
