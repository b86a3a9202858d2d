//! A sliding window of the frames measured at the present count.

use std::{collections::VecDeque, time::Duration};

use crate::{Frame, stats::median};

/// Eight seconds at 30 fps: enough to resolve 3% under a software renderer's noise.
const CAPACITY: usize = 256;

/// The main thread's own work in a frame, in seconds.
pub(super) fn busy_s(frame: &Frame) -> f64 {
    let busy = frame
        .total
        .saturating_sub(frame.render_wait)
        .saturating_sub(frame.spawning);
    busy.as_secs_f64()
}

/// Seconds as a duration, saturating at both ends.
pub(super) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// The latest frames at one count, oldest first. It never reallocates.
#[derive(Debug)]
pub(super) struct FrameWindow(VecDeque<Frame>);

impl FrameWindow {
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

    /// Every frame, if there are at least `frames`.
    pub fn all(&self, frames: usize) -> Option<Span<'_>> {
        (self.0.len() >= frames).then_some(Span {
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
    window: &'a FrameWindow,
    len: usize,
}

impl<'a> Span<'a> {
    pub fn len(self) -> usize {
        self.len
    }

    /// A value of the three newest frames. The span must have three.
    pub fn last_three(self, value: impl Fn(&Frame) -> f64) -> [f64; 3] {
        let frames = &self.window.0;
        [3, 2, 1].map(|back| value(&frames[frames.len() - back]))
    }

    fn frames(self) -> impl Iterator<Item = &'a Frame> {
        self.window.0.iter().rev().take(self.len)
    }

    /// The relative standard error of a mean, given the relative deviation of a frame.
    pub fn standard_error(self, deviation: f64) -> f64 {
        deviation / (self.len as f64).sqrt()
    }

    /// The share of frames that pass a test.
    pub fn share(self, test: impl Fn(&Frame) -> bool) -> f64 {
        self.frames().filter(|frame| test(frame)).count() as f64 / self.len as f64
    }

    /// The winsorised mean: the slowest and the fastest frame each count as the next one in.
    /// A single stall then has no effect, but repeated hitches do.
    pub fn mean(self, value: impl Fn(&Frame) -> f64) -> f64 {
        let (mut sum, mut least, mut most) = (0.0, [f64::INFINITY; 2], [0.0_f64; 2]);
        for value in self.frames().map(value) {
            sum += value;
            least = [least[0].min(value), least[1].min(least[0].max(value))];
            most = [most[0].max(value), most[1].max(most[0].min(value))];
        }
        if self.len < 3 {
            return least[0];
        }
        let mean = (sum + (least[1] - least[0]) + (most[1] - most[0])) / self.len as f64;
        // Next to a huge value, rounding could otherwise take it to zero.
        mean.max(least[1])
    }

    pub fn median(self, value: impl Fn(&Frame) -> f64) -> f64 {
        let mut values = [0.0; CAPACITY];
        for (slot, frame) in values.iter_mut().zip(self.frames()) {
            *slot = value(frame);
        }
        median(&mut values[..self.len])
    }

    /// A frame with the mean of each timing that tells limits apart.
    pub fn mean_frame(self) -> Frame {
        let mean =
            |time: fn(&Frame) -> Duration| duration(self.mean(|frame| time(frame).as_secs_f64()));
        Frame {
            total: mean(|frame| frame.total),
            crowd: mean(|frame| frame.crowd),
            upload: mean(|frame| frame.upload),
            render_wait: mean(|frame| frame.render_wait),
            ..Frame::default()
        }
    }
}
