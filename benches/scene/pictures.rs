//! How much of the picture a herd covers, and whether both far fields draw it alike.

use bevy::math::Vec3;
use image::RgbImage;

use crate::SCENE;
use crate::support::{horsepower, result_of, row};

/// A pixel differs if one of its channels does by more than this, out of 255.
const VISIBLE: u8 = 8;
const BLOCK: u32 = 8;

pub fn measure() {
    let empty = picture(0, "cpu");
    let mut before = None;
    for horses in (0..7).map(|doublings| 2000 << doublings) {
        let share = covered_share(&picture(horses, "cpu"), &empty);
        let (gain, target) = match before.replace(share) {
            Some(before) => (format!(" {:.2}x", share / before), "at least 1.3x"),
            None => (String::new(), "at least 4%"),
        };
        let figure = format!("{:.1}%{gain}", 100.0 * share);
        row(&format!("Covered by {horses} horses"), figure, target);
    }

    let [cpu, gpu] = ["cpu", "gpu"].map(|who| block_means(&picture(50_000, who)));
    let distance =
        |a: &[Vec3], b: &[Vec3]| -> f32 { a.iter().zip(b).map(|(a, b)| a.distance(*b)).sum() };
    let share = distance(&cpu, &gpu) / distance(&gpu, &block_means(&empty));
    row(
        "The two far fields differ, in 8x8 blocks, at 50,000 by",
        format!("{:.0}%", 100.0 * share),
        "at most 35%",
    );
}

fn picture(horses: u32, far_field: &str) -> RgbImage {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let path = folder.path().join("scene.png");
    let flags = format!("--quality low --horses {horses} --frames 2 --far-field {far_field}");
    result_of(horsepower(&format!("{SCENE} {flags} --screenshot")).arg(&path));
    image::open(path).expect("it saved a picture").into_rgb8()
}

fn covered_share(picture: &RgbImage, empty: &RgbImage) -> f64 {
    let pairs = picture.pixels().zip(empty.pixels());
    let covered = pairs.filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > VISIBLE));
    covered.count() as f64 / picture.pixels().len() as f64
}

fn block_means(picture: &RgbImage) -> Vec<Vec3> {
    let across = picture.width().div_ceil(BLOCK);
    let mut means = vec![Vec3::ZERO; (across * picture.height().div_ceil(BLOCK)) as usize];
    for (x, y, pixel) in picture.enumerate_pixels() {
        let color = Vec3::from(pixel.0.map(f32::from));
        means[(y / BLOCK * across + x / BLOCK) as usize] += color / (BLOCK * BLOCK) as f32;
    }
    means
}
