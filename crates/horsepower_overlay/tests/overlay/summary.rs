//! The default view.

use egui::{Key, pos2, vec2};
use horsepower_budget::{Controller, Frame, Goal, Limit};
use horsepower_overlay::{Action, THREAD_SLIDER};
use horsepower_profile::CountingAllocator;
use horsepower_topology::Topology;

use crate::harness::{Host, User, WINDOW, harness, harness_with, ms};

#[test]
fn it_shows_the_count_the_rate_the_limit_and_the_stages() {
    let harness = harness(12);
    assert_eq!(harness.texts_right_of("25.0")[..2], ["40.0 ms", "40.0 ms"]);
    for text in [
        "12,000",
        "Limited by the CPU",
        "steer 4.0 ms",
        "animate 16.0 ms",
    ] {
        assert!(harness.sees(text), "{text}");
    }
    assert_eq!(harness.state().actions, []);
}

#[test]
fn the_intro_is_one_line_that_stays_until_the_user_moves_the_slider() {
    const INTRO: &str =
        "A faster CPU holds more horses. Drag this slider to use more or fewer threads.";
    let mut harness = harness(8);
    harness.state_mut().overlay.set_intro(INTRO);
    harness.state_mut().tuning.threads = Some(3);
    harness.wait(60.0);
    let place = harness.rect_of(INTRO);
    assert!(
        place.left() > THREAD_SLIDER.right() && place.height() < 20.0,
        "{place:?}"
    );

    harness.press(Key::Num2);
    harness.press(Key::Num2);
    assert!(harness.sees(INTRO));
    harness.drag(THREAD_SLIDER.center(), THREAD_SLIDER.right_center());
    assert!(!harness.sees(INTRO));
    harness.state_mut().overlay.set_intro(INTRO);
    harness.wait(1.0);
    assert!(!harness.sees(INTRO));
}

#[test]
fn four_buttons_of_the_hosts_share_a_line() {
    let labels = ["Record", "Sweep", "CPU score", "Play"];
    let mut harness = harness(2);
    for label in labels {
        harness.state_mut().overlay.add_button(label, "");
    }
    harness.run_steps(3);
    let places = labels.map(|label| harness.rect_of(label));
    assert!(
        places.iter().all(|place| place.top() == places[0].top()),
        "{places:?}"
    );
    assert!(places[3].right() <= harness.rect_of("Time per thread").right());
}

#[test]
fn the_one_percent_high_takes_one_frame_in_a_hundred() {
    let mut harness = harness(2);
    harness.wait(12.0);
    let mut high_after_a_stall = || {
        harness.state_mut().readings.frame.total = ms(90);
        harness.step();
        harness.state_mut().readings.frame.total = ms(40);
        harness.wait(1.2);
        harness.texts_right_of("25.0").swap_remove(1)
    };
    assert_eq!(
        [(); 3].map(|()| high_after_a_stall()),
        ["40.0 ms", "40.0 ms", "90.0 ms"]
    );
}

#[test]
fn the_thread_slider_is_where_its_constant_says() {
    for (cpus, size, scale) in [
        (1, WINDOW, 1.0),
        (128, WINDOW, 1.0),
        (8, vec2(1280.0, 720.0), 2.0),
        (8, WINDOW, 1.25),
        (2, vec2(260.0, 160.0), 1.0),
    ] {
        let mut harness = harness_with(Topology::uniform(cpus), size, scale);
        let host = harness.state_mut();
        host.readings.limit = Limit::Gpu;
        host.readings.refusals.push("No.".to_owned());
        host.overlay.add_button("Play", "");
        harness.run_steps(2);
        let place = harness.rect_of("Thread count");
        assert!(
            place.min.distance(THREAD_SLIDER.min) < 1.0
                && place.max.distance(THREAD_SLIDER.max) < 1.0,
            "{place:?} at {scale}"
        );

        harness.drag(THREAD_SLIDER.center(), THREAD_SLIDER.right_center());
        assert_eq!(harness.state().tuning.threads, Some((2 * cpus).max(4)));
        harness.drag(THREAD_SLIDER.center(), THREAD_SLIDER.left_center());
        assert_eq!(harness.state().tuning.threads, Some(1));
        assert!(harness.state().actions.contains(&Action::Retune));
    }
}

