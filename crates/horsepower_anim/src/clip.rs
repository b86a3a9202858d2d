//! Clips with the file's own keys, sampled by glTF's rules.

use glam::Vec4;

use crate::skeleton::Property;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// A time in a clip. Where a value jumps, the same second has a before and an after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    pub seconds: f32,
    pub before_jump: bool,
}

impl Moment {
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
    pub fn key(&self, index: usize) -> Vec4 {
        match self.interpolation {
            Interpolation::Cubic => self.values[3 * index + 1],
            _ => self.values[index],
        }
    }

    pub fn sample(&self, moment: Moment) -> Vec4 {
        let Moment {
            seconds,
            before_jump,
        } = moment;
        let next = self
            .times
            .partition_point(|&time| time < seconds || (time == seconds && !before_jump));
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let (start, end) = (self.times[next - 1], self.times[next]);
        self.between(next - 1, (seconds - start) / (end - start))
    }

    /// The value at `share` of the way from key `index` to the next.
    pub fn between(&self, index: usize, share: f32) -> Vec4 {
        let (from, to) = (self.key(index), self.key(index + 1));
        let is_rotation = self.property == Property::Rotation;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if is_rotation => slerp(from, to, share),
            Interpolation::Linear => from.lerp(to, share),
            Interpolation::Cubic => {
                let span = self.times[index + 1] - self.times[index];
                let (leaving, arriving) = (self.values[3 * index + 2], self.values[3 * index + 3]);
                let left = 1.0 - share;
                let value = from.lerp(to, share * share * (3.0 - 2.0 * share))
                    + span * share * left * (leaving * left - arriving * share);
                if is_rotation {
                    value.normalize_or(from)
                } else {
                    value
                }
            }
        }
    }

    /// How far apart two values are. A quaternion and its negation are the same rotation.
    pub fn distance(&self, a: Vec4, b: Vec4) -> f32 {
        a.distance(if self.property == Property::Rotation {
            nearest(b, a)
        } else {
            b
        })
    }
}

/// Of a quaternion and its negation, the one nearer to `other`.
pub(crate) fn nearest(quaternion: Vec4, other: Vec4) -> Vec4 {
    if quaternion.dot(other) < 0.0 {
        -quaternion
    } else {
        quaternion
    }
}

/// `glam`'s `slerp` approximates its sines, which would show up as resampling error.
fn slerp(from: Vec4, to: Vec4, share: f32) -> Vec4 {
    let to = nearest(to, from);
    let angle = 2.0 * (from.distance(to) / 2.0).asin();
    (from * (angle * (1.0 - share)).sin() + to * (angle * share).sin()).normalize_or(from)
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

    pub fn time_at(&self, phase: f32) -> f32 {
        self.start_seconds + phase * self.seconds()
    }
}
