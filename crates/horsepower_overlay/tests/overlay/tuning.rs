//! The Tuning panel.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Quality, Skinning, Tuning};
use horsepower_pool::SlowWorker;
use horsepower_topology::{CriticalPlacement, Placement};

use crate::rig::{Rig, User, rig};

fn tuning_panel() -> Rig {
    let mut rig = rig(4);
    rig.open("Tuning");
    rig
}

fn enter(rig: &mut Rig, field: &str, text: &str) {
    rig.get_by_label(field).click();
    rig.run_steps(2);
    rig.key_press_modifiers(Modifiers::COMMAND, Key::A);
    rig.event(egui::Event::Text(text.to_owned()));
    rig.press(Key::Enter);
}

#[test]
fn every_setting_has_a_control_and_reset_undoes_them_all() {
    let mut rig = tuning_panel();
    for choice in [
        "Placement: pinned",
        "Main, render: all",
        "Kernel: reference",
        "Skinning: gpu",
        "Full detail: on",
        "Quality: high",
        "Fullscreen: on",
    ] {
        rig.click(choice);
    }
    for (field, text) in [
        ("Threads value", "100"),
        ("Horses value", "12,500"),
        ("Target value", "59.94"),
        ("Job size value", "400"),
        ("Slow core value", "1.5"),
        ("Slow thread", "2"),
        ("Spikes value", "30"),
    ] {
        enter(&mut rig, field, text);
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
    assert_eq!(rig.state().tuning, expected);

    rig.click("Reset to defaults");
    assert_eq!(rig.state().tuning, Tuning::default());
}

#[test]
fn turning_the_controller_off_keeps_the_herd_as_it_is() {
    let mut rig = tuning_panel();
    rig.click("Controller: off");
    assert_eq!(rig.state().tuning.fixed_count, Some(4000));
    assert!(rig.sees("Fixed count"));
    rig.click("Controller: on");
    assert_eq!(rig.state().tuning.fixed_count, None);
}

#[test]
fn whatever_is_dragged_or_typed_can_be_applied_and_remembered() {
    let mut rig = tuning_panel();
    let check = |rig: &Rig| {
        let (tuning, topology) = (&rig.state().tuning, &rig.state().readings.topology);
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
        let rail = rig
            .get_by_role_and_label(egui::accesskit::Role::Slider, name)
            .rect();
        for end in [rail.left_center(), rail.right_center()] {
            let before = rig.state().tuning.clone();
            rig.drag(rail.center(), end);
            assert!(
                end.x < rail.center().x || rig.state().tuning != before,
                "{name}"
            );
            check(&rig);
        }
        for text in ["1e30", "NaN", "", "-5", "0"] {
            enter(&mut rig, &format!("{name} value"), text);
            check(&rig);
        }
    }
}

#[test]
fn typing_a_number_opens_no_panel_and_sets_nothing_early() {
    let mut rig = tuning_panel();
    rig.get_by_label("Target value").click();
    rig.run_steps(2);
    rig.key_press_modifiers(Modifiers::COMMAND, Key::A);
    rig.event(egui::Event::Text("7".to_owned()));
    rig.press(Key::Num7);
    assert!(!rig.sees("Close Memory"));
    assert_eq!(rig.state().tuning.target_fps, 30.0);
}
