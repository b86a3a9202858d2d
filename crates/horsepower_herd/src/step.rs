//! The second part of a step: each animal perceives, decides and moves. It sees others only through
//! the grid, so the order of animals does not matter.
//!
//! A block of animals goes through one pass at a time. One animal's work is a long chain of
//! dependent operations, and short loops let the processor overlap several animals' chains.

use std::hint::black_box;

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use crate::{
    Agent, Breed, Motion,
    agent::Activity,
    band::{Band, DEPTH},
    breed::breed_of,
    environment::Environment,
    fear::{self, Dangers},
    grid::Grid,
    math::at_most,
    neighbour::FollowTargets,
    obstacle_cache::ObstacleCache,
    perception::{Observer, Perception},
    routine::Routine,
    steering,
};

/// The longest time step, and the longest time between two of an animal's decisions.
pub(crate) const MAX_STEP_S: f32 = 0.25;
/// How many animals go through the passes together.
const BLOCK: usize = 64;
/// Every animal queries the land at least once in this many steps, in case it has changed.
const OBSTACLE_REFRESH_STEPS: u32 = 32;

/// What all animals share in one step.
pub(crate) struct Step<'a> {
    pub(crate) environment: Environment<'a>,
    pub(crate) grid: &'a Grid,
    pub(crate) breeds: &'a [Breed],
    pub(crate) dangers: Dangers<'a>,
    pub(crate) simd: Level,
    pub(crate) number: u32,
    pub(crate) dt_s: f32,
}

/// An animal that makes a decision in this step.
#[derive(Clone, Copy, Default)]
struct PendingUpdate {
    row: usize,
    /// The time until its next decision.
    dt_s: f32,
}

