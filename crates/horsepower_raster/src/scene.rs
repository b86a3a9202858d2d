//! What the rasteriser is told of the light and of each animal.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The light on every animal. Colours are linear, and already exposed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The unit vector towards the sun.
    pub to_sun: Vec3,
    /// The sun's light on a surface that faces it.
    pub sun: Vec3,
    /// The light on any surface.
    pub ambient: Vec3,
    /// From 0 to 1: how much brighter the ambient light is from above and along the outline.
    pub sky: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            to_sun: Vec3::Y,
            sun: Vec3::splat(0.7),
            ambient: Vec3::splat(0.3),
            sky: 0.0,
        }
    }
}

impl Light {
    /// At a `sky` of 1, the ambient light gains these shares from above and along the outline.
    pub(crate) const SKY_GAIN: f32 = 0.35;
    pub(crate) const RIM_GAIN: f32 = 0.8;

    /// The direction in which shadows fall over the ground, and their length in heights.
    pub(crate) fn shadow(&self) -> (Vec2, f32) {
        let thrown = -self.to_sun.xz() * (0.8 / self.to_sun.y.max(0.01)).min(1.5);
        (thrown.normalize_or(Vec2::X), thrown.length())
    }
}

/// Where one animal stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The point of the ground under it.
    pub position: Vec3,
    /// The unit vector that it faces, as (x, z).
    pub heading: Vec2,
    /// The ground's rise in a metre along x and along z.
    pub slope: Vec2,
    /// Its scale.
    pub size: f32,
    /// Which of its [`Mesh`](crate::Mesh)'s coats it has. One past the last means the last.
    pub coat: u32,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            heading: Vec2::Y,
            slope: Vec2::ZERO,
            size: 1.0,
            coat: 0,
        }
    }
}
