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

use crate::rig::{Rig, User, ms, rig};

/// Ends a frame in which each of `threads` threads, named `{name} 0` and up, does `work`.
fn record_frame(rig: &mut Rig, name: &str, threads: usize, work: impl Fn() + Sync) {
    let recorder = &mut rig.state_mut().recorder;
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

fn shown_frame(rig: &Rig) -> String {
    rig.get_by_label_contains("Frame ").value().unwrap()
}

fn axis(rig: &Rig) -> Vec<String> {
    let lanes = rig.place_of("Thread lanes");
    let ticks = rig
        .query_all_by_label_contains(" ms")
        .filter(|node| lanes.contains_rect(node.rect()));
    ticks.filter_map(|node| node.value()).collect()
}

#[test]
fn the_timeline_has_a_lane_a_budget_and_a_tooltip() {
    let mut rig = rig(2);
    record_frame(&mut rig, "a rider", 1, || {
        let _job = job_scope("animate");
        sleep(ms(20));
    });
    rig.open("Timeline");
    assert!(rig.sees("budget"));

    // Where the job lies depends on the machine's load, so the pointer sweeps the lane.
    let (lanes, y) = (
        rig.place_of("Thread lanes"),
        rig.place_of("a rider 0").center().y,
    );
    let is_found = (lanes.left() as u32..lanes.right() as u32).any(|x| {
        rig.hover_at(pos2(x as f32 + 0.5, y));
        rig.run_steps(2);
        rig.sees("animate job: ")
    });
    assert!(is_found);
    rig.click("Save trace");
    assert_eq!(rig.state().actions, [Action::SaveTrace]);
}

#[test]
fn the_timeline_follows_pauses_and_finds_the_worst_frame() {
    let mut rig = rig(2);
    rig.open("Timeline");
    let advance = |rig: &mut Rig, frames| {
        (0..frames).for_each(|_| rig.state_mut().recorder.end_frame());
        rig.wait(0.6);
        shown_frame(rig)
    };
    assert_eq!(advance(&mut rig, 3), "Frame 2:");
    rig.click("Pause");
    assert_eq!(advance(&mut rig, 3), "Frame 2:");
    rig.click("Pause");
    assert_eq!(advance(&mut rig, 1), "Frame 6:");

    rig.click("Worst frame");
    let worst = format!(
        "Frame {}:",
        rig.state().recorder.worst_frame().unwrap().number()
    );
    assert_eq!(advance(&mut rig, 5), worst);
}

#[test]
fn the_timeline_zooms_and_pans() {
    let mut rig = rig(2);
    record_frame(&mut rig, "zoomed", 1, || drop(scope("blink")));
    rig.open("Timeline");
    let whole = axis(&rig);

    rig.click("Zoom in");
    rig.click("Zoom in");
    let zoomed = axis(&rig);
    assert_ne!(zoomed, whole);

    let middle = rig.place_of("Thread lanes").center();
    rig.drag(middle, middle + vec2(250.0, 0.0));
    assert_ne!(axis(&rig), zoomed);
    (0..3).for_each(|_| rig.click("Zoom out"));
    assert_eq!(axis(&rig), whole);
}

#[test]
fn the_timeline_fits_128_threads() {
    let mut rig = rig(128);
    record_frame(&mut rig, "many", 128, || {
        (0..100).for_each(|_| drop(job_scope("steer")))
    });
    rig.open("Timeline");
    let lanes = rig.place_of("Thread lanes");
    assert!(
        lanes.height() >= 256.0 && rig.ctx.content_rect().contains_rect(lanes),
        "{lanes:?}"
    );
    assert!(rig.query_all_by_label_contains("many ").count() > 10);
}

#[test]
fn scopes_are_counted_and_sorted() {
    let mut rig = rig(2);
    record_frame(&mut rig, "sorted", 2, || {
        let _outer = scope("zz outer");
        (0..5).for_each(|_| drop(scope("zy inner")));
    });
    rig.open("Scopes");
    assert_eq!(
        [rig.beside("zz outer"), rig.beside("zy inner")].map(|row| row[0].clone()),
        ["2", "10"]
    );

    let outer_is_first =
        |rig: &Rig| rig.place_of("zz outer").top() < rig.place_of("zy inner").top();
    assert!(outer_is_first(&rig));
    for (column, expected) in [
        ("Calls", false),
        ("Calls", true),
        ("Scope", false),
        ("Worst", true),
        ("Mean", true),
    ] {
        rig.click(&format!("Sort by {column}"));
        assert_eq!(outer_is_first(&rig), expected, "{column}");
    }
}
