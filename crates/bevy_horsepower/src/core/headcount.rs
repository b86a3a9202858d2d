//! How many animals a game asks for.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_budget::{Budget, Goal};
use horsepower_settings::Tuning;

/// How many animals the [`Crowd`](crate::Crowd) has, or the herds that [share](crate::HerdSize) it.
/// It may change in any frame.
///
/// The crowd never grows past [what memory can hold](crate::CrowdStats::memory_cap).
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub enum Headcount {
    /// This many, whatever they cost, up to [`MAX`](Self::MAX).
    Fixed(u32),
    /// As many as fit the goal's budget.
    Adaptive(Goal),
}

impl Headcount {
    /// The most animals in a crowd: 16 million.
    pub const MAX: u32 = Tuning::MAX_FIXED_COUNT;

    /// As many as keep the whole app at `fps`.
    pub fn frame_rate(fps: f64) -> Self {
        Self::adaptive(Budget::FrameRate(fps))
    }

    /// As many as the plugin's own systems can move, pose and skin in `time` a frame.
    pub fn crowd_time(time: Duration) -> Self {
        Self::adaptive(Budget::CrowdTime(time))
    }

    /// The same, but never fewer than `min` nor more than `max`.
    #[must_use]
    pub fn between(self, min: u32, max: u32) -> Self {
        match self {
            Self::Fixed(count) => Self::Fixed(count.max(min).min(max)),
            Self::Adaptive(goal) => Self::Adaptive(Goal { min, max, ..goal }),
        }
    }

    fn adaptive(budget: Budget) -> Self {
        Self::Adaptive(Goal {
            budget,
            min: 8,
            max: Self::MAX,
        })
    }
}

/// Holds back an [adaptive](Headcount::Adaptive) count for a while, without changing its goal or
/// what [limit](crate::CrowdStats::limit) is reported. By default it holds nothing back.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct CountLimits {
    /// Keeps the count, and ignores the frames' times. It suits a cut scene.
    pub is_paused: bool,
    /// Sheds no animals, because something else is about to be made cheaper.
    pub forbids_shrinking: bool,
    /// The most animals. It suits a view that is cheaper than the usual one.
    pub ceiling: Option<u32>,
}

impl Default for Headcount {
    /// A modest share for a game: 2 ms a frame, and at most 10,000 animals.
    fn default() -> Self {
        Self::crowd_time(Duration::from_millis(2)).between(8, 10_000)
    }
}
