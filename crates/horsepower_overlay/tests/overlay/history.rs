//! The History panel.

use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Skinning, THREAD_SLIDER};

use crate::rig::{User, rig};

#[test]
fn each_change_gets_one_mark_for_a_minute_even_while_closed() {
    let mut rig = rig(4);
    rig.drag(THREAD_SLIDER.left_center(), THREAD_SLIDER.right_center());
    rig.wait(15.0);
    rig.state_mut().tuning.skinning = Skinning::Gpu;
    rig.wait(1.0);
    rig.open("History");
    assert!(rig.place_of("8 threads").right() < rig.place_of("gpu skinning").left());
    assert!(rig.query_by_label("1 thread").is_none());

    rig.state_mut().overlay.set_visible(false);
    rig.wait(50.0);
    rig.state_mut().overlay.set_visible(true);
    rig.run_steps(2);
    assert!(!rig.sees("8 threads") && rig.sees("gpu skinning"));
}

#[test]
fn thread_counts_are_compared_once_settled_and_under_like_settings() {
    let mut rig = rig(2);
    rig.open("History");
    rig.wait(3.0);
    rig.state_mut().tuning.threads = Some(6);
    rig.wait(2.0);
    assert!(rig.sees("Move the thread slider"));
    rig.wait(2.0);
    assert!(rig.sees("6 threads hold 3.00 times the horses of 2."));

    rig.state_mut().tuning.full_detail = true;
    rig.wait(4.0);
    assert!(rig.sees("Move the thread slider"));
}

#[test]
fn a_fixed_count_says_nothing_about_threads() {
    let mut rig = rig(2);
    rig.open("History");
    rig.wait(3.0);
    let tuning = &mut rig.state_mut().tuning;
    (tuning.threads, tuning.fixed_count) = (Some(4), Some(10));
    rig.wait(4.0);
    assert!(rig.sees("Move the thread slider"));
}
