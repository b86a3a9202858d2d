//! The picture behind the words: a herd on a ridge, against the setting sun.

use glam::vec2;
use horsepower_canvas::{Canvas, Color};

use super::silhouette::Silhouette;
use super::style::{HEIGHT, NIGHT, WIDTH};

/// It stays dark for as far down as there is text on it.
const SKY: [(f32, Color); 6] = [
    (0.0, [22, 17, 48, 255]),
    (200.0, [46, 26, 68, 255]),
    (340.0, [96, 40, 78, 255]),
    (420.0, [172, 68, 76, 255]),
    (475.0, [238, 124, 72, 255]),
    (530.0, [255, 186, 96, 255]),
];
/// The top of the sun, where nothing is above it.
const SUN_TOP: f32 = 252.0;
const SUNLIGHT: Color = [255, 170, 84, 255];
const DISTANT: Color = [164, 72, 74, 255];
const DISTANT_HORSES: u32 = 40;

/// The height of the leading horse where nothing is above it.
const MAX_LEADER_HEIGHT: f32 = 250.0;
const LEADER_X: f32 = 950.0;
/// Each follower has this share of the height of the one ahead, until they are the least height.
const FOLLOWER_SCALE: f32 = 0.68;
/// The same, where the followers must pass under badges.
const LOW_FOLLOWER_SCALE: f32 = 0.48;
const MIN_FOLLOWER_HEIGHT: f32 = 60.0;

/// `ceiling` is the y that the herd must stay under, if a panel is above it.
pub(super) fn draw(canvas: &mut Canvas, ceiling: Option<f32>, has_badges: bool) {
    let room = ridge(LEADER_X) - ceiling.unwrap_or(0.0);
    let leader_height = MAX_LEADER_HEIGHT.min(0.92 * room - 4.0);
    canvas.gradient(&land(|_| 0.0), &SKY);
    let sun_top = ceiling.map_or(SUN_TOP, |ceiling| ceiling + 14.0);
    sun(canvas, sun_top, 0.66 * leader_height);
    let haze = [(440.0, [150, 62, 88, 190]), (530.0, [244, 138, 78, 220])];
    canvas.gradient(&land(mountains), &haze);
    canvas.glow([LEADER_X, 520.0], [420.0, 130.0], [255, 214, 130, 220]);
    canvas.gradient(
        &land(plain),
        &[(510.0, DISTANT), (545.0, [204, 98, 70, 255])],
    );
    distant_herd(canvas);
    let scale = if has_badges {
        LOW_FOLLOWER_SCALE
    } else {
        FOLLOWER_SCALE
    };
    near_herd(canvas, leader_height, scale);
    canvas.polygon(&land(ridge), NIGHT);
    grass(canvas);
}

/// It is behind the leader.
fn sun(canvas: &mut Canvas, top: f32, radius: f32) {
    let [x, y] = [LEADER_X, top + radius];
    canvas.glow([x, y + 40.0], [520.0, 2.6 * radius], SUNLIGHT);
    let disc: Vec<_> = (0..120_u8)
        .map(|step| (f32::from(step) * 3.0).to_radians().sin_cos())
        .map(|(sin, cos)| [x + radius * cos, y + radius * sin])
        .collect();
    canvas.gradient(
        &disc,
        &[
            (y - radius, [255, 238, 176, 255]),
            (y + radius, [255, 176, 84, 255]),
        ],
    );
}

fn near_herd(canvas: &mut Canvas, leader_height: f32, follower_scale: f32) {
    let (mut x, mut height, mut index) = (LEADER_X, leader_height, 0);
    while x > 0.8 * height {
        let slope = (ridge(x + height / 2.0) - ridge(x - height / 2.0)) / height;
        let at = vec2(x, ridge(x) + 1.0);
        Silhouette::in_row(index).draw(canvas, at, slope, height, NIGHT);
        let follower_height = MIN_FOLLOWER_HEIGHT.max(height * follower_scale);
        x -= (height + follower_height) * (0.78 + 0.2 * noise(index));
        (height, index) = (follower_height, index + 1);
    }
}

fn distant_herd(canvas: &mut Canvas) {
    for index in 0..DISTANT_HORSES {
        let x = (index as f32 + 1.3 * noise(index)) * WIDTH / DISTANT_HORSES as f32;
        let (at, height) = (vec2(x, plain(x) + 1.0), 11.0 + 4.0 * noise(index + 99));
        Silhouette::in_row(index).draw(canvas, at, 0.0, height, DISTANT);
    }
}

fn grass(canvas: &mut Canvas) {
    let blades = (0..600).map(|index| {
        let x = 2.0 * index as f32;
        let (y, height) = (ridge(x) + 1.0, 2.0 + 7.0 * noise(index).powi(3));
        [
            [x - 1.0, y],
            [x + 1.0, y],
            [x + 5.0 * noise(index + 600) - 3.0, y - height],
        ]
    });
    canvas.polygons(blades, NIGHT);
}

/// The shape of everything below a skyline, which gives the y at each x.
fn land(skyline: fn(f32) -> f32) -> Vec<[f32; 2]> {
    let xs = (0..=WIDTH as u16).step_by(3).map(f32::from);
    let corners = [[WIDTH, HEIGHT], [0.0, HEIGHT]];
    xs.map(|x| [x, skyline(x)]).chain(corners).collect()
}

fn ridge(x: f32) -> f32 {
    541.0 - 7.0 * ((x - LEADER_X) / 240.0).cos() + 1.5 * (x / 61.0).sin()
}

fn plain(x: f32) -> f32 {
    520.0 + 5.0 * (x / 170.0 + 2.4).sin()
}

/// Peaks of three sizes, which sink toward the sun.
fn mountains(x: f32) -> f32 {
    let peaks = |spacing: f32, seed: u32| {
        let (index, along) = ((x / spacing) as u32 + seed, (x / spacing).fract());
        noise(index) * (1.0 - along) + noise(index + 1) * along
    };
    let height = 46.0 * peaks(74.0, 7) + 20.0 * peaks(27.0, 40) + 6.0 * peaks(9.0, 200);
    508.0 - height * (0.3 + ((x - LEADER_X).abs() / 520.0).min(0.75))
}

/// A number from 0 to 1 that looks random, and is the same on every card.
fn noise(index: u32) -> f32 {
    let mixed = (index + 1).wrapping_mul(0x9e37_79b9);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b);
    (mixed >> 8) as f32 / (1 << 24) as f32
}
