//! The moments at which a clip is resampled.
//!
//! The kernels interpolate whole frames along straight lines. So that this loses nothing, a clip
//! has a frame at every key of every channel, two at each jump, and more wherever a curve bends.

use glam::Vec4;

use crate::clip::{Channel, Clip, Interpolation, Moment, nearest};
use crate::skeleton::Property;
use crate::{ImportError, limits};

/// The span between two keys is halved at most this often.
const MAX_HALVINGS: u32 = 8;

/// A point between two frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    pub from: u32,
    pub to: u32,
    pub share: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    /// In order, and never empty. A jump's second appears twice.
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
                    halve(channel, key, [0.0, 1.0], MAX_HALVINGS, &mut seconds);
                }
                if seconds.len() > 2 * limits::FRAMES {
                    tidy(&mut seconds)?;
                }
            }
        }
        tidy(&mut seconds)?;
        tidy(&mut jumps)?;
        seconds.extend(jumps);
        seconds.sort_by(f32::total_cmp);
        Ok(Self { seconds })
    }

    pub fn frame_count(&self) -> usize {
        self.seconds.len()
    }

    pub fn moment(&self, frame: usize) -> Moment {
        let seconds = self.seconds[frame];
        Moment {
            seconds,
            before_jump: self.seconds.get(frame + 1) == Some(&seconds),
        }
    }

    pub fn moments(&self) -> Vec<Moment> {
        (0..self.frame_count())
            .map(|frame| self.moment(frame))
            .collect()
    }

    /// Times outside the clip hold its first or last frame.
    #[inline]
    pub fn cursor(&self, seconds: f32) -> Cursor {
        let next = self.seconds.partition_point(|&time| time <= seconds);
        let (from, to) = (next.saturating_sub(1), next.min(self.seconds.len() - 1));
        let (start, end) = (self.seconds[from], self.seconds[to]);
        let share = if from == to {
            0.0
        } else {
            (seconds - start) / (end - start)
        };
        Cursor {
            from: from as u32,
            to: to as u32,
            share,
        }
    }
}

fn tidy(seconds: &mut Vec<f32>) -> Result<(), ImportError> {
    seconds.sort_by(f32::total_cmp);
    seconds.dedup();
    limits::check("frames", seconds.len(), limits::FRAMES)
}

/// Adds times within `shares` of the span after `key` until straight lines follow the curve.
/// Halving lets channels with the same keys share the frames that they add.
fn halve(channel: &Channel, key: usize, shares: [f32; 2], halvings: u32, seconds: &mut Vec<f32>) {
    let [low, high] = shares;
    let [from, to] = shares.map(|share| channel.between(key, share));
    let follows = |along: f32| {
        let straight = match channel.property {
            Property::Rotation => from.lerp(nearest(to, from), along).normalize_or(Vec4::W),
            _ => from.lerp(to, along),
        };
        let curved = channel.between(key, low + along * (high - low));
        channel.distance(straight, curved) <= channel.tolerance
    };
    if halvings == 0 || [0.25, 0.5, 0.75].into_iter().all(follows) {
        return;
    }
    let middle = low.midpoint(high);
    let (start, end) = (channel.times[key], channel.times[key + 1]);
    seconds.push(start + middle * (end - start));
    halve(channel, key, [low, middle], halvings - 1, seconds);
    halve(channel, key, [middle, high], halvings - 1, seconds);
}
