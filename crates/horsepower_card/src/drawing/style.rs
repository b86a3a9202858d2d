//! The card's size and colours.

use horsepower_canvas::Color;

/// The size that social sites ask of a link's preview.
pub(super) const WIDTH: f32 = 1200.0;
pub(super) const HEIGHT: f32 = 630.0;
pub(super) const MARGIN: f32 = 52.0;

pub(super) const WHITE: Color = [255, 248, 238, 255];
pub(super) const SOFT: Color = [236, 214, 214, 255];
pub(super) const MUTED: Color = [188, 166, 182, 255];
pub(super) const GOLD: Color = [255, 200, 108, 255];
pub(super) const ORANGE: Color = [250, 140, 72, 255];
pub(super) const NIGHT: Color = [20, 13, 26, 255];

pub(super) const fn with_alpha([red, green, blue, _]: Color, alpha: u8) -> Color {
    [red, green, blue, alpha]
}
