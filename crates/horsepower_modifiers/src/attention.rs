//! How much notice an animal takes of a threat.

use glam::Vec2;

use crate::math::smoothstep;

/// A threat that an animal has noticed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attention {
    /// From the animal to the threat, as (x, z).
    pub(crate) offset: Vec2,
    /// From 0 to 1.
    pub(crate) weight: f32,
}

impl Attention {
    /// The threat that an animal at `position` takes most notice of. Each is a position and the
    /// distance at which it begins to be noticed.
    pub fn strongest(
        position: Vec2,
        threats: impl IntoIterator<Item = (Vec2, f32)>,
    ) -> Option<Self> {
        /// Within this share of that distance, a threat has an animal's whole attention.
        const WHOLE_WITHIN: f32 = 0.7;
        let in_range = threats.into_iter().filter_map(|(threat, range_m)| {
            let offset = threat - position;
            (offset.length_squared() < range_m * range_m.abs())
                .then(|| (offset, offset.length() / range_m))
        });
        let (offset, share) = in_range.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Self {
            offset,
            weight: smoothstep(1.0, WHOLE_WITHIN, share),
        })
    }
}
