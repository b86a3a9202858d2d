//! Clips with the file's own keys, sampled by glTF's rules.

use glam::Vec4;

use crate::math;

/// A change of this many times a channel's tolerance can be seen.
const VISIBLE_TOLERANCES: f32 = 20.0;

/// A part of a node's transform. Each is held in a `Vec4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

impl Property {
    pub const ALL: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    pub fn width(self) -> usize {
        if self == Self::Rotation { 4 } else { 3 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// A time in a clip. Where a value jumps, `before_jump` picks the side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SampleTime {
    pub seconds: f32,
    pub before_jump: bool,
}

impl SampleTime {
    pub fn at(seconds: f32) -> Self {
        Self {
            seconds,
            before_jump: false,
        }
    }
}

/// One property of one node over time.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty and never decreasing.
    pub times: Vec<f32>,
    /// One for each time. A cubic channel has three: in-tangent, value and out-tangent.
    pub values: Vec<Vec4>,
    /// How far resampling may stray from the curve, in the values' own units.
    pub tolerance: f32,
}

impl Channel {
    pub fn constant(node: usize, property: Property, value: Vec4) -> Self {
        Self {
            node,
            property,
            interpolation: Interpolation::Linear,
            times: vec![0.0],
            values: vec![value],
            tolerance: 0.0,
        }
    }

    pub fn key(&self, index: usize) -> Vec4 {
        match self.interpolation {
            Interpolation::Cubic => self.values[3 * index + 1],
            _ => self.values[index],
        }
    }

    pub fn sample(&self, time: SampleTime) -> Vec4 {
        let SampleTime {
            seconds,
            before_jump,
        } = time;
        let next = self
            .times
            .partition_point(|&time| time < seconds || (time == seconds && !before_jump));
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let (start, end) = (self.times[next - 1], self.times[next]);
        self.between(next - 1, (seconds - start) / (end - start))
    }

    /// The value at `fraction` of the way from key `index` to the next.
    pub fn between(&self, index: usize, fraction: f32) -> Vec4 {
        let (from, to) = (self.key(index), self.key(index + 1));
        let is_rotation = self.property == Property::Rotation;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if is_rotation => slerp(from, to, fraction),
            Interpolation::Linear => from.lerp(to, fraction),
            Interpolation::Cubic => {
                let span = self.times[index + 1] - self.times[index];
                let (leaving, arriving) = (self.values[3 * index + 2], self.values[3 * index + 3]);
                let left = 1.0 - fraction;
                let value = from.lerp(to, fraction * fraction * (3.0 - 2.0 * fraction))
                    + span * fraction * left * (leaving * left - arriving * fraction);
                if is_rotation {
                    math::normalize_or(value, from)
                } else {
                    value
                }
            }
        }
    }

    /// How far apart two values are. A quaternion and its negation are the same rotation.
    pub fn distance(&self, a: Vec4, b: Vec4) -> f32 {
        let is_rotation = self.property == Property::Rotation;
        math::length(a - if is_rotation { align_sign(b, a) } else { b })
    }
}

/// Of a quaternion and its negation, the one nearer to `other`.
pub(crate) fn align_sign(quaternion: Vec4, other: Vec4) -> Vec4 {
    if math::dot(quaternion, other) < 0.0 {
        -quaternion
    } else {
        quaternion
    }
}

/// `glam`'s `slerp` approximates its sines, which would show up as resampling error. The
/// standard library's differ between systems.
fn slerp(from: Vec4, to: Vec4, fraction: f32) -> Vec4 {
    let to = align_sign(to, from);
    let angle = 2.0 * libm::asinf(math::length(from - to) / 2.0);
    let sum = from * libm::sinf(angle * (1.0 - fraction)) + to * libm::sinf(angle * fraction);
    math::normalize_or(sum, from)
}

/// The default is a clip of no length that holds the rest pose.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clip {
    /// The time of the first key, which exporters often put one frame after zero.
    pub start_seconds: f32,
    pub end_seconds: f32,
    /// From the clip's extras, in the file's units.
    pub stated_speed: Option<f32>,
    pub channels: Vec<Channel>,
}

impl Clip {
    pub fn seconds(&self) -> f32 {
        self.end_seconds - self.start_seconds
    }

    /// Whether the pose changes visibly between its start and its end.
    pub fn moves(&self) -> bool {
        self.channels.iter().any(|channel| {
            let is_far = |value| {
                channel.distance(value, channel.key(0)) > VISIBLE_TOLERANCES * channel.tolerance
            };
            let keys = channel.times.len();
            (1..keys).any(|key| is_far(channel.key(key)) || is_far(channel.between(key - 1, 0.25)))
        })
    }

    /// A clip of no length that holds this one's pose at a phase.
    pub fn held_at(&self, phase: f32) -> Self {
        let time = SampleTime::at(self.time_at(phase));
        let held = |c: &Channel| Channel::constant(c.node, c.property, c.sample(time));
        Self {
            channels: self.channels.iter().map(held).collect(),
            ..Self::default()
        }
    }

    pub fn time_at(&self, phase: f32) -> f32 {
        self.start_seconds + phase * self.seconds()
    }
}
