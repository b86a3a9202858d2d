//! A run of frames at one count.

use std::time::Duration;

use crate::stats::is_small_drop;

/// Frames dropped after a change: the one that spawns, and the next, which waits for its rendering.
const DROPPED_FRAMES: usize = 2;
/// A trial ends after this many frames, however short they are.
const MAX_FRAMES: usize = 5_000;

/// The trial in progress. It never reallocates.
#[derive(Debug)]
pub(super) struct Trial {
    pub count: u32,
    /// The frames measured so far.
    pub times: Vec<Duration>,
    frames_to_drop: usize,
    /// Dropped frames use this up too.
    time_left: Duration,
}

impl Trial {
    pub fn new(count: u32, time: Duration) -> Self {
        Self {
            count,
            times: Vec::with_capacity(MAX_FRAMES),
            frames_to_drop: DROPPED_FRAMES,
            time_left: time,
        }
    }

    pub fn restart(&mut self, count: u32, time: Duration) {
        self.frames_to_drop = if count == self.count {
            0
        } else {
            DROPPED_FRAMES
        };
        (self.count, self.time_left) = (count, time);
        self.times.clear();
    }

    /// Lowers the count without extending the trial. Returns whether the frames so far were discarded.
    ///
    /// They are kept after a small change, or a cap that falls every frame would leave none.
    pub fn lower_count(&mut self, count: u32) -> bool {
        let is_large = !is_small_drop(self.count, count);
        if is_large {
            self.times.clear();
            // The caller may have yet to pass in its last frame at the old count.
            self.frames_to_drop = DROPPED_FRAMES + 1;
        }
        self.count = self.count.min(count);
        is_large
    }

    /// Takes in a frame. Returns whether it was measured, and not dropped.
    pub fn observe(&mut self, time: Duration) -> bool {
        self.time_left = self.time_left.saturating_sub(time);
        let measured = self.frames_to_drop == 0;
        if measured {
            self.times.push(time);
        } else {
            self.frames_to_drop -= 1;
        }
        measured
    }

    /// It ends when under half a frame is left, so that trials take their planned time on average.
    pub fn is_over(&self) -> bool {
        let out_of_time = self
            .times
            .last()
            .is_some_and(|&time| self.time_left <= time / 2);
        out_of_time || self.times.len() == MAX_FRAMES
    }
}
