use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, Mutex};
use std::thread;
use std::time::Duration;

use horsepower_pool::{Chunked, PerThread, Pool, Settings, Stage};
use horsepower_topology::Topology;

use crate::{assert_loop_works, on_every_thread, pool, wait_until};

#[test]
fn every_count_is_covered_on_every_number_of_threads() {
    for threads in [1, 2, 3, 8] {
        let pool = pool(threads);
        for count in [0, 1, 2, 3, 7, 64, 1_000, 100_003] {
            assert_loop_works(&pool, count);
        }
    }
}

#[test]
fn every_count_is_covered_on_a_machine_of_many_cpus() {
    let pool = Pool::new(Topology::uniform(130), Settings::with_threads(130)).unwrap();
    for count in [100_003, 2, 64, 65, 129, 131, 3, 10_000].repeat(5) {
        assert_loop_works(&pool, count);
    }
}

#[test]
fn each_thread_starts_on_the_same_items_in_every_frame() {
    const THREADS: usize = 5;
    let pool = Pool::new(Topology::uniform(THREADS), Settings::with_threads(THREADS)).unwrap();
    let (stage, all_started) = (Stage::new("same"), Barrier::new(THREADS));
    for _frame in 0..10 {
        let mut first_items = PerThread::<Option<(usize, String)>>::default();
        pool.for_each(&stage, THREADS * 100, |items| {
            first_items.with(|first| {
                first.get_or_insert_with(|| {
                    // No thread can steal another's items before that one has started on them.
                    all_started.wait();
                    thread::sleep(Duration::from_millis(1));
                    (items.start, thread::current().name().unwrap().to_owned())
                });
            });
        });
        let mut starts: Vec<_> = first_items.iter_mut().filter_map(Option::take).collect();
        starts.sort();
        let workers = (1..THREADS).map(|index| (index * 100, format!("worker {index}")));
        assert!(starts.into_iter().skip(1).eq(workers));
    }
}