impl Step<'_> {
    /// Moves every animal. Each makes a decision every `interval(row, motion)` steps.
    pub(crate) fn advance(
        &self,
        agents: &mut [Agent],
        motions: &mut [Motion],
        interval: impl Fn(usize, &Motion) -> u32,
    ) {
        let longest = ((MAX_STEP_S / self.dt_s) as u32).max(1);
        let blocks = agents.chunks_mut(BLOCK).zip(motions.chunks_mut(BLOCK));
        for (block, (agents, motions)) in blocks.enumerate() {
            let mut updates = [PendingUpdate::default(); BLOCK];
            let mut count = 0;
            for (row, (agent, motion)) in agents.iter_mut().zip(&*motions).enumerate() {
                let interval = interval(block * BLOCK + row, motion).clamp(1, longest);
                let phase = agent.id.wrapping_add(self.number);
                let cache_expires = agent.obstacles.valid_for_m < motion.speed_mps * self.dt_s;
                if cache_expires | phase.is_multiple_of(OBSTACLE_REFRESH_STEPS) {
                    self.refresh_obstacles(agent, motion);
                }
                let due = phase.is_multiple_of(interval);
                let steps = if due { interval } else { 1 };
                updates[count] = PendingUpdate {
                    row,
                    dt_s: steps as f32 * self.dt_s,
                };
                count += usize::from(due | cache_expires);
            }
            self.advance_block(agents, motions, &updates[..count]);
        }
    }

    /// Moves one animal whose wanted velocity comes from the caller.
    pub(crate) fn steer(&self, agent: &mut Agent, motion: &mut Motion, wanted_mps: Vec2) {
        self.refresh_obstacles(agent, motion);
        let observer = self.observer(agent, motion);
        let perception =
            dispatch!(self.simd, simd => Perception::of_one(simd, &observer, self.grid.longest_m));
        steering::steer(
            agent,
            motion,
            breed_of(self.breeds, agent),
            &perception,
            wanted_mps,
            self.dt_s,
        );
        steering::integrate(agent, motion, self.dt_s);
    }

    fn advance_block(
        &self,
        agents: &mut [Agent],
        motions: &mut [Motion],
        updates: &[PendingUpdate],
    ) {
        let mut perception = [Perception::ALONE; BLOCK];
        self.perceive(agents, motions, updates, &mut perception);

        let mut wanted_velocities_mps = [Vec2::ZERO; BLOCK];
        for ((&PendingUpdate { row, dt_s }, perception), wanted_mps) in updates
            .iter()
            .zip(&perception)
            .zip(&mut wanted_velocities_mps)
        {
            *wanted_mps = self.decide(&mut agents[row], &motions[row], perception, dt_s);
        }
        if self.environment.territory.has_rivers() && self.environment.destination.is_none() {
            let inputs = updates.iter().zip(&wanted_velocities_mps);
            for ((update, wanted_mps), perception) in inputs.zip(&mut perception) {
                let agent = &agents[update.row];
                if Band::is_odd(agent.leader()) && agent.activity != Activity::Flee {
                    perception.keep_flowing(wanted_mps.length());
                }
            }
        }
        for ((&PendingUpdate { row, dt_s }, perception), wanted_mps) in
            updates.iter().zip(&perception).zip(wanted_velocities_mps)
        {
            let (agent, motion) = (&mut agents[row], &mut motions[row]);
            steering::steer(
                agent,
                motion,
                breed_of(self.breeds, agent),
                perception,
                wanted_mps,
                dt_s,
            );
        }
        for (agent, motion) in agents.iter_mut().zip(motions) {
            steering::integrate(agent, motion, self.dt_s);
        }
    }

    #[cold]
    fn refresh_obstacles(&self, agent: &mut Agent, motion: &Motion) {
        agent.obstacles = ObstacleCache::new(&self.environment, motion.position);
    }

    #[inline(always)]
    fn observer<'a>(&'a self, agent: &Agent, motion: &'a Motion) -> Observer<'a> {
        let length_m = breed_of(self.breeds, agent).length_m() * motion.size;
        let windows = self.grid.windows(Perception::focus(motion, length_m));
        Observer {
            motion,
            length_m,
            windows,
        }
    }

    fn perceive(
        &self,
        agents: &[Agent],
        motions: &[Motion],
        updates: &[PendingUpdate],
        perception: &mut [Perception],
    ) {
        let mut observers = [self.observer(&agents[0], &motions[0]); BLOCK];
        let observers = &mut observers[..updates.len()];
        for (&PendingUpdate { row, .. }, observer) in updates.iter().zip(&mut *observers) {
            *observer = self.observer(&agents[row], &motions[row]);
        }
        // Touching them all first lets their cache misses overlap.
        for window in observers.iter().flat_map(|observer| observer.windows) {
            black_box(window[0].position.x + window[4].position.x + window[7].position.x);
        }
        dispatch!(self.simd, simd => Perception::of_each(simd, observers, self.grid.longest_m, perception));
    }

    /// The velocity that an animal wants. Fear comes before routine.
    #[inline]
    fn decide(
        &self,
        agent: &mut Agent,
        motion: &Motion,
        perception: &Perception,
        dt_s: f32,
    ) -> Vec2 {
        let (breed, environment) = (breed_of(self.breeds, agent), &self.environment);
        let targets = agent.follows().and_then(|guide| {
            let leader = self.grid.neighbour(agent.leader())?;
            let guide = self.grid.neighbour(guide).unwrap_or(leader);
            Some(FollowTargets { leader, guide })
        });
        if agent.rank == 0 && agent.activity.is_travelling() {
            // The band's axis trails the leader's heading, so that followers take corners smoothly.
            let swing = at_most(
                motion.speed_mps * dt_s / (0.5 * DEPTH * breed.length_m()),
                0.4,
            );
            agent.place = agent
                .place
                .lerp(motion.heading, swing)
                .normalize_or(motion.heading);
        }
        fear::react(
            agent,
            motion,
            breed,
            perception,
            targets.map(|targets| targets.guide),
            self.dangers,
            dt_s,
        )
        .unwrap_or_else(|| {
            Routine {
                agent,
                motion,
                breed,
                environment,
            }
            .decide(perception, targets, dt_s)
        })
    }
}
