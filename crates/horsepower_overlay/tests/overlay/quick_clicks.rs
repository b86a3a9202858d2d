//! At a low frame rate a whole click, and the movement after it, arrive in one frame.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Action, Quality, Skinning, THREAD_SLIDER};

use crate::harness::{OverlayHarness, User, harness};

/// Over the scene, clear of every panel.
const AWAY: Pos2 = pos2(940.0, 520.0);

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

fn drag(from: Pos2, to: Pos2) -> Vec<Event> {
    vec![
        Event::PointerMoved(from),
        button(from, true),
        Event::PointerMoved(to),
        button(to, false),
    ]
}

fn click(pos: Pos2) -> Vec<Event> {
    drag(pos, pos)
}

fn click_and_leave(pos: Pos2) -> Vec<Event> {
    [click(pos), vec![Event::PointerMoved(AWAY)]].concat()
}

/// The harness's own methods would give each event a frame of its own.
fn in_one_frame(harness: &mut OverlayHarness, events: Vec<Event>) {
    harness.input_mut().events.extend(events);
    harness.run_steps(6);
}

#[test]
fn the_thread_slider_takes_a_quick_click_or_drag() {
    let mut harness = harness(8);
    let [left, right] = [
        THREAD_SLIDER.left_center() + vec2(2.0, 0.0),
        THREAD_SLIDER.right_center() - vec2(2.0, 0.0),
    ];
    for (events, threads) in [
        (click(right), 16),
        (click_and_leave(left), 1),
        (
            [drag(left, right), vec![Event::PointerMoved(left)]].concat(),
            16,
        ),
        ([click(left), vec![Event::PointerGone]].concat(), 1),
    ] {
        in_one_frame(&mut harness, events);
        assert_eq!(harness.state().tuning.threads, Some(threads));
    }
}

#[test]
fn a_drag_ends_where_the_button_was_released() {
    let mut harness = harness(8);
    let (start, end) = (THREAD_SLIDER.center(), pos2(0.0, 400.0));
    in_one_frame(
        &mut harness,
        vec![Event::PointerMoved(start), button(start, true)],
    );
    in_one_frame(
        &mut harness,
        vec![
            Event::PointerMoved(end),
            button(end, false),
            Event::PointerMoved(AWAY),
        ],
    );
    assert_eq!(harness.state().tuning.threads, Some(1));
}

#[test]
fn every_other_slider_takes_a_quick_click() {
    let mut harness = harness(4);
    harness.open("Tuning");
    for name in [
        "Horses",
        "Target",
        "Threads",
        "Job size",
        "Slow core",
        "Spikes",
    ] {
        let before = harness.state().tuning.clone();
        let rail = harness.get_by_role_and_label(Role::Slider, name).rect();
        in_one_frame(&mut harness, click_and_leave(rail.lerp_inside([0.9, 0.5])));
        assert_eq!(
            harness.state().tuning.changes_from(&before).len(),
            1,
            "{name}"
        );
    }
}

#[test]
fn buttons_and_boxes_take_quick_clicks_in_order() {
    let mut harness = harness(4);
    harness.state_mut().overlay.add_button("Play", "");
    harness.open("Tuning");
    let clicks = ["Play", "Skinning: gpu", "Quality: low", "Quality: high"]
        .map(|label| click_and_leave(harness.rect_of(label).center()));
    in_one_frame(&mut harness, clicks.concat());
    let host = harness.state();
    assert_eq!(
        (host.actions[0], host.tuning.skinning, host.tuning.quality),
        (Action::Button("Play"), Skinning::Gpu, Quality::High)
    );

    let events = click_and_leave(harness.rect_of("Horses value").center());
    in_one_frame(
        &mut harness,
        [events, vec![Event::Text("10k".into())]].concat(),
    );
    harness.press(Key::Enter);
    assert_eq!(harness.state().tuning.fixed_count, Some(10_000));
}

#[test]
fn a_button_takes_a_click_in_a_frame_longer_than_egui_allows_a_click() {
    let mut harness = harness(2);
    let events = click_and_leave(harness.rect_of("Keys").center());
    harness.input_mut().events.extend(events);
    for seconds in 100..106 {
        harness.input_mut().time = Some(seconds.into());
        harness.step();
    }
    assert!(harness.sees("Close Keys"));
}

#[test]
fn a_tab_takes_a_quick_click() {
    let mut harness = harness(2);
    harness.open("Memory");
    let events = click_and_leave(harness.rect_of("History tab").center());
    in_one_frame(&mut harness, events);
    assert!(harness.sees("Close History"));
}

#[test]
fn input_that_is_not_on_the_overlay_is_never_delayed() {
    let mut harness = harness(2);
    let events = [click(AWAY), drag(AWAY, THREAD_SLIDER.center())].concat();
    harness.input_mut().events.clone_from(&events);
    harness.step();
    assert_eq!(harness.ctx.input(|input| input.events.clone()), events);
    harness.run_steps(3);
    assert_eq!(harness.state().actions, []);
}
