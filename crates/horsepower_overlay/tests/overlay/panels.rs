//! The Threads, CPUs, Memory and Hand-off panels.

use std::time::Duration;

use egui::{Event, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Hop, Readings};
use horsepower_pool::{Pool, Settings, Stage};
use horsepower_profile::CountingAllocator;
use horsepower_topology::Topology;

use crate::harness::{User, WINDOW, harness, harness_with, hybrid, ms};

#[test]
fn a_thread_has_a_row_of_its_means_per_frame() {
    let mut harness = harness_with(hybrid(2, 4), WINDOW, 1.0);
    harness.open("Threads");
    assert_eq!(
        harness.texts_right_of("worker 5"),
        [
            "5",
            "efficiency",
            "20.0 ms",
            "1.00 ms",
            "19.0 ms",
            "120",
            "7"
        ]
    );
    assert!(harness.sees("the horses 21.0 ms") && harness.sees("all else 15.0 ms"));
}

#[test]
fn a_thread_that_rejoins_does_not_bring_its_past() {
    let mut harness = harness(2);
    harness.open("Threads");
    let host = harness.state_mut();
    let mut rejoined = host.readings.threads[1].clone();
    rejoined.busy += Duration::from_secs(3600);
    host.readings.threads.push(rejoined);
    host.tuning.threads = Some(3);
    for _ in 0..30 {
        harness.step();
        let busy = &harness.texts_right_of("worker 2")[2];
        assert!(["0 ms", "20.0 ms"].contains(&busy.as_str()), "{busy}");
    }
    assert_eq!(harness.texts_right_of("worker 2")[2], "20.0 ms");
}

#[test]
fn the_last_of_128_threads_is_a_scroll_away() {
    let mut harness = harness(128);
    harness.open("Threads");
    assert!(!harness.sees("worker 127"));
    harness.hover_at(harness.rect_of("worker 3").center());
    harness.event(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, -5000.0),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    });
    harness.wait(1.0);
    assert!(
        harness
            .ctx
            .content_rect()
            .contains_rect(harness.rect_of("worker 127"))
    );
    assert_eq!(harness.texts_right_of("worker 127")[0], "127");
}

#[test]
fn a_real_pool_is_read_by_stage_without_allocating() {
    static STAGES: [Stage; 2] = [Stage::new("first"), Stage::new("second")];
    let pool = Pool::new(Topology::detect(), Settings::with_threads(1)).unwrap();
    let mut readings = Readings::new(Topology::detect());
    for (stage, time) in STAGES.iter().zip([ms(1), ms(5)]) {
        pool.for_each(stage, 2, |_| std::thread::sleep(time));
    }
    pool.apply(Settings::with_threads(3)).unwrap();
    readings.read_pool(&pool);
    let before = CountingAllocator::on_this_thread();
    readings.read_pool(&pool);
    assert_eq!(CountingAllocator::on_this_thread(), before);

    assert_eq!(readings.stages, ["first", "second"]);
    let [main, _, _] = &readings.threads[..] else {
        panic!("the pool has three threads")
    };
    assert!(main.stages[1] >= ms(5));
    assert_eq!(main.stages.iter().sum::<Duration>(), main.busy);
}

#[test]
fn the_cpu_map_shows_classes_caches_and_load() {
    let mut harness = harness_with(hybrid(2, 4), WINDOW, 1.0);
    harness.state_mut().tuning.threads = Some(5);
    harness.open("CPUs");
    harness.wait(1.5);
    for text in [
        "6 cores, 8 logical CPUs",
        "L3 12.0 MiB",
        "performance: 2 cores",
        "efficiency: 4 cores",
        "CPU 5: 0% in jobs",
    ] {
        assert!(harness.sees(text), "{text}");
    }
    let [first, sibling, next_core] =
        [0, 1, 2].map(|cpu| harness.rect_of(&format!("CPU {cpu}: 50% in jobs")));
    assert!(sibling.left() - first.right() < next_core.left() - sibling.right());

    harness.hover_at(harness.rect_of("CPU 4: 50% in jobs").center());
    harness.run_steps(3);
    assert!(harness.sees("efficiency\nL2 2.00 MiB for CPUs 4-7"));
}

#[test]
fn the_cpu_map_has_room_for_128_cpus() {
    let mut harness = harness(128);
    harness.open("CPUs");
    let cells: Vec<_> = harness
        .query_all_by_label_contains("% in jobs")
        .map(|node| node.rect())
        .collect();
    assert_eq!(cells.len(), 128);
    for (index, cell) in cells.iter().enumerate() {
        assert!(harness.ctx.content_rect().contains_rect(*cell));
        assert!(!cells[..index].iter().any(|other| other.intersects(*cell)));
    }
}

#[test]
fn memory_is_given_per_horse_and_per_frame() {
    let mut harness = harness(2);
    harness.open("Memory");
    assert_eq!(
        harness.texts_right_of("Allocations a frame"),
        ["not counted"]
    );
    for _ in 0..30 {
        let readings = &mut harness.state_mut().readings;
        (
            readings.bytes_per_horse,
            readings.upload_bytes,
            readings.draw_calls,
        ) = (128, 1 << 20, 9);
        readings.allocations_so_far += 700;
        readings.crowd_allocations_so_far = Some(55);
        harness.step();
    }
    for (name, value) in [
        ("One more horse", "128 B"),
        ("All the horses", "250 KiB"),
        ("Allocations a frame", "700"),
        ("Of those, for the horses", "0"),
        ("Sent to the GPU a frame", "1.00 MiB"),
        ("Sent a second", "25.0 MiB"),
        ("Draw calls", "9"),
    ] {
        assert_eq!(harness.texts_right_of(name), [value]);
    }
}

#[test]
fn hops_are_listed_with_their_waits_in_milliseconds_and_frames() {
    let mut harness = harness(2);
    harness.open("Hand-off");
    assert!(harness.sees("No task has finished yet"));
    let hop = |(name, delay_us, frames)| Hop {
        name,
        delay: Duration::from_micros(delay_us),
        frames,
    };
    harness
        .state_mut()
        .readings
        .hops
        .extend([("import", 41_230, 1), ("lods", 80, 0), ("trace", 900, 0)].map(hop));
    harness.run_steps(2);
    assert_eq!(harness.texts_right_of("import"), ["41.2 ms", "1"]);
    assert_eq!(harness.texts_right_of("Typical wait"), ["0.90 ms"]);
    assert_eq!(harness.texts_right_of("Within the same frame"), ["2 of 3"]);
    assert!(harness.rect_of("trace").top() < harness.rect_of("import").top());
}
