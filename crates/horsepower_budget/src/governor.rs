//! Lowers the scene's cost when the GPU is the limit, and raises it again slowly.

use std::time::Duration;

use crate::{Frame, Limit};

/// A verdict takes this long, and at least this many frames.
const SPAN: Duration = Duration::from_millis(400);
const SPAN_FRAMES: u32 = 3;
/// After a change, the frames already queued are of the old level.
const LAG_FRAMES: u32 = 3;

/// A frame that is well inside its budget has room for more horses, whoever it waits for.
const FULL_SHARE: f64 = 0.93;
/// Raising needs the wait to be under this share of what is tolerated.
const CALM_SHARE: f64 = 0.6;

/// The wait for the GPU cannot show how much time it has to spare, so raising is a trial. The time
/// between trials grows fourfold with each that fails.
const FIRST_PATIENCE: Duration = Duration::from_secs(15);
const MAX_PATIENCE: Duration = Duration::from_secs(16 * 60);
/// A trial has failed if the level must be lowered again within this long.
const TRIAL: Duration = Duration::from_secs(10);

/// Chooses a level, from 0 for full quality down to the cheapest. The caller says what each means.
#[derive(Clone, Debug)]
pub struct Governor {
    level: usize,
    lowest: usize,
    tolerated_wait: f64,
    frames_to_skip: u32,
    /// The frames since the last verdict: how many, their time, and the time that was GPU-bound.
    frames: u32,
    span: Duration,
    bound: Duration,
    waited: Duration,
    is_bound: bool,
    calm: Duration,
    patience: Duration,
    trial_left: Duration,
}

impl Governor {
    /// It goes down to level `lowest`. It leaves the scene alone while the main thread waits for
    /// the GPU for no more than the share `tolerated_wait` of a frame.
    pub fn new(lowest: usize, tolerated_wait: f64) -> Self {
        Self {
            level: 0,
            lowest,
            tolerated_wait,
            frames_to_skip: LAG_FRAMES,
            frames: 0,
            span: Duration::ZERO,
            bound: Duration::ZERO,
            waited: Duration::ZERO,
            is_bound: false,
            calm: Duration::ZERO,
            patience: FIRST_PATIENCE,
            trial_left: Duration::ZERO,
        }
    }

    /// The level in force.
    pub fn level(&self) -> usize {
        self.level
    }

    /// Whether the GPU was too slow in the last frame, and a lower level is left to try. No horses
    /// should be shed while it is.
    pub fn is_lowering(&self) -> bool {
        self.is_bound && self.level < self.lowest
    }

    /// Takes in a finished frame, with the [limit](crate::Controller::limit) and the time allowed.
    pub fn observe(&mut self, frame: &Frame, limit: Limit, budget: Duration) {
        self.is_bound = matches!(limit, Limit::Gpu | Limit::Upload)
            && frame.total > budget.mul_f64(FULL_SHARE)
            && frame.render_wait > frame.total.mul_f64(self.tolerated_wait);
        if frame.hidden || self.frames_to_skip > 0 {
            self.frames_to_skip = self.frames_to_skip.saturating_sub(1);
            return;
        }
        // One stall must not outweigh the frames about it.
        let weight = frame
            .total
            .min(SPAN / SPAN_FRAMES + Duration::from_nanos(1));
        self.frames += 1;
        self.span += weight;
        self.bound += weight * u32::from(self.is_bound);
        self.waited += frame.render_wait.min(weight);
        if self.span >= SPAN && self.frames >= SPAN_FRAMES {
            self.decide(limit);
            self.frames = 0;
            [self.span, self.bound, self.waited] = [Duration::ZERO; 3];
        }
    }

    fn decide(&mut self, limit: Limit) {
        // With vsync the wait is for the display, and the limit says so.
        let is_calm = !matches!(limit, Limit::Gpu | Limit::Upload)
            || self.waited < self.span.mul_f64(CALM_SHARE * self.tolerated_wait);
        self.calm = if is_calm {
            self.calm + self.span
        } else {
            Duration::ZERO
        };
        if self.bound > self.span / 2 && self.level < self.lowest {
            if !self.trial_left.is_zero() {
                self.patience = (4 * self.patience).min(MAX_PATIENCE);
            }
            self.change_to(self.level + 1, Duration::ZERO);
        } else if self.calm >= self.patience && self.level > 0 {
            self.change_to(self.level - 1, TRIAL);
        } else if !self.trial_left.is_zero() {
            self.trial_left = self.trial_left.saturating_sub(self.span);
            if self.trial_left.is_zero() {
                self.patience = FIRST_PATIENCE;
            }
        }
    }

    fn change_to(&mut self, level: usize, trial: Duration) {
        (self.level, self.trial_left) = (level, trial);
        (self.calm, self.frames_to_skip) = (Duration::ZERO, LAG_FRAMES);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Duration = Duration::from_millis(33);

    /// Runs a machine whose CPU takes 33 ms, and returns the level at each change.
    fn run(governor: &mut Governor, seconds: u64, gpu_ms: impl Fn(usize) -> u64) -> Vec<usize> {
        let (mut now, mut levels) = (Duration::ZERO, Vec::new());
        while now.as_secs() < seconds {
            let level = governor.level();
            let total = BUDGET.max(Duration::from_millis(gpu_ms(level)));
            let frame = Frame {
                total,
                render_wait: total - BUDGET,
                ..Frame::default()
            };
            governor.observe(&frame, Limit::of(&frame), BUDGET);
            levels.extend(Some(governor.level()).filter(|&next| next != level));
            now += total;
        }
        levels
    }

    #[test]
    fn it_lowers_only_as_far_as_it_must_and_seldom_tries_again() {
        let gpu_ms = |level| [90, 70, 45, 30, 20, 10][level];
        let mut governor = Governor::new(5, 0.15);
        assert_eq!(run(&mut governor, 3, gpu_ms), [1, 2, 3]);
        assert_eq!(run(&mut governor, 600, gpu_ms), [2, 3, 2, 3, 2, 3]);
    }

    #[test]
    fn it_raises_slowly_when_the_load_has_gone() {
        let mut governor = Governor::new(3, 0.15);
        assert_eq!(run(&mut governor, 10, |_| 500), [1, 2, 3]);
        assert!(!governor.is_lowering(), "now horses must go");
        assert_eq!(run(&mut governor, 20, |_| 5), [2]);
        assert_eq!(run(&mut governor, 30, |_| 5), [1, 0]);
    }

    #[test]
    fn a_stall_lowers_nothing() {
        let mut governor = Governor::new(3, 0.15);
        for _ in 0..20 {
            assert!(run(&mut governor, 1, |_| 5).is_empty());
            assert!(run(&mut governor, 1, |_| 2000).is_empty());
        }
    }
}
