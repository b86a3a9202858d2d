//! A control for every setting.

use std::fmt::Display;
use std::ops::RangeInclusive;

use egui::{Align, Ui, UiBuilder, vec2};
use horsepower_pool::{MAX_THREADS, SlowWorker};
use horsepower_settings::FarField;
use horsepower_topology::{CriticalPlacement, Placement};

use crate::number_input::{NumberInput, number_box};
use crate::{Panel, Quality, Readings, Skinning, Tuning, View, summary, theme, widgets};

const LABEL_WIDTH: f32 = 88.0;

/// From jobs that are mostly overhead to jobs that leave threads idle.
const JOB_TIMES_US: RangeInclusive<u32> = 5..=20_000;
const USUAL_FPS: RangeInclusive<f64> = 10.0..=240.0;
/// Efficiency cores and throttled ones lie well within this.
const USUAL_SLOW_FACTORS: RangeInclusive<f32> = 1.0..=8.0;

pub(crate) struct TuningPanel;

impl<Host> Panel<Host> for TuningPanel {
    fn title(&self) -> &str {
        "Tuning"
    }

    fn width(&self) -> f32 {
        392.0
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        for group in [herd, pool, animation, scene, slowness] {
            group(ui, view.tuning, view.readings);
            ui.separator();
        }
        let defaults = Tuning::default();
        ui.add_enabled_ui(*view.tuning != defaults, |ui| {
            if widgets::button(ui, "Reset to defaults", false).clicked() {
                *view.tuning = defaults;
            }
        });
        widgets::note(ui, "Point at a setting's name to see what it does.");
    }
}

fn herd(ui: &mut Ui, tuning: &mut Tuning, readings: &Readings) {
    // A fixed count starts from the current count.
    let mut count = tuning.fixed_count.unwrap_or(readings.frame.count.max(1));
    row(
        ui,
        "Auto count",
        "Adds and removes horses to hold the target frame rate",
        |ui| {
            let mut is_on = tuning.fixed_count.is_none();
            switch(ui, "Auto count", &mut is_on);
            tuning.fixed_count = (!is_on).then_some(count);
        },
    );
    row(ui, "Horses", "Setting a count turns Auto count off", |ui| {
        let field = NumberInput {
            name: "Horses",
            usual: Tuning::SAVED_FIXED_COUNTS,
            allowed: Tuning::SAVED_FIXED_COUNTS,
            is_logarithmic: true,
            suffix: "",
        };
        if field.show(ui, &mut count) {
            tuning.fixed_count = Some(count);
        }
    });
    row(ui, "Target", "The frame rate to hold", |ui| {
        NumberInput {
            name: "Target",
            usual: USUAL_FPS,
            allowed: Tuning::SAVED_TARGET_FPS,
            is_logarithmic: true,
            suffix: " fps",
        }
        .show(ui, &mut tuning.target_fps);
    });
}

fn pool(ui: &mut Ui, tuning: &mut Tuning, readings: &Readings) {
    row(
        ui,
        "Threads",
        "Threads that run jobs, the main one included",
        |ui| {
            let mut threads = tuning.thread_count(&readings.topology);
            let usual = summary::thread_range(&readings.topology);
            let field = NumberInput {
                name: "Threads",
                usual,
                allowed: 1..=MAX_THREADS,
                is_logarithmic: false,
                suffix: "",
            };
            if field.show(ui, &mut threads) {
                tuning.threads = Some(threads);
            }
            if choice_button(ui, "Threads", "auto", tuning.threads.is_none()) {
                tuning.threads = None;
            }
        },
    );
    row(
        ui,
        "Placement",
        "Where the threads run: anywhere (float), on one kind of core, on one CPU of each core (physical), or each on its own CPU (pinned)",
        |ui| {
            choice(ui, "Placement", &mut tuning.placement, Placement::ALL);
        },
    );
    row(
        ui,
        "Main, render",
        "Where the two threads that every frame waits for run",
        |ui| {
            choice(
                ui,
                "Main, render",
                &mut tuning.critical_placement,
                CriticalPlacement::ALL,
            );
        },
    );
    row(
        ui,
        "Job size",
        "Work is cut into jobs of this many millionths of a second. Small ones share out evenly; large ones take less managing.",
        |ui| {
            NumberInput {
                name: "Job size",
                usual: JOB_TIMES_US,
                allowed: JOB_TIMES_US,
                is_logarithmic: true,
                suffix: " µs",
            }
            .show(ui, &mut tuning.job_time_us);
        },
    );
    for refusal in &readings.refusals {
        widgets::warning(ui, refusal);
    }
}

fn animation(ui: &mut Ui, tuning: &mut Tuning, readings: &Readings) {
    row(
        ui,
        "Kernel",
        "Which of the CPU's instruction sets poses the horses; “reference” is the plain one, a horse at a time",
        |ui| {
            for &kernel in [Tuning::AUTO_KERNEL].iter().chain(&readings.kernels) {
                if choice_button(ui, "Kernel", kernel, tuning.kernel == kernel) {
                    kernel.clone_into(&mut tuning.kernel);
                }
            }
            if tuning.kernel != readings.kernel && !readings.kernel.is_empty() {
                resolved_value(ui, readings.kernel);
            }
        },
    );
    row(
        ui,
        "Skinning",
        "Whether the CPU or the GPU bends each horse's body to follow its skeleton",
        |ui| {
            choice(ui, "Skinning", &mut tuning.skinning, Skinning::ALL);
        },
    );
    row(
        ui,
        "Far field",
        "Whether the CPU or the GPU draws the horses that are a few pixels tall",
        |ui| {
            choice(ui, "Far field", &mut tuning.far_field, FarField::ALL);
        },
    );
    row(ui, "Full detail", summary::FULL_DETAIL_HINT, |ui| {
        switch(ui, "Full detail", &mut tuning.full_detail)
    });
    row(
        ui,
        "Modifiers",
        "For the nearest horses: hooves planted on slopes, spines bent into turns, manes and tails \
         that trail, and heads turned to a threat",
        |ui| {
            for (name, is_on) in [
                ("legs", &mut tuning.leg_ik),
                ("spine", &mut tuning.spine_bend),
                ("hair", &mut tuning.follow_through),
                ("head", &mut tuning.look_at_threats),
            ] {
                *is_on ^= choice_button(ui, "Modifiers", name, *is_on);
            }
        },
    );
}

