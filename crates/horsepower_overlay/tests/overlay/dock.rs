//! Opening, pinning and adding panels.

use std::time::Duration;

use egui::{Key, Order, Rect, vec2};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Action, Panel, THREAD_SLIDER, View};
use horsepower_topology::Topology;

use crate::harness::{Game, OverlayHarness, PANELS, User, WINDOW, harness, harness_with};

/// What the summary, the tabs and the open panels cover.
fn cards(harness: &OverlayHarness) -> Vec<Rect> {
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
fn assert_cards_lie_apart_on_screen(harness: &OverlayHarness, count: usize) {
    let places = cards(harness);
    assert_eq!(places.len(), count, "{places:?}");
    for (index, place) in places.iter().enumerate() {
        assert!(
            harness.ctx.content_rect().contains_rect(*place),
            "{place:?}"
        );
        assert!(
            !places[..index].iter().any(|other| other.intersects(*place)),
            "{places:?}"
        );
    }
}

fn open_panels(harness: &OverlayHarness) -> Vec<&'static str> {
    let is_open = |title: &&str| harness.sees(&format!("Close {title}"));
    PANELS.into_iter().filter(is_open).collect()
}

fn digits() -> impl Iterator<Item = Key> {
    ('1'..='9').map(|digit| Key::from_name(&digit.to_string()).unwrap())
}

#[test]
fn each_digit_in_turn_shows_its_panel_and_buries_nothing() {
    for (cpus, size) in [(2, WINDOW), (128, WINDOW), (16, vec2(1920.0, 1080.0))] {
        let mut harness = harness_with(Topology::uniform(cpus), size, 1.0);
        for (digit, title) in digits().zip(PANELS) {
            harness.press(digit);
            assert_eq!(open_panels(&harness), [title]);
            assert_cards_lie_apart_on_screen(&harness, 3);
        }
        harness.press(Key::Num9);
        assert_eq!(open_panels(&harness), ["Hand-off"]);
        harness.press(Key::Num8);
        assert_cards_lie_apart_on_screen(&harness, 1);
    }
}

#[test]
fn the_tabs_hold_still_and_the_dock_reopens_where_it_was_left() {
    let mut harness = harness(2);
    harness.click("Panels");
    let place = harness.rect_of("Tuning tab");
    for title in PANELS {
        harness.click(&format!("{title} tab"));
        assert_eq!(open_panels(&harness), [title]);
        assert_eq!(harness.rect_of("Tuning tab"), place);
    }
    harness.click("Close Hand-off");
    assert_cards_lie_apart_on_screen(&harness, 1);
    harness.click("Panels");
    assert_eq!(open_panels(&harness), ["Hand-off"]);
}

#[test]
fn a_pinned_panel_stays_beside_the_next_while_there_is_room() {
    let large = vec2(1920.0, 1080.0);
    let mut harness = harness_with(Topology::uniform(8), large, 1.0);
    harness.open("Tuning");
    harness.click("Pin Tuning");
    for title in &PANELS[1..] {
        harness.open(title);
        assert_eq!(open_panels(&harness), ["Tuning", title]);
        assert_cards_lie_apart_on_screen(&harness, 4);
    }
    harness.set_size(WINDOW).run_steps(4);
    assert_eq!(open_panels(&harness), ["Hand-off"]);
    assert_cards_lie_apart_on_screen(&harness, 3);
    harness.set_size(large).run_steps(4);
    assert_eq!(open_panels(&harness), ["Tuning", "Hand-off"]);
    harness.click("Close Hand-off");
    assert_eq!(open_panels(&harness), ["Tuning"]);
}

#[test]
fn a_tiny_window_holds_any_panel_and_recovers() {
    let mut harness = harness_with(Topology::uniform(128), WINDOW, 2.0);
    for title in PANELS {
        harness.open(title);
        let close = format!("Close {title}");
        let roomy = harness.rect_of(&close);
        for size in [
            vec2(320.0, 200.0),
            vec2(120.0, 90.0),
            vec2(1.0, 1.0),
            vec2(0.0, 0.0),
        ] {
            harness.set_size(size).run_steps(4);
            for place in cards(&harness).into_iter().filter(|_| size.x > 100.0) {
                assert!(
                    harness.ctx.content_rect().contains_rect(place),
                    "{title}: {place:?} in {size:?}"
                );
            }
        }
        harness.set_size(WINDOW).run_steps(4);
        assert_eq!(harness.rect_of(&close), roomy);
        assert_eq!(harness.rect_of("Thread count"), THREAD_SLIDER);
    }
}

#[test]
fn extreme_readings_show_no_nonsense() {
    let mut harness = harness_with(Topology::uniform(1), vec2(2560.0, 1440.0), 1.0);
    let extremes = [
        (Duration::ZERO, 0, -1.0),
        (Duration::from_secs(86_400), u32::MAX, 0.0),
        (Duration::from_nanos(1), 1, f64::INFINITY),
        (Duration::from_secs(1), 1, f64::NAN),
    ];
    for (title, (total, count, fps)) in PANELS
        .into_iter()
        .flat_map(|title| extremes.map(|it| (title, it)))
    {
        let host = harness.state_mut();
        (
            host.readings.frame.total,
            host.tuning.fixed_count,
            host.tuning.target_fps,
        ) = (total, Some(count), fps);
        harness.open(title);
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

/// Taller than the default window.
struct Scores;

impl Panel<Game> for Scores {
    fn title(&self) -> &str {
        "Scores"
    }

    fn show(&mut self, ui: &mut egui::Ui, _: &mut View<'_, Game>) {
        egui_plot::Plot::new("curve").height(200.0).show(ui, |_| {});
        (0..40).for_each(|row| _ = ui.label(format!("Score {row}")));
    }
}

#[test]
fn the_hosts_second_panel_opens_with_0_or_from_code() {
    let mut harness = harness(2);
    harness
        .state_mut()
        .overlay
        .add_panel(Wolves)
        .add_panel(Scores);
    harness.press(Key::Num0);
    assert!(harness.sees("Close Scores"));
    assert_cards_lie_apart_on_screen(&harness, 3);

    harness.press(Key::Num1);
    assert!(!harness.sees("Close Scores"));
    harness.open("Scores");
    assert!(harness.sees("Close Scores") && !harness.sees("Close Tuning"));
    assert!(!harness.state_mut().overlay.set_open("Cows", true));
}
