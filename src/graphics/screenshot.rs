//! The screenshot at the end of a run.

use std::io::Cursor;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::pipelines::Pipelines;
use crate::run::RunEnd;

pub fn encode_png(image: Image) -> anyhow::Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    // A window's alpha is not opacity.
    let pixels = image.try_into_dynamic()?.into_rgb8();
    pixels.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}

pub fn plugin(app: &mut App) {
    let mut end = app.world_mut().resource_mut::<RunEnd>();
    end.require_screenshot();
    app.add_systems(Update, request).add_observer(receive);
}

fn request(
    mut commands: Commands,
    end: Res<RunEnd>,
    pipelines: Res<Pipelines>,
    target: Single<&RenderTarget, With<Camera3d>>,
    mut is_requested: Local<bool>,
) {
    if end.is_waiting_for_screenshot() && pipelines.are_ready() && !*is_requested {
        *is_requested = true;
        commands.spawn(Screenshot(target.clone()));
    }
}

fn receive(captured: On<ScreenshotCaptured>, mut end: ResMut<RunEnd>) {
    end.set_screenshot(captured.image.clone());
}
