//! What Windows says about the threads that the pool has placed.

#![expect(unsafe_code, reason = "GetThreadPriority")]

use std::sync::mpsc;
use std::thread;

use horsepower_pool::{Settings, Stage};
use horsepower_topology::Placement;
use windows_sys::Win32::System::Threading::{
    GetCurrentThread, GetThreadPriority, THREAD_PRIORITY_ABOVE_NORMAL, THREAD_PRIORITY_LOWEST,
    THREAD_PRIORITY_NORMAL,
};

use crate::{assert_loop_works, on_every_thread, pool};

fn own_priority() -> i32 {
    // SAFETY: the calls take no pointer.
    unsafe { GetThreadPriority(GetCurrentThread()) }
}

#[test]
fn the_render_thread_goes_before_jobs_and_background_tasks_after() {
    let pool = pool(3);
    let render = || {
        pool.place_render_thread();
        own_priority()
    };
    let render = thread::scope(|threads| threads.spawn(render).join().unwrap());
    assert_eq!(render, THREAD_PRIORITY_ABOVE_NORMAL);

    // A thread that is both stays a job thread.
    pool.place_main_thread();
    pool.place_render_thread();
    on_every_thread(&pool, &Stage::new("look"), || {
        assert_eq!(own_priority(), THREAD_PRIORITY_NORMAL);
    });

    let (sender, receiver) = mpsc::channel();
    pool.spawn_background(move || sender.send(own_priority()).unwrap());
    assert_eq!(receiver.recv().unwrap(), THREAD_PRIORITY_LOWEST);
}

#[test]
fn no_placement_is_refused() {
    let pool = pool(3);
    for &placement in Placement::ALL {
        pool.apply(Settings {
            placement,
            ..pool.settings()
        })
        .unwrap();
        pool.place_main_thread();
        on_every_thread(&pool, &Stage::new("move"), || {});
        assert_loop_works(&pool, 1_000);
        assert_eq!(pool.refusals(), [""; 0], "{placement}");
    }
}
