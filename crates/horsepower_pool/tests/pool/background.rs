use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use horsepower_pool::Stage;

use crate::{TIMEOUT, assert_loop_works, on_every_thread, pool, wait_until};

#[test]
fn batches_finish_while_background_tasks_are_stuck() {
    for threads in [1, 2] {
        let pool = pool(threads);
        let (released, done) = (
            Arc::new(AtomicBool::new(false)),
            Arc::new(AtomicUsize::new(0)),
        );
        for _ in 0..20 {
            let (released, done) = (Arc::clone(&released), Arc::clone(&done));
            pool.spawn_background(move || {
                wait_until(|| released.load(SeqCst));
                done.fetch_add(1, SeqCst);
            });
        }
        assert_loop_works(&pool, 10_000);
        on_every_thread(&pool, &Stage::new("frame"), || {});
        assert_eq!(done.load(SeqCst), 0);

        released.store(true, SeqCst);
        pool.wait_for_background();
        assert_eq!(done.load(SeqCst), 20);
    }
}

#[test]
fn a_long_task_does_not_block_a_short_one_even_with_one_thread() {
    let pool = pool(1);
    let (to_long, from_short) = mpsc::channel();
    let (to_test, from_long) = mpsc::channel();
    pool.spawn_background(move || to_test.send(from_short.recv_timeout(TIMEOUT)).unwrap());
    pool.spawn_background(move || to_long.send(7).unwrap());
    assert_eq!(from_long.recv_timeout(TIMEOUT), Ok(Ok(7)));
}

#[test]
fn a_loop_in_a_task_takes_no_worker() {
    let pool = Arc::new(pool(3));
    let (own_pool, (sender, job_threads)) = (Arc::clone(&pool), mpsc::channel());
    pool.spawn_background(move || {
        own_pool.for_each(&Stage::new("bake"), 1_000, |range| {
            let name = thread::current().name().map(str::to_owned);
            sender.send((name, range)).unwrap();
        });
        own_pool.wait_for_background();
    });
    let job_threads: Vec<_> = job_threads.iter().collect();
    assert_eq!(job_threads, [(Some("background 0".to_owned()), 0..1_000)]);
    assert_eq!(pool.parallel_time(), Duration::ZERO);
}

#[test]
fn dropping_the_pool_finishes_its_tasks() {
    let (pool, done) = (pool(1), Arc::new(AtomicUsize::new(0)));
    for _ in 0..30 {
        let done = Arc::clone(&done);
        pool.spawn_background(move || {
            thread::sleep(Duration::from_millis(1));
            done.fetch_add(1, SeqCst);
        });
    }
    drop(pool);
    assert_eq!(done.load(SeqCst), 30);
}

#[test]
fn a_task_may_be_the_last_owner_of_its_pool() {
    let pool = Arc::new(pool(2));
    let (own_pool, (sender, receiver)) = (Arc::clone(&pool), mpsc::channel());
    pool.spawn_background(move || {
        wait_until(|| Arc::strong_count(&own_pool) == 1);
        drop(own_pool);
        sender.send(()).unwrap();
    });
    drop(pool);
    assert_eq!(receiver.recv_timeout(TIMEOUT), Ok(()));
}
