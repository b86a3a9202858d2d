//! The History panel.

use egui_kittest::kittest::Queryable;
use horsepower_budget::Limit;
use horsepower_overlay::{Skinning, THREAD_SLIDER};

use crate::harness::{User, harness};

#[test]
fn each_change_gets_one_mark_for_a_minute_even_while_closed() {
    let mut harness = harness(4);
    harness.drag(THREAD_SLIDER.left_center(), THREAD_SLIDER.right_center());
    harness.wait(15.0);
    harness.state_mut().tuning.skinning = Skinning::Gpu;
    harness.wait(1.0);
    harness.open("History");
    assert!(harness.rect_of("8 threads").right() < harness.rect_of("gpu skinning").left());
    assert!(harness.query_by_label("1 thread").is_none());

    harness.state_mut().overlay.set_visible(false);
    harness.wait(50.0);
    harness.state_mut().overlay.set_visible(true);
    harness.run_steps(2);
    assert!(harness.query_by_label("8 threads").is_none() && harness.sees("gpu skinning"));
}

#[test]
fn thread_counts_are_compared_once_settled_and_under_like_settings() {
    let mut harness = harness(2);
    harness.open("History");
    harness.wait(3.0);
    harness.state_mut().tuning.threads = Some(6);
    harness.wait(2.0);
    assert!(harness.sees("Move the thread slider"));
    harness.wait(2.0);
    assert!(harness.sees("6 threads hold 3.00 times the horses of 2."));

    harness.state_mut().tuning.full_detail = true;
    harness.wait(4.0);
    assert!(harness.sees("Move the thread slider"));
}

#[test]
fn a_fixed_count_says_nothing_about_threads() {
    let mut harness = harness(2);
    harness.open("History");
    harness.wait(3.0);
    let tuning = &mut harness.state_mut().tuning;
    (tuning.threads, tuning.fixed_count) = (Some(4), Some(10));
    harness.wait(4.0);
    assert!(harness.sees("Move the thread slider"));
}

#[test]
fn a_count_that_the_cpu_does_not_limit_is_left_out_with_its_reason() {
    for (limit, reason) in [
        (Limit::Gpu, "the GPU"),
        (Limit::Display, "the display"),
        (Limit::Memory, "memory"),
    ] {
        let mut harness = harness(1);
        harness.open("History");
        harness.wait(3.0);
        let host = harness.state_mut();
        (host.tuning.threads, host.horses_a_thread) = (Some(2), 235);
        host.readings.limit = limit;
        harness.wait(10.0);
        assert!(!harness.sees("times the horses"));
        assert!(harness.sees(&format!("Left out at 2 threads: {reason} was the limit.")));
    }
}

#[test]
fn a_count_is_left_out_for_as_long_as_it_moves() {
    let mut harness = harness(1);
    harness.open("History");
    harness.wait(3.0);
    harness.state_mut().tuning.threads = Some(2);
    for horses in (200..=900).step_by(100) {
        harness.state_mut().horses_a_thread = horses;
        harness.wait(1.0);
        assert!(!harness.sees("times the horses"));
    }
    assert!(harness.sees("Left out at 2 threads: the count had not settled."));
    harness.wait(2.0);
    assert!(harness.sees("2 threads hold 1.80 times the horses of 1."));
    assert!(!harness.sees("Left out") && !harness.sees("above the dashes"));

    harness.state_mut().horses_a_thread = 1300;
    harness.wait(3.0);
    assert!(harness.sees("2.60 times the horses of 1. That is above the dashes"));
}

#[test]
fn counts_are_not_compared_across_a_lowering_of_quality() {
    let mut harness = harness(1);
    harness.open("History");
    harness.wait(3.0);
    let host = harness.state_mut();
    (host.tuning.threads, host.readings.lowered) = (Some(2), "shadows".to_owned());
    harness.wait(5.0);
    assert!(!harness.sees("times the horses"));
    assert!(harness.sees("Left out at 1 thread: the quality has changed since."));
}
