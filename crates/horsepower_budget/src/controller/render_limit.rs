//! Finds the renderer's limit under vsync, where a frame shows only whether it was on time.

use std::time::Duration;

/// The search ends when the on-time and late counts are within this ratio.
const RESOLUTION: f64 = 1.03;
/// Within this ratio of the limit only some frames are late, so more frames are needed to tell.
const CLOSE_STEP: f64 = 1.06;
/// A retry first adds this share, too little to notice. Each success doubles it.
const FIRST_STEP_UP: f64 = 0.015;
/// Vsync hides how late a frame was, so the back-off starts small and grows while frames are late.
const FIRST_BACK_OFF: f64 = 0.02;
const BACK_OFF_GROWTH: f64 = 4.0;
const MAX_BACK_OFF: f64 = 0.5;
/// A failed retry costs a few late frames, so the delay doubles each time, within these bounds.
const FIRST_RETRY_DELAY: Duration = Duration::from_secs(4);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(64);

/// A bisection between a count that is on time and one that is late.
#[derive(Debug)]
pub(super) struct RenderLimit {
    on_time: Option<f64>,
    late: Option<f64>,
    /// The share to add to `on_time` while no count is known to be late.
    step_up: f64,
    /// The share to take from `late` while no count is known to be on time.
    back_off: f64,
    since_late: Duration,
    retry_delay: Duration,
}

impl RenderLimit {
    pub fn new() -> Self {
        Self {
            on_time: None,
            late: None,
            step_up: f64::INFINITY,
            back_off: FIRST_BACK_OFF,
            since_late: Duration::ZERO,
            retry_delay: FIRST_RETRY_DELAY,
        }
    }

    /// Whether the renderer is known to be late just above `count`.
    pub fn blocks_growth(&self, count: f64) -> bool {
        self.late
            .is_some_and(|late| late <= (count * RESOLUTION).max(count + 1.0))
    }

    /// Whether the renderer has been late a little above `count`, even if a retry has begun since.
    pub fn is_near(&self, count: f64) -> bool {
        self.late.map_or(self.step_up < CLOSE_STEP - 1.0, |late| {
            late <= count * CLOSE_STEP + 1.0
        })
    }

    /// Advances the clock. Returns whether to retry, which is the only way to see the limit rise.
    pub fn wait(&mut self, time: Duration) -> bool {
        self.since_late = self.since_late.saturating_add(time);
        let due = self.late.is_some() && self.since_late >= self.retry_delay;
        if due {
            self.late = None;
            self.step_up = FIRST_STEP_UP;
            self.retry_delay = (self.retry_delay * 2).min(MAX_RETRY_DELAY);
        }
        due
    }

    /// Notes that `count` was on time. Returns the most to try next.
    pub fn record_on_time(&mut self, count: f64) -> f64 {
        if self.on_time.is_some_and(|on_time| count > on_time) {
            self.step_up *= 2.0;
        }
        self.on_time = Some(count);
        self.back_off = FIRST_BACK_OFF;
        match self.late {
            Some(_) if self.blocks_growth(count) => count,
            Some(late) => (count * late).sqrt(),
            None => count + (count * self.step_up).max(1.0),
        }
    }

    /// Notes that frames of `count` were late. Returns the count to try.
    pub fn record_late(&mut self, count: f64) -> f64 {
        self.late = Some(count);
        self.since_late = Duration::ZERO;
        self.on_time = self.on_time.filter(|&on_time| on_time < count);
        match self.on_time {
            Some(on_time) if self.blocks_growth(on_time) => on_time,
            Some(on_time) => (on_time * count).sqrt(),
            None => {
                let back_off = self.back_off;
                self.back_off = (back_off * BACK_OFF_GROWTH).min(MAX_BACK_OFF);
                count - (count * back_off).max(1.0)
            }
        }
    }
}
