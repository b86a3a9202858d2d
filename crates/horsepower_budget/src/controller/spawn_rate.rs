//! Spreads a change of count over frames, so that adding and removing cause no spike.

use crate::Frame;

/// The assumed cost of adding or removing a horse, until it has been measured.
const FIRST_COST_S: f64 = 0.2e-6;
/// The weight of that assumption, in measured horses.
const FIRST_WEIGHT: f64 = 100.0;
/// Each new measurement multiplies the weight of the earlier ones by this.
const DECAY: f64 = 0.8;
/// Adding may use this share of the frame's spare time.
const HEADROOM_SHARE: f64 = 0.6;
/// Adding and removing may always use this share of the budget, or a full frame could never grow.
const ADDING_SHARE: f64 = 0.05;
/// Removing may also take as long as the frame was late, up to this share of the budget.
const REMOVING_SHARE: f64 = 0.4;

/// The measured cost of adding or removing a horse.
#[derive(Debug)]
pub(super) struct SpawnRate {
    time_s: f64,
    horses: f64,
}

impl SpawnRate {
    pub fn new() -> Self {
        Self {
            time_s: FIRST_COST_S * FIRST_WEIGHT,
            horses: FIRST_WEIGHT,
        }
    }

    /// Takes in a frame that added or removed `changed` horses.
    pub fn observe(&mut self, frame: &Frame, changed: u32, budget_s: f64) {
        // Time beyond one budget is a stall or a buffer that doubled, not the cost of spawning.
        self.time_s = self.time_s * DECAY + frame.spawning.as_secs_f64().min(budget_s);
        self.horses = self.horses * DECAY + f64::from(changed);
    }

    /// The horses that the next frame may add, when the last had `spare_s` left over.
    pub fn max_added(&self, spare_s: f64, budget_s: f64) -> u32 {
        self.horses_in(HEADROOM_SHARE * spare_s.max(0.0) + ADDING_SHARE * budget_s)
    }

    /// The horses that the next frame may remove, when the last was `late_s` over.
    pub fn max_removed(&self, late_s: f64, budget_s: f64) -> u32 {
        self.horses_in(late_s.clamp(0.0, REMOVING_SHARE * budget_s) + ADDING_SHARE * budget_s)
    }

    fn horses_in(&self, time_s: f64) -> u32 {
        ((time_s * self.horses / self.time_s) as u32).max(1)
    }
}
