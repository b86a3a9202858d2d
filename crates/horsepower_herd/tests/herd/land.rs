//! Animals keep out of obstacles.

use glam::{Vec2, vec2};
use horsepower_herd::{Clearance, Land, Territory, Threat};

use crate::simulation::Simulation;

/// A lake, a fence, and a tree every 23 m.
pub struct Park;

impl Land for Park {
    fn clearance(&self, at: Vec2) -> Clearance {
        Clearance::from_circle(at, (at / 23.0).round() * 23.0, 0.8)
            .nearer(Clearance::from_circle(at, vec2(57.0, 11.0), 9.0))
            .nearer(Clearance::from_segment(
                at,
                vec2(-60.0, -34.0),
                vec2(-10.0, -34.0),
                0.2,
            ))
    }
}

fn inside(sim: &Simulation) -> f32 {
    sim.share(|_, motion| Park.clearance(motion.position).distance_m < 0.0)
}

#[test]
fn nobody_enters_a_tree_a_lake_or_a_fence_even_in_a_panic() {
    let mut sim = Simulation::new(1, Territory::disc(Vec2::ZERO), 1000, Park);
    assert_eq!(inside(&sim), 0.0);
    for step in 0..5400_u16 {
        let position = Vec2::from_angle(f32::from(step) * 0.004) * 45.0;
        sim.threats = Vec::from_iter((step > 2700).then_some(Threat {
            position,
            radius_m: 20.0,
            strength: 1.0,
        }));
        sim.step();
        assert_eq!(inside(&sim), 0.0, "at step {step}");
    }
}

#[test]
fn animals_leave_an_obstacle_that_appears_around_them() {
    let mut sim = Simulation::open(2, 1000);
    sim.land = Box::new(Park);
    assert!(inside(&sim) > 0.0);
    sim.run(20.0);
    assert_eq!(inside(&sim), 0.0);
}
