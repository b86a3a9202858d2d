//! The frames of the README's animation, in which a thread slider moves and the herd pours in.
//!
//! It is staged, so that any machine can make it: time moves in even steps, and each thread is
//! worth the `--horses` that the run starts with.

use std::path::PathBuf;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_horsepower::{CrowdStats, Headcount};

use crate::graphics::Pipelines;
use crate::scene::camera::Director;

const FPS: i32 = 15;
/// The first herd arrives before the film starts.
const FIRST_FRAME: i32 = -3 * FPS;
const SLIDE_FRAMES: [i32; 2] = [FPS, 7 * FPS / 2];
const FRAMES: i32 = 6 * FPS;
const MOST_THREADS: f32 = 16.0;

#[derive(Resource)]
struct Film {
    folder: PathBuf,
    horses_per_thread: u32,
    frame: i32,
}

impl Film {
    fn threads(&self) -> u32 {
        let [start, end] = SLIDE_FRAMES.map(|frame| frame as f32);
        let share = f32::inverse_lerp(start, end, self.frame as f32).clamp(0.0, 1.0);
        MOST_THREADS.powf(share).round() as u32
    }
}

pub fn add_to(app: &mut App, folder: PathBuf, horses_per_thread: u32) {
    let step = Duration::from_secs(1) / FPS as u32;
    app.insert_resource(TimeUpdateStrategy::ManualDuration(step))
        .insert_resource(Film {
            folder,
            horses_per_thread,
            frame: FIRST_FRAME,
        })
        .add_systems(Update, take_frame)
        .add_systems(EguiPrimaryContextPass, show_slider);
}

fn take_frame(
    mut commands: Commands,
    mut film: ResMut<Film>,
    mut headcount: ResMut<Headcount>,
    mut director: ResMut<Director>,
    pipelines: Res<Pipelines>,
    target: Single<&RenderTarget, With<Camera3d>>,
    unsaved: Query<(), With<Screenshot>>,
) {
    director.stay_wide();
    *headcount = Headcount::Fixed(film.threads() * film.horses_per_thread);
    if (0..FRAMES).contains(&film.frame) {
        let file = film.folder.join(format!("{:03}.png", film.frame));
        (commands.spawn(Screenshot(target.clone()))).observe(save_to_disk(file));
    } else if film.frame >= FRAMES && unsaved.is_empty() {
        commands.write_message(AppExit::Success);
    }
    film.frame += i32::from(film.frame >= 0 || pipelines.are_ready());
}

fn show_slider(mut contexts: EguiContexts, film: Res<Film>, stats: Res<CrowdStats>) -> Result {
    let gold = egui::Color32::from_rgb(245, 184, 96);
    let card = egui::Frame::new()
        .fill(egui::Color32::from_black_alpha(215))
        .corner_radius(8)
        .inner_margin(14);
    let contents = |ui: &mut egui::Ui| {
        let count = indicatif::HumanCount(stats.frame.count.into());
        ui.label(
            egui::RichText::new(format!("{count} horses"))
                .size(30.0)
                .color(gold),
        );
        let style = ui.style_mut();
        style.override_font_id = Some(egui::FontId::proportional(18.0));
        style.visuals.override_text_color = Some(egui::Color32::WHITE);
        (style.spacing.slider_width, style.visuals.selection.bg_fill) = (170.0, gold);
        let mut threads = film.threads();
        let label = format!("Threads: {threads}");
        let slider = egui::Slider::new(&mut threads, 1..=MOST_THREADS as u32);
        ui.add(slider.trailing_fill(true).show_value(false).text(label));
    };
    egui::Area::new("film".into())
        .fixed_pos([16.0, 16.0])
        .show(contexts.ctx_mut()?, |ui| card.show(ui, contents));
    Ok(())
}
