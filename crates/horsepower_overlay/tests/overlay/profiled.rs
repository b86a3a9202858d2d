//! The Timeline and Scopes panels, over real spans.
//!
//! A recorder sees every thread of the process, so each test has names of its own, and asks only
//! about those.

use std::sync::Barrier;
use std::thread::{self, sleep};

use egui::{pos2, vec2};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::Action;
use horsepower_profile::{job_scope, scope};

use crate::harness::{OverlayHarness, User, harness, ms};

/// Ends a frame in which each of `threads` threads, named `{name} 0` and up, does `work`.
fn record_frame(harness: &mut OverlayHarness, name: &str, threads: usize, work: impl Fn() + Sync) {
    let recorder = &mut harness.state_mut().recorder;
    *recorder = horsepower_profile::Recorder::new();
    let start = Barrier::new(threads);
    thread::scope(|scope| {
        for index in 0..threads {
            let builder = thread::Builder::new().name(format!("{name} {index}"));
            let body = || {
                start.wait();
                work();
            };
            builder.spawn_scoped(scope, body).unwrap();
        }
    });
    recorder.end_frame();
}

fn shown_frame(harness: &OverlayHarness) -> String {
    harness.get_by_label_contains("Frame ").value().unwrap()
}

fn axis(harness: &OverlayHarness) -> Vec<String> {
    let lanes = harness.rect_of("Thread lanes");
    let ticks = harness
        .query_all_by_label_contains(" ms")
        .filter(|node| lanes.contains_rect(node.rect()));
    ticks.filter_map(|node| node.value()).collect()
}

#[test]
fn the_timeline_has_a_lane_a_budget_and_a_tooltip() {
    let mut harness = harness(2);
    record_frame(&mut harness, "a rider", 1, || {
        let _job = job_scope("animate");
        sleep(ms(20));
    });
    harness.open("Timeline");
    assert!(harness.sees("target"));

    // Where the job lies depends on the machine's load, so the pointer sweeps the lane.
    let (lanes, y) = (
        harness.rect_of("Thread lanes"),
        harness.rect_of("a rider 0").center().y,
    );
    let is_found = (lanes.left() as u32..lanes.right() as u32).any(|x| {
        harness.hover_at(pos2(x as f32 + 0.5, y));
        harness.run_steps(2);
        harness.sees("animate job: ")
    });
    assert!(is_found);
    harness.click("Save trace");
    assert_eq!(harness.state().actions, [Action::SaveTrace]);
}

#[test]
fn the_timeline_follows_pauses_and_finds_the_worst_frame() {
    let mut harness = harness(2);
    harness.open("Timeline");
    let advance = |harness: &mut OverlayHarness, frames| {
        (0..frames).for_each(|_| harness.state_mut().recorder.end_frame());
        harness.wait(0.6);
        shown_frame(harness)
    };
    assert_eq!(advance(&mut harness, 3), "Frame 2:");
    harness.click("Pause");
    assert_eq!(advance(&mut harness, 3), "Frame 2:");
    harness.click("Pause");
    assert_eq!(advance(&mut harness, 1), "Frame 6:");

    harness.click("Worst frame");
    let worst = format!(
        "Frame {}:",
        harness.state().recorder.worst_frame().unwrap().number()
    );
    assert_eq!(advance(&mut harness, 5), worst);
}

#[test]
fn the_timeline_zooms_and_pans() {
    let mut harness = harness(2);
    record_frame(&mut harness, "zoomed", 1, || drop(scope("blink")));
    harness.open("Timeline");
    let whole = axis(&harness);

    harness.click("Zoom in");
    harness.click("Zoom in");
    let zoomed = axis(&harness);
    assert_ne!(zoomed, whole);

    let middle = harness.rect_of("Thread lanes").center();
    harness.drag(middle, middle + vec2(250.0, 0.0));
    assert_ne!(axis(&harness), zoomed);
    (0..3).for_each(|_| harness.click("Zoom out"));
    assert_eq!(axis(&harness), whole);
}

#[test]
fn the_timeline_fits_128_threads() {
    let mut harness = harness(128);
    record_frame(&mut harness, "many", 128, || {
        (0..100).for_each(|_| drop(job_scope("steer")))
    });
    harness.open("Timeline");
    let lanes = harness.rect_of("Thread lanes");
    assert!(
        lanes.height() >= 256.0 && harness.ctx.content_rect().contains_rect(lanes),
        "{lanes:?}"
    );
    assert!(harness.query_all_by_label_contains("many ").count() > 10);
}

#[test]
fn scopes_are_counted_and_sorted() {
    let mut harness = harness(2);
    record_frame(&mut harness, "sorted", 2, || {
        let _outer = scope("zz outer");
        (0..5).for_each(|_| drop(scope("zy inner")));
    });
    harness.open("Scopes");
    assert_eq!(
        [
            harness.texts_right_of("zz outer"),
            harness.texts_right_of("zy inner")
        ]
        .map(|row| row[0].clone()),
        ["2", "10"]
    );

    let outer_is_first = |harness: &OverlayHarness| {
        harness.rect_of("zz outer").top() < harness.rect_of("zy inner").top()
    };
    assert!(outer_is_first(&harness));
    for (column, expected) in [
        ("Calls", false),
        ("Calls", true),
        ("Scope", false),
        ("Worst", true),
        ("Mean", true),
    ] {
        harness.click(&format!("Sort by {column}"));
        assert_eq!(outer_is_first(&harness), expected, "{column}");
    }
}
