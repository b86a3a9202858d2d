//! The frames seen at the present count, and how noisy frames are.

use std::{collections::VecDeque, time::Duration};

use crate::{
    Frame,
    stats::{mean, median},
};

/// Eight seconds at 30 fps: enough to resolve 3% under a software renderer's noise.
const CAPACITY: usize = 256;
/// One frame in this many is trimmed from each end, so that a rare hitch moves no horses.
const TRIM_ONE_IN: usize = 32;
/// The noise estimate forgets over about this many frames.
const NOISE_MEMORY_FRAMES: f64 = 64.0;
/// A larger relative step between two frames is a hitch or a change of load, and is clipped.
const LARGEST_NOISE_STEP: f64 = 0.3;
/// The standard deviation of normal noise over the mean distance between two draws: √π / 2.
const DEVIATION_PER_STEP: f64 = 0.886;

/// The main thread's own work in a frame, in seconds.
pub(super) fn busy_s(frame: &Frame) -> f64 {
    let busy = frame
        .total
        .saturating_sub(frame.render_wait)
        .saturating_sub(frame.spawning);
    busy.as_secs_f64()
}

/// The latest frames at one count, oldest first. It never reallocates.
#[derive(Debug)]
pub(super) struct Window(VecDeque<Frame>);

impl Window {
    pub fn new() -> Self {
        Self(VecDeque::with_capacity(CAPACITY))
    }

    pub fn push(&mut self, frame: Frame) {
        if self.0.len() == CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back(frame);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn last(&self) -> Option<&Frame> {
        self.0.back()
    }

    /// Every frame, if there are at least `frames`.
    pub fn all(&self, frames: usize) -> Option<Span<'_>> {
        (self.0.len() >= frames).then(|| Span {
            window: self,
            len: self.0.len(),
        })
    }

    /// The latest frames that last `time` and number at least `frames`, or all of a full window.
    pub fn latest(&self, time: Duration, frames: usize) -> Option<Span<'_>> {
        let mut lasted = Duration::ZERO;
        self.0.iter().rev().zip(1..).find_map(|(frame, len)| {
            lasted = lasted.saturating_add(frame.total);
            let enough = (lasted >= time && len >= frames) || len == CAPACITY;
            enough.then_some(Span { window: self, len })
        })
    }
}

/// The newest frames of a window; at least one.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    window: &'a Window,
    len: usize,
}

/// Where the values of a span lie.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// The mean without the extremes.
    pub mean: f64,
    pub median: f64,
}

impl<'a> Span<'a> {
    pub fn len(self) -> usize {
        self.len
    }

    fn frames(self) -> impl Iterator<Item = &'a Frame> {
        self.window.0.iter().rev().take(self.len)
    }

    /// The share of frames that pass a test.
    pub fn share(self, test: impl Fn(&Frame) -> bool) -> f64 {
        self.frames().filter(|frame| test(frame)).count() as f64 / self.len as f64
    }

    pub fn level(self, value: impl Fn(&Frame) -> f64) -> Level {
        let mut values = [0.0; CAPACITY];
        let values = &mut values[..self.len];
        for (slot, frame) in values.iter_mut().zip(self.frames()) {
            *slot = value(frame);
        }
        let median = median(values);
        let trim = (1 + self.len / TRIM_ONE_IN).min((self.len - 1) / 2);
        Level {
            mean: mean(values[trim..self.len - trim].iter().copied()),
            median,
        }
    }

    /// A frame with the trimmed mean of each timing that tells limits apart.
    pub fn typical(self) -> Frame {
        let typical = |time: fn(&Frame) -> Duration| {
            super::duration(self.level(|frame| time(frame).as_secs_f64()).mean)
        };
        Frame {
            total: typical(|frame| frame.total),
            crowd: typical(|frame| frame.crowd),
            upload: typical(|frame| frame.upload),
            render_wait: typical(|frame| frame.render_wait),
            ..Frame::default()
        }
    }
}

/// The relative standard deviation of one frame.
///
/// It comes from the steps between neighbours, so that a change of level hardly inflates it.
#[derive(Debug, Default)]
pub(super) struct Noise {
    mean_step: f64,
    steps: f64,
}

impl Noise {
    /// Takes in two consecutive times. Frames well under `budget_s` count as fractions of it.
    pub fn observe(&mut self, before_s: f64, after_s: f64, budget_s: f64) {
        let scale_s = before_s.midpoint(after_s).max(budget_s / 2.0);
        let step = ((after_s - before_s).abs() / scale_s).min(LARGEST_NOISE_STEP);
        self.steps = (self.steps + 1.0).min(NOISE_MEMORY_FRAMES);
        self.mean_step += (step - self.mean_step) / self.steps;
    }

    pub fn deviation(&self) -> f64 {
        self.mean_step * DEVIATION_PER_STEP
    }
}
