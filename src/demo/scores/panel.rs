//! The overlay's Scores panel: what is being measured, what was found, and past scores.

use bevy::prelude::World;
use bevy_egui::egui::{Button, Grid, Label, ProgressBar, RichText, Ui};
use bevy_horsepower::{Panel, View};
use horsepower_records::{RunResult, Workload};
use horsepower_settings::format::{count, plural};

use super::curve;
use super::live_count::LiveMeasurement;
use super::scoreboard::{self, Report, Scoreboard};

pub const TITLE: &str = "Scores";

const DIFFERENCE: &str = "The live count is what this window can draw, so it depends on your GPU \
    too. The CPU score draws nothing and animates every horse in full: use it to compare CPUs.";

pub struct ScoresPanel;

impl Panel<World> for ScoresPanel {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn width(&self) -> f32 {
        440.0
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, World>) {
        let (world, horses) = (&*view.host, view.readings.frame.count);
        let scoreboard = world.resource::<Scoreboard>();
        let measurement = world.get_resource::<LiveMeasurement>();
        let is_cancelled = measurement.is_some_and(|measurement| progress(ui, measurement));
        if let Some(report) = &scoreboard.report {
            show_report(ui, report);
        }
        if let Some(sweep) = &scoreboard.sweep {
            let threads = measurement.and_then(LiveMeasurement::sweep_threads);
            let live = threads.map(|(now, _)| [now as f64, horses.into()]);
            let measured = sweep.results().last().map_or(1, |last| last.setup.threads);
            curve::show(ui, sweep, live, threads.map_or(measured, |(_, most)| most));
        }
        // The rest waits, so that the herd is in view.
        if measurement.is_some() {
            if is_cancelled {
                view.host.resource_mut::<LiveMeasurement>().cancel();
            }
            return;
        }
        if scoreboard.report.is_some() {
            ui.separator();
        }
        ui.add(Label::new(RichText::new(DIFFERENCE).weak()).wrap());
        ui.add_space(4.0);
        if let Some(folder) = scoreboard.folder() {
            let button = ui.button("Open the folder of cards and traces");
            if button.on_hover_text(folder.display().to_string()).clicked() {
                scoreboard::open_folder(world);
            }
        }
        ui.separator();
        if let Some(result) = past_scores(ui, &scoreboard.past) {
            scoreboard::save_result_card(world, result.clone());
        }
    }
}

/// Returns whether the user cancelled.
fn progress(ui: &mut Ui, measurement: &LiveMeasurement) -> bool {
    ui.heading(match measurement.sweep_threads() {
        Some((threads, _)) => format!("Sweep: measuring {}", plural(threads, "thread")),
        None => "Measuring the live count".into(),
    });
    ui.add(ProgressBar::new(measurement.progress()).desired_height(8.0));
    let row = ui.horizontal(|ui| {
        let is_cancelled = ui.button("Cancel").clicked();
        ui.weak(if measurement.is_waiting_for_steady_count() {
            "Waiting for the count to hold steady."
        } else {
            "Leave the camera and the settings alone."
        });
        is_cancelled
    });
    row.inner
}

fn show_report(ui: &mut Ui, report: &Report) {
    ui.heading(&report.headline);
    for line in &report.details {
        ui.add(Label::new(line).wrap());
    }
    for line in &report.warnings {
        ui.add(Label::new(RichText::new(line).color(ui.visuals().warn_fg_color)).wrap());
    }
}

/// Returns the result whose card the user asked for.
fn past_scores<'a>(ui: &mut Ui, past: &'a [RunResult]) -> Option<&'a RunResult> {
    if past.is_empty() {
        ui.weak("No scores yet. Press Record, Sweep or CPU score.");
        return None;
    }
    let mut chosen = None;
    let grid = Grid::new("past scores").striped(true).spacing([14.0, 4.0]);
    grid.show(ui, |ui| {
        for heading in ["When", "Kind", "Threads", "Horses", "Outcome", ""] {
            ui.weak(heading);
        }
        ui.end_row();
        for result in past {
            if score_row(ui, result) {
                chosen = Some(result);
            }
            ui.end_row();
        }
    });
    chosen
}

/// Returns whether the user asked for its card.
fn score_row(ui: &mut Ui, result: &RunResult) -> bool {
    let setup = &result.setup;
    ui.label(result.local_date().unwrap_or_default());
    let kind = ui.label(match setup.workload {
        Workload::Cpu(_) => "CPU",
        Workload::Scene(_) => "Scene",
        _ => "Live",
    });
    let cpu = setup.machine.cpu.as_deref().unwrap_or("an unknown CPU");
    kind.on_hover_text(format!("{} on {cpu}", setup.workload));
    ui.label(setup.threads.to_string());
    ui.label(
        result
            .horses
            .map(|horses| count(horses.into()))
            .unwrap_or_default(),
    );
    let outcome = RichText::new(result.outcome.to_string());
    match result.caveat() {
        Some(caveat) => ui
            .label(outcome.color(ui.visuals().warn_fg_color))
            .on_hover_text(caveat),
        None => ui.label(outcome),
    };
    let button = ui.add(Button::new("Card").small());
    button
        .on_hover_text("Save this score as a picture to share")
        .clicked()
}
