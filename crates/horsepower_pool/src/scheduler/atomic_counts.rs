//! Tests that hold the operations on shared atomics in one batch, as the thread count grows.
//! `--nocapture` prints the counts. `benches/counts.rs` counts the same batches' instructions.

use std::sync::{Barrier, Mutex};
use std::thread;

use horsepower_topology::Topology;

use crate::sync::atomic::take_operations;
use crate::{Pool, Settings, Stage};

const THREADS: [usize; 4] = [2, 16, 64, 192];
/// A count depends on which threads are asleep and on their CPUs, so it is the median of this many.
const BATCHES: usize = 15;

/// A CPU for each thread. The quota stops threads from spinning, whose count would be a time.
fn pool(threads: usize) -> Pool {
    let last = threads - 1;
    let recording =
        format!("/sys/devices/system/cpu/online:0-{last}\n/sys/fs/cgroup/cpu.max:1000 1000\n");
    let topology = Topology::from_recording(&recording).unwrap();
    Pool::new(topology, Settings::with_threads(threads)).unwrap()
}

fn median(mut counts: Vec<usize>) -> usize {
    counts.sort_unstable();
    counts[counts.len() / 2]
}

#[test]
fn a_batch_that_every_thread_joins_costs_each_a_logarithm_at_most() {
    for threads in THREADS {
        let (pool, all_inside) = (pool(threads), Barrier::new(threads));
        let (mut by_caller, mut by_all) = (Vec::new(), Vec::new());
        for _ in 0..BATCHES {
            // From one batch's job to the next one's, a thread takes every step of a batch once.
            let counts = Mutex::new(vec![0; threads]);
            pool.for_each(&Stage::new("together"), threads, |items| {
                counts.lock().unwrap()[items.start] = take_operations();
                all_inside.wait();
            });
            let counts = counts.into_inner().unwrap();
            by_caller.push(counts[0]);
            by_all.push(counts.iter().sum());
        }
        let (caller, all) = (median(by_caller), median(by_all));
        println!("{threads} threads together: {caller} by the caller, {all} by all");
        let limit = 28 + 8 * threads.ilog2() as usize;
        assert!(caller <= limit && all <= threads * limit);
    }
}

#[test]
fn a_caller_that_steals_every_item_pays_a_logarithm_at_most_for_each() {
    for threads in THREADS {
        let (pool, all_inside) = (pool(threads), Barrier::new(threads));
        let (caller, counts) = (thread::current().id(), Mutex::new(Vec::new()));
        pool.for_each(&Stage::new("hold"), threads, |_| {
            all_inside.wait();
            if thread::current().id() == caller {
                for _ in 0..BATCHES {
                    take_operations();
                    pool.for_each(&Stage::new("alone"), threads, |_| {});
                    counts.lock().unwrap().push(take_operations());
                }
            }
            all_inside.wait();
        });
        let count = median(counts.into_inner().unwrap());
        println!("{threads} threads, the caller alone: {count}");
        assert!(count <= 16 + threads * (5 + 2 * threads.ilog2() as usize));
    }
}
