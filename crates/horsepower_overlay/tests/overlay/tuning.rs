//! The Tuning panel.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Quality, Skinning, Tuning};
use horsepower_pool::SlowWorker;
use horsepower_topology::{CriticalPlacement, Placement};

use crate::harness::{OverlayHarness, User, harness};

fn tuning_panel() -> OverlayHarness {
    let mut harness = harness(4);
    harness.open("Tuning");
    harness
}

fn enter(harness: &mut OverlayHarness, field: &str, text: &str) {
    harness.get_by_label(field).click();
    harness.run_steps(2);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.event(egui::Event::Text(text.to_owned()));
    harness.press(Key::Enter);
}

#[test]
fn every_setting_has_a_control_and_reset_undoes_them_all() {
    let mut harness = tuning_panel();
    for choice in [
        "Placement: pinned",
        "Main, render: all",
        "Kernel: reference",
        "Skinning: gpu",
        "Full detail: on",
        "Quality: high",
        "Fullscreen: on",
        "Modifiers: legs",
        "Modifiers: spine",
        "Modifiers: hair",
        "Modifiers: head",
    ] {
        harness.click(choice);
    }
    for (field, text) in [
        ("Threads value", "100"),
        ("Horses value", "12,500"),
        ("Target value", "59.94"),
        ("Job size value", "400"),
        ("Slow core value", "1.5"),
        ("Slow thread", "2"),
        ("Spikes value", "30"),
        ("Hour value", "6.5"),
    ] {
        enter(&mut harness, field, text);
    }

    let mut expected = Tuning::default();
    expected.threads = Some(100);
    expected.placement = Placement::Pinned;
    expected.critical_placement = CriticalPlacement::All;
    expected.job_time_us = 400;
    expected.kernel = "reference".to_owned();
    expected.skinning = Skinning::Gpu;
    expected.target_fps = 59.94;
    expected.fixed_count = Some(12_500);
    expected.slow_worker = Some(SlowWorker {
        index: 2,
        factor: 1.5,
    });
    expected.spikes = 0.3;
    expected.full_detail = true;
    expected.quality = Quality::High;
    expected.fullscreen = true;
    (expected.hour, expected.day_drift) = (6.5, false);
    (expected.leg_ik, expected.spine_bend) = (false, false);
    (expected.follow_through, expected.look_at_threats) = (false, false);
    assert_eq!(harness.state().tuning, expected);

    harness.click("Reset to defaults");
    assert_eq!(harness.state().tuning, Tuning::default());
}

#[test]
fn turning_the_controller_off_keeps_the_herd_as_it_is() {
    let mut harness = tuning_panel();
    harness.click("Auto count: off");
    assert_eq!(harness.state().tuning.fixed_count, Some(4000));
    assert!(harness.sees("Fixed count"));
    harness.click("Auto count: on");
    assert_eq!(harness.state().tuning.fixed_count, None);
}

#[test]
fn whatever_is_dragged_or_typed_can_be_applied_and_saved() {
    let mut harness = tuning_panel();
    let check = |harness: &OverlayHarness| {
        let (tuning, topology) = (&harness.state().tuning, &harness.state().readings.topology);
        assert_eq!(tuning.pool_settings(topology).validate(), Ok(()));
        let stored = serde_json::to_string(tuning).unwrap();
        assert_eq!(&serde_json::from_str::<Tuning>(&stored).unwrap(), tuning);
    };
    for name in [
        "Slow core",
        "Threads",
        "Horses",
        "Target",
        "Job size",
        "Spikes",
    ] {
        let rail = harness
            .get_by_role_and_label(egui::accesskit::Role::Slider, name)
            .rect();
        for end in [rail.right_center(), rail.left_center()] {
            let before = harness.state().tuning.clone();
            harness.drag(rail.center(), end);
            assert_ne!(harness.state().tuning, before, "{name}");
            check(&harness);
        }
        for text in ["1e30", "1e15", "NaN", "", "-5", "0"] {
            enter(&mut harness, &format!("{name} value"), text);
            check(&harness);
        }
    }
}

#[test]
fn typing_a_number_opens_no_panel_and_sets_nothing_early() {
    let mut harness = tuning_panel();
    harness.get_by_label("Target value").click();
    harness.run_steps(2);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.event(egui::Event::Text("7".to_owned()));
    harness.press(Key::Num7);
    assert!(!harness.sees("Close Memory"));
    assert_eq!(harness.state().tuning.target_fps, 30.0);
}

#[test]
fn a_box_takes_the_numbers_that_a_flag_takes_and_explains_the_rest() {
    let mut harness = tuning_panel();
    for (text, count) in [
        ("10k", 10_000),
        ("1.5k", 1500),
        ("2M", 2_000_000),
        ("10_000", 10_000),
        ("12 500 horses", 12_500),
    ] {
        enter(&mut harness, "Horses value", text);
        assert_eq!(harness.state().tuning.fixed_count, Some(count), "{text}");
    }
    for (text, reason) in [
        ("10,00", "three digits"),
        ("10.000", "10 or 10000"),
        ("1,5k", "write 1.5k"),
    ] {
        enter(&mut harness, "Horses value", text);
        assert_eq!(harness.state().tuning.fixed_count, Some(12_500), "{text}");
        assert!(harness.sees(reason), "{text}");
    }
    harness.wait(6.0);
    assert!(!harness.sees("write 1.5k"));

    enter(&mut harness, "Target value", "59,94 fps");
    assert_eq!(harness.state().tuning.target_fps, 59.94);
}

#[test]
fn visiting_a_box_leaves_the_hosts_value_as_it_is() {
    let mut harness = tuning_panel();
    let tuning = &mut harness.state_mut().tuning;
    (tuning.threads, tuning.fixed_count, tuning.target_fps) = (Some(2000), Some(0), 0.123);
    (tuning.job_time_us, tuning.spikes, tuning.slow_worker) =
        (900_000, 0.123, "5000:50.123".parse().ok());
    let set = tuning.clone();
    harness.run_steps(2);
    for field in [
        "Threads value",
        "Horses value",
        "Target value",
        "Job size value",
        "Slow core value",
        "Slow thread",
        "Spikes value",
    ] {
        harness.get_by_label(field).click();
        harness.run_steps(2);
        harness.press(Key::Enter);
        assert_eq!(harness.state().tuning, set, "{field}");
    }
    assert_eq!(harness.state().actions, []);
}

#[test]
fn the_arrow_keys_stop_at_a_boxs_limits() {
    let mut harness = tuning_panel();
    harness.state_mut().tuning.spikes = 0.99;
    harness.get_by_label("Spikes value").click();
    harness.run_steps(2);
    (0..3).for_each(|_| harness.press(Key::ArrowUp));
    assert_eq!(harness.state().tuning.spikes, 1.0);
}

#[test]
fn any_count_that_the_controller_reaches_can_be_saved() {
    let most = horsepower_budget::Goal::default().max;
    assert!(Tuning::SAVED_FIXED_COUNTS.contains(&most));
}
