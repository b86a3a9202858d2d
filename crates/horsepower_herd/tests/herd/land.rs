//! Animals keep out of obstacles.

use glam::{Vec2, vec2};
use horsepower_herd::{Clearance, Land, Territory, Threat};

use crate::simulation::Simulation;

const FENCE: [Vec2; 2] = [vec2(-60.0, -34.0), vec2(-10.0, -34.0)];

/// A lake, a fence, and a tree every 23 m.
pub struct Park;

impl Land for Park {
    fn clearance(&self, at: Vec2) -> Clearance {
        Clearance::from_circle(at, (at / 23.0).round() * 23.0, 0.8)
            .nearer(Clearance::from_circle(at, vec2(57.0, 11.0), 9.0))
            .nearer(Clearance::from_segment(at, FENCE[0], FENCE[1], 0.2))
    }
}

fn inside(sim: &Simulation) -> f32 {
    sim.share(|_, motion| Park.clearance(motion.position).distance_m < 0.0)
}

#[test]
fn nobody_enters_a_tree_a_lake_or_a_fence_even_in_a_panic() {
    let mut sim = Simulation::new(1, Territory::disc(Vec2::ZERO), 1000, Park);
    assert_eq!(inside(&sim), 0.0);
    let mut most_afraid = 0.0_f32;
    for step in 0..5400_u16 {
        let position = Vec2::from_angle(f32::from(step) * 0.004) * 45.0;
        sim.threats = Vec::from_iter((step > 2700).then_some(Threat {
            position,
            radius_m: 20.0,
            strength: 1.0,
        }));
        let before = sim.motions.clone();
        sim.step();
        assert_eq!(inside(&sim), 0.0, "at step {step}");
        // One step at a gallop is about as long as the fence is thick.
        for (before, after) in before.iter().zip(&sim.motions) {
            let (from, to) = (before.position, after.position);
            let beside_fence = (FENCE[0].x..FENCE[1].x).contains(&to.x);
            let changed_sides = (from.y < FENCE[0].y) != (to.y < FENCE[0].y);
            assert!(
                to.is_finite() && !(beside_fence && changed_sides),
                "at step {step}: {from} to {to}"
            );
        }
        most_afraid = most_afraid.max(sim.share(|agent, _| agent.fear() > 0.5));
    }
    assert!(most_afraid > 0.02, "only {most_afraid} panicked");
}

#[test]
fn animals_leave_an_obstacle_that_appears_around_them() {
    let mut sim = Simulation::open(2, 1000);
    sim.land = Box::new(Park);
    assert!(inside(&sim) > 0.0);
    sim.run(20.0);
    assert_eq!(inside(&sim), 0.0);
}
