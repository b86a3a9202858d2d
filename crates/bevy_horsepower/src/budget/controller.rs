//! Gives each frame's timings to the controller, and names what limits the count.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_budget::{Controller, Frame, Goal, Limit};
use horsepower_pool::Settings;

use super::fewer_threads::{CpuCounts, predict_count};
use super::stats::CrowdStats;
use crate::core::{CountLimits, CrowdPool, CrowdSettings, Headcount, PoolShrink, SpeciesTable};
use crate::population::{AdaptiveCount, Herds};

/// With the controller off, the limit is named from the frames of this long.
const LIMIT_SPAN: Duration = Duration::from_millis(500);

#[derive(Resource)]
pub(super) struct CountController {
    controller: Controller,
    /// The pool's settings in the last frame.
    pool_settings: Option<Settings>,
    /// The ceiling in the last frame.
    ceiling: Option<u32>,
    /// The herds' restarts, as of the last frame.
    restarts: u32,
    /// The last frame before a cut in the threads, while that waits.
    before_shrink: Option<Frame>,
    /// The sum of the latest frames at a fixed count.
    fixed_sum: Frame,
}

impl Default for CountController {
    fn default() -> Self {
        Self {
            controller: Controller::new(default()),
            pool_settings: None,
            ceiling: None,
            restarts: 0,
            before_shrink: None,
            fixed_sum: default(),
        }
    }
}

impl CountController {
    /// Returns the next count. The frame also ran `leavers` that are shrinking away.
    fn observe_adaptive(&mut self, goal: Goal, leavers: u32, stats: &mut CrowdStats) -> u32 {
        let max = goal.max.min(stats.memory_cap.unwrap_or(u32::MAX));
        self.controller.set_goal(Goal { max, ..goal });
        let mut frame = stats.frame;
        let of_leavers = frame.crowd * leavers / (frame.count + leavers).max(1);
        frame.crowd -= of_leavers;
        frame.total = frame.total.saturating_sub(of_leavers);
        frame.cap = frame.cap.into_iter().chain(self.ceiling).min();
        let next = self.controller.observe(frame);
        let is_out_of_memory = max < goal.max && stats.frame.cap.is_none_or(|cap| max <= cap);
        stats.limit = match self.controller.limit() {
            Limit::Cap if self.ceiling.is_some() => stats.limit,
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
    shrink: Res<PoolShrink>,
    limits: Res<CountLimits>,
    herds: Res<Herds>,
) {
    let context = (Some(pool.settings()), limits.ceiling, herds.restarts);
    let is_same = state.pool_settings == context.0
        && (state.ceiling, state.restarts) == (context.1, context.2);
    if settings.is_changed() || species.is_changed() || !is_same {
        (state.pool_settings, state.ceiling, state.restarts) = context;
        state.controller.capacity_changed();
    }
    if let Some(fewer) = shrink.pending() {
        let frame = state.before_shrink.get_or_insert(stats.frame);
        let cpus = CpuCounts {
            cores: pool.topology().physical_cores(),
            logical: pool.topology().logical_cpus(),
        };
        next.0 = predict_count(frame, cpus, pool.threads(), fewer.threads);
        return;
    }
    state.before_shrink = None;
    next.0 = match *headcount {
        Headcount::Adaptive(_) if limits.is_paused || herds.sharing().next().is_none() => {
            stats.frame.count
        }
        Headcount::Adaptive(goal) => {
            let leavers = herds
                .sharing()
                .map(|herd| herd.members.len() - herd.members.staying);
            state.observe_adaptive(goal, leavers.sum(), &mut stats)
        }
        Headcount::Fixed(wanted) => {
            state.observe_fixed(wanted, &mut stats);
            stats.frame.count
        }
    };
    // It is too early to say that no count can meet the budget.
    stats.shortfall.take_if(|_| limits.forbids_shrinking);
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
            stats.frame.count = state.observe_adaptive(default(), 0, &mut stats);
        }
        assert_eq!((stats.frame.count, stats.limit), (5_000, Limit::Memory));
    }
}
