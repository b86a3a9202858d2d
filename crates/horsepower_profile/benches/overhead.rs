//! What a scope costs, and what profiling costs a frame.
//!
//! `cargo bench -p horsepower_profile --features enabled`

use std::hint::black_box;
use std::sync::Barrier;
use std::time::{Duration, Instant};

use horsepower_profile::{ENABLED, Recorder, profile_scope};

const SCOPES_PER_THREAD: u32 = 500;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);

fn median(samples: usize, mut measure: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<_> = (0..samples).map(|_| measure()).collect();
    times.sort_unstable();
    times[samples / 2]
}

fn time(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn record_a_frame_of_scopes() {
    for index in 0..SCOPES_PER_THREAD {
        profile_scope!("bench");
        black_box(index);
    }
}

/// The main thread's time for its scopes and `end_frame`, when each of `threads` threads records a
/// frame of scopes.
fn main_thread_time(threads: usize, is_capturing: bool) -> Duration {
    const FRAMES: usize = 101;
    let mut recorder = Recorder::new();
    if is_capturing {
        recorder.start_capture();
    }
    let barrier = Barrier::new(threads);
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|| {
                for _ in 0..FRAMES {
                    barrier.wait();
                    record_a_frame_of_scopes();
                    barrier.wait();
                }
            });
        }
        median(FRAMES, || {
            barrier.wait();
            barrier.wait();
            // Lets the others fall asleep, so that they do not take this thread's core.
            std::thread::sleep(Duration::from_millis(2));
            time(|| {
                record_a_frame_of_scopes();
                recorder.end_frame();
            })
        })
    })
}

fn main() {
    let each_ns = |total: Duration| total.as_nanos() as f64 / f64::from(SCOPES_PER_THREAD);
    let scopes = median(2001, || time(record_a_frame_of_scopes));
    let instants = median(2001, || {
        time(|| {
            for _ in 0..SCOPES_PER_THREAD {
                black_box((Instant::now(), Instant::now()));
            }
        })
    });
    println!("profiling is {}", if ENABLED { "on" } else { "off" });
    println!(
        "one scope             {:6.1} ns (target: under 50)",
        each_ns(scopes)
    );
    println!("two Instant::now()    {:6.1} ns", each_ns(instants));
    println!(
        "\n{SCOPES_PER_THREAD} scopes a thread; the main thread's share of a {FRAME:.1?} frame (target: under 1%)"
    );
    for threads in [2, 16, 64, 128] {
        let [plain, capturing] = [false, true].map(|is_capturing| {
            let time = main_thread_time(threads, is_capturing);
            format!("{time:8.1?}, {:.3}%", time.div_duration_f64(FRAME) * 100.0)
        });
        println!("{threads:4} threads: {plain}; with a capture running: {capturing}");
    }
}