#[test]
fn a_short_loop_that_turns_out_to_be_long_is_shared_after_its_first_job() {
    let (pool, stage) = (pool(2), Stage::new("short"));
    (0..200).for_each(|_| pool.for_each(&stage, 3, |_| {}));
    let (runs, caller) = ([0; 3].map(AtomicUsize::new), thread::current().id());
    let worker_came = AtomicBool::new(false);
    pool.for_each(&stage, 3, |items| {
        if thread::current().id() != caller {
            worker_came.store(true, SeqCst);
        } else if items.start == 0 {
            thread::sleep(Duration::from_millis(1));
        } else {
            wait_until(|| worker_came.load(SeqCst));
        }
        items.for_each(|item| _ = runs[item].fetch_add(1, SeqCst));
    });
    assert!(worker_came.into_inner());
    assert_eq!(runs.map(AtomicUsize::into_inner), [1; 3]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_loop_may_have_more_items_than_32_bits_count() {
    let count = (1 << 33) + 5;
    let ranges = Mutex::new(Vec::new());
    pool(2).for_each(&Stage::new("huge"), count, |range| {
        ranges.lock().unwrap().push(range);
    });
    let mut ranges = ranges.into_inner().unwrap();
    ranges.sort_by_key(|range| range.start);
    let end = ranges.iter().fold(0, |end, range| {
        assert_eq!(range.start, end);
        range.end
    });
    assert_eq!(end, count);
}

#[test]
fn the_members_of_a_tuple_stay_aligned() {
    let inputs: Vec<usize> = (0..10_000).collect();
    let (mut doubles, mut indices) = (vec![0; 10_000], vec![0; 10_000]);
    let data = (&inputs, &mut doubles, &mut indices[..]);
    pool(3).for_each_mut(
        &Stage::new("zip"),
        data,
        |first, (inputs, doubles, indices)| {
            for (offset, input) in inputs.iter().enumerate() {
                doubles[offset] = input * 2;
                indices[offset] = first + offset;
            }
        },
    );
    assert_eq!(indices, inputs);
    assert!(doubles.into_iter().eq((0..20_000).step_by(2)));
}

#[test]
#[should_panic(expected = "equal item counts, not [3, 2]")]
fn members_of_different_lengths_are_refused() {
    let data = (&[1, 2, 3][..], &mut [0, 0][..]);
    pool(1).for_each_mut(&Stage::new("zip"), data, |_, _| {});
}

#[test]
fn chunks_are_never_split_and_the_last_may_be_short() {
    let mut elements = vec![0; 8 * 500 + 3];
    let chunks = Chunked::new(&mut elements, 8);
    pool(3).for_each_mut(&Stage::new("chunks"), chunks, |first, part| {
        for (offset, chunk) in part.chunks_mut(8).enumerate() {
            chunk.fill(first + offset);
        }
    });
    assert!(elements.into_iter().eq((0..4_003).map(|index| index / 8)));
}

#[test]
fn a_stuck_thread_holds_back_only_its_present_job() {
    const ITEMS: usize = 10_000;
    let (first, done) = (AtomicBool::new(true), AtomicUsize::new(0));
    pool(2).for_each(&Stage::new("stuck"), ITEMS, |range| {
        if first.swap(false, SeqCst) {
            assert!(range.len() < ITEMS / 100);
            wait_until(|| done.load(SeqCst) == ITEMS - range.len());
        }
        done.fetch_add(range.len(), SeqCst);
    });
    assert_eq!(done.into_inner(), ITEMS);
}

#[test]
fn a_batch_does_not_wait_for_a_worker_that_is_busy_elsewhere() {
    let pool = pool(2);
    let (held, released) = (AtomicUsize::new(0), AtomicBool::new(false));
    thread::scope(|threads| {
        threads.spawn(|| {
            on_every_thread(&pool, &Stage::new("hold"), || {
                held.fetch_add(1, SeqCst);
                wait_until(|| released.load(SeqCst));
            });
        });
        wait_until(|| held.load(SeqCst) == 2);
        assert_loop_works(&pool, 1_000);
        released.store(true, SeqCst);
    });
}

#[test]
fn loops_nest_deeper_than_the_pool_can_share() {
    fn descend(pool: &Pool, depth: usize, leaves: &AtomicUsize) {
        pool.for_each(&Stage::new("descend"), 2, |range| {
            for item in range {
                match item {
                    0 if depth > 0 => descend(pool, depth - 1, leaves),
                    _ => drop(leaves.fetch_add(1, SeqCst)),
                }
            }
        });
    }
    let leaves = AtomicUsize::new(0);
    descend(&pool(3), 100, &leaves);
    assert_eq!(leaves.into_inner(), 102);
}

#[test]
fn a_job_may_use_another_pool() {
    let (outer, inner) = (pool(4), pool(2));
    on_every_thread(&outer, &Stage::new("outer"), || {
        assert_loop_works(&inner, 500)
    });
}

#[test]
fn each_thread_has_its_own_scratch_value() {
    let mut thread_ids = PerThread::<Vec<thread::ThreadId>>::default();
    let pool = pool(4);
    for _ in 0..3 {
        on_every_thread(&pool, &Stage::new("visit"), || {
            thread_ids.with(|ids| ids.push(thread::current().id()));
        });
    }
    assert_eq!(thread_ids.iter_mut().count(), 4);
    assert!(thread_ids.iter_mut().all(|ids| *ids == [ids[0]; 3]));
}

#[test]
fn a_scratch_value_that_is_in_use_is_not_lent_again() {
    let mut values = PerThread::new(|| 0);
    for _ in 0..2 {
        values.with(|outer| {
            *outer += 1;
            values.with(|inner| *inner += 10);
        });
    }
    assert_eq!(
        values.iter_mut().map(|value| *value).collect::<Vec<_>>(),
        [2, 20]
    );
}
