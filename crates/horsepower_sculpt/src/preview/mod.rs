//! Contact sheets, for judging the horse by eye without a GPU.

mod playback;
mod raster;

use anyhow::Result;
use glam::{UVec2, Vec3};
use image::{RgbImage, imageops};

pub use playback::{Horse, Vertex};
use raster::{Camera, render};

const GAITS: [&str; 4] = ["walk", "trot", "canter", "gallop"];
const STANDING: [&str; 3] = ["idle", "graze", "alert"];
const PHASES: u8 = 8;

const fn whole_horse(azimuth_degrees: f32, elevation_degrees: f32) -> Camera {
    Camera {
        azimuth_degrees,
        elevation_degrees,
        target: Vec3::new(0.0, 1.0, 0.07),
        height_m: 2.6,
    }
}

const SIDE: Camera = whole_horse(90.0, 5.0);
const FRONT: Camera = whole_horse(0.0, 5.0);
const THREE_QUARTER: Camera = whole_horse(48.0, 14.0);
const FROM_BEHIND: Camera = whole_horse(140.0, 25.0);

/// One picture of a sheet: a clip, its phase, and the view.
type Shot = (&'static str, f32, Camera);

fn sheet(
    horse: &Horse,
    shots: impl IntoIterator<Item = Shot>,
    columns: u32,
    cell: UVec2,
) -> Result<RgbImage> {
    let shots: Vec<_> = shots.into_iter().collect();
    let mut sheet = RgbImage::new(
        cell.x * columns,
        cell.y * (shots.len() as u32).div_ceil(columns),
    );
    for (index, (clip, phase, camera)) in (0..).zip(shots) {
        let picture = render(&horse.posed(clip, phase)?, &horse.triangles, camera, cell);
        imageops::replace(
            &mut sheet,
            &picture,
            (index % columns * cell.x).into(),
            (index / columns * cell.y).into(),
        );
    }
    Ok(sheet)
}

fn phases(clip: &'static str, camera: Camera) -> impl Iterator<Item = Shot> {
    (0..PHASES).map(move |step| (clip, f32::from(step) / f32::from(PHASES), camera))
}

/// Eight phases of the walk, the trot, the canter and the gallop, a row each, from the side.
pub fn gait_sheet(horse: &Horse) -> Result<RgbImage> {
    sheet(
        horse,
        GAITS.into_iter().flat_map(|gait| phases(gait, SIDE)),
        PHASES.into(),
        UVec2::new(250, 170),
    )
}

/// A portrait, and eight phases of every clip from three sides, each with a name for its file.
pub fn contact_sheets(horse: &Horse) -> Result<Vec<(&'static str, RgbImage)>> {
    let face = |azimuth_degrees| Camera {
        azimuth_degrees,
        elevation_degrees: 5.0,
        target: Vec3::new(0.0, 1.72, 1.15),
        height_m: 1.0,
    };
    let portrait = [
        SIDE,
        THREE_QUARTER,
        FROM_BEHIND,
        face(90.0),
        face(40.0),
        FRONT,
    ]
    .map(|camera| ("idle", 0.0, camera));
    let mut sheets = vec![("portrait", sheet(horse, portrait, 3, UVec2::new(720, 600))?)];
    for clip in STANDING.into_iter().chain(GAITS) {
        let shots = [SIDE, THREE_QUARTER, FRONT]
            .into_iter()
            .flat_map(|camera| phases(clip, camera));
        sheets.push((clip, sheet(horse, shots, 4, UVec2::new(440, 320))?));
    }
    Ok(sheets)
}