#[test]
fn a_drag_goes_on_while_the_limit_changes() {
    let mut harness = harness(8);
    harness.hover_at(THREAD_SLIDER.center());
    harness.drag_at(THREAD_SLIDER.center());
    harness.step();
    harness.state_mut().readings.limit = Limit::Gpu;
    harness.hover_at(THREAD_SLIDER.right_center());
    harness.run_steps(2);
    assert_eq!(harness.state().tuning.threads, Some(16));
}

#[test]
fn the_hosts_own_changes_ask_for_nothing() {
    let mut harness = harness(2);
    harness.open("Tuning");
    // Each lies past the end of its slider.
    let tuning = &mut harness.state_mut().tuning;
    (
        tuning.threads,
        tuning.target_fps,
        tuning.job_time_us,
        tuning.spikes,
    ) = (Some(100), 0.123, 900_000, 0.123);
    tuning.slow_worker = "500:50".parse().ok();
    let set = tuning.clone();
    harness.wait(1.0);
    assert_eq!(
        (&harness.state().tuning, &harness.state().actions[..]),
        (&set, &[][..])
    );
}

#[test]
fn each_limit_is_named() {
    let mut harness = harness(2);
    for (limit, text) in [
        (Limit::Gpu, "Limited by the GPU"),
        (Limit::Upload, "Limited by upload"),
        (Limit::Display, "Limited by the display"),
        (Limit::Cap, "Limited by the cap"),
    ] {
        harness.state_mut().readings.limit = limit;
        harness.step();
        assert!(harness.sees(text), "{text}");
    }
}

#[test]
fn full_detail_is_offered_when_the_gpu_is_the_limit() {
    let mut harness = harness(2);
    assert!(!harness.sees("Full detail"));
    harness.state_mut().readings.limit = Limit::Gpu;
    harness.step();
    harness.hover_at(harness.rect_of("Full detail").center());
    harness.wait(2.0);
    assert!(harness.sees("the GPU may still be the limit"));
    harness.click("Full detail");
    assert!(harness.state().tuning.full_detail);
    assert_eq!(harness.state().actions, [Action::Retune]);

    // It stays, so that it can be undone.
    harness.state_mut().readings.limit = Limit::Cpu;
    harness.step();
    harness.click("Full detail");
    assert!(!harness.state().tuning.full_detail);
}

#[test]
fn it_says_why_the_herd_is_no_larger() {
    let mut controller = Controller::new(Goal::default());
    let mut count = 8;
    for _ in 0..100 {
        count = controller.observe(Frame {
            count,
            total: ms(100),
            render_wait: ms(90),
            ..Frame::default()
        });
    }
    let shortfall = controller.shortfall().expect("no count reaches 30 fps");

    let mut harness = harness(2);
    harness.state_mut().readings.frame.cap = Some(2000);
    harness.step();
    assert!(harness.sees("buffers hold no more than 2,000 horses"));
    harness.state_mut().readings.shortfall = Some(shortfall);
    harness
        .state_mut()
        .readings
        .refusals
        .push("The system kept a thread off CPU 1.".to_owned());
    harness.state_mut().tuning.spikes = 0.1;
    harness.step();
    for text in [&shortfall.to_string(), "off CPU 1", "slowed on purpose"] {
        assert!(harness.sees(text), "{text}");
    }
}

