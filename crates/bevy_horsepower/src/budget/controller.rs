//! Gives each frame's timings to the controller, and names what limits the count.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_budget::{Controller, Frame, Goal, Limit};
use horsepower_pool::Settings;

use super::stats::CrowdStats;
use crate::core::{CrowdPool, CrowdSettings, Headcount, SpeciesTable};
use crate::population::AdaptiveCount;

/// With the controller off, the limit is named from the frames of this long.
const LIMIT_SPAN: Duration = Duration::from_millis(500);

#[derive(Resource)]
pub(super) struct CountController {
    controller: Controller,
    /// The pool's settings in the last frame.
    pool_settings: Option<Settings>,
    /// The sum of the latest frames at a fixed count.
    fixed_sum: Frame,
}

impl Default for CountController {
    fn default() -> Self {
        Self {
            controller: Controller::new(default()),
            pool_settings: None,
            fixed_sum: default(),
        }
    }
}

impl CountController {
    /// Returns the next count.
    fn observe_adaptive(&mut self, goal: Goal, stats: &mut CrowdStats) -> u32 {
        let max = goal.max.min(stats.memory_cap.unwrap_or(u32::MAX));
        self.controller.set_goal(Goal { max, ..goal });
        let next = self.controller.observe(stats.frame);
        let is_out_of_memory = max < goal.max && stats.frame.cap.is_none_or(|cap| max <= cap);
        stats.limit = match self.controller.limit() {
            Limit::Cap if is_out_of_memory => Limit::Memory,
            limit => limit,
        };
        stats.shortfall = self.controller.shortfall();
        next
    }

    fn observe_fixed(&mut self, wanted: u32, stats: &mut CrowdStats) {
        stats.shortfall = None;
        let sum = &mut self.fixed_sum;
        sum.total += stats.frame.total;
        sum.crowd += stats.frame.crowd;
        sum.upload += stats.frame.upload;
        sum.render_wait += stats.frame.render_wait;
        if stats.frame.count < wanted && stats.memory_cap == Some(stats.frame.count) {
            stats.limit = Limit::Memory;
        } else if sum.total >= LIMIT_SPAN {
            let overflows = stats.frame.cap.is_some_and(|cap| cap < stats.frame.count);
            stats.limit = if overflows {
                Limit::Cap
            } else {
                Limit::of(sum)
            };
            self.fixed_sum = default();
        }
    }
}

pub(super) fn choose_count(
    mut state: ResMut<CountController>,
    mut next: ResMut<AdaptiveCount>,
    mut stats: ResMut<CrowdStats>,
    headcount: Res<Headcount>,
    settings: Res<CrowdSettings>,
    species: Res<SpeciesTable>,
    pool: Res<CrowdPool>,
) {
    let pool_settings = Some(pool.settings());
    if settings.is_changed() || species.is_changed() || state.pool_settings != pool_settings {
        state.pool_settings = pool_settings;
        state.controller.capacity_changed();
    }
    next.0 = match *headcount {
        Headcount::Adaptive(goal) => state.observe_adaptive(goal, &mut stats),
        Headcount::Fixed(wanted) => {
            state.observe_fixed(wanted, &mut stats);
            stats.frame.count
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_controller_stops_at_what_memory_holds_and_says_so() {
        let mut state = CountController::default();
        let mut stats = CrowdStats {
            memory_cap: Some(5_000),
            ..default()
        };
        for _ in 0..300 {
            let crowd = Duration::from_nanos(100) * stats.frame.count;
            (stats.frame.crowd, stats.frame.total) = (crowd, crowd + Duration::from_millis(5));
            stats.frame.count = state.observe_adaptive(default(), &mut stats);
        }
        assert_eq!((stats.frame.count, stats.limit), (5_000, Limit::Memory));
    }
}
