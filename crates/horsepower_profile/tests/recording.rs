//! The profiler as a program uses it, with the `enabled` feature and without.

use std::sync::{Barrier, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use horsepower_profile::{
    Category, CountingAllocator, ENABLED, Frame, Recorder, SPANS_PER_THREAD, Span, Trace,
    job_scope, profile_scope, register_thread_as,
};
use serde_json::Value;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// A recorder sees the whole process, so the tests take turns.
fn lock_process() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

fn on_thread(name: &str, work: impl FnOnce() + Send + 'static) {
    thread::Builder::new()
        .name(name.into())
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

fn end_frame(recorder: &mut Recorder) -> Frame<'_> {
    recorder.end_frame();
    recorder.recent().latest_frame().unwrap()
}

fn chrome_events(trace: &Trace) -> Vec<Value> {
    let mut json = Vec::new();
    trace.write_chrome_json(&mut json).unwrap();
    let file: Value = serde_json::from_slice(&json).unwrap();
    file["traceEvents"].as_array().unwrap().clone()
}

#[test]
#[cfg(not(feature = "enabled"))]
fn without_the_feature_nothing_is_recorded_or_allocated() {
    let mut recorder = Recorder::new();
    let allocations = CountingAllocator::on_this_thread();
    recorder.start_capture();
    drop(job_scope("job"));
    recorder.end_frame();
    assert_eq!(CountingAllocator::on_this_thread(), allocations);
    assert!(recorder.recent().latest_frame().is_none() && recorder.worst_frame().is_none());
    assert!(chrome_events(&recorder.finish_capture().unwrap()).is_empty());
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn a_thread_without_a_name_can_take_one() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    let work = || {
        register_thread_as("render");
        profile_scope!("draw");
    };
    thread::spawn(work).join().unwrap();
    let frame = end_frame(&mut recorder);
    assert!(frame.lanes().any(|lane| lane.thread_name() == "render"));
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn scopes_nest_and_several_share_a_block() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    {
        profile_scope!("outer");
        profile_scope!("middle");
        let _job = job_scope("inner");
    }
    let frame = end_frame(&mut recorder);
    let spans: Vec<Span> = frame.spans().collect();
    let kinds: Vec<_> = spans
        .iter()
        .map(|span| (span.name(), span.category()))
        .collect();
    assert_eq!(
        kinds,
        [
            ("inner", Category::Job),
            ("middle", Category::Scope),
            ("outer", Category::Scope)
        ]
    );
    for pair in spans.windows(2) {
        assert!(pair[1].start() <= pair[0].start() && pair[0].end() <= pair[1].end());
    }
    assert!(spans[2].end() <= frame.start() + frame.duration());
    assert_eq!(end_frame(&mut recorder).spans().len(), 0);
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn times_agree_with_the_system_clock() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    let started = Instant::now();
    let at_least = {
        profile_scope!("sleep");
        let inside = Instant::now();
        thread::sleep(Duration::from_millis(20));
        inside.elapsed()
    };
    let at_most = started.elapsed();
    let measured = end_frame(&mut recorder).spans().next().unwrap().duration();
    assert!(
        (at_least.mul_f64(0.99)..at_most.mul_f64(1.01)).contains(&measured),
        "{measured:?}"
    );
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn ended_threads_keep_their_spans_and_lanes_sort_by_number() {
    let _lock = lock_process();
    let mut recorders = [Recorder::new(), Recorder::new()];
    for name in ["worker 10", "main", "worker 2", "audio"] {
        on_thread(name, || drop(job_scope("job")));
    }
    for recorder in &mut recorders {
        let names: Vec<_> = end_frame(recorder)
            .lanes()
            .map(|lane| lane.thread_name())
            .collect();
        assert_eq!(names, ["main", "audio", "worker 2", "worker 10"]);
    }
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn a_full_buffer_keeps_the_newest_spans_and_counts_the_rest() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    {
        profile_scope!("outer");
        (0..SPANS_PER_THREAD + 9).for_each(|_| drop(job_scope("job")));
    }
    let frame = end_frame(&mut recorder);
    assert_eq!(
        (frame.spans().len(), frame.dropped_spans()),
        (SPANS_PER_THREAD, 10)
    );
    assert_eq!(frame.spans().last().unwrap().name(), "outer");
    assert_eq!(end_frame(&mut recorder).dropped_spans(), 0);
    assert_eq!(recorder.dropped_spans(), 10);
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn an_idle_recorder_holds_a_bounded_number_of_ended_threads() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    (0..300).for_each(|_| on_thread("brief", || drop(job_scope("job"))));
    let frame = end_frame(&mut recorder);
    assert!(frame.lanes().len() <= 256);
    assert_eq!(frame.lanes().len() as u64 + frame.dropped_spans(), 300);
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn the_worst_frame_is_the_longest_and_ages_out() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    thread::sleep(Duration::from_millis(10));
    for _ in 0..700 {
        recorder.end_frame();
        let longest = recorder.recent().frames().map(Frame::duration).max();
        assert_eq!(recorder.worst_frame().map(Frame::duration), longest);
    }
    assert_eq!(recorder.recent().frames().len(), 300);
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn steady_frames_allocate_nothing_however_their_size_varies() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    recorder.start_capture();
    recorder.end_frame();
    let allocations = CountingAllocator::on_this_thread();
    for jobs in 0..1000 {
        (0..jobs).for_each(|_| drop(job_scope("job")));
        recorder.end_frame();
    }
    assert_eq!(CountingAllocator::on_this_thread(), allocations);
    assert_eq!(recorder.finish_capture().unwrap().frames().len(), 1001);
    assert!(recorder.finish_capture().is_none());
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn many_busy_threads_allocate_nothing_and_lose_no_span() {
    const FRAMES: usize = 40;
    let _lock = lock_process();
    for threads in [32, 128] {
        let (mut recorder, turn) = (Recorder::new(), Barrier::new(threads + 1));
        let allocations_of_a_thread = || {
            register_thread_as("busy");
            turn.wait();
            let before = CountingAllocator::on_this_thread();
            for _ in 0..FRAMES {
                (0..500).for_each(|_| drop(job_scope("job")));
                turn.wait();
                turn.wait();
            }
            CountingAllocator::on_this_thread() - before
        };
        thread::scope(|scope| {
            let busy: Vec<_> = (0..threads)
                .map(|_| scope.spawn(allocations_of_a_thread))
                .collect();
            turn.wait();
            let spans = [(); FRAMES].map(|()| {
                turn.wait();
                let spans = end_frame(&mut recorder).spans().len();
                turn.wait();
                spans
            });
            assert_eq!(spans, [threads * 500; FRAMES]);
            assert!(busy.into_iter().all(|busy| busy.join().unwrap() == 0));
        });
    }
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn a_snapshot_and_a_capture_keep_their_spans_while_recording_goes_on() {
    let _lock = lock_process();
    let spans = |trace: &Trace| -> Vec<Span> { trace.frames().flat_map(Frame::spans).collect() };
    let mut recorder = Recorder::new();
    let record = |recorder: &mut Recorder, name| {
        for _ in 0..70 {
            (0..4000).for_each(|_| drop(job_scope(name)));
            recorder.end_frame();
        }
    };
    recorder.start_capture();
    record(&mut recorder, "early");
    let (snapshot, capture) = (recorder.recent().clone(), recorder.finish_capture());
    let early = spans(&snapshot);
    // Together they hold more than the recorder has spare buffers for.
    record(&mut recorder, "late");
    assert_eq!(early.len(), 65 * 4000);
    assert!(spans(&snapshot) == early && spans(&capture.unwrap()).ends_with(&early));
    assert!((spans(recorder.recent()).iter()).all(|span| span.name() == "late"));
}

#[test]
#[cfg_attr(not(feature = "enabled"), ignore = "needs the `enabled` feature")]
fn another_thread_writes_chrome_json_with_named_tracks() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    on_thread("wörker \"1\"", || {
        profile_scope!("back\\slash");
        let _job = job_scope("animate");
    });
    let job = end_frame(&mut recorder).spans().next().unwrap();
    let snapshot = recorder.recent().clone();
    let events = thread::spawn(move || chrome_events(&snapshot))
        .join()
        .unwrap();

    let named = |name: &str| events.iter().find(|event| event["name"] == name).unwrap();
    let (track, event) = (named("thread_name"), named("animate"));
    assert_eq!(
        (&track["ph"], &track["args"]["name"]),
        (&"M".into(), &"wörker \"1\"".into())
    );
    assert_eq!((&event["ph"], &event["cat"]), (&"X".into(), &"job".into()));
    assert_eq!(
        (&event["pid"], &event["tid"]),
        (&track["pid"], &track["tid"])
    );
    assert_eq!(event["ts"], job.start().as_nanos() as f64 / 1e3);
    assert_eq!(event["dur"], job.duration().as_nanos() as f64 / 1e3);
    assert_eq!(named("back\\slash")["cat"], "scope");
    assert_eq!(named("frame")["args"]["dropped_spans"], 0);
}

#[test]
fn a_failed_write_is_reported() {
    let _lock = lock_process();
    let mut too_small = [0_u8; 8];
    assert!(
        Recorder::new()
            .recent()
            .write_chrome_json(&mut too_small[..])
            .is_err()
    );
}

#[test]
fn the_feature_decides_whether_frames_are_kept() {
    let _lock = lock_process();
    let mut recorder = Recorder::new();
    recorder.end_frame();
    assert_eq!(recorder.recent().frames().len(), usize::from(ENABLED));
}

#[test]
fn allocations_count_for_their_own_thread_and_in_the_total() {
    let total = CountingAllocator::total();
    on_thread("allocating", || {
        let own = CountingAllocator::on_this_thread();
        let mut bytes = std::hint::black_box(vec![0_u8; 16]);
        bytes.reserve(1 << 16);
        std::hint::black_box((bytes, Box::new(1)));
        assert_eq!(CountingAllocator::on_this_thread() - own, 3);
    });
    assert!(CountingAllocator::total() - total >= 3);
}