#[test]
fn the_longest_stages_are_named_and_the_buttons_hold_still() {
    let mut harness = harness(2);
    harness
        .state_mut()
        .readings
        .stages
        .extend(["gaits", "sort", "a stage with a very long name"]);
    harness.step();
    let buttons = harness.rect_of("Panels");
    for _ in 0..30 {
        for thread in &mut harness.state_mut().readings.threads {
            thread.stages.resize(5, ms(0));
            thread.stages[3] += ms(1);
            thread.stages[4] += ms(2);
        }
        harness.step();
    }
    assert!(
        harness.sees("sort 1.0 ms") && harness.sees("long name 2.0 ms") && !harness.sees("gaits")
    );
    assert_eq!(harness.rect_of("Panels"), buttons);
}

#[test]
fn it_leaves_the_horses_visible() {
    for cpus in [2, 128, 1024] {
        let harness = harness(cpus);
        let pixels = (0..96).flat_map(|x| (0..54).map(move |y| pos2(x as f32, y as f32) * 10.0));
        let is_covered = |&point: &_| {
            harness
                .ctx
                .layer_id_at(point)
                .is_some_and(|layer| layer.order != egui::Order::Background)
        };
        let share = pixels.filter(is_covered).count() as f32 / (96.0 * 54.0);
        assert!(
            (0.05..0.14).contains(&share),
            "{cpus} threads cover {share}"
        );
    }
}

#[test]
fn a_drag_that_starts_on_the_card_is_not_the_cameras() {
    let mut harness = harness(2);
    for (start, is_the_overlays) in [(pos2(200.0, 30.0), true), (pos2(600.0, 300.0), false)] {
        harness.hover_at(start);
        harness.drag_at(start);
        harness.hover_at(pos2(700.0, 400.0));
        harness.run_steps(2);
        assert_eq!(harness.ctx.egui_wants_pointer_input(), is_the_overlays);
        harness.drop_at(pos2(700.0, 400.0));
    }
}

#[test]
fn the_hosts_buttons_and_notices_work() {
    let mut harness = harness(2);
    harness
        .state_mut()
        .overlay
        .add_button("Record", "")
        .add_button("Play", "")
        .add_button("Play", "again");
    harness.step();
    harness.click("Play");
    assert_eq!(harness.state().actions, [Action::Button("Play")]);

    harness
        .state_mut()
        .overlay
        .remove_button("Record")
        .notify("Saved <b>it</b>");
    harness.wait(5.0);
    assert!(harness.sees("Saved <b>it</b>") && !harness.sees("Record"));
    harness.wait(2.0);
    assert!(!harness.sees("Saved"));
}

#[test]
fn h_hides_it_and_f1_lists_the_keys() {
    let mut harness = harness(2);
    harness.state_mut().overlay.add_key("Right drag", "Pan");
    harness.press(Key::F1);
    assert_eq!(harness.texts_right_of("Right drag"), ["Pan"]);
    assert_eq!(harness.texts_right_of("H"), ["Hide or show the overlay"]);

    harness.key_press_modifiers(egui::Modifiers::CTRL, Key::H);
    harness.step();
    assert!(harness.state().overlay.is_visible());
    harness.press(Key::H);
    assert!(
        !harness.sees("horses")
            && !harness.sees("Pan")
            && harness.sees("H brings the overlay back")
    );
    harness.wait(3.0);
    assert!(!harness.sees("overlay"));
    harness.press(Key::H);
    assert!(harness.sees("horses") && harness.sees("Pan"));
}

#[test]
fn while_hidden_it_allocates_nothing() {
    let ctx = egui::Context::default();
    let mut host = Host::new(Topology::uniform(16));
    host.overlay.set_visible(false);
    host.tuning.threads = Some(16);
    ctx.begin_pass(egui::RawInput::default());
    let mut run_for_two_minutes = || (0..3000).for_each(|_| host.frame(&ctx));
    run_for_two_minutes();
    let before = CountingAllocator::on_this_thread();
    run_for_two_minutes();
    assert_eq!(CountingAllocator::on_this_thread(), before);
    ctx.end_pass().drop_without_applying_deltas();
}
