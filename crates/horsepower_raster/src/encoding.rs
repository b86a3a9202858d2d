//! The 32-bit forms of a sample and of a pixel.
//!
//! | | Bits, from the highest |
//! |---|---|
//! | Sample | 1: body, not shadow. 15: nearness. 16: colour. |
//! | Pixel | 12: nearness. 4: opacity. 16: colour. |
//!
//! So the depth test is the maximum of two samples, which does not depend on their order. Bodies
//! cover shadows, and colour breaks ties. An empty sample or pixel is 0.
//!
//! Nearness counts down through the top bits of the depth as an `f32`. A colour is 5, 6 and 5 bits of
//! the square root of its share of [`MAX_COLOR`].

use glam::Vec3;

pub(crate) const BODY: u32 = 1 << 31;
pub(crate) const NEARNESS: u32 = 0x7fff << 16;
pub(crate) const PIXEL_NEARNESS: u32 = 0xfff << 20;

/// The depth whose nearness is 0. Nearness spans 16 doublings below it.
pub(crate) const FARTHEST_M: f32 = 32_768.0;
/// A sunlit white coat is about this bright, before tone mapping.
pub(crate) const MAX_COLOR: f32 = 2.0;
/// Each channel's largest value, and its shift.
pub(crate) const CHANNELS: [(u32, u32); 3] = [(31, 11), (63, 5), (31, 0)];

pub(crate) const SHADOW_OPACITY: f32 = 0.56;
pub(crate) const OPACITY_MAX: u32 = 15;

/// A WGSL function that does what [`Pixel`]'s methods do.
///
/// ```wgsl
/// fn unpack_pixel(word: u32) -> Pixel // With a `color`, an `opacity` and a `depth_m`.
/// ```
pub const PIXEL_WGSL: &str = include_str!("pixel.wgsl");

/// One pixel of the layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pixel(pub u32);

impl Pixel {
    /// The linear colour of what covers it, not multiplied by the opacity.
    pub fn color(self) -> Vec3 {
        decode_color(self.0)
    }

    /// From 0 to 1.
    pub fn opacity(self) -> f32 {
        (self.0 >> 16 & OPACITY_MAX) as f32 / OPACITY_MAX as f32
    }

    /// The distance in front of the camera of its nearest sample, rounded up by at most 0.4%.
    pub fn depth_m(self) -> f32 {
        f32::from_bits(FARTHEST_M.to_bits() - ((self.0 & PIXEL_NEARNESS) >> 5))
    }
}

pub(crate) fn decode_color(word: u32) -> Vec3 {
    let roots = Vec3::from(CHANNELS.map(|(max, shift)| (word >> shift & max) as f32 / max as f32));
    roots * roots * MAX_COLOR
}

pub(crate) fn encode_color(color: Vec3) -> u32 {
    let channels = color.to_array().into_iter().zip(CHANNELS);
    let encoded = channels.map(|(value, (max, shift))| {
        (((value / MAX_COLOR).min(1.0).sqrt() * max as f32 + 0.5) as u32) << shift
    });
    encoded.sum()
}

/// In a sample's place for it.
pub(crate) fn encode_nearness(depth_m: f32) -> u32 {
    FARTHEST_M.to_bits().wrapping_sub(depth_m.to_bits()) << 4 & NEARNESS
}
