//! The times at which a clip is resampled.
//!
//! The kernels interpolate whole frames linearly. To keep that accurate, a resampled clip
//! has a frame at every key of every channel, two at each jump, and more wherever a curve bends.

use glam::Vec4;

use crate::clip::{Channel, Clip, Interpolation, Property, SampleTime, align_sign};
use crate::error::check_limit;
use crate::{ImportError, limits, math};

/// The span between two keys is halved at most this often.
const MAX_SUBDIVISION_DEPTH: u32 = 8;

/// A point between two frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameCursor {
    pub from: u32,
    pub to: u32,
    pub fraction: f32,
}

/// A [`Playback`](crate::Playback) with its clips and phases resolved to frames.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlendSample {
    pub cursors: [FrameCursor; 2],
    pub blend: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    /// In order, and never empty. The time of a jump appears twice.
    seconds: Vec<f32>,
}

impl Timeline {
    pub fn of(clip: &Clip) -> Result<Self, ImportError> {
        let mut seconds = vec![clip.start_seconds, clip.end_seconds];
        let mut jumps = Vec::new();
        for channel in &clip.channels {
            seconds.extend(&channel.times);
            for (key, &[start, end]) in channel.times.array_windows().enumerate() {
                if channel.interpolation == Interpolation::Step || start == end {
                    jumps.extend((channel.key(key) != channel.key(key + 1)).then_some(end));
                } else if channel.interpolation == Interpolation::Cubic
                    || channel.property == Property::Rotation
                {
                    subdivide(
                        channel,
                        key,
                        [0.0, 1.0],
                        MAX_SUBDIVISION_DEPTH,
                        &mut seconds,
                    );
                }
                if seconds.len() > 2 * limits::FRAMES {
                    sort_and_dedup(&mut seconds)?;
                }
            }
        }
        sort_and_dedup(&mut seconds)?;
        sort_and_dedup(&mut jumps)?;
        seconds.extend(jumps);
        seconds.sort_by(f32::total_cmp);
        Ok(Self { seconds })
    }

    pub fn frame_count(&self) -> usize {
        self.seconds.len()
    }

    pub fn time(&self, frame: usize) -> SampleTime {
        let seconds = self.seconds[frame];
        SampleTime {
            seconds,
            before_jump: self.seconds.get(frame + 1) == Some(&seconds),
        }
    }

    pub fn sample_times(&self) -> Vec<SampleTime> {
        (0..self.frame_count())
            .map(|frame| self.time(frame))
            .collect()
    }

    /// Times outside the clip hold its first or last frame.
    #[inline]
    pub fn cursor(&self, seconds: f32) -> FrameCursor {
        let next = self.seconds.partition_point(|&time| time <= seconds);
        let (from, to) = (next.saturating_sub(1), next.min(self.seconds.len() - 1));
        let (start, end) = (self.seconds[from], self.seconds[to]);
        let fraction = if from == to {
            0.0
        } else {
            (seconds - start) / (end - start)
        };
        FrameCursor {
            from: from as u32,
            to: to as u32,
            fraction,
        }
    }
}

fn sort_and_dedup(seconds: &mut Vec<f32>) -> Result<(), ImportError> {
    seconds.sort_by(f32::total_cmp);
    seconds.dedup();
    check_limit("frames", seconds.len(), limits::FRAMES)
}

/// Adds times within `fractions` of the span after `key` until straight lines follow the curve.
/// Halving lets channels with the same keys share the frames that they add.
fn subdivide(
    channel: &Channel,
    key: usize,
    fractions: [f32; 2],
    depth: u32,
    seconds: &mut Vec<f32>,
) {
    let [low, high] = fractions;
    let [from, to] = fractions.map(|fraction| channel.between(key, fraction));
    let follows = |along: f32| {
        let straight = match channel.property {
            Property::Rotation => {
                math::normalize_or(from.lerp(align_sign(to, from), along), Vec4::W)
            }
            _ => from.lerp(to, along),
        };
        let curved = channel.between(key, low + along * (high - low));
        channel.distance(straight, curved) <= channel.tolerance
    };
    if depth == 0 || [0.25, 0.5, 0.75].into_iter().all(follows) {
        return;
    }
    let middle = low.midpoint(high);
    let (start, end) = (channel.times[key], channel.times[key + 1]);
    seconds.push(start + middle * (end - start));
    subdivide(channel, key, [low, middle], depth - 1, seconds);
    subdivide(channel, key, [middle, high], depth - 1, seconds);
}