fn scene(ui: &mut Ui, tuning: &mut Tuning, readings: &Readings) {
    row(
        ui,
        "Hour",
        "The time of day; setting it stops the drift",
        |ui| {
            let drifted = readings.hour.filter(|_| tuning.day_drift);
            let mut hour = drifted.map_or(tuning.hour, |hour| (hour * 10.0).round() / 10.0);
            let field = NumberInput {
                name: "Hour",
                usual: Tuning::HOURS,
                allowed: Tuning::HOURS,
                is_logarithmic: false,
                suffix: "",
            };
            if field.show(ui, &mut hour) {
                (tuning.hour, tuning.day_drift) = (hour, false);
            }
            if choice_button(ui, "Hour", "drift", tuning.day_drift) {
                tuning.hour = drifted.unwrap_or(hour);
                tuning.day_drift ^= true;
            }
        },
    );
    row(ui, "Quality", "Lighting, shadows and scenery", |ui| {
        choice(ui, "Quality", &mut tuning.quality, Quality::ALL);
        if tuning.quality == Quality::Auto && readings.quality != Quality::Auto {
            resolved_value(ui, readings.quality.name());
        }
    });
    row(ui, "Fullscreen", "Asks the game to fill the screen", |ui| {
        switch(ui, "Fullscreen", &mut tuning.fullscreen);
    });
}

fn slowness(ui: &mut Ui, tuning: &mut Tuning, readings: &Readings) {
    let last_thread = tuning.thread_count(&readings.topology).saturating_sub(1);
    row(
        ui,
        "Slow core",
        "Makes one thread's jobs take longer; the box at the right says which",
        |ui| {
            let mut slow = tuning.slow_worker.unwrap_or(SlowWorker {
                index: last_thread,
                factor: 1.0,
            });
            let field = NumberInput {
                name: "Slow core",
                usual: USUAL_SLOW_FACTORS,
                allowed: USUAL_SLOW_FACTORS,
                is_logarithmic: true,
                suffix: "×",
            };
            let mut is_changed = field.show(ui, &mut slow.factor);
            ui.add_enabled_ui(tuning.slow_worker.is_some(), |ui| {
                let before = slow.index;
                let response = number_box(ui, &mut slow.index, 0..=last_thread, |drag| {
                    drag.speed(0.1).prefix("on ")
                });
                widgets::name(&response, "Slow thread");
                is_changed |= slow.index != before;
            });
            if is_changed {
                tuning.slow_worker = (slow.factor > 1.0).then_some(slow);
            }
        },
    );
    row(
        ui,
        "Spikes",
        "The share of jobs that take 25–35% longer",
        |ui| {
            let mut percent = (tuning.spikes * 100.0).round() as u32;
            let field = NumberInput {
                name: "Spikes",
                usual: 0..=100,
                allowed: 0..=100,
                is_logarithmic: false,
                suffix: "%",
            };
            if field.show(ui, &mut percent) {
                tuning.spikes = percent as f32 / 100.0;
            }
        },
    );
}

fn row(ui: &mut Ui, label: &str, hint: &str, controls: impl FnOnce(&mut Ui)) {
    // A fixed id, so that a drag survives when a warning above appears or disappears.
    let builder = UiBuilder::new().id(ui.id().with(label));
    ui.scope_builder(builder, |ui| {
        ui.horizontal_top(|ui| {
            let (_, rect) = ui.allocate_space(vec2(
                LABEL_WIDTH - ui.spacing().item_spacing.x,
                theme::ROW_HEIGHT,
            ));
            widgets::hint(
                &widgets::text(ui, rect, Align::Min, label, theme::BODY, theme::MUTED),
                hint,
            );
            ui.horizontal_wrapped(controls);
        });
    });
}

/// Returns whether it was clicked.
fn choice_button(ui: &mut Ui, setting: &str, option: impl Display, is_on: bool) -> bool {
    let button = widgets::button(ui, option.to_string(), is_on);
    widgets::name(&button, format_args!("{setting}: {option}"));
    button.clicked()
}

fn choice<T: Copy + Display + PartialEq>(ui: &mut Ui, setting: &str, value: &mut T, options: &[T]) {
    for &option in options {
        if choice_button(ui, setting, option, *value == option) {
            *value = option;
        }
    }
}

fn switch(ui: &mut Ui, setting: &str, is_on: &mut bool) {
    for (option, label) in [(true, "on"), (false, "off")] {
        if choice_button(ui, setting, label, *is_on == option) {
            *is_on = option;
        }
    }
}

/// Shows what `auto` resolved to.
fn resolved_value(ui: &mut Ui, name: &str) {
    ui.add(
        egui::Label::new(
            egui::RichText::new(format!("now {name}"))
                .small()
                .color(theme::MUTED),
        )
        .extend(),
    );
}
