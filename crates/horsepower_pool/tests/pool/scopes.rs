use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::{hint, ptr, thread};

use horsepower_pool::Stage;

use crate::{assert_loop_works, on_every_thread, pool};

static JOB: Stage = Stage::new("job");

#[test]
fn an_empty_scope_returns_its_value() {
    assert_eq!(pool(2).scope(|_| 7), 7);
}

#[test]
fn scope_jobs_borrow_and_nest() {
    for threads in [1, 2, 5] {
        let pool = pool(threads);
        let (mut text, mut numbers, mut inner) = (String::new(), vec![3, 1, 2], 0);
        pool.scope(|scope| {
            scope.spawn(&JOB, || text.push_str("horse"));
            scope.spawn(&JOB, || numbers.sort_unstable());
            scope.spawn(&JOB, || assert_loop_works(&pool, 5_000));
            scope.spawn(&JOB, || pool.scope(|scope| scope.spawn(&JOB, || inner = 1)));
        });
        assert_eq!(
            (text.as_str(), &numbers[..], inner),
            ("horse", &[1, 2, 3][..], 1)
        );
    }
}

#[test]
fn large_and_over_aligned_jobs_run_intact_and_are_dropped() {
    #[repr(align(256))]
    struct Aligned(usize);

    let sum = Arc::new(AtomicUsize::new(0));
    pool(2).scope(|scope| {
        let (large, own_sum) = ([1_usize; 500], Arc::clone(&sum));
        scope.spawn(&JOB, move || {
            own_sum.fetch_add(large.iter().sum(), SeqCst);
        });
        let (aligned, own_sum) = (Aligned(7), Arc::clone(&sum));
        scope.spawn(&JOB, move || {
            // Otherwise the compiler assumes that a reference is aligned, and drops the check.
            assert!(hint::black_box(ptr::from_ref(&aligned)).is_aligned());
            own_sum.fetch_add(aligned.0, SeqCst);
        });
    });
    assert_eq!(Arc::into_inner(sum).unwrap().into_inner(), 507);
}

#[test]
fn every_thread_is_woken_and_the_caller_works_too() {
    let job_threads = Mutex::new(HashSet::new());
    on_every_thread(&pool(24), &JOB, || {
        job_threads.lock().unwrap().insert(thread::current().id());
    });
    let job_threads = job_threads.into_inner().unwrap();
    assert_eq!(job_threads.len(), 24);
    assert!(job_threads.contains(&thread::current().id()));
}

#[test]
fn a_waiting_caller_helps_with_a_workers_nested_batch() {
    let (pool, caller) = (pool(2), thread::current().id());
    let runs = AtomicUsize::new(0);
    on_every_thread(&pool, &JOB, || {
        if thread::current().id() != caller {
            on_every_thread(&pool, &JOB, || {
                runs.fetch_add(1, SeqCst);
            });
        }
    });
    assert_eq!(runs.into_inner(), 2);
}

#[test]
fn a_job_may_hold_a_lock_across_a_nested_loop() {
    // A pool whose waiting threads take any job would deadlock here, on a lock that they hold.
    let (pool, total) = (pool(4), Mutex::new(0));
    pool.scope(|scope| {
        for _ in 0..200 {
            scope.spawn(&JOB, || {
                let mut total = total.lock().unwrap();
                assert_loop_works(&pool, 2_000);
                *total += 1;
            });
        }
    });
    assert_eq!(total.into_inner().unwrap(), 200);
}
