//! Opening, placing and adding panels.

use std::time::Duration;

use egui::{Key, Order, Rect, vec2};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Action, Panel, THREAD_SLIDER, View};
use horsepower_topology::Topology;

use crate::harness::{Game, OverlayHarness, PANELS, User, WINDOW, harness, harness_with};

/// What the summary and the open panels cover.
fn window_rects(harness: &OverlayHarness) -> Vec<Rect> {
    harness.ctx.memory(|memory| {
        let layers = memory
            .areas()
            .visible_layer_ids()
            .into_iter()
            .filter(|layer| layer.order == Order::Middle);
        layers
            .filter_map(|layer| memory.area_rect(layer.id))
            .collect()
    })
}

#[track_caller]
fn assert_nine_windows_lie_apart(harness: &OverlayHarness) {
    let places = window_rects(harness);
    assert_eq!(places.len(), 9);
    for (index, place) in places.iter().enumerate() {
        assert!(
            !places[..index].iter().any(|other| other.intersects(*place)),
            "{places:?}"
        );
    }
}

#[test]
fn a_digit_or_the_list_opens_each_panel() {
    let mut harness = harness(2);
    harness.click("Panels");
    for (digit, title) in ('1'..).zip(PANELS) {
        let close = format!("Close {title}");
        harness.press(Key::from_name(&digit.to_string()).unwrap());
        harness.click(&close);
        assert!(!harness.sees(&close));
        harness.click(title);
        assert!(harness.sees(&close));
        harness.click(title);
        assert!(!harness.sees(&close));
    }
    harness.press(Key::Num9);
    assert_eq!(window_rects(&harness).len(), 1);
}

#[test]
fn every_panel_fits_beside_the_summary_in_the_smallest_default_window() {
    for cpus in [2, 128] {
        let mut harness = harness(cpus);
        for title in PANELS {
            harness.open(title);
            let [a, b] = window_rects(&harness)[..] else {
                panic!("{title} did not open")
            };
            assert!(
                !a.intersects(b) && harness.ctx.content_rect().contains_rect(a | b),
                "{title}: {a:?}, {b:?}"
            );
            harness.state_mut().overlay.set_open(title, false);
        }
    }
}

#[test]
fn panels_open_in_free_places_and_can_be_dragged() {
    let mut harness = harness_with(Topology::uniform(8), vec2(1920.0, 1080.0), 1.0);
    PANELS.into_iter().for_each(|title| harness.open(title));
    assert_nine_windows_lie_apart(&harness);

    let title = harness.rect_of("Tuning");
    harness.drag(title.center(), title.center() + vec2(100.0, 50.0));
    assert_eq!(
        harness.rect_of("Tuning"),
        title.translate(vec2(100.0, 50.0))
    );
}

#[test]
fn a_tiny_window_holds_every_panel_and_recovers() {
    let mut harness = harness_with(Topology::uniform(128), WINDOW, 2.0);
    PANELS.into_iter().for_each(|title| harness.open(title));
    let sizes = |harness: &OverlayHarness| {
        let mut sizes: Vec<_> = window_rects(harness)
            .iter()
            .map(|rect| (rect.width() as u32, rect.height() as u32))
            .collect();
        sizes.sort_unstable();
        sizes
    };
    let roomy = sizes(&harness);
    for size in [
        vec2(320.0, 200.0),
        vec2(120.0, 90.0),
        vec2(1.0, 1.0),
        vec2(0.0, 0.0),
    ] {
        harness.set_size(size).run_steps(4);
        for place in window_rects(&harness)
            .into_iter()
            .filter(|_| size.x > 100.0)
        {
            assert!(
                harness.ctx.content_rect().contains_rect(place),
                "{place:?} in {size:?}"
            );
        }
    }
    harness.set_size(WINDOW).run_steps(4);
    assert_eq!(sizes(&harness), roomy);
    assert_eq!(harness.rect_of("Thread count"), THREAD_SLIDER);
}

