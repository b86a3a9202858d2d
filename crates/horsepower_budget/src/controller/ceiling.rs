//! Finds the renderer's limit under vsync, where a frame only tells whether it was on time.

use std::time::Duration;

/// The search ends when the counts that fit and miss are within this ratio.
const RESOLUTION: f64 = 1.03;
/// A step under this ratio lands where only some frames are late, so it needs a longer look.
const CLOSE_STEP: f64 = 1.06;
/// A retry starts this far up, within the band that the count holds. Each success doubles it.
const FIRST_REACH: f64 = 0.015;
/// A late frame does not show by how much, so a retreat starts small and grows while frames miss.
const FIRST_RETREAT: f64 = 0.02;
const RETREAT_GROWTH: f64 = 4.0;
const LARGEST_RETREAT: f64 = 0.5;
/// A failed retry costs a few late frames, so the wait before the next doubles between these.
const FIRST_PATIENCE: Duration = Duration::from_secs(4);
const LONGEST_PATIENCE: Duration = Duration::from_secs(64);

/// A bisection between a count that fits the display's slot and one that misses it.
#[derive(Debug)]
pub(super) struct Ceiling {
    fits: Option<f64>,
    misses: Option<f64>,
    /// How far above `fits` to try while no count is known to miss.
    reach: f64,
    /// How far below `misses` to try while no count is known to fit.
    retreat: f64,
    since_miss: Duration,
    patience: Duration,
}

impl Ceiling {
    pub fn new() -> Self {
        Self {
            fits: None,
            misses: None,
            reach: f64::INFINITY,
            retreat: FIRST_RETREAT,
            since_miss: Duration::ZERO,
            patience: FIRST_PATIENCE,
        }
    }

    /// Whether the renderer is known to miss just above `count`.
    pub fn binds(&self, count: f64) -> bool {
        self.misses
            .is_some_and(|misses| misses <= (count * RESOLUTION).max(count + 1.0))
    }

    /// Whether the renderer has been seen to miss not far above `count`, retried since or not.
    pub fn is_near(&self, count: f64) -> bool {
        self.misses.map_or(self.reach < CLOSE_STEP - 1.0, |misses| {
            misses <= count * CLOSE_STEP + 1.0
        })
    }

    /// Lets time pass. Returns whether the limit is due a retry, as nothing shows when it rises.
    pub fn wait(&mut self, time: Duration) -> bool {
        self.since_miss = self.since_miss.saturating_add(time);
        let due = self.misses.is_some() && self.since_miss >= self.patience;
        if due {
            self.misses = None;
            self.reach = FIRST_REACH;
            self.patience = (self.patience * 2).min(LONGEST_PATIENCE);
        }
        due
    }

    /// Notes that `count` was on time. Returns the most to try next.
    pub fn fitted(&mut self, count: f64) -> f64 {
        if self.fits.is_some_and(|fits| count > fits) {
            self.reach *= 2.0;
        }
        self.fits = Some(count);
        self.retreat = FIRST_RETREAT;
        match self.misses {
            Some(_) if self.binds(count) => count,
            Some(misses) => (count * misses).sqrt(),
            None => count + (count * self.reach).max(1.0),
        }
    }

    /// Notes that frames of `count` were late. Returns the count to try.
    pub fn missed(&mut self, count: f64) -> f64 {
        self.misses = Some(count);
        self.since_miss = Duration::ZERO;
        self.fits = self.fits.filter(|&fits| fits < count);
        match self.fits {
            Some(fits) if self.binds(fits) => fits,
            Some(fits) => (fits * count).sqrt(),
            None => {
                let retreat = self.retreat;
                self.retreat = (retreat * RETREAT_GROWTH).min(LARGEST_RETREAT);
                count - (count * retreat).max(1.0)
            }
        }
    }
}
