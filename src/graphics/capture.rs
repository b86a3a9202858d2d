//! The screenshot at the end of a run.

use std::io::Cursor;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::Pipelines;

pub struct Picture(Image);

impl Picture {
    pub fn to_png(&self) -> anyhow::Result<Vec<u8>> {
        let mut png = Cursor::new(Vec::new());
        // A window's alpha is not opacity.
        self.0
            .clone()
            .try_into_dynamic()?
            .into_rgb8()
            .write_to(&mut png, image::ImageFormat::Png)?;
        Ok(png.into_inner())
    }
}

/// It exists if a screenshot was asked for.
#[derive(Resource, Default)]
pub struct Photographer {
    called: bool,
    picture: Option<Picture>,
}

impl Photographer {
    /// Asks for the picture, and hands it over once it has been taken.
    pub fn collect(&mut self) -> Option<Picture> {
        self.called = true;
        self.picture.take()
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Photographer>()
        .add_systems(Update, shoot)
        .add_observer(develop);
}

fn shoot(
    mut commands: Commands,
    photographer: Res<Photographer>,
    pipelines: Res<Pipelines>,
    target: Single<&RenderTarget, With<Camera3d>>,
    mut has_shot: Local<bool>,
) {
    if photographer.called && pipelines.are_ready() && !*has_shot {
        *has_shot = true;
        commands.spawn(Screenshot(target.clone()));
    }
}

fn develop(captured: On<ScreenshotCaptured>, mut photographer: ResMut<Photographer>) {
    photographer.picture = Some(Picture(captured.image.clone()));
}
