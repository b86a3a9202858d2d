//! The History panel.

use egui_kittest::kittest::Queryable;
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
    assert!(!harness.sees("8 threads") && harness.sees("gpu skinning"));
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
