//! Spreads a change of count over frames, so that adding and removing cause no spike.

use crate::Frame;

/// What adding or removing a horse is taken to cost until it has been measured.
const FIRST_COST_S: f64 = 0.2e-6;
/// That guess weighs as much as this many measured horses.
const FIRST_WEIGHT: f64 = 100.0;
/// What each frame that adds or removes horses leaves of the earlier ones' weight.
const MEMORY: f64 = 0.8;
/// Adding may fill this share of the time that the frame has to spare…
const HEADROOM_SHARE: f64 = 0.6;
/// …and this share of the budget besides, or the last horses would never arrive.
const ADDING_SHARE: f64 = 0.05;
/// Removing may take that too, and as long again as the frame was late, up to this share.
const REMOVING_SHARE: f64 = 0.4;

/// The learnt cost of adding or removing a horse.
#[derive(Debug)]
pub(super) struct Pace {
    time_s: f64,
    horses: f64,
}

impl Pace {
    pub fn new() -> Self {
        Self {
            time_s: FIRST_COST_S * FIRST_WEIGHT,
            horses: FIRST_WEIGHT,
        }
    }

    /// Takes in a frame that added or removed `changed` horses.
    pub fn observe(&mut self, frame: &Frame, changed: u32, budget_s: f64) {
        // No more than a budget was asked for; the rest is a stall or a buffer that doubled.
        self.time_s = self.time_s * MEMORY + frame.spawning.as_secs_f64().min(budget_s);
        self.horses = self.horses * MEMORY + f64::from(changed);
    }

    /// The horses that the next frame may add, when the last had `spare_s` left over.
    pub fn most_added(&self, spare_s: f64, budget_s: f64) -> u32 {
        self.horses_in(HEADROOM_SHARE * spare_s.max(0.0) + ADDING_SHARE * budget_s)
    }

    /// The horses that the next frame may remove, when the last was `late_s` over.
    pub fn most_removed(&self, late_s: f64, budget_s: f64) -> u32 {
        self.horses_in(late_s.clamp(0.0, REMOVING_SHARE * budget_s) + ADDING_SHARE * budget_s)
    }

    fn horses_in(&self, time_s: f64) -> u32 {
        ((time_s * self.horses / self.time_s) as u32).max(1)
    }
}
