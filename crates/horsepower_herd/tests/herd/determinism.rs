//! The state depends on the seed, and not on how the work is split.

use std::ops::Range;

use glam::Vec2;
use horsepower_herd::{Executor, Threat};
use rand::RngExt;

use crate::simulation::{STEP_S, Simulation};

/// Runs items on this many threads, in reverse order.
struct ReverseExecutor(usize);

impl Executor for ReverseExecutor {
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        std::thread::scope(|scope| {
            for first in 0..self.0.min(count) {
                scope.spawn(move || {
                    (first..count)
                        .step_by(self.0)
                        .rev()
                        .for_each(|item| job(item..item + 1))
                });
            }
        });
    }
}

fn frightened(seed: u64) -> Simulation {
    let mut sim = Simulation::open(seed, 5000);
    sim.threats.push(Threat {
        position: Vec2::ZERO,
        radius_m: 30.0,
        strength: 1.0,
    });
    sim
}

#[test]
fn threads_job_sizes_and_row_order_change_no_bit() {
    let (mut plain, mut shuffled) = (frightened(1), frightened(1));
    shuffled.agents.reverse();
    shuffled.motions.reverse();
    for step in 1..=90 {
        plain.step();
        let Simulation {
            herd,
            agents,
            motions,
            threats,
            land,
        } = &mut shuffled;
        let tables = agents
            .chunks(37 * step)
            .zip(motions.chunks(37 * step))
            .rev();
        herd.rebuild_grid(&ReverseExecutor(1 + step % 4), tables, STEP_S);
        for (agents, motions) in agents.chunks_mut(step).zip(motions.chunks_mut(step)).rev() {
            herd.advance(agents, motions, &**land, threats);
        }
    }
    shuffled.agents.reverse();
    shuffled.motions.reverse();
    assert!(plain.state() == shuffled.state());
}

#[test]
fn another_seed_is_another_herd() {
    assert!(frightened(1).state() != frightened(2).state());
}

#[test]
fn a_draw_through_rand_depends_on_the_seed_and_advances_only_that_agent() {
    let draw = |seed, id: usize| {
        let mut sim = Simulation::open(seed, 20);
        let before = sim.agents.clone();
        let value: u64 = sim.agents[id].rng_mut().random();
        let changed = (0..20).filter(|&row| sim.agents[row] != before[row]);
        assert!(changed.eq([id]));
        value
    };
    assert_eq!(draw(1, 4), draw(1, 4));
    assert_ne!(draw(1, 4), draw(1, 5));
    assert_ne!(draw(1, 4), draw(2, 4));
}