/// Where each panel's close button is.
fn corners(harness: &OverlayHarness) -> [Rect; 8] {
    PANELS.map(|title| harness.rect_of(&format!("Close {title}")))
}

#[test]
fn panels_return_to_their_places_after_the_window_was_tiny() {
    let large = vec2(1920.0, 1080.0);
    let mut harness = harness_with(Topology::uniform(8), large, 2.0);
    PANELS.into_iter().for_each(|title| harness.open(title));
    let title = harness.rect_of("Tuning").center();
    harness.drag(title, title + vec2(100.0, 50.0));
    let before = corners(&harness);
    for small in [vec2(1.0, 1.0), vec2(0.0, 0.0), vec2(500.0, 300.0)] {
        harness.set_size(small).run_steps(4);
        harness.set_size(large).run_steps(4);
        assert_eq!(corners(&harness), before, "after {small:?}");
    }
}

#[test]
fn panels_that_opened_in_a_tiny_window_spread_out_when_it_grows() {
    let mut harness = harness_with(Topology::uniform(8), vec2(1.0, 1.0), 1.0);
    PANELS.into_iter().for_each(|title| harness.open(title));
    harness.set_size(vec2(1920.0, 1080.0)).run_steps(4);
    assert_nine_windows_lie_apart(&harness);
}

#[test]
fn a_panel_that_a_small_window_pushed_is_dragged_from_where_it_is() {
    let mut harness = harness(2);
    harness.open("Memory");
    harness.set_size(vec2(400.0, 540.0)).run_steps(4);
    let (title, offset) = (harness.rect_of("Memory"), vec2(-30.0, 250.0));
    harness.drag(title.center(), title.center() + offset);
    harness.set_size(WINDOW).run_steps(4);
    assert_eq!(harness.rect_of("Memory"), title.translate(offset));
}

#[test]
fn extreme_readings_show_no_nonsense() {
    let mut harness = harness_with(Topology::uniform(1), vec2(2560.0, 1440.0), 1.0);
    PANELS.into_iter().for_each(|title| harness.open(title));
    for (total, count, fps) in [
        (Duration::ZERO, 0, -1.0),
        (Duration::from_secs(86_400), u32::MAX, 0.0),
        (Duration::from_nanos(1), 1, f64::INFINITY),
        (Duration::from_secs(1), 1, f64::NAN),
    ] {
        let host = harness.state_mut();
        (
            host.readings.frame.total,
            host.tuning.fixed_count,
            host.tuning.target_fps,
        ) = (total, Some(count), fps);
        harness.run_steps(3);
        for word in ["NaN", "inf"] {
            // The History panel repeats the host's own target.
            for label in harness
                .query_all_by_label_contains(word)
                .filter_map(|node| node.value())
            {
                assert!(label.contains(&format!("{word} fps")), "{label}");
            }
        }
        assert_eq!(harness.state().actions, []);
    }
}

struct Wolves;

impl Panel<Game> for Wolves {
    fn title(&self) -> &str {
        "Wolves"
    }

    fn show(&mut self, ui: &mut egui::Ui, view: &mut View<'_, Game>) {
        if ui.button("Release").clicked() {
            view.host.wolves += 1;
            view.tuning.fixed_count = Some(view.readings.frame.count - 1);
        }
        ui.text_edit_singleline(&mut view.host.name);
    }
}

#[test]
fn a_game_adds_a_panel_that_reaches_its_own_state() {
    let mut harness = harness(2);
    harness.state_mut().overlay.add_panel(Wolves);
    harness.press(Key::Num9);
    harness.click("Release");
    let host = harness.state();
    assert_eq!(
        (host.game.wolves, host.tuning.fixed_count, &host.actions[..]),
        (1, Some(1999), &[Action::Retune][..])
    );

    harness
        .get_by_role(egui::accesskit::Role::TextInput)
        .click();
    harness.step();
    harness.press(Key::H);
    assert!(harness.state().overlay.is_visible());
}
