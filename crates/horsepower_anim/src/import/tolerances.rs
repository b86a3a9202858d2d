//! Gives each channel its tolerance, and drops the channels that change nothing.

use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::skeleton::{Skeleton, largest_scale};

/// The error that resampling may add at one joint, as a fraction of the model's size.
const TOLERANCE: f32 = 1e-4;
/// A channel that stays within this fraction of its tolerance of the rest pose is exporter noise.
const STILL_FRACTION: f32 = 0.02;

pub(super) fn apply<'a>(
    clips: impl Iterator<Item = &'a mut Clip>,
    skeleton: &mut Skeleton,
    model_size: f32,
) {
    let rest = skeleton.world(&Clip::default(), 0.0);
    for clip in clips {
        clip.channels.retain_mut(|channel| {
            let parent = skeleton.nodes[channel.node]
                .parent
                .unwrap_or(Skeleton::ROOT);
            let unit = match channel.property {
                // A parent that is scaled to nothing at rest may grow in a clip.
                Property::Translation => Some(model_size / largest_scale(&rest[parent]))
                    .filter(|unit| unit.is_normal())
                    .unwrap_or(model_size),
                // A quaternion moves half as far as its angle.
                Property::Rotation => 0.5,
                Property::Scale => channel.key(0).abs().max_element(),
            };
            channel.tolerance = TOLERANCE * unit;
            !holds_rest(channel, skeleton)
        });
        for channel in &clip.channels {
            skeleton.nodes[channel.node].matrix = None;
        }
    }
}

fn holds_rest(channel: &Channel, skeleton: &Skeleton) -> bool {
    let rest = skeleton.nodes[channel.node].rest[channel.property as usize];
    let is_still = |value| channel.distance(value, rest) <= STILL_FRACTION * channel.tolerance;
    let stays_between = |key| {
        [0.25, 0.75]
            .into_iter()
            .all(|at| is_still(channel.between(key, at)))
    };
    let keys = channel.times.len();
    (0..keys).all(|key| is_still(channel.key(key)))
        && (channel.interpolation != Interpolation::Cubic || (0..keys - 1).all(stays_between))
}
