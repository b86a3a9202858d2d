//! Opening, placing and adding panels.

use std::time::Duration;

use egui::{Key, Order, Rect, vec2};
use egui_kittest::kittest::Queryable;
use horsepower_overlay::{Action, Panel, THREAD_SLIDER, View};
use horsepower_topology::Topology;

use crate::rig::{Game, PANELS, Rig, User, WINDOW, rig, rig_with};

/// What the summary and the open panels cover.
fn surfaces(rig: &Rig) -> Vec<Rect> {
    rig.ctx.memory(|memory| {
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

#[test]
fn a_digit_or_the_list_opens_each_panel() {
    let mut rig = rig(2);
    rig.click("Panels");
    for (digit, title) in ('1'..).zip(PANELS) {
        let close = format!("Close {title}");
        rig.press(Key::from_name(&digit.to_string()).unwrap());
        rig.click(&close);
        assert!(!rig.sees(&close));
        rig.click(title);
        assert!(rig.sees(&close));
        rig.click(title);
        assert!(!rig.sees(&close));
    }
    rig.press(Key::Num9);
    assert_eq!(surfaces(&rig).len(), 1);
}

#[test]
fn every_panel_fits_beside_the_summary_in_the_smallest_default_window() {
    for cpus in [2, 128] {
        let mut rig = rig(cpus);
        for title in PANELS {
            rig.open(title);
            let [a, b] = surfaces(&rig)[..] else {
                panic!("{title} did not open")
            };
            assert!(
                !a.intersects(b) && rig.ctx.content_rect().contains_rect(a | b),
                "{title}: {a:?}, {b:?}"
            );
            rig.state_mut().overlay.set_open(title, false);
        }
    }
}

#[test]
fn panels_open_in_free_places_and_can_be_dragged() {
    let mut rig = rig_with(Topology::uniform(8), vec2(1920.0, 1080.0), 1.0);
    PANELS.into_iter().for_each(|title| rig.open(title));
    let places = surfaces(&rig);
    assert_eq!(places.len(), 9);
    for (index, place) in places.iter().enumerate() {
        assert!(
            !places[..index].iter().any(|other| other.intersects(*place)),
            "{places:?}"
        );
    }

    let title = rig.place_of("Tuning");
    rig.drag(title.center(), title.center() + vec2(100.0, 50.0));
    assert_eq!(rig.place_of("Tuning"), title.translate(vec2(100.0, 50.0)));
}

#[test]
fn a_tiny_window_holds_every_panel_and_recovers() {
    let mut rig = rig_with(Topology::uniform(128), WINDOW, 2.0);
    PANELS.into_iter().for_each(|title| rig.open(title));
    let sizes = |rig: &Rig| {
        let mut sizes: Vec<_> = surfaces(rig)
            .iter()
            .map(|rect| (rect.width() as u32, rect.height() as u32))
            .collect();
        sizes.sort_unstable();
        sizes
    };
    let roomy = sizes(&rig);
    for size in [
        vec2(320.0, 200.0),
        vec2(120.0, 90.0),
        vec2(1.0, 1.0),
        vec2(0.0, 0.0),
    ] {
        rig.set_size(size).run_steps(4);
        for place in surfaces(&rig).into_iter().filter(|_| size.x > 100.0) {
            assert!(
                rig.ctx.content_rect().contains_rect(place),
                "{place:?} in {size:?}"
            );
        }
    }
    rig.set_size(WINDOW).run_steps(4);
    assert_eq!(sizes(&rig), roomy);
    assert_eq!(rig.place_of("Thread count"), THREAD_SLIDER);
}

#[test]
fn extreme_readings_show_no_nonsense() {
    let mut rig = rig_with(Topology::uniform(1), vec2(2560.0, 1440.0), 1.0);
    PANELS.into_iter().for_each(|title| rig.open(title));
    for (total, count, fps) in [
        (Duration::ZERO, 0, -1.0),
        (Duration::from_secs(86_400), u32::MAX, 0.0),
        (Duration::from_nanos(1), 1, f64::INFINITY),
    ] {
        let host = rig.state_mut();
        (
            host.readings.frame.total,
            host.tuning.fixed_count,
            host.tuning.target_fps,
        ) = (total, Some(count), fps);
        rig.run_steps(3);
        assert!(!rig.sees("NaN ms") && !rig.sees("inf ms"));
        assert_eq!(rig.state().actions, []);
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
    let mut rig = rig(2);
    rig.state_mut().overlay.add_panel(Wolves);
    rig.press(Key::Num9);
    rig.click("Release");
    let host = rig.state();
    assert_eq!(
        (host.game.wolves, host.tuning.fixed_count, &host.actions[..]),
        (1, Some(1999), &[Action::Retune][..])
    );

    rig.get_by_role(egui::accesskit::Role::TextInput).click();
    rig.step();
    rig.press(Key::H);
    assert!(rig.state().overlay.is_visible());
}
