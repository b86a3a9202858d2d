//! The demo's last five seconds or, at a very low rate, the fewest frames that make a result.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::Drawn;
use horsepower_records::{FrameSample, RunResult};

use crate::run::SimulatedFrame;

pub const SPAN: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Default)]
pub struct RecentFrame {
    pub sample: FrameSample,
    pub drawn: Drawn,
    pub simulated: SimulatedFrame,
    pub is_hidden: bool,
    /// Whether every shader had compiled, so that the whole scene was drawn.
    pub is_complete: bool,
    pub is_in_game: bool,
}

#[derive(Resource, Default)]
pub struct RecentFrames {
    frames: VecDeque<RecentFrame>,
    span: Duration,
    /// Whether a frame has yet been both complete and shown.
    has_started: bool,
}

impl RecentFrames {
    pub fn push(&mut self, frame: RecentFrame) {
        // The very first frame has no earlier one to be timed from.
        if frame.sample.total.is_zero() {
            return;
        }
        // The frames of start-up are reported only by a run that has no others.
        if !self.has_started && frame.is_complete && !frame.is_hidden {
            *self = Self::default();
            self.has_started = true;
        }
        self.frames.push_back(frame);
        self.span += frame.sample.total;
        while self.span > SPAN && self.frames.len() > RunResult::MIN_FRAMES {
            let oldest = self.frames.pop_front().unwrap_or_default();
            self.span -= oldest.sample.total;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &RecentFrame> {
        self.frames.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_untimed_first_frame_and_those_of_start_up_are_left_out() {
        let mut recent = RecentFrames::default();
        let mut push = |ms, is_complete| {
            let mut frame = RecentFrame {
                is_complete,
                ..default()
            };
            frame.sample.total = Duration::from_millis(ms);
            recent.push(frame);
            let times = recent.iter().map(|frame| frame.sample.total.as_millis());
            times.collect::<Vec<_>>()
        };
        assert!(push(0, false).is_empty());
        assert_eq!(push(900, false), [900]);
        assert_eq!(push(2_000, true), [2_000]);
        assert_eq!(push(2_001, true), [2_000, 2_001]);
        let kept = (2_002..2_010).map(|ms| push(ms, true)).last().unwrap();
        assert_eq!(kept, [2_004, 2_005, 2_006, 2_007, 2_008, 2_009]);
    }
}
